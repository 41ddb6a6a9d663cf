//! Private keys in PEM, OpenSSH and PGP armour.

use crate::source::Span;

const EDGE: &str = "-----";
/// Room for the largest real keys. It keeps the work for one header bounded.
const LONGEST: usize = 32 * 1024;

/// The key whose `-----BEGIN ` is at `begin`, if a body follows: a header alone is only a mention.
pub(super) fn armoured(text: &str, begin: Span) -> Option<Span> {
    let window = &text[begin.end..text.floor_char_boundary(begin.end + LONGEST)];
    let label = &window[..window[..window.floor_char_boundary(48)].find(EDGE)?];
    if !label.contains("PRIVATE KEY") {
        return None;
    }
    let body = &window[label.len() + EDGE.len()..];
    let body = &body[..body.find(EDGE).unwrap_or(body.len())];
    let is_base64 = |word: &str| word.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+/=".contains(&byte));
    let (mut size, mut end, mut strays) = (0, 0, 0);
    for word in
        body.split(|letter: char| letter.is_whitespace() || "\\>\"',`".contains(letter)).filter(|word| word.len() > 1)
    {
        if word.len() >= 32
            && is_base64(word)
            && !super::shape::is_lowercase_words(word)
            && !word.contains("xxxxxxxx")
            && !word.contains("XXXXXXXX")
        {
            (size, end, strays) = (size + word.len(), Span::of(word, text).end, 0);
        } else {
            // Armour headers such as `Proc-Type:` come first, and a short row and a checksum last.
            strays += 1;
            if strays > if size == 0 { 12 } else { 3 } {
                return (size >= 60).then_some(Span::new(begin.start, end));
            }
        }
    }
    let after_body = Span::of(body, text).end;
    let footer =
        text[after_body..].strip_prefix("-----END ").and_then(|rest| rest[..rest.floor_char_boundary(48)].find(EDGE));
    let end = footer.map_or(end, |length| after_body + "-----END ".len() + length + EDGE.len());
    (size >= 60).then_some(Span::new(begin.start, end))
}
