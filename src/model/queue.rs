//! Task queues. Every dialect is read into one model.

use crate::detect::placeholder;
use crate::detect::shell::{self, Trivial};
use crate::detect::vagueness::{Purpose, is_vague};
use crate::kind::file_name;
use crate::source::{Span, ends_with_ignoring_case};
use crate::syntax::{Field, Node};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dialect {
    /// `tasks.json` with `verify` fields.
    Native,
    FeatureList,
    Ralph,
    Taskmaster,
}

impl Dialect {
    pub fn of(path: &str) -> Self {
        match file_name(path).to_ascii_lowercase().as_str() {
            "feature_list.json" => Self::FeatureList,
            "prd.json" => Self::Ralph,
            _ if ends_with_ignoring_case(path, ".taskmaster/tasks/tasks.json") => Self::Taskmaster,
            _ => Self::Native,
        }
    }

    fn check_keys(self) -> &'static [&'static str] {
        match self {
            Self::Native => &["verify"],
            Self::FeatureList => {
                &["steps", "verify", "verification", "test_steps", "acceptance_criteria", "acceptanceCriteria"]
            }
            Self::Ralph => &["acceptanceCriteria", "acceptance_criteria"],
            Self::Taskmaster => &["testStrategy"],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Pending,
    Started,
    Blocked,
    Done,
    /// Put off, but still to be done.
    Deferred,
    Cancelled,
}

impl Status {
    pub const WORDS: [(&'static str, Status); 18] = [
        ("pending", Status::Pending),
        ("in_progress", Status::Started),
        ("done", Status::Done),
        ("blocked", Status::Blocked),
        ("todo", Status::Pending),
        ("to_do", Status::Pending),
        ("not_started", Status::Pending),
        ("open", Status::Pending),
        ("backlog", Status::Pending),
        ("doing", Status::Started),
        ("review", Status::Started),
        ("in_review", Status::Started),
        ("completed", Status::Done),
        ("complete", Status::Done),
        ("deferred", Status::Deferred),
        ("cancelled", Status::Cancelled),
        ("canceled", Status::Cancelled),
        ("skipped", Status::Cancelled),
    ];

    pub fn parse(word: &str) -> Option<Self> {
        let word = word.trim().to_lowercase().replace(['-', ' '], "_");
        Self::WORDS.iter().find(|(name, _)| *name == word).map(|(_, status)| *status)
    }
}

/// The rank of a priority; the most urgent is lowest.
pub(crate) fn priority_rank(word: &str) -> Option<f64> {
    let word = word.trim().to_lowercase();
    match word.as_str() {
        "critical" | "urgent" | "highest" => Some(0.0),
        "high" => Some(1.0),
        "medium" | "normal" => Some(2.0),
        "low" => Some(3.0),
        "lowest" => Some(4.0),
        _ => word.strip_prefix('p').unwrap_or(&word).parse().ok().filter(|rank: &f64| rank.is_finite()),
    }
}

#[derive(Debug)]
pub(crate) struct Task<'a> {
    pub node: &'a Node,
    /// A Taskmaster tag. Ids are unique only within one.
    pub scope: &'a str,
    /// A subtask's id starts with its parent's and a dot.
    pub id: Option<String>,
    /// The parent's id, for a subtask.
    pub parent: Option<String>,
    pub status: Option<Status>,
    /// How to tell that it is done.
    pub check: Option<&'a Field>,
}

impl<'a> Task<'a> {
    pub fn title(&self) -> Option<&'a str> {
        ["title", "name", "description", "feature"].iter().find_map(|key| self.node.text_of(key))
    }

    /// The place that stands for the whole task.
    pub fn anchor(&self) -> Span {
        let named = self.node.field("id").or(self.node.fields().first());
        named.map_or(self.node.span, |field| Span::new(field.key_span.start, field.value.span.end))
    }

    /// What follows it from one version to the next: its id, or else its title.
    pub fn key(&self) -> Option<(&'a str, &str)> {
        Some((self.scope, self.id.as_deref().or(self.title())?))
    }

    pub fn is_finished(&self) -> bool {
        matches!(self.status, Some(Status::Done | Status::Cancelled))
    }

    /// Its check, if a stranger could not follow it.
    pub fn vague_check(&self) -> Option<&'a Node> {
        let node = &self.check?.value;
        let steps = node.texts();
        let is_judged = !node.is_null()
            && (node.text().is_none() || node.quoted_text().is_some())
            && self.trivial_check().is_none();
        let is_open = |step: &&str| is_vague(step, Purpose::Check) && placeholder::find(step).next().is_none();
        (is_judged && steps.iter().all(is_open) && (steps.len() < 2 || is_vague(&steps.join("\n"), Purpose::Check)))
            .then_some(node)
    }

    /// Why its check cannot fail, if that is so.
    pub fn trivial_check(&self) -> Option<Trivial> {
        let node = &self.check?.value;
        let mut verdicts = node.list().unwrap_or(std::slice::from_ref(node)).iter().map(|step| {
            let verdict = shell::trivial(step.get("command").unwrap_or(step).quoted_text()?)?;
            // With an expected output, the exit code is not what decides.
            let expects_output = step.text_of("expected").is_some_and(|expected| {
                !["exit", "pass", "succe"].iter().any(|word| expected.to_lowercase().contains(word))
            });
            (verdict == Trivial::ChecksNothing || !expects_output).then_some(verdict)
        });
        let first = verdicts.next()??;
        verdicts.all(|verdict| verdict.is_some()).then_some(first)
    }

    /// The ids that it waits on, each with its place. `is_id` says whether the queue has a task of that name.
    pub fn dependencies(&self, is_id: impl Fn(&str) -> bool) -> Vec<(String, Span)> {
        let mut found = Vec::new();
        for field in self.node.fields() {
            // On other tasks `blocked_by` is often stale, and it may also be a reason in words.
            let is_reason = matches!(field.key.as_str(), "blocked_by" | "blockedBy");
            if !(matches!(field.key.as_str(), "dependencies" | "depends_on" | "dependsOn")
                || (is_reason && (self.status == Some(Status::Blocked) || field.value.list().is_some())))
            {
                continue;
            }
            for node in field.value.list().unwrap_or(std::slice::from_ref(&field.value)) {
                let text = node.text().unwrap_or_default().trim();
                let names: Vec<&str> = if is_id(text) { vec![text] } else { text.split(',').map(str::trim).collect() };
                let sibling = |name: &str| {
                    self.parent
                        .as_ref()
                        .map(|parent| format!("{parent}.{name}"))
                        .filter(|id| is_id(id) && Some(id) != self.id.as_ref())
                };
                if names.iter().all(|name| is_id(name) || looks_like_id(name)) {
                    found.extend(
                        names.into_iter().map(|name| (sibling(name).unwrap_or_else(|| name.to_owned()), node.span)),
                    );
                }
            }
        }
        found
    }
}

fn looks_like_id(name: &str) -> bool {
    name.contains(|letter: char| letter.is_ascii_digit())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
}

#[derive(Debug)]
pub(crate) struct Queue<'a> {
    pub dialect: Dialect,
    /// Whether the list of tasks was found.
    pub has_list: bool,
    pub tasks: Vec<Task<'a>>,
}

impl<'a> Queue<'a> {
    pub fn new(root: &'a Node, dialect: Dialect) -> Self {
        let mut queue = Self { dialect, has_list: false, tasks: Vec::new() };
        let key = match dialect {
            Dialect::Native | Dialect::Taskmaster => "tasks",
            Dialect::FeatureList => "features",
            Dialect::Ralph => "userStories",
        };
        let list_in = |node: &'a Node| node.get(key).and_then(Node::list);
        if let Some(list) = list_in(root).or(root.list().filter(|_| dialect != Dialect::Ralph)) {
            queue.add(list, "", None);
        } else if dialect == Dialect::Taskmaster {
            for (tag, list) in root.fields().iter().filter_map(|tag| Some((&tag.key, list_in(&tag.value)?))) {
                queue.add(list, if tag == "master" { "" } else { tag }, None);
            }
        }
        queue
    }

    fn add(&mut self, list: &'a [Node], scope: &'a str, parent: Option<&str>) {
        self.has_list = true;
        for node in list {
            let own_id = node.text_of("id").map(str::trim).filter(|id| !id.is_empty());
            let id = own_id.map(|id| {
                parent.filter(|_| !id.contains('.')).map_or(id.to_owned(), |parent| format!("{parent}.{id}"))
            });
            let passes = node.get("passes").and_then(Node::boolean).filter(|_| self.dialect != Dialect::Native);
            let status = passes
                .map(|passes| if passes { Status::Done } else { Status::Pending })
                .or_else(|| Status::parse(node.text_of("status")?));
            let check = self.dialect.check_keys().iter().find_map(|key| node.field(key));
            self.tasks.push(Task { node, scope, id: id.clone(), parent: parent.map(str::to_owned), status, check });
            if let (Dialect::Taskmaster, Some(subtasks), Some(id)) =
                (self.dialect, node.get("subtasks").and_then(Node::list), &id)
            {
                self.add(subtasks, scope, Some(id));
            }
        }
    }

    /// The position of the first task with each scope and id.
    pub fn index(&self) -> foldhash::HashMap<(&'a str, &str), usize> {
        self.tasks
            .iter()
            .enumerate()
            .rev()
            .filter_map(|(at, task)| Some(((task.scope, task.id.as_deref()?), at)))
            .collect()
    }

    /// The task to take up: one that was started, or else the most urgent that waits on nothing.
    pub fn next_task(&self) -> Option<&Task<'a>> {
        let index = self.index();
        let is_ready = |task: &&Task| {
            let waits_on = task.dependencies(|id| index.contains_key(&(task.scope, id)));
            matches!(task.status, Some(Status::Pending | Status::Started))
                && task.parent.is_none()
                && waits_on
                    .iter()
                    .all(|(id, _)| index.get(&(task.scope, id.as_str())).is_none_or(|at| self.tasks[*at].is_finished()))
        };
        let urgency = |task: &Task| {
            (task.status != Some(Status::Started), task.node.text_of("priority").and_then(priority_rank).unwrap_or(2.0))
        };
        self.tasks
            .iter()
            .filter(is_ready)
            .min_by(|a, b| urgency(a).partial_cmp(&urgency(b)).unwrap_or(std::cmp::Ordering::Equal))
    }
}

/// Whether `text`, which need not parse, is a queue of this dialect rather than another program's file.
pub(crate) fn has_evidence(text: &str, dialect: Dialect) -> bool {
    let has_key = |key: &str| {
        let quoted = format!("\"{key}\"");
        memchr::memmem::find_iter(text.as_bytes(), &quoted)
            .any(|at| text[at + quoted.len()..].trim_start().starts_with(':'))
    };
    match dialect {
        Dialect::Taskmaster => true,
        Dialect::Ralph => has_key("userStories"),
        Dialect::FeatureList => {
            has_key("passes")
                || ((has_key("features") || text.trim_start().starts_with('['))
                    && ["steps", "status", "description"].into_iter().any(has_key))
        }
        Dialect::Native => {
            let is_mentioned = has_key("verify") || has_key("requires_eval");
            // In a file that parses, the key must be on a task: `verify` also names npm scripts and build options.
            is_mentioned
                && crate::syntax::json::parse(text).ok().is_none_or(|json| {
                    let queue = Queue::new(&json.root, dialect);
                    let on_task = |node: &Node| node.field("requires_eval").is_some() || node.field("verify").is_some();
                    queue.tasks.iter().any(|task| on_task(task.node))
                })
        }
    }
}
