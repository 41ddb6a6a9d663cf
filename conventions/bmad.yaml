version: 1
name: bmad
title: BMAD
files:
  - path: "**/_bmad-output/**/*.md"
    role: page
    lifecycle: {temporary: true}
  # A review sends a story back, and unticks what was not really done.
  - path: ["**/implementation-artifacts/[0-9]*.md", "**/implementation-artifacts/stories/[0-9]*.md"]
    role: tasks
    tasks: {may-reopen: true}
    lifecycle: {temporary: true}
  - path: sprint-status.yaml
    role: tasks
    tasks: {list: development_status}
  - path: ["**/implementation-artifacts/deferred-work.md", .memlog.md]
    role: log
    log: {entries: sections, lenient: true}
