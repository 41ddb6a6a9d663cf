version: 1
name: execplans
title: Codex ExecPlans
folders: [.agent, .agents]
files:
  - path: ["**/plans/**/*.md", "**/execplans/**/*.md", "**/exec-plans/**/*.md", "**/.agent/*.md", "!PLANS.md"]
    role: tasks
    lifecycle: {temporary: true}
    when:
      - headings: [progress, surprises, decision, outcomes]
  - path: ["**/.agent/PLANS.md", "**/.agent/plans/*.md"]
    role: page
    fallback: true
    lifecycle: {temporary: true}
