version: 1
name: task-queue
title: Task queue
files:
  - path: tasks.json
    role: tasks
    kind: tasks
    defines-kind: true
    tasks: {list: tasks, checks: [verify], fields-required: true}
    lifecycle: {permanent: true}
    # `verify` also names npm scripts and build options, so it must be on a task.
    when:
      - beside: [progress.md, init.sh]
      - task-keys: [verify]
      - task-keys: [requires_eval]
    template: |
      {
        "project": {project},
        "tasks": []
      }
  - path: init.sh
    role: other
    kind: init-script
    format: script
    when:
      - beside-role: tasks
    template: |
      #!/usr/bin/env bash
      # Each session runs this first. It must fail when the project is broken.
      set -euo pipefail
      cd "$(dirname "$0")"

      {commands}
