//! Follows entries out of their log.

use super::change::Comparison;
use super::compare::{Fate, Numbers, compare_some};
use crate::convention::{Format, archive_of};
use crate::model::Document;
use crate::model::bridge::{self, Bridge};
use crate::model::log::{Log, Part};
use crate::path::RepoPath;
use crate::project::{File, Project};
use foldhash::HashMap;

/// A file that entries may have moved to.
struct Destination<'a> {
    path: &'a RepoPath,
    /// What it already had did not move there.
    before: Option<&'a Document>,
    now: &'a Document,
    is_protected: bool,
    /// It is the log's archive or successor, so an entry that it already had is safe too.
    is_heir: bool,
}

/// Those that protect what they hold come first.
fn destinations<'a>(file: &'a File, now: &'a Document, project: &'a Project) -> impl Iterator<Item = Destination<'a>> {
    let archive = archive_of(&file.path);
    // With a second or a broken Decisions heading, a bridge's decisions are still in the file.
    let is_decisions = |section: &&bridge::Section| section.part == Some(bridge::Part::Decisions);
    let is_misshapen =
        file.class.format == Format::Bridge && Bridge::parse(now).sections.iter().filter(is_decisions).count() != 1;
    let itself =
        is_misshapen.then_some(Destination { path: &file.path, before: None, now, is_protected: true, is_heir: false });
    let memory = |other: &'a File| {
        // Git does not commit an ignored archive, but it is the log's own.
        let is_archive = other.path == archive;
        let is_heir = is_archive || (file.now.is_none() && other.class.is_log());
        let receives = other.path != file.path && (is_archive || (other.is_changed() && other.is_tracked));
        Some(Destination {
            path: &other.path,
            before: other.before().map(|before| &**before).filter(|_| file.past.parents.len() == 1),
            is_heir,
            now: other.now.as_deref().filter(|_| receives)?,
            is_protected: other.class.is_log() || other.class.is_frozen() || other.class.format == Format::Bridge,
        })
    };
    let mut memory: Vec<Destination> = project.files.iter().filter_map(memory).collect();
    memory.sort_by_key(|destination| !destination.is_protected);
    let others = std::iter::once_with(|| project.repository.other_changed_files()).flatten().map(|other| Destination {
        path: &other.path,
        before: other.before.as_deref().filter(|_| file.past.parents.len() == 1),
        now: &other.now,
        is_protected: false,
        is_heir: false,
    });
    itself.into_iter().chain(memory).chain(others)
}

impl Comparison<'_> {
    /// Entries that the same change put into another tracked file, or into the log's own archive, are not lost.
    pub(super) fn excuse_moves(&mut self, file: &File, now: &Log, project: &Project) {
        let is_in_standing_section = |at: usize| {
            self.old.blocks[at].part == Part::Entry
                && self.fates[at]
                    .block()
                    .is_some_and(|block| now.blocks[block].part == Part::Standing && now.blocks[block].has_heading)
        };
        let folded: Vec<(usize, Fate)> = (0..self.fates.len())
            .filter(|at| is_in_standing_section(*at) && !self.fates[*at].is_loss())
            .map(|at| (at, self.fates[at]))
            .collect();
        // They are looked for like lost ones, since the archive may have them too.
        folded.iter().for_each(|(at, _)| self.fates[*at] = Fate::Removed { remnant: None });
        if self.has_losses() {
            for destination in destinations(file, now.document, project) {
                self.excuse_move_to(&destination);
                if !self.has_losses() {
                    break;
                }
            }
        }
        for (at, fate) in folded {
            self.exposed.extend(std::mem::replace(&mut self.fates[at], fate).is_loss().then_some((at, None)));
        }
        self.exposed.sort();
    }

    fn excuse_move_to(&mut self, destination: &Destination) {
        let (old, fates) = (&self.old, self.fates.clone());
        let read = |document| {
            Log::read_as(document, old.format, old.policy).unwrap_or_else(|| Log::prose(document, old.policy))
        };
        let twins = |log: &Log| -> Vec<Option<usize>> {
            compare_some(old, log, Numbers::Fixed, fates.clone())
                .into_iter()
                .map(|fate| fate.block().filter(|_| !fate.is_loss()))
                .collect()
        };
        let now = read(destination.now);
        let has = twins(&now);
        let before = destination.before.filter(|_| has.iter().any(Option::is_some)).map(read);
        let had = before.as_ref().map(twins).unwrap_or_default();
        // How many more copies of each text it has than it had.
        let mut gained: HashMap<&str, isize> = HashMap::default();
        for (log, step) in before.iter().flat_map(|before| [(&now, 1), (before, -1)]) {
            (0..log.blocks.len()).for_each(|at| *gained.entry(log.content(at)).or_default() += step);
        }
        for (at, twin) in has.iter().enumerate().filter_map(|(at, twin)| Some((at, (*twin)?))) {
            let block = &old.blocks[at];
            let is_gained = gained.get_mut(old.content(at)).filter(|left| **left > 0).map(|left| *left -= 1).is_some();
            let was_safe = block.part == Part::Group || (destination.is_heir && old.is_same_event(at, &now, twin));
            if had.get(at).is_none_or(Option::is_none) || is_gained || was_safe {
                self.fates[at] = Fate::Excused;
                self.exposed.extend(
                    (block.is_entry() && !destination.is_protected).then(|| (at, Some(destination.path.clone()))),
                );
            }
        }
    }
}
