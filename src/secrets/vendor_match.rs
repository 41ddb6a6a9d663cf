//! Confirms a vendor's credential where one of its anchors was seen.

use std::sync::OnceLock;

use regex::bytes::{Regex, RegexBuilder};

use super::shape;
use super::vendors::{VENDORS, Vendor};
use crate::source::Span;

/// Longer than any credential in the table. It keeps the work for one anchor bounded.
const LONGEST: usize = 8192;

fn pattern(row: usize) -> &'static Regex {
    static COMPILED: OnceLock<Vec<OnceLock<Regex>>> = OnceLock::new();
    COMPILED.get_or_init(|| VENDORS.iter().map(|_| OnceLock::new()).collect())[row].get_or_init(|| {
        let Vendor { head, anchors, body, .. } = &VENDORS[row];
        let anchors: Vec<String> = anchors.iter().map(|anchor| regex::escape(anchor)).collect();
        let start = if head.is_empty() { "^" } else { "^(?:bot)?" };
        RegexBuilder::new(&format!("{start}{head}(?:{}){body}", anchors.join("|")))
            .unicode(false)
            .build()
            .expect("a test compiles every row")
    })
}

fn is_token_byte(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_-+/.=~$".contains(byte)
}

fn trailing_run(bytes: &[u8], limit: usize, keep: impl Fn(&u8) -> bool) -> usize {
    bytes.iter().rev().take(limit).take_while(|byte| keep(byte)).count()
}

/// Whether a credential can start at `start`: not inside a word or a base64 blob.
fn starts_cleanly(text: &str, start: usize) -> bool {
    let before = &text.as_bytes()[..start];
    match before {
        [.., b'\\', b'n' | b't' | b'r'] => true,
        [.., b'%', high, low] if high.is_ascii_hexdigit() && low.is_ascii_hexdigit() => true,
        [.., b'\\', b'u', b'0', b'0', _, _] => true,
        [.., b'[', b'0'..=b'9', b'm'] | [.., b'[' | b';', b'0'..=b'9', b'0'..=b'9', b'm'] => true,
        [.., last] if last.is_ascii_alphanumeric() => false,
        [.., b'+' | b'/' | b'_' | b'-'] => {
            let run = trailing_run(before, 64, |byte| byte.is_ascii_alphanumeric() || b"+/_-".contains(byte));
            let run = &text[start - run..start];
            !(run.len() >= 20 && run.contains(|letter: char| letter.is_ascii_uppercase()) && shape::is_random(run))
        }
        _ => true,
    }
}

/// The credential of `VENDORS[row]` around the anchor at `anchor`.
pub(super) fn confirm(text: &str, row: usize, anchor: Span) -> Option<Span> {
    let (vendor, bytes) = (&VENDORS[row], text.as_bytes());
    let start = match vendor.head {
        "" => anchor.start,
        _ => anchor.start - trailing_run(&bytes[..anchor.start], 64, u8::is_ascii_alphanumeric),
    };
    let start = start + usize::from(start < anchor.start && text[..start].ends_with('\\'));
    // Cheap tests come first, so that ordinary prose compiles no pattern.
    let tail = bytes[anchor.end..].iter().take(32).take_while(|byte| is_token_byte(byte)).count();
    let around = &text[start..anchor.end + tail];
    let body = if vendor.head.is_empty() { &text[anchor.end..anchor.end + tail] } else { around };
    if body.len() < 12 || !vendor.anchors.contains(&&text[anchor]) || !starts_cleanly(text, start) {
        return None;
    }
    if !body.starts_with(['s', 'w', 't']) && body.len() >= 20 && shape::is_lowercase_words(body) {
        return None;
    }
    let found = pattern(row).find(&bytes[start..bytes.len().min(start + LONGEST)])?;
    let mut end = start + found.end();
    if bytes.get(end).is_some_and(u8::is_ascii_alphanumeric) && found.end() < LONGEST {
        return None;
    }
    // Underscores that close Markdown emphasis are not part of the token.
    let emphasis = trailing_run(&bytes[..start], 3, |byte| *byte == b'_');
    end -= trailing_run(&bytes[..end], emphasis, |byte| *byte == b'_');
    let variable = if vendor.head.is_empty() { &text[anchor.end..end] } else { &text[start..end] };
    let is_example =
        shape::is_filler(variable) || shape::is_lowercase_words(variable) || super::jwt::is_public(&text[start..end]);
    (!is_example).then_some(Span::new(start, end))
}
