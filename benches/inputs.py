"""Generates the benchmark's repositories. Every input is seeded."""

import json
import os
import random
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path

EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
NEW_ENTRY = "## 2026-05-21 Docs\n\n- Wrote the manual\n\n"


class Repo:
    def __init__(self, root: Path) -> None:
        self.root = root
        self.env = {"PATH": os.environ["PATH"], "HOME": str(root.parent), "GIT_CONFIG_NOSYSTEM": "1"}
        for role in ("AUTHOR", "COMMITTER"):
            self.env |= {f"GIT_{role}_NAME": "bench", f"GIT_{role}_EMAIL": "bench@example.com"}
        root.mkdir()
        self.git("init", "-b", "main")
        self.git("config", "gc.auto", "0")

    def git(self, *arguments: str, stdin: bytes = b"") -> None:
        subprocess.run(["git", *arguments], cwd=self.root, env=self.env, input=stdin, capture_output=True, check=True)

    def write(self, path: str, text: str) -> None:
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_text(text)

    def commit(self, *examples: str) -> None:
        for example in examples:
            shutil.copytree(EXAMPLES / example, self.root, dirs_exist_ok=True)
        self.git("add", "-A")
        self.git("commit", "-m", "work")

    def stage_an_entry(self) -> None:
        self.write("progress.md", (self.root / "progress.md").read_text().replace("## ", NEW_ENTRY + "## ", 1))
        self.git("add", "progress.md")


def entries(size: int) -> list[str]:
    """Log entries of about `size` bytes in all, newest first."""
    rng, found = random.Random(1), list[str]()
    while size > 0:
        lines = (
            f"- Edited `src/m{rng.randrange(999)}.ts`; **case {rng.randrange(10**6)}** gets a new token\n"
            for _ in "1234"
        )
        found.append(f"## 2026-05-20 Step {len(found)}\n\n{''.join(lines)}\n")
        size -= len(found[-1])
    return found[::-1]


def log(parts: list[str]) -> str:
    return "# Progress\n\n" + "".join(parts)


def everyday(repo: Repo) -> None:
    repo.commit("bridge", "state", "tasks")
    repo.stage_an_entry()


def long_log(repo: Repo) -> None:
    repo.write("progress.md", log(entries(10_000_000)))
    repo.commit()
    repo.stage_an_entry()


def many_files(repo: Repo) -> None:
    for number in range(50_000):
        repo.write(f"pkg/p{number // 100}/f{number % 100}.txt", "x")
    everyday(repo)


def long_history(repo: Repo) -> None:
    parts, stream = entries(300_000)[:1000], list[str]()
    for number in range(5000):
        path, text = f"src/p{number % 20}/f{number % 400}.txt", f"{number}\n"
        if number % 5 == 0:
            path, text = "progress.md", log(parts[-1 - number // 5 :])
        header = f"commit refs/heads/main\ncommitter bench <bench@example.com> {1_700_000_000 + number} +0000"
        stream.append(f"{header}\ndata 5\nwork\nM 644 inline {path}\ndata {len(text)}\n{text}\n")
    repo.git("fast-import", stdin="".join(stream).encode())
    repo.git("reset", "--hard")
    repo.git("repack", "-adf")


def shuffled_log(repo: Repo, scale: int) -> None:
    parts = entries(500_000 * scale)
    repo.write("progress.md", log(parts))
    repo.commit()
    random.Random(2).shuffle(parts)
    # Some survivors are also edited, so that they cannot be paired by equal text.
    kept = [part.replace("token\n", "token now\n") if at % 4 == 0 else part for at, part in enumerate(parts[::2])]
    repo.write("progress.md", log(kept))


def tasks(repo: Repo, scale: int) -> None:
    model = json.loads((EXAMPLES / "tasks/tasks.json").read_text())["tasks"][0]
    queue = [{**model, "id": f"t-{n}", "depends_on": [f"t-{n - 1}"] if n else []} for n in range(1000 * scale)]
    repo.write("tasks.json", json.dumps(queue, indent=2))
    repo.commit()
    repo.write("tasks.json", json.dumps([{**task, "status": "done"} for task in queue[:9]] + queue[9:], indent=2))


def archives(repo: Repo, scale: int) -> None:
    handoff = (EXAMPLES / "state/state/handoff_latest.md").read_text()
    for number in range(500 * scale):
        repo.write(f"state/handoff_archive/20260101-000000-{number}.md", handoff.replace("uploads", f"batch {number}"))
    repo.commit("state")
    repo.write("state/handoff_latest.md", handoff.replace("uploads", "files"))


def wiki(repo: Repo, scale: int) -> None:
    page, size = (EXAMPLES / "wiki/wiki/concepts/thumbnails.md").read_text(), 500 * scale
    for number in range(size):
        repo.write(f"wiki/concepts/p{number}.md", page.replace("sources/webp-study", f"p{(number + 1) % size}"))
    repo.write("wiki/index.md", "".join(f"- [[p{number}]] — a page\n" for number in range(size)))
    repo.write("wiki/log.md", "# Log\n")
    repo.commit()


SCALING: dict[str, Callable[[Repo, int], None]] = {
    "A shuffled, cut and edited log, to 5 MB": shuffled_log,
    "Tasks, to 10,000": tasks,
    "Archives, to 5,000": archives,
    "Wiki pages, to 5,000": wiki,
}
