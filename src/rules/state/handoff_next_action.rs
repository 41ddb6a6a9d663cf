use crate::detect::placeholder;
use crate::detect::vagueness::{Purpose, vagueness};
use crate::model::handoff::Handoff;
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    name: "handoff-next-action",
    severity: Severity::Warning,
    group: Group::Content,
    summary: "The handoff's Next names nothing to act on.",
    why: "A fresh session starts from this section alone.",
    fixes: Fixes::None,
    example: Example {
        path: "state/handoff_latest.md",
        before: None,
        bad: "Keep going.",
        good: "Add WebP to `resize()` in `src/resize.ts`, then run `npm test -- resize`.",
    },
    check: Check::Handoff(check),
};

fn check(subject: &Subject, handoff: &Handoff, report: &mut Report) {
    let Some(span) = handoff.section("Next").map(|section| section.content).filter(|span| !span.is_empty()) else {
        return;
    };
    let action = &subject.text()[span];
    if vagueness(action, Purpose::NextStep).is_some() && placeholder::find(action).next().is_none() {
        report.at(span.first_line(subject.text()), "Next names no file, function or command").help(
            "Say what to do, where, and how to check it, as in: Add the retry to `src/client.ts`, then run `npm test`.",
        );
    }
}

#[test]
fn a_ticket_or_a_command_is_enough() {
    RULE.edit(RULE.example.good, "Start on IMG-42.").is_silent();
    RULE.edit(RULE.example.good, "Run make check").is_silent();
}
