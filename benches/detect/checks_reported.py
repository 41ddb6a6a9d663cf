"""Prints how many of the held-out completion checks each binary reports, and how many as errors."""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path

import labelled


def severities(binary: Path, checks: list[labelled.Check]) -> list[str]:
    """One for each finding. The checks are the `verify` fields of one queue."""
    tasks = [{"id": f"t-{number}", "verify": check.text} for number, check in enumerate(checks)]
    with tempfile.TemporaryDirectory() as home:
        Path(home, "tasks.json").write_text(json.dumps({"tasks": [{"status": "pending", **task} for task in tasks]}))
        command = [str(binary), "--select", "tasks-verify", "--format", "json"]
        done = subprocess.run(command, cwd=home, env={"HOME": home, "CI": "true"}, capture_output=True, check=False)
    return [finding["severity"] for finding in json.loads(done.stdout)["findings"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binaries", type=Path, nargs="+")
    parser.add_argument(
        "--mirrors", type=Path, default=labelled.MIRRORS, help="holds OWNER+NAME/repo, or is cloned into"
    )
    options = parser.parse_args()
    checks = labelled.read(labelled.HERE / "checks-held-out.tsv", options.mirrors)
    for binary in options.binaries:
        print(f"{binary}, on {len({check.repo for check in checks})} repositories")
        for label in ("vague", "concrete", "borderline"):
            chosen = [check for check in checks if check.label == label]
            found = severities(binary.resolve(), chosen)
            print(f"  {label}: {len(found)} of {len(chosen)} reported, {found.count('error')} as errors")


if __name__ == "__main__":
    main()
