//! Puts the engine's repairs on disk.

use crate::action::Action;
use crate::diagnostic::Skipped;
use crate::engine::{Repair, Repairs};
use crate::error::Error;
use crate::path::RepoPath;
use crate::workspace::Transaction;

#[derive(Default)]
pub(crate) struct Repaired {
    pub written: Vec<RepoPath>,
    pub actions: Vec<Action>,
    pub skipped: Vec<Skipped>,
    /// A file that cannot be written stays whole, and does not stop the others.
    pub failures: Vec<Error>,
}

pub(crate) fn write(transaction: &Transaction, repairs: Repairs) -> Repaired {
    let mut repaired = Repaired { skipped: repairs.abandoned, ..Repaired::default() };
    let mut unsaved = Vec::new();
    for Repair { path, before, after, titles, copy_of, .. } in repairs.files {
        if unsaved.contains(&path) {
            continue;
        } else if let Err(error) = transaction.write(&path, before.as_ref().map(|before| &before.source), &after.source)
        {
            repaired.failures.push(error);
            unsaved.extend(copy_of);
            continue;
        }
        let fixes = titles.into_iter().map(|(title, times)| (after.scanner().mask(&title), times)).collect();
        repaired.actions.push(Action::Fixed { path: path.clone(), fixes, is_copy: copy_of.is_some() });
        repaired.written.push(path);
    }
    repaired
}
