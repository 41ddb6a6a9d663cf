//! Our entries among an agent's hooks.

use jsonc_parser::cst::{CstArray, CstNode, CstObject};
use jsonc_parser::json;

use super::file::{SettingsFile, remove_if_empty};
use crate::error::{Error, Result};
use crate::profiles::{HOOK_COMMAND, HookLayout, Profile};

const PLUGIN: &str = include_str!("../../../hooks/opencode.js");

fn command(hook: &CstNode) -> Option<String> {
    let hook = hook.as_object()?;
    hook.get("command").or_else(|| hook.get("bash"))?.value()?.as_string_lit()?.decoded_value().ok()
}

fn is_ours(hook: &CstNode) -> bool {
    command(hook).is_some_and(|command| command.starts_with(HOOK_COMMAND))
}

fn group(entry: &CstNode) -> Option<CstArray> {
    entry.as_object()?.array_value("hooks")
}

/// The entry itself, or the hooks in it.
fn members(entry: &CstNode) -> Vec<CstNode> {
    group(entry).map_or_else(|| vec![entry.clone()], |hooks| hooks.elements())
}

fn holds_ours(entry: &CstNode) -> bool {
    members(entry).iter().any(is_ours)
}

fn events(settings: &CstObject) -> Vec<CstNode> {
    let events = settings.object_value("hooks").map(|events| events.properties()).unwrap_or_default();
    events.iter().filter_map(|event| event.array_value()).flat_map(|entries| entries.elements()).collect()
}

pub(super) fn are_installed(file: &SettingsFile, agent: &Profile) -> bool {
    let text = file.text();
    let are_listed = || Some(events(&file.parse_json(&text).ok()?.object_value()?).iter().any(holds_ours));
    text.contains(HOOK_COMMAND) && (agent.hooks.layout == HookLayout::Plugin || are_listed() == Some(true))
}

/// Gives whether anything changed.
pub(super) fn install(file: &SettingsFile, agent: &Profile) -> Result<bool> {
    if agent.hooks.layout != HookLayout::Plugin {
        return file.edit_json(|settings| add_hooks(settings, agent));
    }
    file.edit(|text| match text.is_empty() || text.contains(HOOK_COMMAND) {
        true => Ok(Some(PLUGIN.to_owned())),
        false => Err(Error::new(format!("{} is another plugin", file.name)).help("Rename it, and install again.")),
    })
}

pub(super) fn uninstall(file: &SettingsFile, agent: &Profile) -> Result<bool> {
    // A file that never names us is not even parsed, so that its faults cannot stop an uninstall.
    match agent.hooks.layout {
        _ if !file.text().contains(HOOK_COMMAND) => Ok(false),
        HookLayout::Plugin => file.edit(|_| Ok(None)),
        _ => file.edit_json(remove_hooks),
    }
}

pub(super) fn add_hooks(settings: &CstObject, agent: &Profile) -> Option<()> {
    let hooks = &agent.hooks;
    let bare = format!("{HOOK_COMMAND}{}", agent.name);
    // The first release's hooks fail without the program. One that the user has edited is theirs, and stays.
    let is_outdated = |hook: &CstNode| command(hook).is_some_and(|it| it == bare || it == format!("{bare} || exit 1"));
    let ours: Vec<CstNode> = events(settings).iter().flat_map(members).filter(is_ours).collect();
    if !ours.is_empty() && ours.iter().all(is_outdated) {
        remove_hooks(settings)?;
    }
    if hooks.layout != HookLayout::Grouped && settings.get("version").is_none() {
        settings.append("version", json!(1));
    }
    let events = settings.object_value_or_create("hooks")?;
    let (command, timeout) = (format!("{bare}{}", hooks.command_suffix), hooks.timeout);
    for event in [hooks.session_start].iter().chain(&hooks.prompt).chain(hooks.tool_events).chain(&[hooks.turn_end]) {
        let entries = events.array_value_or_create(event)?;
        if entries.elements().iter().any(holds_ours) {
            continue;
        }
        let command = command.as_str();
        let entry = entries.append(match hooks.layout {
            HookLayout::Grouped => json!({"hooks": [{"type": "command", "command": command, "timeout": timeout}]}),
            HookLayout::PerShell => {
                json!({"type": "command", "bash": command, "powershell": command, "timeoutSec": timeout})
            }
            _ => json!({"command": command, "timeout": timeout}),
        });
        if hooks.tool_events.contains(event) && !hooks.tools.is_empty() {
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
