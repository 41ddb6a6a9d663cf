version: 1
name: ralph-tui
title: Ralph TUI
files:
  - path: "**/.ralph-tui/progress.md"
    role: log
    kind: progress
    log: {entries: dated, amend-newest: true, status: open}
    lifecycle: {temporary: true, restarts: true, started-in: [session.json, session-meta.json]}
