//! The files that a view changes, memory or not.

use std::cell::RefCell;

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
    differences: Vec<Difference>,
    answers: RefCell<HashMap<(String, String, Naming, RepoPath), bool>>,
}

impl Renames {
    /// Each question reads the whole change. A real one renames a few things.
    const MOST_QUESTIONS: usize = 200;

    /// Moving from one tool to another also swaps a word in a document or two. A new name is swapped everywhere.
    const FEWEST_FILES_FOR_WORDS: usize = 5;

    pub fn among(differences: Vec<Difference>) -> Self {
        Self { differences, answers: RefCell::default() }
    }

    pub fn include(&self, old: &str, new: &str, naming: Naming, except: &RepoPath) -> bool {
        let mut answers = self.answers.borrow_mut();
        let may_look = answers.len() < Self::MOST_QUESTIONS;
        let question = (old.to_owned(), new.to_owned(), naming, except.clone());
        *answers.entry(question).or_insert_with(|| match naming {
            Naming::Identifier => may_look && self.renames_identifier(old, new, except),
            Naming::Words => may_look && self.renames_words(old, new, except),
        })
    }

    fn edited(&self, except: &RepoPath) -> impl Iterator<Item = (&str, &str)> {
        let others = self.differences.iter().filter(move |other| other.path != *except);
        others.filter_map(|file| Some((&*file.before.as_ref()?.text, &*file.now.as_ref()?.text)))
    }

    fn renames_words(&self, old: &str, new: &str, except: &RepoPath) -> bool {
        let [old, new] = [old, new].map(str::to_lowercase);
        let swaps_it = |(before, now): &(&str, &str)| {
            let [before, now] = [before, now].map(|text| text.to_lowercase());
            let has: HashSet<&str> = now.lines().filter(|line| line.contains(&new)).collect();
            before
                .lines()
                .any(|line| line.contains(&old) && has.contains(&*line.replace(&old, &new)) && !has.contains(line))
        };
        old.contains(char::is_alphabetic)
            && self.edited(except).filter(swaps_it).nth(Self::FEWEST_FILES_FOR_WORDS - 1).is_some()
    }

    fn renames_identifier(&self, old: &str, new: &str, except: &RepoPath) -> bool {
        let others = || self.differences.iter().filter(|other| other.path != *except);
        let names = |file: &Difference, name: &str| file.path.as_str().to_lowercase().contains(&name.to_lowercase());
        // A number is a name only as a port. Any other is a figure, which a README may well repeat.
        let is_number = !old.contains(char::is_alphabetic);
        let is_moved = !is_number
            && others().any(|file| file.now.is_none() && names(file, old))
            && others().any(|file| file.before.is_none() && names(file, new));
        let [old, new] = [old, new].map(|name| if is_number { format!(":{name}") } else { name.to_owned() });
        let gain =
            |(before, now): (&str, &str), name: &str| now.matches(name).count().cmp(&before.matches(name).count());
        is_moved
            || (self.edited(except).any(|file| gain(file, &old).is_lt())
                && self.edited(except).any(|file| gain(file, &new).is_gt()))
    }
}
