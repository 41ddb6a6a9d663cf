//! Translates between each agent's hook JSON and the guard's terms.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::patch;
use super::proposal::{Change, Proposal, Replacement};
use crate::profiles::{Profile, Replies};

/// What the guard has to say.
pub(super) enum Reply {
    /// Refuses a tool call, or keeps a turn from ending.
    Refuse(String),
    Inform(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moment {
    Start,
    BeforeTool,
    AfterTool,
    TurnEnd,
}

pub(super) struct Call {
    pub moment: Moment,
    /// The agent's own name for the moment.
    event: String,
    pub session: String,
    pub folder: PathBuf,
    /// The edits that a file tool is about to make, or has made.
    pub proposals: Vec<Proposal>,
    /// A shell or MCP tool, whose effects cannot be foreseen.
    pub may_write_anything: bool,
    /// The session goes on from an earlier context, so what it did before is still its own work.
    pub is_continuation: bool,
}

impl Call {
    /// The agents' payloads differ only in names, and Cursor also runs Claude Code's hooks, so one reader serves all.
    /// `None` for an event that needs no answer.
    pub fn read(payload: &Value) -> Option<Self> {
        let text = |pointer: &str| payload.pointer(pointer).and_then(Value::as_str);
        let event = text("/hook_event_name")?;
        let was_held =
            payload["stop_hook_active"] == true || payload["loop_count"].as_u64().is_some_and(|count| count > 0);
        let moment = match event.to_ascii_lowercase().as_str() {
            "sessionstart" => Moment::Start,
            "pretooluse" | "beforetool" => Moment::BeforeTool,
            "posttooluse" | "posttoolusefailure" | "aftertool" => Moment::AfterTool,
            "stop" | "afteragent" if !was_held && text("/status") != Some("aborted") => Moment::TurnEnd,
            _ => return None,
        };
        let folder = [text("/cwd"), text("/workspace_roots/0")]
            .into_iter()
            .flatten()
            .map(PathBuf::from)
            .find(|folder| folder.is_dir())
            .unwrap_or_else(|| ".".into());
        let tool = text("/tool_name").unwrap_or_default().to_ascii_lowercase();
        let is_shell = ["bash", "shell", "run_shell_command", "powershell"].contains(&tool.as_str());
        Some(Self {
            moment,
            event: event.to_owned(),
            session: text("/session_id").or(text("/conversation_id")).unwrap_or_default().to_owned(),
            proposals: proposals(&tool, &payload["tool_input"], &folder),
            may_write_anything: is_shell || tool.starts_with("mcp"),
            is_continuation: matches!(text("/source"), Some("compact" | "resume")),
            folder,
        })
    }
}

fn proposals(tool: &str, input: &Value, folder: &Path) -> Vec<Proposal> {
    let text = |value: &Value, keys: &[&str]| keys.iter().find_map(|key| value[key].as_str()).map(str::to_owned);
    if let Some(patch) = text(input, &["command", "input", "patch"])
        .filter(|command| command.contains(patch::BEGIN) && (tool == "apply_patch" || command.contains("apply_patch")))
    {
        return patch::read(&patch).into_iter().map(|(path, file)| Proposal::new(folder, &path, file.into())).collect();
    }
    let replacement = |edit: &Value| {
        let everywhere = edit["replace_all"] == true
            || edit["allow_multiple"] == true
            || edit["expected_replacements"].as_u64().is_some_and(|count| count > 1);
        Some(Replacement { old: text(edit, &["old_string"])?, new: text(edit, &["new_string"])?, everywhere })
    };
    let change = match (text(input, &["content", "contents"]), input["edits"].as_array()) {
        _ if tool == "delete" => Some(Change::Delete),
        (Some(content), _) if tool.contains("write") => Some(Change::Write(content)),
        (_, Some(edits)) => edits.iter().map(replacement).collect::<Option<_>>().map(Change::Replace),
        _ => replacement(input).map(|replacement| Change::Replace(vec![replacement])),
    };
    text(input, &["file_path", "path"])
        .zip(change)
        .map(|(path, change)| Proposal::new(folder, &path, change))
        .into_iter()
        .collect()
}

/// No reply ever grants a permission, and none has a key that its agent does not document.
pub(super) fn write(agent: &Profile, call: &Call, reply: Reply) -> Value {
    match (agent.replies, reply, call.moment) {
        (Replies::Permission, Reply::Refuse(reason), Moment::BeforeTool) => {
            json!({"permission": "deny", "agent_message": reason, "user_message": reason})
        }
        (Replies::Permission, Reply::Refuse(reason), _) => json!({"followup_message": reason}),
        (Replies::Permission, Reply::Inform(text), _) => json!({"additional_context": text}),
        (Replies::Decision, Reply::Refuse(reason), _) => json!({"decision": "deny", "reason": reason}),
        (_, Reply::Refuse(reason), Moment::BeforeTool) => json!({"hookSpecificOutput": {
            "hookEventName": "PreToolUse",
            "permissionDecision": "deny",
            "permissionDecisionReason": reason,
        }}),
        (_, Reply::Refuse(reason), _) => json!({"decision": "block", "reason": reason}),
        (_, Reply::Inform(text), _) => {
            json!({"hookSpecificOutput": {"hookEventName": call.event, "additionalContext": text}})
        }
    }
}
