//! `merge-driver`: what git runs to merge one file.

use std::path::Path;
use std::sync::Arc;

use super::Verdict;
use super::cli::MergeFiles;
use crate::convention::{Class, Kind, Role, builtin};
use crate::error::{Context, Error, Result};
use crate::history::merge;
use crate::model::Document;
use crate::output;
use crate::path::RepoPath;
use crate::source::{Source, count};
use crate::workspace::{Workspace, write_file};

pub(super) fn run(files: &MergeFiles) -> Result<Verdict> {
    let path = RepoPath::ROOT
        .join(files.path.as_deref().or(builtin::spec_of_kind(Kind::Progress).usual_path()).unwrap_or_default());
    let read = |file: &Path| {
        let source = Source::decode(std::fs::read(file).context(|| format!("cannot read {}", file.display()))?);
        let advice = "The file still holds only this branch's version. Merge the other side by hand.";
        match source.defect {
            None => Ok(source),
            Some(_) => Err(Error::new(format!("cannot merge {path}: one version is not readable text")).help(advice)),
        }
    };
    let (base, ours, theirs) = (read(&files.base)?, read(&files.ours)?, read(&files.theirs)?);
    // Git chose this driver for the file, so it is a log unless a convention says otherwise.
    let class = Workspace::here()
        .and_then(|workspace| workspace.classify(&path, if base.text.is_empty() { &ours } else { &base }));
    let class = class.ok().flatten().unwrap_or_else(|| Class::plain(Role::Log, &path));
    let with_lf = |source: &Source| Document::new(source.with_text(source.text.replace("\r\n", "\n")), &Arc::default());
    // Only our version is needed again as it was saved, so the others are dropped one by one.
    let [base, theirs] = [base, theirs].map(|source| with_lf(&source));
    let merged = merge::merge_file([&base, &with_lf(&ours), &theirs], &class, files.marker_size.into());
    drop((base, theirs));
    let result = ours.with_text(ours.native(&merged.text).into_owned());
    write_file(&files.ours, Some(&ours), &result.to_bytes())
        .context(|| format!("cannot write {}", files.ours.display()))?;
    if merged.conflicts > 0 {
        let conflicts = count(merged.conflicts, "conflict");
        let or = if class.role() == Role::Tasks { ", or gave one id to two tasks," } else { "" };
        output::remark(&format!("harness-lint: both sides edited the same text{or} in {path}: {conflicts}\n"));
    }
    Ok(Verdict::failing_if(merged.conflicts > 0))
}
