//! The files that a view changes, memory or not.

use std::cell::RefCell;

use foldhash::HashMap;

use super::listing::{Filter, Listing};
use super::tree::{Tree, Trees};
use super::view::View;
use crate::error::Result;
use crate::path::RepoPath;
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
    differences: Vec<Difference>,
    answers: RefCell<HashMap<(String, String, RepoPath), bool>>,
}

impl Renames {
    /// Each question reads the whole change. A real one renames a few things.
    const MOST_QUESTIONS: usize = 200;

    pub fn among(differences: Vec<Difference>) -> Self {
        Self { differences, answers: RefCell::default() }
    }

    pub fn include(&self, old: &str, new: &str, except: &RepoPath) -> bool {
        let mut answers = self.answers.borrow_mut();
        let may_look = answers.len() < Self::MOST_QUESTIONS;
        let question = (old.to_owned(), new.to_owned(), except.clone());
        *answers.entry(question).or_insert_with(|| may_look && self.look_for(old, new, except))
    }

    fn look_for(&self, old: &str, new: &str, except: &RepoPath) -> bool {
        let others = || self.differences.iter().filter(|other| other.path != *except);
        let names = |file: &Difference, name: &str| file.path.as_str().to_lowercase().contains(&name.to_lowercase());
        // A number is a name only as a port. Any other is a figure, which a README may well repeat.
        let is_number = !old.contains(char::is_alphabetic);
        let is_moved = !is_number
            && others().any(|file| file.now.is_none() && names(file, old))
            && others().any(|file| file.before.is_none() && names(file, new));
        let [old, new] = [old, new].map(|name| if is_number { format!(":{name}") } else { name.to_owned() });
        let is_replaced_in = |(before, now): (&Source, &Source)| {
            let uses = |source: &Source, name: &str| source.text.matches(name).count();
            uses(now, &old) < uses(before, &old) && uses(now, &new) > uses(before, &new)
        };
        is_moved || others().filter_map(|file| file.before.as_ref().zip(file.now.as_ref())).any(is_replaced_in)
    }
}
