//! A log set against each of its earlier versions, with moves and merges accounted for.

use std::mem::discriminant;
use std::sync::Arc;

use super::compare::{Fate, Numbers, compare, compare_some};
use super::lifecycle::{Evidence, Reset};
use crate::convention::{Direction, Format, archive_of};
use crate::diagnostic::Version;
use crate::model::Document;
use crate::model::bridge::{self, Bridge};
use crate::model::log::{Log, Part};
use crate::project::{File, Project, Survey};
use crate::source::Span;

pub(crate) struct Comparison<'a> {
    pub version: Version,
    pub old: Log<'a>,
    /// One for each block of `old`.
    pub fates: Vec<Fate>,
    /// The step of its convention that accounts for what is gone.
    pub reset: Option<Reset>,
    /// The changed blocks that are no error, in order.
    pub amendments: Vec<(usize, Amendment)>,
}

/// Why a change to an old entry is only a warning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Amendment {
    Newest,
    Lenient,
}

pub(crate) struct LogChange<'a> {
    pub file: &'a File,
    /// Without blocks if the file was deleted.
    pub now: Log<'a>,
    pub comparisons: Vec<Comparison<'a>>,
    /// The order that the log is known to follow.
    pub direction: Option<Direction>,
}

fn read<'a>(document: &'a Document, file: &File) -> Option<Log<'a>> {
    if !document.source.is_text() {
        return None;
    } else if file.class.format != Format::Bridge {
        return Log::read(document, &file.class);
    }
    let section = Bridge::parse(document).section(bridge::Part::Decisions).map(|section| section.body);
    Some(Log::list(document, section.unwrap_or(Span::at(0)), file.class.log_policy()))
}

impl<'a> LogChange<'a> {
    /// `now` is the file's text, or an empty document if it was deleted. `None` if that cannot be read as a log.
    pub fn new(file: &'a File, now: &'a Document, project: &'a Project, survey: &Survey) -> Option<Self> {
        let mut change = Self { file, now: read(now, file)?, comparisons: Vec::new(), direction: None };
        let numbers = if file.past.parents.len() > 1 { Numbers::Renumbered } else { Numbers::Fixed };
        for (version, parent) in file.changed_parents() {
            let is_other_task = file.class.format == Format::Bridge && {
                let before = Bridge::parse(parent);
                before.other_schema().is_some() || Bridge::parse(now).replaces(&before)
            };
            let Some(old) = read(parent, file).filter(|_| !is_other_task) else { continue };
            let mut comparison = Comparison {
                version,
                fates: compare(&old, &change.now, numbers),
                old,
                reset: None,
                amendments: Vec::new(),
            };
            comparison.excuse_moves(file, now, project);
            comparison.excuse_what_a_branch_dropped(file, parent);
            comparison.excuse_restorations(file, &change.now);
            if comparison.has_losses() {
                let evidence = Evidence { file, old: &comparison.old, now: &change.now, fates: &comparison.fates };
                comparison.reset = evidence.reset(project, survey);
            }
            change.comparisons.push(comparison);
        }
        change.count_each_loss_once();
        let by_convention = || {
            let has_queue = || project.beside(file).iter().any(|other| other.class.is_queue());
            Some(change.now.policy.order).filter(|usual| *usual == Direction::NewestFirst && has_queue())
        };
        change.direction = match file.class.format {
            Format::Bridge => Some(Direction::NewestLast),
            _ => change.comparisons.first().and_then(|first| {
                first.old.direction().or_else(|| by_convention().filter(|_| first.old.units().len() < 2))
            }),
        };
        for at in 0..change.comparisons.len() {
            change.comparisons[at].amendments = change.amendments(&change.comparisons[at]);
        }
        Some(change)
    }

    fn amendments(&self, comparison: &Comparison) -> Vec<(usize, Amendment)> {
        if !comparison.has_losses() || comparison.reset.is_some() {
            return Vec::new();
        }
        let newest = self.still_newest(comparison);
        let amendment = |at: usize| match () {
            _ if newest.contains(&at) => Some(Amendment::Newest),
            _ => self.now.policy.lenient.then_some(Amendment::Lenient),
        };
        let changed = (0..comparison.fates.len()).filter(|at| comparison.rewording(*at, &self.now).is_some());
        changed.filter_map(|at| Some((at, amendment(at)?))).collect()
    }

    /// An entry that both parents of a merge had is lost once, not twice.
    fn count_each_loss_once(&mut self) {
        if let [first, others @ ..] = self.comparisons.as_mut_slice() {
            for other in others.iter_mut().filter(|other| other.has_losses()) {
                let twins = compare_some(&other.old, &first.old, Numbers::Fixed, other.fates.clone());
                for (fate, twin) in other.fates.iter_mut().zip(twins) {
                    if twin.block().is_some_and(|twin| discriminant(&first.fates[twin]) == discriminant(fate)) {
                        *fate = Fate::Excused;
                    }
                }
            }
        }
    }

    /// The order to assume when something must be placed.
    pub fn likely_direction(&self) -> Direction {
        self.direction.or_else(|| self.now.direction()).unwrap_or(self.now.policy.order)
    }

    /// For each block of the log as it is now, whether this change adds it.
    pub fn added(&self) -> Vec<bool> {
        let equals_a_parent = self.file.changed_parents().count() < self.file.past.parents.len();
        let is_known =
            !self.file.past.is_unknown && !equals_a_parent && self.comparisons.len() == self.file.past.parents.len();
        let mut added: Vec<bool> =
            self.now.blocks.iter().map(|block| is_known && block.part != Part::Standing).collect();
        for fate in self.comparisons.iter().flat_map(|comparison| &comparison.fates) {
            if let Fate::Kept(block) | Fate::Changed { block, .. } | Fate::Removed { remnant: Some(block) } = fate {
                added[*block] = false;
            }
        }
        added
    }

    /// The old entries of `comparison` that were the newest of a progress or daily log, and still are.
    fn still_newest(&self, comparison: &Comparison) -> Vec<usize> {
        if !self.now.policy.amend_newest {
            return Vec::new();
        }
        let newest = |log: &Log, direction: Direction| {
            let units = log.units();
            let unit = if direction == Direction::NewestFirst { units.first() } else { units.last() }?;
            let entries: Vec<usize> = unit.clone().filter(|at| log.blocks[*at].part == Part::Entry).collect();
            let rises = entries
                .first()
                .zip(entries.last())
                .and_then(|(first, last)| log.blocks[*last].order(&log.blocks[*first]))
                .map_or(direction == Direction::NewestLast, |order| order.is_gt());
            if rises { entries.last().copied() } else { entries.first().copied() }
        };
        let entries = |log: &Log| log.blocks.iter().filter(|block| block.part == Part::Entry).count();
        let directions = match self.direction {
            Some(direction) if entries(&comparison.old) > 1 => vec![direction],
            _ if entries(&self.now) > entries(&comparison.old) => Vec::new(),
            _ => vec![Direction::NewestFirst, Direction::NewestLast],
        };
        directions
            .into_iter()
            .filter_map(|direction| {
                newest(&comparison.old, direction)
                    .filter(|at| comparison.fates[*at].block() == newest(&self.now, direction))
            })
            .collect()
    }
}

impl Comparison<'_> {
    pub fn has_losses(&self) -> bool {
        self.fates.iter().any(|fate| fate.is_loss())
    }

    /// If the block at `at` was reworded: the first line that differs, as it was and as it is in `now`.
    pub fn rewording(&self, at: usize, now: &Log) -> Option<(Span, Span)> {
        match self.fates[at] {
            Fate::Changed { was, is, .. } => Some((was, is)),
            // The entries are still there, but under another date.
            Fate::Removed { .. } if self.old.blocks[at].part == Part::Group => {
                Some((self.old.blocks[at].title, now.blocks[self.fates.get(at + 1)?.block()?].title))
            }
            _ => None,
        }
    }

    pub fn is_amended(&self, at: usize) -> bool {
        self.amendments.binary_search_by_key(&at, |(at, _)| *at).is_ok()
    }

    /// The positions of the blocks that an archive must take so that no word is lost.
    pub fn at_risk(&self) -> Vec<usize> {
        let mut is_redated = false;
        let is_at_risk = |at: &usize| {
            let (block, is_lost) = (&self.old.blocks[*at], self.fates[*at].is_loss());
            is_redated = if block.part == Part::Group { is_lost } else { is_redated && block.is_grouped };
            is_lost || is_redated
        };
        (0..self.fates.len()).filter(is_at_risk).collect()
    }

    /// The positions of the entries that are gone.
    pub fn removed(&self) -> Vec<usize> {
        let is_removed =
            |at: &usize| matches!(self.fates[*at], Fate::Removed { .. }) && self.old.blocks[*at].is_entry();
        (0..self.fates.len()).filter(is_removed).collect()
    }

    /// Entries that the same change put into another tracked file, or into the log's own archive, are not lost.
    fn excuse_moves(&mut self, file: &File, now: &Document, project: &Project) {
        if !self.has_losses() {
            return;
        }
        let archive = archive_of(&file.path);
        let receives = |other: &&File| {
            other.path != file.path && other.is_changed() && (other.is_tracked || other.path == archive)
        };
        let state_files = project
            .files
            .iter()
            .filter(receives)
            .filter_map(|other| Some((other.before().map(Arc::as_ref), other.now.as_deref()?)));
        // With a second or a broken Decisions heading, a bridge's decisions are still in the file.
        let is_misshapen = file.class.format == Format::Bridge
            && Bridge::parse(now)
                .sections
                .iter()
                .filter(|section| section.part == Some(bridge::Part::Decisions))
                .count()
                != 1;
        let others = std::iter::once_with(|| project.repository.other_changed_files())
            .flatten()
            .map(|other| (other.before.as_deref(), &*other.now));
        for (before, now) in is_misshapen.then_some((None, now)).into_iter().chain(state_files).chain(others) {
            let holds = |document: &Document| {
                let log = Log::read_as(document, self.old.format, self.old.policy)
                    .unwrap_or_else(|| Log::prose(document, self.old.policy));
                compare_some(&self.old, &log, Numbers::Fixed, self.fates.clone())
                    .into_iter()
                    .map(|fate| matches!(fate, Fate::Kept(_)))
                    .collect::<Vec<bool>>()
            };
            let has = holds(now);
            // What the other file already had did not move there.
            let had =
                before.filter(|_| has.contains(&true) && file.past.parents.len() == 1).map(holds).unwrap_or_default();
            for at in (0..has.len())
                .filter(|at| has[*at] && (had.get(*at) != Some(&true) || self.old.blocks[*at].part == Part::Group))
            {
                self.fates[at] = Fate::Excused;
            }
            if !self.has_losses() {
                break;
            }
        }
    }

    /// Undoing an uncommitted rewording changes an entry too, but it is the repair that was asked for.
    fn excuse_restorations(&mut self, file: &File, now: &Log) {
        let Some(committed) =
            file.past.committed.as_deref().filter(|_| self.has_losses()).and_then(|committed| read(committed, file))
        else {
            return;
        };
        for pair in
            compare(&committed, &self.old, Numbers::Fixed).into_iter().zip(compare(&committed, now, Numbers::Fixed))
        {
            if let (Fate::Changed { block, .. }, restored @ Fate::Kept(_)) = pair {
                self.fates[block] = restored;
            }
        }
    }

    /// What the merge base had and another branch already dropped or edited is that branch's doing, not the merge's.
    fn excuse_what_a_branch_dropped(&mut self, file: &File, parent: &Arc<Document>) {
        let Some(ancestor) =
            file.past.ancestor.as_deref().filter(|_| self.has_losses()).and_then(|ancestor| read(ancestor, file))
        else {
            return;
        };
        let in_ancestor = compare_some(&self.old, &ancestor, Numbers::Fixed, self.fates.clone());
        for other in
            file.past.parents.iter().filter(|other| !Arc::ptr_eq(other, parent)).filter_map(|other| read(other, file))
        {
            for (at, fate) in compare(&self.old, &other, Numbers::Renumbered).into_iter().enumerate() {
                // A branch that only edited an entry does not license dropping it.
                let covers = matches!(
                    (fate, self.fates[at]),
                    (Fate::Removed { .. }, _) | (Fate::Changed { .. }, Fate::Changed { .. })
                );
                if covers && matches!(in_ancestor[at], Fate::Kept(_)) {
                    self.fates[at] = Fate::Excused;
                }
            }
        }
    }
}
