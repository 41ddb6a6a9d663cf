use crate::commands::Verdict;
use crate::commands::check::{self, Snapshots};
use crate::commands::cli::{CheckOptions, CommitHook};
use crate::engine::Findings;
use crate::error::Result;
use crate::output;
use crate::snapshots::Observed;
use crate::workflow::archive;
use crate::workspace::{Tree, View, Workspace};

pub(super) fn run(CommitHook { fix, report }: CommitHook) -> Result<Verdict> {
    let workspace = Workspace::here()?;
    let git = workspace.require_git("this hook")?;
    let request = report.request()?;
    // A commit is a good moment for a snapshot, but no trouble with one may stop it.
    _ = Observed::now(&workspace, &request);
    let (outcome, repairs) = match super::framework_range() {
        Some((from, to)) if !fix => (
            workspace
                .load(&View::since(&workspace, Tree::Commit(git.require(&to)?), &from)?, &request)?
                .check(Findings::New),
            String::new(),
        ),
        range => {
            // Outside a commit and with nothing staged, as under `--all-files`, checking the index proves nothing.
            let staged =
                range.is_none() && (std::env::var_os("GIT_INDEX_FILE").is_some() || workspace.has_staged_changes()?);
            let options = CheckOptions {
                staged,
                only_new: staged || range.is_some(),
                base: range.map(|(from, _)| from),
                fix,
                ..CheckOptions::default()
            };
            let (outcome, repairs) = check::perform(&workspace, &request, &options, Snapshots::LeftOut)?;
            let is_archivable = staged && outcome.findings.iter().any(archive::can_settle);
            match is_archivable.then(|| archive::stage_losses(&workspace, &request)).transpose()?.unwrap_or_default() {
                saved if saved.is_empty() => (outcome, repairs),
                saved => (
                    check::perform(&workspace, &request, &options, Snapshots::LeftOut)?.0,
                    repairs + &output::actions(&saved),
                ),
            }
        }
    };
    // Files that are not staged are no part of a commit, so they are not worth a line on every one.
    let has_gaps = outcome.skipped.iter().any(|skipped| outcome.files.iter().any(|(path, _)| *path == skipped.path))
        && git.head()?.is_some();
    let has_news = !outcome.resolved.is_empty() || !outcome.findings.is_empty() || outcome.old_findings > 0 || has_gaps;
    report.print(&outcome, &(repairs + &if has_news { output::summary(&outcome) } else { String::new() }))
}
