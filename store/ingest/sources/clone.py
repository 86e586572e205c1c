"""relbot's bare clone of a remote repository: no more of it than the notes and tags need."""

import os
import re
import shutil
from collections.abc import Mapping
from pathlib import Path

from store.ingest.sources import tree
from store.ingest.sources.git import GitTimeoutError, lines, read_git, run_git
from store.ingest.sources.refs import Refs, choose_refs, open_repository
from store.model.documents import Progress
from store.model.errors import SourceError
from store.model.product import Product, Upstream

# A plan is the options for `git fetch`. They run from the most frugal to what every server can do.
_PLANS_FOR_NOTES = ("--depth=1 --filter=tree:0", "--depth=1", "")
_PLANS_FOR_HISTORY = ("--filter=blob:none", "")
_PLAN_REFUSED = re.compile(r"filter|shallow|unadvertised|not our ref")
# Holds the plan that made a clone. Written last, so a clone without it is half-made.
_PLAN_FILE = "relbot-plan"
# Not "origin", for which the user may have settings of their own.
_REMOTE = "relbot"
_SUPPORTED_REMOTE = re.compile(r"(https?|ssh|git|file)://(?!-).+|\w[\w.@-]*:(?!:|//).+")
_BLOBS_PER_REQUEST = 5000

_FETCH_OPTIONS = (
    "--progress",
    "--stdin",
    "--update-shallow",
    "--no-tags",
    "--no-prune",
    "--no-write-fetch-head",
    "--no-recurse-submodules",
)
_SETTINGS = {
    "core.hooksPath": os.devnull,
    "fetch.unpackLimit": "1",
    "gc.autoDetach": "false",
    "maintenance.autoDetach": "false",
    # Ends a stalled download even if relbot was killed and can no longer do so.
    "http.lowSpeedLimit": "1",
    "http.lowSpeedTime": "300",
}


class Clone:
    def __init__(
        self, product: Product, upstream: Upstream, url: str, folder: Path, progress: Progress
    ) -> None:
        if not _SUPPORTED_REMOTE.fullmatch(url):
            raise SourceError("a repository is a path, or an https, http, ssh, git or file URL")
        self.path = folder.absolute() / f"{product.name}.git"
        self._product = product
        self._upstream = upstream
        self._url = url
        self._progress = progress

    def advertised(self) -> Refs:
        """The refs as they stand on the server."""
        patterns = ("HEAD", "refs/heads/*", "refs/tags/*")
        listing = self._online(Path(os.devnull), "ls-remote", "--symref", _REMOTE, *patterns)
        refs = {}
        head = ""
        for line in listing.decode(errors="replace").splitlines():
            target, name = line.split("\t")
            if name == "HEAD" and target.startswith("ref: "):
                head = target.removeprefix("ref: refs/heads/")
            elif not name.endswith("^{}"):
                refs[name] = target
        return choose_refs(self._product, refs, head)

    def update(self, refs: Refs) -> None:
        """Bring the clone up to date.

        One that cannot be updated is replaced, once its successor is whole.
        """
        plans: tuple[str, ...] = _PLANS_FOR_NOTES
        if self._upstream.history:
            plans = _PLANS_FOR_HISTORY
        successor = self.path.with_suffix(".new")
        shutil.rmtree(successor, ignore_errors=True)
        if not self._refresh(refs, plans):
            try:
                self._create(successor, refs, plans)
                shutil.rmtree(self.path, ignore_errors=True)
                successor.rename(self.path)
            finally:
                shutil.rmtree(successor, ignore_errors=True)

    def fetch_blobs(self, what: str, oids: list[str]) -> None:
        for start in range(0, len(oids), _BLOBS_PER_REQUEST):
            self._fill(self.path, what, oids[start : start + _BLOBS_PER_REQUEST])

    def _refresh(self, refs: Refs, plans: tuple[str, ...]) -> bool:
        marker = self.path / _PLAN_FILE
        if not marker.exists() or (plan := marker.read_text()) not in plans:
            return False
        if self._upstream.history and (self.path / "shallow").exists():
            return False  # it was made from a mirror that was itself shallow
        self._progress("Fetching what is new")
        try:
            self._tidy(refs)
            self._fetch(self.path, refs, plan)
        except GitTimeoutError:
            raise
        except SourceError as error:
            self._progress(f"The clone cannot be updated: {error}")
            return False
        return True

    def _tidy(self, refs: Refs) -> None:
        # Syncs take turns, so any lock or unfinished pack was left by one that was killed.
        for litter in [*self.path.rglob("*.lock"), *self.path.glob("objects/pack/tmp_*")]:
            litter.unlink()
        held = read_git(self.path, "for-each-ref", "--format=%(refname)").decode().splitlines()
        gone = set(held) - refs.by_full_name.keys()
        read_git(self.path, "update-ref", "--stdin", stdin=lines(f"delete {name}" for name in gone))

    def _create(self, git_dir: Path, refs: Refs, plans: tuple[str, ...]) -> None:
        self._progress("Cloning the repository")
        for plan in plans:
            shutil.rmtree(git_dir, ignore_errors=True)
            git_dir.mkdir(parents=True)
            read_git(git_dir, "init", "--bare", "--template=")
            try:
                self._fetch(git_dir, refs, plan)
            except SourceError as error:
                if plan == plans[-1] or not _PLAN_REFUSED.search(str(error)):
                    raise
                self._progress("The server cannot send so small a part; asking for more")
            else:
                (git_dir / _PLAN_FILE).write_text(plan)
                return

    def _fetch(self, git_dir: Path, refs: Refs, plan: str) -> None:
        self._request(git_dir, [f"+{name}:{name}" for name in refs.by_full_name], *plan.split())
        default_branch = next(iter(refs.heads))
        read_git(git_dir, "symbolic-ref", "HEAD", f"refs/heads/{default_branch}")
        # A branch may have moved on since the server listed it.
        repository, refs = open_repository(self._product, git_dir)
        commits = {**refs.heads, **tree.branchless_commits(repository, refs)}
        if self._upstream.history:
            missing = tree.missing_history(repository, self._upstream.entry_files)
            self._fill(git_dir, "past versions of the notes", missing)
        else:
            self._fill(git_dir, "lists of files", tree.missing_trees(repository, commits.values()))
        blobs = {file.blob for file in tree.notes_files(repository, commits, self._upstream.notes)}
        self._fill(git_dir, "the notes", tree.missing_blobs(repository, blobs))

    def _fill(self, git_dir: Path, what: str, oids: list[str]) -> None:
        if oids:
            self._progress(f"Fetching {what}")
            # Told which commits are here, the server would assume that their files are too.
            self._request(git_dir, oids, "--filter=blob:none", negotiation="noop")

    def _request(
        self, git_dir: Path, wants: list[str], *options: str, negotiation: str = "skipping"
    ) -> None:
        setting = f"fetch.negotiationAlgorithm={negotiation}"
        command = ("-c", setting, "fetch", *_FETCH_OPTIONS, *options, _REMOTE)
        self._online(git_dir, *command, stdin=lines(wants))

    def _online(self, git_dir: Path, *args: str, stdin: bytes = b"") -> bytes:
        """Run git with the user's proxy, certificate and credential settings.

        The URL goes by the environment, where it cannot be taken for an option and is not saved
        with its password.
        """
        env = {
            "GIT_DIR": str(git_dir),
            "GIT_ALLOW_PROTOCOL": "https:http:ssh:git:file",
            "GIT_NO_LAZY_FETCH": "1",
        }
        env |= _as_variables(_SETTINGS | {f"remote.{_REMOTE}.url": self._url})
        return run_git(*args, env=env, stdin=stdin, progress=self._progress)


def _as_variables(settings: Mapping[str, str]) -> dict[str, str]:
    """git settings as environment variables, numbered after those that the user gives that way."""
    already_set = int(os.environ.get("GIT_CONFIG_COUNT") or 0)
    variables = {"GIT_CONFIG_COUNT": str(already_set + len(settings))}
    for number, (key, value) in enumerate(settings.items(), start=already_set):
        variables[f"GIT_CONFIG_KEY_{number}"] = key
        variables[f"GIT_CONFIG_VALUE_{number}"] = value
    return variables
