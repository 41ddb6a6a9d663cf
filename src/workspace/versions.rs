//! The versions of one file that git has.

use std::sync::Arc;

use super::git::{Commit, Git, ObjectId};
use super::root::Workspace;
use super::tree::{Tree, Trees};
use crate::convention::Direction;
use crate::error::Result;
use crate::history::growth;
use crate::model::Document;
use crate::model::log::Log;
use crate::path::RepoPath;
use crate::project::File;
use crate::source::Source;

/// How many versions of a log are read to see where it grows.
const VERSIONS_FOR_ORDER: usize = 5;
/// How many commits are searched for them.
const COMMITS_FOR_ORDER: usize = 500;

impl Git {
    /// The commits of the first-parent line from HEAD that wrote `path`, newest first, among the last `most`.
    pub fn commits_that_wrote(&self, path: &RepoPath, most: usize) -> impl Iterator<Item = (ObjectId, Commit)> {
        let shallow = self.shallow_commits();
        let read = move |id: ObjectId| {
            let commit = self.commit(id).ok()?;
            Some((id, self.child_at(commit.tree, path).ok()?, commit))
        };
        let mut next = self.head().ok().flatten().and_then(read);
        let steps = std::iter::from_fn(move || {
            let (id, file, commit) = next.take()?;
            next = commit.parents.first().copied().filter(|_| !shallow.contains(&id)).and_then(read);
            let wrote_it = file.is_some() && file != next.as_ref().and_then(|(_, before, _)| *before);
            Some(wrote_it.then_some((id, commit)))
        });
        steps.take(most).flatten()
    }
}

impl Workspace {
    /// `None` if the commit has no such file.
    pub fn read_committed(&self, commit: ObjectId, path: &RepoPath) -> Result<Option<Source>> {
        Trees::new(self).read(&Tree::Commit(commit), path)
    }

    /// The order of `log`, by what it says or else by the end at which it last grew.
    pub fn order_of(&self, file: &File, log: &Log) -> Option<Direction> {
        log.apparent_direction().or_else(|| {
            let commits = self.git.as_ref()?.commits_that_wrote(&file.path, COMMITS_FOR_ORDER).take(VERSIONS_FOR_ORDER);
            let mut versions = commits.filter_map(|(id, _)| self.read_committed(id, &file.path).ok()?);
            versions.find_map(|source| {
                let earlier: Arc<Document> = log.document.with_source(source);
                growth(&Log::read(&earlier, &file.class)?, log)
            })
        })
    }
}
