//! Decides which changes to old entries are free after all, and which are only a warning.

use foldhash::{HashMap, HashSet};

use super::change::{Amendment, Comparison, LogChange, read};
use super::compare::{Fate, Numbers, compare_some};
use super::upkeep::{self, Upkeep};
use crate::convention::Format;
use crate::model::log::Log;
use crate::project::Repository;

impl LogChange<'_> {
    /// Settles the comparison at `index`.
    pub(super) fn weigh(&mut self, index: usize, repository: &dyn Repository) {
        let comparison = &self.comparisons[index];
        if !comparison.has_losses() || comparison.reset.is_some() {
            return;
        }
        let (added, mut fates, mut kept_up) = (self.added(), comparison.fates.clone(), Vec::new());
        let mut new_titles: HashMap<&str, usize> =
            (0..added.len()).filter(|at| added[*at]).map(|at| (self.now.title(at), at)).collect();
        let is_renamed = |old: &str, new: &str| repository.renames(old, new, &self.file.path);
        for (at, fate) in fates.iter_mut().enumerate().filter(|_| !self.now.is_data()) {
            let old = &comparison.old;
            let block = match *fate {
                Fate::Changed { block, .. } | Fate::Removed { remnant: Some(block) } => Some(block),
                // An entry that is mostly a Next list may keep little but its heading.
                Fate::Removed { .. } if old.blocks[at].has_heading => new_titles.remove(old.title(at)),
                _ => None,
            };
            let Some(block) = block else { continue };
            let upkeep =
                upkeep::between(old.content(at), self.now.content(block), old.blocks[at].has_heading, &is_renamed);
            if upkeep == Some(Upkeep::Struck) || is_split(old.content(at), &self.now, block, &added) {
                *fate = Fate::Kept(block);
            } else if let Some(upkeep) = upkeep {
                if fate.block().is_none() {
                    *fate = Fate::Changed { block, was: old.blocks[at].title, is: self.now.blocks[block].title };
                }
                kept_up.push((at, upkeep));
            }
        }
        self.comparisons[index].fates = fates;
        let comparison = &self.comparisons[index];
        let (newest, unmerged) = (self.still_newest(comparison), self.unmerged(comparison, repository));
        let amendment = |at: usize| match kept_up.binary_search_by_key(&at, |(at, _)| *at) {
            _ if newest.contains(&at) && !self.has_lost_its_heading(comparison, at) => Some(Amendment::Newest),
            Ok(found) => Some(Amendment::Upkeep(kept_up[found].1)),
            _ if self.now.policy.lenient => Some(Amendment::Lenient),
            _ => unmerged.contains(&at).then_some(Amendment::OnBranch),
        };
        let changed = (0..comparison.fates.len()).filter(|at| comparison.rewording(*at, &self.now).is_some());
        self.comparisons[index].amendments = changed.filter_map(|at| Some((at, amendment(at)?))).collect();
    }

    /// Whether a new entry was written over the heading of the one at `at`, with another date and other words.
    fn has_lost_its_heading(&self, comparison: &Comparison, at: usize) -> bool {
        let Some(block) = comparison.fates[at].block() else { return false };
        let letters = |title: &str| title.replace(|letter: char| !letter.is_alphabetic(), "");
        let dates = comparison.old.blocks[at].id.date.zip(self.now.blocks[block].id.date);
        let (old, new) = (letters(comparison.old.title(at)), letters(self.now.title(block)));
        dates.is_some_and(|(was, is)| was != is) && !new.contains(&old)
    }

    /// On a branch, the changed entries of which the default branch has nothing.
    fn unmerged(&self, comparison: &Comparison, repository: &dyn Repository) -> HashSet<usize> {
        let is_changed = |at: &usize| matches!(comparison.fates[*at], Fate::Changed { .. });
        // A bridge lives on its branch, so its decisions would never be protected.
        let is_asked =
            self.file.class.format != Format::Bridge && (0..comparison.fates.len()).any(|at| is_changed(&at));
        let path = self.file.past.renamed_from.as_ref().unwrap_or(&self.file.path);
        let Some(document) = is_asked.then(|| repository.on_default_branch(path)).flatten() else {
            return HashSet::default();
        };
        let Some(merged) = read(&document, self.file) else { return HashSet::default() };
        let there = compare_some(&comparison.old, &merged, Numbers::Fixed, comparison.fates.clone());
        (0..there.len()).filter(|at| is_changed(at) && there[*at] == Fate::Removed { remnant: None }).collect()
    }
}

/// Whether new entries were put in above the last lines of `old`, which now starts in `block`.
fn is_split(old: &str, now: &Log, block: usize, added: &[bool]) -> bool {
    fn said(text: &str) -> Vec<&str> {
        text.lines().map(str::trim).filter(|line| line.contains(char::is_alphanumeric)).collect()
    }
    let Some(last) = (block + 1..added.len()).take_while(|at| added[*at]).last() else { return false };
    let (old, head) = (said(old), said(now.content(block)));
    let kept = old.iter().zip(&head).take_while(|(old, new)| old == new).count();
    kept > 0 && kept < old.len() && said(now.content(last)).ends_with(&old[kept..])
}
