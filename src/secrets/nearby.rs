//! A value near a label, in either order and in any language.
//!
//! No verb is known here. Instead, the further a value stands from its label, the more it must look like a secret.

use super::label::Label;
use super::shape::{self, Strength};
use crate::source::{Span, is_unspaced};

/// How far a clause is read on either side of the label.
const REACH: usize = 160;
const SHORTEST_PASSWORD: usize = 8;
const SHORTEST_TOKEN: usize = 20;
/// After one of these words, a generated value names something and opens nothing.
const IDS: &[&str] = &[
    "id", "ids", "uid", "uuid", "guid", "commit", "commits", "hash", "sha", "sha1", "sha256", "md5", "digest",
    "checksum", "fingerprint", "address", "contract", "mint", "wallet", "tx", "transaction", "request", "trace",
    "build", "version", "branch", "file", "project", "user", "username", "kid", "public", "pubkey", "in", "at", "by",
    "地址", "提交",
];

/// A word of the clause.
struct Word<'a> {
    text: &'a str,
    /// How many words lie between it and the label.
    distance: usize,
    is_after: bool,
    /// The word on its left.
    follows: &'a str,
    /// Whether a mail address stands between it and the label.
    has_address_between: bool,
}

fn is_break(letter: char) -> bool {
    !letter.is_ascii_graphic() || "`\"'|,;()[]{}<>\\".contains(letter)
}

/// Runs of printable ASCII and runs of other letters. In a script without spaces, three letters count as a word.
fn words(text: &str) -> Vec<&str> {
    let (mut words, mut rest) = (Vec::new(), text);
    while let Some(start) = rest.find(|letter: char| !is_break(letter) || letter.is_alphabetic()) {
        rest = &rest[start..];
        let length = if rest.starts_with(is_unspaced) {
            rest.chars().take(3).take_while(|letter| is_unspaced(*letter)).map(char::len_utf8).sum()
        } else {
            let is_hangul = |letter: char| ('가'..='힣').contains(&letter);
            let starts_hangul = rest.starts_with(is_hangul);
            let ends = |letter: char| {
                (is_break(letter) && !letter.is_alphabetic())
                    || is_unspaced(letter)
                    || is_hangul(letter) != starts_hangul
            };
            rest.find(ends).unwrap_or(rest.len())
        };
        words.extend(Some(&rest[..length]).filter(|word| word.contains(char::is_alphanumeric)));
        rest = &rest[length..];
    }
    words
}

/// The text on either side of `label` in its sentence or row, without a word that `REACH` would cut.
fn clause(text: &str, label: Span) -> (&str, &str) {
    const ENDS: [&str; 4] = ["\n", ". ", "。", "\\n"];
    let (start, end) =
        (text.ceil_char_boundary(label.start.saturating_sub(REACH)), text.floor_char_boundary(label.end + REACH));
    let before = if start > 0 {
        text[start..label.start].trim_start_matches(|letter| !is_break(letter))
    } else {
        &text[..label.start]
    };
    let rest_of_word = text[end..].bytes().take(REACH).take_while(|byte| !is_break(char::from(*byte))).count();
    let after = &text[label.end..end + rest_of_word];
    let before = ENDS.iter().fold(before, |before, end| before.rsplit(end).next().unwrap_or(before));
    (before, ENDS.iter().fold(after, |after, end| after.split(end).next().unwrap_or(after)))
}

/// `word` without the punctuation around it, and without the account that may lead it, as in `admin:…`.
pub(super) fn bare(word: &str) -> &str {
    let word = word.trim_start_matches([':', '=']).trim_end_matches(['.', ':', '?']);
    let word = ["**", "__", "~~"].iter().fold(word, |word, mark| word.trim_start_matches(mark).trim_end_matches(mark));
    let is_account = |name: &str| {
        name.starts_with(char::is_alphanumeric)
            && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"._-@:".contains(&byte))
    };
    word.rsplit_once([':', '/']).filter(|(name, _)| is_account(name)).map_or(word, |(_, password)| password)
}

impl Word<'_> {
    fn is_within(&self, after: usize, before: usize) -> bool {
        self.distance <= if self.is_after { after } else { before }
    }

    fn follows_an_id(&self) -> bool {
        IDS.iter().any(|id| self.follows.trim_matches([':', '*', '-']).eq_ignore_ascii_case(id))
    }

    fn holds_password(&self, value: &str, label: Label) -> bool {
        let stands_alone = self.text.trim_matches(['*', '.', ':', '=', '_']).len() <= value.len();
        match (shape::strength(value), label) {
            (Some(Strength::Symbolic), Label::Pass) => self.is_after && self.is_within(3, 0),
            (Some(Strength::Symbolic), _) => self.is_within(12, 8),
            (Some(Strength::Generated), Label::Password) => self.is_within(8, 5) && !self.follows_an_id(),
            (Some(Strength::Chosen), Label::Password) => self.is_within(6, 3) && !self.follows_an_id() && stands_alone,
            (Some(_), Label::Login) => {
                self.is_after && self.is_within(6, 0) && self.has_address_between && !self.follows_an_id()
            }
            _ => false,
        }
    }

    fn holds_token(&self, value: &str, label: Label) -> bool {
        let is_near = if label == Label::Key { self.is_after && self.is_within(4, 0) } else { self.is_within(8, 4) };
        // `price_…` and `run-…` are ids. A vendor's key with such a prefix is found by its shape.
        let has_prefix = value.split_once(['_', '-']).is_some_and(|(kind, _)| shape::is_words(kind) || kind.len() <= 4);
        // Forty hex digits are a commit, unless a small word such as "is" joins them to the label.
        let is_joined =
            label != Label::Key && self.is_after && (1..=2).contains(&self.distance) && self.follows.len() <= 4;
        let is_commit = shape::is_hex(value) && value.len() == 40 && !is_joined;
        let is_generated = value.len() >= SHORTEST_TOKEN
            && value.trim_end_matches('=').bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-+/".contains(&byte))
            && shape::is_token(value)
            && !(shape::is_words(value) || shape::is_uuid(value) || has_prefix || is_commit || self.follows_an_id());
        let is_chosen = label == Label::Secret && shape::strength(value) == Some(Strength::Symbolic);
        is_near && self.text.trim_matches(['*', '.', ':', '=', '_']).len() <= value.len() && (is_generated || is_chosen)
    }
}

/// Nearly every line fails this, which costs far less than cutting it into words.
fn may_have_value(bytes: &[u8], found: Span, label: Label) -> bool {
    let before = &bytes[found.start.saturating_sub(REACH)..found.start];
    let after = &bytes[found.end..bytes.len().min(found.end + 2 * REACH)];
    let before = &before[memchr::memrchr(b'\n', before).unwrap_or(0)..];
    let shortest = if matches!(label, Label::Token | Label::Key) { SHORTEST_TOKEN } else { SHORTEST_PASSWORD };
    let words = [before, &after[..memchr::memchr(b'\n', after).unwrap_or(after.len())]]
        .into_iter()
        .flat_map(|side| side.split(|byte| *byte == b' '));
    words.clone().any(|word| {
        word.len() >= shortest && word[1..].iter().any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase())
    })
}

/// The nearest value in the clause of the label at `found`.
pub(super) fn value(text: &str, found: Span, label: Label) -> Option<Span> {
    if !may_have_value(text.as_bytes(), found, label) {
        return None;
    }
    let (before, after) = clause(text, found);
    let (before, after) = (words(before), words(after));
    let later = (0..after.len()).map(|at| Word {
        text: after[at],
        distance: at,
        is_after: true,
        follows: after[..at].last().unwrap_or(&""),
        has_address_between: after[..at].iter().any(|word| word.contains('@')),
    });
    let earlier = (0..before.len()).rev().map(|at| Word {
        text: before[at],
        distance: before.len() - 1 - at,
        is_after: false,
        follows: before[..at].last().unwrap_or(&""),
        has_address_between: false,
    });
    later.chain(earlier).filter(|word| word.text.len() >= SHORTEST_PASSWORD).find_map(|word| {
        let value = bare(word.text);
        let span = Span::of(value, text);
        let is_cut_short_or_called = ["…", "...", "("].iter().any(|mark| text[span.end..].starts_with(mark));
        let holds = if label.names_a_password() { Word::holds_password } else { Word::holds_token };
        (!is_cut_short_or_called && holds(&word, value, label)).then_some(span)
    })
}

/// `name / password`, given the span of the slash and its spaces. No label is needed if the password has a symbol.
pub(super) fn after_account(text: &str, slash: Span) -> Option<Span> {
    let rest = text[slash.end..].trim_start_matches(['`', '"', '\'']);
    let rest = &rest[..rest.floor_char_boundary(80)];
    let value = bare(&rest[..rest.find(is_break).unwrap_or(rest.len())]);
    let strength = shape::strength(value)?;
    let before = text[text.ceil_char_boundary(slash.start.saturating_sub(80))..slash.start]
        .trim_end_matches(['`', '"', '\'', '*']);
    let name = before.rsplit(is_break).next()?.trim_start_matches('*');
    let is_known_account = ["admin", "root", "administrator"].iter().any(|known| name.eq_ignore_ascii_case(known))
        || name.split_once('@').is_some_and(|(user, host)| !user.is_empty() && host.contains('.'));
    let is_name = name.starts_with(char::is_alphabetic) && shape::strength(name) != Some(Strength::Symbolic);
    (is_known_account || (is_name && strength == Strength::Symbolic)).then(|| Span::of(value, text))
}
