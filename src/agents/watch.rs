//! What the guard does around the edits that it cannot foresee: at the start, around commands, and at a turn's end.

use std::sync::Arc;

use super::adapter::{Call, Reply};
use super::session::{CopySet, List, Session};
use crate::diagnostic::Severity;
use crate::engine::{Finding, Findings};
use crate::error::Result;
use crate::output::for_agent;
use crate::path::RepoPath;
use crate::rules::Group;
use crate::workflow::brief::Brief;
use crate::workspace::{Request, Tree, View, Workspace};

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
                loaded.check(Findings::New).findings.iter().map(|finding| finding.fingerprint),
            );
        }
    }
    Ok(brief
        .has_state
        .then(|| Reply::Inform(bounded(format!("harness-lint read this project's state files. They say:\n\n{brief}")))))
}

/// Copies what git could not give back, since a command may destroy it.
pub(super) fn before_command(workspace: &Workspace, call: &Call) -> Result<()> {
    let loaded = workspace.load_working_tree()?;
    if loaded.files.is_empty() {
        return Ok(());
    }
    let at_risk =
        loaded.files.iter().filter(|file| file.class.has_history() && !file.class.is_frozen() && file.is_changed());
    let copies: Vec<_> = at_risk
        .filter_map(|file| {
            Some((
                &file.path,
                file.now.as_ref().filter(|now| now.source.defect.is_none() && now.text().len() <= MOST_COPIED_BYTES)?,
            ))
        })
        .collect();
    let session = Session::open(workspace, &call.session)?;
    if let Some(head) = workspace.git.as_ref().map(|git| git.head()).transpose()?.flatten() {
        session.mark_start(&head.to_string())?;
    }
    session.clear(CopySet::BeforeCommand);
    copies.into_iter().try_for_each(|(path, document)| {
        session.save_copy(CopySet::BeforeCommand, path, &document.redacted_source()).map(drop)
    })
}

/// What the files have lost since the copies on `set` were made. Such a copy is kept, and the finding says where.
fn losses_since(set: CopySet, workspace: &Workspace, session: &Session) -> Result<Vec<Finding>> {
    let copies: Vec<_> =
        session.copies(set).into_iter().filter(|(path, copy)| workspace.read(path).as_ref() != Some(copy)).collect();
    if copies.is_empty() {
        return Ok(Vec::new());
    }
    let saved = Tree::Overlay(Arc::new(copies.iter().map(|(path, copy)| (path.clone(), Some(copy.clone()))).collect()));
    let mut loaded =
        workspace.load(&View::since_head(workspace, Tree::Disk)?.starting_from(saved), &Request::default())?;
    loaded.policy = loaded.policy.restricted_to(|group| group.is_harm() && group.is_history());
    let mut findings = loaded.check(Findings::New).findings;
    for finding in &mut findings {
        if let Some((path, copy)) = copies.iter().find(|(path, _)| *path == finding.path) {
            let place = session.save_copy(CopySet::Rescued, path, copy)?;
            let help = format!(
                "Git may not have this text. The file as it was before the command is saved at {}",
                place.display()
            );
            finding.help = loaded.policy.scanner(true).mask(&help);
        }
    }
    Ok(findings)
}

/// What this turn's own commits lost or leaked, which a check against HEAD no longer sees.
fn committed_harm(workspace: &Workspace, session: &Session) -> Result<Vec<Finding>> {
    let Some((git, start)) = workspace.git.as_ref().and_then(|git| Some((git, git.resolve(&session.start()?)?))) else {
        return Ok(Vec::new());
    };
    if git.head()?.is_none_or(|head| head == start || git.merge_base(head, start) != Some(start)) {
        return Ok(Vec::new());
    }
    let mut loaded = workspace.load(&View::new(git, Tree::Disk, vec![start]), &Request::default())?;
    loaded.policy = loaded.policy.restricted_to(Group::is_harm);
    let mut findings = loaded.check(Findings::New).findings;
    for finding in
        findings.iter_mut().filter(|finding| finding.fix.is_some() && finding.rule.group != Group::Credential)
    {
        let command = format!("harness-lint --fix --base {}", git.short_id(start));
        finding.help = loaded
            .policy
            .scanner(true)
            .mask(&format!("{} This is already committed; `{command}` can restore it.", finding.help));
    }
    Ok(findings)
}

/// Adds each of `more` that is about another rule or file than those in `findings`.
fn add_unlike(findings: &mut Vec<Finding>, more: Vec<Finding>) {
    let known: foldhash::HashSet<(&str, RepoPath)> =
        findings.iter().map(|finding| (finding.rule.name, finding.path.clone())).collect();
    findings.extend(more.into_iter().filter(|finding| !known.contains(&(finding.rule.name, finding.path.clone()))));
}

/// The findings that are this session's doing: new since the last commit or this turn's start, and not inherited.
fn own_findings(workspace: &Workspace, session: Option<&Session>) -> Result<Vec<Finding>> {
    let mut findings = workspace.load_working_tree()?.check(Findings::New).findings;
    if let Some(session) = session {
        add_unlike(&mut findings, committed_harm(workspace, session)?);
        let inherited = session.recall(List::Inherited);
        findings.retain(|finding| !inherited.contains(&finding.fingerprint));
    }
    Ok(findings)
}

pub(super) fn after_tool(workspace: &Workspace, call: &Call) -> Result<Option<Reply>> {
    let session = Session::open(workspace, &call.session).ok();
    let (mut own, mut findings) = (own_findings(workspace, session.as_ref())?, Vec::new());
    if let Some(session) = &session {
        let reported = session.recall(List::Reported);
        session.remember(List::Reported, own.iter().map(|finding| finding.fingerprint))?;
        own.retain(|finding| !reported.contains(&finding.fingerprint));
        if call.may_write_anything {
            findings = losses_since(CopySet::BeforeCommand, workspace, session)?;
            session.clear(CopySet::BeforeCommand);
        }
    }
    add_unlike(&mut findings, own);
    Ok((!findings.is_empty()).then(|| {
        Reply::Inform(bounded(format!("harness-lint found new problems in the state files:\n{}", for_agent(&findings))))
    }))
}

pub(super) fn turn_end(workspace: &Workspace, call: &Call) -> Result<Option<Reply>> {
    let session = Session::open(workspace, &call.session).ok();
    let mut errors = session
        .as_ref()
        .map(|session| losses_since(CopySet::Rescued, workspace, session))
        .transpose()?
        .unwrap_or_default();
    add_unlike(&mut errors, own_findings(workspace, session.as_ref())?);
    session.inspect(Session::end_turn);
    errors.retain(|finding| finding.severity == Severity::Error);
    Ok((!errors.is_empty()).then(|| {
        Reply::Refuse(bounded(format!(
            "This work left errors in the state files. Mend them before you finish:\n{}",
            for_agent(&errors)
        )))
    }))
}
