//! Finds the folder that is being worked on.

use std::cell::RefCell;
use std::path::{Component, Path, PathBuf};

use foldhash::HashSet;

use super::git::Git;
use crate::config::Config;
use crate::convention::builtin::{self, CATALOGUE};
use crate::convention::{Class, FileSpec};
use crate::error::{Context, Error, Result};
use crate::path::RepoPath;
use crate::source::shell_word;

pub(crate) struct Workspace {
    /// The top of the working tree, or outside git the folder that holds the state. Canonical.
    pub root: PathBuf,
    /// The folder from which it was opened.
    pub start: PathBuf,
    pub git: Option<Git>,
    /// It is the folder in which an agent keeps its own memory of a project, outside that project.
    pub is_agents_memory: bool,
    /// While something asks for them, the paths on disk that were looked at.
    pub(super) visited: RefCell<Option<HashSet<RepoPath>>>,
}

impl Workspace {
    /// The workspace that holds the folder `start`.
    pub fn open(start: &Path) -> Result<Self> {
        let start = dunce::canonicalize(start).context(|| format!("cannot open {}", start.display()))?;
        if !start.is_dir() {
            return Err(Error::new(format!("{} is not a folder", start.display())));
        }
        let mut memories = crate::profiles::ALL.iter().filter_map(|agent| agent.home.memory_folder_near(&start));
        if let Some(root) = memories.find(|folder| start.starts_with(folder)) {
            return Ok(Self { is_agents_memory: true, start, ..Self::of_folder(root) });
        }
        let git = Git::discover(&start)?;
        let root = git.as_ref().map_or_else(|| root_without_git(&start), |git| git.root.clone());
        Ok(Self { start, git, ..Self::of_folder(root) })
    }

    /// Just this canonical folder, whatever is above it.
    pub fn of_folder(root: PathBuf) -> Self {
        Self { start: root.clone(), root, git: None, is_agents_memory: false, visited: RefCell::default() }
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

    /// The root of each checkout of this repository, this one included.
    pub fn worktrees(&self) -> Vec<PathBuf> {
        let listed =
            self.git.as_ref().and_then(|git| git.ask(&["worktree", "list", "--porcelain"]).ok()).unwrap_or_default();
        let others = listed.lines().filter_map(|line| line.strip_prefix("worktree ")).map(PathBuf::from);
        others.filter(|root| *root != self.root).chain([self.root.clone()]).collect()
    }

    /// `path` as it must be typed in the starting folder.
    pub fn seen_from_here(&self, path: &RepoPath) -> String {
        "../".repeat(self.start.strip_prefix(&self.root).map_or(0, |inside| inside.iter().count())) + path.as_str()
    }

    /// The same, as a word of a command.
    pub fn as_argument(&self, path: &RepoPath) -> String {
        // Every shell on Windows takes forward slashes, but they disagree on backslashes.
        let absolute = || self.full_path(path).display().to_string().replace(std::path::MAIN_SEPARATOR, "/");
        let file = if self.is_agents_memory { absolute() } else { self.seen_from_here(path) };
        shell_word(&if file.starts_with('-') { format!("./{file}") } else { file })
    }

    /// As `relative`, for a path that a person typed.
    pub fn require_inside(&self, path: &Path) -> Result<RepoPath> {
        self.relative(path).ok_or_else(|| {
            Error::new(format!("{} is outside {}", path.display(), self.root.display()))
                .help("Work on one repository at a time.")
        })
    }

    /// `None` if `path` lies outside. Links in its last part are not followed.
    pub fn relative(&self, path: &Path) -> Option<RepoPath> {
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
        RepoPath::parse(&parts?.join("/"))
    }
}

/// The nearest folder, from `start` upwards, that holds a config or state files. The home folder is never climbed into.
fn root_without_git(start: &Path) -> PathBuf {
    let with_history = CATALOGUE.specs.iter().filter(|spec| Class::new(spec, &RepoPath::ROOT).has_history());
    let marks: Vec<RepoPath> = with_history.flat_map(|spec| usual_places(spec)).chain([Config::path()]).collect();
    let home = std::env::home_dir().and_then(|home| dunce::canonicalize(home).ok());
    let is_too_high = |folder: &Path| {
        folder != start
            && (Some(folder) == home.as_deref() || folder.parent().is_none() || folder == std::env::temp_dir())
    };
    let mut folders = start.ancestors().take_while(|folder| !is_too_high(folder));
    let is_marked = |folder: &&Path| marks.iter().any(|mark| folder.join(mark.as_str()).exists());
    let nearest = folders.clone().find(is_marked).unwrap_or(start);
    // A convention's own folder may hold a file that marks a root elsewhere.
    let usual = CATALOGUE.conventions.iter().flat_map(|convention| &convention.folders);
    let depth = usual.filter(|folder| nearest.ends_with(folder)).map(|folder| folder.split('/').count()).max();
    folders
        .find(|folder| Some(*folder) == nearest.ancestors().nth(depth.unwrap_or(0)) && is_marked(folder))
        .unwrap_or(nearest)
        .to_owned()
}

/// Where the file is usually kept, from the root. A bare name does not count if its convention has usual folders.
fn usual_places(spec: &FileSpec) -> Vec<RepoPath> {
    let Some(path) = spec.usual_path() else { return Vec::new() };
    match builtin::convention_of(spec).map(|convention| &convention.folders) {
        Some(folders) if !folders.is_empty() && !path.contains('/') => {
            folders.iter().map(|folder| RepoPath::ROOT.join(folder).join(path)).collect()
        }
        _ => vec![RepoPath::ROOT.join(path)],
    }
}
