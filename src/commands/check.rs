//! `check`, with `--fix` and `--diff`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::Verdict;
use super::cli::{CheckOptions, ReportOptions};
use crate::config::Selection;
use crate::convention::builtin::CATALOGUE;
use crate::diagnostic::Safety;
use crate::engine::{Findings, Outcome, Repairs};
use crate::error::{Error, Result};
use crate::output::{self, Format, patch::Patch};
use crate::parallel::meanwhile;
use crate::path::RepoPath;
use crate::same::{Strictness, same_text};
use crate::secrets::Scanner;
use crate::snapshots::{Layer, Observed};
use crate::source::count;
use crate::workflow::repair::{self, Repaired};
use crate::workspace::{Loaded, Request, Tree, View, Workspace};

impl ReportOptions {
    pub fn request(&self) -> Result<Request> {
        let selection = Selection::parse(&self.select, &self.ignore).map_err(Error::new)?;
        Ok(Request { config: self.config.clone(), selection, ..Request::default() })
    }

    /// Prints the findings, and then `closing` where it cannot disturb a program that reads them.
    pub fn print(&self, outcome: &Outcome, closing: &str) -> Result<Verdict> {
        let findings = output::render(outcome, self.format);
        if self.format == Format::Human || self.format == Format::Concise {
            output::print_styled(&findings)?
        } else {
            output::print(&findings)?
        }
        match (self.quiet, self.format) {
            (true, _) => {}
            (false, Format::Github) => output::print_styled(&output::github::neutralise(closing))?,
            (false, format) if format.is_prose() => output::print_styled(closing)?,
            (false, _) => output::remark(closing),
        }
        Ok(Verdict::failing_if(outcome.fails(self.strict)))
    }
}

/// The workspace of the current folder, unless the first path lies in another.
pub(super) fn open(paths: &[PathBuf]) -> Result<(Workspace, Vec<RepoPath>)> {
    let mut workspace = Workspace::here()?;
    if let Some(first) = paths
        .first()
        .filter(|path| workspace.git.is_none() || workspace.relative(path).is_none() || path.join(".git").exists())
    {
        let folder = first.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
        let other = Workspace::open(folder)?;
        if other.git.is_some() || other.is_agents_memory || workspace.relative(first).is_none() {
            workspace = other;
        }
    }
    let named = paths.iter().map(|path| workspace.require_inside(path)).collect::<Result<_>>()?;
    Ok((workspace, named))
}

/// Builds the tables that every check needs, while git is being opened.
fn warm_up() {
    meanwhile(|| (CATALOGUE.may_match(""), Scanner::default().scan("")));
}

pub(super) fn run(paths: &[PathBuf], options: &CheckOptions) -> Result<Verdict> {
    warm_up();
    let (workspace, named) = open(paths)?;
    let (outcome, repairs) =
        perform(&workspace, &Request { named, ..options.report.request()? }, options, Snapshots::Compared)?;
    if options.diff {
        output::remark(if options.report.quiet { "" } else { &repairs });
        return Ok(Verdict::failing_if(outcome.fails(options.report.strict)));
    }
    let summary = if options.report.format.is_prose() { output::summary(&outcome) } else { String::new() };
    options.report.print(&outcome, &(repairs + &summary))
}

/// Whether what only the snapshots show counts. It never blocks a commit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Snapshots {
    Compared,
    LeftOut,
}

struct Check<'a> {
    workspace: &'a Workspace,
    request: &'a Request,
    options: &'a CheckOptions,
    snapshots: Snapshots,
}

/// The findings that remain, and what there is to say about any fixes.
pub(super) fn perform(
    workspace: &Workspace,
    request: &Request,
    options: &CheckOptions,
    snapshots: Snapshots,
) -> Result<(Outcome, String)> {
    if options.report.format == Format::Html {
        return Err(Error::new("only `audit` has `--format html`"));
    }
    let check = Check { workspace, request, options, snapshots };
    match (options.staged, options.fix || options.diff) {
        (false, false) => Ok((check.working_tree()?.0, String::new())),
        (true, false) => Ok((check.load(Tree::Index)?.check(check.wanted()), String::new())),
        (false, true) => check.fix_working_tree(),
        (true, true) => check.fix_staged(),
    }
}

impl<'a> Check<'a> {
    fn wanted(&self) -> Findings {
        if self.options.only_new { Findings::New } else { Findings::All }
    }

    fn view(&self, now: Tree) -> Result<View> {
        match &self.options.base {
            Some(base) => View::since(self.workspace, now, base),
            None => View::since_head(self.workspace, now),
        }
    }

    fn load(&self, now: Tree) -> Result<Loaded<'a>> {
        self.workspace.load(&self.view(now)?, self.request)
    }

    fn working_tree(&self) -> Result<(Outcome, Vec<Layer>)> {
        if self.snapshots == Snapshots::LeftOut {
            return Ok((self.load(Tree::Disk)?.check(self.wanted()), Vec::new()));
        }
        let Observed { loaded, review } = Observed::now(self.workspace, self.request)?;
        let loaded = if self.options.base.is_some() { self.load(Tree::Disk)? } else { loaded };
        Ok((review.added_to(loaded.check(self.wanted())), review.layers))
    }

    /// Prints the patch or writes the files. Gives what was written, and what there is to say.
    fn repair(&self, layers: &[Layer], may_edit: impl Fn(&RepoPath) -> bool) -> Result<(Repaired, String)> {
        let transaction = (!self.options.diff).then(|| self.workspace.begin()).transpose()?;
        let safety = if self.options.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
        let repairs = repair::plan(self.workspace, (layers, &self.view(Tree::Disk)?), self.request, safety, may_edit)?;
        let Some(transaction) = transaction else {
            print_patch(&repairs)?;
            return Ok((
                Repaired::default(),
                format!("`--fix` would change {}.\n", count(repairs.files.len(), "file")),
            ));
        };
        let repaired = repair::write(&transaction, repairs);
        output::repairs(&repaired).map(|remarks| (repaired, remarks))
    }

    fn fix_working_tree(&self) -> Result<(Outcome, String)> {
        let (before, layers) = self.working_tree()?;
        let (repaired, remarks) = self.repair(&layers, |_| true)?;
        let mut outcome = if repaired.written.is_empty() { before } else { self.working_tree()?.0 };
        outcome.skipped.extend(repaired.skipped);
        Ok((outcome, remarks))
    }

    /// The index is never written, so what is staged stays faulty until it is staged again.
    fn fix_staged(&self) -> Result<(Outcome, String)> {
        let (staged, on_disk) = (self.load(Tree::Index)?, self.load(Tree::Disk)?);
        let may_edit = |path: &RepoPath| is_staged_as_it_is(path, &staged, &on_disk);
        let (repaired, mut remarks) = self.repair(&[], may_edit)?;
        let mut outcome = staged.check(self.wanted());
        if self.options.diff {
            return Ok((outcome, remarks));
        }
        outcome.skipped.extend(repaired.skipped);
        let fixable = outcome.findings.iter().filter(|finding| finding.fix.is_some()).map(|finding| &finding.path);
        for path in fixable.filter(|path| !may_edit(path)).collect::<BTreeSet<_>>() {
            remarks += &format!("Did not fix {}: it has unstaged edits. Stage or stash them first.\n", path.shown());
        }
        if !repaired.written.is_empty() {
            let paths: Vec<String> = repaired.written.iter().map(|path| self.workspace.as_argument(path)).collect();
            remarks += &format!("The fixes are on disk, but not staged. Run: git add {}\n", paths.join(" "));
        }
        // What could be fixed has been, so offering the fix again would mislead.
        for finding in outcome.findings.iter_mut().filter(|finding| may_edit(&finding.path)) {
            finding.fix.take_if(|fix| fix.safety == Safety::Safe || self.options.unsafe_fixes);
        }
        Ok((outcome, remarks))
    }
}

fn print_patch(repairs: &Repairs) -> Result<()> {
    let mut patch = Patch::default();
    for repair in &repairs.files {
        patch.add(&repair.path, repair.before.as_deref(), &repair.after, &repair.earlier);
    }
    output::print(&patch.text)?;
    let abandoned = repairs.abandoned.iter().map(|skipped| (&skipped.path, skipped.reason.as_str()));
    for (path, caveat) in patch.caveats.iter().map(|(path, caveat)| (path, *caveat)).chain(abandoned) {
        output::remark(&format!("The patch for {}: {caveat}.\n", path.shown()));
    }
    Ok(())
}

/// Line ends aside, since `autocrlf` makes them differ between the disk and the index.
fn is_staged_as_it_is(path: &RepoPath, staged: &Loaded, on_disk: &Loaded) -> bool {
    match (staged.file(path).map(|file| &file.now), on_disk.file(path).map(|file| &file.now)) {
        (Some(Some(staged)), Some(Some(on_disk))) => {
            *staged.source == *on_disk.source
                || (staged.source.is_text() && same_text(staged.text(), on_disk.text(), Strictness::Lines))
        }
        (Some(None), Some(None)) => true,
        _ => false,
    }
}
