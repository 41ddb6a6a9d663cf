//! The everyday operations, shared by the command line, the guard and the MCP server.
//!
//! Each patches rather than rewrites, and lints what it would write before writing it.

pub(crate) mod archive;
pub(crate) mod bridge;
pub(crate) mod brief;
pub(crate) mod drift;
pub(crate) mod instructions;
pub(crate) mod prompts;
pub(crate) mod repair;
pub(crate) mod rotate;
pub(crate) mod scaffold;
pub(crate) mod vault;

use crate::config::Policy;
use crate::diagnostic::Severity;
use crate::engine::{self, Findings};
use crate::error::{Error, Result};
use crate::model::{File, NoRepository, Project};

/// Refuses a change that would bring an error. Faults that the files already had do not count.
pub(crate) fn refuse_new_errors(files: Vec<File>, policy: &Policy) -> Result<()> {
    let outcome = engine::check(&Project::new(files, &NoRepository), policy, Findings::New);
    match outcome.findings.iter().find(|finding| finding.severity == Severity::Error) {
        Some(finding) if finding.rule == "secret" => {
            Err(Error::new("nothing was written: the text holds a credential [secret]")
                .help("Name the variable that holds it instead."))
        }
        Some(finding) => {
            Err(Error::new(format!("nothing was written: in {}, {} [{}]", finding.path, finding.message, finding.rule))
                .help(&finding.help))
        }
        None => Ok(()),
    }
}
