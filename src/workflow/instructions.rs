//! The standing instructions in an agent's own file.

use serde::Deserialize;

use super::prompts::Prompt;
use crate::diagnostic::Edit;
use crate::error::Result;
use crate::model::log::gap_before;
use crate::source::{Source, Span};
use crate::syntax::markdown::Outline;
use crate::workspace::Workspace;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Agent {
    #[value(alias = "claude-code")]
    #[serde(alias = "claude-code")]
    Claude,
    Codex,
    #[value(alias = "gemini-cli")]
    #[serde(alias = "gemini-cli")]
    Gemini,
    Cursor,
}

/// Cursor ignores a rule without this frontmatter, or with the extension `.md`.
const CURSOR_OPENING: &str = "---\nalwaysApply: true\n---\n";
/// Claude Code stops reading `AGENTS.md` once a `CLAUDE.md` exists, unless that imports it.
const IMPORT_OPENING: &str = "@AGENTS.md\n";
const BRIDGE_FILES: [&str; 6] = [
    "CLAUDE.md",
    "AGENTS.md",
    "AGENTS.override.md",
    "GEMINI.md",
    ".cursor/rules/harness-bridge.mdc",
    ".cursor/rules/harness-bridge.md",
];

/// The agent's file, and what a new one starts with.
pub(super) fn file_for(workspace: &Workspace, agent: Agent, prompt: Prompt) -> (String, &'static str) {
    let topic = match prompt {
        Prompt::State => "state",
        Prompt::Tasks => "tasks",
        Prompt::Wiki => "wiki",
        _ => "bridge",
    };
    match agent {
        Agent::Claude => ("CLAUDE.md".to_owned(), if workspace.exists("AGENTS.md") { IMPORT_OPENING } else { "" }),
        Agent::Codex => {
            (if workspace.exists("AGENTS.override.md") { "AGENTS.override.md" } else { "AGENTS.md" }.to_owned(), "")
        }
        Agent::Gemini => ("GEMINI.md".to_owned(), ""),
        Agent::Cursor => (format!(".cursor/rules/harness-{topic}.mdc"), CURSOR_OPENING),
    }
}

/// Appends `text` to a file, unless that already holds `mark`.
pub(super) fn append(workspace: &Workspace, (path, opening): (String, &str), mark: &str, text: &str) -> Result<String> {
    let before = workspace.read_text(&path)?;
    let old = before.clone().unwrap_or_else(|| opening.into());
    if old.text.contains(mark) {
        return Ok(format!("{path} already has the instructions.\n"));
    }
    let end = old.text.len();
    workspace.write(
        &path,
        &Edit::apply(&old, vec![Edit::insert(end, format!("{}{text}", gap_before(&old.text, end, true)))]),
        before.as_ref().into(),
    )?;
    Ok(format!("Added the standing instructions to {path}.\n"))
}

pub(crate) fn add(workspace: &Workspace, agent: Agent, prompt: Prompt) -> Result<String> {
    append(workspace, file_for(workspace, agent, prompt), prompt.heading(), prompt.text())
}

/// An instruction file without its bridge section.
pub(super) struct Removal {
    pub path: &'static str,
    pub before: Source,
    /// `None` if nothing else is in the file.
    pub after: Option<Source>,
    /// Whether the section is exactly what `add` wrote, so that nobody's words go with it.
    pub is_ours: bool,
}

pub(super) fn bridge_removals(workspace: &Workspace) -> Vec<Removal> {
    let remove = |path: &'static str| {
        let before =
            workspace.read(path).filter(|source| source.defect.is_none() && !workspace.root.join(path).is_symlink())?;
        let (text, ours) = (&before.text, before.native(Prompt::Maintainer.text()));
        let headings = Outline::parse(text, 0).headings;
        let at = headings.iter().position(|heading| &text[heading.span] == Prompt::Maintainer.heading())?;
        let (start, is_ours) = (headings[at].span.start, text[headings[at].span.start..].starts_with(ours.as_ref()));
        let end = if is_ours {
            start + ours.len()
        } else {
            headings[at + 1..]
                .iter()
                .find(|next| next.level <= 2 && next.is_atx)
                .map_or(text.len(), |next| next.span.start)
        };
        // The blank line that was put before it goes too.
        let above = text[..start]
            .strip_suffix(before.native("\n").as_ref())
            .filter(|above| is_ours && above.ends_with('\n'))
            .map_or(start, str::len);
        let after = Edit::apply(&before, vec![Edit::delete(Span::new(above, end))]);
        let is_bare = ["", CURSOR_OPENING.trim()].contains(&after.text.trim());
        Some(Removal { path, after: (!is_bare).then_some(after), before: before.clone(), is_ours })
    };
    BRIDGE_FILES.into_iter().filter_map(remove).collect()
}
