//! Decides whether a value is a secret, given how it was named.

use super::label::{Label, Tie};
use super::shape;
use crate::source::ends_with_ignoring_case;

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

/// How a value is introduced.
#[derive(Clone, Copy)]
pub(super) struct Naming<'a> {
    pub label: Label,
    /// The whole word that ends in the label, such as `DB_PASSWORD`.
    pub name: &'a str,
    /// The name is just the label.
    pub is_bare: bool,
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

    fn is_harmless(&self) -> bool {
        self.follows(HARMLESS_QUALIFIERS) || self.name.to_ascii_uppercase().contains("PUBLIC")
    }

    /// Whether the label also speaks of a value elsewhere in its clause, and is not just the end of a word.
    pub fn reaches_further(&self) -> bool {
        let ends_a_name = self.before.ends_with(['_', '-']) && self.label != Label::Key;
        let is_whole = self.is_bare || ends_a_name || self.follows(KEY_QUALIFIERS);
        (is_whole || self.label == Label::Password) && !self.is_harmless()
    }

    /// A key that is said to open something is as good as a token.
    pub fn qualified_label(&self) -> Label {
        if self.label == Label::Key && self.follows(KEY_QUALIFIERS) { Label::Token } else { self.label }
    }

    pub fn makes_secret(&self, value: &str) -> bool {
        let is_secret =
            if self.label.names_a_password() { self.makes_password(value) } else { self.makes_token(value) };
        is_secret && !self.is_harmless()
    }

    fn makes_password(&self, value: &str) -> bool {
        let assigned = self.is_assigned();
        // "Tests pass: …" and `PWD=/home` are everywhere, so the short labels need a compound name or an assignment.
        let is_compound = self.before.ends_with(['_', '.']) || self.name.starts_with("--");
        if self.label == Label::Pass && !(is_compound || (self.tie == Tie::Assignment && self.is_bare)) {
            false
        } else if self.label == Label::Login {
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
        let (assigned, is_adjacent) = (self.is_assigned(), self.tie == Tie::Quoted);
        match self.label {
            Label::Key if (self.is_bare || !self.is_variable()) && !self.follows(KEY_QUALIFIERS) => false,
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
            _ if assigned && !self.is_bare && shape::strength(value) == Some(shape::Strength::Symbolic) => true,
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
