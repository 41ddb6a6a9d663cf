//! Keys of vendors that the table lacks: a short prefix, and a long generated rest.

use super::shape;
use super::vendor_match::{starts_cleanly, trailing_run, whole_token};
use crate::source::Span;

/// Parts of a prefix that say "key".
pub(super) const MARKS: &[&str] =
    &["sk_", "sk-", "_sk_", "_live_", "_api_", "_key_", "_pat_", "_secret_", "_token_", "-api-", "-key-"];
/// The ids of Stripe, OpenAI, Anthropic and Vercel have such prefixes too, but at most 29 characters after them.
const LONGER_THAN_AN_ID: usize = 32;

fn is_mixed(text: &str) -> bool {
    text.contains(char::is_uppercase) && text.contains(char::is_lowercase)
}

/// The `length` bytes before `end`, less those that belong to an escape such as `\n`.
fn after_escape(text: &str, end: usize, length: usize) -> usize {
    let ends_escape = |at: &usize| text.as_bytes()[at - 1].is_ascii_alphanumeric() && starts_cleanly(text, *at);
    (end - length + 1..=end).rfind(ends_escape).map_or(length, |start| end - start)
}

/// The key whose prefix ends in one of the `MARKS`.
pub(super) fn marked(text: &str, mark: Span) -> Option<Span> {
    let bytes = text.as_bytes();
    let prefix = trailing_run(&bytes[..mark.start], 24, |byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    let prefix = after_escape(text, mark.start, prefix);
    let rest =
        bytes[mark.end..].iter().take(2048).take_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte));
    let (start, rest) = (mark.start - prefix, &text[mark.end..mark.end + rest.count()]);
    // A cache's file is often named `…_key_` and a hash.
    let is_key = rest.len() >= 24
        && (prefix > 0) == text[mark].starts_with(['_', '-'])
        && !text[mark].contains(char::is_uppercase)
        && (is_mixed(rest) || !text[mark].contains("key"))
        && starts_cleanly(text, start)
        && shape::is_token(rest)
        && rest.split(['_', '-']).any(|part| part.len() >= 16 && shape::is_random(part));
    is_key.then(|| Span::new(start, whole_token(text, mark.end + rest.trim_end_matches(['_', '-']).len())))
}

/// The key whose prefix says nothing, given the underscore that ends it. It must be a word on its own.
pub(super) fn unmarked(text: &str, joint: Span) -> Option<Span> {
    let bytes = text.as_bytes();
    bytes.get(joint.end..joint.end + LONGER_THAN_AN_ID).filter(|rest| rest.iter().all(u8::is_ascii_alphanumeric))?;
    let prefix = trailing_run(&bytes[..joint.start], 16, |byte| {
        byte.is_ascii_lowercase() || byte.is_ascii_digit() || *byte == b'_'
    });
    let prefix = after_escape(text, joint.start, prefix);
    let prefix = text[joint.start - prefix..joint.start].trim_start_matches('_').len();
    let key = Span::new(joint.start - prefix, whole_token(text, joint.end));
    let (name, rest) = (&text[key.start..joint.start], &text[joint.end..key.end]);
    let stands_alone = !text[..key.start].ends_with(['/', '-', '+', '.']) && !text[key.end..].starts_with(['/', '+']);
    let is_public = name.split('_').any(|part| part.starts_with("pub") || ["pk", "id", "client"].contains(&part));
    let is_key = (2..16).contains(&prefix)
        && is_mixed(rest)
        && !rest.contains('.')
        && shape::is_token(rest)
        && !shape::is_words(rest);
    (is_key && stands_alone && !is_public && starts_cleanly(text, key.start)).then_some(key)
}
