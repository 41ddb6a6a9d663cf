//! Copies a handoff to its archive.

use jiff::Timestamp;

use crate::action::Action;
use crate::convention::{Format, builtin};
use crate::error::{Error, Result};
use crate::history::is_kept_in;
use crate::model::Document;
use crate::model::handoff::Handoff;
use crate::path::RepoPath;
use crate::project::File;
use crate::workspace::Transaction;

/// Saves `document`, a version of `file`, redacted, unless one of `files` already holds it.
pub(crate) fn archive(transaction: &Transaction, files: &[File], file: &File, document: &Document) -> Result<Action> {
    let (path, folder) =
        (file.path.clone(), file.class.archive_folder(&file.path).unwrap_or_else(|| file.path.folder()));
    let holds_it = |other: &&File| {
        other.is_archived_version() && other.now.as_ref().is_some_and(|copy| is_kept_in(document, copy))
    };
    if let Some(copy) = files.iter().rev().find(holds_it) {
        return Ok(Action::AlreadyArchived { path, copy: copy.path.clone() });
    }
    let wanted = Handoff { document }.archive_path(&folder, Timestamp::now);
    Ok(Action::Archived { path, copy: transaction.write_copy(&wanted, &document.redacted_source())? })
}

pub(crate) fn archive_handoffs(transaction: &Transaction) -> Result<Vec<Action>> {
    let loaded = transaction.load_working_tree()?;
    let handoffs = loaded.existing(|class| class.spec.archive.is_some());
    if handoffs.is_empty() {
        let name = builtin::usual_path(Format::Handoff, &RepoPath::ROOT);
        return Err(Error::new(format!("there is no {name} here")).help("Start one with `harness-lint init state`."));
    }
    let save = |(file, document): (&File, &Document)| {
        transaction.read_text(&file.path)?;
        archive(transaction, &loaded.files, file, document)
    };
    handoffs.into_iter().map(save).collect()
}
