//! Values that are secrets because of the words around them: `NAME=value`, a label, a flag, a sentence.

use super::shape;
use crate::source::{Span, ends_with_ignoring_case, starts_with_ignoring_case};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Label {
    Password,
    /// Could name a password or a generated value.
    Secret,
    Token,
    /// Counts only after a word such as `api`.
    Key,
}

#[rustfmt::skip]
pub(super) static LABELS: &[(&str, Label)] = &[
    ("password", Label::Password), ("passwd", Label::Password), ("passphrase", Label::Password), ("pass", Label::Password), ("pwd", Label::Password),
    ("passwort", Label::Password), ("mot de passe", Label::Password), ("contraseña", Label::Password), ("senha", Label::Password),
    ("пароль", Label::Password), ("Пароль", Label::Password), ("密码", Label::Password), ("密碼", Label::Password), ("パスワード", Label::Password),
    ("비밀번호", Label::Password),
    ("secret", Label::Secret), ("credential", Label::Secret), ("credentials", Label::Secret),
    ("token", Label::Token), ("_auth", Label::Token), ("_pat", Label::Token), ("密钥", Label::Token), ("令牌", Label::Token), ("トークン", Label::Token),
    ("APIキー", Label::Token),
    ("key", Label::Key),
];

const KEY_QUALIFIERS: &[&str] = &[
    "api",
    "access",
    "secret",
    "private",
    "auth",
    "signing",
    "encryption",
    "master",
    "admin",
    "app",
    "license",
    "service",
    "role",
    "subscription",
    "account",
    "client",
    "session",
    "hmac",
    "jwt",
    "webhook",
    "deploy",
];
/// What a label means after one of these words is not secret.
const HARMLESS_QUALIFIERS: &[&str] = &[
    "public",
    "publishable",
    "anon",
    "site",
    "page",
    "next",
    "continuation",
    "cursor",
    "csrf",
    "xsrf",
    "idempotency",
    "cache",
    "design",
    "sync",
    "cancellation",
    "primary",
    "foreign",
    "partition",
    "sort",
    "object",
    "dedup",
    "hashed",
    "verification",
    "s3",
];
/// Words after a label that still name the secret itself, as in `API_KEY_PROD`.
const SUFFIXES: &[&str] =
    &["prod", "production", "staging", "stage", "dev", "live", "base", "value", "old", "new", "1", "2"];
const VERBS: &[&str] = &[
    "is",
    "was",
    "to",
    "now",
    "becomes",
    "remains",
    "still",
    "currently",
    "set",
    "reset",
    "changed",
    "rotated",
    "ist",
    "est",
    "es",
    "é",
];
const QUOTES: [(char, char); 6] = [('`', '`'), ('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('「', '」')];

/// How a value is tied to its label.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tie {
    Assignment,
    Colon,
    Sentence,
    /// Only a space.
    Adjacent,
}

/// The secret that the label at `found` introduces.
pub(super) fn after_label(text: &str, found: Span, label: Label) -> Option<Span> {
    let rest = &text[found.end..text.floor_char_boundary(found.end + 600)];
    let is_ascii = text[found].ends_with(|letter: char| letter.is_ascii());
    if rest.starts_with(['\n', '\r']) || (is_ascii && rest.starts_with(|letter: char| letter.is_ascii_alphabetic())) {
        return None;
    }
    let before = &text[text.ceil_char_boundary(found.start.saturating_sub(60))..found.start];
    let name = &text[found.start
        - before.bytes().rev().take_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte)).count()
        ..found.end];
    let rest = &rest[..rest.find(['\n', '\r']).unwrap_or(rest.len())];
    let (tie, rest) = tie(skip_suffix(rest), name.starts_with("--"))?;
    let (value, quoted) = value(rest, before)?;
    if value.len() < 7 {
        return None;
    }
    let qualifier = before.trim_end_matches([' ', '_', '-', '.']);
    let follows = |words: &[&str]| words.iter().any(|word| ends_with_ignoring_case(qualifier, word));
    let is_variable = name.contains('_') && !name.contains(char::is_lowercase);
    if follows(HARMLESS_QUALIFIERS) || name.to_ascii_uppercase().contains("PUBLIC") {
        return None;
    }
    let assigned = tie == Tie::Assignment || (tie == Tie::Colon && (quoted || name.contains('_')));
    let is_secret = match label {
        // "Tests pass: …" and `PWD=/home` are everywhere, so the short labels need a compound name or an assignment.
        Label::Password
            if found.len() <= 4 && !(name.contains('_') || (tie == Tie::Assignment && name.len() == found.len())) =>
        {
            false
        }
        Label::Password if tie == Tie::Adjacent && !quoted => {
            value.len() >= 10
                && shape::is_password(value, false)
                && !shape::is_hex(value)
                && !value.contains(['-', '_'])
        }
        Label::Password => shape::is_password(value, assigned) && (assigned || !is_commit_id(value)),
        Label::Key if !follows(KEY_QUALIFIERS) && !is_variable => false,
        _ if shape::is_uuid(value) => {
            tie != Tie::Adjacent && (label == Label::Secret || follows(&["api"])) && !shape::is_filler(value)
        }
        _ if !assigned && is_commit_id(value) && (tie == Tie::Adjacent || speaks_of_commits(before)) => false,
        _ if tie == Tie::Adjacent => value.len() >= 24 && shape::is_token(value),
        Label::Secret if assigned && name.len() > found.len() => {
            shape::is_token(value)
                || (value.len() >= 10 && !value.contains(['-', '_']) && shape::is_password(value, false))
        }
        _ => shape::is_token(value),
    };
    is_secret.then(|| Span::of(value, text))
}

fn is_commit_id(value: &str) -> bool {
    shape::is_hex(value) && matches!(value.len(), 7..=12 | 40)
}

fn speaks_of_commits(before: &str) -> bool {
    let line = before.rsplit('\n').next().unwrap_or(before).to_ascii_lowercase();
    ["fix", "commit", "revert", "merge", "feat", "refactor", "landed", "cherry"].iter().any(|word| line.contains(word))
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
    value = value.split("\\n").next().unwrap_or(value);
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
