//! What marks a heading or a line as the start of an entry.

use crate::source::{Span, starts_with_ignoring_case};
use crate::time::{self, Dated};

/// Words that count sittings of work or records, when a number follows.
const COUNTERS: &[&str] = &[
    "session", "iteration", "iter", "round", "run", "cycle", "loop", "entry", "decision", "adr", "sesión", "sessão",
    "sitzung", "сессия", "セッション", "会话", "세션",
];
/// Words that count pieces of work. Plans use them too.
const WORK_ITEMS: &[&str] = &["task", "story", "feature", "issue", "ticket"];
/// Words that count time. Plans use them too, but they give an order.
const PERIODS: &[&str] = &["sprint", "week", "day"];
/// How the titles of sections that are kept up to date start.
const STANDING: &[&str] = &[
    "codebase pattern", "patterns", "current", "status", "project status", "overall", "overview", "summary", "recent",
    "latest", "next", "up next", "upcoming", "todo", "to do", "to-do", "in progress", "what works", "what's",
    "what is", "known issue", "open ", "blocker", "blocked", "remaining", "pending", "backlog", "roadmap",
    "last update", "updated", "as of", "template", "format", "how to", "usage", "table of contents", "contents",
    "index", "legend", "conventions", "mission", "goal", "quick ", "key learnings", "learnings", "notes", "about",
    "purpose", "instructions", "references", "当前", "目前", "待办", "下一步", "最后更新", "目录", "現在", "現状",
    "次の", "最終更新", "目次",
];

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Label {
    pub date: Option<Dated>,
    pub number: Option<u32>,
    /// The label opens the title, rather than trailing it.
    pub leads: bool,
    /// Only a work item's id, which a plan would have too.
    pub is_weak: bool,
}

fn undecorated(title: &str) -> &str {
    title.trim_start_matches(|letter: char| !letter.is_alphanumeric())
}

pub(super) fn is_standing(title: &str) -> bool {
    let title = undecorated(title);
    STANDING.iter().any(|start| starts_with_ignoring_case(title, start)) || is_stand_in(title)
}

/// The label of "Session 12", "ADR-007", "D36" or "第三轮".
fn counted(title: &str) -> Option<Label> {
    if let Some(rest) = title.strip_prefix('第') {
        let unit = rest
            .trim_start_matches(|letter: char| letter.is_ascii_digit() || " 一二三四五六七八九十百".contains(letter));
        let number = Some(time::number(rest.trim_start())).filter(|(_, digits)| *digits > 0).map(|(number, _)| number);
        return (unit.len() < rest.len() && unit.starts_with(['轮', '輪', '次', '天', '回', '日'])).then_some(Label {
            number,
            leads: true,
            ..Label::default()
        });
    }
    let word = &title[..title.find(|letter: char| !letter.is_alphabetic())?];
    let (number, digits) = time::number(title[word.len()..].trim_start_matches([' ', '#', '-', '_']));
    if digits == 0 || digits > 6 || word.is_empty() || word.len() > 20 {
        return None;
    }
    let lower = word.to_lowercase();
    let is_id = word.len() <= 6
        && word.bytes().all(|byte| byte.is_ascii_uppercase())
        && !title[word.len()..].starts_with(' ')
        && !["P", "V", "Q", "M"].contains(&word);
    let is_counter = COUNTERS.contains(&lower.as_str()) || (is_id && ["D", "DEC", "DR", "DL"].contains(&word));
    let is_ordered = is_counter || PERIODS.contains(&lower.as_str());
    (is_ordered || is_id || WORK_ITEMS.contains(&lower.as_str())).then_some(Label {
        date: None,
        number: is_ordered.then_some(number),
        leads: true,
        is_weak: !is_counter,
    })
}

/// Whether `title` opens with a day that cannot be put in order: "Mon, Mar 2", or "2. März 2026" in any language.
fn opens_with_loose_date(title: &str) -> bool {
    let words: Vec<&str> = title
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty() && *word != "de")
        .take(4)
        .collect();
    let is_day = |word: &str| (1..=31).contains(&time::number(word).0) && word.len() <= 4;
    let is_date = |words: &[&str]| match words {
        [month, day, ..] if time::month_number(month).is_some() => is_day(day),
        [day, month, year, ..] => {
            is_day(day) && month.chars().all(char::is_alphabetic) && (2000..2100).contains(&time::number(year).0)
        }
        _ => false,
    };
    is_date(&words)
        || words
            .split_first()
            .is_some_and(|(weekday, rest)| title[Span::of(weekday, title).end..].starts_with(',') && is_date(rest))
}

pub(super) fn of_heading(title: &str) -> Option<Label> {
    let title = undecorated(title);
    let found = time::find_date(title);
    if let Some((0, date)) = found {
        return Some(Label { date: Some(date), leads: true, ..Label::default() });
    }
    let is_deadline = |at: usize| {
        ["due", "target", "deadline", "eta", "by", "until"].iter().any(|word| {
            title[..at].to_lowercase().split(|letter: char| !letter.is_alphabetic()).rfind(|word| !word.is_empty())
                == Some(word)
        })
    };
    let found = found.filter(|(at, _)| !is_deadline(*at));
    let counted = counted(title)
        .filter(|_| found.is_none_or(|(at, _)| title[..at].contains(char::is_numeric) || title.starts_with('第')));
    let loose = time::clock_time(title)
        .map(Some)
        .or_else(|| opens_with_loose_date(title).then_some(None))
        .map(|time| Dated { day: 0, time });
    let names_session = ["session:", "session —", "session -", "initialized", "initialised"]
        .iter()
        .any(|start| starts_with_ignoring_case(title, start));
    let leads = counted.is_some()
        || loose.is_some()
        || names_session
        || (found.is_some() && starts_with_ignoring_case(title, "session"));
    let Label { number, is_weak, .. } = counted.unwrap_or_default();
    (leads || (found.is_some() && !is_standing(title))).then_some(Label {
        date: found.map(|(_, date)| date).or(loose),
        number,
        leads,
        is_weak: is_weak && found.is_none(),
    })
}

/// The label of a line such as `**Date:** 2026-05-20`.
pub(super) fn of_date_field(line: &str) -> Option<Label> {
    let line = undecorated(line);
    let name = ["date", "timestamp", "datum", "fecha", "日期", "日付"]
        .into_iter()
        .find(|name| starts_with_ignoring_case(line, name))?;
    let value = line[name.len()..].trim_start_matches('*').strip_prefix([':', '：'])?;
    time::find_date(undecorated(value))
        .filter(|(at, _)| *at == 0)
        .map(|(_, date)| Label { date: Some(date), ..Label::default() })
}

pub(super) fn ends_with_date(line: &str) -> bool {
    let aside = line.trim_end().strip_suffix([')', ']']).and_then(|rest| rest.rsplit(['(', '[']).next());
    aside.is_some_and(is_bare_date) && !line.contains("[ ]")
}

pub(super) fn is_footer(line: &str) -> bool {
    let openings = ["last update", "updated:", "total", "generated by", "this file", "最后更新", "最終更新"];
    let is_remark = !line.starts_with(['-', '|', ' '])
        && !line.starts_with("* ")
        && openings.iter().any(|start| starts_with_ignoring_case(undecorated(line), start));
    is_remark || (line.starts_with("<!--") && line.trim_end().ends_with("-->"))
}

/// Text that only holds the place of a first entry.
pub(super) fn is_stand_in(line: &str) -> bool {
    let words = line.trim_matches(|letter: char| !letter.is_alphanumeric());
    line.len() < 100
        && (line.contains("YYYY-MM-DD") || (starts_with_ignoring_case(words, "no ") && words.ends_with(" yet")))
}

/// The date that a bullet, table row or log line starts with. In a row it may be in the second cell.
pub(super) fn of_line(line: &str) -> Option<Dated> {
    let (at, date) = time::find_date(&line[..line.floor_char_boundary(64)])?;
    let before = line[..at].replace("[x]", "").replace("<details>", "").replace("<summary>", "");
    let opens = !before.contains(char::is_alphabetic)
        || (line.starts_with('|')
            && before.rsplit('|').next().is_some_and(|cell| !cell.contains(char::is_alphanumeric))
            && before.matches('|').count() <= 2);
    opens.then_some(date)
}

/// Whether `title` is a date and nothing else.
pub(super) fn is_bare_date(title: &str) -> bool {
    time::find_date(title).is_some() && title.chars().filter(|letter| letter.is_alphabetic()).count() <= 3
}

/// Whether `text` shows that its work item has not been done, as in a plan.
pub(super) fn is_planned(text: &str) -> bool {
    let head = text[..text.floor_char_boundary(400)].to_lowercase();
    ["- [ ]", "pending", "not started", "todo", "(planned)", "(current)", "(upcoming)", "⏳", "⬜", "🔲"]
        .iter()
        .any(|mark| head.contains(mark))
}
