//! Judges an edit before it is made, against the file on disk.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;

use super::proposal::{Effect, Proposal};
use crate::config::{Config, Policy};
use crate::detect::conflict::conflicts;
use crate::diagnostic::{Finding, Severity};
use crate::engine::{self, Findings};
use crate::error::Result;
use crate::kind::{CONFIG_PATH, Kind};
use crate::model::bridge::{Bridge, Part};
use crate::model::{Document, File, Past, Project, Scope, allow};
use crate::output::for_agent;
use crate::rules::{self, Group};
use crate::source::Source;
use crate::workflow::archive::archive;
use crate::workspace::{Loaded, Request, Side, View, Workspace, may_be_state};

const ASK_A_PERSON: &str = "That is a person's decision. Mend what the rule reports instead, or ask the user.";

/// A quick test that spares an unrelated file the cost of opening the repository.
pub(super) fn may_matter(path: &Path) -> bool {
    let unix = |path: &Path| path.to_string_lossy().replace('\\', "/");
    let is_declared = |folder: &Path| {
        let config = std::fs::read_to_string(folder.join(CONFIG_PATH))
            .ok()
            .filter(|text| text.contains("files"))
            .and_then(|text| Config::parse(CONFIG_PATH, &text).ok());
        let inside = path.strip_prefix(folder).map(unix).unwrap_or_default();
        config.is_some_and(|config| config.declared_kind(&inside).is_some())
    };
    may_be_state(&unix(path)) || path.ends_with(CONFIG_PATH) || path.ancestors().skip(1).any(is_declared)
}

/// The text that each path would hold; `None` for one that would be deleted.
fn outcomes(workspace: &Workspace, proposals: &[Proposal]) -> BTreeMap<String, Option<Source>> {
    let mut outcomes: BTreeMap<String, Option<Source>> = BTreeMap::new();
    for proposal in proposals {
        let Some(path) = workspace.relative(&proposal.path) else { continue };
        let current = outcomes.get(&path).cloned().unwrap_or_else(|| workspace.read(&path)).unwrap_or_default();
        let after = match proposal.change.effect_on(&current.text) {
            Effect::Text(text) => Some(text.as_str().into()),
            Effect::Deletion => None,
            Effect::Failure => continue,
        };
        match proposal.move_to.as_ref().and_then(|target| workspace.relative(target)) {
            Some(target) => outcomes.extend([(path, None), (target, after)]),
            None => _ = outcomes.insert(path, after),
        }
    }
    outcomes
}

/// `file` as a change from `earlier`, a version that need not be committed, to `now`.
pub(super) fn since(file: &File, earlier: Option<Rc<Document>>, now: Option<Rc<Document>>) -> File {
    // Text with conflict markers is no version to keep. The merge's own parents are.
    if earlier.as_ref().is_some_and(|earlier| !conflicts(earlier).is_empty()) && file.before().is_some() {
        return File { now, ..file.clone() };
    }
    let past = Past { parents: Vec::from_iter(earlier), committed: file.before().cloned(), ..Past::default() };
    File { now, past, is_tracked: true, ..file.clone() }
}

/// Why the edits must not be made, if there is a reason. A handoff that they overwrite is archived.
pub(super) fn objection(workspace: &Workspace, proposals: &[Proposal]) -> Result<Option<String>> {
    let outcomes = outcomes(workspace, proposals);
    let proposed = outcomes.iter().filter_map(|(path, source)| Some((path.clone(), source.clone()?))).collect();
    let loaded =
        workspace.load(&View::since_head(workspace, Side::Disk)?, &Request { proposed, ..Request::default() })?;
    let mut reasons =
        Vec::from_iter(outcomes.get(CONFIG_PATH).and_then(|config| config_objection(&loaded, config.as_ref())));
    let as_proposed = |file: &File| match outcomes.get(&file.path) {
        Some(after) => {
            let on_disk = file.now.clone().filter(|_| workspace.exists(&file.path));
            since(file, on_disk, after.clone().map(|source| Document::new(source, loaded.policy.scanner(true))))
        }
        None => File { scope: Scope::Context, ..file.clone() },
    };
    let mut files: Vec<File> =
        loaded.files.iter().map(as_proposed).filter(|file| file.now.is_some() || file.before().is_some()).collect();
    engine::follow_renames(&mut files);
    for file in files.iter().filter(|file| file.scope != Scope::Context) {
        let added = allow::with_novelty(file)
            .into_iter()
            .filter(|(_, is_new)| *is_new)
            .filter_map(|(comment, _)| rules::named(comment.rule).ok());
        reasons.extend(
            added
                .filter(|rule| rule.group.is_protected())
                .take(1)
                .map(|rule| format!("- It would add an allow comment for `{}`. {ASK_A_PERSON}", rule.name)),
        );
    }
    let project = Project::new(files, &loaded.facts);
    let findings = engine::check(&project, &loaded.policy, Findings::New).findings;
    let refused: Vec<&Finding> =
        findings.iter().filter(|finding| is_refused(finding) && !is_excused(finding, &loaded)).collect();
    reasons.extend(
        (!refused.is_empty()).then(|| for_agent(refused.iter().copied().map(reworded).collect::<Vec<_>>().iter())),
    );
    if !reasons.is_empty() {
        return Ok(Some(format!("harness-lint refused this edit, and nothing was changed.\n{}", reasons.join("\n"))));
    }
    for file in findings
        .iter()
        .filter(|finding| finding.rule == "handoff-not-archived")
        .filter_map(|finding| project.file(&finding.path))
    {
        let Some(old) = file.before() else { continue };
        let saved = workspace
            .lock()
            .and_then(|_lock| archive(workspace, &workspace.load_working_tree()?.files, &file.path, old));
        if let Err(error) = saved {
            return Ok(Some(format!(
                "harness-lint refused this edit [handoff-not-archived]: the old handoff could not be archived first. {error}"
            )));
        }
    }
    Ok(None)
}

/// The usual help is for damage that is done. Here it can still be avoided.
fn reworded(finding: &Finding) -> Finding {
    let help = match finding.rule {
        "log-entry-removed" => {
            "Keep every existing entry, and add yours with an edit that only inserts. To shorten a long log, run `harness-lint rotate`."
        }
        "log-entry-changed" => "Leave the old words as they are, and write the correction as a new entry.",
        "archive-modified" => "Leave this file as it is, and put what is new in a new file.",
        "secret" => "Leave the credential out, and name the variable that holds it.",
        _ => &finding.help,
    };
    Finding { help: help.to_owned(), ..finding.clone() }
}

fn is_refused(finding: &Finding) -> bool {
    let group = rules::named(finding.rule).map(|rule| rule.group);
    finding.severity == Severity::Error && (finding.is_syntax || matches!(group, Ok(Group::Loss | Group::Secret)))
}

/// A loss that the working tree already licenses: by a person's allow comment, or as one step in starting a new bridge.
fn is_excused(finding: &Finding, loaded: &Loaded) -> bool {
    let Some(file) =
        loaded.file(&finding.path).filter(|file| finding.rule.starts_with("log-entry") && !file.past.is_unknown)
    else {
        return false;
    };
    let is_allowed = allow::with_novelty(file)
        .iter()
        .any(|(comment, is_new)| *is_new && comment.rule == finding.rule && !comment.reason.is_empty());
    let is_starting_over = file.kind == Kind::Bridge
        && file.now.as_ref().zip(file.before()).is_some_and(|(on_disk, committed)| {
            let [on_disk, committed] = [on_disk, committed].map(|document| Bridge::parse(document));
            let decisions = |bridge: &Bridge| {
                bridge.content(Part::Decisions).map(|span| bridge.document.text()[span].to_owned()).unwrap_or_default()
            };
            on_disk.title() != committed.title()
                && decisions(&on_disk).lines().all(|line| decisions(&committed).contains(line))
        });
    is_allowed || is_starting_over
}

fn config_objection(loaded: &Loaded, proposed: Option<&Source>) -> Option<String> {
    let config = match Config::parse(CONFIG_PATH, proposed.map_or("", |source| &source.text)) {
        Ok(config) => config,
        Err(error) => return Some(format!("- It would break the config: {}", error.plain())),
    };
    let policy = Policy::new(CONFIG_PATH, config, Some(Config::clone(&loaded.policy.now)));
    let on_disk: Vec<File> =
        loaded.files.iter().map(|file| File::new(&file.path, file.kind, file.now.clone(), file.now.clone())).collect();
    let loosened = policy
        .loosenings(&on_disk)
        .into_iter()
        .map(|loosening| loosening.what)
        .chain(policy.newly_allowed().map(|rule| format!("allows `{rule}`")));
    loosened
        .take(1)
        .map(|what| format!("- [config-weakened] It {}. {ASK_A_PERSON}", loaded.policy.scanner(true).mask(&what)))
        .next()
}
