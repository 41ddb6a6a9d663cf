//! Values that are secrets because of the words around them: `NAME=value`, a label, a flag, a sentence.

use super::detached;
use super::label::{Label, Tie};
use super::naming::Naming;
use crate::source::{Span, starts_with_ignoring_case};

/// Words after a label that still name the secret itself, as in `API_KEY_PROD`.
const SUFFIXES: &[&str] =
    &["prod", "production", "staging", "stage", "dev", "live", "base", "value", "old", "new", "1", "2"];
const VERBS: &[&str] = &[
    "is", "was", "to", "now", "becomes", "remains", "still", "currently", "set", "reset", "changed", "rotated", "ist",
    "lautet", "est", "es", "é",
];
const QUOTES: [(char, char); 6] = [('`', '`'), ('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('「', '」')];

/// The secret that the label at `found` introduces.
pub(super) fn after_label(text: &str, found: Span, label: Label) -> Option<Span> {
    let window = &text[found.end..text.floor_char_boundary(found.end + 600)];
    if text[found].ends_with(|letter: char| letter.is_ascii())
        && window.starts_with(|letter: char| letter.is_ascii_alphabetic())
    {
        return None;
    }
    // Most labels end a line or a sentence.
    if window.starts_with(['\n', '\r', '.']) && !window.trim_start().starts_with("value") {
        return None;
    }
    let before = &text[text.ceil_char_boundary(found.start.saturating_sub(60))..found.start];
    let name = &text[found.start
        - before.bytes().rev().take_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte)).count()
        ..found.end];
    let line = |text: &'_ str| memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len());
    let (tie, rest) = detached::value_elsewhere(window, before)
        .map(|rest| (Tie::Assignment, rest))
        .or_else(|| tie(skip_suffix(&window[..line(window)]), name.starts_with("--")))?;
    let rest = &rest[..line(rest)];
    let rest = if label == Label::Login {
        rest.split_once(" / ").filter(|(user, _)| !user.trim().contains(' '))?.1
    } else {
        rest
    };
    let (value, quoted) = value(rest, before).filter(|(value, _)| value.len() >= 7)?;
    let naming =
        Naming { label, name, is_bare: name.len() == found.len(), is_short: found.len() <= 4, before, tie, quoted };
    naming.makes_secret(value).then(|| with_tail(text, Span::of(value, text), quoted, before))
}

/// A value must be masked whole, even if it holds a character that usually ends one.
fn with_tail(text: &str, mut span: Span, quoted: bool, before: &str) -> Span {
    let is_table = before.rsplit('\n').next().is_some_and(|line| line.contains('|'));
    while let [mark @ (b'\'' | b'"' | b'`' | b'|'), next, ..] = text.as_bytes()[span.end..]
        && !quoted
        && next.is_ascii_alphanumeric()
        && !(mark == b'|' && is_table)
    {
        let tail = text[span.end + 1..]
            .split(|letter: char| !letter.is_ascii_graphic() || "'\"`|".contains(letter))
            .next()
            .unwrap_or_default();
        span.end += 1 + tail.trim_end_matches(['.', ',', ';', ')']).len();
    }
    span
}

fn skip_suffix(rest: &str) -> &str {
    let Some(word) = rest.strip_prefix('_') else { return rest };
    let length = word.bytes().take_while(u8::is_ascii_alphanumeric).count();
    if SUFFIXES.iter().any(|suffix| word[..length].eq_ignore_ascii_case(suffix)) { &word[length..] } else { rest }
}

/// What stands between a label and its value, and the text after that.
fn tie(rest: &str, is_flag: bool) -> Option<(Tie, &str)> {
    let closed = rest.trim_start_matches(['*', '_', '`', '"', '\'', '\\', ']']);
    let mut next = closed.trim_start();
    if let Some((_, after)) = next
        .strip_prefix(['(', '（'])
        .and_then(|aside| aside.split_once([')', '）']))
        .filter(|(aside, _)| aside.len() < 30)
    {
        next = after.trim_start_matches(['*', ' ']);
    }
    if next.starts_with("==") || next.starts_with("::") {
        return None;
    }
    if let Some(value) = [":=", "=>", "="].iter().find_map(|sign| next.strip_prefix(sign)) {
        return Some((Tie::Assignment, value));
    }
    if let Some(value) = next.strip_prefix([':', '：', '|', '是', '为', '為', 'は', '는', '—', '→']) {
        return Some((Tie::Colon, value.trim_start_matches([':', '：'])));
    }
    if closed.len() == closed.trim_start().len() {
        return None;
    }
    if is_flag {
        return Some((Tie::Assignment, next));
    }
    // "the password for the staging database is now …"
    let has_object = ["for ", "of ", "on ", "has "].iter().any(|word| starts_with_ignoring_case(next, word));
    let mut after_verb = None;
    for word in next.split(' ').take(8) {
        let is_verb = VERBS.contains(&word.trim_end_matches(':')) || (has_object && word.ends_with(':'));
        if is_verb {
            after_verb = Some(&next[Span::of(word, next).end..]);
        } else if after_verb.is_some() || !has_object {
            break;
        }
    }
    Some(after_verb.map_or((Tie::Adjacent, next), |value| (Tie::Sentence, value)))
}

/// The value that `rest` starts with, and whether it is quoted.
fn value<'a>(rest: &'a str, before: &str) -> Option<(&'a str, bool)> {
    let mut rest = rest.trim_start();
    for _ in 0..2 {
        rest = rest.strip_prefix("**").or(rest.strip_prefix("__")).unwrap_or(rest).trim_start();
    }
    let unescaped = rest.strip_prefix('\\').unwrap_or(rest);
    if let Some((inner, close)) = QUOTES.iter().find_map(|(open, close)| Some((unescaped.strip_prefix(*open)?, *close)))
    {
        let value = &inner[..inner.find(close)?];
        return Some((value.trim_end_matches('\\').trim_matches(['"', '\'']), true));
    }
    let in_query = before.rsplit(char::is_whitespace).next().is_some_and(|word| word.contains(['?', '&']));
    let in_list = before.rsplit(char::is_whitespace).next().is_some_and(|word| word.contains(';'));
    let ends = |letter: char| {
        !letter.is_ascii_graphic()
            || matches!(letter, '`' | '"' | '\'' | '|')
            || (in_query && letter == '&')
            || (in_list && letter == ';')
    };
    let mut value = &rest[..rest.find(ends).unwrap_or(rest.len())];
    if rest[value.len()..].starts_with('…') || value.contains("...") {
        return None;
    }
    value = ["\\n", "</"].iter().fold(value, |value, end| value.split(end).next().unwrap_or(value));
    loop {
        let mut shorter = value.trim_end_matches(['.', ',', ';', ':', '\\']);
        shorter = shorter
            .strip_suffix("**")
            .filter(|inner| !inner.ends_with('*'))
            .or(shorter.strip_suffix("-->"))
            .unwrap_or(shorter);
        for (open, close) in [('(', ')'), ('[', ']'), ('{', '}'), ('<', '>')] {
            shorter = shorter.strip_suffix(close).filter(|inner| !inner.contains(open)).unwrap_or(shorter);
        }
        if shorter.len() == value.len() {
            return Some((value, false));
        }
        value = shorter;
    }
}
