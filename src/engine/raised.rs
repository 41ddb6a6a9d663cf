use crate::diagnostic::{Diagnostic, Severity};
use crate::project::File;
use crate::rules::Rule;

/// A diagnostic that no setting silenced.
pub(super) struct Raised<'a> {
    pub file: &'a File,
    pub rule: &'static Rule,
    pub severity: Severity,
    pub diagnostic: Diagnostic,
}
