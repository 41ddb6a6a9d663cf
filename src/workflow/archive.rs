//! Copies a handoff to its archive.

use jiff::Timestamp;

use crate::error::{Error, Result};
use crate::kind::Kind;
use crate::model::handoff::Handoff;
use crate::model::{Document, File};
use crate::output::shown_path;
use crate::workspace::Workspace;

/// Saves `document`, the handoff at `path`, redacted, unless one of `files` already holds it. The caller holds the lock.
pub(crate) fn archive(workspace: &Workspace, files: &[File], path: &str, document: &Document) -> Result<String> {
    let handoff = Handoff { document };
    let holds_it =
        |file: &&File| file.kind == Kind::Archive && file.now.as_ref().is_some_and(|copy| handoff.is_kept_in(copy));
    if let Some(copy) = files.iter().rev().find(holds_it) {
        return Ok(format!("{} is already archived as {}.\n", shown_path(path), shown_path(&copy.path)));
    }
    let copy = workspace.write_copy(&handoff.archive_path(path, Timestamp::now), &document.redacted_source())?;
    Ok(format!("Archived {} as {}.\n", shown_path(path), shown_path(&copy)))
}

pub(crate) fn archive_handoffs(workspace: &Workspace) -> Result<String> {
    let _lock = workspace.lock()?;
    let loaded = workspace.load_working_tree()?;
    let mut account = String::new();
    for (file, document) in loaded.of_kind(Kind::Handoff) {
        workspace.read_text(&file.path)?;
        account += &archive(workspace, &loaded.files, &file.path, document)?;
    }
    if account.is_empty() {
        Err(Error::new("there is no handoff_latest.md here").help("Start one with `harness-lint init state`."))
    } else {
        Ok(account)
    }
}
