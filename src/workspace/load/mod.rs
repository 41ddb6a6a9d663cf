//! Builds the project that the engine checks, from a view of the repository.

mod reader;
mod settings;
mod view;

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::rc::Rc;

use foldhash::{HashMap, HashSet};

use super::Workspace;
use super::classify::{Classifier, is_left_out, may_be_state};
use super::facts::Facts;
use crate::config::{Config, Policy, Selection};
use crate::diagnostic::Skipped;
use crate::engine::{self, Findings, Outcome};
use crate::error::{Error, Result};
use crate::kind::Kind;
use crate::model::{Document, File, Project, Scope};
use reader::Reader;
pub(crate) use view::{Side, View};

/// What to load.
#[derive(Clone, Default)]
pub(crate) struct Request {
    /// Files and folders that a person named, from the root. Empty for everything.
    pub named: Vec<String>,
    /// Paths to treat as present, although they are not on disk yet.
    pub proposed: Vec<(String, crate::source::Source)>,
    /// If given, only these files and the archives that they need are read.
    pub only: Option<HashSet<String>>,
    pub config: Option<PathBuf>,
    pub selection: Selection,
}

pub(crate) struct Loaded<'a> {
    /// Sorted by path.
    pub files: Vec<File>,
    pub policy: Policy,
    /// State that was found but is not part of the view.
    pub skipped: Vec<Skipped>,
    pub facts: Facts<'a>,
}

impl Loaded<'_> {
    pub fn project(&self) -> Project<'_> {
        Project::new(self.files.clone(), &self.facts)
    }

    pub fn check(&self, wanted: Findings) -> Outcome {
        let mut outcome = engine::check(&self.project(), &self.policy, wanted);
        outcome.skipped.extend(self.skipped.iter().cloned());
        outcome
    }

    pub fn file(&self, path: &str) -> Option<&File> {
        self.files.binary_search_by(|file| file.path.as_str().cmp(path)).ok().map(|at| &self.files[at])
    }

    /// The files of one kind that exist, those nearest the root first.
    pub fn of_kind(&self, kind: Kind) -> Vec<(&File, &Document)> {
        let mut files: Vec<_> = self
            .files
            .iter()
            .filter(|file| file.kind == kind)
            .filter_map(|file| Some((file, file.now.as_deref()?)))
            .collect();
        files.sort_by_key(|(file, _)| file.path.matches('/').count());
        files
    }
}

fn is_within(path: &str, named: &str) -> bool {
    named.is_empty() || path.strip_prefix(named).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

impl Request {
    /// Whether `config`, or the folders that are left out, keep `path` from being checked. Naming a path overrides both.
    fn hides(&self, path: &str, config: &Config) -> bool {
        let names = || self.named.iter().filter(|named| !named.is_empty() && is_within(path, named));
        let is_excluded = config.excludes(path)
            && !names().any(|named| config.excludes(named) || config.excludes(&format!("{named}/-")));
        is_excluded
            || (is_left_out(path)
                && config.declared_kind(path).is_none()
                && names().all(|named| is_left_out(&path[named.len()..])))
    }
}

impl Workspace {
    /// The working tree against HEAD, as a plain check sees it.
    pub fn load_working_tree(&self) -> Result<Loaded<'_>> {
        self.load(&View::since_head(self, Side::Disk)?, &Request::default())
    }

    pub fn load(&self, view: &View, request: &Request) -> Result<Loaded<'_>> {
        let index =
            self.git.as_ref().filter(|_| !matches!(view.now, Side::Commit(_))).map(|git| git.index()).transpose()?;
        let policy = self.policy(view, index.as_ref(), request)?;
        self.load_with(view, request, policy, index)
    }

    pub(super) fn load_with(
        &self,
        view: &View,
        request: &Request,
        policy: Policy,
        index: Option<gix::index::File>,
    ) -> Result<Loaded<'_>> {
        let configs = || std::iter::once(&policy.now).chain(&policy.before);
        let wanted = |path: &str| {
            may_be_state(path)
                || configs().any(|config| config.declared_kind(path).is_some())
                || request.named.iter().any(|named| named == path)
        };
        let reader = Reader::new(self, view, index.as_ref(), &policy, request, &wanted)?;
        let mut paths: BTreeSet<String> = reader.listed().cloned().collect();
        if !matches!(view.now, Side::Commit(_)) {
            let roots: Vec<String> = std::iter::once(String::new())
                .chain(request.named.iter().filter(|named| !named.is_empty()).map(|named| format!("{named}/")))
                .collect();
            let literal =
                request.named.iter().map(String::as_str).chain(configs().flat_map(|config| config.declared_paths()));
            let declared = literal
                .flat_map(|path| [path.to_owned(), crate::kind::rotation_path(path)])
                .filter(|path| self.exists(path) && !self.root.join(path).is_dir());
            let found = self.look(&roots, paths.iter().filter(|path| !request.hides(path, &policy.now)), &wanted);
            paths
                .extend(found.into_iter().chain(declared).chain(request.proposed.iter().map(|(path, _)| path.clone())));
        }
        let (mut files, mut skipped) = gather(&reader, &paths, &policy, request)?;
        for named in request
            .named
            .iter()
            .filter(|named| !self.root.join(named).is_dir() && !files.iter().any(|file| is_within(&file.path, named)))
        {
            if !paths.contains(named) {
                return Err(Error::new(format!("{named} does not exist")));
            } else if !skipped.iter().any(|skipped| skipped.path == *named) {
                skipped.push(Skipped {
                    path: named.clone(),
                    reason: "not a state file; `files` in .harness-lint.yaml can declare it one".to_owned(),
                });
            }
        }
        reader.explain_untracked(&mut files)?;
        engine::follow_renames(&mut files);
        drop(reader);
        let state = files.iter().map(|file| file.path.clone()).collect();
        let facts = Facts::new(self, view.clone(), index, state, policy.scanner(true).clone());
        Ok(Loaded { files, policy, skipped, facts })
    }
}

fn gather(
    reader: &Reader,
    paths: &BTreeSet<String>,
    policy: &Policy,
    request: &Request,
) -> Result<(Vec<File>, Vec<Skipped>)> {
    let lower: HashSet<String> = paths.iter().map(|path| path.to_ascii_lowercase()).collect();
    let cache: RefCell<HashMap<String, File>> = RefCell::default();
    let versions = |path: &str| {
        if !cache.borrow().contains_key(path) {
            cache.borrow_mut().insert(path.to_owned(), reader.file(path, Kind::Notes)?);
        }
        Ok(cache.borrow().get(path).map(|file| [file.before().cloned(), file.now.clone()]).unwrap_or_default())
    };
    let kind_under = |config: &Rc<Config>, path: &str| {
        let classifier =
            Classifier { paths: &lower, versions: &versions, declared: &|path| config.declared_kind(path) };
        if request.hides(path, config) {
            Ok(None)
        } else {
            classifier.kind(path, request.named.iter().any(|named| named == path))
        }
    };
    let needs_archives =
        request.only.iter().flatten().any(|path| crate::source::ends_with_ignoring_case(path, "handoff_latest.md"));
    let is_needed = |path: &&String| {
        request
            .only
            .as_ref()
            .is_none_or(|only| only.contains(*path) || (needs_archives && path.contains(crate::kind::ARCHIVE_FOLDER)))
    };
    let (mut files, mut skipped) = (Vec::new(), Vec::new());
    for path in paths.iter().filter(is_needed) {
        let earlier = policy
            .before
            .as_ref()
            .filter(|_| reader.is_in_base(path))
            .map(|before| kind_under(before, path))
            .transpose()?
            .flatten();
        let (kind, scope) = match (kind_under(&policy.now, path)?, earlier) {
            (Some(kind), Some(earlier))
                if earlier.has_history() && !kind.is_frozen() && !(kind.is_log() && earlier.is_log()) =>
            {
                (earlier, if kind == earlier { Scope::Full } else { Scope::Protected })
            }
            (Some(kind), _) => (kind, Scope::Full),
            (None, Some(earlier)) => (earlier, Scope::Protected),
            (None, None) => continue,
        };
        let is_asked_for = (request.named.is_empty() || request.named.iter().any(|named| is_within(path, named)))
            && request.only.as_ref().is_none_or(|only| only.contains(path));
        if !reader.is_in_view(path) {
            skipped.extend(is_asked_for.then(|| Skipped {
                path: path.clone(),
                reason: "not staged; if it belongs to this change, `git add` it".to_owned(),
            }));
            continue;
        }
        let cached = cache.borrow_mut().remove(path);
        let file = cached.map_or_else(|| reader.file(path, kind), Ok)?;
        if file.now.is_some() || file.before().is_some() {
            files.push(File { kind, scope: if is_asked_for { scope } else { Scope::Context }, ..file });
        }
    }
    Ok((files, skipped))
}
