//! Adds our hooks and MCP server to an agent's project settings, and takes them out. No other byte changes.

use jsonc_parser::cst::{CstArray, CstNode, CstObject, CstRootNode};
use jsonc_parser::{ParseOptions, json};
use toml_edit::DocumentMut;

use crate::action::Action;
use crate::error::{Error, Result};
use crate::path::RepoPath;
use crate::profiles::{HOOK_COMMAND, HookLayout, Profile};
use crate::workspace::Transaction;

const SERVER: &str = "harness-lint";
const LEFT_AS_IT_IS: &str = "It was left as it is. Correct it, or edit it by hand.";

/// Saves what `change` makes of the file's text, and deletes it if that is `None`. Returns whether anything changed.
fn edit(transaction: &Transaction, path: &str, change: impl FnOnce(&str) -> Result<Option<String>>) -> Result<bool> {
    let path = RepoPath::ROOT.join(path);
    let before = transaction.read_text(&path)?;
    let old = before.clone().unwrap_or_default();
    match change(&old.text)?.map(|text| old.native(&text).into_owned()) {
        Some(text) if text == old.native(&old.text) => Ok(false),
        Some(text) => transaction.write(&path, before.as_ref(), &old.with_text(text)).map(|()| true),
        None => transaction.remove(&path).map(|()| true),
    }
}

/// `change` gives `None` if the settings have an unexpected shape.
fn edit_json(transaction: &Transaction, path: &str, change: impl FnOnce(&CstObject) -> Option<()>) -> Result<bool> {
    edit(transaction, path, |text| {
        let options = ParseOptions {
            allow_missing_commas: false,
            allow_loose_object_property_names: false,
            ..ParseOptions::default()
        };
        let root = CstRootNode::parse(if text.trim().is_empty() { "{}\n" } else { text }, &options)
            .map_err(|cause| Error::new(format!("{path} is not valid JSON: {cause}")).help(LEFT_AS_IT_IS))?;
        root.object_value_or_create()
            .and_then(|settings| change(&settings))
            .ok_or_else(|| Error::new(format!("{path} has settings of an unexpected shape")).help(LEFT_AS_IT_IS))?;
        let text = root.to_string();
        let is_bare = ["{}", "{\"version\":1}"].contains(&text.replace(char::is_whitespace, "").as_str());
        Ok((!is_bare).then_some(text))
    })
}

fn edit_toml(
    transaction: &Transaction,
    path: &str,
    change: impl FnOnce(&mut DocumentMut) -> Option<()>,
) -> Result<bool> {
    edit(transaction, path, |text| {
        let mut document: DocumentMut = text.parse().map_err(|error: toml_edit::TomlError| {
            Error::new(format!("{path} is not valid TOML: {}", error.message()))
        })?;
        change(&mut document).ok_or_else(|| Error::new(format!("`mcp_servers` in {path} is not a table")))?;
        Ok(Some(document.to_string()).filter(|text| !text.trim().is_empty()))
    })
}

fn is_ours(hook: &CstNode) -> bool {
    let command = || hook.as_object()?.get("command")?.value()?.as_string_lit()?.decoded_value().ok();
    command().is_some_and(|command| command.starts_with(HOOK_COMMAND))
}

fn group(entry: &CstNode) -> Option<CstArray> {
    entry.as_object()?.array_value("hooks")
}

fn holds_ours(entry: &CstNode) -> bool {
    is_ours(entry) || group(entry).is_some_and(|hooks| hooks.elements().iter().any(is_ours))
}

fn add_hooks(settings: &CstObject, agent: &Profile) -> Option<()> {
    let hooks = &agent.hooks;
    if hooks.layout == HookLayout::Flat && settings.get("version").is_none() {
        settings.append("version", json!(1));
    }
    let events = settings.object_value_or_create("hooks")?;
    let (command, timeout) = (format!("{HOOK_COMMAND}{}{}", agent.name, hooks.command_suffix), hooks.timeout);
    for event in [hooks.session_start].iter().chain(hooks.tool_events).chain(&[hooks.turn_end]) {
        let entries = events.array_value_or_create(event)?;
        if entries.elements().iter().any(holds_ours) {
            continue;
        }
        let command = command.as_str();
        let entry = entries.append(match hooks.layout {
            HookLayout::Flat => json!({"command": command, "timeout": timeout}),
            HookLayout::Grouped => json!({"hooks": [{"type": "command", "command": command, "timeout": timeout}]}),
        });
        if hooks.tool_events.contains(event) {
            entry.as_object()?.insert(0, "matcher", hooks.tools.into());
        }
    }
    Some(())
}

/// Drops our hooks, and then each group and event that held nothing else.
fn remove_hooks(settings: &CstObject) -> Option<()> {
    let Some(events) = settings.object_value("hooks").filter(|events| !events.properties().is_empty()) else {
        return Some(());
    };
    for event in events.properties() {
        let Some(entries) = event.array_value().filter(|entries| entries.elements().iter().any(holds_ours)) else {
            continue;
        };
        for entry in entries.elements().into_iter().filter(holds_ours) {
            match group(&entry).map(|hooks| hooks.elements()).filter(|hooks| !hooks.iter().all(is_ours)) {
                Some(hooks) => hooks.into_iter().filter(is_ours).for_each(CstNode::remove),
                None => entry.remove(),
            }
        }
        if entries.elements().is_empty() {
            event.remove();
        }
    }
    remove_if_empty(settings, "hooks");
    Some(())
}

fn remove_if_empty(settings: &CstObject, key: &str) {
    let is_empty = settings.object_value(key).is_some_and(|object| object.properties().is_empty());
    settings.get(key).filter(|_| is_empty).into_iter().for_each(|property| property.remove());
}

pub(crate) fn install_hooks(transaction: &Transaction, agent: &'static Profile) -> Result<Action> {
    let has_changed = edit_json(transaction, agent.hooks.file, |settings| add_hooks(settings, agent))?;
    Ok(if has_changed { Action::AddedAgentHooks(agent) } else { Action::KeptAgentHooks(agent) })
}

pub(crate) fn register_server(transaction: &Transaction, agent: &'static Profile) -> Result<Action> {
    let in_json = |settings: &CstObject| {
        let servers = settings.object_value_or_create("mcpServers")?;
        if servers.get(SERVER).is_none() {
            servers.append(SERVER, json!({"command": SERVER, "args": ["mcp"]}));
        }
        Some(())
    };
    let in_toml = |document: &mut DocumentMut| {
        let mut implicit = toml_edit::Table::new();
        implicit.set_implicit(true);
        let arguments = toml_edit::Array::from_iter(["mcp"]);
        let server =
            toml_edit::Table::from_iter([("command", toml_edit::value(SERVER)), ("args", toml_edit::value(arguments))]);
        let servers = document.entry("mcp_servers").or_insert(implicit.into()).as_table_mut()?;
        servers.entry(SERVER).or_insert(server.into());
        Some(())
    };
    edit_servers(transaction, agent, in_json, in_toml).map(|_| Action::RegisteredServer(agent))
}

fn edit_servers(
    transaction: &Transaction,
    agent: &Profile,
    in_json: impl FnOnce(&CstObject) -> Option<()>,
    in_toml: impl FnOnce(&mut DocumentMut) -> Option<()>,
) -> Result<bool> {
    match agent.mcp_file.ends_with(".toml") {
        true => edit_toml(transaction, agent.mcp_file, in_toml),
        false => edit_json(transaction, agent.mcp_file, in_json),
    }
}

pub(crate) fn uninstall(transaction: &Transaction, agent: &'static Profile) -> Result<Vec<Action>> {
    // A file that never names us is not even parsed, so that its faults cannot stop an uninstall.
    let names_us =
        |path: &str| transaction.read(&RepoPath::ROOT.join(path)).is_some_and(|source| source.text.contains(SERVER));
    let mut actions = Vec::new();
    if names_us(agent.hooks.file) && edit_json(transaction, agent.hooks.file, remove_hooks)? {
        actions.push(Action::RemovedAgentHooks(agent));
    }
    let in_json = |settings: &CstObject| {
        if let Some(server) = settings.object_value("mcpServers").and_then(|servers| servers.get(SERVER)) {
            server.remove();
            remove_if_empty(settings, "mcpServers");
        }
        Some(())
    };
    let in_toml = |document: &mut DocumentMut| match document.get_mut("mcp_servers") {
        Some(servers) => servers.as_table_like_mut().map(|servers| _ = servers.remove(SERVER)),
        None => Some(()),
    };
    if names_us(agent.mcp_file) && edit_servers(transaction, agent, in_json, in_toml)? {
        actions.push(Action::RemovedServer(agent));
    }
    Ok(actions)
}
