//! The kinds of state file, and helpers for their paths, which are relative to the root and use `/`.

use serde::{Deserialize, Serialize};

use crate::source::ends_with_ignoring_case;

pub(crate) const BRIDGE_PATH: &str = ".harness/bridge.md";
pub(crate) const CONFIG_PATH: &str = ".harness-lint.yaml";
pub(crate) const ARCHIVE_FOLDER: &str = "handoff_archive";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Kind {
    Bridge,
    Handoff,
    Archive,
    Progress,
    Decisions,
    Daily,
    Rejections,
    KnownIssues,
    Log,
    StatusPage,
    Immutable,
    Tasks,
    Ledger,
    InitScript,
    WikiPage,
    Notes,
}

impl Kind {
    pub const NAMED: [(&'static str, Kind); 16] = [
        ("bridge", Kind::Bridge),
        ("handoff", Kind::Handoff),
        ("archive", Kind::Archive),
        ("progress", Kind::Progress),
        ("decisions", Kind::Decisions),
        ("daily", Kind::Daily),
        ("rejections", Kind::Rejections),
        ("known-issues", Kind::KnownIssues),
        ("log", Kind::Log),
        ("status-page", Kind::StatusPage),
        ("immutable", Kind::Immutable),
        ("tasks", Kind::Tasks),
        ("ledger", Kind::Ledger),
        ("init-script", Kind::InitScript),
        ("wiki-page", Kind::WikiPage),
        ("notes", Kind::Notes),
    ];

    /// Whether the whole file is append-only.
    pub fn is_log(self) -> bool {
        matches!(self, Kind::Progress | Kind::Decisions | Kind::Daily | Kind::Rejections | Kind::Log)
    }

    /// Whether the file may never change.
    pub fn is_frozen(self) -> bool {
        matches!(self, Kind::Archive | Kind::Immutable)
    }

    /// Whether any rule compares the file with its earlier version.
    pub fn has_history(self) -> bool {
        self.is_log() || self.is_frozen() || matches!(self, Kind::Bridge | Kind::Handoff | Kind::Tasks)
    }
}

/// The last part of a path.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The folder of a path, with its final `/`; empty at the root.
pub(crate) fn folder(path: &str) -> &str {
    &path[..path.len() - file_name(path).len()]
}

/// A path without its extension, and the extension with its dot.
pub(crate) fn split_extension(path: &str) -> (&str, &str) {
    let name = file_name(path);
    match name.rfind('.').filter(|dot| *dot > 0) {
        Some(dot) => path.split_at(path.len() - name.len() + dot),
        None => (path, ""),
    }
}

/// `wanted`, or that path with a number added if it is taken.
pub(crate) fn free_path(wanted: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let (stem, extension) = split_extension(wanted);
    let numbered = (2..usize::MAX).map(|number| format!("{stem}-{number}{extension}"));
    std::iter::once(wanted.to_owned()).chain(numbered).find(|path| !is_taken(path)).unwrap_or_default()
}

/// Where `rotate` moves the old entries of a log.
pub(crate) fn rotation_path(log: &str) -> String {
    format!("{}-archive.md", split_extension(log).0)
}

pub(crate) fn is_json(path: &str) -> bool {
    ends_with_ignoring_case(path, ".json")
}

pub(crate) fn is_yaml(path: &str) -> bool {
    ends_with_ignoring_case(path, ".yaml") || ends_with_ignoring_case(path, ".yml")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_the_ones_that_json_prints() {
        for (name, kind) in Kind::NAMED {
            assert_eq!(serde_json::to_value(kind).unwrap(), name);
        }
    }

    #[test]
    fn a_dot_in_a_folder_is_no_extension() {
        assert_eq!(split_extension(".harness/notes"), (".harness/notes", ""));
        assert_eq!(rotation_path("a.b/progress.txt"), "a.b/progress-archive.md");
    }
}
