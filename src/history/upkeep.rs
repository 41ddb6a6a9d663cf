//! Tells upkeep, which leaves an entry's facts alone, from rewording.
//!
//! Each old line that is no longer there must have a reason. Either it was never a record (a Next list, an open box),
//! or a new line is the same but for a misspelling, a placeholder, a label in a heading, or a name that was renamed.

use std::cmp::Reverse;

use foldhash::HashSet;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use crate::model::log::segment::vocabulary;
use crate::same::words::{self, Free};
use crate::syntax::markdown::{after_list_marker, atx_title};

/// Pairing lines is quadratic. An entry with more changed lines than this was rewritten.
const MOST_CHANGED_LINES: usize = 200;
const TWINS_TRIED: usize = 3;
const MOST_WORDS_OF_A_LINE: usize = 500;
/// In a shorter word, one letter often makes another word: `now`, `not`.
const SHORTEST_MISSPELLING: usize = 5;

/// In order of how much is changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Upkeep {
    /// Struck text has its correction beside it, which is free.
    Struck,
    Label,
    Placeholder,
    Outlook,
    Spelling,
    Rename,
}

/// Whether the change gives what was called the first name the second.
pub(super) type IsRenamed<'a> = &'a dyn Fn(&str, &str) -> bool;

struct Line<'a> {
    text: &'a str,
    hashes: Vec<u32>,
    offsets: Vec<usize>,
}

impl<'a> Line<'a> {
    fn read(text: &'a str) -> Self {
        let mut found = Vec::new();
        words::read(text, &[], Free::Nothing, &mut found);
        let (hashes, offsets) = found.iter().map(|word| (word.hash, word.offset as usize)).unzip();
        Self { text, hashes, offsets }
    }

    fn word(&self, at: usize) -> &'a str {
        words::first(&self.text[self.offsets[at]..])
    }

    /// The text of these words, with what joins them.
    fn phrase(&self, words: std::ops::Range<usize>) -> &'a str {
        let Some(last) = words.clone().last() else { return "" };
        let end = self.offsets[last] + self.word(last).len();
        self.text.get(self.offsets[words.start]..end).unwrap_or_default()
    }
}

/// What was done to the entry `old` to make it `new`, if it was all upkeep.
pub(super) fn between(old: &str, new: &str, has_heading: bool, is_renamed: IsRenamed) -> Option<Upkeep> {
    let (old, new): (Vec<Line>, Vec<Line>) =
        (old.lines().map(Line::read).collect(), new.lines().map(Line::read).collect());
    let [had, has] = [&old, &new].map(|lines| lines.iter().map(|line| &line.hashes[..]).collect::<HashSet<_>>());
    let mut fresh: Vec<&Line> =
        new.iter().filter(|line| !had.contains(&line.hashes[..])).take(MOST_CHANGED_LINES).collect();
    let heading_end = old.iter().position(|line| !line.hashes.is_empty()).filter(|_| has_heading);
    let (mut upkeep, mut is_under_outlook, mut changed) = (None, false, 0);
    for (at, line) in old.iter().enumerate().filter(|(_, line)| !line.hashes.is_empty()) {
        let is_heading = Some(at) == heading_end;
        // A paragraph after a Next list is no part of it.
        let is_item = |line: &Line| after_list_marker(line.text.trim()).is_some();
        if at > 1 && old[at - 1].text.trim().is_empty() && is_item(&old[at - 2]) && !is_item(line) {
            is_under_outlook = false;
        }
        let is_outlook = !is_heading && is_outlook(line.text, &mut is_under_outlook);
        if has.contains(&line.hashes[..]) {
            continue;
        } else if is_outlook {
            upkeep = upkeep.max(Some(Upkeep::Outlook));
            continue;
        }
        changed += 1;
        let own: HashSet<&u32> = line.hashes.iter().collect();
        let likeness =
            |other: &Line| other.hashes.iter().take(MOST_WORDS_OF_A_LINE).filter(|hash| own.contains(hash)).count();
        if changed > MOST_CHANGED_LINES {
            return None;
        }
        // The most alike first, and of those the nearest in length.
        fresh.sort_by_cached_key(|other| (Reverse(likeness(other)), other.hashes.len().abs_diff(line.hashes.len())));
        let mut twins = fresh.iter().enumerate().take(TWINS_TRIED);
        let (twin, edit) = twins.find_map(|(at, twin)| Some((at, edit_of(line, twin, is_heading, is_renamed)?)))?;
        fresh.remove(twin);
        upkeep = upkeep.max(edit);
    }
    upkeep
}

/// Whether the line says what is still to come. A title that does so carries over to the lines under it.
fn is_outlook(line: &str, is_under_outlook: &mut bool) -> bool {
    let content = after_list_marker(line.trim()).unwrap_or(line.trim());
    let (label, value) = content.split_once([':', '：']).unwrap_or((content, ""));
    let title = atx_title(line.trim()).map(|(_, title)| title);
    let is_title = title.is_some() || (label.len() < content.len() && !value.contains(char::is_alphanumeric));
    let is_framed =
        [("**", "**"), ("[", "]")].iter().any(|(open, close)| content.starts_with(open) && content.ends_with(close));
    if is_title || is_framed {
        *is_under_outlook = vocabulary::looks_ahead(title.unwrap_or(label));
    }
    *is_under_outlook
        || content.starts_with("[ ]")
        || (!value.is_empty() && (vocabulary::looks_ahead(label) || vocabulary::holds_a_place(value)))
        || vocabulary::is_footer(line)
}

/// `None` if the line was reworded, and `Some(None)` if it only gained words at its end.
fn edit_of(old: &Line, new: &Line, is_heading: bool, is_renamed: IsRenamed) -> Option<Option<Upkeep>> {
    if new.hashes.starts_with(&old.hashes) {
        return Some(None);
    } else if old.hashes.len().max(new.hashes.len()) > MOST_WORDS_OF_A_LINE {
        return None;
    } else if is_heading && is_relabelled(old, new) {
        return Some(Some(Upkeep::Label));
    }
    let mut upkeep = None;
    for (tag, was, is) in
        capture_diff_slices(Algorithm::Myers, &old.hashes, &new.hashes).iter().map(|op| op.as_tag_tuple())
    {
        let (before, after) = (old.phrase(was.clone()), new.phrase(is.clone()));
        upkeep = upkeep.max(match tag {
            DiffTag::Equal => None,
            DiffTag::Insert if was.start == old.hashes.len() => None,
            DiffTag::Insert if follows_struck_text(&new.text[..new.offsets[is.start]]) => Some(Upkeep::Struck),
            _ if vocabulary::holds_a_place(before) => Some(Upkeep::Placeholder),
            DiffTag::Replace
                if was.len() == is.len()
                    && was.clone().zip(is).all(|(was, is)| is_misspelling(old.word(was), new.word(is))) =>
            {
                Some(Upkeep::Spelling)
            }
            DiffTag::Replace if is_name(old.text, old.offsets[was.start]) && is_renamed(before, after) => {
                Some(Upkeep::Rename)
            }
            _ => return None,
        });
    }
    Some(upkeep)
}

fn follows_struck_text(before: &str) -> bool {
    before.trim_end_matches([' ', '*', '`', '→', '(']).ends_with("~~") && before.matches("~~").count().is_multiple_of(2)
}

/// The heading lost no word but one such as "Latest", and denies nothing that it did not.
fn is_relabelled(old: &Line, new: &Line) -> bool {
    let only_in = |one: &Line<'_>, other: &Line<'_>, test: fn(&str) -> bool| {
        (0..one.hashes.len()).any(|at| !other.hashes.contains(&one.hashes[at]) && test(one.word(at)))
    };
    !only_in(old, new, |word| !vocabulary::is_label(word)) && !only_in(new, old, vocabulary::is_negation)
}

/// One letter is added, dropped, replaced or swapped, and it is not the first, which may turn the sense round.
fn is_misspelling(before: &str, after: &str) -> bool {
    let [before, after] = [before, after].map(str::to_lowercase);
    let is_word = |word: &str| word.chars().all(|letter| letter.is_alphabetic() && !crate::source::is_unspaced(letter));
    let is_hex = |word: &str| word.chars().all(|letter| letter.is_ascii_hexdigit());
    let is_swap = before.len() == after.len() && strsim::levenshtein(&before, &after) == 2;
    is_word(&before)
        && is_word(&after)
        && !is_hex(&before)
        && before.chars().next() == after.chars().next()
        && (is_swap || before.chars().count().max(after.chars().count()) >= SHORTEST_MISSPELLING)
        && strsim::damerau_levenshtein(&before, &after) == 1
}

/// Whether the word at `offset` is part of a path, an address or an identifier, and so no plain word or figure.
fn is_name(line: &str, offset: usize) -> bool {
    let start = line[..offset].rfind(' ').map_or(0, |space| space + 1);
    let run = line[start..].split(' ').next().unwrap_or_default().trim_end_matches(['.', ',', ')', ':', '*']);
    let has_hump = run.as_bytes().windows(2).any(|pair| pair[0].is_ascii_alphabetic() && pair[1].is_ascii_uppercase());
    let is_port = line[..start].trim_end().ends_with("port");
    is_port || (run.contains(char::is_alphabetic) && (has_hump || run.contains(['/', '\\', '_', '-', '.', '`', ':'])))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn upkeep(old: &str, new: &str) -> Option<Upkeep> {
        let entry =
            |body: &str| if body.starts_with("## ") { body.to_owned() } else { format!("## 2026-05-19 Mail\n{body}") };
        between(&entry(old), &entry(new), true, &|old, new| {
            ["server http", "Redis Postgres"].contains(&&*format!("{old} {new}"))
        })
    }

    #[test]
    fn each_kind_of_upkeep_is_named() {
        for (old, new, expected) in [
            ("- Sent teh remindrs", "- Sent the reminders", Upkeep::Spelling),
            ("| (pending) | Fix |", "| 9f9aa8c | Fix |", Upkeep::Placeholder),
            ("- Done\n### Next steps\n1. Add chat\n2. Add search", "- Done\n### Next steps\n1. Rest", Upkeep::Outlook),
            ("## Latest: Session 3", "## Session 3 (earlier)", Upkeep::Label),
            ("- Moved it to `src/server.ts`", "- Moved it to `src/http.ts`", Upkeep::Rename),
            ("- Codes have 6 letters", "- Codes have ~~6~~ 7 letters", Upkeep::Struck),
        ] {
            assert_eq!(upkeep(old, new), Some(expected), "{old}");
        }
    }

    #[test]
    fn a_changed_fact_is_no_upkeep() {
        for (old, new) in [
            ("- 11 passed, 3 failed", "- 14 passed, 0 failed"),
            ("- It is now safe", "- It is not safe"),
            ("- A typical case", "- A atypical case"),
            ("- Commit abcdeff", "- Commit abcdefa"),
            ("- Chose Redis for it", "- Chose Postgres for it"),
            ("- Deploys on Friday", "- Deploys never on Friday"),
            ("## Session 3: deploy failed", "## Session 3: deploy worked"),
            ("## Session 3: use mail", "## Session 3: do not use mail"),
            ("Next:\n- Chat\nResults:\n- 3 failed", "Next:\n- Chat\nResults:"),
            ("Next:\n- Chat\n\nThe migration failed.", "Next:\n- Chat\n\nThe migration worked."),
            ("- Next.js: too slow here", "- Next.js: fast enough"),
        ] {
            assert_eq!(upkeep(old, new), None, "{old}");
        }
    }
}
