use crate::detect::elision;
use crate::model::page::{has_slot, statements, word_count};
use crate::rules::prelude::*;

pub(crate) static RULE: Rule = Rule {
    name: "page-emptied",
    severity: Severity::Warning,
    group: Group::History,
    summary: "Most of a page gave way to nothing, a stub or a blank template.",
    why: "A page may be rewritten or condensed, but an agent that writes one without reading it leaves next to \
          nothing. Text that is now in another file is not gone.",
    fixes: Fixes::None,
    example: Example {
        path: "AGENTS.md",
        before: Some(indoc! {"
            # Rules
            - The scheduler lives in `src/rota`, and its seed data in `data/beds`.
            - Tag a release from main only, and never on a Friday.
        "}),
        bad: "# Rules\n",
        good: indoc! {"
            # Rules
            - Scheduler: `src/rota`. Seed data: `data/beds`. Release from main, not on Fridays.
        "},
    },
    check: Check::File(check),
};

/// A page with fewer words is a stub already.
const FEWEST_WORDS_LOST: usize = 12;
/// A stub has this many words at most: a sentence or two.
const MOST_WORDS_OF_A_STUB: usize = 30;
/// A stub is also smaller than its page by this factor.
const SHRINKAGE: usize = 4;
/// In a blank template, at least one line in this many has a slot.
const SLOTS_ONE_IN: usize = 4;

fn size(text: &str) -> usize {
    statements(text).map(|line| word_count(line.text)).sum()
}

fn is_template(text: &str) -> bool {
    let slots = statements(text).filter(|line| has_slot(line.text)).count();
    slots > 1 && slots * SLOTS_ONE_IN >= statements(text).count()
}

fn check(subject: &Subject, report: &mut Report) {
    let Subject { file, document, survey, .. } = subject;
    let may_go = file.now.is_none() && (file.class.spec.lifecycle.temporary || survey.is_retired(file));
    let Some((version, parent)) = file.changed_parents().next() else { return };
    if !file.class.is_plain_page() || may_go || file.past.parents.len() > 1 || !document.source.is_text() {
        return;
    }
    let (was, is) = (parent.text(), document.text());
    let marks = |text: &str| text.lines().filter(|line| elision::is_mark(line)).count();
    let (words, left) = (size(was), size(is));
    let what = match left {
        _ if file.now.is_none() => "was deleted",
        0 => "was emptied",
        _ if marks(is) > marks(was) => "now has a mark in place of its text",
        _ if left <= MOST_WORDS_OF_A_STUB && left * SHRINKAGE <= words => "was cut to a stub",
        _ if is_template(is) && !is_template(was) => "was replaced by a blank template",
        _ => return,
    };
    // Each agent has its own instruction file, so one is often a copy of another, and gives way to a link.
    let is_kept = |line: &str| survey.was_written(line) || (file.class.spec.instructions && survey.is_unchanged(line));
    let gone: Vec<_> = statements(was).filter(|line| !has_slot(line.text) && !is_kept(line.text)).collect();
    let lost: usize = gone.iter().map(|line| word_count(line.text)).sum();
    if let Some(first) = gone.first().filter(|_| lost >= FEWEST_WORDS_LOST && lost * 2 > words) {
        report
            .at(subject.top(), format!("the page {what}, and {lost} of its {words} words are gone"))
            .related(version, first.span(), "it said this")
            .help("If that was not meant, put the old text back, and edit only the lines that are out of date.")
            .identity("");
    }
}

#[test]
fn a_template_and_a_mark_replace_a_page_but_a_rewrite_does_not() {
    let page = RULE.example.before.unwrap();
    RULE.change(page, "# [PROJECT_NAME]\n- [Describe the layout of the code]\n- [Say how to release]\n")
        .says("template");
    RULE.change(page, "# Rules\n- Sort the imports of each file\n\n[... rest unchanged ...]\n").says("a mark");
    RULE.change(page, "# Rules\n- Everything about beds moved to a service of its own last spring.\n").is_silent();
}

#[test]
fn text_that_moved_is_not_gone() {
    let page = RULE.example.before.unwrap();
    RULE.change(page, &format!("See CLAUDE.md\n==> CLAUDE.md <==\n{page}")).is_silent();
}
