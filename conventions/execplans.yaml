version: 1
name: execplans
title: Codex ExecPlans
source: https://cookbook.openai.com/articles/codex_exec_plans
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
