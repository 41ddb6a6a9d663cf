//! Reads the versions of a file that a view compares. Versions with the same content share one document.

use std::io::Read;
use std::rc::Rc;

use super::{Request, Side, View};
use crate::config::Policy;
use crate::error::{Context, Result};
use crate::kind::{Kind, folder};
use crate::model::{Document, File};
use crate::source::{Defect, Source};
use crate::workspace::disk::OUTSIDE;
use crate::workspace::listing::{Entry, Filter, Listing};
use crate::workspace::{Git, ObjectId, Workspace};

/// Up to this size, hashing a file is quicker than reading its earlier version to compare.
const HASHED_BYTES: usize = 256 * 1024;
/// An unchanged immutable file above this size is not read again. It was searched for secrets when it was added.
const REREAD_BYTES: u64 = 1024 * 1024;

/// The files of interest in one commit.
struct Snapshot {
    commit: ObjectId,
    listing: Listing,
}

pub(super) struct Reader<'a> {
    workspace: &'a Workspace,
    side: Side,
    index: Option<&'a gix::index::File>,
    policy: &'a Policy,
    request: &'a Request,
    /// The index, or the commit in view.
    present: Listing,
    parents: Vec<Snapshot>,
    ancestor: Option<Snapshot>,
}

impl<'a> Reader<'a> {
    pub fn new(
        workspace: &'a Workspace,
        view: &View,
        index: Option<&'a gix::index::File>,
        policy: &'a Policy,
        request: &'a Request,
        wanted: Filter,
    ) -> Result<Self> {
        let mut reader = Self {
            workspace,
            side: view.now,
            index,
            policy,
            request,
            present: Listing::new(),
            parents: Vec::new(),
            ancestor: None,
        };
        let Some(git) = &workspace.git else { return Ok(reader) };
        let staged = index.map(|index| git.list_index(index, wanted)).transpose()?.unwrap_or_default();
        let snapshot = |commit: ObjectId| -> Result<Snapshot> {
            let mut listing = Listing::new();
            git.list_tree(
                git.commit(commit)?.tree,
                "",
                wanted,
                index.and_then(|index| Some((index.tree()?, &staged))),
                &mut listing,
            )?;
            Ok(Snapshot { commit, listing })
        };
        reader.parents = view.parents.iter().copied().map(snapshot).collect::<Result<_>>()?;
        reader.ancestor = view.ancestor.map(snapshot).transpose()?;
        reader.present = if let Side::Commit(commit) = view.now { snapshot(commit)?.listing } else { staged };
        Ok(reader)
    }

    pub fn listed(&self) -> impl Iterator<Item = &String> {
        self.present.keys().chain(self.parents.iter().flat_map(|parent| parent.listing.keys()))
    }

    pub fn is_in_base(&self, path: &str) -> bool {
        self.parents.iter().any(|parent| parent.listing.contains_key(path))
    }

    /// Whether the file is, or was, part of what is being checked.
    pub fn is_in_view(&self, path: &str) -> bool {
        self.side == Side::Disk
            || self.is_in_base(path)
            || self.present.get(path).is_some_and(|entry| !entry.is_intended)
    }

    pub fn file(&self, path: &str, kind: Kind) -> Result<File> {
        let (entry, scanner) = (self.present.get(path), self.policy.scanner(self.is_in_base(path)));
        let mut file = File { is_tracked: entry.is_some(), ..File::new(path, kind, None, None) };
        let (source, id) = self.present_version(path, kind, entry)?;
        file.now = source.map(|source| Document::new(source, scanner));
        let Some(git) = &self.workspace.git else { return Ok(file) };
        let mut known: Vec<(ObjectId, Rc<Document>)> = id.zip(file.now.clone()).into_iter().collect();
        let mut read = |snapshot: &Snapshot| -> Result<Option<Rc<Document>>> {
            let Some(entry) = snapshot.listing.get(path) else { return Ok(None) };
            if let Some((_, document)) = known.iter().find(|(id, _)| *id == entry.id && !entry.is_link) {
                return Ok(Some(document.clone()));
            }
            let source = self.stored(git, path, entry, Some(snapshot.commit))?;
            let document =
                file.now.clone().filter(|now| now.source == source).unwrap_or_else(|| Document::new(source, scanner));
            known.push((entry.id, document.clone()));
            Ok(Some(document))
        };
        let ancestor = self.ancestor.as_ref().map(&mut read).transpose()?.flatten();
        let mut parents: Vec<Option<Rc<Document>>> = self.parents.iter().map(read).collect::<Result<_>>()?;
        // A branch that left the file alone has nothing to lose in the merge.
        let is_untouched = |parent: &Option<Rc<Document>>| {
            parent.as_ref().zip(ancestor.as_ref()).is_some_and(|(parent, ancestor)| Rc::ptr_eq(parent, ancestor))
        };
        if parents.iter().all(is_untouched) {
            parents.truncate(1)
        } else {
            parents.retain(|parent| !is_untouched(parent))
        }
        file.past.parents = parents.into_iter().flatten().collect();
        file.past.ancestor = ancestor.filter(|_| file.past.parents.len() > 1);
        let is_pointer = |document: &Rc<Document>| document.text().starts_with("version https://git-lfs");
        if self.side == Side::Disk
            && file.before().is_some_and(is_pointer)
            && file.now.as_ref().is_some_and(|now| !is_pointer(now))
        {
            file.past = crate::model::Past {
                gap: Some("its earlier version is in Git LFS"),
                is_unknown: true,
                ..Default::default()
            };
        }
        Ok(file)
    }

    /// The content in view, and its git id where that is cheap to know.
    fn present_version(
        &self,
        path: &str,
        kind: Kind,
        entry: Option<&Entry>,
    ) -> Result<(Option<Source>, Option<ObjectId>)> {
        if let Some((_, source)) =
            self.request.proposed.iter().find(|(proposed, _)| proposed == path).filter(|_| !self.workspace.exists(path))
        {
            return Ok((Some(source.clone()), None));
        }
        let Some(git) = &self.workspace.git else { return Ok((self.workspace.read(path), None)) };
        let unread =
            |id: Option<ObjectId>| (Some(Source::unread(Defect::TooLarge { id: id.map(|id| id.to_string()) })), id);
        let is_on_disk =
            self.side == Side::Disk && !entry.is_some_and(|entry| entry.is_sparse && !self.workspace.exists(path));
        let settled =
            entry.filter(|entry| kind == Kind::Immutable && (!is_on_disk || self.workspace.matches_stat(path, entry)));
        if let Some(entry) = settled.filter(|entry| {
            self.parents.iter().any(|parent| parent.listing.get(path).is_some_and(|old| old.id == entry.id))
        }) {
            return Ok(if git.blob_size(entry.id).is_none_or(|size| size > REREAD_BYTES) {
                unread(Some(entry.id))
            } else {
                (Some(git.blob(entry.id)?), Some(entry.id))
            });
        }
        if is_on_disk || entry.is_some_and(|entry| entry.is_conflicted) {
            return Ok(match self.workspace.read_bytes(path) {
                Ok(bytes) => {
                    let id = bytes
                        .as_deref()
                        .filter(|bytes| bytes.len() <= HASHED_BYTES && self.is_in_base(path))
                        .and_then(|bytes| git.blob_id(bytes));
                    (bytes.map(Source::decode), id)
                }
                Err(Defect::TooLarge { .. }) if kind == Kind::Immutable => unread(self.streamed_id(git, path)),
                Err(defect) => (Some(Source::unread(defect)), None),
            });
        }
        let Some(entry) = entry.filter(|entry| !entry.is_intended) else { return Ok((None, None)) };
        let commit = if let Side::Commit(id) = self.side { Some(id) } else { None };
        Ok((Some(self.stored(git, path, entry, commit)?), Some(entry.id)))
    }

    /// A file in `commit`, or else in the index. A link is followed once, within the same commit or index.
    fn stored(&self, git: &Git, path: &str, entry: &Entry, commit: Option<ObjectId>) -> Result<Source> {
        let source = if entry.is_small {
            Source::decode(git.object(entry.id, gix::objs::Kind::Blob)?)
        } else {
            git.blob(entry.id)?
        };
        if !entry.is_link {
            return Ok(source);
        }
        let target = self.workspace.relative(&self.workspace.root.join(folder(path)).join(&source.text));
        let staged = |target: &str| {
            self.index?.entry_by_path(target.into()).filter(|entry| entry.mode != gix::index::entry::Mode::SYMLINK)
        };
        let linked = match (&target, commit) {
            (Some(target), Some(commit)) => git.file_at(commit, target)?,
            (Some(target), None) => staged(target).map(|entry| git.blob(entry.id)).transpose()?,
            (None, _) => None,
        };
        Ok(linked.unwrap_or_else(|| {
            Source::unread(Defect::Refused(
                if target.is_some() { "it is a link to no tracked file" } else { OUTSIDE }.to_owned(),
            ))
        }))
    }

    fn streamed_id(&self, git: &Git, path: &str) -> Option<ObjectId> {
        let mut file = std::fs::File::open(self.workspace.real_path(path).ok()?).ok()?;
        let mut hasher = gix::hash::hasher(git.repo.object_hash());
        hasher.update(format!("blob {}\0", file.metadata().ok()?.len()).as_bytes());
        let mut chunk = vec![0; 1 << 16];
        loop {
            match file.read(&mut chunk).ok()? {
                0 => return hasher.try_finalize().ok(),
                length => hasher.update(&chunk[..length]),
            }
        }
    }

    /// Says of each file that git does not know why it has no history.
    pub fn explain_untracked(&self, files: &mut [File]) -> Result<()> {
        let mut unknown: Vec<&mut File> = files
            .iter_mut()
            .filter(|file| file.past.parents.is_empty() && (!file.is_tracked || self.parents.is_empty()))
            .collect();
        let paths: Vec<&str> = unknown.iter().map(|file| file.path.as_str()).collect();
        let ignored = match (&self.workspace.git, self.index) {
            (Some(git), Some(index)) if !paths.is_empty() => git.ignored(index, &paths)?,
            _ => vec![false; paths.len()],
        };
        for (file, is_ignored) in unknown.iter_mut().zip(ignored) {
            (file.past.gap, file.past.is_unknown) = match self.workspace.git {
                None => (Some("this is not a git repository"), true),
                Some(_) if is_ignored && !file.is_tracked => (Some("git ignores it"), true),
                Some(_) if matches!(self.side, Side::Commit(_)) => (None, false),
                Some(_) if self.parents.is_empty() => (Some("there is no commit yet"), false),
                Some(_) => (Some("it is not in git yet"), false),
            };
        }
        Ok(())
    }
}

impl Git {
    pub(in crate::workspace) fn ignored(&self, index: &gix::index::File, paths: &[&str]) -> Result<Vec<bool>> {
        let source = gix::worktree::stack::state::ignore::Source::WorktreeThenIdMappingIfNotSkipped;
        let mut rules = self.repo.excludes(index, None, source).context(|| "cannot read the ignore rules")?;
        Ok(paths.iter().map(|path| rules.at_path(path, None).is_ok_and(|place| place.is_excluded())).collect())
    }
}

impl Workspace {
    /// Whether the file on disk has the size and time that it had when it was staged.
    pub(in crate::workspace) fn matches_stat(&self, path: &str, entry: &Entry) -> bool {
        let on_disk = gix::index::fs::Metadata::from_path_no_follow(&self.root.join(path))
            .ok()
            .and_then(|metadata| gix::index::entry::Stat::from_fs(&metadata).ok());
        !entry.is_link
            && entry.stat.zip(on_disk).is_some_and(|(staged, now)| {
                staged.mtime == now.mtime && staged.ctime == now.ctime && staged.size == now.size
            })
    }
}
