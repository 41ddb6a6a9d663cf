//! Finds what became of each block of a log.
//!
//! Cheap tests settle most blocks: equal text, then equal words. Only the rest is searched for line by line.

use std::hash::Hash;

use foldhash::HashMap;

use super::pool::{Pool, SoughtEntry};
use super::words::{self, Free, mix};
use super::{Log, Role};
use crate::kind::Kind;
use crate::source::{Span, line_end, line_start};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    /// Every word survives, in the new block of this index.
    Kept(usize),
    /// Most of it survives in `block`. `was` is the first old line that does not, and `is` stands in its place.
    Changed { block: usize, was: Span, is: Span },
    /// Most of it is gone. What is left, or what took its heading, is in `remnant`.
    Removed { remnant: Option<usize> },
    /// Not found, and free to go: a standing section, or an entry that moved to another file.
    Excused,
}

impl Fate {
    pub fn block(self) -> Option<usize> {
        match self {
            Fate::Kept(block) | Fate::Changed { block, .. } => Some(block),
            _ => None,
        }
    }

    pub fn is_loss(self) -> bool {
        matches!(self, Fate::Changed { .. } | Fate::Removed { .. })
    }
}

const GONE: Fate = Fate::Removed { remnant: None };

/// The fate in `new` of each block of `old`. In a merge, an entry's number may have changed.
pub(crate) fn compare(old: &Log, new: &Log, is_merge: bool) -> Vec<Fate> {
    compare_some(old, new, is_merge, vec![GONE; old.blocks.len()])
}

pub(crate) fn all_survive(old: &Log, new: &Log) -> bool {
    !compare(old, new, false).into_iter().any(Fate::is_loss)
}

/// As `compare`, for just those blocks whose fate is a loss so far.
pub(super) fn compare_some(old: &Log, new: &Log, is_merge: bool, fates: Vec<Fate>) -> Vec<Fate> {
    let fates = fates.into_iter().map(|fate| if fate.is_loss() { GONE } else { Fate::Excused }).collect();
    let mut matcher = Matcher { old, new, fates, taken: vec![false; new.blocks.len()] };
    matcher.match_ends();
    matcher.match_by(|log, at| log.content(at));
    matcher.match_extended();
    if matcher.has_open_questions() {
        matcher.match_by(|log, at| {
            let mut words = Vec::new();
            words::read(log.content(at), &[], Free::Nothing, &mut words);
            words.iter().fold(0, |hash, word| mix(hash, word.hash.into()))
        });
    }
    if matcher.has_open_questions() {
        matcher.search(is_merge);
    }
    matcher.excuse();
    matcher.fates
}

struct Matcher<'a> {
    old: &'a Log<'a>,
    new: &'a Log<'a>,
    fates: Vec<Fate>,
    taken: Vec<bool>,
}

impl<'a> Matcher<'a> {
    fn unmatched(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.fates.len()).filter(|at| self.fates[*at] == GONE)
    }

    fn untaken(&self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.taken.len()).filter(|at| !self.taken[*at])
    }

    fn has_open_questions(&self) -> bool {
        self.unmatched().any(|at| self.old.blocks[at].role != Role::Standing) && self.untaken().next().is_some()
    }

    fn keep(&mut self, old: usize, new: usize) {
        (self.fates[old], self.taken[new]) = (Fate::Kept(new), true);
    }

    /// Pairs equal blocks from each end, which settles an everyday change and keeps twins in their places.
    fn match_ends(&mut self) {
        let is_equal = |(old, new): &(usize, usize)| self.old.content(*old) == self.new.content(*new);
        let front: Vec<(usize, usize)> = self.unmatched().zip(self.untaken()).take_while(is_equal).collect();
        front.into_iter().for_each(|(old, new)| self.keep(old, new));
        let is_equal = |(old, new): &(usize, usize)| self.old.content(*old) == self.new.content(*new);
        let back: Vec<(usize, usize)> = self.unmatched().rev().zip(self.untaken().rev()).take_while(is_equal).collect();
        back.into_iter().for_each(|(old, new)| self.keep(old, new));
    }

    /// Pairs blocks that have the same key. Each new block stands for one old block only.
    fn match_by<K: Hash + Eq>(&mut self, key: impl Fn(&'a Log<'a>, usize) -> K) {
        let unmatched: Vec<usize> = self.unmatched().collect();
        if unmatched.is_empty() {
            return;
        }
        let mut waiting: HashMap<K, Vec<usize>> = HashMap::default();
        for at in self.untaken().rev() {
            waiting.entry(key(self.new, at)).or_default().push(at);
        }
        for old in unmatched {
            if let Some(new) = waiting.get_mut(&key(self.old, old)).and_then(Vec::pop) {
                self.keep(old, new);
            }
        }
    }

    /// Pairs blocks that stand where they stood and only gained text at the ends of lines, or after the last.
    /// A longer block could also hold another old entry, so this counts only if it settles every entry.
    fn match_extended(&mut self) {
        let extends = |old: &str, new: &str| {
            let mut new_lines = new.lines();
            old.lines().all(|line| {
                new_lines
                    .next()
                    .and_then(|longer| longer.strip_prefix(line.trim_end()))
                    .is_some_and(|added| !added.starts_with(char::is_alphanumeric))
            })
        };
        let (mut pairs, mut next) = (Vec::new(), 0);
        for (at, fate) in self.fates.iter().enumerate() {
            let mut nearby = (next..self.taken.len()).take(8).take_while(|new| !self.taken[*new]);
            match (
                fate.block(),
                (*fate == GONE).then(|| nearby.find(|new| extends(self.old.content(at), self.new.content(*new)))),
            ) {
                (Some(block), _) => next = next.max(block + 1),
                (_, Some(Some(new))) => next = pairs.push_mut((at, new)).1 + 1,
                (_, Some(None)) if self.old.blocks[at].role != Role::Standing => return,
                _ => {}
            }
        }
        pairs.into_iter().for_each(|(old, new)| self.keep(old, new));
    }

    fn wanted(&self, at: usize, is_merge: bool) -> SoughtEntry<'a> {
        let text = self.old.content(at);
        // A secret may be replaced by anything.
        let secrets: Vec<Span> = self.old.document.scanner().scan(text).iter().map(|secret| secret.span).collect();
        let mut words = Vec::new();
        words::read(
            text,
            &secrets,
            if matches!(self.old.kind, Kind::Decisions | Kind::Log) { Free::AnyStatus } else { Free::OpenStatus },
            &mut words,
        );
        let has_digit = |word: &words::Word| {
            text[word.offset as usize..]
                .trim_start_matches(char::is_alphabetic)
                .starts_with(|letter: char| letter.is_ascii_digit())
        };
        let may_be_renumbered =
            is_merge && (self.old.blocks[at].number.is_some() || self.old.blocks[at].date.is_none());
        let wildcard = words.iter().take(3).position(has_digit).filter(|_| may_be_renumbered);
        SoughtEntry { text, words, wildcard }
    }

    fn search(&mut self, is_merge: bool) {
        let mut pool = Pool::new(self.new, self.untaken());
        let mut partial = Vec::new();
        let mut next_block = 0;
        for at in 0..self.fates.len() {
            if self.fates[at] == GONE && self.old.blocks[at].role != Role::Standing {
                let wanted = self.wanted(at, is_merge);
                // Most entries stand where they stood, which spares a search.
                let in_place = pool.slot_from(next_block);
                let found = in_place.filter(|slot| pool.claim(&wanted, *slot).is_ok());
                let mut slots = if found.is_none() { pool.candidates(&wanted) } else { Vec::new() };
                slots.extend(in_place);
                slots.dedup();
                match found.or_else(|| {
                    slots.iter().copied().find(|slot| Some(*slot) != in_place && pool.claim(&wanted, *slot).is_ok())
                }) {
                    Some(slot) => self.fates[at] = Fate::Kept(pool.block(slot)),
                    None => {
                        let survivors = |slot: &usize| pool.surviving_pairs(&wanted, *slot).iter().flatten().count();
                        let best =
                            slots.iter().rev().map(|slot| (survivors(slot), *slot)).max_by_key(|(count, _)| *count);
                        partial.extend(best.map(|(count, slot)| (count * 1000 / wanted.words.len().max(1), at, slot)));
                    }
                }
            }
            next_block = self.fates[at].block().map_or(next_block, |block| block + 1);
        }
        // The likeliest pairs go first, so that boilerplate does not make one edited block stand for several entries.
        partial.sort_by_key(|(share, at, _)| (std::cmp::Reverse(*share), *at));
        for (_, at, slot) in partial {
            self.fates[at] = self.judge(&mut pool, at, &self.wanted(at, is_merge), slot);
        }
    }

    /// Whether an entry that did not survive whole was changed or removed.
    fn judge(&self, pool: &mut Pool, at: usize, wanted: &SoughtEntry, slot: usize) -> Fate {
        let block = pool.block(slot);
        let Err(missing) = pool.claim(wanted, slot) else { return Fate::Kept(block) };
        let pairs = pool.surviving_pairs(wanted, slot);
        let share = |pairs: &[Option<usize>]| {
            if pairs.is_empty() { 100 } else { pairs.iter().flatten().count() * 100 / pairs.len() }
        };
        let heading =
            wanted.lines().next().filter(|_| self.old.blocks[at].has_heading).map_or(0, |line| line.len() - 1);
        let (whole, title, body) =
            (share(&pairs), share(&pairs[..heading]), share(pairs.get(heading + 1..).unwrap_or_default()));
        let is_mostly_gone =
            pairs.is_empty() || whole < if heading == 0 { 40 } else { 50 } || body < 20 || (title < 100 && body < 70);
        // In a few words, one edit breaks most pairs.
        let short = wanted.words.get(heading + 1..).filter(|body| heading > 0 && title == 100 && body.len() <= 12);
        // Log lines repeat, so one from another day is another entry.
        let days = self.old.blocks[at].date.zip(self.new.blocks[block].date);
        let is_another_day = heading == 0 && days.is_some_and(|(old, new)| old.day != new.day);
        if (is_mostly_gone || is_another_day) && short.is_none_or(|body| pool.share_present(body, slot) < 50) {
            return Fate::Removed { remnant: Some(block).filter(|_| heading > 0 && title == 100) };
        }
        pool.claim_positions(pairs.iter().flatten().copied());
        if self.old.is_json() || self.new.is_json() {
            return Fate::Changed { block, was: self.old.blocks[at].title, is: self.new.blocks[block].title };
        }
        let line_at = |log: &Log, block: usize, offset: usize| {
            let offset = Span::of(log.content(block), log.text()).start + offset;
            Span::new(line_start(log.text(), offset), line_end(log.text(), offset)).trimmed(log.text())
        };
        let trace = pairs.get(missing.start..missing.end - 1).unwrap_or_default().iter().flatten().next();
        let is =
            trace.map_or(self.new.blocks[block].title, |position| line_at(self.new, block, pool.offset(*position)));
        Fate::Changed { block, was: line_at(self.old, at, wanted.words[missing.start].offset as usize), is }
    }

    fn excuse(&mut self) {
        let groups: HashMap<&str, usize> = self
            .new
            .blocks
            .iter()
            .enumerate()
            .filter(|(_, block)| block.role == Role::Group)
            .map(|(at, _)| (self.new.content(at), at))
            .collect();
        for (at, block) in self.old.blocks.iter().enumerate() {
            self.fates[at] = match (block.role, self.fates[at]) {
                (_, fate) if !fate.is_loss() => fate,
                (Role::Standing, _) => Fate::Excused,
                (Role::Doubtful, Fate::Changed { block, .. } | Fate::Removed { remnant: Some(block) }) => {
                    Fate::Kept(block)
                }
                // Two headings for one day may be folded into one. Another day's heading is no edit of this one.
                (Role::Group, _) => groups.get(self.old.content(at)).map_or(GONE, |block| Fate::Kept(*block)),
                _ if !self.old.content(at).contains(char::is_alphanumeric) => Fate::Excused,
                (_, fate) => fate,
            };
        }
    }
}
