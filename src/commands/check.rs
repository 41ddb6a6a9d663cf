//! `check`, with `--fix` and `--diff`.

use std::path::{Path, PathBuf};

use super::Verdict;
use super::cli::{CheckOptions, ReportOptions};
use crate::config::Selection;
use crate::diagnostic::Safety;
use crate::engine::{self, Findings, Outcome};
use crate::error::{Error, Result};
use crate::output::{self, Format, patch::Patch};
use crate::path::RepoPath;
use crate::same::{Strictness, same_text};
use crate::source::{count, shell_word};
use crate::workflow::repair;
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
fn open(paths: &[PathBuf]) -> Result<(Workspace, Vec<RepoPath>)> {
    let mut workspace = Workspace::here()?;
    if let Some(first) = paths
        .first()
        .filter(|path| workspace.git.is_none() || workspace.relative(path).is_none() || path.join(".git").exists())
    {
        let folder = first.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
        let other = Workspace::open(folder)?;
        if other.git.is_some() || workspace.relative(first).is_none() {
            workspace = other;
        }
    }
    let named = paths.iter().map(|path| workspace.require_inside(path)).collect::<Result<_>>()?;
    Ok((workspace, named))
}

pub(super) fn run(paths: &[PathBuf], options: &CheckOptions) -> Result<Verdict> {
    let (workspace, named) = open(paths)?;
    let (outcome, repairs) = perform(&workspace, &Request { named, ..options.report.request()? }, options)?;
    if options.diff {
        output::remark(if options.report.quiet { "" } else { &repairs });
        return Ok(Verdict::failing_if(outcome.fails(options.report.strict)));
    }
    let summary = if options.report.format.is_prose() { output::summary(&outcome) } else { String::new() };
    options.report.print(&outcome, &(repairs + &summary))
}

/// The findings that remain, and what there is to say about any fixes.
pub(super) fn perform(workspace: &Workspace, request: &Request, options: &CheckOptions) -> Result<(Outcome, String)> {
    let view = |now: Tree| match &options.base {
        Some(base) => View::since(workspace, now, base),
        None => View::since_head(workspace, now),
    };
    let wanted = if options.only_new { Findings::New } else { Findings::All };
    let staged = options.staged.then(|| workspace.load(&view(Tree::Index)?, request)).transpose()?;
    if !options.fix && !options.diff {
        return Ok((
            staged.map_or_else(|| workspace.load(&view(Tree::Disk)?, request), Ok)?.check(wanted),
            String::new(),
        ));
    }
    let transaction = (!options.diff).then(|| workspace.begin()).transpose()?;
    let on_disk = workspace.load(&view(Tree::Disk)?, request)?;
    let may_edit = |path: &RepoPath| staged.as_ref().is_none_or(|staged| is_staged_as_it_is(path, staged, &on_disk));
    let repairs = engine::fix(
        &mut on_disk.project(),
        &on_disk.policy,
        if options.unsafe_fixes { Safety::Unsafe } else { Safety::Safe },
        may_edit,
    );
    let Some(transaction) = transaction else {
        let mut patch = Patch::default();
        repairs
            .files
            .iter()
            .for_each(|repair| patch.add(&repair.path, repair.before.as_deref(), &repair.after, &repair.earlier));
        output::print(&patch.text)?;
        for (path, caveat) in patch
            .caveats
            .iter()
            .map(|(path, caveat)| (path, *caveat))
            .chain(repairs.abandoned.iter().map(|skipped| (&skipped.path, skipped.reason.as_str())))
        {
            output::remark(&format!("The patch for {}: {caveat}.\n", path.shown()));
        }
        return Ok((
            staged.as_ref().unwrap_or(&on_disk).check(wanted),
            format!("`--fix` would change {}.\n", count(repairs.files.len(), "file")),
        ));
    };
    let repaired = repair::write(&transaction, repairs);
    let (mut remarks, written) = (output::repairs(&repaired)?, repaired.written);
    // The index is never written, so what is staged stays faulty until it is staged again.
    let mut outcome = match &staged {
        Some(staged) => staged.check(wanted),
        None if written.is_empty() => on_disk.check(wanted),
        None => workspace.load(&view(Tree::Disk)?, request)?.check(wanted),
    };
    outcome.skipped.extend(repaired.skipped);
    if staged.is_some() {
        let mut untouched: Vec<&RepoPath> = outcome
            .findings
            .iter()
            .filter(|finding| finding.fix.is_some() && !may_edit(&finding.path))
            .map(|finding| &finding.path)
            .collect();
        untouched.dedup();
        remarks.extend(
            untouched.iter().map(|path| {
                format!("Did not fix {}: it has unstaged edits. Stage or stash them first.\n", path.shown())
            }),
        );
        if !written.is_empty() {
            let paths: Vec<String> = written.iter().map(|path| shell_word(&workspace.seen_from_here(path))).collect();
            remarks += &format!("The fixes are on disk, but not staged. Run: git add {}\n", paths.join(" "));
        }
        // What could be fixed has been, so offering the fix again would mislead.
        for finding in outcome.findings.iter_mut().filter(|finding| may_edit(&finding.path)) {
            finding.fix.take_if(|fix| fix.safety == Safety::Safe || options.unsafe_fixes);
        }
    }
    Ok((outcome, remarks))
}

/// Line ends aside, since `autocrlf` makes them differ between the disk and the index.
fn is_staged_as_it_is(path: &RepoPath, staged: &Loaded, on_disk: &Loaded) -> bool {
    match (staged.file(path).map(|file| &file.now), on_disk.file(path).map(|file| &file.now)) {
        (Some(Some(staged)), Some(Some(on_disk))) => {
            staged.source == on_disk.source
                || (staged.source.is_text() && same_text(staged.text(), on_disk.text(), Strictness::Lines))
        }
        (Some(None), Some(None)) => true,
        _ => false,
    }
}
