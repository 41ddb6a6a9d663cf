//! Recovery from the transcript of a session that ended without a handoff.

mod candidates;
mod digest;
mod draft;
mod gemini;
mod records;
mod stream;

use std::io::{BufRead, BufReader};
use std::path::Path;

use crate::error::{Context, Error, Result};
use crate::model::bridge::Bridge;
use crate::output::patch::Patch;
use crate::workflow::bridge::BridgeFile;
use crate::workspace::Workspace;
pub(crate) use candidates::candidates;
use digest::Digest;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Mode {
    /// Report how the bridge and the transcript differ
    Verify,
    /// Top the bridge up with what happened after its last update
    Since,
    /// Draft a bridge from the whole transcript
    Full,
}

pub(crate) fn from_file(workspace: &Workspace, path: &Path, mode: Mode, write: bool) -> Result<String> {
    let file = std::fs::File::open(path).context(|| format!("cannot read {}", path.display()))?;
    recover(workspace, BufReader::with_capacity(256 * 1024, file), mode, write)
}

pub(crate) fn recover(workspace: &Workspace, transcript: impl BufRead, mode: Mode, write: bool) -> Result<String> {
    if write && mode == Mode::Verify {
        return Err(Error::new("`verify` only reads").help("Use `--mode since` or `--mode full` with `--write`."));
    }
    let bridge_file = BridgeFile::open(workspace)?;
    let bridge = if mode == Mode::Full { bridge_file.document.as_ref() } else { Some(bridge_file.existing()?) }
        .map(|document| Bridge::parse(document));
    let updated = bridge.as_ref().and_then(|bridge| bridge.time("last_updated")).filter(|_| mode != Mode::Full);
    let mut digest = Digest::new(workspace, bridge_file.policy.scanner(true), updated);
    stream::read(transcript, &mut digest).context(|| "cannot read the transcript")?;
    if !digest.has_events {
        let help = "It reads Claude Code, Codex and Gemini CLI transcripts, and text with lines such as `User: …`.";
        return Err(Error::new(format!(
            "no request or edit was found in the transcript. {}",
            digest.tally().trim_end()
        ))
        .help(help));
    } else if let (Mode::Verify, Some(bridge)) = (mode, &bridge) {
        return Ok(draft::differences(&digest, bridge, &bridge_file.path));
    }
    let mut report = digest.to_string();
    let Some(source) = draft::draft(&bridge_file, &digest)? else {
        return Ok(report + "\nThe transcript has nothing to add to the bridge.\n");
    };
    let mut patch = Patch::default();
    patch.add(&bridge_file.path, bridge_file.document.as_ref(), &bridge_file.document_of(source.clone()));
    report += &format!("\nDraft:\n{}\n", patch.text);
    if !write {
        return Ok(report + "Nothing was written. Check the draft, then run this again with `--write`.\n");
    }
    let _lock = workspace.lock()?;
    Ok(report + &bridge_file.save(&source)?)
}
