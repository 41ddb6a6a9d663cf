//! A secret that was found, and hiding it.

use std::borrow::Cow;

use crate::source::Span;

/// The rule that reports secrets, which is what an allow comment names.
pub(crate) const RULE_NAME: &str = "secret";
/// What stands in a secret's place, in output and in the files that we write.
pub(crate) const MARK: &str = "[REDACTED]";

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Secret {
    pub span: Span,
    pub name: Cow<'static, str>,
    /// The config allows it. It is not reported, but it is still masked in output.
    pub allowed: bool,
}

/// `text[span]` with the mark in place of each of `secrets`, which are in order.
pub(crate) fn hide<'a>(text: &str, span: Span, secrets: impl IntoIterator<Item = &'a Secret>) -> String {
    let mut hidden = String::with_capacity(span.len());
    let mut copied = span.start;
    for secret in secrets.into_iter().filter(|secret| secret.span.overlaps(span)) {
        hidden.push_str(&text[copied..secret.span.start.max(copied)]);
        hidden.push_str(MARK);
        copied = secret.span.end.min(span.end);
    }
    hidden + &text[copied..span.end]
}

/// Those of `secrets`, which are in order, that reach into `span`.
pub(crate) fn overlapping(secrets: &[Secret], span: Span) -> &[Secret] {
    let from = secrets.partition_point(|secret| secret.span.end <= span.start);
    &secrets[from..secrets.partition_point(|secret| secret.span.start < span.end).max(from)]
}

/// In order, and without overlaps. Of those that start at one place, the first keeps its name.
pub(crate) fn merged(secrets: impl IntoIterator<Item = Secret>) -> Vec<Secret> {
    let mut all: Vec<Secret> = secrets.into_iter().collect();
    all.sort_by_key(|secret| secret.span.start);
    all.dedup_by(|next, kept| {
        (next.span.start < kept.span.end).then(|| kept.span.end = kept.span.end.max(next.span.end)).is_some()
    });
    all
}
