import { exec } from "node:child_process";

const reply = {
  "systemMessage": "harness-lint is not on PATH, so nothing guards the memory files. Install it with pipx install harness-lint-cli or npm install -g harness-lint.",
  "hookSpecificOutput": {
    "hookEventName": "SessionStart",
    "additionalContext": "harness-lint is not on PATH, so nothing guards the memory files. Install it with pipx install harness-lint-cli or npm install -g harness-lint."
  }
};

exec("harness-lint --version", (error) => error && console.log(JSON.stringify(reply)));
