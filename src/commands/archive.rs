//! `harness-lint archive FILE…`

use std::path::PathBuf;

use crate::error::Result;
use crate::output::actions;
use crate::path::RepoPath;
use crate::workflow::archive::archive_losses;
use crate::workspace::{Request, Tree, View, Workspace};

pub(super) fn run(files: &[PathBuf], base: Option<&str>) -> Result<String> {
    let workspace = Workspace::here()?;
    let transaction = workspace.begin()?;
    let named: Vec<RepoPath> = files.iter().map(|file| workspace.require_inside(file)).collect::<Result<_>>()?;
    let view = match base {
        Some(revision) => View::since(&workspace, Tree::Disk, revision)?,
        None => View::since_head(&workspace, Tree::Disk)?,
    };
    let loaded = workspace.load(&view, &Request { named: named.clone(), ..Request::default() })?;
    let done: Vec<_> = named.iter().map(|path| archive_losses(&transaction, &loaded, path)).collect::<Result<_>>()?;
    Ok(actions(&done))
}
