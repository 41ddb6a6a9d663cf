//! The versions of one file that git has.

use std::sync::Arc;

use super::git::{Commit, Git, ObjectId};
use super::root::Workspace;
use super::tree::{Tree, Trees};
use crate::convention::Direction;
use crate::error::Result;
use crate::history::{growth, is_kept_in};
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

    /// The paths that the first-parent commits from HEAD back to `start` changed. Only the latest are read.
    pub fn paths_written_since(&self, start: Option<ObjectId>) -> foldhash::HashSet<RepoPath> {
        const MOST_COMMITS: usize = 100;
        let parent = |id: &ObjectId| self.commit(*id).ok()?.parents.first().copied();
        let tree = |id: Option<ObjectId>| Some(self.commit(id?).ok()?.tree);
        let (line, mut paths) =
            (std::iter::successors(self.head().ok().flatten(), parent), foldhash::HashSet::default());
        for id in line.take_while(|id| Some(*id) != start).take(MOST_COMMITS) {
            _ = self.diff_trees([tree(parent(&id)), tree(Some(id))], "", &mut |path, _| _ = paths.insert(path));
        }
        paths
    }

    pub fn differs_from_head(&self, commit: ObjectId, path: &RepoPath) -> bool {
        let version = |commit: ObjectId| Some(self.entry_at(commit, path).ok()??.id);
        version(commit) != self.head().ok().flatten().and_then(version)
    }

    pub fn is_on_a_branch(&self, commit: ObjectId) -> bool {
        let branches = self.ask(&["for-each-ref", "--count=1", "--contains", &commit.to_string(), "refs/heads"]);
        branches.is_ok_and(|branches| !branches.is_empty())
    }

    /// Each stash, with the commit that holds its untracked files, and the tips of the latest branches.
    fn stashes_and_branches(&self) -> Vec<ObjectId> {
        let stashes = self.ask(&["stash", "list", "--format=%H %P"]).unwrap_or_default();
        let stashed = stashes.lines().flat_map(|line| line.split(' ').step_by(3));
        let tips = ["for-each-ref", "--count=50", "--sort=-committerdate", "--format=%(objectname)", "refs/heads"];
        stashed.chain(self.ask(&tips).unwrap_or_default().lines()).filter_map(|id| id.parse().ok()).collect()
    }
}

impl Workspace {
    /// Whether a stash, or a branch that HEAD has left, still has all that `document` says at `path`.
    pub fn has_elsewhere(&self, path: &RepoPath, document: &Document) -> bool {
        let Some(git) = &self.git else { return false };
        let (head, mut tried) = (git.head().ok().flatten(), foldhash::HashSet::default());
        let holds_it = |commit: ObjectId| {
            let entry = git.entry_at(commit, path).ok().flatten().filter(|entry| tried.insert(entry.id));
            let source = entry.and_then(|entry| git.content(&entry).ok());
            source.is_some_and(|source| is_kept_in(document, &document.with_source(source)))
        };
        let is_left = |commit: &ObjectId| head.is_none_or(|head| git.merge_base(*commit, head) != Some(*commit));
        git.stashes_and_branches().into_iter().filter(is_left).any(holds_it)
    }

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
