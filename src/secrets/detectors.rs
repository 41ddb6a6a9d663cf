//! Runs the built-in detectors.
//!
//! One pass looks for fixed strings, such as a vendor's prefix or the word "password".
//! Only the text around such a trigger is examined.

use std::ops::Range;
use std::sync::LazyLock;

use super::label::{self, Label};
use super::literals::Literals;
use super::vendors::VENDORS;
use super::{context, cookie, detached, nearby, private_key, public, transport, unlisted, vendor_match};
use crate::parallel::{WORTH_A_THREAD, both};
use crate::source::Span;

const PASSWORD: &str = "password";
const TOKEN: &str = "key or token";
const COOKIE: &str = "session cookie";
/// A detector reads a bounded window. A value of this length may go on beyond it.
const LONG: usize = 500;

pub(super) struct Found {
    pub span: Span,
    /// Of two finds at one place, the one of the lower rank is more specific, and names it.
    pub rank: usize,
    pub name: &'static str,
}

#[derive(Clone, Copy)]
enum Trigger {
    Vendor(usize),
    Label(Label),
    Other(&'static str, fn(&str, Span) -> Option<Span>),
    Cookies,
    /// An underscore that is escaped for Markdown.
    Escape,
}

static TRIGGERS: LazyLock<Vec<(&str, Trigger)>> = LazyLock::new(|| {
    let groups: [(&[&str], Trigger); 13] = [
        (&["-----BEGIN "], Trigger::Other("private key", private_key::armoured)),
        (&["://"], Trigger::Other("password in a URL", transport::url_password)),
        (&["bearer "], Trigger::Other("bearer token", transport::bearer_token)),
        (&["authorization: "], Trigger::Other(TOKEN, transport::other_scheme)),
        (&["@tcp("], Trigger::Other(PASSWORD, transport::before_address)),
        (&["basic "], Trigger::Other("HTTP Basic credential", transport::basic_credentials)),
        (&[" -u", " --user", " -p", " -a", " -w"], Trigger::Other(PASSWORD, transport::command_flag)),
        (&[" / "], Trigger::Other(PASSWORD, nearby::after_account)),
        (unlisted::MARKS, Trigger::Other(TOKEN, unlisted::marked)),
        (&["_"], Trigger::Other(TOKEN, unlisted::unmarked)),
        (cookie::SESSIONS, Trigger::Other(COOKIE, cookie::session)),
        (cookie::LISTS, Trigger::Cookies),
        (&["\\_"], Trigger::Escape),
    ];
    let vendors = VENDORS.iter().enumerate();
    vendors
        .flat_map(|(row, vendor)| vendor.anchors().map(move |anchor| (anchor, Trigger::Vendor(row))))
        .chain(groups.into_iter().flat_map(|(words, trigger)| words.iter().map(move |word| (*word, trigger))))
        .chain(label::labels().map(|(word, label)| (word, Trigger::Label(label))))
        .collect()
});

static SEARCHER: LazyLock<Literals> = LazyLock::new(|| Literals::new(TRIGGERS.iter().map(|(literal, _)| *literal)));

/// In no order, and perhaps overlapping.
pub(super) fn find(text: &str) -> Vec<Found> {
    if text.len() < WORTH_A_THREAD {
        return find_from(text, 0..text.len());
    }
    let middle = text.len() / 2;
    let (first, second) = both(|| find_from(text, 0..middle), || find_from(text, middle..text.len()));
    first.into_iter().chain(second).collect()
}

/// What the triggers that start in `range` lead to.
fn find_from(text: &str, range: Range<usize>) -> Vec<Found> {
    let mut found: Vec<Found> = Vec::new();
    let (mut covered, mut streak, mut unescaped_until) = (Span::default(), (0, 0), 0);
    SEARCHER.find(text, range, |at, rank| {
        if at.start > covered.start + 16 && at.end + 16 < covered.end {
            return;
        }
        // Filler that repeats a trigger millions of times would take seconds to examine each time.
        streak = (at.start, if at.start < streak.0 + 16 { streak.1 + 1 } else { 0 });
        if streak.1 > 64 && repeats_at(text.as_bytes(), at.start) {
            return;
        }
        let trigger = TRIGGERS[rank].1;
        let mut add = |name: &'static str, mut span: Span| {
            if span.len() >= LONG {
                let is_token_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b"_-+/=".contains(byte);
                span.end += text[span.end..].bytes().take_while(is_token_byte).count();
            }
            if span.len() >= LONG || !matches!(trigger, Trigger::Label(_)) {
                covered = span;
            }
            streak.1 = 0;
            found.push(Found { span, rank, name });
        };
        match trigger {
            Trigger::Vendor(row) => {
                vendor_match::confirm(text, row, at).into_iter().for_each(|span| add(VENDORS[row].name, span))
            }
            Trigger::Other(name, confirm) => confirm(text, at).into_iter().for_each(|span| add(name, span)),
            Trigger::Cookies => cookie::listed(text, at).into_iter().for_each(|span| add(COOKIE, span)),
            Trigger::Label(label) => {
                let name = if label.names_a_password() { PASSWORD } else { TOKEN };
                let spans = detached::in_column(text, at, label).into_iter().chain(context::value_of(text, at, label));
                spans.for_each(|span| add(name, span));
            }
            Trigger::Escape if at.start >= unescaped_until => {
                let word = word_around(text, at);
                unescaped_until = word.end;
                find_unescaped(text, word).into_iter().for_each(|found| add(found.name, found.span));
            }
            Trigger::Escape => {}
        }
    });
    found.retain(|found| !public::is_public(text, found.span));
    found
}

fn word_around(text: &str, at: Span) -> Span {
    let (before, after) = (text[..at.start].bytes().rev(), text[at.end..].bytes());
    Span::new(
        at.start - before.take_while(u8::is_ascii_graphic).count(),
        at.end + after.take_while(u8::is_ascii_graphic).count(),
    )
}

/// What `word` holds once the backslashes before its underscores are gone.
fn find_unescaped(text: &str, word: Span) -> Vec<Found> {
    let (mut plain, mut gaps) = (String::new(), Vec::new());
    for piece in text[word].split_inclusive('_') {
        let kept = piece.strip_suffix('_').map_or(piece, |piece| piece.trim_end_matches('\\'));
        plain += kept;
        plain.extend(piece.ends_with('_').then_some('_'));
        gaps.push((plain.len(), Span::of(piece, text).end - plain.len()));
    }
    let in_text = |at: usize| {
        at + gaps[..gaps.partition_point(|(end, _)| *end <= at)].last().map_or(word.start, |(_, shift)| *shift)
    };
    let mapped = |found: Found| Found { span: Span::new(in_text(found.span.start), in_text(found.span.end)), ..found };
    find(&plain).into_iter().map(mapped).collect()
}

fn repeats_at(bytes: &[u8], at: usize) -> bool {
    bytes.get(at..at + 80).is_some_and(|ahead| (1..=16).any(|period| ahead[..64] == ahead[period..period + 64]))
}
