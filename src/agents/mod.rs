//! The guard that runs inside a coding agent: thin adapters over one core.

mod adapter;
mod guard;
pub(crate) mod patch;
mod proposal;
mod session;
pub(crate) mod settings;
mod watch;

use std::io::Read;

use crate::error::{Context, Result};
use crate::profiles::Profile;
use crate::source::Source;
use crate::workspace::Workspace;
use adapter::{Call, Moment, Reply};

/// Reads one hook event, and gives what to print: nothing, or the agent's own kind of JSON.
pub(crate) fn respond(agent: &Profile, mut input: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    input.read_to_end(&mut bytes).context(|| "cannot read the hook's input")?;
    let payload = serde_json::from_str(&Source::decode(bytes).text).context(|| "the hook's input is not JSON")?;
    let Some(call) = Call::read(&payload) else { return Ok(String::new()) };
    Ok(decide(&call)?.map(|reply| format!("{}\n", adapter::write(agent, &call, reply))).unwrap_or_default())
}

fn decide(call: &Call) -> Result<Option<Reply>> {
    let paths: Vec<_> =
        call.proposals.iter().flat_map(|proposal| proposal.paths()).filter(|path| guard::may_matter(path)).collect();
    if matches!(call.moment, Moment::BeforeTool | Moment::AfterTool) && paths.is_empty() && !call.may_write_anything {
        return Ok(None);
    }
    let mut workspace = Workspace::open(&call.folder)?;
    if let Some(elsewhere) = paths
        .first()
        .filter(|path| workspace.relative(path).is_none())
        .and_then(|path| path.ancestors().skip(1).find(|folder| folder.is_dir()))
    {
        workspace = Workspace::open(elsewhere)?;
    }
    match call.moment {
        Moment::Start => watch::start(&workspace, call),
        Moment::BeforeTool if paths.is_empty() => watch::before_command(&workspace, call).map(|()| None),
        Moment::BeforeTool => Ok(guard::objection(&workspace, &call.proposals)?.map(Reply::Refuse)),
        Moment::AfterTool => watch::after_tool(&workspace, call),
        Moment::TurnEnd => watch::turn_end(&workspace, call),
    }
}
