//! Reads files from the working tree, never from outside it.

use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::Workspace;
use crate::error::{Error, Result};
use crate::source::{Defect, MAX_FILE_BYTES, Source};

pub(super) const OUTSIDE: &str = "it is a link out of the repository";

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}

impl Workspace {
    /// Where `path` really is, with links followed, or why it may not be used. It need not exist.
    pub(super) fn real_path(&self, path: &str) -> std::result::Result<PathBuf, String> {
        let full = self.root.join(path);
        let existing = full.ancestors().find(|part| part.symlink_metadata().is_ok()).unwrap_or(&self.root);
        let real = dunce::canonicalize(existing).map_err(|error| {
            if is_absent(&error) { "it is a link to nothing".to_owned() } else { error.to_string() }
        })?;
        match (real.strip_prefix(&self.root), full.strip_prefix(existing)) {
            (Ok(inside), Ok(rest)) if !inside.starts_with(".git") && !rest.iter().any(|part| part == "..") => {
                Ok(if rest == Path::new("") { real } else { real.join(rest) })
            }
            _ => Err(OUTSIDE.to_owned()),
        }
    }

    /// The content of the file at `path`; `None` if there is none.
    pub(super) fn read_bytes(&self, path: &str) -> std::result::Result<Option<Vec<u8>>, Defect> {
        let refused = |error: io::Error| Defect::Refused(error.to_string());
        if self.root.join(path).symlink_metadata().is_err_and(|error| is_absent(&error)) {
            return Ok(None);
        }
        let real = self.real_path(path).map_err(Defect::Refused)?;
        let metadata = fs::metadata(&real).map_err(refused)?;
        if !metadata.is_file() {
            // Opening a FIFO would wait for ever.
            return Err(Defect::Refused(
                if metadata.is_dir() { "it is a folder" } else { "it is not an ordinary file" }.to_owned(),
            ));
        } else if metadata.len() > MAX_FILE_BYTES {
            return Err(Defect::TooLarge { id: None });
        }
        let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
        fs::File::open(&real)
            .and_then(|file| file.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(refused)?;
        Ok(Some(bytes))
    }

    pub fn read(&self, path: &str) -> Option<Source> {
        self.read_bytes(path).map_or_else(|defect| Some(Source::unread(defect)), |bytes| bytes.map(Source::decode))
    }

    /// As `read`, for a file that is to be edited: one that is not sound text is an error.
    pub fn read_text(&self, path: &str) -> Result<Option<Source>> {
        match self.read(path) {
            Some(Source { defect: Some(Defect::Refused(reason)), .. }) => {
                Err(Error::new(format!("cannot read {path}: {reason}")))
            }
            Some(Source { defect: Some(_), .. }) => {
                Err(Error::new(format!("cannot read {path}: it is not UTF-8 or UTF-16 text within the size limit")))
            }
            sound => Ok(sound),
        }
    }

    pub fn exists(&self, path: &str) -> bool {
        self.root.join(path).symlink_metadata().is_ok()
    }

    /// The paths in `folder`, which ends in `/` or is empty, each with whether it is a folder itself.
    pub fn list(&self, folder: &str) -> Vec<(String, bool)> {
        let entries = fs::read_dir(self.root.join(folder)).into_iter().flatten().flatten();
        entries
            .filter_map(|entry| {
                Some((format!("{folder}{}", entry.file_name().to_str()?), entry.file_type().ok()?.is_dir()))
            })
            .collect()
    }

    /// Every file under `folder`. Links to folders are not followed.
    pub fn list_deep(&self, folder: &str) -> Vec<String> {
        let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
        while let Some(folder) = folders.pop() {
            for (path, is_folder) in
                self.list(&folder).into_iter().filter(|(path, _)| !crate::kind::file_name(path).starts_with('.'))
            {
                if is_folder { folders.push(path + "/") } else { files.push(path) }
            }
        }
        files
    }
}
