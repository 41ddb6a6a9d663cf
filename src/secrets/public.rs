//! Keys that are published on purpose.

use base64::Engine;

use crate::source::Span;

const PREFIXES: &[&str] = &[
    "pk_live_", "pk_test_", "pk-", "pk.", "pub_", "sb_publishable_", "phc_", "sha256-", "sha384-", "sha512-", "ssh-",
    "arn:", "tok_", "req_", "cs_live_", "cs_test_",
];

pub(super) fn is_public(text: &str, span: Span) -> bool {
    // What is found may be only the end of a longer prefix.
    let head = text[..span.start].bytes().rev().take(8).take_while(|byte| byte.is_ascii_lowercase() || *byte == b'_');
    let (value, word) = (&text[span], &text[span.start - head.count()..span.end]);
    let is_blockchain_address = value.starts_with("0x") && value.len() == 42;
    (value.len() >= 16 && PREFIXES.iter().any(|prefix| value.starts_with(prefix) || word.starts_with(prefix)))
        || is_blockchain_address
        || is_public_jwt(value)
        || is_firebase_web_key(text, span)
}

/// The sample in JWT tutorials, and Supabase's demo and browser keys.
fn is_public_jwt(token: &str) -> bool {
    let payload = token.strip_prefix("eyJ").and_then(|rest| rest.split('.').nth(1));
    let claims = payload.and_then(|payload| base64::engine::general_purpose::URL_SAFE_NO_PAD.decode(payload).ok());
    claims.is_some_and(|claims| {
        let claims = String::from_utf8_lossy(&claims);
        ["\"sub\":\"1234567890\"", "\"supabase-demo\"", "\"role\":\"anon\""].iter().any(|mark| claims.contains(mark))
    })
}

/// It has the shape of every Google key, so only its own line, or the next field of its config, can tell.
fn is_firebase_web_key(text: &str, span: Span) -> bool {
    text[span].starts_with("AIza") && {
        let before = &text[text.ceil_char_boundary(span.start.saturating_sub(120))..span.start];
        let mut after = text[span.end..text.floor_char_boundary(span.end + 160)].lines().map(str::to_ascii_lowercase);
        let name = before.rsplit('\n').next().unwrap_or(before).to_ascii_lowercase();
        let is_config = after.by_ref().take(2).any(|line| line.replace('_', "").contains("authdomain"));
        (name.contains("firebase") || is_config) && !name.contains("gemini")
    }
}
