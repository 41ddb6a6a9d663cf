//! Values that are secrets because of the words around them: `NAME=value`, a label, a flag, a sentence.

use super::{apart, shape};
use crate::source::{Span, ends_with_ignoring_case, starts_with_ignoring_case};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Label {
    Password,
    /// Could name a password or a generated value.
    Secret,
    Token,
    /// Counts only after a word such as `api`.
    Key,
    /// Introduces a name and a password.
    Login,
}

#[rustfmt::skip]
pub(super) static LABELS: &[(&str, Label)] = &[
    ("password", Label::Password), ("passwd", Label::Password), ("passphrase", Label::Password), ("pass", Label::Password), ("pwd", Label::Password),
    ("passwort", Label::Password), ("mot de passe", Label::Password), ("contraseña", Label::Password), ("senha", Label::Password),
    ("пароль", Label::Password), ("Пароль", Label::Password), ("密码", Label::Password), ("密碼", Label::Password), ("パスワード", Label::Password),
    ("비밀번호", Label::Password),
    ("secret", Label::Secret), ("credential", Label::Secret), ("credentials", Label::Secret), ("credentials", Label::Login), ("creds", Label::Login), ("login", Label::Login), ("log in as", Label::Login), ("account", Label::Login), ("identified by", Label::Password), ("&sig", Label::Token),
    ("token", Label::Token), ("_auth", Label::Token), ("_pat", Label::Token), ("密钥", Label::Token), ("令牌", Label::Token), ("トークン", Label::Token),
    ("APIキー", Label::Token),
    ("key", Label::Key),
];

const KEY_QUALIFIERS: &[&str] = &[
    "api", "access", "secret", "private", "auth", "signing", "encryption", "master", "admin", "app", "license",
    "service", "role", "subscription", "account", "client", "session", "hmac", "jwt", "webhook", "deploy",
];
/// What a label means after one of these words is not secret.
const HARMLESS_QUALIFIERS: &[&str] = &[
    "public", "publishable", "anon", "site", "page", "next", "continuation", "cursor", "csrf", "xsrf", "idempotency",
    "cache", "design", "sync", "cancellation", "primary", "foreign", "partition", "sort", "object", "dedup", "hashed",
    "verification", "s3", "gpg", "pgp", "host",
];
/// Words after a label that still name the secret itself, as in `API_KEY_PROD`.
const SUFFIXES: &[&str] =
    &["prod", "production", "staging", "stage", "dev", "live", "base", "value", "old", "new", "1", "2"];
const VERBS: &[&str] = &[
    "is", "was", "to", "now", "becomes", "remains", "still", "currently", "set", "reset", "changed", "rotated", "ist",
    "lautet", "est", "es", "é",
];
const QUOTES: [(char, char); 6] = [('`', '`'), ('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’'), ('「', '」')];

/// How a value is tied to its label.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tie {
    Assignment,
    Colon,
    Sentence,
    /// Only a space.
    Adjacent,
}

/// The secret that the label at `found` introduces.
pub(super) fn after_label(text: &str, found: Span, label: Label) -> Option<Span> {
    let window = &text[found.end..text.floor_char_boundary(found.end + 600)];
    if text[found].ends_with(|letter: char| letter.is_ascii())
        && window.starts_with(|letter: char| letter.is_ascii_alphabetic())
    {
        return None;
    }
    let before = &text[text.ceil_char_boundary(found.start.saturating_sub(60))..found.start];
    let name = &text[found.start
        - before.bytes().rev().take_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte)).count()
        ..found.end];
    let line = |text: &'_ str| memchr::memchr2(b'\n', b'\r', text.as_bytes()).unwrap_or(text.len());
    let (tie, rest) = apart::value_elsewhere(window, before)
        .map(|rest| (Tie::Assignment, rest))
        .or_else(|| tie(skip_suffix(&window[..line(window)]), name.starts_with("--")))?;
    let rest = &rest[..line(rest)];
    let rest = if label == Label::Login {
        rest.split_once(" / ").filter(|(user, _)| !user.trim().contains(' '))?.1
    } else {
        rest
    };
    let (value, quoted) = value(rest, before).filter(|(value, _)| value.len() >= 7)?;
    let naming =
        Naming { label, name, is_bare: name.len() == found.len(), is_short: found.len() <= 4, before, tie, quoted };
    naming.makes_secret(value).then(|| with_tail(text, Span::of(value, text), quoted, before))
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

/// How a value is introduced.
pub(super) struct Naming<'a> {
    pub label: Label,
    /// The whole word that ends in the label, such as `DB_PASSWORD`.
    pub name: &'a str,
    /// The name is just the label.
    pub is_bare: bool,
    /// The label is `pass` or `pwd`.
    pub is_short: bool,
    /// The text before the label.
    pub before: &'a str,
    pub tie: Tie,
    pub quoted: bool,
}

impl Naming<'_> {
    fn follows(&self, words: &[&str]) -> bool {
        let qualifier = self.before.trim_end_matches([' ', '_', '-', '.']);
        words.iter().any(|word| ends_with_ignoring_case(qualifier, word))
    }

    /// Whether syntax, not a sentence, ties the value to its name.
    fn is_assigned(&self) -> bool {
        self.tie == Tie::Assignment || (self.tie == Tie::Colon && (self.quoted || self.name.contains('_')))
    }

    fn is_variable(&self) -> bool {
        !self.name.contains(char::is_lowercase) && (self.name.contains('_') || self.tie == Tie::Assignment)
    }

    pub fn makes_secret(&self, value: &str) -> bool {
        let is_secret = if matches!(self.label, Label::Password | Label::Login) {
            self.makes_password(value)
        } else {
            self.makes_token(value)
        };
        is_secret && !self.follows(HARMLESS_QUALIFIERS) && !self.name.to_ascii_uppercase().contains("PUBLIC")
    }

    fn makes_password(&self, value: &str) -> bool {
        let assigned = self.is_assigned();
        // "Tests pass: …" and `PWD=/home` are everywhere, so the short labels need a compound name or an assignment.
        if self.is_short && !(self.name.contains('_') || (self.tie == Tie::Assignment && self.is_bare)) {
            false
        } else if self.label == Label::Login || (self.tie == Tie::Adjacent && !self.quoted) {
            value.len() >= 9 && shape::is_password(value, false) && !shape::is_hex(value) && !value.contains(['-', '_'])
        } else {
            let is_spaced = || {
                value.split(' ').count() <= 3
                    && value.split(' ').any(|word| shape::is_password(word, false) && shape::is_random(word))
            };
            (shape::is_password(value, assigned) && (assigned || !is_commit_id(value)))
                || (assigned && self.quoted && (shape::is_passphrase(value) || is_spaced()))
                || (self.is_variable() && shape::is_jumble(value))
        }
    }

    fn makes_token(&self, value: &str) -> bool {
        let (assigned, is_adjacent) = (self.is_assigned(), self.tie == Tie::Adjacent);
        match self.label {
            Label::Key if (self.is_bare || !self.is_variable()) && !self.follows(KEY_QUALIFIERS) => {
                let is_mixed = value.contains(char::is_uppercase)
                    && value.contains(char::is_lowercase)
                    && value.chars().all(char::is_alphanumeric);
                self.tie == Tie::Sentence && is_mixed && (28..=64).contains(&value.len()) && shape::is_token(value)
            }
            _ if shape::is_uuid(value) => {
                let is_named_so = self.label == Label::Secret
                    || self.follows(&["api", "auth"])
                    || (self.label == Label::Token && self.is_variable());
                is_named_so && !is_adjacent && !shape::is_filler(value)
            }
            // In upper case, 40 hex digits are the fingerprint of a public key.
            _ if !assigned
                && is_commit_id(value)
                && (is_adjacent || speaks_of_commits(self.before) || !value.contains(char::is_lowercase)) =>
            {
                false
            }
            _ if is_adjacent => value.len() >= 24 && shape::is_token(value),
            Label::Secret if assigned && !self.is_bare => {
                shape::is_token(value)
                    || (value.len() >= 10 && !value.contains(['-', '_']) && shape::is_password(value, false))
            }
            _ => shape::is_token(value),
        }
    }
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
