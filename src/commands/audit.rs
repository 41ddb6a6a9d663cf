//! `audit`: the commits that lost entries or leaked a secret.

use std::collections::BTreeMap;
use std::io::IsTerminal;
use std::time::{Duration, Instant};

use super::Verdict;
use super::cli::ReportOptions;
use crate::diagnostic::Skipped;
use crate::engine::{Blame, Findings, Outcome};
use crate::error::Result;
use crate::output;
use crate::path::RepoPath;
use crate::rules::Group;
use crate::source::count;
use crate::source::shell_word;
use crate::time;
use crate::workspace::{Git, ObjectId, Walk, Workspace};

/// The commits to start from, and those to stop at.
fn parse_range(git: &Git, range: &str) -> Result<(Vec<ObjectId>, Vec<ObjectId>)> {
    let commit = |name: &str| git.require(if name.is_empty() { "HEAD" } else { name });
    Ok(match (range.split_once("..."), range.split_once("..")) {
        _ if range == "HEAD" => (Vec::from_iter(git.head()?), Vec::new()),
        (Some((one, other)), _) => {
            (vec![commit(one)?, commit(other)?], Vec::from_iter(git.merge_base(commit(one)?, commit(other)?)))
        }
        (None, Some((from, to))) => (vec![commit(to)?], vec![commit(from)?]),
        (None, None) => (vec![commit(range)?], Vec::new()),
    })
}

pub(super) fn run(range: &str, report: &ReportOptions) -> Result<Verdict> {
    let workspace = Workspace::here()?;
    let (tips, hidden) = parse_range(workspace.require_git("`audit`")?, range)?;
    let mut walk = workspace.walk(&tips, &hidden, &report.request()?, Group::is_harm)?;
    let outcome = blame(&mut walk)?;
    report.print(&outcome, &if report.format.is_prose() { total(&outcome, walk.commits.len()) } else { String::new() })
}

/// What each commit of `walk` brought, newest first.
pub(super) fn blame(walk: &mut Walk) -> Result<Outcome> {
    let (mut outcome, mut files) = (Outcome::default(), BTreeMap::new());
    let mut progress = std::io::stderr().is_terminal().then(|| Instant::now() + Duration::from_millis(500));
    for at in 0..walk.commits.len() {
        if let Some(due) = progress.as_mut().filter(|due| **due < Instant::now()) {
            output::remark(&format!("\rReading commit {at} of {}", walk.commits.len()));
            *due = Instant::now() + Duration::from_millis(100);
        }
        let Some(change) = walk.change(at)? else { continue };
        let (found, (id, commit)) = (change.check(Findings::New), &walk.commits[at]);
        files.extend(found.files);
        outcome.skipped.extend(found.skipped.into_iter().map(|skipped| Skipped {
            reason: format!("{}, at {}", skipped.reason, id.to_hex_with_len(10)),
            ..skipped
        }));
        for mut finding in found.findings {
            let recover = (finding.rule.group != Group::Credential)
                .then(|| walk.earlier_version(at, &change, &finding))
                .flatten();
            let scanner = change.policy.scanner(true);
            let subject = scanner.mask(&commit.subject).shortened(72);
            let recover = recover.map(|(commit, path)| {
                scanner.mask(&format!("git show {}", shell_word(&format!("{}:{path}", commit.to_hex_with_len(10)))))
            });
            finding.help = recover
                .as_ref()
                .map_or(finding.help, |command| scanner.mask(&format!("`{command}` prints the file as it was.")));
            finding.blame =
                Some(Box::new(Blame { id: id.to_string(), date: time::format_date(commit.time), subject, recover }));
            finding.fingerprint ^= id.as_bytes().iter().take(8).fold(0, |bits, byte| bits << 8 | u64::from(*byte));
            finding.fix = None;
            outcome.findings.push(finding);
        }
    }
    if progress.is_some() {
        output::remark(&format!("\r{:40}\r", ""));
    }
    outcome.skipped.extend(walk.cut_off.iter().map(|id| Skipped {
        path: RepoPath::ROOT,
        reason: format!("this clone is shallow and ends at {}; run `git fetch --unshallow`", id.to_hex_with_len(10)),
    }));
    outcome.files = files.into_iter().collect();
    Ok(outcome)
}

fn total(outcome: &Outcome, walked: usize) -> String {
    let mut blamed: Vec<&str> =
        outcome.findings.iter().filter_map(|finding| Some(finding.blame.as_ref()?.id.as_str())).collect();
    blamed.dedup();
    let lost: usize = outcome.findings.iter().map(|finding| finding.entries_lost).sum();
    let secrets = outcome.findings.iter().filter(|finding| finding.rule.group == Group::Credential).count();
    let rewrites = outcome.findings.iter().filter(|finding| finding.entries_lost == 0).count() - secrets;
    let parts = [(lost, "entry", " lost"), (rewrites, "rewrite", ""), (secrets, "secret", " leaked")];
    let harm: Vec<String> = parts
        .iter()
        .filter(|(number, ..)| *number > 0)
        .map(|(number, noun, verb)| count(*number, noun) + verb)
        .collect();
    let verdict = if harm.is_empty() {
        "nothing was lost or leaked".to_owned()
    } else {
        format!("{} in {}", harm.join(", "), count(blamed.len(), "commit"))
    };
    format!(
        "{}Audited {} and {}: {verdict}.\n",
        output::skipped_lines(&outcome.skipped),
        count(walked, "commit"),
        count(outcome.files.len(), "state file")
    )
}
