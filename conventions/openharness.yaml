version: 1
name: openharness
title: OpenHarness state
source: https://github.com/ManintheCrowds/OpenHarness
folders: [state, .cursor/state]
files:
  - path: ["**/state/*.md", "**/state/*.txt", "**/state/*.json", "**/state/*.yaml", "**/state/*.yml"]
    role: other
    fallback: true
    when:
      - beside: [state/handoff_latest.md]
      - beside: [state/decision*log.md]
      - beside: [state/decisions.md]
  - path:
      - decision_index.md
      - session_brief.md
      - intent_surface.md
      - continue_prompt.txt
      - preferences.md
      - preferences.txt
      - preferences.json
      - preferences.yaml
      - preferences.yml
      - rejection_log.txt
      - rejection_log.yaml
      - rejection_log.yml
    role: other
    when: &state
      - beside: [handoff_latest.md]
      - beside: [decision-log.md]
      - beside: [decision_log.md]
      - beside: [decisionLog.md]
      - beside: [decisions.md]
  - path: handoff_latest.md
    role: page
    kind: handoff
    format: handoff
    archive: handoff_archive
    lifecycle: {permanent: true}
    template: |
      decision_id: handoff-{minute}
      Updated: {time}

      ## Done

      - Created the state files

      ## Next

      Do the first piece of work. Then run `harness-lint archive`, and describe that work here.

      ## Paths / artifacts

      - {folder}/

      ## latency_tolerance

      sync
  - path: ["**/handoff_archive/*.md", "!README.md"]
    role: frozen
    kind: archive
    named-by: timestamp
    lifecycle: {permanent: true}
  - path: decision-log.md
    role: log
    kind: decisions
    log: {entries: sections, day-lists: true, noun: decision, style: decision-bullet}
    lifecycle: {permanent: true}
    when:
      - folder: state
    template: |
      # Decisions

      Append only. Under a `## YYYY-MM-DD` heading, write `- **[Area]** Decision: …. Rationale: ….`
  - path: known-issues.md
    role: page
    kind: known-issues
    format: known-issues
    when: *state
    template: |
      # Known issues

      Under a `## [Area]` heading, write `- **Location:** …. **Issue:** ….` Delete an issue once it is solved.
  - path: [rejection_log.md, rejection_log.json]
    role: log
    kind: rejections
    log: {entries: sections, day-lists: true, status: open, style: rejection}
    lifecycle: {permanent: true}
    when: *state
  - path: ["**/daily/*.md", "!README.md"]
    role: log
    kind: daily
    named-by: date
    log: {entries: sections, amend-newest: true, status: open, style: session}
    lifecycle: {permanent: true}
    when: *state
  - path: async_tasks.yaml
    role: tasks
    kind: ledger
    format: ledger
