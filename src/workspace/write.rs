//! Writes that are whole or not at all, and that give way to anyone else's.

use std::fs;
use std::hash::BuildHasher;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Workspace;
use crate::error::{Context, Error, Result};
use crate::source::Source;

/// What must be at a path for a write to go ahead.
#[derive(Clone, Copy)]
pub(crate) enum Expect<'a> {
    Nothing,
    Content(&'a Source),
}

impl<'a> From<Option<&'a Source>> for Expect<'a> {
    fn from(source: Option<&'a Source>) -> Self {
        source.map_or(Self::Nothing, Self::Content)
    }
}

/// Replaces the file at `target` in one step, keeping its mode. A new file is executable if it is a script.
pub(crate) fn write_file(target: &Path, bytes: &[u8], expect: Expect) -> io::Result<()> {
    let folder = target.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if bytes.starts_with(b"#!") {
        0o777
    } else {
        0o666
    }));
    let mut draft = builder.prefix(".harness-lint-").tempfile_in(folder)?;
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    let Expect::Content(expected) = expect else {
        return draft.persist_noclobber(target).map(drop).map_err(|error| error.error);
    };
    let permissions = fs::metadata(target)?.permissions();
    if permissions.readonly() {
        return Err(io::Error::other("it is read-only"));
    }
    draft.as_file().set_permissions(permissions)?;
    // The last step before the rename, so that an agent's write has the least time to slip in between.
    if Source::decode(fs::read(target)?) != *expected {
        return Err(io::Error::other("it changed after it was read"));
    }
    draft.persist(target).map(drop).map_err(|error| error.error)
}

impl Workspace {
    /// Writes the file at `path`, or the one inside the repository that it links to.
    pub fn write(&self, path: &str, source: &Source, expect: Expect) -> Result<()> {
        let target = self.real_path(path).map_err(|reason| Error::new(format!("cannot write {path}: {reason}")))?;
        write_file(&target, &source.to_bytes(), expect).context(|| format!("cannot write {path}"))
    }

    /// Writes a new file at `wanted`, or beside it under a numbered name. Gives the path that holds the content.
    pub fn write_copy(&self, wanted: &str, source: &Source) -> Result<String> {
        let path = crate::kind::free_path(wanted, |path| self.exists(path));
        self.write(&path, source, Expect::Nothing).map(|()| path)
    }

    /// Deletes a file, and then its folder if that is left empty.
    pub fn remove(&self, path: &str) -> Result<()> {
        let folder = self
            .real_path(crate::kind::folder(path))
            .map_err(|reason| Error::new(format!("cannot delete {path}: {reason}")))?;
        fs::remove_file(folder.join(crate::kind::file_name(path))).context(|| format!("cannot delete {path}"))?;
        folder.ancestors().take_while(|folder| *folder != self.root).try_for_each(fs::remove_dir).ok();
        Ok(())
    }

    /// A folder for the tool's own notes, outside the working tree.
    pub fn private_folder(&self) -> Result<PathBuf> {
        let elsewhere = || {
            std::env::temp_dir().join(format!(
                "harness-lint-{:016x}",
                foldhash::quality::FixedState::default().hash_one((&self.root, std::env::home_dir()))
            ))
        };
        let folder = self.git.as_ref().map_or_else(elsewhere, |git| git.folder().join("harness-lint"));
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&folder).context(|| format!("cannot create {}", folder.display()))?;
        Ok(folder)
    }

    /// Waits until no other run is editing this workspace. The lock ends with the returned file, or with the process.
    pub fn lock(&self) -> Result<fs::File> {
        // Unix can lock a folder, which also works where a sandbox makes `.git` read-only.
        let file =
            if cfg!(unix) { fs::File::open(&self.root) } else { fs::File::create(self.private_folder()?.join("lock")) };
        file.and_then(|file| file.lock().map(|()| file)).context(|| "cannot take the lock")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_write_gives_way_to_another_writer() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("progress.md");
        fs::write(&path, "the agent's text").unwrap();
        assert!(
            write_file(&path, b"ours", Expect::Content(&"what we read".into()))
                .unwrap_err()
                .to_string()
                .contains("changed")
        );
        assert!(write_file(&path, b"ours", Expect::Nothing).is_err());
        assert_eq!(fs::read_to_string(&path).unwrap(), "the agent's text");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
