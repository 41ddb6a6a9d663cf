version: 1
name: llm-wiki
title: LLM Wiki
source: https://www.npmjs.com/package/@codemeall/harness-bridge
# Inside a vault, a page called `progress.md` is still a page.
priority: 2
files:
  - path: ["**/raw/**", "!**/raw/**/.*"]
    role: frozen
    kind: immutable
    exact: true
    when: &vault
      - beside: [wiki/index.md, wiki/log.md]
  - path: ["**/wiki/**/*.md", "!**/wiki/**/.*"]
    role: page
    kind: wiki-page
    format: wiki-page
    when: *vault
  - path: "**/wiki/index.md"
    role: page
    kind: wiki-page
    format: wiki-page
    index: true
    when: *vault
    template: |
      # {name} — Index

      ## Entities

      _(none yet)_

      ## Concepts

      _(none yet)_

      ## Sources

      _(none yet)_

      ## Syntheses

      _(none yet)_
  - path: "**/wiki/log.md"
    role: log
    log: {style: operation}
    lifecycle: {permanent: true}
    when: *vault
    template: |
      # Log

      Append only. Head each entry `## [YYYY-MM-DD] op | title`.

      ## [{date}] schema | Vault initialized
