//! Judges the field of a task that says how to tell that it is done.

use super::placeholder;
use super::shell::{self, Trivial};
use super::vagueness::{Purpose, Vague, vagueness};
use super::verdict::Detection;
use crate::syntax::Node;

/// Why a stranger could not follow `check`, if that is so. One concrete step is enough.
pub(crate) fn vague(check: &Node) -> Option<Detection<Vague>> {
    let steps = check.texts();
    let is_judged =
        !check.is_null() && (check.text().is_none() || check.quoted_text().is_some()) && trivial(check).is_none();
    let is_vague = |step: &&str| vagueness(step, Purpose::Check).is_some() && placeholder::find(step).next().is_none();
    vagueness(&steps.join("\n"), Purpose::Check).filter(|_| is_judged && steps.iter().all(is_vague))
}

/// Why `check` cannot fail, if that is so. One step that can fail is enough.
pub(crate) fn trivial(check: &Node) -> Option<Detection<Trivial>> {
    let mut verdicts = check.list().unwrap_or(std::slice::from_ref(check)).iter().map(|step| {
        let verdict = shell::trivial(step.get("command").unwrap_or(step).quoted_text()?)?;
        // With an expected output, the exit code is not what decides.
        let is_about_success =
            |expected: &str| ["exit", "pass", "succe"].iter().any(|word| expected.to_lowercase().contains(word));
        let expects_output = step.text_of("expected").is_some_and(|expected| !is_about_success(expected));
        (verdict.evidence == Trivial::ChecksNothing || !expects_output).then_some(verdict)
    });
    let first = verdicts.next()??;
    verdicts.all(|verdict| verdict.is_some()).then_some(first)
}
