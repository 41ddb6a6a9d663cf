"""Times whole processes against peers, interleaved in one run, and prints the ratios as Markdown.

It builds the release binary and installs its peers under target/bench. It needs Python, npm and GNU time.
"""

import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import inputs
from inputs import Repo

PROJECT = Path(__file__).resolve().parents[1]
PEERS = PROJECT / "target/bench"
OURS = str(PROJECT / "target/release/harness-lint")
SECRETLINT_RULES = "@secretlint/secretlint-rule-preset-recommend"

Command = list[str]


@dataclass
class Cost:
    seconds: float
    mebibytes: float


def install() -> None:
    for command in (
        ["cargo", "build", "--quiet", "--release", "--locked"],
        [sys.executable, "-m", "venv", str(PEERS / "python")],
        [str(PEERS / "python/bin/pip"), "install", "--quiet", "rumdl"],
        [
            "npm",
            "install",
            "--silent",
            "--prefix",
            str(PEERS),
            "@codemeall/harness-bridge",
            "secretlint",
            SECRETLINT_RULES,
        ],
    ):
        subprocess.run(command, cwd=PROJECT, check=True)


def seconds(repo: Repo, command: Command) -> float:
    start = time.perf_counter()
    done = subprocess.run(command, cwd=repo.root, env=repo.env, capture_output=True, check=False)
    elapsed = time.perf_counter() - start
    if done.returncode > 1:
        sys.exit(f"{command} failed: {done.stderr.decode()}")
    return elapsed


def mebibytes(repo: Repo, command: Command) -> float:
    """A child of this process would inherit its peak, so GNU time starts the command."""
    done = subprocess.run(["time", "-f", "%M", *command], cwd=repo.root, env=repo.env, capture_output=True, check=False)
    return int(done.stderr.split()[-1]) / 1024


def measure(runs: list[tuple[Repo, Command]], rounds: int) -> list[Cost]:
    """The first run of each command, which also warms the caches, gives its memory."""
    peaks = [mebibytes(*run) for run in runs]
    times = [[seconds(*run) for run in runs] for _ in range(rounds)]
    return [Cost(statistics.median(column), peak) for column, peak in zip(zip(*times), peaks)]


def file_peers(path: str) -> dict[str, Command]:
    config = json.dumps({"rules": [{"id": SECRETLINT_RULES}]})
    peers = {
        "rumdl": [str(PEERS / "python/bin/rumdl"), "check", "--no-cache", "--no-config", path],
        "secretlint": [str(PEERS / "node_modules/.bin/secretlint"), "--secretlintrcJSON", config, path],
    }
    return peers | ({"gitleaks": ["gitleaks", "dir", "--no-banner", path]} if shutil.which("gitleaks") else {})


def compare(scratch: Path) -> None:
    status = {"git status": ["git", "status", "--porcelain"]}
    upstream = {"harness-bridge": [str(PEERS / "node_modules/.bin/harness-bridge"), "validate"]}
    numstat = {"git diff --numstat": ["git", "diff", "--cached", "--numstat"]}
    cases: list[tuple[str, Callable[[Repo], None], Command, dict[str, Command], int]] = [
        (
            "An everyday staged commit",
            inputs.everyday,
            ["--staged"],
            status | file_peers(".harness/bridge.md") | upstream,
            21,
        ),
        ("One entry added to a 10 MB log", inputs.long_log, ["--staged"], numstat | file_peers("progress.md"), 5),
        ("A repository of 50,000 files", inputs.many_files, [], status, 11),
        (
            "An audit of 5,000 commits",
            inputs.long_history,
            ["audit"],
            {"git log -p": ["git", "log", "-p", "--", "progress.md"]},
            5,
        ),
    ]
    print("| Work | harness-lint | Peer | Time ratio | Memory ratio |\n|---|---|---|---|---|")
    for name, build, arguments, peers, rounds in cases:
        repo = Repo(scratch / build.__name__)
        build(repo)
        ours, *theirs = measure([(repo, command) for command in [[OURS, *arguments], *peers.values()]], rounds)
        lead = f"{name} | {ours.seconds * 1000:.1f} ms, {ours.mebibytes:.0f} MiB"
        for peer, cost in zip(peers, theirs):
            print(f"| {lead} | `{peer}` | {ours.seconds / cost.seconds:.2g} | {ours.mebibytes / cost.mebibytes:.2g} |")
            lead = "|"


def scale(scratch: Path) -> None:
    print("\n| Ten times the input | Time ratio | Memory ratio |\n|---|---|---|")
    for name, build in inputs.SCALING.items():
        repos = {factor: Repo(scratch / f"{build.__name__}-{factor}") for factor in (1, 10)}
        for factor, repo in repos.items():
            build(repo, factor)
        small, large = measure([(repo, [OURS, "--format", "json"]) for repo in repos.values()], 9)
        print(f"| {name} | {large.seconds / small.seconds:.1f} | {large.mebibytes / small.mebibytes:.1f} |")


if __name__ == "__main__":
    install()
    with tempfile.TemporaryDirectory() as folder:
        compare(Path(folder))
        scale(Path(folder))
