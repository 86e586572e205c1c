"""What is particular to one product, as its TOML file states it."""

import datetime
import re
from dataclasses import replace
from enum import StrEnum
from pathlib import PurePosixPath

from store.model.catalog_table import BadValueError, CatalogTable, check_groups
from store.model.config_rules import Config
from store.model.packaging import AdvisoryNames, Packages
from store.model.upgrade_rules import Upgrade
from store.model.versions import Version, parse_version

PULL_REQUEST = re.compile(r"(?:PR )?#(\d+)")
_NAME = re.compile(r"[a-z0-9][a-z0-9_.+-]*")


class LinkMethod(StrEnum):
    """A way from an entry to its commits."""

    ENTRY = "entry"  # the commit adds the entry to the notes, or has it in a `Changelog:` trailer
    COMMIT = "commit"  # the entry cites the commit
    PULL_REQUEST = "pull-request"  # the entry cites the pull request
    SUBJECT = "subject"  # the entry repeats the commit's subject


class Upstream(CatalogTable, frozen=True, kw_only=True):
    """Where the notes are published: one of `git`, `url` and `folder`."""

    git: str | None = None
    url: str | None = None
    folder: str | None = None
    notes: tuple[str, ...] = ()  # glob patterns, within the repository or folder
    # The maintenance branches to read beside the default one.
    branches: re.Pattern[str] | None = None
    tags: re.Pattern[str] | None = None  # matches a whole release tag
    # The version that a matching tag stands for, from the pattern's groups.
    tag_version: str = r"\1"
    history: bool = False  # whether to link entries to commits
    ancestry_since: datetime.date | None = None  # older commits were imported without their merges
    link_by: tuple[LinkMethod, ...] = (LinkMethod.ENTRY,)  # tried in this order
    # How the notes cite a pull request. The first group is its number.
    pull_requests: re.Pattern[str] = PULL_REQUEST
    # Whether a backport often has no trace of the commit that it came from.
    reworks_backports: bool = False
    release_files: tuple[str, ...] = ()  # top-level files and folders that making a release changes

    @property
    def location(self) -> str:
        return self.git or self.url or self.folder or ""

    @property
    def entry_files(self) -> tuple[str, ...]:
        """The notes whose history linking reads: those at the top level, named outright."""
        if LinkMethod.ENTRY not in self.link_by:
            return ()
        return tuple(path for path in self.notes if not set(path) & set("/*?["))

    def __post_init__(self) -> None:
        check_groups(pull_requests=self.pull_requests)
        if sum(map(bool, (self.git, self.url, self.folder))) != 1:
            raise ValueError("give exactly one of git, url and folder")
        if self.git and not self.notes:
            raise ValueError('say which files are the notes, as in notes = ["NEWS"]')
        if not all(map(_stays_inside, self.notes)):
            raise ValueError("notes are paths within the repository or folder")
        if self.tags:
            try:
                self.tags.sub(self.tag_version, "")
            except (re.error, IndexError):
                raise ValueError(
                    "tags needs a group in brackets for each one that tag_version uses"
                ) from None


def _stays_inside(relative_path: str) -> bool:
    path = PurePosixPath(relative_path)
    return bool(path.parts) and not path.is_absolute() and ".." not in path.parts


class Links(CatalogTable, frozen=True, kw_only=True):
    """URL templates."""

    file: str | None = None  # {ref}, {path}, {line}
    commit: str | None = None  # {commit}
    ticket: str | None = None  # {ticket}


class Platform(CatalogTable, frozen=True, kw_only=True):
    title: str
    words: re.Pattern[str]  # how notes and people name it, in lower case


class RestApi(CatalogTable, frozen=True, kw_only=True):
    """How the notes of a REST API speak of its versions."""

    server: str = ""  # the component that serves it
    versions: re.Pattern[str] | None = None  # its group is the number
    # Tells an entry about a whole version from one about a part.
    notices: re.Pattern[str] | None = None
    not_fields: tuple[str, ...] = ()  # lower-case words that a question never means as a field

    def __post_init__(self) -> None:
        check_groups(versions=self.versions)

    def versions_in(self, text: str) -> list[str]:
        if self.versions is None:
            return []
        return [match[1] for match in self.versions.finditer(text)]

    def is_notice(self, text: str) -> bool:
        return bool(self.notices and self.notices.search(text))


def name_from_title(title: str) -> str:
    """The name of a product that has no file: "my-tool" for "My Tool"."""
    return "-".join(title.lower().split())


class Product(CatalogTable, frozen=True, kw_only=True):
    name: str
    title: str
    aliases: tuple[str, ...] = ()
    # Its commands, daemons and plugin families.
    # They group changes, and one in a question names the product.
    components: tuple[str, ...] = ()
    # Series that were renamed before their first release, such as "1.4" = "2.0".
    renamed_series: dict[str, str] = {}
    # Whether each release descends from the one before it, so that there are no
    # maintenance branches.
    linear: bool = False
    # Prefixes with which the notes cite tickets, such as "gnats:".
    trackers: tuple[str, ...] = ()
    # Tickets that have a form of their own, such as IBM's APARs. The last group is the id.
    ticket_ids: re.Pattern[str] | None = None
    # Commit trailers, in lower case, that cite a tracker which the public cannot open.
    private_trackers: tuple[str, ...] = ()
    # Things that are called "the default ...", such as a user's account.
    # Using one changes no default setting.
    named_defaults: tuple[str, ...] = ()
    api: RestApi = RestApi()
    upstream: Upstream | None = None
    links: Links = Links()
    platforms: dict[str, Platform] = {}
    # How people name a release by its last number alone, which is the group: "PTF 12".
    pack_names: re.Pattern[str] | None = None
    packages: Packages = Packages()
    advisories: AdvisoryNames = AdvisoryNames()
    upgrade: Upgrade = Upgrade()
    config: Config = Config()
    # Each line is words that mean the same to the people who run this product.
    glossary: tuple[tuple[str, ...], ...] = ()
    # Release dates that ship with relbot, for notes that arrive as plain files.
    tag_dates: dict[str, datetime.date] = {}
    tag_dates_as_of: datetime.date | None = None

    def __post_init__(self) -> None:
        if not _NAME.fullmatch(self.name):
            cause = "it must be lower-case letters and digits, with any of _ . + - after the first"
            raise BadValueError("name", cause)
        check_groups(pack_names=self.pack_names)

    @property
    def library_name(self) -> str:
        return f"lib{self.name}"

    @property
    def own_words(self) -> set[str]:
        """What stands for the product as a whole in a question about its source."""
        return {self.name, self.library_name}

    def version(self, text: str) -> Version | None:
        """Read a version. One of a renamed series keeps its label, and sorts where it belongs."""
        version = parse_version(text)
        if version is None or not version.is_prerelease:
            return version
        series = self.renamed_series.get(version.series_label)
        if not series:
            return version
        renamed = parse_version(series + version.label.removeprefix(version.series_label))
        if renamed is None:
            return None
        return replace(renamed, label=version.label)

    def tag(self, name: str) -> Version | None:
        """The release that a git tag stands for, if any."""
        if self.upstream and self.upstream.tags and (match := self.upstream.tags.fullmatch(name)):
            return self.version(match.expand(self.upstream.tag_version))
        return None

    def is_maintenance_branch(self, name: str) -> bool:
        return bool(
            self.upstream and self.upstream.branches and self.upstream.branches.fullmatch(name)
        )

    def platforms_in(self, text: str) -> list[str]:
        return [
            name for name, platform in self.platforms.items() if platform.words.search(text.lower())
        ]

    @property
    def daemons(self) -> set[str]:
        return {self.api.server, *self.upgrade.parts}

    def component_meant(self, word: str) -> str | None:
        """Itself, or the one that the glossary gives for it: "dbd" is slurmdbd."""
        synonyms = [line[0] for line in self.glossary if word.lower() in line]
        components = {name.lower() for name in self.components}
        return next((name for name in (word, *synonyms) if name.lower() in components), None)

    def platform_title(self, name: str) -> str:
        if name in self.platforms:
            return self.platforms[name].title
        return name
