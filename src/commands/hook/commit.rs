use std::mem::forget;
use std::thread::JoinHandle;

use crate::commands::Verdict;
use crate::commands::check::{self, Snapshots};
use crate::commands::cli::{CheckOptions, CommitHook};
use crate::engine::Findings;
use crate::error::Result;
use crate::output;
use crate::parallel::meanwhile;
use crate::snapshots::Observed;
use crate::workflow::archive;
use crate::workspace::{Git, Request, Tree, View, Workspace};

/// A commit is a good moment for a snapshot, but no trouble with one may stop it.
struct Snapshot(Option<JoinHandle<()>>);

impl Snapshot {
    fn start(request: Request) -> Self {
        // The process ends soon after, so what was loaded need not be freed.
        let take = move || _ = Workspace::here().and_then(|here| Observed::now(&here, &request).map(forget));
        let thread = meanwhile(take.clone());
        if thread.is_none() {
            take();
        }
        Self(thread)
    }

    /// It must be done before anything is written.
    fn wait(&mut self) {
        _ = self.0.take().map(JoinHandle::join);
    }
}

impl Drop for Snapshot {
    fn drop(&mut self) {
        self.wait();
    }
}

pub(super) fn run(CommitHook { fix, report }: CommitHook) -> Result<Verdict> {
    let request = report.request()?;
    let mut snapshot = Snapshot::start(request.clone());
    let workspace = Workspace::here()?;
    let git = workspace.require_git("this hook")?;
    let (outcome, repairs) = match super::framework_range() {
        Some((from, to)) if !fix => {
            let view = View::since(&workspace, Tree::Commit(git.require(&to)?), &from)?;
            (workspace.load(&view, &request)?.check(Findings::New), String::new())
        }
        range => {
            let staged = range.is_none() && is_for_the_index(&workspace, git)?;
            let base = range.map(|(from, _)| from);
            let options =
                CheckOptions { staged, only_new: staged || base.is_some(), base, fix, ..CheckOptions::default() };
            if fix {
                snapshot.wait();
            }
            let (outcome, repairs) = check::perform(&workspace, &request, &options, Snapshots::LeftOut)?;
            snapshot.wait();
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

/// Outside a commit and with nothing staged, as under `--all-files`, checking the index proves nothing.
fn is_for_the_index(workspace: &Workspace, git: &Git) -> Result<bool> {
    // Only git itself sees a change to a file's mode or to a submodule.
    Ok(std::env::var_os("GIT_INDEX_FILE").is_some()
        || workspace.has_staged_changes()?
        || git.run(&["diff", "--cached", "--quiet"]).is_err())
}
