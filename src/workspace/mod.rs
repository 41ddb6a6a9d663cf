//! Everything that touches the disk or git: finding the state files, reading their versions, and writing safely.

mod classify;
mod disk;
mod facts;
mod git;
mod history;
mod listing;
mod load;
mod look;
mod write;

use std::path::{Component, Path, PathBuf};

use crate::error::{Context, Error, Result};
use crate::kind::CONFIG_PATH;
pub(crate) use classify::may_be_state;
pub(crate) use git::{Git, ObjectId};
pub(crate) use history::Walk;
pub(crate) use load::{Loaded, Request, Side, View};
pub(crate) use write::{Expect, write_file};

pub(crate) struct Workspace {
    /// The top of the working tree, or outside git the folder that holds the state. Canonical.
    pub root: PathBuf,
    /// The folder from which it was opened.
    pub start: PathBuf,
    pub git: Option<Git>,
}

impl Workspace {
    /// The workspace that holds the folder `start`.
    pub fn open(start: &Path) -> Result<Self> {
        let start = dunce::canonicalize(start).context(|| format!("cannot open {}", start.display()))?;
        if !start.is_dir() {
            return Err(Error::new(format!("{} is not a folder", start.display())));
        }
        let git = Git::discover(&start)?;
        let root = git.as_ref().map_or_else(|| root_without_git(&start), |git| git.root.clone());
        Ok(Self { root, start, git })
    }

    pub fn here() -> Result<Self> {
        Self::open(Path::new("."))
    }

    /// The git repository, which `purpose` cannot do without.
    pub fn require_git(&self, purpose: &str) -> Result<&Git> {
        self.git.as_ref().ok_or_else(|| {
            Error::new(format!("{purpose} needs a git repository, and {} is not in one", self.root.display()))
        })
    }

    /// `path`, which is from the root, as it must be typed in the starting folder.
    pub fn seen_from_here(&self, path: &str) -> String {
        "../".repeat(self.start.strip_prefix(&self.root).map_or(0, |inside| inside.iter().count())) + path
    }

    /// Whether HEAD has this text at `path`, so that git can give it back.
    pub fn is_committed(&self, path: &str, source: &crate::source::Source) -> Result<bool> {
        let Some(git) = &self.git else { return Ok(false) };
        let committed = git.head()?.map(|head| git.file_at(head, path)).transpose()?.flatten();
        Ok(committed.is_some_and(|committed| committed.text.lines().eq(source.text.lines())))
    }

    /// `path` from the root, with `/`, or `None` if it lies outside. Links in its last part are not followed.
    pub fn relative(&self, path: &Path) -> Option<String> {
        let mut absolute = PathBuf::new();
        for part in std::path::absolute(path).ok()?.components() {
            match part {
                Component::ParentDir => _ = absolute.pop(),
                other => absolute.push(other),
            }
        }
        let resolved = || {
            absolute.ancestors().find_map(|folder| {
                Some(dunce::canonicalize(folder).ok()?.join(absolute.strip_prefix(folder).ok()?))
                    .filter(|path| path.starts_with(&self.root))
            })
        };
        let inside = if absolute.starts_with(&self.root) { absolute.clone() } else { resolved()? };
        let parts: Option<Vec<&str>> = inside.strip_prefix(&self.root).ok()?.iter().map(|part| part.to_str()).collect();
        Some(parts?.join("/"))
    }
}

/// The nearest folder, from `start` upwards, that holds a config or state files. The home folder is never climbed into.
fn root_without_git(start: &Path) -> PathBuf {
    const MARKS: [&str; 8] = [
        CONFIG_PATH, ".harness/bridge.md", "state/handoff_latest.md", "state/decision-log.md", ".cursor/state",
        "tasks.json", "progress.md", "wiki/log.md",
    ];
    let home = std::env::home_dir().and_then(|home| dunce::canonicalize(home).ok());
    let is_too_high = |folder: &Path| {
        folder != start
            && (Some(folder) == home.as_deref() || folder.parent().is_none() || folder == std::env::temp_dir())
    };
    let mut folders = start.ancestors().take_while(|folder| !is_too_high(folder));
    folders.find(|folder| MARKS.iter().any(|mark| folder.join(mark).exists())).unwrap_or(start).to_owned()
}
