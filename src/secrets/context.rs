//! The value that a label names. Syntax may tie the two: `NAME=value`, a colon, a flag. Else it is sought nearby.

use super::label::{Label, Tie, is_stem};
use super::naming::Naming;
use super::{detached, nearby};
use crate::source::Span;

/// Words after a label that still name the secret itself, as in `API_KEY_PROD`.
const SUFFIXES: &[&str] = &[
    "prod", "production", "staging", "stage", "dev", "live", "base", "value", "old", "new", "admin", "root", "1", "2",
];
const QUOTES: [(char, char); 6] = [('`', '`'), ('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('「', '」')];

/// The secret that the label at `found` names.
pub(super) fn value_of(text: &str, mut found: Span, label: Label) -> Option<Span> {
    let ending = text[found.end..].bytes().take(8).take_while(u8::is_ascii_alphabetic).count();
    // Other languages decline their words. In English, a longer word is another word.
    let is_declined = label != Label::Pass && (!text[found].is_ascii() || &text[found.end..found.end + ending] == "s");
    let is_english = text[found].ends_with(|letter: char| letter.is_ascii());
    if is_english && ending > 0 && !is_declined && !is_stem(&text[found]) {
        return None;
    }
    found.end += if is_english { ending } else { 0 };
    let before = &text[text.ceil_char_boundary(found.start.saturating_sub(60))..found.start];
    let head = before.bytes().rev().take_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte)).count();
    let name = &text[found.start - head..found.end];
    let naming = Naming { label, name, is_bare: head == 0, before, tie: Tie::Colon, quoted: false };
    let is_plural = ending > 0 && text[found].is_ascii();
    (!is_plural).then(|| tied(text, found, naming)).flatten().or_else(|| {
        let is_part_of_a_name =
            matches!(text.as_bytes()[found.end..], [b'_' | b'-' | b'(' | b'/', ..] | [b'.', b'a'..=b'z', ..]);
        (!is_part_of_a_name)
            .then(|| nearby::value(text, found, naming.qualified_label()))?
            .filter(|_| naming.reaches_further())
    })
}

fn tied(text: &str, found: Span, naming: Naming) -> Option<Span> {
    let window = &text[found.end..text.floor_char_boundary(found.end + 600)];
    // Most labels end a line or a sentence.
    if window.starts_with(['\n', '\r', '.']) && !window.trim_start().starts_with("value") {
        return None;
    }
    let line = |text: &'_ str| memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len());
    let (tie, rest) = detached::value_elsewhere(window, naming.before)
        .map(|rest| (Tie::Assignment, rest))
        .or_else(|| tie(skip_suffix(&window[..line(window)]), naming.name.starts_with('-')))?;
    let rest = &rest[..line(rest)];
    if let Some(groups) = app_password(rest).filter(|_| naming.label == Label::Password) {
        return Some(Span::of(groups, text));
    }
    let rest = if naming.label == Label::Login {
        rest.split_once(" / ").filter(|(user, _)| !user.trim().contains(' '))?.1
    } else {
        rest
    };
    let (value, quoted) = value(rest, naming.before).filter(|(value, _)| value.len() >= 7)?;
    // A cookie's name is no part of its value.
    if value.contains('=') && naming.name.to_ascii_lowercase().ends_with("cookie") {
        return None;
    }
    Naming { tie, quoted, ..naming }
        .makes_secret(value)
        .then(|| with_tail(text, Span::of(value, text), quoted, naming.before))
}

/// Four groups of four letters, as Google shows one. Real words have more vowels.
fn app_password(rest: &str) -> Option<&str> {
    let rest = rest.trim_start_matches([' ', '*', '`', '"', '\'']);
    let groups = rest.get(..19).filter(|_| !rest[19..].starts_with(char::is_alphanumeric))?;
    let is_group = |group: &str| group.len() == 4 && group.bytes().all(|byte| byte.is_ascii_lowercase());
    let has_rare_letters = groups.matches(['j', 'q', 'x', 'z']).count() >= 2;
    let vowels = groups.matches(['a', 'e', 'i', 'o', 'u']).count();
    (groups.split(' ').all(is_group)
        && (vowels < 5 || has_rare_letters)
        && !super::shape::is_filler(&groups.replace(' ', "")))
    .then_some(groups)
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
    next.starts_with(QUOTES.map(|(open, _)| open)).then_some((Tie::Quoted, next))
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
