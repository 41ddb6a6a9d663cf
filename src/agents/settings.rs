//! Merges our hooks and MCP server into an agent's project settings, and takes them out again.

use serde::Serialize;
use serde_json::{Map, Value, json};
use toml_edit::DocumentMut;

use crate::error::{Context, Error, Result};
use crate::source::Source;
use crate::workflow::instructions::Agent;
use crate::workspace::Workspace;

const SERVER: &str = "harness-lint";
/// Our entries are recognised by how their command starts, so this must stay as it is.
const COMMAND: &str = "harness-lint hook ";

struct Profile {
    name: &'static str,
    hooks_file: &'static str,
    mcp_file: &'static str,
    /// Each event, and whether it concerns a tool.
    events: &'static [(&'static str, bool)],
    tools: &'static str,
    timeout: u32,
    advice: &'static str,
}

fn profile(agent: Agent) -> Profile {
    match agent {
        Agent::Claude => Profile {
            name: "claude",
            hooks_file: ".claude/settings.json",
            mcp_file: ".mcp.json",
            events: &[
                ("SessionStart", false),
                ("PreToolUse", true),
                ("PostToolUse", true),
                ("PostToolUseFailure", true),
                ("Stop", false),
            ],
            tools: "Write|Edit|MultiEdit|Bash|mcp__.*",
            timeout: 30,
            advice: "",
        },
        Agent::Codex => Profile {
            name: "codex",
            hooks_file: ".codex/hooks.json",
            mcp_file: ".codex/config.toml",
            events: &[("SessionStart", false), ("PreToolUse", true), ("PostToolUse", true), ("Stop", false)],
            tools: "Edit|Write|Bash|mcp__.*",
            timeout: 30,
            advice: " Codex runs them only in a trusted project, once you approve them in `/hooks`.",
        },
        Agent::Gemini => Profile {
            // Gemini CLI takes the exit code of a missing program for a refusal, and counts in milliseconds.
            name: "gemini || exit 1",
            hooks_file: ".gemini/settings.json",
            mcp_file: ".gemini/settings.json",
            events: &[("SessionStart", false), ("BeforeTool", true), ("AfterTool", true), ("AfterAgent", false)],
            tools: "write_file|replace|run_shell_command|mcp_.*",
            timeout: 30_000,
            advice: " Gemini CLI runs them only in a trusted folder.",
        },
        Agent::Cursor => Profile {
            name: "cursor",
            hooks_file: ".cursor/hooks.json",
            mcp_file: ".cursor/mcp.json",
            events: &[("sessionStart", false), ("preToolUse", true), ("postToolUse", true), ("stop", false)],
            tools: "Write|Delete|Shell|MCP:.*",
            timeout: 30,
            advice: " Cursor runs them only in a trusted workspace.",
        },
    }
}

/// Saves `text` as the file was saved, or deletes the file if nothing is left of it.
fn save(workspace: &Workspace, path: &str, before: Option<Source>, text: Option<String>) -> Result<()> {
    let style = before.clone().unwrap_or_default();
    text.map_or_else(
        || workspace.remove(path),
        |text| workspace.write(path, &style.with_text(style.native(&text).into_owned()), before.as_ref().into()),
    )
}

/// Applies `change`, which gives `None` if the settings have an unexpected shape. Returns whether anything changed.
fn edit_json(
    workspace: &Workspace,
    path: &str,
    change: impl FnOnce(&mut Map<String, Value>) -> Option<()>,
) -> Result<bool> {
    let before = workspace.read_text(path)?;
    let text =
        before.as_ref().map(|source| source.text.as_str()).filter(|text| !text.trim().is_empty()).unwrap_or("{}\n");
    let unchanged = "It was left as it is. Correct it, or edit it by hand.";
    let old: Map<String, Value> = serde_json::from_str(text)
        .context(|| format!("{path} is not a plain JSON object"))
        .map_err(|error| error.help(unchanged))?;
    let mut settings = old.clone();
    change(&mut settings)
        .ok_or_else(|| Error::new(format!("{path} has settings of an unexpected shape")).help(unchanged))?;
    if settings == old {
        return Ok(false);
    }
    let indent = text
        .lines()
        .nth(1)
        .map(|line| &line[..line.len() - line.trim_start().len()])
        .filter(|indent| !indent.is_empty())
        .unwrap_or("  ");
    let mut bytes = Vec::new();
    let mut writer = serde_json::Serializer::with_formatter(
        &mut bytes,
        serde_json::ser::PrettyFormatter::with_indent(indent.as_bytes()),
    );
    settings.serialize(&mut writer).context(|| format!("cannot write {path}"))?;
    let written = format!("{}{}", String::from_utf8_lossy(&bytes), if text.ends_with('\n') { "\n" } else { "" });
    save(workspace, path, before, settings.keys().any(|key| key != "version").then_some(written)).map(|()| true)
}

fn edit_toml(workspace: &Workspace, path: &str, change: impl FnOnce(&mut DocumentMut) -> Option<()>) -> Result<bool> {
    let before = workspace.read_text(path)?;
    let mut document: DocumentMut =
        before.as_ref().map_or("", |source| &source.text).parse().map_err(|error: toml_edit::TomlError| {
            Error::new(format!("{path} is not valid TOML: {}", error.message()))
        })?;
    let old = document.to_string();
    change(&mut document).ok_or_else(|| Error::new(format!("`mcp_servers` in {path} is not a table")))?;
    let text = document.to_string();
    if text == old {
        Ok(false)
    } else {
        save(workspace, path, before, Some(text).filter(|text| !text.trim().is_empty())).map(|()| true)
    }
}

fn is_ours(hook: &Value) -> bool {
    hook["command"].as_str().is_some_and(|command| command.starts_with(COMMAND))
}

fn holds_ours(entry: &Value) -> bool {
    is_ours(entry) || entry["hooks"].as_array().is_some_and(|hooks| hooks.iter().any(is_ours))
}

pub(crate) fn install(workspace: &Workspace, agent: Agent, mcp: bool) -> Result<String> {
    let Profile { name, hooks_file, mcp_file, events, tools, timeout, advice } = profile(agent);
    let changed = edit_json(workspace, hooks_file, |settings| {
        if agent == Agent::Cursor {
            settings.entry("version").or_insert(json!(1));
        }
        let hooks = settings.entry("hooks").or_insert(json!({})).as_object_mut()?;
        for (event, is_about_a_tool) in events {
            let mut entry = Map::from_iter(is_about_a_tool.then(|| ("matcher".to_owned(), json!(tools))));
            let command = format!("{COMMAND}{name}");
            match agent {
                Agent::Cursor => {
                    entry.extend([("command".to_owned(), json!(command)), ("timeout".to_owned(), json!(timeout))])
                }
                _ => entry.extend([(
                    "hooks".to_owned(),
                    json!([{"type": "command", "command": command, "timeout": timeout}]),
                )]),
            }
            let entries = hooks.entry(*event).or_insert(json!([])).as_array_mut()?;
            if !entries.iter().any(holds_ours) {
                entries.push(entry.into());
            }
        }
        Some(())
    })?;
    let mut account = if changed {
        format!("Added the hooks to {hooks_file}.{advice}\n")
    } else {
        format!("{hooks_file} already has the hooks.\n")
    };
    if mcp {
        register(workspace, agent, mcp_file)?;
        account += &format!("The MCP server is registered in {mcp_file}.\n");
    }
    Ok(account)
}

fn register(workspace: &Workspace, agent: Agent, path: &str) -> Result<bool> {
    if agent != Agent::Codex {
        return edit_json(workspace, path, |settings| {
            settings
                .entry("mcpServers")
                .or_insert(json!({}))
                .as_object_mut()
                .map(|servers| _ = servers.entry(SERVER).or_insert(json!({"command": SERVER, "args": ["mcp"]})))
        });
    }
    edit_toml(workspace, path, |document| {
        let mut implicit = toml_edit::Table::new();
        implicit.set_implicit(true);
        let server = toml_edit::Table::from_iter([
            ("command", toml_edit::value(SERVER)),
            ("args", toml_edit::value(toml_edit::Array::from_iter(["mcp"]))),
        ]);
        document
            .entry("mcp_servers")
            .or_insert(implicit.into())
            .as_table_mut()
            .map(|servers| _ = servers.entry(SERVER).or_insert(server.into()))
    })
}

/// Drops our hooks, and then each group and event that held nothing else.
fn remove_hooks(settings: &mut Map<String, Value>) -> Option<()> {
    let Some(hooks) = settings.get_mut("hooks").and_then(Value::as_object_mut).filter(|hooks| !hooks.is_empty()) else {
        return Some(());
    };
    hooks.retain(|_, entries| {
        let Some(entries) = entries.as_array_mut().filter(|entries| entries.iter().any(holds_ours)) else {
            return true;
        };
        entries.retain_mut(|entry| {
            !holds_ours(entry)
                || entry.get_mut("hooks").and_then(Value::as_array_mut).is_some_and(|group| {
                    group.retain(|hook| !is_ours(hook));
                    !group.is_empty()
                })
        });
        !entries.is_empty()
    });
    if hooks.is_empty() {
        settings.shift_remove("hooks");
    }
    Some(())
}

fn remove_server(settings: &mut Map<String, Value>) -> Option<()> {
    if settings
        .get_mut("mcpServers")
        .and_then(Value::as_object_mut)
        .is_some_and(|servers| servers.shift_remove(SERVER).is_some() && servers.is_empty())
    {
        settings.shift_remove("mcpServers");
    }
    Some(())
}

pub(crate) fn uninstall(workspace: &Workspace, agent: Agent) -> Result<String> {
    let Profile { hooks_file, mcp_file, .. } = profile(agent);
    // A file that never names us is not even parsed, so that its faults cannot stop an uninstall.
    let names_us = |path: &str| workspace.read(path).is_some_and(|source| source.text.contains(SERVER));
    let mut account = String::new();
    if names_us(hooks_file) && edit_json(workspace, hooks_file, remove_hooks)? {
        account += &format!("Removed the hooks from {hooks_file}.\n");
    }
    let unregister = || match agent {
        Agent::Codex => edit_toml(workspace, mcp_file, |document| {
            document
                .get_mut("mcp_servers")
                .map_or(Some(()), |servers| servers.as_table_like_mut().map(|servers| _ = servers.remove(SERVER)))
        }),
        _ => edit_json(workspace, mcp_file, remove_server),
    };
    if names_us(mcp_file) && unregister()? {
        account += &format!("Removed the MCP server from {mcp_file}.\n");
    }
    Ok(account)
}
