//! Secrets that stand apart from their name: in another argument, attribute, line or table row.

use super::label::{Label, Tie};
use super::naming::Naming;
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

/// The secrets in the column that the label at `found` heads, if it heads one.
pub(super) fn in_column(text: &str, found: Span, label: Label) -> Vec<Span> {
    if !text[found.end..].trim_start_matches(['*', ' ']).starts_with('|') || label == Label::Login {
        return Vec::new();
    }
    let before = &text[text.ceil_char_boundary(found.start.saturating_sub(200))..found.start];
    let (row, line_rest) =
        (before.rsplit('\n').next().unwrap_or(before), &text[found.end..text.floor_char_boundary(found.end + 200)]);
    let mut rows = lines_in(text, Span::new(found.end + line_end(line_rest, 0), text.len()))
        .map(|line| line.text)
        .take_while(|line| line.starts_with('|'));
    if !line_rest.contains('\n') || !rows.next().is_some_and(|rule| rule.contains("--")) {
        return Vec::new();
    }
    let naming = Naming {
        label,
        name: &text[found],
        is_bare: true,
        is_short: found.len() <= 4,
        before: row,
        tie: Tie::Colon,
        quoted: false,
    };
    let cells =
        rows.filter_map(|line| line.split('|').nth(row.matches('|').count())).map(|cell| cell.trim().trim_matches('`'));
    cells.filter(|cell| naming.makes_secret(cell)).map(|cell| Span::of(cell, text)).collect()
}
