#!/usr/bin/env bash
# Damages a scratch repository as an agent would, then shows the finding and the repair.
# It uses the harness-lint on PATH, or else builds the one in this checkout.
set -euo pipefail

examples=$(cd "$(dirname "$0")" && pwd)
if ! command -v harness-lint >/dev/null; then
  cargo build --quiet --manifest-path "$examples/../Cargo.toml"
  PATH="${CARGO_TARGET_DIR:-$examples/../target}/debug:$PATH"
fi

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
export HOME="$scratch" GIT_CONFIG_NOSYSTEM=1
mkdir "$scratch/gallery"
cd "$scratch/gallery"

show() {
  printf '\n$ %s\n' "$*"
  "$@" || echo "(exit code $?)"
}

git init --quiet
cp -R "$examples/tasks/." "$examples/state/." .
git add --all
git -c user.name=tour -c user.email=tour@example.com commit --quiet --message "Start"

echo "An agent ends its session. It writes the log afresh, and overwrites the handoff."
printf '# Progress\n\n## 2026-05-21 WebP\n\n- Scaled WebP too\n' >progress.md
handoff=$(sed 's/for JPEG and PNG uploads/for every format/' state/handoff_latest.md)
echo "$handoff" >state/handoff_latest.md

show harness-lint
show harness-lint --fix
show cat progress.md
show git status --short
