//! What the guard remembers between the calls of one session. It is kept outside the working tree.

use std::collections::BTreeSet;
use std::fs;
use std::hash::BuildHasher;
use std::path::PathBuf;
use std::time::Duration;

use crate::error::{Context, Result};
use crate::path::RepoPath;
use crate::source::Source;
use crate::workspace::Workspace;

const KEPT_FOR: Duration = Duration::from_secs(14 * 24 * 3600);

pub(super) struct Session {
    folder: PathBuf,
}

/// A set of finding fingerprints.
#[derive(Clone, Copy)]
pub(super) enum List {
    /// There before the session started.
    Inherited,
    /// Reported after a tool call.
    Reported,
}

impl List {
    fn name(self) -> &'static str {
        match self {
            Self::Inherited => "inherited",
            Self::Reported => "told",
        }
    }
}

/// A set of copies of state files.
#[derive(Clone, Copy)]
pub(super) enum CopySet {
    /// As they were before the command that is running.
    BeforeCommand,
    /// As they were before a command of this turn destroyed some of their text.
    Rescued,
}

impl CopySet {
    fn name(self) -> &'static str {
        match self {
            Self::BeforeCommand => "before",
            Self::Rescued => "rescued",
        }
    }
}

fn hashed(name: &str) -> String {
    format!("{:016x}", foldhash::quality::FixedState::default().hash_one(name))
}

impl Session {
    pub fn open(workspace: &Workspace, id: &str) -> Result<Self> {
        let folder = workspace.private_folder()?.join(format!("session-{}", hashed(id)));
        fs::create_dir_all(&folder).context(|| format!("cannot create {}", folder.display()))?;
        Ok(Self { folder })
    }

    pub fn forget_old_sessions(&self) {
        let sessions =
            self.folder.parent().and_then(|parent| fs::read_dir(parent).ok()).into_iter().flatten().flatten();
        let is_old = |entry: &fs::DirEntry| {
            entry
                .metadata()
                .and_then(|metadata| metadata.modified())
                .is_ok_and(|time| time.elapsed().is_ok_and(|age| age > KEPT_FOR))
        };
        sessions
            .filter(|entry| entry.path() != self.folder && is_old(entry))
            .for_each(|entry| _ = fs::remove_dir_all(entry.path()));
    }

    /// A list that is missing or damaged is empty, which at worst repeats a finding.
    pub fn recall(&self, list: List) -> BTreeSet<u64> {
        fs::read_to_string(self.folder.join(list.name()))
            .unwrap_or_default()
            .lines()
            .filter_map(|line| line.parse().ok())
            .collect()
    }

    pub fn remember(&self, list: List, fingerprints: impl Iterator<Item = u64>) -> Result<()> {
        self.save(
            list.name(),
            fingerprints.map(|fingerprint| format!("{fingerprint}\n")).collect::<String>().as_bytes(),
        )
    }

    /// Records the commit from which this turn's commands started, unless one is recorded.
    pub fn mark_start(&self, commit: &str) -> Result<()> {
        if self.start().is_some() { Ok(()) } else { self.save("start", commit.as_bytes()) }
    }

    pub fn start(&self) -> Option<String> {
        fs::read_to_string(self.folder.join("start")).ok()
    }

    /// Forgets what only mattered to the turn. Rescued text stays on disk.
    pub fn end_turn(&self) {
        ["start", CopySet::Rescued.name()].iter().for_each(|name| _ = fs::remove_file(self.folder.join(name)));
    }

    fn save(&self, name: &str, bytes: &[u8]) -> Result<()> {
        fs::write(self.folder.join(name), bytes).context(|| "cannot save the session's notes")
    }

    /// Each copy's path in the repository, and its own file's name.
    fn index(&self, set: CopySet) -> Vec<(RepoPath, String)> {
        fs::read(self.folder.join(set.name()))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
            .unwrap_or_default()
    }

    /// Keeps a copy of the file at `path`, and gives the copy's place.
    pub fn save_copy(&self, set: CopySet, path: &RepoPath, source: &Source) -> Result<PathBuf> {
        let name = format!("{}-{}-{}", set.name(), hashed(&format!("{}{}", path.as_str(), source.text)), path.name());
        self.save(&name, &source.to_bytes())?;
        let mut index = self.index(set);
        if !index.iter().any(|(known, _)| known == path) {
            index.push((path.clone(), name.clone()));
        }
        self.save(set.name(), crate::output::json::pretty(&index).as_bytes()).map(|()| self.folder.join(name))
    }

    /// The first copy of each file on the set.
    pub fn copies(&self, set: CopySet) -> Vec<(RepoPath, Source)> {
        self.index(set)
            .into_iter()
            .filter_map(|(path, name)| Some((path, Source::decode(fs::read(self.folder.join(name)).ok()?))))
            .collect()
    }

    pub fn clear(&self, set: CopySet) {
        let names = self.index(set).into_iter().map(|(_, name)| name).chain([set.name().to_owned()]);
        names.for_each(|name| _ = fs::remove_file(self.folder.join(name)));
    }
}
