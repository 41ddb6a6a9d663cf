"""Generates the benchmark's repositories. Every input is seeded."""

import datetime
import json
import os
import random
import shutil
import subprocess
import time
from collections.abc import Callable, Iterable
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

    def import_commits(self, commits: Iterable[dict[str, str]]) -> None:
        """Each commit gives the text of the files that it writes."""
        stream = list[str]()
        for seconds, files in enumerate(commits, 1_700_000_000):
            stream.append(f"commit refs/heads/main\ncommitter bench <bench@example.com> {seconds} +0000\ndata 0\n")
            stream += (f"M 644 inline {path}\ndata {len(text.encode())}\n{text}\n" for path, text in files.items())
        self.git("fast-import", stdin="".join(stream).encode())
        self.git("reset", "--hard")
        self.git("repack", "-adf")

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


def long_log(repo: Repo, size: int = 10_000_000) -> None:
    repo.write("progress.md", log(entries(size)))
    repo.commit()
    repo.stage_an_entry()


def grown_log(repo: Repo, scale: int) -> None:
    long_log(repo, 6_000_000 * scale)


def day(number: int) -> datetime.date:
    return datetime.date(2016, 1, 1) + datetime.timedelta(number)


def write_days(repo: Repo, count: int) -> None:
    rng = random.Random(3)
    words = ["".join(rng.choices("aeioubdgklmnprst", k=7)) for _ in range(2000)]
    for number in range(count):
        lines = [f"- Tried {' '.join(rng.choices(words, k=16))}\n" for _ in range(48)]
        parts = [f"## {10 + hour}:00 {rng.choice(words)}\n\n{''.join(lines[hour::4])}\n" for hour in range(4)]
        repo.write(f"state/daily/{day(number)}.md", "".join(parts))


def many_days(repo: Repo) -> None:
    write_days(repo, 600)
    repo.commit("bridge", "state", "tasks")
    # Git reads again every file that is as young as its index.
    time.sleep(1.1)
    repo.git("status")
    repo.stage_an_entry()
    for event in ("PreToolUse", "PostToolUse"):
        call = {"session_id": "s", "hook_event_name": event, "tool_name": "Bash", "tool_input": {"command": "ls"}}
        (repo.root / ".git" / event).write_text(json.dumps(call | {"cwd": str(repo.root)}))


def many_files(repo: Repo) -> None:
    for number in range(50_000):
        repo.write(f"pkg/p{number // 100}/f{number % 100}.txt", "x")
    everyday(repo)


def long_history(repo: Repo) -> None:
    parts, commits = entries(300_000)[:1000], list[dict[str, str]]()
    for number in range(5000):
        path, text = f"src/p{number % 20}/f{number % 400}.txt", f"{number}\n"
        if number % 5 == 0:
            path, text = "progress.md", log(parts[-1 - number // 5 :])
        commits.append({path: text})
    repo.import_commits(commits)


def archiving_history(repo: Repo) -> None:
    handoff = (EXAMPLES / "state/state/handoff_latest.md").read_text()
    repo.import_commits(
        {
            "state/handoff_latest.md": handoff.replace("uploads", f"batch {number + 1}"),
            f"state/handoff_archive/{day(number):%Y%m%d}-170000.md": handoff.replace("uploads", f"batch {number}"),
        }
        for number in range(1500)
    )


def reworded_days(repo: Repo, scale: int) -> None:
    write_days(repo, 30 * scale)
    repo.commit("state")
    for path in (repo.root / "state/daily").iterdir():
        path.write_text(path.read_text().replace("- Tried ", "- Never "))


def reworded_log(repo: Repo, scale: int) -> None:
    text = log(entries(6_000_000 * scale))
    repo.write("progress.md", text)
    repo.commit()
    repo.write("progress.md", text.replace("gets a new", "has no new"))


def three_versions(repo: Repo, scale: int) -> None:
    text = log(entries(6_000_000 * scale))
    for name, added in (("base", ""), ("ours", NEW_ENTRY), ("theirs", NEW_ENTRY.replace("Docs", "Tests"))):
        repo.write(name, text.replace("## ", added + "## ", 1))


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
    "A word replaced in every daily log, to 300 files": reworded_days,
    "Every entry of a log reworded, to 60 MB": reworded_log,
    "Tasks, to 10,000": tasks,
    "Archives, to 5,000": archives,
    "Wiki pages, to 5,000": wiki,
}
