use super::profile::{HookLayout, Hooks, Instructions, Profile, Replies};

pub(super) static PROFILE: Profile = Profile {
    name: "claude",
    long_name: "claude-code",
    title: "Claude Code",
    hooks: Hooks {
        file: ".claude/settings.json",
        layout: HookLayout::Grouped,
        command_suffix: "",
        session_start: "SessionStart",
        tool_events: &["PreToolUse", "PostToolUse", "PostToolUseFailure"],
        turn_end: "Stop",
        tools: "Write|Edit|MultiEdit|Bash|mcp__.*",
        timeout: 30,
        approval: None,
    },
    replies: Replies::PermissionDecision,
    mcp_file: ".mcp.json",
    instructions: Instructions {
        read_from: &["CLAUDE.md", ".claude/CLAUDE.md"],
        write_to: &["CLAUDE.md"],
        // It stops reading `AGENTS.md` once a `CLAUDE.md` exists, unless that imports it.
        opening: "@AGENTS.md\n",
        opening_needs: Some("AGENTS.md"),
    },
};
