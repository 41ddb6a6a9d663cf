//! Puts old entries back into a log, beside whatever was written since.

use std::ops::Range;

use super::change::{Comparison, LogChange};
use super::compare::Fate;
use crate::convention::{Direction, Format};
use crate::diagnostic::Edit;
use crate::model::bridge::is_nothing;
use crate::model::log::segment::json;
use crate::model::log::{Log, Part};
use crate::source::{Span, gap_before, line_start};

impl Log<'_> {
    /// Inserts whole blocks at `offset`, adding only the line ends that keep them apart from their neighbours.
    pub fn insertion(&self, offset: usize, blocks: &str, has_heading: bool) -> Edit {
        let text = self.text();
        let starts_blank = blocks.starts_with(['\n', '\r']);
        let follows = &text[offset..];
        let wants_blank_after = follows.starts_with('#') || (has_heading && !follows.starts_with(['\n', '\r']));
        let after = if follows.is_empty() { "" } else { gap_before(blocks, blocks.len(), wants_blank_after) };
        Edit::insert(offset, format!("{}{blocks}{after}", gap_before(text, offset, has_heading && !starts_blank)))
    }
}

impl LogChange<'_> {
    /// The edits that bring back the old blocks that `wanted` picks, in the old order.
    pub fn restore(&self, comparison: &Comparison, wanted: impl Fn(usize) -> bool) -> Vec<Edit> {
        let (old, fates) = (&comparison.old, &comparison.fates);
        let mut runs: Vec<Range<usize>> = Vec::new();
        for at in (0..fates.len()).filter(|at| wanted(*at)) {
            let is_gone = |at: usize| matches!(fates[at], Fate::Removed { remnant: None });
            let is_listed_apart = |at: usize| {
                old.format == Format::Json
                    && old.text()[old.blocks[at - 1].span.end..old.blocks[at].span.start].contains(']')
            };
            match runs.last_mut() {
                // Entries that return to a group which is still there must not take the next group with them.
                Some(run)
                    if run.end == at
                        && is_gone(at)
                        && is_gone(at - 1)
                        && !is_listed_apart(at)
                        && (old.blocks[at].is_grouped || !old.blocks[run.start].is_grouped) =>
                {
                    run.end += 1
                }
                _ => runs.push(at..at + 1),
            }
        }
        let placed = |at: usize| fates[at].block().filter(|_| old.blocks[at].part != Part::Standing);
        let anchors: Vec<(usize, usize)> = (0..fates.len()).filter_map(|at| Some((at, placed(at)?))).collect();
        let placing = Placing {
            now: &self.now,
            old,
            added: self.added(),
            direction: self.likely_direction(),
            units: self.now.units(),
        };
        let mut edits: Vec<Edit> = Vec::new();
        for run in runs {
            let after = anchors.partition_point(|(at, _)| *at < run.start);
            let (above, below) =
                (after.checked_sub(1).map(|at| anchors[at].1), anchors.get(after).map(|(_, block)| *block));
            let mut edit = match fates[run.start] {
                _ if old.format == Format::Json => match placing.in_array(run, above) {
                    Some(edit) => edit,
                    None => return Vec::new(),
                },
                Fate::Changed { block, .. } | Fate::Removed { remnant: Some(block) } => {
                    placing.over_remnant(run.start, block).unwrap_or_else(|| placing.beside(run, block))
                }
                _ => placing.between(run, above, below),
            };
            if edits.last().is_some_and(|last| last.span == edit.span && last.text.ends_with("\n\n")) {
                edit.text = edit.text.trim_start_matches('\n').to_owned();
            }
            edits.push(edit);
        }
        // What could not be decoded cannot be written back.
        let is_garbled = old.document.source.defect.is_some()
            && edits.iter().any(|edit| edit.text.contains(char::REPLACEMENT_CHARACTER));
        if is_garbled { Vec::new() } else { edits }
    }
}

struct Placing<'a> {
    now: &'a Log<'a>,
    old: &'a Log<'a>,
    added: Vec<bool>,
    direction: Direction,
    units: Vec<Range<usize>>,
}

impl Placing<'_> {
    fn text(&self, run: &Range<usize>) -> String {
        self.old.document.redacted(self.old.span_of(run))
    }

    fn at(&self, offset: usize, run: &Range<usize>) -> Edit {
        self.now.insertion(offset, &self.text(run), self.old.blocks[run.start].has_heading)
    }

    fn before(&self, block: usize, run: &Range<usize>) -> Edit {
        if self.old.blocks[run.start].has_heading {
            return self.at(self.now.blocks[block].span.start, run);
        }
        let content = Span::new(self.old.blocks[run.start].span.start, self.old.content_end(run.end - 1));
        let is_followed = self.old.blocks.get(run.end).is_some_and(|next| !next.has_heading);
        self.now.insertion(
            self.now.blocks[block].span.start,
            &self.old.document.redacted(if is_followed { self.old.span_of(run) } else { content }),
            false,
        )
    }

    /// After `block`, with the blank lines that stood before the run.
    fn after(&self, block: usize, run: &Range<usize>) -> Edit {
        let start = self.old.blocks[run.start].span.start;
        let old_gap = Span::new(run.start.checked_sub(1).map_or(start, |above| self.old.content_end(above)), start);
        let new_gap = Span::new(self.now.content_end(block), self.now.blocks[block].span.end);
        if self.old.blocks[run.start].has_heading
            || (!new_gap.is_empty() && self.old.text()[old_gap] == self.now.text()[new_gap])
        {
            return self.at(new_gap.end, run);
        }
        let text = self.old.document.redacted(Span::new(old_gap.start, self.old.content_end(run.end - 1)));
        self.now.insertion(new_gap.start, &text, false)
    }

    /// On the older side of the block that took its place, which thus becomes a later entry.
    fn beside(&self, run: Range<usize>, block: usize) -> Edit {
        let is_older_below = self.direction == Direction::NewestFirst
            && !self.old.blocks[run.start].is_grouped
            && self.old.blocks[run.start].part != Part::Group;
        if is_older_below { self.after(block, &run) } else { self.before(block, &run) }
    }

    /// Replaces what is left of an entry that was only cut short.
    fn over_remnant(&self, at: usize, block: usize) -> Option<Edit> {
        let mut old_lines = self.old.content(at).lines().map(str::trim);
        let is_subset = self
            .now
            .content(block)
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .all(|line| old_lines.any(|old| old == line));
        let spans =
            (Span::of(self.old.content(at), self.old.text()), Span::of(self.now.content(block), self.now.text()));
        is_subset.then(|| Edit::replace(spans.1, self.old.document.redacted(spans.0)))
    }

    /// Between the blocks that hold its old neighbours, on the older side of any entry added there.
    fn between(&self, run: Range<usize>, above: Option<usize>, below: Option<usize>) -> Edit {
        let first = &self.old.blocks[run.start];
        let end_of_unit = |block: usize| {
            (block + 1..self.now.blocks.len())
                .take_while(|at| self.now.blocks[*at].is_grouped && self.added[*at])
                .last()
                .unwrap_or(block)
        };
        match (self.direction, above, below) {
            (_, Some(above), _) if first.is_grouped => self.after(above, &run),
            // A heading whose entries are still there goes back over them.
            (_, _, Some(below)) if self.old.blocks.get(run.end).is_some_and(|next| next.is_grouped) => {
                self.before(below, &run)
            }
            (Direction::NewestFirst, _, Some(below)) => self.before(below, &run),
            (Direction::NewestLast, Some(above), _) => self.after(end_of_unit(above), &run),
            (Direction::NewestFirst, _, None) if !self.units.is_empty() => {
                self.after(self.units[self.units.len() - 1].end - 1, &run)
            }
            (Direction::NewestLast, None, _) if !self.units.is_empty() => self.before(self.units[0].start, &run),
            _ => self.in_empty_log(&run),
        }
    }

    fn in_empty_log(&self, run: &Range<usize>) -> Edit {
        let text = self.now.text();
        let placeholder =
            self.now.blocks.iter().map(|block| block.span.trimmed(text)).find(|span| is_nothing(&text[*span]));
        match (placeholder, self.now.blocks.len()) {
            (Some(span), _) => Edit::replace(span, self.text(run).trim_end()),
            (None, 0) => self.at(self.now.span.end, run),
            (None, _) if text[self.now.span].trim().is_empty() => {
                self.now.insertion(self.now.span.start, &format!("{}\n", self.text(run).trim_end()), false)
            }
            (None, count) => self.after(count - 1, run),
        }
    }

    /// Into the array of the same key. `None` if that is gone.
    fn in_array(&self, run: Range<usize>, above: Option<usize>) -> Option<Edit> {
        let start = self.old.blocks[run.start].span.start;
        let (old_root, root) = (&self.old.document.json().ok()?.root, &self.now.document.json().ok()?.root);
        let (key, _) = json::lists(old_root).into_iter().find(|(_, list)| list.span.contains(start))?;
        let list = if key.is_empty() { root } else { root.get(key)? };
        let indent = &self.old.text()[line_start(self.old.text(), start)..start];
        let gap = if indent.trim().is_empty() { format!("\n{indent}") } else { " ".to_owned() };
        let above = above.map(|above| self.now.blocks[above].span).filter(|span| list.span.overlaps(*span));
        Some(match (above, list.list()?.first()) {
            (Some(above), _) => Edit::insert(above.end, format!(",{gap}{}", self.text(&run))),
            (None, Some(first)) => Edit::insert(first.span.start, format!("{},{gap}", self.text(&run))),
            (None, None) => Edit::insert(list.span.start + 1, format!("{gap}{}", self.text(&run))),
        })
    }
}
