//! Secrets that stand apart from their name: in another argument, attribute, line or table row.

use super::label::{Label, Tie};
use super::naming::Naming;
use super::nearby;
use super::shape::{self, Strength};
use crate::source::{Span, line_end, lines_in};

/// The text from the value on, if `after`, which follows a label, puts the value in a place of its own.
pub(super) fn value_elsewhere<'a>(after: &'a str, before: &str) -> Option<&'a str> {
    let is_tag = || {
        before.trim_end_matches(|letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter)).ends_with('<')
    };
    let is_call = || {
        before
            .trim_end_matches(|letter: char| letter.is_ascii_alphanumeric() || "_-'\"".contains(letter))
            .ends_with('(')
    };
    let next = after.trim_start_matches(['"', '\'']);
    match next.as_bytes().first()? {
        b'>' if is_tag() => Some(&next[1..]),
        b',' if is_call() && next.len() < after.len() => {
            Some(next[1..].trim_start()).filter(|argument| argument.starts_with(['"', '\'']))
        }
        b':' => next[1..]
            .trim_start_matches(['*', ' ', '\r'])
            .strip_prefix('\n')?
            .trim_start()
            .strip_prefix("```")?
            .split_once('\n')
            .map(|(_, fenced)| fenced),
        _ => ["value=", "value:", "--body "].iter().find_map(|word| next.trim_start().strip_prefix(word)),
    }
}

/// The secrets in the column whose heading holds the label at `found`, if there is one.
pub(super) fn in_column(text: &str, found: Span, label: Label) -> Vec<Span> {
    const LONGEST_HEADING: usize = 24;
    let after = &text[found.end..text.floor_char_boundary(found.end + 200)];
    let cell_end = after.bytes().take(LONGEST_HEADING).take_while(|byte| *byte != b'\n').position(|byte| byte == b'|');
    let Some(cell_end) = cell_end else { return Vec::new() };
    let before = &text[text.ceil_char_boundary(found.start.saturating_sub(200))..found.start];
    let (row, rest_of_cell) = (before.rsplit('\n').next().unwrap_or(before), &after[..cell_end]);
    let mut rows = lines_in(text, Span::new(found.end + line_end(after, 0), text.len()))
        .map(|line| line.text)
        .take_while(|line| line.contains('|'));
    // "Password (prod)" holds passwords, and "Password policy" does not.
    let heads_it = !rest_of_cell
        .split(['(', '/'])
        .next()
        .unwrap_or_default()
        .contains(|letter: char| letter.is_ascii_alphabetic());
    if !heads_it || !after.contains('\n') || !rows.next().is_some_and(|rule| rule.contains("--")) {
        return Vec::new();
    }
    let is_bare = !row.ends_with(|letter: char| letter.is_ascii_alphanumeric());
    let naming = Naming { label, name: &text[found], is_bare, before: row, tie: Tie::Colon, quoted: false };
    let is_secret = |value: &str| match label {
        Label::Login if text[..Span::of(value, text).start].trim_end_matches('`').ends_with(" / ") => {
            shape::strength(value).is_some()
        }
        Label::Login => shape::strength(value) == Some(Strength::Symbolic),
        Label::Pass => is_bare && shape::strength(value).is_some(),
        Label::Key if is_bare && value.len() >= 24 && value.chars().all(char::is_alphanumeric) => {
            Naming { label: Label::Token, ..naming }.makes_secret(value)
        }
        _ => naming.makes_secret(value) || (label == Label::Password && shape::strength(value).is_some()),
    };
    let cells = rows.filter_map(|line| line.split('|').nth(row.matches('|').count()));
    let values = cells.filter_map(|cell| {
        let cell = cell.rsplit(" / ").next().unwrap_or(cell);
        Some(nearby::bare(cell.split_whitespace().next()?.trim_matches('`')))
    });
    values.filter(|value| is_secret(value)).map(|value| Span::of(value, text)).collect()
}
