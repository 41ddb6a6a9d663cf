//! What the guard remembers between the calls of one session. It is kept outside the working tree.

use std::collections::BTreeSet;
use std::fs;
use std::hash::BuildHasher;
use std::path::PathBuf;
use std::time::Duration;

use crate::error::{Context, Result};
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
    Told,
}

fn file_name(name: &str) -> String {
    format!("{:016x}", foldhash::quality::FixedState::default().hash_one(name))
}

impl Session {
    pub fn open(workspace: &Workspace, id: &str) -> Result<Self> {
        let folder = workspace.private_folder()?.join(format!("session-{}", file_name(id)));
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

    fn list_path(&self, list: List) -> PathBuf {
        self.folder.join(["inherited", "told"][list as usize])
    }

    /// A list that is missing or damaged is empty, which at worst repeats a finding.
    pub fn recall(&self, list: List) -> BTreeSet<u64> {
        fs::read_to_string(self.list_path(list))
            .unwrap_or_default()
            .lines()
            .filter_map(|line| line.parse().ok())
            .collect()
    }

    pub fn remember(&self, list: List, fingerprints: impl Iterator<Item = u64>) -> Result<()> {
        fs::write(self.list_path(list), fingerprints.map(|fingerprint| format!("{fingerprint}\n")).collect::<String>())
            .context(|| "cannot save the session's notes")
    }

    fn copy_path(&self, path: &str) -> PathBuf {
        self.folder.join(format!("before-{}", file_name(path)))
    }

    /// Keeps a copy of a file's text while a command runs.
    pub fn save_copy(&self, path: &str, source: &Source) -> Result<()> {
        fs::write(self.copy_path(path), source.to_bytes()).context(|| "cannot save the session's notes")?;
        let mut paths = self.copied_paths();
        paths.insert(path.to_owned());
        fs::write(self.folder.join("copied"), paths.into_iter().map(|path| path + "\n").collect::<String>())
            .context(|| "cannot save the session's notes")
    }

    fn copied_paths(&self) -> BTreeSet<String> {
        fs::read_to_string(self.folder.join("copied")).unwrap_or_default().lines().map(str::to_owned).collect()
    }

    /// The copies that were saved, which are then forgotten.
    pub fn take_copies(&self) -> Vec<(String, Source)> {
        let take = |path: String| {
            let bytes = fs::read(self.copy_path(&path)).ok()?;
            _ = fs::remove_file(self.copy_path(&path));
            Some((path, Source::decode(bytes)))
        };
        self.copied_paths().into_iter().filter_map(take).collect()
    }

    /// Keeps text that would otherwise be lost, and gives its place.
    pub fn rescue(&self, path: &str, source: &Source) -> Result<PathBuf> {
        let place = self.folder.join(format!("{}-{}", &file_name(&source.text)[..8], crate::kind::file_name(path)));
        fs::write(&place, source.to_bytes()).context(|| "cannot save the lost text").map(|()| place)
    }
}
