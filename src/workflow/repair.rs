//! Puts the engine's repairs on disk.

use crate::diagnostic::Skipped;
use crate::engine::{Repair, Repairs};
use crate::error::{Error, Result};
use crate::output::shown_path;
use crate::workspace::Workspace;

pub(crate) struct Repaired {
    pub written: Vec<String>,
    /// A line for each file.
    pub account: String,
    pub skipped: Vec<Skipped>,
}

/// A file that cannot be written stays whole and does not stop the others, but the run is then an error.
pub(crate) fn write(workspace: &Workspace, repairs: Repairs) -> Result<Repaired> {
    let mut repaired = Repaired { written: Vec::new(), account: String::new(), skipped: repairs.abandoned };
    let (mut failures, mut unsaved) = (Vec::new(), Vec::new());
    for Repair { path, before, after, titles, copy_of } in repairs.files {
        if unsaved.contains(&path) {
            continue;
        } else if let Err(error) =
            workspace.write(&path, &after.source, before.as_ref().map(|before| &before.source).into())
        {
            failures.push(error.to_string());
            unsaved.extend(copy_of);
            continue;
        }
        let titles: Vec<String> = titles
            .into_iter()
            .map(|(title, times)| if times == 1 { title } else { format!("{title} ({times} times)") })
            .collect();
        repaired.account += &format!(
            "{} {}: {}.\n",
            if copy_of.is_some() { "Created" } else { "Fixed" },
            shown_path(&path),
            titles.join("; ")
        );
        repaired.written.push(path);
    }
    match failures.is_empty() {
        true => Ok(repaired),
        false => Err(Error::new(failures.join("; ")).help(format!(
            "{}What could not be written is as it was. Remove the cause, and run the fix again.",
            repaired.account
        ))),
    }
}
