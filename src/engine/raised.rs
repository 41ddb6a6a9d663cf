use crate::diagnostic::{Diagnostic, Severity};
use crate::path::RepoPath;
use crate::project::File;
use crate::rules::Rule;
use crate::secrets::Masked;

/// A diagnostic that no setting silenced.
pub(super) struct Raised<'a> {
    pub file: &'a File,
    pub rule: &'static Rule,
    pub severity: Severity,
    pub diagnostic: Diagnostic,
}

/// A loss that a person allowed. It is shown, but is no finding. The keys are public, under `resolved`.
#[derive(Clone, Debug, serde::Serialize)]
pub(crate) struct Allowed {
    pub rule: &'static str,
    pub path: RepoPath,
    pub status: &'static str,
    pub entries: usize,
    pub reason: Masked,
}
