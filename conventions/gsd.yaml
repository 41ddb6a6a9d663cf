version: 1
name: gsd
title: Get Shit Done
# Finishing a milestone resets the roadmap, and starting one deletes the phases.
files:
  - path: "**/.planning/**/*.md"
    role: page
    lifecycle: {temporary: true}
    when: &project
      - beside: [.planning/STATE.md]
      - beside: [.planning/ROADMAP.md]
  - path: ["**/.planning/STATE.md", "**/.planning/PROJECT.md"]
    role: page
    when: *project
  - path: ["**/.planning/ROADMAP.md", "**/.planning/REQUIREMENTS.md"]
    role: tasks
    tasks: {may-reopen: true}
    when: *project
  - path: "**/.planning/phases/*/*-PLAN.md"
    role: tasks
    lifecycle: {temporary: true, pruned: true}
    when: *project
  - path: ["**/.planning/MILESTONES.md", "**/.planning/RETROSPECTIVE.md"]
    role: log
    log: {entries: sections, lenient: true}
    when: *project
