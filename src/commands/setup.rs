//! `install`, `uninstall` and `init`.

use clap::ValueEnum;

use super::cli::{Convention, Targets};
use super::git_hooks;
use crate::agents::settings;
use crate::error::Result;
use crate::workflow::bridge::{self, Update};
use crate::workflow::instructions::{self, Agent};
use crate::workflow::prompts::Prompt;
use crate::workflow::{scaffold, vault};
use crate::workspace::Workspace;

pub(super) fn install(workspace: &Workspace, targets: &Targets, mcp: bool) -> Result<String> {
    let _lock = workspace.lock()?;
    let mut account =
        if targets.git || targets.agents.is_empty() { git_hooks::install(workspace)? } else { String::new() };
    for agent in &targets.agents {
        account += &settings::install(workspace, *agent, mcp)?;
    }
    let program = format!("harness-lint{}", std::env::consts::EXE_SUFFIX);
    if !std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join(&program).is_file())
    {
        account += "Hooks look for `harness-lint` on PATH, and it is not there now. Add it before you commit.\n";
    }
    Ok(account)
}

pub(super) fn uninstall(workspace: &Workspace, targets: &Targets, bridge: bool, force: bool) -> Result<String> {
    let _lock = workspace.lock()?;
    let is_bare = !targets.git && targets.agents.is_empty() && !bridge;
    let mut account = if bridge { bridge::remove(workspace, force)? } else { String::new() };
    if targets.git || (is_bare && workspace.git.is_some()) {
        account += &git_hooks::uninstall(workspace.require_git("removing git hooks")?)?;
    }
    for agent in if is_bare { Agent::value_variants() } else { &targets.agents } {
        account += &settings::uninstall(workspace, *agent)?;
    }
    Ok(if account.is_empty() { "Nothing was installed.\n".to_owned() } else { account })
}

pub(super) fn init(workspace: &Workspace, convention: Convention, agents: &[Agent]) -> Result<String> {
    let _lock = workspace.lock()?;
    let (mut account, prompt) = match convention {
        Convention::Bridge { title, goal, plan, next_action, cadence, replace } => (
            bridge::init(workspace, &Update { title, goal, plan, next_action, cadence, ..Update::default() }, replace)?,
            Prompt::Maintainer,
        ),
        Convention::State => (scaffold::state(workspace)?, Prompt::State),
        Convention::Tasks => (scaffold::tasks(workspace)?, Prompt::Tasks),
        Convention::Wiki { name, domain } => {
            (vault::init(workspace, &vault::Plan { vault_name: name, domain, ..vault::Plan::default() })?, Prompt::Wiki)
        }
    };
    for agent in agents {
        account += &instructions::add(workspace, *agent, prompt)?;
    }
    if agents.is_empty() && prompt != Prompt::Wiki {
        account += "To tell your agent to keep this current, run the command again with `--agent claude` (or codex, gemini, cursor).\n";
    }
    Ok(account)
}
