//! One bounded, redacted screen that says where the work stands.

use std::fmt::{self, Display};

use serde::Serialize;

use super::bridge::BridgeFile;
use super::drift::Drift;
use crate::diagnostic::Severity;
use crate::engine::Findings;
use crate::error::Result;
use crate::kind::Kind;
use crate::model::bridge::{Bridge, Part, Progress};
use crate::model::handoff::Handoff;
use crate::model::log::{Direction, Log};
use crate::model::queue::{Dialect, Queue};
use crate::model::{Document, File};
use crate::output::{self, shown_path};
use crate::source::{Span, count, printable, shorten};
use crate::workspace::{Loaded, Workspace};

/// The keys are public: `resume --format json` prints them.
#[derive(Serialize)]
pub(crate) struct Brief {
    version: u32,
    bridge: Option<BridgeBrief>,
    newest_entry: Option<Quote>,
    handoff_next: Option<Quote>,
    next_task: Option<NextTask>,
    errors: usize,
    warnings: usize,
    /// The first few findings, as text.
    findings: String,
    #[serde(skip)]
    has_state: bool,
}

#[derive(Serialize)]
struct BridgeBrief {
    path: String,
    title: String,
    last_updated: String,
    goal: String,
    steps: usize,
    steps_done: usize,
    open_steps: Vec<String>,
    next_action: String,
    newest_decisions: Vec<String>,
    open_questions: String,
    notes: String,
    git: Option<Drift>,
}

#[derive(Serialize)]
struct Quote {
    path: String,
    text: String,
}

#[derive(Serialize)]
struct NextTask {
    path: String,
    id: String,
    title: String,
    verify: String,
}

/// Masked before it is cut, so that no half of a secret is left.
fn excerpt(document: &Document, span: Span, limit: usize) -> String {
    let span = Span::new(span.start, document.text().floor_char_boundary(span.end.min(span.start + limit * 8)));
    let text = printable(&document.masked(span));
    let lines: Vec<&str> = text.lines().map(str::trim).filter(|line| !line.is_empty() && *line != "---").collect();
    let text = lines.join("\n");
    if text.len() > limit { format!("{}…", &text[..text.floor_char_boundary(limit)]) } else { text }
}

fn bridge_brief(workspace: &Workspace, path: &str, document: &Document) -> BridgeBrief {
    let bridge = Bridge::parse(document);
    let section =
        |part: Part, limit: usize| bridge.said(part).map(|span| excerpt(document, span, limit)).unwrap_or_default();
    let plan = bridge.plan();
    let open: Vec<Span> =
        plan.iter().filter(|item| item.progress != Some(Progress::Done)).map(|item| item.line).collect();
    let decisions = Log::list(document, bridge.said(Part::Decisions).unwrap_or_default());
    let decisions: Vec<Span> =
        decisions.blocks.iter().filter(|block| block.is_entry()).map(|block| block.title).collect();
    BridgeBrief {
        path: shown_path(path),
        title: bridge.title().map(|title| excerpt(document, Span::of(title, document.text()), 120)).unwrap_or_default(),
        last_updated: bridge.field("last_updated").map(|node| excerpt(document, node.span, 40)).unwrap_or_default(),
        goal: section(Part::Goal, 600),
        steps: plan.len(),
        steps_done: plan.len() - open.len(),
        open_steps: open.iter().take(5).map(|line| excerpt(document, *line, 120)).collect(),
        next_action: section(Part::NextAction, 700),
        newest_decisions: decisions[decisions.len().saturating_sub(3)..]
            .iter()
            .map(|line| excerpt(document, *line, 160))
            .collect(),
        open_questions: section(Part::OpenQuestions, 300),
        notes: section(Part::Notes, 300),
        git: workspace.git.as_ref().map(|git| Drift::of(&bridge, git)),
    }
}

fn newest_entry((file, document): (&File, &Document)) -> Option<Quote> {
    let log = Log::read(document, &file.path, file.kind)?;
    let units = log.units();
    let unit = if log.direction().unwrap_or(Direction::usual_for(&file.path)) == Direction::NewestFirst {
        units.first()
    } else {
        units.last()
    }?;
    Some(Quote { path: shown_path(&file.path), text: excerpt(document, log.span_of(unit), 600) })
}

fn next_task((file, document): (&File, &Document)) -> Option<NextTask> {
    let queue = Queue::new(&document.json().ok()?.root, Dialect::of(&file.path));
    let task = queue.next_task()?;
    let clean = |text: &str, limit: usize| printable(&shorten(&document.scanner().mask(text), limit));
    let verify = task.check.map(|check| {
        if !document.has_secret_in(check.value.span) {
            check.value.texts().join("; ")
        } else {
            document.masked(check.value.span)
        }
    });
    Some(NextTask {
        path: shown_path(&file.path),
        id: clean(task.id.as_deref().unwrap_or_default(), 60),
        title: clean(task.title().unwrap_or_default(), 120),
        verify: clean(&verify.unwrap_or_default(), 400),
    })
}

impl Brief {
    pub fn gather(workspace: &Workspace) -> Result<Self> {
        Ok(Self::of(workspace, &workspace.load_working_tree()?))
    }

    pub fn of(workspace: &Workspace, loaded: &Loaded) -> Self {
        let outcome = loaded.check(Findings::All);
        let nearest = BridgeFile::open(workspace)
            .ok()
            .and_then(|bridge_file| Some(bridge_brief(workspace, &bridge_file.path, bridge_file.document.as_ref()?)));
        let next = |(file, document): (&File, &Document)| {
            Some(Quote {
                path: shown_path(&file.path),
                text: excerpt(document, Handoff { document }.section("Next")?.content, 600),
            })
        };
        let mut findings: Vec<_> = outcome.findings.iter().collect();
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        Self {
            version: 1,
            bridge: nearest.or_else(|| {
                loaded
                    .of_kind(Kind::Bridge)
                    .first()
                    .map(|(file, document)| bridge_brief(workspace, &file.path, document))
            }),
            newest_entry: loaded
                .of_kind(Kind::Progress)
                .into_iter()
                .chain(loaded.of_kind(Kind::Daily).into_iter().rev())
                .chain(loaded.of_kind(Kind::Decisions))
                .find_map(newest_entry),
            handoff_next: loaded.of_kind(Kind::Handoff).into_iter().find_map(next),
            next_task: loaded.of_kind(Kind::Tasks).into_iter().find_map(next_task),
            errors: outcome.count(Severity::Error),
            warnings: outcome.count(Severity::Warning),
            findings: output::for_agent(findings.into_iter().take(3)),
            has_state: !outcome.files.is_empty(),
        }
    }

    pub fn has_state(&self) -> bool {
        self.has_state
    }
}

fn item(formatter: &mut fmt::Formatter, label: &str, text: &str) -> fmt::Result {
    match text {
        "" => Ok(()),
        _ if text.contains('\n') || text.starts_with("- ") => {
            writeln!(formatter, "{label}:\n  {}", text.replace('\n', "\n  "))
        }
        _ => writeln!(formatter, "{label}: {text}"),
    }
}

impl Display for Brief {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        if !self.has_state {
            return writeln!(
                formatter,
                "There is nothing to resume: no state files were found. `harness-lint init --help` shows how to start."
            );
        }
        if let Some(bridge) = &self.bridge {
            writeln!(formatter, "Task: {} ({}, updated {})", bridge.title, bridge.path, bridge.last_updated)?;
            item(formatter, "Goal", &bridge.goal)?;
            item(formatter, "Plan", &format!("{} of {} done", bridge.steps_done, count(bridge.steps, "step")))?;
            bridge.open_steps.iter().try_for_each(|step| writeln!(formatter, "  {step}"))?;
            item(formatter, "Next action", &bridge.next_action)?;
            item(formatter, "Newest decisions", &bridge.newest_decisions.join("\n"))?;
            item(formatter, "Open questions", &bridge.open_questions)?;
            item(formatter, "Notes", &bridge.notes)?;
            if let Some(lines) = bridge.git.as_ref().map(Drift::lines) {
                item(
                    formatter,
                    "Git",
                    &if lines.is_empty() { "as the bridge says".to_owned() } else { lines.join("\n") },
                )?;
            }
            writeln!(formatter)?;
        }
        for (label, quote) in [("Newest entry", &self.newest_entry), ("The handoff's Next", &self.handoff_next)] {
            quote.iter().try_for_each(|quote| item(formatter, &format!("{label} ({})", quote.path), &quote.text))?;
        }
        if let Some(task) = &self.next_task {
            item(formatter, &format!("Next task ({})", task.path), &format!("{} {}", task.id, task.title))?;
            item(formatter, "  Verify", &task.verify)?;
        }
        item(
            formatter,
            &format!("Open findings ({}, {})", count(self.errors, "error"), count(self.warnings, "warning")),
            &self.findings,
        )?;
        writeln!(
            formatter,
            "\nBefore changing anything, restate the goal and the next step in your own words, and wait for the user to confirm."
        )
    }
}
