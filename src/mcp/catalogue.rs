//! The tools' names, descriptions and argument schemas.

use std::sync::Arc;

use rmcp::model::Tool;
use serde_json::{Map, Value, json};

use crate::error::{Error, Result};
use crate::source::shorten;

fn argument(name: &str) -> Value {
    let typed = |kind: &str, description: &str| json!({"type": kind, "description": description});
    let text = |description: &str| typed("string", description);
    match name {
        "cwd" => text("A folder in the repository. Defaults to the server's own."),
        "markdown" => text("A bridge's text. Defaults to the repository's bridge."),
        "title" => text("The task in a few words."),
        "goal" => text("What the task is for, and what done looks like."),
        "plan" => text("The whole plan, one step a line: `- [x]` done, `- [~]` in progress, `- [ ]` pending."),
        "nextAction" => text("What to do first, naming files, functions or commands."),
        "decisionsToAppend" => {
            json!({"type": "array", "items": {"type": "string"}, "description": "New decisions, each with its reason. Earlier ones stay."})
        }
        "openQuestions" => text("Replaces the open questions."),
        "filesTouched" => text("Replaces the list of files, one `- path — note` a line."),
        "notes" => text("Replaces the notes for the next agent."),
        "generatedBy" => text("The id of the agent that keeps the bridge."),
        "cadence" => json!({"type": "string", "enum": crate::model::bridge::CADENCES}),
        "installInstructionsFor" => {
            json!({"type": "string", "enum": ["claude-code", "codex", "gemini-cli", "cursor"], "description": "Add standing instructions for this agent."})
        }
        "confirmNoChanges" => typed("boolean", "Confirms that the bridge is already current."),
        "mode" => json!({"type": "string", "enum": ["full", "since", "verify"]}),
        "recoveredBridgeMarkdown" => text("A bridge that you rebuilt. Earlier decisions that it lacks are put back."),
        "transcriptText" => text("The transcript itself."),
        "transcriptPath" => text("A transcript file."),
        "write" => typed("boolean", "Save the recovered bridge."),
        "vaultName" => text("The vault's name."),
        "domain" => text("What the vault is about."),
        "pairedProjects" => {
            let fields: Map<String, Value> = ["name", "path", "purpose", "status"]
                .map(|field| (field.to_owned(), json!({"type": "string"})))
                .into_iter()
                .collect();
            json!({"type": "array", "items": {"type": "object", "properties": fields}})
        }
        "force" => typed("boolean", "Go ahead although `wiki/` holds other files. Nothing is overwritten."),
        "fix" => typed("boolean", "Apply the safe fixes first."),
        _ => text("A rule's name."),
    }
}

/// Refuses an argument that the tool does not have, or of another type, since ignoring it would drop what it says.
pub(super) fn check_arguments(name: &str, arguments: &Value) -> Result<()> {
    let tool = tools()
        .into_iter()
        .find(|tool| tool.name == name)
        .ok_or_else(|| Error::new(format!("there is no tool `{}`", shorten(name, 60))))?;
    let known = &tool.input_schema["properties"];
    for (key, value) in arguments.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
        let Some(expected) = known[key]["type"].as_str() else {
            let names: Vec<&str> = known.as_object().into_iter().flatten().map(|(name, _)| name.as_str()).collect();
            return Err(Error::new(format!("`{name}` has no argument `{}`", shorten(key, 60)))
                .help(format!("It takes: {}.", names.join(", "))));
        };
        if !matches!(
            (expected, value),
            ("string", Value::String(_)) | ("boolean", Value::Bool(_)) | ("array", Value::Array(_))
        ) {
            return Err(Error::new(format!("`{key}` must be of type {expected}")));
        }
    }
    Ok(())
}

pub(super) fn tools() -> Vec<Tool> {
    const UPDATE: &str =
        "cwd title goal plan nextAction decisionsToAppend openQuestions filesTouched notes generatedBy cadence";
    let tool = |name: &'static str, description: &'static str, required: &str, optional: &str| {
        let properties: Map<String, Value> = required
            .split_whitespace()
            .chain(optional.split_whitespace())
            .map(|name| (name.to_owned(), argument(name)))
            .collect();
        let schema = [
            ("type", json!("object")),
            ("properties", properties.into()),
            ("required", required.split_whitespace().collect()),
        ];
        Tool::new(name, description, Arc::new(schema.map(|(key, value)| (key.to_owned(), value)).into_iter().collect()))
    };
    vec![
        tool("bridge_status", "Read the bridge, validate it, and compare it with git.", "", "cwd"),
        tool("bridge_validate", "Check a bridge against its schema.", "", "cwd markdown"),
        tool(
            "bridge_init",
            "Start a bridge for a task. An existing one is left alone.",
            "title goal",
            "cwd plan nextAction generatedBy cadence installInstructionsFor",
        ),
        tool(
            "bridge_checkpoint",
            "Append decisions and replace the sections given. Everything else stays.",
            "",
            UPDATE,
        ),
        tool("bridge_produce", "The last checkpoint before a handoff.", "", &format!("{UPDATE} confirmNoChanges")),
        tool("bridge_consume", "Brief a new session on where the work stands.", "", "cwd"),
        tool(
            "bridge_recover",
            "Compare the bridge with a transcript, or rebuild it. Writes only with `write`.",
            "mode",
            "cwd recoveredBridgeMarkdown transcriptText transcriptPath write",
        ),
        tool("vault_init", "Create an LLM Wiki vault.", "vaultName", "cwd domain pairedProjects force"),
        tool("vault_status", "Report a vault's layout, and the sources not yet ingested.", "", "cwd"),
        tool("lint", "Check every state file against the last commit.", "", "cwd fix"),
        tool("explain", "Say why a rule exists, with an example.", "rule", ""),
    ]
}
