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
  - path: [rejection_log.txt, rejection_log.yaml, rejection_log.yml]
    role: other
    when: &state
      - beside: [handoff_latest.md]
      - beside: [decision-log.md]
      - beside: [decision_log.md]
      - beside: [decisionLog.md]
      - beside: [decisions.md]
  - path: decision_index.md
    role: other
    index: true
    when: *state
    optional: true
    template: |
      # Decision index

      One row for each handoff, by its `decision_id` or its file in `handoff_archive/`. Old rows may drop off.

      | Handoff | Decision |
      |---|---|
  - path: [preferences.md, preferences.txt, preferences.json, preferences.yaml, preferences.yml]
    role: other
    standing: true
    brief: Preferences
    when: *state
    optional: true
    template: |
      # Preferences

      <!-- What the user has asked for in every session, one bullet each. -->
  - path: session_brief.md
    role: other
    brief: Session brief
    when: *state
    optional: true
    template: |
      # Session brief

      <!-- What a new session should read first, in a few lines. -->
  - path: intent_surface.md
    role: other
    when: *state
    optional: true
    template: |
      # Intent

      <!-- What the work is for, what is out of scope, and what needs a person's approval. -->
  - path: continue_prompt.txt
    role: other
    when: *state
    optional: true
    template: |
      Run `harness-lint resume`, and read {folder}/handoff_latest.md. Keep to its Must-nots, and do what its Next says.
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
    brief: Rejected before
    when: *state
    optional: true
    template: |
      # Rejections

      Append only. Under a `## YYYY-MM-DD` heading, write `- Rejected: …. Reason: …. Constraint: ….`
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
    optional: true
    template: |
      version: 1
      tasks: []
