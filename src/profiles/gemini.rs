use super::profile::{HookLayout, Hooks, Instructions, Profile, Replies};

pub(super) static PROFILE: Profile = Profile {
    name: "gemini",
    long_name: "gemini-cli",
    title: "Gemini CLI",
    hooks: Hooks {
        file: ".gemini/settings.json",
        layout: HookLayout::Grouped,
        // It takes the exit code of a missing program for a refusal.
        command_suffix: " || exit 1",
        session_start: "SessionStart",
        tool_events: &["BeforeTool", "AfterTool"],
        turn_end: "AfterAgent",
        tools: "write_file|replace|run_shell_command|mcp_.*",
        timeout: 30_000,
        approval: Some("Gemini CLI runs them only in a trusted folder."),
    },
    replies: Replies::Decision,
    mcp_file: ".gemini/settings.json",
    instructions: Instructions {
        read_from: &["GEMINI.md"],
        write_to: &["GEMINI.md"],
        opening: "",
        opening_needs: None,
    },
};
