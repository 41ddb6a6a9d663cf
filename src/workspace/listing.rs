//! Lists the files of interest in a tree or in the index.

use std::collections::BTreeMap;
use std::ops::Bound;

use gix::bstr::ByteSlice;
use gix::index::entry::{Flags, Mode, Stat};
use gix::index::extension::Tree as CachedTree;
use gix::objs::{Kind as ObjectKind, TreeRefIter};

use super::git::{Git, ObjectId};
use crate::error::{Context, Result};
use crate::path::RepoPath;
use crate::source::Source;

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    pub id: ObjectId,
    pub is_link: bool,
    /// Left off the disk by a sparse checkout.
    pub is_sparse: bool,
    /// Only announced, by `git add -N`.
    pub is_intended: bool,
    pub is_conflicted: bool,
    /// The index says that it is within the size limit, which spares a look at the object's header.
    pub is_small: bool,
    /// Its size and time on disk when it was staged, if they can be trusted.
    pub stat: Option<Stat>,
}

impl Entry {
    fn committed(id: ObjectId, is_link: bool) -> Self {
        Self { id, is_link, is_sparse: false, is_intended: false, is_conflicted: false, is_small: false, stat: None }
    }

    pub fn staged(entry: &gix::index::Entry, index: &gix::index::File) -> Self {
        let is_racy = i64::from(entry.stat.mtime.secs) >= index.timestamp().unix_seconds();
        Self {
            is_sparse: entry.flags.contains(Flags::SKIP_WORKTREE),
            is_intended: entry.flags.contains(Flags::INTENT_TO_ADD),
            is_conflicted: entry.stage_raw() != 0,
            is_small: (1..1 << 20).contains(&entry.stat.size),
            stat: (!is_racy).then_some(entry.stat),
            ..Self::committed(entry.id, entry.mode == Mode::SYMLINK)
        }
    }
}

pub(super) type Listing = BTreeMap<RepoPath, Entry>;
pub(super) type Filter<'a> = &'a dyn Fn(&str) -> bool;

/// A child of a tree.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Child {
    Folder(ObjectId),
    File { id: ObjectId, is_link: bool },
}

impl Git {
    /// Calls `visit` with each child's name. Submodules and names that are not UTF-8 are left out.
    pub(super) fn children(&self, tree: ObjectId, mut visit: impl FnMut(&str, Child) -> Result<()>) -> Result<()> {
        let data = self.object(tree, ObjectKind::Tree)?;
        for entry in TreeRefIter::from_bytes(&data, tree.kind()) {
            let entry = entry.context(|| format!("cannot read the tree {tree}"))?;
            let id = entry.oid.to_owned();
            if let Some(name) =
                entry.filename.to_str().ok().filter(|name| !entry.mode.is_commit() && !matches!(*name, ".." | ".git"))
            {
                visit(
                    name,
                    if entry.mode.is_tree() {
                        Child::Folder(id)
                    } else {
                        Child::File { id, is_link: entry.mode.is_link() }
                    },
                )?;
            }
        }
        Ok(())
    }

    pub(super) fn child_at(&self, tree: ObjectId, path: &RepoPath) -> Result<Option<Child>> {
        let mut found = Some(Child::Folder(tree));
        for part in path.parts() {
            let Some(Child::Folder(folder)) = found.take() else { break };
            self.children(folder, |name, child| {
                found = found.or((name == part).then_some(child));
                Ok(())
            })?;
        }
        Ok(found)
    }

    pub(super) fn entry_at(&self, commit: ObjectId, path: &RepoPath) -> Result<Option<Entry>> {
        Ok(match self.child_at(self.commit(commit)?.tree, path)? {
            Some(Child::File { id, is_link }) => Some(Entry::committed(id, is_link)),
            _ => None,
        })
    }

    pub(super) fn content(&self, entry: &Entry) -> Result<Source> {
        if entry.is_small { Ok(Source::decode(self.object(entry.id, ObjectKind::Blob)?)) } else { self.blob(entry.id) }
    }

    /// Lists a tree. A folder that the index's cache shows to be unchanged is copied from `staged`, unread.
    pub(super) fn list_tree(
        &self,
        tree: ObjectId,
        prefix: &str,
        wanted: Filter,
        staged: Option<(&CachedTree, &Listing)>,
        listing: &mut Listing,
    ) -> Result<()> {
        if let Some((_, staged)) = staged.filter(|(cached, _)| cached.num_entries.is_some() && cached.id == tree) {
            let inside = staged
                .range::<str, _>((Bound::Included(prefix), Bound::Unbounded))
                .take_while(|(path, _)| path.as_str().starts_with(prefix))
                .filter(|(_, entry)| !entry.is_intended);
            listing.extend(inside.map(|(path, entry)| (path.clone(), *entry)));
            return Ok(());
        } else if prefix.len() > 4096 {
            return Ok(());
        }
        let cached: foldhash::HashMap<&[u8], &CachedTree> = staged
            .iter()
            .flat_map(|(cached, _)| &cached.children)
            .map(|child| (child.name.as_slice(), child))
            .collect();
        let mut path = prefix.to_owned();
        self.children(tree, |name, child| {
            path.replace_range(prefix.len().., name);
            match child {
                Child::Folder(id) => self.list_tree(
                    id,
                    &format!("{path}/"),
                    wanted,
                    staged.and_then(|(_, listing)| Some((*cached.get(name.as_bytes())?, listing))),
                    listing,
                )?,
                Child::File { id, is_link } if wanted(&path) => {
                    _ = listing.insert(RepoPath::ROOT.join(&path), Entry::committed(id, is_link))
                }
                Child::File { .. } => {}
            }
            Ok(())
        })
    }

    pub(super) fn list_index(&self, index: &gix::index::File, wanted: Filter) -> Result<Listing> {
        let mut listing = Listing::new();
        for entry in index.entries() {
            let Ok(path) = entry.path(index).to_str() else { continue };
            if entry.mode == Mode::DIR {
                let mut inside = Listing::new();
                self.list_tree(entry.id, path, wanted, None, &mut inside)?;
                listing.extend(inside.into_iter().map(|(path, entry)| (path, Entry { is_sparse: true, ..entry })));
            } else if wanted(path) && entry.mode != Mode::COMMIT {
                listing.insert(RepoPath::ROOT.join(path), Entry::staged(entry, index));
            }
        }
        Ok(listing)
    }

    /// Calls `visit` with the path and the two ids of each file that differs between two trees.
    pub(super) fn diff_trees(
        &self,
        trees: [Option<ObjectId>; 2],
        prefix: &str,
        visit: &mut dyn FnMut(RepoPath, [Option<ObjectId>; 2]),
    ) -> Result<()> {
        if trees[0] == trees[1] || prefix.len() > 4096 {
            return Ok(());
        }
        let mut children: foldhash::HashMap<String, [Option<Child>; 2]> = foldhash::HashMap::default();
        for (side, tree) in trees.into_iter().enumerate().filter_map(|(side, tree)| Some((side, tree?))) {
            self.children(tree, |name, child| {
                match children.get_mut(name) {
                    Some(pair) => pair[side] = Some(child),
                    None => children.entry(name.to_owned()).or_default()[side] = Some(child),
                }
                Ok(())
            })?;
        }
        for (name, pair) in children.into_iter().filter(|(_, pair)| pair[0] != pair[1]) {
            let files = pair.map(|child| if let Some(Child::File { id, .. }) = child { Some(id) } else { None });
            if files[0] != files[1] {
                visit(RepoPath::ROOT.join(prefix).join(&name), files);
            }
            self.diff_trees(
                pair.map(|child| if let Some(Child::Folder(id)) = child { Some(id) } else { None }),
                &format!("{prefix}{name}/"),
                visit,
            )?;
        }
        Ok(())
    }
}
