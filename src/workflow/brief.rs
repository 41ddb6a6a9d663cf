//! One bounded, redacted screen that says where the work stands.

use serde::Serialize;

use super::bridge::BridgeFile;
use super::drift::Drift;
use crate::convention::{Class, Direction, Format, Noun};
use crate::diagnostic::Severity;
use crate::engine::{Finding, Findings};
use crate::error::Result;
use crate::model::Document;
use crate::model::bridge::{Bridge, Part, Progress};
use crate::model::handoff::Handoff;
use crate::model::log::Log;
use crate::model::queue::Queue;
use crate::path::RepoPath;
use crate::project::File;
use crate::secrets::Masked;
use crate::snapshots::Observed;
use crate::source::Span;
use crate::workspace::{Loaded, Request, Workspace};

/// The keys are public: `resume --format json` prints them.
#[derive(Serialize)]
pub(crate) struct Brief {
    pub version: u32,
    pub bridge: Option<BridgeBrief>,
    pub newest_entry: Option<Quote>,
    pub handoff_next: Option<Quote>,
    pub next_task: Option<NextTask>,
    pub errors: usize,
    pub warnings: usize,
    /// The first few, errors first.
    #[serde(skip)]
    pub findings: Vec<Finding>,
    #[serde(skip)]
    pub has_state: bool,
    /// A bridge or handoff is being picked up, and a person is there to confirm it.
    #[serde(skip)]
    pub asks_to_wait: bool,
}

#[derive(Serialize)]
pub(crate) struct BridgeBrief {
    pub path: RepoPath,
    pub title: Masked,
    pub last_updated: Masked,
    pub goal: Masked,
    pub steps: usize,
    pub steps_done: usize,
    pub open_steps: Vec<Masked>,
    pub next_action: Masked,
    pub newest_decisions: Vec<Masked>,
    pub open_questions: Masked,
    pub notes: Masked,
    pub git: Option<Drift>,
}

#[derive(Serialize)]
pub(crate) struct Quote {
    pub path: RepoPath,
    pub text: Masked,
}

#[derive(Serialize)]
pub(crate) struct NextTask {
    pub path: RepoPath,
    pub id: Masked,
    pub title: Masked,
    pub verify: Masked,
}

fn excerpt(document: &Document, span: Span, limit: usize) -> Masked {
    let end = document.text().floor_char_boundary(span.end.min(span.start + limit * 8));
    document.masked(Span::new(span.start, end)).condensed(limit)
}

fn bridge_brief(workspace: &Workspace, path: &RepoPath, document: &Document) -> BridgeBrief {
    let bridge = Bridge::parse(document);
    let section =
        |part: Part, limit: usize| bridge.said(part).map(|span| excerpt(document, span, limit)).unwrap_or_default();
    let plan = bridge.plan();
    let open: Vec<Span> =
        plan.iter().filter(|item| item.progress != Some(Progress::Done)).map(|item| item.line).collect();
    let decisions = Log::list(document, bridge.said(Part::Decisions).unwrap_or_default(), Default::default());
    let decisions: Vec<Span> =
        decisions.blocks.iter().filter(|block| block.is_entry()).map(|block| block.title).collect();
    BridgeBrief {
        path: path.clone(),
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

fn newest_entry(workspace: &Workspace, (file, document): (&File, &Document)) -> Option<Quote> {
    let log = Log::read(document, &file.class)?;
    let units = log.units();
    let unit = if workspace.order_of(file, &log).unwrap_or(log.policy.order) == Direction::NewestFirst {
        units.first()
    } else {
        units.last()
    }?;
    Some(Quote { path: file.path.clone(), text: excerpt(document, log.span_of(unit), 600) })
}

/// The running logs of work first, then the daily ones from the latest day back, and then the logs of decisions.
fn logs_of_work<'a>(loaded: &'a Loaded) -> Vec<(&'a File, &'a Document)> {
    let is_of_work = |class: &Class| class.is_log() && class.log_policy().amend_newest;
    let running = loaded.existing(|class| is_of_work(class) && class.spec.named_by.is_none());
    let daily = loaded.existing(|class| is_of_work(class) && class.spec.named_by.is_some());
    let decisions =
        loaded.existing(|class| class.is_log() && !class.is_archive && class.spec.log.noun == Noun::Decision);
    running.into_iter().chain(daily.into_iter().rev()).chain(decisions).collect()
}

fn next_task((file, document): (&File, &Document)) -> Option<NextTask> {
    let queue = Queue::read(document, &file.class)?;
    let task = queue.next_task()?;
    let clean = |text: &str, limit: usize| document.scanner().mask(text).shortened(limit);
    let verify = task.check.map(|check| {
        if !document.has_secret_in(check.value.span) {
            check.value.texts().join("; ")
        } else {
            document.masked(check.value.span).to_string()
        }
    });
    Some(NextTask {
        path: file.path.clone(),
        id: clean(task.id.as_deref().unwrap_or_default(), 60),
        title: clean(task.title().unwrap_or_default(), 120),
        verify: clean(&verify.unwrap_or_default(), 400),
    })
}

impl Brief {
    pub fn gather(workspace: &Workspace) -> Result<Self> {
        Ok(Self::of(workspace, &Observed::now(workspace, &Request::default())?))
    }

    pub fn of(workspace: &Workspace, observed: &Observed) -> Self {
        let (loaded, outcome) = (&observed.loaded, observed.check(Findings::All));
        let is_handed_over =
            !loaded.existing(|class| matches!(class.format, Format::Bridge | Format::Handoff)).is_empty();
        let nearest = BridgeFile::open(workspace)
            .ok()
            .and_then(|bridge_file| Some(bridge_brief(workspace, &bridge_file.path, bridge_file.document.as_ref()?)));
        let next = |(file, document): (&File, &Document)| {
            Some(Quote {
                path: file.path.clone(),
                text: excerpt(document, Handoff { document }.section("Next")?.content, 600),
            })
        };
        let mut findings: Vec<_> = outcome.findings.iter().collect();
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        Self {
            version: 1,
            bridge: nearest.or_else(|| {
                loaded
                    .existing(|class| class.format == Format::Bridge)
                    .first()
                    .map(|(file, document)| bridge_brief(workspace, &file.path, document))
            }),
            newest_entry: logs_of_work(loaded).into_iter().find_map(|log| newest_entry(workspace, log)),
            handoff_next: loaded.existing(|class| class.format == Format::Handoff).into_iter().find_map(next),
            next_task: loaded.existing(Class::is_queue).into_iter().find_map(next_task),
            errors: outcome.count(Severity::Error),
            warnings: outcome.count(Severity::Warning),
            findings: findings.into_iter().take(3).cloned().collect(),
            asks_to_wait: is_handed_over && loaded.policy.now.resume.confirm,
            has_state: outcome.files.iter().any(|(_, class)| !class.spec.instructions),
        }
    }

    pub fn has_news(&self) -> bool {
        let quotes = [&self.newest_entry, &self.handoff_next].into_iter().flatten().count();
        self.has_state && (self.bridge.is_some() || self.next_task.is_some() || quotes + self.findings.len() > 0)
    }
}
