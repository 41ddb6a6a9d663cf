//! What marks a heading or a line as the start of an entry.

use crate::source::starts_with_ignoring_case;
use crate::time::{self, Dated};

/// Words that count sittings of work or records, when a number follows.
const COUNTERS: &[&str] = &[
    "session",
    "sprint",
    "iteration",
    "iter",
    "day",
    "week",
    "round",
    "run",
    "cycle",
    "loop",
    "entry",
    "decision",
    "adr",
    "sesión",
    "sessão",
    "sitzung",
    "сессия",
    "セッション",
    "会话",
    "第",
    "세션",
];
/// Words that count pieces of work. Plans use them too.
const WORK_ITEMS: &[&str] = &["task", "story", "feature", "issue", "ticket"];
/// How the titles of sections that are kept up to date start.
const STANDING: &[&str] = &[
    "codebase pattern",
    "patterns",
    "current",
    "status",
    "project status",
    "overall",
    "overview",
    "summary",
    "next",
    "up next",
    "upcoming",
    "todo",
    "to do",
    "to-do",
    "in progress",
    "what works",
    "what's",
    "what is",
    "known issue",
    "open ",
    "blocker",
    "blocked",
    "remaining",
    "pending",
    "backlog",
    "roadmap",
    "last update",
    "updated",
    "as of",
    "template",
    "format",
    "how to",
    "usage",
    "table of contents",
    "contents",
    "index",
    "legend",
    "conventions",
    "mission",
    "goal",
    "quick ",
    "key learnings",
    "learnings",
    "notes",
    "about",
    "purpose",
    "instructions",
    "references",
    "当前",
    "目前",
    "待办",
    "下一步",
    "最后更新",
    "目录",
    "現在",
    "現状",
    "次の",
    "最終更新",
    "目次",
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
    STANDING.iter().any(|start| starts_with_ignoring_case(title, start))
}

/// The number in "Session 12", "ADR-007" or "D36", and whether it only names a work item.
fn counted(title: &str) -> Option<(u32, bool)> {
    let word = &title[..title.find(|letter: char| !letter.is_alphabetic())?];
    let rest = title[word.len()..].trim_start_matches([' ', '#', '-', '_']);
    let (number, digits) = time::number(rest);
    if digits == 0 || digits > 6 || word.is_empty() || word.len() > 20 {
        return None;
    }
    let lower = word.to_lowercase();
    let is_id = word.len() <= 6
        && word.bytes().all(|byte| byte.is_ascii_uppercase())
        && !title[word.len()..].starts_with(' ')
        && !["P", "V", "Q", "M"].contains(&word);
    let is_counter = COUNTERS.contains(&lower.as_str()) || (is_id && ["D", "DEC", "DR", "DL"].contains(&word));
    (is_counter || is_id || WORK_ITEMS.contains(&lower.as_str())).then_some((number, !is_counter))
}

pub(super) fn of_heading(title: &str) -> Option<Label> {
    let title = undecorated(title);
    let found = time::find_date(title);
    let opens_with_date = found.is_some_and(|(at, _)| at == 0);
    let counted = counted(title)
        .filter(|_| found.is_none_or(|(at, _)| title[..at].contains(|letter: char| letter.is_ascii_digit())));
    let clock = time::clock_time(title).map(|time| Dated { day: 0, time: Some(time) });
    let names_session = ["session:", "session —", "session -", "initialized", "initialised"]
        .iter()
        .any(|start| starts_with_ignoring_case(title, start));
    let leads = opens_with_date
        || counted.is_some()
        || clock.is_some()
        || names_session
        || (found.is_some() && starts_with_ignoring_case(title, "session"));
    let number = counted.filter(|(_, is_weak)| !is_weak).map(|(number, _)| number);
    let is_weak = found.is_none() && counted.is_some_and(|(_, is_weak)| is_weak);
    (leads || (found.is_some() && !is_standing(title))).then_some(Label {
        date: found.map(|(_, date)| date).or(clock),
        number,
        leads,
        is_weak,
    })
}

/// The date that a bullet, table row or log line starts with. In a row it may be in the second cell.
pub(super) fn of_line(line: &str) -> Option<Dated> {
    let (at, date) = time::find_date(&line[..line.floor_char_boundary(64)])?;
    let before = line[..at].replace("[x]", "");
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
    ["- [ ]", "pending", "not started", "todo", "⏳", "⬜", "🔲"].iter().any(|mark| head.contains(mark))
}
