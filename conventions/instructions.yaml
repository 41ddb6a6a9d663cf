version: 1
name: instructions
title: Instruction files
priority: -1
files:
  - path: [AGENTS.md, CLAUDE.md, CLAUDE.local.md, GEMINI.md, .cursorrules, .windsurfrules,
      "**/.github/copilot-instructions.md", "**/.cursor/rules/**/*.mdc", "**/.cursor/rules/**/*.md",
      "**/.claude/rules/**/*.md", "**/.clinerules/**/*.md"]
    role: page
    instructions: true
  - path: [/MEMORY.md, "**/.claude/MEMORY.md", "**/.claude/memory/**/*.md"]
    role: page
