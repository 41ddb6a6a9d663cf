"""Model-labelled completion checks. A list names each by its repository, its file and the start of its SHA-1."""

import csv
import hashlib
import json
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

HERE = Path(__file__).resolve().parent
MIRRORS = HERE.parents[1] / "target" / "mirrors"


@dataclass(frozen=True)
class Check:
    repo: str
    text: str
    label: str  # concrete, vague or borderline


def candidates(value: object) -> Iterator[str]:
    """Every string in a JSON value, and every list of strings as lines."""
    match value:
        case str():
            yield value
            yield value.strip()
        case dict():
            for child in value.values():
                yield from candidates(child)
        case list():
            if all(isinstance(child, str) for child in value):
                yield "\n".join(value)
            for child in value:
                yield from candidates(child)


@cache
def texts_in(mirrors: Path, repo: str, revision: str) -> dict[str, str]:
    folder = mirrors / repo.replace("/", "+") / "repo"
    if not folder.exists():
        subprocess.run(["git", "clone", "--quiet", "--bare", f"https://github.com/{repo}", folder], check=True)
    file = subprocess.run(["git", "-C", folder, "show", revision], capture_output=True, check=True).stdout
    return {hashlib.sha1(text.encode()).hexdigest()[:12]: text for text in candidates(json.loads(file))}


def read(path: Path, mirrors: Path) -> list[Check]:
    with path.open(newline="", encoding="utf-8") as file:
        return [
            Check(
                row["repo"], texts_in(mirrors, row["repo"], f"{row['commit']}:{row['path']}")[row["sha1"]], row["label"]
            )
            for row in csv.DictReader(file, delimiter="\t")
        ]
