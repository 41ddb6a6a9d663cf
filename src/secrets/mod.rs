//! Finds credentials in prose, and hides them.
//!
//! One pass looks for fixed strings, such as a vendor's prefix or the word "password".
//! Only the text around such a trigger is examined.

mod context;
pub(crate) mod custom;
mod detached;
mod jwt;
mod label;
mod literals;
mod masked;
mod naming;
mod private_key;
mod secret;
mod shape;
#[cfg(test)]
pub(crate) mod tests;
mod transport;
mod vendor_match;
mod vendors;

use std::borrow::Cow;
use std::sync::OnceLock;

use regex::Regex;

use crate::source::Span;
use label::{LABELS, Label};
use literals::Literals;
pub(crate) use masked::{Echoes, Masked};
pub(crate) use secret::{MARK, RULE_NAME, Secret, hide, overlapping};
use vendors::VENDORS;

#[derive(Clone, Copy)]
enum Trigger {
    Vendor(usize),
    Label(Label),
    Other(&'static str, fn(&str, Span) -> Option<Span>),
}

fn triggers() -> &'static [(&'static str, Trigger)] {
    static TRIGGERS: OnceLock<Vec<(&str, Trigger)>> = OnceLock::new();
    TRIGGERS.get_or_init(|| {
        let vendors = VENDORS
            .iter()
            .enumerate()
            .flat_map(|(row, vendor)| vendor.anchors.iter().map(move |anchor| (*anchor, Trigger::Vendor(row))));
        let others = [
            ("-----BEGIN ", Trigger::Other("private key", private_key::armoured)),
            ("://", Trigger::Other("password in a URL", transport::url_password)),
            ("bearer ", Trigger::Other("bearer token", transport::bearer_token)),
            ("authorization: ", Trigger::Other("key or token", transport::other_scheme)),
            ("@tcp(", Trigger::Other("password", transport::before_address)),
            ("basic ", Trigger::Other("HTTP Basic credential", transport::basic_credentials)),
        ];
        let flags =
            [" -u", " --user", " -p", " -a"].map(|flag| (flag, Trigger::Other("password", transport::command_flag)));
        vendors
            .chain(others)
            .chain(flags)
            .chain(LABELS.iter().map(|(word, label)| (*word, Trigger::Label(*label))))
            .collect()
    })
}

fn searcher() -> &'static Literals {
    static SEARCHER: OnceLock<Literals> = OnceLock::new();
    SEARCHER.get_or_init(|| Literals::new(triggers().iter().map(|(literal, _)| *literal)))
}

/// The built-in detectors, with a project's own patterns and exceptions.
#[derive(Debug, Default)]
pub(crate) struct Scanner {
    pub patterns: custom::Patterns,
    /// Lists of exceptions. A secret is allowed if every list has a match for it.
    pub allow: Vec<Vec<Regex>>,
}

impl Scanner {
    /// The secrets in `text`, in order and without overlaps.
    pub fn scan(&self, text: &str) -> Vec<Secret> {
        // The rank is the trigger's index: of two finds at one place, the more specific one names it.
        let mut found: Vec<(Span, usize, Cow<'static, str>)> = Vec::new();
        let (mut covered, mut streak) = (Span::default(), (0, 0));
        searcher().find(text, |at, rank| {
            if at.start > covered.start + 16 && at.end + 16 < covered.end {
                return;
            }
            // Filler that repeats a trigger millions of times would take seconds to examine each time.
            streak = (at.start, if at.start < streak.0 + 16 { streak.1 + 1 } else { 0 });
            if streak.1 > 64 && repeats_at(text.as_bytes(), at.start) {
                return;
            }
            let (name, span) = match triggers()[rank].1 {
                Trigger::Vendor(row) => (VENDORS[row].name, vendor_match::confirm(text, row, at)),
                Trigger::Other(name, confirm) => (name, confirm(text, at)),
                Trigger::Label(label) => {
                    let name =
                        if matches!(label, Label::Password | Label::Login) { "password" } else { "key or token" };
                    found
                        .extend(detached::in_column(text, at, label).into_iter().map(|span| (span, rank, name.into())));
                    (name, context::after_label(text, at, label))
                }
            };
            if let Some(mut span) = span {
                // A detector reads a bounded window, but all of a longer value must be masked.
                if span.len() >= 500 {
                    span.end += text[span.end..]
                        .bytes()
                        .take_while(|byte| byte.is_ascii_alphanumeric() || b"_-+/=".contains(byte))
                        .count();
                }
                if span.len() >= 500 || !matches!(triggers()[rank].1, Trigger::Label(_)) {
                    covered = span;
                }
                streak.1 = 0;
                found.push((span, rank, name.into()));
            }
        });
        found.extend(
            self.patterns
                .find(text)
                .into_iter()
                .map(|(span, name)| (span, 0, format!("the custom pattern `{name}`").into())),
        );
        found.sort_unstable_by_key(|(span, rank, _)| (span.start, *rank));
        let mut secrets: Vec<Secret> = Vec::new();
        for (span, _, name) in found {
            match secrets.last_mut() {
                Some(last) if span.start < last.span.end => last.span.end = last.span.end.max(span.end),
                _ => secrets.push(Secret { span, name, allowed: false }),
            }
        }
        for secret in &mut secrets {
            let allows = |list: &Vec<Regex>| list.iter().any(|pattern| pattern.is_match(&text[secret.span]));
            secret.allowed = !self.allow.is_empty() && self.allow.iter().all(allows);
        }
        secrets
    }

    pub fn mask(&self, text: &str) -> Masked {
        Masked::hiding(text, Span::whole(text), &self.scan(text))
    }
}

fn repeats_at(bytes: &[u8], at: usize) -> bool {
    bytes.get(at..at + 80).is_some_and(|ahead| (1..=16).any(|period| ahead[..64] == ahead[period..period + 64]))
}
