version: 1
name: beads
title: Beads
source: https://github.com/gastownhall/beads
files:
  - path: ["**/.beads/issues.jsonl", "**/.beads/beads.jsonl"]
    role: tasks
    tasks: {checks: [acceptance_criteria]}
    export: true
