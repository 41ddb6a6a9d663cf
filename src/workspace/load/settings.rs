//! Reads the config as it is in a view, and as it was in that view's base.

use super::{Request, Side, View};
use crate::config::{Config, Policy};
use crate::error::{Context, Error, Result};
use crate::kind::CONFIG_PATH;
use crate::source::Source;
use crate::workspace::listing::Child;
use crate::workspace::{Git, ObjectId, Workspace};

impl Git {
    /// The file at `path` in `commit`.
    pub fn file_at(&self, commit: ObjectId, path: &str) -> Result<Option<Source>> {
        match self.child_at(self.commit(commit)?.tree, path)? {
            Some(Child::File { id, is_link: false }) => self.blob(id).map(Some),
            _ => Ok(None),
        }
    }

    /// The config of an earlier commit. One that does not parse had no effect.
    pub(in crate::workspace) fn config_at(&self, commit: ObjectId, path: &str) -> Result<Option<Config>> {
        Ok(self.file_at(commit, path)?.map(|source| Config::parse(path, &source.text).unwrap_or_default()))
    }
}

impl Workspace {
    /// The config on disk, with no earlier one to compare.
    pub fn present_policy(&self, request: &Request) -> Result<Policy> {
        self.policy(&View { now: Side::Disk, parents: Vec::new(), ancestor: None }, None, request)
    }

    pub(in crate::workspace) fn policy(
        &self,
        view: &View,
        index: Option<&gix::index::File>,
        request: &Request,
    ) -> Result<Policy> {
        let inside = request.config.as_ref().map_or(Some(CONFIG_PATH.to_owned()), |path| self.relative(path));
        let path =
            inside.clone().or(request.config.as_ref().map(|path| path.display().to_string())).unwrap_or_default();
        let staged = index.and_then(|index| index.entry_by_path(path.as_str().into())).filter(|entry| {
            !entry.flags.contains(gix::index::entry::Flags::INTENT_TO_ADD)
                && entry.mode != gix::index::entry::Mode::SYMLINK
        });
        let source = match (&self.git, view.now, staged, &request.config) {
            (_, _, _, Some(file)) => {
                Some(Source::decode(std::fs::read(file).context(|| format!("cannot read {}", file.display()))?))
            }
            (Some(git), Side::Commit(id), ..) => git.file_at(id, &path)?,
            (Some(git), Side::Index, Some(entry), _) => Some(git.blob(entry.id)?),
            _ => self.read_text(&path)?,
        };
        if source.as_ref().is_some_and(|source| source.defect.is_some()) {
            return Err(Error::new(format!("cannot read {path}: it is not UTF-8 or UTF-16 text")));
        }
        let now = source.as_ref().map(|source| Config::parse(&path, &source.text)).transpose()?.unwrap_or_default();
        let before = match (&self.git, view.parents.first(), inside) {
            (Some(git), Some(base), Some(_)) => {
                // A config that is named on the command line, or that git ignores, is a person's own choice and no part of the change.
                let is_personal = || {
                    request.config.is_some()
                        || (source.is_some()
                            && staged.is_none()
                            && index.is_some_and(|index| git.ignored(index, &[&path]).is_ok_and(|ignored| ignored[0])))
                };
                git.config_at(*base, &path)?.or_else(|| (!is_personal()).then(Config::default))
            }
            _ => None,
        };
        Ok(Policy::new(&path, now, before).selecting(request.selection.clone()))
    }
}
