use crate::kind::file_name;
use crate::model::log::{Log, LogChange, Role};
use crate::model::wiki::wiki_folder;
use crate::rules::prelude::*;
use crate::source::ends_with_ignoring_case;
use crate::time;
use foldhash::HashSet;

pub(crate) static RULE: Rule = Rule {
    name: "log-entry-format",
    severity: Severity::Warning,
    group: Group::Content,
    summary: "A new entry does not follow its log's format.",
    why: "Agents and scripts search a log by its format. Old entries are never blamed, and a log that has a style of \
          its own may keep it.",
    fixes: Fixes::None,
    example: Example {
        path: "state/decision-log.md",
        before: None,
        bad: indoc! {"
            ## 2026-05-21
            - went with S3
        "},
        good: indoc! {"
            ## 2026-05-21
            - **[Storage]** Decision: Move thumbnails to S3. Rationale: The disk filled up.
        "},
    },
    check: Check::Log(check),
};

struct Format {
    /// Whether the log is this convention's even before it has entries.
    is_certain: bool,
    follows: fn(&Log, usize) -> bool,
    help: &'static str,
}

fn format_of(change: &LogChange) -> Option<Format> {
    let path = &change.file.path;
    Some(match change.file.kind {
        Kind::Decisions if file_name(path).eq_ignore_ascii_case("decision-log.md") => Format {
            is_certain: ends_with_ignoring_case(path, "state/decision-log.md"),
            follows: |log, at| {
                log.blocks[at].is_grouped
                    && title(log, at).starts_with("**[")
                    && log.text()[log.blocks[at].span].contains("Decision:")
                    || log.text()[log.blocks[at].span].trim().lines().count() == 1
                        && log.blocks[at].has_heading
                        && log.blocks[at].date.is_some()
            },
            help: "Under a `## YYYY-MM-DD` heading, write `- **[Area]** Decision: …. Rationale: ….`",
        },
        Kind::Progress => Format {
            is_certain: false,
            follows: |log, at| log.blocks[at].date.is_some(),
            help: "Head the entry `## YYYY-MM-DD task`, like the others.",
        },
        Kind::Daily => Format {
            is_certain: true,
            follows: |log, at| {
                log.blocks[at].has_heading && (log.blocks[at].number.is_some() || log.blocks[at].date.is_some())
            },
            help: "Head each session `## HH:MM` or `## Session N`.",
        },
        Kind::Rejections if change.now.is_json() => Format {
            is_certain: true,
            follows: |log, at| {
                ["\"rejected\"", "\"reason\""].iter().all(|key| log.text()[log.blocks[at].span].contains(key))
            },
            help: "Give the entry `rejected`, `reason` and `date`.",
        },
        Kind::Log if wiki_folder(path).is_some() && file_name(path) == "log.md" => Format {
            is_certain: true,
            follows: |log, at| {
                let parts = title(log, at)
                    .strip_prefix('[')
                    .and_then(|rest| rest.split_once("] "))
                    .and_then(|(date, rest)| Some((date, rest.split_once(" | ")?.0)));
                parts.is_some_and(|(date, operation)| {
                    time::is_date(date) && ["ingest", "query", "lint", "schema", "feature"].contains(&operation)
                })
            },
            help: "Head the entry `## [YYYY-MM-DD] op | title`, where op is ingest, query, lint, schema or feature.",
        },
        _ => return None,
    })
}

fn title<'a>(log: &Log<'a>, at: usize) -> &'a str {
    &log.text()[log.blocks[at].title]
}

fn check(change: &LogChange, report: &mut Report) {
    let Some(format) = format_of(change) else { return };
    let (log, added) = (&change.now, change.added());
    let before = change.comparisons.first().map(|comparison| &comparison.old);
    // Above the first entry, a section without a date reads as part of the preamble.
    let first_entry = log.blocks.iter().position(|block| block.role != Role::Standing).unwrap_or(0);
    let old_preamble: HashSet<&str> = before
        .iter()
        .flat_map(|old| {
            (0..old.blocks.len()).take_while(|at| old.blocks[*at].role == Role::Standing).map(|at| title(old, at))
        })
        .collect();
    let is_new = |at: usize| {
        added[at] && log.blocks[at].is_entry()
            || at < first_entry && before.is_some() && log.is_unlabelled(at) && !old_preamble.contains(title(log, at))
    };
    let offenders: Vec<usize> = (0..log.blocks.len()).filter(|at| is_new(*at) && !(format.follows)(log, *at)).collect();
    if offenders.is_empty() {
        return;
    }
    let old_entries: Vec<bool> = before
        .iter()
        .flat_map(|old| {
            (0..old.blocks.len()).filter(|at| old.blocks[*at].is_entry()).map(|at| (format.follows)(old, at))
        })
        .collect();
    let is_established = if old_entries.is_empty() {
        format.is_certain
    } else {
        old_entries.iter().filter(|follows| **follows).count() * 5 >= old_entries.len() * 4
    };
    for at in offenders.into_iter().filter(|_| is_established) {
        report.at(log.blocks[at].title, "this new entry does not follow the log's format").help(format.help);
    }
}

#[test]
fn old_entries_and_a_style_of_its_own_are_fine() {
    RULE.change("## 2026-05-20\n- went with disk\n", "## 2026-05-20\n- went with disk\n- then with S3\n").is_silent();
    RULE.change("## Session 1\n- a\n", "## Session 2\n- b\n\n## Session 1\n- a\n").at("progress.md").is_silent();
}

#[test]
fn other_conventions() {
    RULE.change("# P\n\n## 2026-05-20 A\n", "# P\n\n## Fixed the cache\n\n## 2026-05-20 A\n")
        .at("progress.md")
        .says("format");
    RULE.on("# Log\n\n## 2026-05-20 read a paper\n").at("wiki/log.md").says("format");
}
