//! Decides what kind of state file a path is. A common name needs evidence.

use std::rc::Rc;

use foldhash::HashSet;

use super::look::USUAL_FOLDERS;
use crate::error::Result;
use crate::kind::{ARCHIVE_FOLDER, Kind, file_name, folder, split_extension};
use crate::model::Document;
use crate::model::log::Log;
use crate::model::queue::{self, Dialect};
use crate::model::wiki::wiki_folder;
use crate::source::ends_with_ignoring_case;

const PROGRESS: [&str; 4] = ["progress.md", "progress.txt", "claude-progress.txt", "claude-progress.md"];
const DECISIONS: [&str; 4] = ["decision-log.md", "decision_log.md", "decisionlog.md", "decisions.md"];
const QUEUES: [&str; 3] = ["tasks.json", "feature_list.json", "prd.json"];
const HANDOFF: &str = "handoff_latest.md";
const NOTES: [&str; 4] = ["decision_index.md", "session_brief.md", "intent_surface.md", "continue_prompt.txt"];
const OTHERS: [&str; 4] = ["bridge.md", "async_tasks.yaml", "init.sh", "known-issues.md"];
const TEXT_EXTENSIONS: [&str; 5] = [".md", ".txt", ".json", ".yaml", ".yml"];
const LEFT_OUT: [&str; 5] = ["node_modules", "vendor", "fixtures", "testdata", "templates"];

fn is_one_of(name: &str, names: &[&str]) -> bool {
    names.iter().any(|known| name.eq_ignore_ascii_case(known))
}

/// Whether other state files are to be expected beside a file of this name.
pub(super) fn is_anchor(name: &str) -> bool {
    is_one_of(name, &PROGRESS)
        || is_one_of(name, &DECISIONS)
        || is_one_of(name, &QUEUES)
        || name.eq_ignore_ascii_case(HANDOFF)
}

pub(super) fn is_left_out(path: &str) -> bool {
    folder(path).split('/').any(|part| LEFT_OUT.contains(&part))
}

/// Whether the path alone leaves it possible that this is a state file. It runs on every tracked path, so it must be quick.
pub(crate) fn may_be_state(path: &str) -> bool {
    let mut folders = path.as_bytes().rsplit(|byte| *byte == b'/');
    let name = &path[path.len() - folders.next().map_or(0, <[u8]>::len)..];
    let is_in = |folder: &[u8], names: &[&str]| names.iter().any(|known| folder.eq_ignore_ascii_case(known.as_bytes()));
    let parent = folders.clone().next().unwrap_or_default();
    let is_known = || {
        is_anchor(name)
            || is_one_of(name, &OTHERS)
            || is_one_of(name, &NOTES)
            || is_one_of(split_extension(name).0, &["preferences", "rejection_log"])
            || ends_with_ignoring_case(name, "-archive.md")
    };
    folders.any(|folder| is_in(folder, &["wiki", "raw"]))
        || (name.len() >= 7 && is_known())
        || is_in(parent, &[ARCHIVE_FOLDER, "daily", "state", ".harness"])
}

/// A file's version in the base, and now.
pub(super) type Versions = [Option<Rc<Document>>; 2];

pub(super) struct Classifier<'a> {
    /// Every candidate path, now or in the base, in lower case.
    pub paths: &'a HashSet<String>,
    pub versions: &'a dyn Fn(&str) -> Result<Versions>,
    pub declared: &'a dyn Fn(&str) -> Option<Kind>,
}

impl Classifier<'_> {
    fn has(&self, folder: &str, names: &[&str]) -> bool {
        names.iter().any(|name| self.paths.contains(&format!("{folder}{name}")))
    }

    fn has_state(&self, folder: &str) -> bool {
        self.has(folder, &[HANDOFF]) || self.has(folder, &DECISIONS)
    }

    fn is_vault(&self, wiki: &str) -> bool {
        self.has(wiki, &["index.md"]) && self.has(wiki, &["log.md"])
    }

    fn either_version(&self, path: &str, test: impl Fn(&Document) -> bool) -> Result<bool> {
        Ok((self.versions)(path)?.iter().flatten().any(|document| test(document)))
    }

    /// Tests the base version, or the present one if the base has none.
    fn deciding_version(&self, path: &str, test: impl Fn(&Document) -> bool) -> Result<bool> {
        Ok((self.versions)(path)?.iter().flatten().next().is_some_and(|document| test(document)))
    }

    /// `is_named` says that a person asked for this file, which is evidence too.
    pub fn kind(&self, path: &str, is_named: bool) -> Result<Option<Kind>> {
        if let Some(kind) = (self.declared)(path) {
            return Ok(Some(kind));
        }
        let lower = path.to_ascii_lowercase();
        let (here, name) = (folder(&lower), file_name(&lower));
        let (above, here_name) = (folder(here.trim_end_matches('/')), file_name(here.trim_end_matches('/')));
        let (stem, extension) = split_extension(name);
        if let Some(kind) = self.in_vault(&lower) {
            return Ok(kind);
        }
        let declares_bridge = |document: &Document| {
            crate::syntax::frontmatter::find(document.text())
                .is_some_and(|block| document.text()[block.content].contains("harness-bridge/"))
        };
        let is_page = extension == ".md" && stem != "readme" && !ends_with_ignoring_case(name, "-archive.md");
        Ok(Some(match name {
            "bridge.md" if here_name == ".harness" || is_named || self.either_version(path, declares_bridge)? => {
                Kind::Bridge
            }
            HANDOFF => Kind::Handoff,
            "async_tasks.yaml" => Kind::Ledger,
            _ if here_name == ARCHIVE_FOLDER && extension == ".md" && stem != "readme" => Kind::Archive,
            _ if PROGRESS.contains(&name)
                && self.deciding_version(path, |document| Log::parse(document, Kind::Progress).is_status_page())? =>
            {
                Kind::StatusPage
            }
            _ if PROGRESS.contains(&name) => Kind::Progress,
            "decisions.md"
                if !USUAL_FOLDERS.contains(&here)
                    && self
                        .deciding_version(path, |document| !Log::parse(document, Kind::Decisions).has_labels())? =>
            {
                Kind::Notes
            }
            _ if DECISIONS.contains(&name) => Kind::Decisions,
            _ if QUEUES.contains(&name) && self.is_queue(path, here)? => Kind::Tasks,
            "init.sh" if self.has_queue(folder(path), here)? => Kind::InitScript,
            _ if self.is_rotated(path, &lower) => Kind::Log,
            _ if here_name == "daily" && is_page && self.has_state(above) => Kind::Daily,
            _ if is_named && extension == ".md" && self.either_version(path, declares_bridge)? => Kind::Bridge,
            _ if !TEXT_EXTENSIONS.contains(&extension) => return Ok(None),
            "known-issues.md" if self.has_state(here) => Kind::KnownIssues,
            _ if stem == "rejection_log" && [".md", ".json"].contains(&extension) && self.has_state(here) => {
                Kind::Rejections
            }
            _ if (NOTES.contains(&name)
                || stem == "preferences"
                || stem == "rejection_log"
                || here_name == "state")
                && self.has_state(here) =>
            {
                Kind::Notes
            }
            // Another product keeps its pipelines as YAML in `.harness/`.
            _ if here_name == ".harness"
                && !crate::kind::is_yaml(name)
                && (self.has(here, &["bridge.md"]) || self.has_state(here)) =>
            {
                Kind::Notes
            }
            _ => return Ok(None),
        }))
    }

    /// The kind of a path inside a vault, where no other convention applies. `None` outside one.
    fn in_vault(&self, lower: &str) -> Option<Option<Kind>> {
        if let Some(wiki) = wiki_folder(lower).filter(|wiki| self.is_vault(wiki)) {
            return Some(match &lower[wiki.len()..] {
                "log.md" | "log-archive.md" => Some(Kind::Log),
                page => page.ends_with(".md").then_some(Kind::WikiPage),
            });
        }
        let mut raw_folders = lower.match_indices("raw/").filter(|(at, _)| *at == 0 || lower[..*at].ends_with('/'));
        raw_folders
            .any(|(at, _)| self.is_vault(&format!("{}wiki/", &lower[..at])))
            .then(|| (!file_name(lower).starts_with('.')).then_some(Kind::Immutable))
    }

    fn is_queue(&self, path: &str, here: &str) -> Result<bool> {
        let dialect = Dialect::of(path);
        let has_companions =
            dialect == Dialect::Native && self.has(here, &["progress.md"]) && self.has(here, &["init.sh"]);
        Ok(has_companions || self.either_version(path, |document| queue::has_evidence(document.text(), dialect))?)
    }

    fn has_queue(&self, folder: &str, here: &str) -> Result<bool> {
        for name in QUEUES.iter().filter(|name| self.has(here, &[name])) {
            if self.is_queue(&format!("{folder}{name}"), here)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether this is the `<stem>-archive.md` of a log.
    fn is_rotated(&self, path: &str, lower: &str) -> bool {
        lower.strip_suffix("-archive.md").is_some_and(|stem| {
            let has_log_name = PROGRESS
                .iter()
                .chain(&DECISIONS)
                .chain(&["rejection_log.md"])
                .any(|log| split_extension(log).0 == file_name(stem));
            let is_daily = ends_with_ignoring_case(folder(stem), "daily/")
                && self.has_state(folder(folder(stem).trim_end_matches('/')));
            has_log_name
                || is_daily
                || TEXT_EXTENSIONS.iter().chain(&[".log", ""]).any(|extension| {
                    (self.declared)(&format!("{}{extension}", &path[..stem.len()])).is_some_and(Kind::is_log)
                })
        })
    }
}
