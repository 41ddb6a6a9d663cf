version: 1
name: backlog-md
title: Backlog.md
files:
  - path: ["**/backlog/docs/**/*.md", "**/backlog/decisions/*.md", "**/backlog/drafts/*.md",
      "**/backlog/archive/**/*.md"]
    role: page
    lifecycle: {temporary: true}
    when: &backlog
      - beside: [backlog/config.yml]
      - beside: [backlog.config.yml]
  - path: ["**/backlog/tasks/*.md", "**/backlog/completed/*.md", "!README.md"]
    role: tasks
    format: task-file
    when: *backlog
