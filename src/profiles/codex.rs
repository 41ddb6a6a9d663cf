use super::profile::{HookLayout, Hooks, Instructions, Profile, Replies};

pub(super) static PROFILE: Profile = Profile {
    name: "codex",
    long_name: "codex",
    title: "Codex",
    hooks: Hooks {
        file: ".codex/hooks.json",
        layout: HookLayout::Grouped,
        command_suffix: "",
        session_start: "SessionStart",
        tool_events: &["PreToolUse", "PostToolUse"],
        turn_end: "Stop",
        tools: "Edit|Write|Bash|mcp__.*",
        timeout: 30,
        approval: Some("Codex runs them only in a trusted project, once you approve them in `/hooks`."),
    },
    replies: Replies::PermissionDecision,
    mcp_file: ".codex/config.toml",
    instructions: Instructions {
        read_from: &["AGENTS.md", "AGENTS.override.md"],
        write_to: &["AGENTS.override.md", "AGENTS.md"],
        opening: "",
        opening_needs: None,
    },
};
