#!/usr/bin/env node
// The npm command. It runs the program from the package that npm chose for this platform.
const { spawn } = require("node:child_process");

const platformPackage = `harness-lint-${process.platform}-${process.arch}`;

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`error: ${message}`);
  // To an agent, 2 would mean that its tool call is refused.
  process.exit(process.argv[2] === "hook" ? 1 : 2);
}

/** @returns {string} */
function findProgram() {
  try {
    return require.resolve(`${platformPackage}/harness-lint${process.platform === "win32" ? ".exe" : ""}`);
  } catch {
    return fail(
      `the package ${platformPackage} is not installed. Install harness-lint again with its optional dependencies; if this platform has no package, build it with cargo.`,
    );
  }
}

const child = spawn(findProgram(), process.argv.slice(2), { stdio: "inherit" });
child.on("error", (error) => fail(`cannot start harness-lint: ${error.message}`));
child.on("exit", (code) => process.exit(code ?? 2));
for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"])) {
  process.on(signal, () => child.kill(signal));
}
