//! The lines that head a log's sections, in whatever form.

use super::label::{self, Label};
use super::parse::MAX_BLOCKS;
use crate::kind::Kind;
use crate::model::Document;
use crate::source::{Line, Span, line_end, lines_in};
use crate::syntax::markdown::atx_title;

pub(super) struct Head {
    pub start: usize,
    pub level: usize,
    pub title: Span,
    pub label: Option<Label>,
}

pub(super) fn find(document: &Document, body: Span, kind: Kind) -> Vec<Head> {
    let mut heads = headings(document, body);
    date_by_fields(document.text(), &mut heads);
    if heads.iter().all(|head| head.label.is_none()) {
        heads = plain_headings(document, body).unwrap_or(heads);
    }
    if kind == Kind::Progress {
        drop_planned_items(document.text(), &mut heads);
    }
    heads
}

/// Some logs head an entry with its topic, and give a `Date:` just below.
fn date_by_fields(text: &str, heads: &mut [Head]) {
    for head in
        heads.iter_mut().filter(|head| head.label.is_none() && head.level > 1 && !label::is_standing(&text[head.title]))
    {
        let below = lines_in(text, Span::new(line_end(text, head.title.end), text.len()))
            .take(3)
            .take_while(|line| !line.text.starts_with('#'));
        head.label = below.filter_map(|line| label::of_date_field(line.text)).next();
    }
}

pub(super) fn is_rule(line: &str, marks: &[char]) -> bool {
    let line = line.trim_end();
    line.len() >= 3 && line.trim_start_matches(marks).is_empty()
}

/// `#` headings, banners between rows of `=`, `=== banners ===` and underlined titles.
fn headings(document: &Document, body: Span) -> Vec<Head> {
    const BANNER: &[char] = &['=', '═', '━'];
    let text = document.text();
    let mut heads: Vec<Head> = Vec::new();
    let mut above: [Option<Line>; 2] = [None, None];
    for line in lines_in(text, body) {
        let trimmed = line.text.trim_start_matches(' ');
        let found = match trimmed.as_bytes().first() {
            Some(b'-') if trimmed.starts_with("- ") => None,
            Some(b'#') if line.text.len() - trimmed.len() < 4 => {
                atx_title(trimmed).map(|(level, title)| (line.start, level, title))
            }
            Some(b'=' | b'-' | 0xE2) if is_rule(trimmed, BANNER) || is_rule(trimmed, &['-']) => {
                let title = above[1].filter(|title| {
                    !title.is_blank() && !title.text.starts_with(['#', '-', '*', '|', '=']) && title.text.len() < 200
                });
                title.and_then(|title| match above[0] {
                    Some(rule)
                        if is_rule(rule.text, BANNER)
                            && is_rule(trimmed, BANNER)
                            && heads.last().is_none_or(|head| {
                                text[head.start..].starts_with('#') || line_end(text, head.title.end) < rule.start
                            }) =>
                    {
                        Some((rule.start, 2, title.text.trim()))
                    }
                    Some(other) if !other.is_blank() => None,
                    _ if is_rule(trimmed, BANNER) => Some((title.start, 1, title.text.trim())),
                    _ => label::of_heading(title.text)
                        .filter(|label| label.leads)
                        .map(|_| (title.start, 2, title.text.trim())),
                })
            }
            Some(b'=' | b'-')
                if trimmed.starts_with("===")
                    || trimmed.starts_with("--- ") && trimmed.trim_end().ends_with(" ---") =>
            {
                Some((line.start, 2, trimmed.trim_matches(['=', '-', ' '])))
            }
            _ => None,
        };
        if let Some((start, level, title)) = found.filter(|(start, ..)| {
            !document.fences().contains(*start)
                && heads.len() < MAX_BLOCKS
                && heads.last().is_none_or(|head| head.title.end <= *start)
        }) {
            heads.push(Head { start, level, title: Span::of(title, text), label: label::of_heading(title) });
        }
        above = [above[1], Some(line)];
    }
    // A date that trails the only top heading dates the document, not an entry.
    let mut top = heads.iter_mut().filter(|head| head.level == 1);
    if let (Some(title), None) = (top.next(), top.next()) {
        title.label = title.label.filter(|label| label.leads);
    }
    heads
}

/// Lines such as `Session 4`, `Date: 2026-05-20` or `**2026-05-20**`, which head the entries of some plain-text logs.
fn plain_headings(document: &Document, body: Span) -> Option<Vec<Head>> {
    let text = document.text();
    let head = |line: Line| {
        let title = line.text.trim_end();
        let is_bold =
            title.starts_with("**") && title.trim_end_matches(':').ends_with("**") && title.matches("**").count() == 2;
        let is_session =
            ["session", "iteration"].iter().any(|word| crate::source::starts_with_ignoring_case(title, word));
        let label = (title.len() < 120 && (is_bold || is_session)).then(|| label::of_heading(title)).flatten();
        let label = label.or_else(|| {
            label::of_date_field(title)
                .filter(|_| !title.starts_with([' ', '-']))
                .map(|label| Label { leads: true, ..label })
        })?;
        (label.leads
            && !label.is_weak
            && (label.date.is_some() || label.number.is_some())
            && !document.fences().contains(line.start))
        .then_some(Head { start: line.start, level: 2, title: Span::of(title, text), label: Some(label) })
    };
    let mut heads: Vec<Head> = lines_in(text, body).filter_map(head).take(MAX_BLOCKS).collect();
    // Two such lines in a row open one entry.
    let mut previous_end = None;
    heads.retain(|head| previous_end.replace(line_end(text, head.title.end)) != Some(head.start));
    // Under Markdown sections, such lines are details of a topic.
    let sections = || lines_in(text, body).filter(|line| line.text.starts_with("## ")).count();
    (!heads.is_empty() && heads.len() > sections()).then_some(heads)
}

/// Headings such as "Task 3" are entries in a record of work, but not in a plan of it.
fn drop_planned_items(text: &str, heads: &mut [Head]) {
    let weak: Vec<usize> = (0..heads.len()).filter(|at| heads[*at].label.is_some_and(|label| label.is_weak)).collect();
    let planned = weak
        .iter()
        .filter(|at| {
            label::is_planned(&text[heads[**at].start..heads.get(**at + 1).map_or(text.len(), |next| next.start)])
        })
        .count();
    if planned * 3 >= weak.len() {
        weak.into_iter().for_each(|at| heads[at].label = None);
    }
}
