//! Whether two versions of a file say the same: encoding, white space and redaction aside.

use super::Document;
use crate::detect::hidden::is_invisible;
use crate::secrets::{self, MARK};
use crate::source::{Span, starts_with_ignoring_case};

pub(crate) fn says_the_same(before: &Document, now: &Document) -> bool {
    if !before.source.is_text() || !now.source.is_text() {
        return before.source == now.source;
    }
    same_letters(before.text(), now.text()) || {
        let hidden =
            |document: &Document| secrets::hide(document.text(), Span::whole(document.text()), document.secrets());
        let (before, now) = (hidden(before), unify_marks(&hidden(now)));
        same_letters(&unify_marks(&before), &now) || same_but_for_marks(&before, &now)
    }
}

/// Equal but for white space and invisible characters.
pub(crate) fn same_letters(before: &str, now: &str) -> bool {
    let counts = |letter: &char| !letter.is_whitespace() && !is_invisible(*letter);
    before == now || before.chars().filter(counts).eq(now.chars().filter(counts))
}

/// Writes `<redacted>`, `[REDACTED_OPENAI_KEY]`, `***` and the like as our own mark.
fn unify_marks(text: &str) -> String {
    let mut unified = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(letter) = rest.chars().next() {
        let inner = rest.strip_prefix(['[', '<']).unwrap_or(rest);
        let after = if starts_with_ignoring_case(inner, "redacted") {
            let after =
                inner.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter));
            Some(if inner.len() < rest.len() { after.strip_prefix([']', '>']).unwrap_or(after) } else { after })
        } else {
            rest.starts_with("***").then(|| rest.trim_start_matches('*'))
        };
        match after {
            Some(_) => unified.push_str(MARK),
            None => unified.push(letter),
        }
        rest = after.unwrap_or(&rest[letter.len_utf8()..]);
    }
    unified
}

/// A person can also redact a credential that no detector knows.
fn same_but_for_marks(before: &str, now: &str) -> bool {
    let matches = |(old, new): (&str, &str)| {
        let hidden = new.split_once(MARK).and_then(|(head, tail)| old.strip_prefix(head)?.strip_suffix(tail));
        old == new || hidden.is_some_and(could_be_credential)
    };
    before.split_whitespace().count() == now.split_whitespace().count()
        && before.split_whitespace().zip(now.split_whitespace()).all(matches)
}

/// Whether `word` is anything but an ordinary word, which redaction must not be a way to drop.
pub(crate) fn could_be_credential(word: &str) -> bool {
    let word = word.trim_matches(|letter: char| !letter.is_alphanumeric());
    word.len() >= 6 && (word.len() >= 16 || word.chars().skip(1).any(|letter| !letter.is_lowercase()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn same(before: &str, now: &str) -> bool {
        says_the_same(&Document::of(before), &Document::of(now))
    }

    #[test]
    fn redaction_and_white_space_are_no_change() {
        let leaked = format!("Pushed with {}.\n", crate::secrets::tests::token());
        for mark in ["[REDACTED]", "<redacted>", "[REDACTED_GITHUB_TOKEN]", "****"] {
            assert!(same(&leaked, &format!("Pushed\r\nwith  {mark}.")), "{mark}");
        }
        assert!(same("The door code is `k7-4491`.", "The door code is `[REDACTED]`."));
    }

    #[test]
    fn words_and_punctuation_are() {
        assert!(!same("a > b", "a < b"));
        assert!(!same("Never deploy on Friday", "[REDACTED] deploy on Friday"));
    }
}
