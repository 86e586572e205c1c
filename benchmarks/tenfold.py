"""Notes ten times the size of some real ones: the same releases, each with ten entries for every real one."""

import random
import re
from functools import cache
from pathlib import Path

TIMES = 10
_BULLET = re.compile(r"^( {0,4}(?:--?|[*•]) +)(?!Changes in)(\S.*(?:\n {2,}(?![-*•+] )\S.*)*)\n", re.M)
_ROW = re.compile(r"<tr\b.{0,3000}?</tr>", re.S)


def write_tenfold(source: Path, target: Path) -> None:
    files = {path: path.read_text(errors="replace") for path in sorted(source.rglob("*")) if path.is_file()}
    words = re.findall(r"\b[A-Za-z_]{3,20}\b", " ".join(text[:50_000] for text in files.values() if "<tr" not in text))

    @cache
    def likenesses(entry: str) -> list[str]:
        """Half of the words are drawn anew. The seed is the entry, so that every copy of a release agrees."""
        rng, own = random.Random(entry), entry.split()
        made_up = (
            [rng.choice(words) if rng.random() < 0.5 or "CVE" in word else word for word in own]
            for _ in range(1, TIMES)
        )
        return [" ".join(each) for each in made_up]

    def bullets(found: re.Match[str]) -> str:
        return "".join(f"{found[1]}{entry}\n" for entry in likenesses(found[2])) + found[0]

    def rows(found: re.Match[str]) -> str:
        return found[0] + "".join(found[0].replace("properties.", f"properties.more{n}_") for n in range(1, TIMES))

    for path, text in files.items():
        copy = target / path.relative_to(source)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(_ROW.sub(rows, text) if "<tr" in text else _BULLET.sub(bullets, text))
