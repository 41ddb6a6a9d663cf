version: 1
name: harness-bridge
title: Harness Bridge
source: https://www.npmjs.com/package/@codemeall/harness-bridge
folders: [.harness, harness]
files:
  # Another product keeps its pipelines as YAML in `.harness/`, so those are left out.
  - path: ["**/.harness/*.md", "**/.harness/*.txt", "**/.harness/*.json"]
    role: other
    fallback: true
    when:
      - beside: [.harness/bridge.md]
      - beside: [.harness/handoff_latest.md]
      - beside: [.harness/decision*.md]
  - path: "**/.harness/bridge.md"
    role: page
    kind: bridge
    format: bridge
    log: &decisions {noun: decision, status: open}
  - path: bridge.md
    role: page
    kind: bridge
    format: bridge
    log: *decisions
    when:
      - frontmatter: harness-bridge/
      - named: true
  - path: "*.md"
    role: page
    kind: bridge
    format: bridge
    log: *decisions
    fallback: true
    when:
      - {named: true, frontmatter: harness-bridge/}
