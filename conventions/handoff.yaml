version: 1
name: handoff
title: Handoff notes
priority: -1
files:
  - path: [HANDOFF.md, HANDOVER.md, SESSION_HANDOFF.md, SESSION-HANDOFF.md, AGENT_HANDOFF.md, AGENT-HANDOFF.md,
      AI_HANDOFF.md, AI-HANDOFF.md, NEXT_SESSION.md, NEXT-SESSION.md, "**/handoffs/*.md"]
    role: page
    lifecycle: {temporary: true}
