//! Lints what an operation would write, before it writes.

use crate::config::Policy;
use crate::diagnostic::Severity;
use crate::engine::{self, Findings};
use crate::error::{Error, Result};
use crate::project::{File, NoRepository, Project};
use crate::rules::Group;

/// Refuses a change that would bring an error. Faults that the files already had do not count.
pub(super) fn refuse_new_errors(files: Vec<File>, policy: &Policy) -> Result<()> {
    let outcome = engine::check(&Project::new(files, &NoRepository), policy, Findings::New);
    match outcome.findings.iter().find(|finding| finding.severity == Severity::Error) {
        Some(finding) if finding.rule.group == Group::Credential => {
            Err(Error::new("nothing was written: the text holds a credential [secret]")
                .help("Name the variable that holds it instead."))
        }
        Some(finding) => Err(Error::new(format!(
            "nothing was written: in {}, {} [{}]",
            finding.path, finding.message, finding.rule.name
        ))
        .help(&finding.help)),
        None => Ok(()),
    }
}
