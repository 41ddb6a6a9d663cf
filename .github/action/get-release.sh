#!/usr/bin/env bash
# Downloads the binary from a release of the Action's own repository, and verifies its checksum.
# Sets the output `found`; without a release, `source` identifies the code to build.
set -euo pipefail

bin="$RUNNER_TEMP/harness-lint/bin"
mkdir -p "$bin"
cd "$GITHUB_ACTION_PATH"

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

build_instead() {
  echo "Building harness-lint from source: $1."
  source=$(find Cargo.toml Cargo.lock build.rs conventions src hooks prompts -type f | LC_ALL=C sort | xargs cat | sha256)
  printf 'found=false\nsource=%s\n' "$source" >>"$GITHUB_OUTPUT"
  exit 0
}

fail() {
  echo "::error title=harness-lint::$1"
  exit 2
}

case "$RUNNER_OS-$RUNNER_ARCH" in
  Linux-X64) asset=harness-lint-x86_64-unknown-linux-musl ;;
  Linux-ARM64) asset=harness-lint-aarch64-unknown-linux-musl ;;
  macOS-X64) asset=harness-lint-x86_64-apple-darwin ;;
  macOS-ARM64) asset=harness-lint-aarch64-apple-darwin ;;
  Windows-X64) asset=harness-lint-x86_64-pc-windows-msvc.exe ;;
  *) asset=none ;;
esac

# A branch or a commit may be ahead of the last release, so only a version tag implies one.
tag="v$(sed -n 's/^version = "\(.*\)"/\1/p' Cargo.toml | head -n 1 | tr -d '\r')"
if [[ $INPUT_VERSION == source ]]; then
  build_instead "the version input says so"
elif [[ $INPUT_VERSION =~ ^v?[0-9][0-9A-Za-z.-]*$ ]]; then
  tag="v${INPUT_VERSION#v}"
elif [[ -n $INPUT_VERSION ]]; then
  fail "The version input must be a release, such as v0.1.0, or source."
elif [[ ! $ACTION_REF =~ ^v[0-9] ]]; then
  build_instead "the Action is not used at a release tag"
fi

release="$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/$tag"
download="$RUNNER_TEMP/harness-lint/download"
if ! curl --fail --silent --location --retry 2 --output "$download" "$release/$asset"; then
  [[ -z $INPUT_VERSION ]] || fail "The release $tag has no binary for this runner."
  build_instead "the release $tag has no binary for this runner"
fi

expected=$(curl --fail --silent --location --retry 2 "$release/SHA256SUMS" | awk -v asset="$asset" '$2 == asset { print $1 }') ||
  fail "The release $tag has no checksums."
[[ $expected == "$(sha256 <"$download")" ]] || fail "The binary of $tag does not match its checksum."

chmod +x "$download"
mv "$download" "$bin/harness-lint$([[ $asset != *.exe ]] || echo .exe)"
echo "found=true" >>"$GITHUB_OUTPUT"
