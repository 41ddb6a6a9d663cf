//! The first files of the handoff and task-queue conventions.

use jiff::Timestamp;

use crate::error::Result;
use crate::time;
use crate::workspace::{Expect, Workspace};

/// A file that shows what kind of project this is, and the commands that check one.
const PROJECTS: [(&str, &str); 10] = [
    ("Cargo.toml", "cargo test"),
    ("pnpm-lock.yaml", "pnpm install --frozen-lockfile\npnpm test"),
    ("yarn.lock", "yarn install\nyarn test"),
    ("bun.lock", "bun install\nbun test"),
    ("package.json", "npm install\nnpm test"),
    ("uv.lock", "uv run pytest"),
    ("pyproject.toml", "python3 -m pytest"),
    ("go.mod", "go test ./..."),
    ("pom.xml", "mvn test"),
    ("Makefile", "make"),
];

/// Creates each file that does not exist yet.
pub(super) fn create<P: AsRef<str>>(
    workspace: &Workspace,
    files: impl IntoIterator<Item = (P, String)>,
) -> Result<String> {
    let mut account = String::new();
    for (path, text) in files {
        let path = path.as_ref();
        if workspace.exists(path) {
            account += &format!("Kept the existing {path}.\n");
        } else {
            workspace.write(path, &text.as_str().into(), Expect::Nothing)?;
            account += &format!("Created {path}.\n");
        }
    }
    Ok(account)
}

pub(crate) fn state(workspace: &Workspace) -> Result<String> {
    let folder =
        if workspace.exists(".cursor/state") && !workspace.exists("state") { ".cursor/state" } else { "state" };
    let now = Timestamp::now();
    let handoff = format!(
        "decision_id: handoff-{}\nUpdated: {}\n\n## Done\n\n- Created the state files\n\n## Next\n\n\
         Do the first piece of work. Then run `harness-lint archive`, and describe that work here.\n\n\
         ## Paths / artifacts\n\n- {folder}/\n\n## latency_tolerance\n\nsync\n",
        now.strftime("%Y%m%d-%H%M"),
        time::format_utc(now),
    );
    let decisions = "# Decisions\n\nAppend only. Under a `## YYYY-MM-DD` heading, write `- **[Area]** Decision: …. Rationale: ….`\n";
    let issues = "# Known issues\n\nUnder a `## [Area]` heading, write `- **Location:** …. **Issue:** ….` Delete an issue once it is solved.\n";
    let files = [
        ("handoff_latest.md", handoff),
        ("decision-log.md", decisions.to_owned()),
        ("known-issues.md", issues.to_owned()),
    ];
    create(workspace, files.map(|(name, text)| (format!("{folder}/{name}"), text)))
}

pub(crate) fn tasks(workspace: &Workspace) -> Result<String> {
    let project = workspace.git.as_ref().map_or_else(
        || workspace.root.file_name().unwrap_or_default().to_string_lossy().into_owned(),
        |git| git.facts().repo,
    );
    let queue = crate::output::json::pretty(&serde_json::json!({"project": project, "tasks": []})) + "\n";
    let progress = format!(
        "# Progress\n\nNewest first. Add an entry for each session, and never rewrite an old one.\n\n## {} Set up the queue\n\n- Next: add the first tasks to `tasks.json`\n",
        time::format_date(Timestamp::now())
    );
    let unknown = "# Replace this with the commands that build and test the project.\ngit status --short";
    let commands =
        PROJECTS.iter().find(|(marker, _)| workspace.exists(marker)).map_or(unknown, |(_, commands)| commands);
    let script = format!(
        "#!/usr/bin/env bash\n# Each session runs this first. It must fail when the project is broken.\nset -euo pipefail\ncd \"$(dirname \"$0\")\"\n\n{commands}\n"
    );
    create(workspace, [("tasks.json", queue), ("progress.md", progress), ("init.sh", script)])
}
