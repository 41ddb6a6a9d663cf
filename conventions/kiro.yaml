version: 1
name: kiro
title: Kiro
source: https://kiro.dev/docs/specs
files:
  - path: "**/.kiro/steering/**/*.md"
    role: page
  - path: "**/.kiro/specs/**/*.md"
    role: page
    lifecycle: {temporary: true}
  - path: "**/.kiro/specs/**/tasks.md"
    role: tasks
    lifecycle: {temporary: true}
