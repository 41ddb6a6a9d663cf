//! Credentials in URLs, HTTP headers and the short flags of common commands.

use base64::Engine;

use super::shape;
use crate::source::Span;

/// The run of bytes after `start` that `keep` accepts.
fn run(text: &str, start: usize, keep: impl Fn(u8) -> bool) -> &str {
    let length =
        text.as_bytes()[start..].iter().take(2048).take_while(|byte| byte.is_ascii_graphic() && keep(**byte)).count();
    &text[start..start + length]
}

fn is_account_password(user: &str, password: &str) -> bool {
    password != user && shape::is_password(password, true)
}

/// `scheme://user:password@host`, given the span of `://`.
pub(super) fn url_password(text: &str, found: Span) -> Option<Span> {
    let authority = run(text, found.end, |byte| !b"/`\"'<>".contains(&byte));
    let (account, host) = authority.rsplit_once('@')?;
    let Some((user, password)) = account.split_once(':').filter(|(_, password)| *password != "x-oauth-basic") else {
        // A code host takes a token in place of the name. Sentry's addresses have a public key there.
        let user = account.split(':').next()?;
        return (user.len() >= 20 && user.len() != 32 && shape::is_token(user) && !shape::is_uuid(user))
            .then(|| Span::of(user, text));
    };
    let is_local =
        ["localhost", "127.0.0.1", "0.0.0.0"].iter().any(|name| host.starts_with(name)) || host.contains("example.");
    let is_secret =
        !host.is_empty() && is_account_password(user, password) && (!is_local || shape::is_password(password, false));
    is_secret.then(|| Span::of(password, text))
}

fn header_value(text: &str, scheme: Span) -> Option<&str> {
    let in_word = text[..scheme.start].ends_with(|letter: char| letter.is_ascii_alphanumeric());
    let start = scheme.end + run(text, scheme.end, |byte| b"`\"'".contains(&byte)).len();
    (!in_word).then(|| run(text, start, |byte| byte.is_ascii_alphanumeric() || b"_-.~+/=|".contains(&byte)))
}

/// `Bearer value`.
pub(super) fn bearer_token(text: &str, scheme: Span) -> Option<Span> {
    let whole = header_value(text, scheme)?;
    let value = whole.trim_end_matches(['.', '|']);
    let is_elided =
        whole.contains("...") || text[Span::of(whole, text).end..].starts_with(['…', '*']) && value.len() < 24;
    (!is_elided && (shape::is_token(value) || (shape::is_uuid(value) && !shape::is_filler(value))))
        .then(|| Span::of(value, text))
}

/// `Authorization: Token value`, or any other scheme, or none.
pub(super) fn other_scheme(text: &str, header: Span) -> Option<Span> {
    let scheme = run(text, header.end, |byte| byte.is_ascii_alphabetic() || byte == b'-');
    let end = header.end + if text[header.end + scheme.len()..].starts_with(' ') { scheme.len() + 1 } else { 0 };
    (!scheme.eq_ignore_ascii_case("basic")).then(|| bearer_token(text, Span::new(header.start, end))).flatten()
}

/// `user:password@tcp(host)`, as Go's MySQL driver writes it.
pub(super) fn before_address(text: &str, address: Span) -> Option<Span> {
    let before = &text[text.ceil_char_boundary(address.start.saturating_sub(160))..address.start];
    let (user, password) = before.rsplit([' ', '\n', '`', '"', '\'']).next()?.rsplit_once(':')?;
    is_account_password(user, password).then(|| Span::of(password, text))
}

/// `Basic value`, where the value decodes to `user:password`.
pub(super) fn basic_credentials(text: &str, scheme: Span) -> Option<Span> {
    let value = header_value(text, scheme)?.trim_end_matches(['.', '|']);
    let decoded = base64::engine::general_purpose::STANDARD_NO_PAD.decode(value.trim_end_matches('=')).ok()?;
    let (user, password) = std::str::from_utf8(&decoded).ok()?.split_once(':')?;
    is_account_password(user, password).then(|| Span::of(value, text))
}

/// `curl -u user:password`, `mysql -ppassword`, `redis-cli -a password`. Of any other program, only a plain password.
pub(super) fn command_flag(text: &str, flag: Span) -> Option<Span> {
    let before = &text[text.ceil_char_boundary(flag.start.saturating_sub(160))..flag.start];
    let command = before.rsplit(['\n', '|', ';', '&']).next().unwrap_or(before);
    let runs = |programs: &[&str]| programs.iter().any(|program| command.contains(program));
    let spaced = usize::from(text[flag.end..].starts_with(' '));
    let quote = run(text, flag.end + spaced, |byte| b"\"'".contains(&byte)).len();
    let value = run(text, flag.end + spaced + quote, |byte| !b"`\"'".contains(&byte)).trim_end_matches(['.', ',']);
    let is_plain = |value: &str| shape::strength(value) >= Some(shape::Strength::Generated);
    let password = match &text[flag] {
        " -u" | " --user" if runs(&["curl"]) => value.split_once(':')?.1,
        " -p" if runs(&["mysql", "mariadb"]) && spaced == 0 => value,
        " -p" if runs(&["docker login", "sshpass", "az login", "mongo", "helm registry login", "podman login"]) => {
            value
        }
        " -a" if runs(&["redis-cli"]) => value,
        " -U" | " -u" => value.split_once([':', '%']).map(|(_, password)| password).filter(|value| is_plain(value))?,
        " -p" | " -P" | " -w" | " -a" if is_plain(value) => value,
        _ => return None,
    };
    shape::is_password(password, true).then(|| Span::of(password, text))
}
