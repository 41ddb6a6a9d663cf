version: 1
name: progress-log
title: Progress logs
priority: -1
files:
  - path: [progress.txt, claude-progress.txt, claude-progress.md]
    role: log
    kind: progress
    log: &log {entries: dated, amend-newest: true, status: open, style: dated, style-is-optional: true}
  - path: progress.md
    role: log
    kind: progress
    defines-kind: true
    log: {entries: dated, amend-newest: true, status: open, style: dated, style-is-optional: true, order: newest-first}
    template: |
      # Progress

      Newest first. Add an entry for each session, and never rewrite an old one.

      ## {date} Set up the queue

      - Next: add the first tasks to `tasks.json`
  - path: [progress.md, progress.txt, claude-progress.txt, claude-progress.md]
    role: page
    kind: status-page
    log: *log
    when:
      - shape: topical
