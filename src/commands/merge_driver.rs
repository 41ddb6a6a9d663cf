//! `merge-driver`: merges a log entry by entry.

use std::path::Path;
use std::rc::Rc;

use super::Verdict;
use super::cli::MergeFiles;
use crate::error::{Context, Error, Result};
use crate::model::Document;
use crate::model::log::merge;
use crate::output::{self, shown_path};
use crate::source::{Source, count};
use crate::workspace::{Expect, write_file};

pub(super) fn run(files: &MergeFiles) -> Result<Verdict> {
    let read = |file: &Path| {
        let source = Source::decode(std::fs::read(file).context(|| format!("cannot read {}", file.display()))?);
        let advice = "The file still holds only this branch's version. Merge the other side by hand.";
        if source.defect.is_none() {
            Ok(source)
        } else {
            Err(Error::new(format!("cannot merge {}: one version is not readable text", files.path)).help(advice))
        }
    };
    let (base, ours, theirs) = (read(&files.base)?, read(&files.ours)?, read(&files.theirs)?);
    let documents = [&base, &ours, &theirs]
        .map(|source| Document::new(source.text.replace("\r\n", "\n").as_str().into(), &Rc::default()));
    let merged = merge::merge_file(documents.each_ref().map(Rc::as_ref), &files.path, files.marker_size.into());
    let result = ours.with_text(ours.native(&merged.text).into_owned());
    write_file(&files.ours, &result.to_bytes(), Expect::Content(&ours))
        .context(|| format!("cannot write {}", files.ours.display()))?;
    if merged.conflicts > 0 {
        output::remark(&format!(
            "harness-lint: both sides edited the same text in {}: {}\n",
            shown_path(&files.path),
            count(merged.conflicts, "conflict")
        ));
    }
    Ok(Verdict::failing_if(merged.conflicts > 0))
}
