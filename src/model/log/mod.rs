//! Append-only logs: their entries, and what became of each one in a later version.

mod change;
mod compare;
mod heads;
mod index;
mod label;
pub(crate) mod merge;
mod parse;
mod pool;
mod restore;
#[cfg(test)]
mod tests;
mod words;

pub(crate) use change::{Comparison, LogChange};
pub(crate) use compare::{Fate, all_survive, compare};
pub(super) use parse::Cut;
pub(crate) use restore::gap_before;

use super::Document;
use crate::kind::Kind;
use crate::source::{Span, line_end};
use crate::time::Dated;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    /// The preamble, or a section that is kept up to date. It may change freely.
    Standing,
    /// A date heading over several entries.
    Group,
    Entry,
    /// An unlabelled section among a progress log's entries. It may be edited, but not dropped.
    Doubtful,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Block {
    /// With the blank lines that follow it.
    pub span: Span,
    /// Its heading's text, or its first line.
    pub title: Span,
    pub role: Role,
    pub has_heading: bool,
    /// Whether it is under a group's heading.
    pub is_grouped: bool,
    pub date: Option<Dated>,
    /// As in "Session 12" or "ADR-007".
    pub number: Option<u32>,
}

impl Block {
    fn new(span: Span, title: Span, role: Role) -> Self {
        Self { span, title, role, has_heading: false, is_grouped: false, date: None, number: None }
    }

    pub fn is_entry(&self) -> bool {
        matches!(self.role, Role::Entry | Role::Doubtful)
    }

    /// Whether it is newer than `other`, where dates or numbers tell.
    pub fn order(&self, other: &Block) -> Option<std::cmp::Ordering> {
        let by_date = self.date.zip(other.date).and_then(|(a, b)| match (a.day.cmp(&b.day), a.time.zip(b.time)) {
            (std::cmp::Ordering::Equal, times) => times.map(|(a, b)| a.cmp(&b)),
            (_, _) if a.day == 0 || b.day == 0 => None,
            (order, _) => Some(order),
        });
        by_date
            .filter(|order| order.is_ne())
            .or_else(|| Some(self.number?.cmp(&other.number?)))
            .filter(|order| order.is_ne())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Direction {
    NewestFirst,
    NewestLast,
}

impl Direction {
    /// The convention for `progress.md` is to prepend. Other logs are mostly appended to.
    pub fn usual_for(path: &str) -> Self {
        if crate::kind::file_name(path).eq_ignore_ascii_case("progress.md") {
            Self::NewestFirst
        } else {
            Self::NewestLast
        }
    }
}

pub(crate) struct Log<'a> {
    pub document: &'a Document,
    kind: Kind,
    /// The part of the document that is the log.
    pub span: Span,
    /// In order. In Markdown they cover `span` without gaps.
    pub blocks: Vec<Block>,
    /// For JSON, each entry's keys and values as lines, so that escapes and layout do not matter.
    plain: Option<Vec<String>>,
    /// How many top-level sections are about a topic, not a time.
    topics: usize,
}

impl<'a> Log<'a> {
    /// A log without blocks, whatever the document holds.
    pub fn empty(document: &'a Document) -> Self {
        Self { blocks: Vec::new(), ..Self::whole(document) }
    }

    /// The document as a single entry.
    pub fn whole(document: &'a Document) -> Self {
        let span = Span::whole(document.text());
        Self {
            document,
            kind: Kind::Handoff,
            span,
            blocks: vec![Block::new(span, span.first_line(document.text()), Role::Entry)],
            plain: None,
            topics: 0,
        }
    }

    pub fn text(&self) -> &'a str {
        self.document.text()
    }

    pub fn is_json(&self) -> bool {
        self.plain.is_some()
    }

    /// What the block at `at` says, without the white space around it.
    fn content(&self, at: usize) -> &str {
        self.plain.as_ref().map_or_else(|| self.text()[self.blocks[at].span].trim(), |plain| &plain[at])
    }

    /// The offset after the last line of the block that has text on it.
    pub fn content_end(&self, at: usize) -> usize {
        let span = self.blocks[at].span;
        line_end(self.text(), span.trimmed(self.text()).end).min(span.end)
    }

    /// Whether any entry is dated or numbered.
    pub fn has_labels(&self) -> bool {
        self.blocks.iter().any(|block| block.date.is_some() || block.number.is_some())
    }

    /// Whether the block at `at` has a heading that neither dates it nor names a standing section.
    pub fn is_unlabelled(&self, at: usize) -> bool {
        let block = &self.blocks[at];
        let is_section = self.text()[block.span].starts_with("## ");
        is_section
            && label::of_heading(&self.text()[block.title]).is_none()
            && !label::is_standing(&self.text()[block.title])
    }

    /// The entries that move as one, as ranges of blocks: a group with all under it, or an entry outside any group.
    pub fn units(&self) -> Vec<std::ops::Range<usize>> {
        let mut units: Vec<std::ops::Range<usize>> = Vec::new();
        for (at, block) in self.blocks.iter().enumerate() {
            match units.last_mut() {
                Some(unit) if unit.end == at && (block.is_grouped || block.role == Role::Doubtful) => unit.end += 1,
                _ if block.role != Role::Standing => units.push(at..at + 1),
                _ => {}
            }
        }
        units
    }

    pub fn span_of(&self, blocks: &std::ops::Range<usize>) -> Span {
        Span::new(self.blocks[blocks.start].span.start, self.blocks[blocks.end - 1].span.end)
    }

    /// The order that the entries clearly follow, or else the one that the preamble asks for.
    pub fn direction(&self) -> Option<Direction> {
        let heads =
            || self.blocks.iter().filter(|block| matches!(block.role, Role::Entry | Role::Group) && !block.is_grouped);
        let (mut rising, mut falling) = (0, 0);
        for order in heads().zip(heads().skip(1)).filter_map(|(above, below)| below.order(above)) {
            if order.is_gt() { rising += 1 } else { falling += 1 }
        }
        match (rising, falling) {
            _ if rising > 2 * falling => Some(Direction::NewestLast),
            _ if falling > 2 * rising => Some(Direction::NewestFirst),
            (0, 0) => {
                let preamble = self
                    .blocks
                    .first()
                    .filter(|block| block.role == Role::Standing)
                    .map(|block| self.text()[block.span].to_lowercase())?;
                ["newest first", "newest at the top", "most recent first", "prepend"]
                    .iter()
                    .any(|words| preamble.contains(words))
                    .then_some(Direction::NewestFirst)
            }
            _ => None,
        }
    }

    /// Whether it is neither entries nor topical sections, so that nothing can be said about its history.
    pub fn is_shapeless(&self) -> bool {
        self.topics == 0
            && !self.blocks.iter().any(Block::is_entry)
            && self
                .text()
                .lines()
                .filter(|line| line.contains(char::is_alphanumeric) && !line.starts_with('#'))
                .nth(2)
                .is_some()
    }

    /// Whether this progress file is mostly topical sections, which are rewritten by design.
    pub fn is_status_page(&self) -> bool {
        let entries = || self.blocks.iter().filter(|block| block.role == Role::Entry);
        let (count, size) = (entries().count(), entries().map(|block| block.span.len()).sum::<usize>());
        let headed = entries().filter(|block| block.has_heading).count();
        match self.topics {
            0 => count == 0 && self.text()[self.span].lines().filter(|line| !line.trim().is_empty()).count() > 6,
            topics => {
                !(size * 2 >= self.span.len() && (count * 2 >= topics || size * 4 >= self.span.len() * 3)
                    || headed >= topics
                    || (count >= 3 * topics && size * 4 >= self.span.len()))
            }
        }
    }
}
