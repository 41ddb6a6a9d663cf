//! What the guard does around the edits that it cannot foresee: at the start, around commands, and at a turn's end.

use super::Reply;
use super::adapter::Call;
use super::session::{List, Session};
use crate::diagnostic::{Finding, Severity};
use crate::engine::{self, Wanted};
use crate::error::Result;
use crate::model::{Document, File, Project, Scope};
use crate::output::for_agent;
use crate::workflow::brief::Brief;
use crate::workspace::{Loaded, Request, Side, View, Workspace};

/// Below Codex's limit of about 2,500 tokens, which is the lowest of the four.
const MOST_BYTES: usize = 7000;
/// A copy before every command must stay cheap.
const MOST_COPIED_BYTES: usize = 4 * 1024 * 1024;

fn bounded(text: String) -> String {
    if text.len() <= MOST_BYTES {
        text
    } else {
        format!("{}…\n(`harness-lint resume` prints the rest.)", &text[..text.floor_char_boundary(MOST_BYTES - 50)])
    }
}

pub(super) fn start(workspace: &Workspace, call: &Call) -> Result<Option<Reply>> {
    let loaded = workspace.load_working_tree()?;
    let brief = Brief::of(workspace, &loaded);
    // The brief matters more than the notes, so a read-only git folder does not stop it.
    if let Ok(session) = Session::open(workspace, &call.session) {
        session.forget_old_sessions();
        if !call.is_continuation {
            _ = session.remember(
                List::Inherited,
                loaded.check(Wanted::New).findings.iter().map(|finding| finding.fingerprint),
            );
        }
    }
    Ok(brief
        .has_state()
        .then(|| Reply::Inform(bounded(format!("harness-lint read this project's state files. They say:\n\n{brief}")))))
}

/// Copies what git could not give back, since a command may destroy it.
pub(super) fn before_command(workspace: &Workspace, call: &Call) -> Result<()> {
    let loaded = workspace.load_working_tree()?;
    let at_risk =
        loaded.files.iter().filter(|file| file.kind.has_history() && !file.kind.is_frozen() && file.is_changed());
    let copies: Vec<_> = at_risk
        .filter_map(|file| {
            Some((
                &file.path,
                file.now.as_ref().filter(|now| now.source.defect.is_none() && now.text().len() <= MOST_COPIED_BYTES)?,
            ))
        })
        .collect();
    if !copies.is_empty() {
        let session = Session::open(workspace, &call.session)?;
        session.take_copies();
        copies.into_iter().try_for_each(|(path, document)| session.save_copy(path, &document.redacted_source()))?;
    }
    Ok(())
}

/// What the last command did to text that was never committed.
fn uncommitted_losses(workspace: &Workspace, session: &Session) -> Result<Vec<Finding>> {
    let copies: Vec<_> =
        session.take_copies().into_iter().filter(|(path, copy)| workspace.read(path).as_ref() != Some(copy)).collect();
    if copies.is_empty() {
        return Ok(Vec::new());
    }
    let loaded = workspace
        .load(&View::since_head(workspace, Side::Disk)?, &Request { proposed: copies.clone(), ..Request::default() })?;
    let since_copy = |file: &File| match copies.iter().find(|(path, _)| *path == file.path) {
        Some((_, copy)) => File::new(
            &file.path,
            file.kind,
            Some(Document::new(copy.clone(), loaded.policy.scanner(true))),
            file.now.clone().filter(|_| workspace.exists(&file.path)),
        ),
        None => File { scope: Scope::Context, ..file.clone() },
    };
    let policy =
        loaded.policy.clone().restricted_to(&["log-entry-removed", "log-entry-changed", "handoff-not-archived"]);
    let mut findings = engine::check(
        &Project::new(loaded.files.iter().map(since_copy).collect(), &loaded.facts),
        &policy,
        Wanted::All,
    )
    .findings;
    for finding in &mut findings {
        if let Some((path, copy)) = copies.iter().find(|(path, _)| *path == finding.path) {
            finding.help = format!(
                "Git may not have this text. The file as it was before the command is saved at {}",
                session.rescue(path, copy)?.display()
            );
        }
    }
    Ok(findings)
}

/// The findings that the last commit did not have, and that the session did not inherit.
fn own_findings(loaded: &Loaded, session: Option<&Session>) -> Vec<Finding> {
    let inherited = session.map(|session| session.recall(List::Inherited)).unwrap_or_default();
    loaded.check(Wanted::New).findings.into_iter().filter(|finding| !inherited.contains(&finding.fingerprint)).collect()
}

pub(super) fn after_tool(workspace: &Workspace, call: &Call) -> Result<Option<Reply>> {
    let session = Session::open(workspace, &call.session).ok();
    let mut findings = own_findings(&workspace.load_working_tree()?, session.as_ref());
    if let Some(session) = &session {
        let told = session.recall(List::Told);
        session.remember(List::Told, findings.iter().map(|finding| finding.fingerprint))?;
        let losses = if call.may_write_anything { uncommitted_losses(workspace, session)? } else { Vec::new() };
        findings.retain(|finding| {
            !told.contains(&finding.fingerprint)
                && !losses.iter().any(|loss| (loss.rule, &loss.path) == (finding.rule, &finding.path))
        });
        findings.extend(losses);
    }
    Ok((!findings.is_empty()).then(|| {
        Reply::Inform(bounded(format!("harness-lint found new problems in the state files:\n{}", for_agent(&findings))))
    }))
}

pub(super) fn turn_end(workspace: &Workspace, call: &Call) -> Result<Option<Reply>> {
    let mut errors =
        own_findings(&workspace.load_working_tree()?, Session::open(workspace, &call.session).ok().as_ref());
    errors.retain(|finding| finding.severity == Severity::Error);
    Ok((!errors.is_empty()).then(|| {
        Reply::Refuse(bounded(format!(
            "This work left errors in the state files. Mend them before you finish:\n{}",
            for_agent(&errors)
        )))
    }))
}
