use crate::history::{Amendment, LogChange};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    name: "log-entry-amended",
    severity: Severity::Warning,
    group: Group::History,
    summary: "An entry was reworded where that is usual.",
    why: "Correcting the entry just written is common, and so is revising a journal or a devlog. In a strict log, the \
          same edit is an error once a later entry exists.",
    fixes: Fixes::None,
    example: Example {
        path: "progress.md",
        before: Some(indoc! {"
            ## 2026-05-20 Cache
            - Added a disk cache for large images
        "}),
        bad: indoc! {"
            ## 2026-05-20 Cache
            - Added a memory cache for large images
        "},
        good: indoc! {"
            ## 2026-05-20 Cache
            - Added a disk cache for large images
            - Correction: it is in memory
        "},
    },
    check: Check::Log(check),
};

fn check(change: &LogChange, report: &mut Report) {
    for comparison in &change.comparisons {
        let Some(&(at, amendment)) = comparison.amendments.first() else { continue };
        let Some((was, is)) = comparison.rewording(at, &change.now) else { continue };
        let title = comparison.old.document.quote(comparison.old.blocks[at].title);
        let what = match (comparison.amendments.len(), amendment) {
            (1, Amendment::Newest) => "the newest entry was reworded:".to_owned(),
            (1, Amendment::Lenient) => "an earlier entry was reworded:".to_owned(),
            (many, _) => format!("{many} entries were amended, starting with"),
        };
        report
            .at(is, format!("{what} \"{title}\""))
            .related(comparison.version, was, "it said this")
            .help("If this is more than a correction, put the old words back and add a new entry.");
    }
}

#[test]
fn any_entry_of_a_lenient_log_may_be_reworded() {
    let later = "## 2026-05-21 Docs\n- Wrote them\n\n";
    let [before, now] = [RULE.example.before.unwrap(), RULE.example.bad].map(|entry| format!("{entry}\n{later}"));
    RULE.change(&before, &now).at("DEVLOG.md").says("an earlier entry was reworded");
}

#[test]
fn an_entry_that_is_no_longer_the_newest_is_not_merely_amended() {
    RULE.change(RULE.example.before.unwrap(), &format!("## 2026-05-21 Docs\n- Wrote them\n\n{}", RULE.example.bad))
        .is_silent();
}
