use crate::history::{Fate, LogChange};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    name: "log-entry-amended",
    severity: Severity::Warning,
    group: Group::History,
    summary: "The newest progress or daily entry was reworded.",
    why: "Correcting the entry just written is common, so it is only a warning. Once a later entry exists, the same \
          edit is an error.",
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
    for comparison in change.comparisons.iter().filter(|comparison| comparison.has_losses()) {
        let mut newest = change.still_newest(comparison);
        newest.dedup();
        for at in newest {
            let Fate::Changed { was, is, .. } = comparison.fates[at] else { continue };
            report
                .at(
                    is,
                    format!(
                        "the newest entry was reworded: \"{}\"",
                        comparison.old.document.quote(comparison.old.blocks[at].title)
                    ),
                )
                .related(comparison.version, was, "it said this")
                .help("If this is more than a correction, put the old words back and add a new entry.");
        }
    }
}

#[test]
fn an_entry_that_is_no_longer_the_newest_is_not_merely_amended() {
    RULE.change(RULE.example.before.unwrap(), &format!("## 2026-05-21 Docs\n- Wrote them\n\n{}", RULE.example.bad))
        .is_silent();
}
