//! The `bridge_*` tools.

use serde_json::{Map, Value, json};

use super::tools::{ToolOutput, optional, parse};
use crate::diagnostic::{Safety, Severity};
use crate::engine::{self, Findings};
use crate::error::{Error, Result};
use crate::kind::Kind;
use crate::model::bridge::Bridge;
use crate::model::{Document, File, NoRepository, Project};
use crate::recover::{self, Mode};
use crate::source::Span;
use crate::workflow::bridge::{self, BridgeFile, Update};
use crate::workflow::drift::Drift;
use crate::workflow::instructions;
use crate::workflow::prompts::Prompt;
use crate::workspace::Workspace;

/// How many findings, fields and sections a reply lists.
const MOST: usize = 20;

fn validation(bridge_file: &BridgeFile, file: File) -> Value {
    let findings = engine::check(&Project::new(vec![file], &NoRepository), &bridge_file.policy, Findings::All).findings;
    let lines = |severity: Severity| -> Vec<String> {
        let chosen = findings.iter().filter(|finding| finding.severity == severity).take(MOST);
        chosen
            .map(|finding| {
                format!("line {}: {} [{}]. {}", finding.start.line, finding.message, finding.rule, finding.help)
            })
            .collect()
    };
    let errors = lines(Severity::Error);
    json!({"valid": errors.is_empty(), "errors": errors, "warnings": lines(Severity::Warning)})
}

fn on_its_own(bridge_file: &BridgeFile, document: &std::rc::Rc<Document>) -> Value {
    validation(bridge_file, File::new(&bridge_file.path, Kind::Bridge, None, Some(document.clone())))
}

pub(super) fn validate(workspace: &Workspace, markdown: Option<String>) -> Result<ToolOutput> {
    let bridge_file = BridgeFile::open(workspace)?;
    let document = markdown.map(|text| bridge_file.document_of(text.as_str().into())).or(bridge_file.document.clone());
    let absent = || json!({"valid": false, "errors": ["There is no bridge in this repository, and no `markdown` was given."], "warnings": []});
    Ok(ToolOutput::Json(document.map_or_else(absent, |document| on_its_own(&bridge_file, &document))))
}

fn contents(bridge: &Bridge) -> Option<Value> {
    let document = bridge.document;
    let fields = bridge.fields.as_ref()?.as_ref().ok()?.fields().iter().take(MOST).map(|field| {
        let plain = field.value.text().filter(|_| !document.has_secret_in(field.value.span));
        (
            document.quote(field.key_span),
            field
                .value
                .boolean()
                .map(Value::from)
                .or(plain.map(Value::from))
                .unwrap_or_else(|| document.masked(field.value.span).into()),
        )
    });
    let sections = bridge.sections.iter().take(MOST).map(|section| {
        let name = section.part.map_or_else(
            || document.quote(section.heading).trim_start_matches(['#', ' ']).to_owned(),
            |part| part.name().to_owned(),
        );
        (name, Value::from(document.masked(section.body.trimmed(document.text()))))
    });
    Some(
        json!({"frontmatter": fields.collect::<Map<_, _>>(), "title": bridge.title()?, "sections": sections.collect::<Map<_, _>>()}),
    )
}

pub(super) fn status(workspace: &Workspace) -> Result<ToolOutput> {
    let bridge_file = BridgeFile::open(workspace)?;
    let git = workspace.git.as_ref().map(|git| {
        let facts = git.facts();
        json!({"repo": facts.repo, "branch": facts.branch, "head": facts.head, "dirty": git.is_dirty(&bridge_file.path).ok(), "root": git.root.display().to_string()})
    });
    let mut status = json!({"exists": bridge_file.document.is_some(), "path": workspace.root.join(&bridge_file.path).display().to_string(), "git": git, "discrepancies": ["There is no bridge."]});
    let Some(document) = &bridge_file.document else { return Ok(ToolOutput::Json(status)) };
    let bridge = Bridge::parse(document);
    (status["validation"], status["discrepancies"]) =
        (on_its_own(&bridge_file, document), json!(["The bridge cannot be parsed."]));
    if let Some(contents) = contents(&bridge) {
        let drift = workspace.git.as_ref().map(|git| Drift::of(&bridge, git)).unwrap_or_default();
        (status["bridge"], status["discrepancies"], status["gitLogSinceBridgeHead"]) =
            (contents, drift.discrepancies.into(), drift.commits.join("\n").into());
        status["fileGrounding"] = drift
            .touched
            .iter()
            .map(|file| json!({"file": file.path, "diffFromBridgeHead": file.diff, "status": file.status}))
            .collect();
    }
    Ok(ToolOutput::Json(status))
}

/// `account`, and then the bridge as it now is.
fn with_bridge(workspace: &Workspace, account: String) -> Result<ToolOutput> {
    let bridge_file = BridgeFile::open(workspace)?;
    let document = bridge_file.existing()?;
    Ok(ToolOutput::Text(format!("{account}\n{}", document.masked(Span::whole(document.text())))))
}

pub(super) fn init(workspace: &Workspace, arguments: &Value) -> Result<ToolOutput> {
    let (mut update, agent): (Update, _) = (parse(arguments)?, optional(arguments, "installInstructionsFor")?);
    if update.title.is_none() || update.goal.is_none() {
        return Err(Error::new("`title` and `goal` are required"));
    }
    update.generated_by.get_or_insert_with(|| "mcp:harness-bridge".to_owned());
    let _lock = workspace.lock()?;
    let mut account = bridge::init(workspace, &update, false)?;
    account.extend(agent.map(|agent| instructions::add(workspace, agent, Prompt::Maintainer)).transpose()?);
    with_bridge(workspace, account)
}

pub(super) fn checkpoint(workspace: &Workspace, arguments: &Value, is_handoff: bool) -> Result<ToolOutput> {
    // As upstream, a checkpoint keeps the bridge's first author.
    let update = Update { generated_by: None, ..parse(arguments)? };
    if is_handoff && !update.has_content() && optional(arguments, "confirmNoChanges")? != Some(true) {
        return Err(Error::new("nothing to hand off was given")
            .help("Give the sections that changed, or set `confirmNoChanges` if the bridge is current."));
    }
    with_bridge(workspace, bridge::checkpoint(workspace, &update)?)
}

pub(super) fn recover(workspace: &Workspace, arguments: &Value) -> Result<ToolOutput> {
    let mode: Mode =
        optional(arguments, "mode")?.ok_or_else(|| Error::new("`mode` is required: full, since or verify"))?;
    let write = optional(arguments, "write")? == Some(true) && mode != Mode::Verify;
    let markdown = optional::<String>(arguments, "recoveredBridgeMarkdown")?.filter(|_| mode != Mode::Verify);
    match (markdown, optional::<String>(arguments, "transcriptPath")?, optional::<String>(arguments, "transcriptText")?)
    {
        (Some(markdown), ..) => adopt(workspace, &markdown, write),
        (_, Some(path), _) => {
            recover::from_file(workspace, &workspace.start.join(path), mode, write).map(ToolOutput::Text)
        }
        // Upstream hands the text back for the model to compare, so it follows our own comparison.
        (_, _, Some(text)) if mode == Mode::Verify => {
            let compared =
                recover::recover(workspace, text.as_bytes(), mode, false).unwrap_or_else(|error| error.plain() + "\n");
            Ok(ToolOutput::Text(format!("{compared}\nThe transcript, redacted:\n{text}")))
        }
        (_, _, Some(text)) => recover::recover(workspace, text.as_bytes(), mode, write).map(ToolOutput::Text),
        _ if mode == Mode::Verify => {
            Ok(ToolOutput::Text("Give `transcriptText` or `transcriptPath` to compare the bridge with.".to_owned()))
        }
        _ => Ok(ToolOutput::Json(
            json!({"written": false, "message": "Give `recoveredBridgeMarkdown`, `transcriptText` or `transcriptPath`."}),
        )),
    }
}

/// Takes a bridge that the model rebuilt. It is redacted, and what it dropped of the old one's history is put back.
fn adopt(workspace: &Workspace, markdown: &str, write: bool) -> Result<ToolOutput> {
    let _lock = workspace.lock()?;
    let bridge_file = BridgeFile::open(workspace)?;
    let mut project = Project::new(
        vec![bridge_file.change_to(bridge_file.document_of(markdown.into()).redacted_source())],
        &NoRepository,
    );
    let history = bridge_file
        .policy
        .clone()
        .restricted_to(&["log-entry-removed", "log-entry-changed", "bridge-not-bumped", "bridge-generated-at-changed"]);
    engine::fix(&mut project, &history, Safety::Unsafe, |_| true);
    let file = project.files.swap_remove(0);
    let (document, validation) = (file.now.clone(), validation(&bridge_file, file));
    Ok(ToolOutput::Json(match document.filter(|_| validation["valid"] == true) {
        None => json!({"written": false, "validation": validation}),
        Some(document) if !write => json!({"written": false, "validation": validation, "preview": document.text()}),
        Some(document) => {
            bridge_file.save(&document.source)?;
            json!({"written": true, "path": workspace.root.join(&bridge_file.path).display().to_string(), "validation": validation})
        }
    }))
}
