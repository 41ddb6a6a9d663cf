//! Creates an LLM Wiki vault, and reports on one.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::{Value, json};

use super::instructions::{self, Agent};
use super::prompts::Prompt;
use super::{refuse_new_errors, scaffold};
use crate::error::{Error, Result};
use crate::kind::{Kind, file_name, split_extension};
use crate::model::wiki::{PAGE_TYPES, slug};
use crate::model::{Document, File};
use crate::workspace::Workspace;

/// Harness Bridge recognises a vault by this comment.
const MARKER: &str = "<!-- harness-bridge:vault-schema -->";
const END_MARKER: &str = "<!-- /harness-bridge:vault-schema -->";

#[derive(Default, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Plan {
    pub vault_name: String,
    pub domain: Option<String>,
    #[serde(default)]
    pub paired_projects: Vec<PairedProject>,
    /// Go ahead although `wiki/` holds something else. Even so, nothing is overwritten.
    #[serde(default)]
    pub force: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(crate) struct PairedProject {
    name: String,
    path: String,
    purpose: String,
    status: String,
}

fn folders() -> impl Iterator<Item = String> {
    ["raw", "raw/assets", "wiki"]
        .map(str::to_owned)
        .into_iter()
        .chain(PAGE_TYPES.map(|(_, folder)| format!("wiki/{folder}")))
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

fn schema(plan: &Plan) -> String {
    let domain = plan.domain.as_deref().map(|domain| format!(" It is about: {}", one_line(domain))).unwrap_or_default();
    let mut text =
        format!("{MARKER}\n{}\nThis vault is called {}.{domain}\n", Prompt::Wiki.text(), one_line(&plan.vault_name));
    if !plan.paired_projects.is_empty() {
        text += "\nLog work on these paired projects as `feature`.\n\n| Project | Path | Purpose | Status |\n|---|---|---|---|\n";
        for PairedProject { name, path, purpose, status } in &plan.paired_projects {
            text += &format!(
                "| {} |\n",
                [name, path, purpose, status].map(|cell| one_line(cell).replace('|', "\\|")).join(" | ")
            );
        }
    }
    text + END_MARKER + "\n"
}

/// The caller holds the lock.
pub(crate) fn init(workspace: &Workspace, plan: &Plan) -> Result<String> {
    let (name, schema) = (one_line(&plan.vault_name), schema(plan));
    let is_vault = workspace.exists("wiki/index.md") && workspace.exists("wiki/log.md");
    if name.is_empty() {
        return Err(Error::new("the vault needs a name"));
    } else if !is_vault && !plan.force && !workspace.list_deep("wiki/").is_empty() {
        return Err(Error::new("`wiki/` already holds other files")
            .help("To make it a vault all the same, create `wiki/index.md` and `wiki/log.md`, and run this again."));
    }
    let policy = workspace.present_policy(&Default::default())?;
    refuse_new_errors(
        vec![File::new(
            "CLAUDE.md",
            Kind::Notes,
            None,
            Some(Document::new(schema.as_str().into(), policy.scanner(false))),
        )],
        &policy,
    )?;
    let sections: String = ["Entities", "Concepts", "Sources", "Syntheses"]
        .map(|title| format!("\n## {title}\n\n_(none yet)_\n"))
        .concat();
    let today = crate::time::format_date(jiff::Timestamp::now());
    let log = format!(
        "# Log\n\nAppend only. Head each entry `## [YYYY-MM-DD] op | title`.\n\n## [{today}] schema | Vault initialized\n"
    );
    let mut account = scaffold::create(
        workspace,
        [("wiki/index.md", format!("# {name} — Index\n{sections}")), ("wiki/log.md", log)],
    )?;
    // Git drops empty folders, so a clone would lack them.
    scaffold::create(
        workspace,
        folders().filter(|folder| folder.contains('/')).map(|folder| (format!("{folder}/.gitkeep"), String::new())),
    )?;
    account += &instructions::append(
        workspace,
        instructions::file_for(workspace, Agent::Claude, Prompt::Wiki),
        MARKER,
        &schema,
    )?;
    let pointer = format!(
        "{MARKER}\nThis folder is a wiki vault. Its rules are in `CLAUDE.md`; read them before you edit it.\n{END_MARKER}\n"
    );
    Ok(account + &instructions::append(workspace, ("AGENTS.md".to_owned(), ""), MARKER, &pointer)?)
}

pub(crate) fn status(workspace: &Workspace) -> Value {
    const MOST_PENDING: usize = 200;
    let dirs: serde_json::Map<String, Value> =
        folders().map(|folder| (folder.clone(), workspace.root.join(folder).is_dir().into())).collect();
    let files =
        [("claudeMd", "CLAUDE.md"), ("agentsMd", "AGENTS.md"), ("index", "wiki/index.md"), ("log", "wiki/log.md")];
    let files: serde_json::Map<String, Value> =
        files.into_iter().map(|(key, path)| (key.to_owned(), workspace.exists(path).into())).collect();
    let has_marker = workspace.read("CLAUDE.md").is_some_and(|source| source.text.contains(MARKER));
    let state = match dirs.values().chain(files.values()).all(|present| *present == true) {
        true => "complete",
        false if has_marker || files["index"] == true || files["log"] == true => "partial",
        false => "not-a-vault",
    };
    let name = |path: &str| slug(split_extension(file_name(path)).0);
    let ingested: BTreeSet<String> = workspace.list_deep("wiki/sources/").iter().map(|page| name(page)).collect();
    let pending: BTreeSet<String> = workspace
        .list_deep("raw/")
        .into_iter()
        .filter(|path| !path.contains("/assets/") && !ingested.contains(&name(path)))
        .collect();
    let listed: Vec<&String> = pending.iter().take(MOST_PENDING).collect();
    json!({"cwd": workspace.root.display().to_string(), "state": state, "hasVaultMarker": has_marker, "dirs": dirs, "files": files, "pendingIngests": listed, "pendingIngestCount": pending.len()})
}
