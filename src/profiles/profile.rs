#[derive(Debug)]
pub(crate) struct Profile {
    /// After `--agent` and `hook`.
    pub name: &'static str,
    /// In MCP arguments, as Harness Bridge spells it.
    pub long_name: &'static str,
    pub title: &'static str,
    pub hooks: Hooks,
    pub replies: Replies,
    /// JSON with `mcpServers`, or TOML with `mcp_servers`.
    pub mcp_file: &'static str,
    pub instructions: Instructions,
}

#[derive(Debug)]
pub(crate) struct Hooks {
    pub file: &'static str,
    pub layout: HookLayout,
    /// What follows `harness-lint hook NAME` in the command.
    pub command_suffix: &'static str,
    pub session_start: &'static str,
    pub tool_events: &'static [&'static str],
    pub turn_end: &'static str,
    /// The tools that can write, as the agent's matcher.
    pub tools: &'static str,
    /// In the agent's own unit.
    pub timeout: u32,
    /// What the user must still do before they run.
    pub approval: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum HookLayout {
    /// An event lists groups, each with a matcher and its hooks.
    Grouped,
    /// An event lists hooks, and the file has `"version": 1`.
    Flat,
}

/// The JSON that the agent takes from a hook.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Replies {
    /// `hookSpecificOutput.permissionDecision`, and `decision: block` at a turn's end.
    PermissionDecision,
    /// `decision: deny` for both.
    Decision,
    /// `permission: deny`, and `followup_message` at a turn's end.
    Permission,
}

#[derive(Debug)]
pub(crate) struct Instructions {
    /// Every file or folder from which the agent takes standing instructions.
    pub read_from: &'static [&'static str],
    /// Ours go into the first of these that exists, or else the last. `{topic}` stands for the convention.
    pub write_to: &'static [&'static str],
    /// What a new file starts with.
    pub opening: &'static str,
    /// The opening is only needed beside this file.
    pub opening_needs: Option<&'static str>,
}
