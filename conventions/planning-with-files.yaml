version: 1
name: planning-with-files
title: Planning with files
source: https://github.com/OthmanAdi/planning-with-files
files:
  - path: [task_plan.md, "**/.planning/*/task_plan.md"]
    role: tasks
    lifecycle: {temporary: true}
  - path: findings.md
    role: page
    lifecycle: {temporary: true}
    when:
      - beside: [task_plan.md]
  - path: progress.md
    role: log
    kind: progress
    log: {entries: dated, amend-newest: true, status: open}
    lifecycle: {temporary: true, restarts: true}
    when:
      - beside: [task_plan.md]
