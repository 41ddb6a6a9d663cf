//! The state files of one change, and the facts about their repository that rules may ask for.

use std::rc::Rc;

use jiff::Timestamp;

use super::Document;
use crate::diagnostic::Version;
use crate::kind::{Kind, folder};

/// What is known of a file before the change.
#[derive(Clone, Debug, Default)]
pub(crate) struct Past {
    /// The file in the base; in a merge, in each parent that has it. Empty for a new file.
    pub parents: Vec<Rc<Document>>,
    /// In a merge, the file at the merge base.
    pub ancestor: Option<Rc<Document>>,
    /// When the earlier version is an uncommitted one, the committed one. Going back to its words is no loss.
    pub committed: Option<Rc<Document>>,
    /// The path that it had in the base, if that was another.
    pub renamed_from: Option<String>,
    /// Why there is nothing to compare with. `None` if the base was read, whether or not it had the file.
    pub gap: Option<&'static str>,
    /// Git will never know the file, so it cannot be reported whether it is new.
    pub is_unknown: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct File {
    pub path: String,
    pub kind: Kind,
    /// `None` if the change deletes it.
    pub now: Option<Rc<Document>>,
    pub past: Past,
    pub is_tracked: bool,
    pub scope: Scope,
}

/// How much of a file is checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scope {
    Full,
    /// This change excludes it, which cannot switch off history and secret rules.
    Protected,
    /// It is only there for the rules of other files to see.
    Context,
}

impl File {
    /// A file with at most one earlier version.
    pub fn new(path: &str, kind: Kind, before: Option<Rc<Document>>, now: Option<Rc<Document>>) -> Self {
        Self {
            path: path.to_owned(),
            kind,
            now,
            past: Past { parents: before.into_iter().collect(), ..Past::default() },
            is_tracked: true,
            scope: Scope::Full,
        }
    }

    pub fn version(&self, version: Version) -> Option<&Rc<Document>> {
        match version {
            Version::Now => self.now.as_ref(),
            Version::Before(parent) => self.past.parents.get(parent),
        }
    }

    pub fn before(&self) -> Option<&Rc<Document>> {
        self.past.parents.first()
    }

    pub fn is_new(&self) -> bool {
        self.past.parents.is_empty() && !self.past.is_unknown
    }

    /// The earlier versions that differ from the present one.
    pub fn changed_parents(&self) -> impl Iterator<Item = (Version, &Rc<Document>)> {
        let parents = self
            .past
            .parents
            .iter()
            .enumerate()
            .filter(|(_, parent)| !self.now.as_ref().is_some_and(|now| Rc::ptr_eq(now, parent)));
        parents.map(|(index, parent)| (Version::Before(index), parent))
    }

    pub fn is_changed(&self) -> bool {
        self.past.parents.is_empty() || self.changed_parents().next().is_some()
    }
}

/// How a commit stands to the one that is checked out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Ancestor {
        commits_since: usize,
    },
    Unrelated,
    /// The history at hand is too short to tell.
    Undecided,
}

#[derive(Clone, Debug)]
pub(crate) struct GitFacts {
    pub repo: String,
    pub branch: String,
    /// The short id, or `unborn`.
    pub head: String,
}

/// A file before the change, if it existed, and now.
pub(crate) type Versions = (Option<Rc<Document>>, Rc<Document>);

/// Facts that cost too much to gather in advance. `None` means that they cannot be known here.
pub(crate) trait Repository {
    /// Tracked text files, other than state files, that the change adds or edits.
    fn other_changed_files(&self) -> &[Versions] {
        &[]
    }

    fn relation(&self, _commit: &str) -> Option<Relation> {
        None
    }

    /// Whether anything is at `path` now.
    fn exists(&self, _path: &str) -> bool {
        false
    }

    /// Whether a file or folder whose path is, or ends in, `path` exists or ever did.
    fn ever_existed(&self, _path: &str) -> Option<bool> {
        None
    }

    fn facts(&self) -> Option<GitFacts> {
        None
    }

    /// Whether anything but `except` has uncommitted changes.
    fn is_dirty(&self, _except: &str) -> Option<bool> {
        None
    }

    /// When the base's version of `path` was committed.
    fn committed_at(&self, _path: &str) -> Option<Timestamp> {
        None
    }

    /// The text of the files from which agents take their standing instructions.
    fn instructions(&self) -> Option<String> {
        None
    }
}

pub(crate) struct NoRepository;

impl Repository for NoRepository {}

#[derive(Clone)]
pub(crate) struct Project<'a> {
    /// Sorted by path.
    pub files: Vec<File>,
    pub clock: Timestamp,
    pub repository: &'a dyn Repository,
}

impl<'a> Project<'a> {
    pub fn new(mut files: Vec<File>, repository: &'a dyn Repository) -> Self {
        files.sort_by(|a, b| a.path.cmp(&b.path));
        Self { files, clock: Timestamp::now(), repository }
    }

    pub fn file(&self, path: &str) -> Option<&File> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(|at| &self.files[at])
    }

    /// The files whose path starts with `prefix`.
    pub fn under(&self, prefix: &str) -> &[File] {
        let rest = &self.files[self.files.partition_point(|file| file.path.as_str() < prefix)..];
        &rest[..rest.partition_point(|file| file.path.starts_with(prefix))]
    }

    /// A file of this kind that exists in the same folder as `file`.
    pub fn beside(&self, file: &File, kind: Kind) -> Option<&File> {
        let here = folder(&file.path);
        self.under(here).iter().find(|other| other.kind == kind && other.now.is_some() && folder(&other.path) == here)
    }

    /// Adds a file, or replaces the one with its path.
    pub fn put(&mut self, file: File) {
        match self.files.binary_search_by(|other| other.path.cmp(&file.path)) {
            Ok(at) => self.files[at] = file,
            Err(at) => self.files.insert(at, file),
        }
    }
}
