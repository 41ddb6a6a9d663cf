//! Lists the transcripts that the agents keep for this repository. It never picks one.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::result::Transcript;
use crate::workspace::Workspace;

const MOST_LISTED: usize = 15;
/// Codex files all projects' sessions together, so each must be opened.
const MOST_OPENED: usize = 2000;

fn files_under(folder: &Path, depth: usize) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let is_transcript = |path: &Path| {
        path.is_file() && path.extension().is_some_and(|extension| extension == "jsonl" || extension == "json")
    };
    paths
        .flat_map(|path| {
            if depth > 0 && path.is_dir() {
                files_under(&path, depth - 1)
            } else {
                Vec::from_iter(is_transcript(&path).then_some(path))
            }
        })
        .collect()
}

fn agent_home(variable: &str, name: &str) -> PathBuf {
    std::env::var_os(variable).map_or_else(|| std::env::home_dir().unwrap_or_default().join(name), PathBuf::from)
}

fn claude(workspace: &Workspace) -> Vec<PathBuf> {
    let slug = |folder: &Path| folder.to_string_lossy().replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
    let folders = workspace.start.ancestors().take_while(|folder| folder.starts_with(&workspace.root));
    folders
        .flat_map(|folder| {
            files_under(&agent_home("CLAUDE_CONFIG_DIR", ".claude").join("projects").join(slug(folder)), 0)
        })
        .collect()
}

fn codex(workspace: &Workspace) -> Vec<PathBuf> {
    let mut files: Vec<PathBuf> = ["sessions", "archived_sessions"]
        .iter()
        .flat_map(|name| files_under(&agent_home("CODEX_HOME", ".codex").join(name), 3))
        .collect();
    files.sort_by(|a, b| b.file_name().cmp(&a.file_name()));
    let started_in = |path: &PathBuf| {
        let line = BufReader::new(fs::File::open(path).ok()?.take(1 << 20)).lines().next()?.ok()?;
        Some(PathBuf::from(serde_json::from_str::<Value>(&line).ok()?.pointer("/payload/cwd")?.as_str()?))
    };
    files
        .into_iter()
        .take(MOST_OPENED)
        .filter(|path| started_in(path).is_some_and(|folder| workspace.relative(&folder).is_some()))
        .collect()
}

fn gemini(workspace: &Workspace) -> Vec<PathBuf> {
    let home = std::env::home_dir().unwrap_or_default().join(".gemini");
    let registry: Value = fs::read(home.join("projects.json"))
        .ok()
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .unwrap_or_default();
    let projects = registry.get("projects").unwrap_or(&registry).as_object().into_iter().flatten();
    let slugs = projects
        .filter(|(folder, _)| workspace.relative(Path::new(folder)).is_some())
        .filter_map(|(_, slug)| slug.as_str());
    slugs.flat_map(|slug| files_under(&home.join("tmp").join(slug).join("chats"), 0)).collect()
}

/// The newest first.
pub(crate) fn candidates(workspace: &Workspace) -> Vec<Transcript> {
    let by_agent = [("claude", claude(workspace)), ("codex", codex(workspace)), ("gemini", gemini(workspace))];
    let dated = |agent: &'static str, path: PathBuf| {
        Some((jiff::Timestamp::try_from(path.metadata().ok()?.modified().ok()?).ok()?, agent, path))
    };
    let mut found: Vec<_> = by_agent
        .into_iter()
        .flat_map(|(agent, paths)| paths.into_iter().filter_map(move |path| dated(agent, path)))
        .collect();
    found.sort_by(|a, b| b.cmp(a));
    found.into_iter().take(MOST_LISTED).map(|(modified, agent, file)| Transcript { modified, agent, file }).collect()
}
