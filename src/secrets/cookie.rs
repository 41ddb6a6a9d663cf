//! Session cookies.

use super::shape;
use crate::source::Span;

/// Names that say for themselves that the value signs someone in.
pub(super) const SESSIONS: &[&str] =
    &["sessid=", "sessionid=", "sessdata=", ".sid=", "_session=", "session-token=", "_sessionid="];
/// What a list of cookies follows.
pub(super) const LISTS: &[&str] = &["cookie", " -b "];
/// Parts of the names of cookies that only count visitors or guard a form.
const HARMLESS: &[&str] = &["_ga", "_gid", "_fbp", "csrf", "xsrf", "consent", "visitor", "device", "anon", "track"];

fn value_at(text: &str, start: usize) -> Option<Span> {
    let is_value_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b"%._-+/=*:!~|".contains(byte);
    let length = text.as_bytes()[start..].iter().take(4096).take_while(|byte| is_value_byte(byte)).count();
    let whole = &text[start..start + length];
    let value = whole.trim_end_matches(['.', ':', '*', '|']);
    let is_generated = value.split(['%', '.', ':', '|']).any(shape::is_token) && !shape::is_filler(value);
    (is_generated && !whole.contains("...") && !text[start + length..].starts_with('…')).then(|| Span::of(value, text))
}

/// The value after one of `SESSIONS`. In camel case, it is a program's variable and mostly no secret.
pub(super) fn session(text: &str, name: Span) -> Option<Span> {
    value_at(text, name.end).filter(|value| !text[name].starts_with("sessionId") && !shape::is_uuid(&text[*value]))
}

/// The values of the `name=value` pairs on the rest of the line.
pub(super) fn listed(text: &str, start: Span) -> Vec<Span> {
    let rest = &text[start.end..text.floor_char_boundary(start.end + 1000)];
    let rest = &rest[..rest.find('\n').unwrap_or(rest.len())];
    // The first pair stands close by, and each later one after a semicolon.
    let pairs = rest.split(';').enumerate().map_while(|(at, pair)| {
        let (name, _) = pair.split_once('=')?;
        (name.len() < 80 && (at == 0 || !name.trim().contains(' ')) && !name.contains(['?', '&'])).then_some(name)
    });
    let is_harmless = |name: &str| {
        let name = name.rsplit(' ').next().unwrap_or(name).to_ascii_lowercase();
        HARMLESS.iter().any(|part| name.contains(part))
    };
    pairs.filter(|name| !is_harmless(name)).filter_map(|name| value_at(text, Span::of(name, text).end + 1)).collect()
}
