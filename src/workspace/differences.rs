//! The files that a view changes, memory or not.

use std::cell::RefCell;
use std::cmp::Ordering;

use foldhash::{HashMap, HashSet};

use super::listing::{Filter, Listing};
use super::tree::{Tree, Trees};
use super::view::View;
use crate::error::Result;
use crate::path::RepoPath;
use crate::project::Naming;
use crate::source::Source;

pub(super) struct Difference {
    pub path: RepoPath,
    pub before: Option<Source>,
    pub now: Option<Source>,
}

/// Of the tracked files that are `wanted`, against the first parent.
pub(super) fn differences(trees: &Trees, view: &View, wanted: Filter) -> Result<Vec<Difference>> {
    let (git, none) = (trees.workspace.require_git("following moved text")?, Listing::new());
    let present = trees.list(&view.now, wanted)?;
    let staged = if matches!(view.now, Tree::Commit(_)) { &none } else { &present };
    let base =
        view.parents.first().map(|parent| trees.list_beside(*parent, wanted, staged)).transpose()?.unwrap_or_default();
    let mut found = Vec::new();
    for (path, entry) in present.iter().filter(|(_, entry)| !entry.is_link) {
        let old = base.get(path);
        if old.is_none_or(|old| trees.known_id(&view.now, path, entry) != Some(old.id)) {
            let (before, now) =
                (old.map(|old| git.content(old)).transpose()?, trees.read_listed(&view.now, path, Some(entry))?);
            found.extend((before != now).then(|| Difference { path: path.clone(), before, now }));
        }
    }
    // Only the name of a deleted file is of use.
    let deleted = base.into_keys().filter(|path| !present.contains_key(path));
    found.extend(deleted.map(|path| Difference { path, before: Some(Source::default()), now: None }));
    Ok(found)
}

/// Finds the names that a change replaces.
pub(super) struct Renames {
    files: Vec<ChangedLines>,
    answers: RefCell<HashMap<(String, String, Naming, RepoPath), bool>>,
}

/// What a change does to one file, in lower case.
struct ChangedLines {
    path: RepoPath,
    is_new: bool,
    is_deleted: bool,
    removed: String,
    added: String,
}

impl Renames {
    /// Each question reads the whole change. A real one renames a few things.
    const MOST_QUESTIONS: usize = 200;
    /// A change of more lines than this is mostly generated, and its first files tell as much as all.
    const MOST_BYTES: usize = 8 * 1024 * 1024;
    /// Moving from one tool to another also swaps a word in a document or two. A new name is swapped everywhere.
    const FEWEST_FILES_FOR_WORDS: usize = 5;

    pub fn among(differences: Vec<Difference>) -> Self {
        let mut bytes = 0;
        let only_in = |one: &str, other: &str| -> String {
            let others: HashSet<&str> = other.split_inclusive('\n').collect();
            one.split_inclusive('\n').filter(|line| !others.contains(line)).collect::<String>().to_lowercase()
        };
        let lines = |Difference { path, before, now }| {
            let versions = before.as_ref().zip(now.as_ref()).filter(|_| bytes < Self::MOST_BYTES);
            let (removed, added) = versions
                .map(|(before, now): (&Source, &Source)| {
                    (only_in(&before.text, &now.text), only_in(&now.text, &before.text))
                })
                .unwrap_or_default();
            bytes += removed.len() + added.len();
            ChangedLines { path, is_new: before.is_none(), is_deleted: now.is_none(), removed, added }
        };
        Self { files: differences.into_iter().map(lines).collect(), answers: RefCell::default() }
    }

    pub fn include(&self, old: &str, new: &str, naming: Naming, except: &RepoPath) -> bool {
        let mut answers = self.answers.borrow_mut();
        let may_look = answers.len() < Self::MOST_QUESTIONS;
        let [old, new] = [old, new].map(str::to_lowercase);
        let others = self.files.iter().filter(|other| other.path != *except);
        *answers.entry((old.clone(), new.clone(), naming, except.clone())).or_insert_with(|| match naming {
            Naming::Identifier => may_look && renames_identifier(others, &old, &new),
            Naming::Words => {
                let mut swapping = others.filter(|file| may_look && file.swaps(&old, &new));
                old.contains(char::is_alphabetic) && swapping.nth(Self::FEWEST_FILES_FOR_WORDS - 1).is_some()
            }
        })
    }
}

impl ChangedLines {
    /// Whether a line changes in nothing but that.
    fn swaps(&self, old: &str, new: &str) -> bool {
        if !self.removed.contains(old) {
            return false;
        }
        let added: HashSet<&str> = self.added.lines().filter(|line| line.contains(new)).collect();
        self.removed.lines().any(|line| line.contains(old) && added.contains(&*line.replace(old, new)))
    }

    fn gain(&self, name: &str) -> Ordering {
        self.added.matches(name).count().cmp(&self.removed.matches(name).count())
    }
}

fn renames_identifier<'a>(files: impl Iterator<Item = &'a ChangedLines> + Clone, old: &str, new: &str) -> bool {
    let any = |test: &dyn Fn(&ChangedLines) -> bool| files.clone().any(test);
    let is_named = |file: &ChangedLines, name: &str| file.path.folded().as_str().contains(name);
    // A number is a name only as a port. Any other is a figure, which a README may well repeat.
    let is_number = !old.contains(char::is_alphabetic);
    let is_moved = !is_number
        && any(&|file| file.is_deleted && is_named(file, old))
        && any(&|file| file.is_new && is_named(file, new));
    let [old, new] = [old, new].map(|name| if is_number { format!(":{name}") } else { name.to_owned() });
    is_moved || (any(&|file| file.gain(&old).is_lt()) && any(&|file| file.gain(&new).is_gt()))
}
