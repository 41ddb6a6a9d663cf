use super::profile::{HookLayout, Hooks, Instructions, Profile, Replies};

pub(super) static PROFILE: Profile = Profile {
    name: "cursor",
    long_name: "cursor",
    title: "Cursor",
    hooks: Hooks {
        file: ".cursor/hooks.json",
        layout: HookLayout::Flat,
        command_suffix: "",
        session_start: "sessionStart",
        tool_events: &["preToolUse", "postToolUse"],
        turn_end: "stop",
        tools: "Write|Delete|Shell|MCP:.*",
        timeout: 30,
        approval: Some("Cursor runs them only in a trusted workspace."),
    },
    replies: Replies::Permission,
    mcp_file: ".cursor/mcp.json",
    instructions: Instructions {
        read_from: &[".cursorrules", ".cursor/rules"],
        // It ignores a rule without this frontmatter, or with the extension `.md`.
        write_to: &[".cursor/rules/harness-{topic}.mdc"],
        opening: "---\nalwaysApply: true\n---\n",
        opening_needs: None,
    },
};
