//! Runs a tool call. Every reply is redacted and bounded.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::bridge;
use crate::diagnostic::{Safety, Severity};
use crate::engine::{self, Findings};
use crate::error::{Context, Error, Result};
use crate::output::{json, reference};
use crate::secrets::Scanner;
use crate::source::printable;
use crate::workflow::brief::Brief;
use crate::workflow::{repair, vault};
use crate::workspace::Workspace;

const MOST_TEXT_BYTES: usize = 16 * 1024;
const MOST_STRING_BYTES: usize = 8 * 1024;
const MOST_ITEMS: usize = 200;
const MOST_FINDINGS: usize = 50;

pub(super) enum ToolOutput {
    Text(String),
    Json(Value),
}

pub(super) fn parse<T: DeserializeOwned>(arguments: &Value) -> Result<T> {
    T::deserialize(arguments).context(|| "bad arguments")
}

pub(super) fn optional<T: DeserializeOwned>(arguments: &Value, name: &str) -> Result<Option<T>> {
    Option::<T>::deserialize(&arguments[name]).context(|| format!("bad `{name}`"))
}

pub(super) fn call(name: &str, arguments: &Value) -> Result<String> {
    super::catalogue::check_arguments(name, arguments)?;
    let workspace = Workspace::open(Path::new(
        optional::<String>(arguments, "cwd")?.as_deref().filter(|cwd| !cwd.is_empty()).unwrap_or("."),
    ))?;
    let reply = match name {
        "bridge_status" => bridge::status(&workspace)?,
        "bridge_validate" => bridge::validate(&workspace, optional(arguments, "markdown")?)?,
        "bridge_init" => bridge::init(&workspace, arguments)?,
        "bridge_checkpoint" => bridge::checkpoint(&workspace, arguments, false)?,
        "bridge_produce" => bridge::checkpoint(&workspace, arguments, true)?,
        "bridge_consume" => ToolOutput::Text(Brief::gather(&workspace)?.to_string()),
        "bridge_recover" => bridge::recover(&workspace, arguments)?,
        "vault_init" => {
            ToolOutput::Text(workspace.lock().and_then(|_lock| vault::init(&workspace, &parse(arguments)?))?)
        }
        "vault_status" => ToolOutput::Json(vault::status(&workspace)),
        "lint" => lint(&workspace, optional(arguments, "fix")?.unwrap_or(false))?,
        _ => ToolOutput::Text(reference::explain(
            crate::rules::named(&optional::<String>(arguments, "rule")?.unwrap_or_default()).map_err(Error::new)?,
        )),
    };
    let policy = workspace.present_policy(&Default::default()).unwrap_or_default();
    Ok(match reply {
        ToolOutput::Text(text) => bounded(&text, MOST_TEXT_BYTES, policy.scanner(true)),
        ToolOutput::Json(mut value) => {
            bound(&mut value, policy.scanner(true));
            json::pretty(&value)
        }
    })
}

fn bounded(text: &str, limit: usize, scanner: &Scanner) -> String {
    let text = printable(&scanner.mask(text));
    if text.len() <= limit {
        text
    } else {
        format!("{}… (cut: {} more bytes)", &text[..text.floor_char_boundary(limit)], text.len() - limit)
    }
}

/// Cuts each part rather than the whole, so that the reply is still JSON.
fn bound(value: &mut Value, scanner: &Scanner) {
    match value {
        Value::String(text) => *text = bounded(text, MOST_STRING_BYTES, scanner),
        Value::Array(items) => {
            items.truncate(MOST_ITEMS);
            items.iter_mut().for_each(|item| bound(item, scanner));
        }
        Value::Object(fields) => fields.values_mut().for_each(|field| bound(field, scanner)),
        _ => {}
    }
}

fn lint(workspace: &Workspace, fix: bool) -> Result<ToolOutput> {
    let (mut fixed, mut skipped) = (Vec::new(), Vec::new());
    if fix {
        let _lock = workspace.lock()?;
        let loaded = workspace.load_working_tree()?;
        let repaired =
            repair::write(workspace, engine::fix(&mut loaded.project(), &loaded.policy, Safety::Safe, |_| true))?;
        (fixed, skipped) = (repaired.written, repaired.skipped);
    }
    let mut outcome = workspace.load_working_tree()?.check(Findings::All);
    let (errors, warnings) = (outcome.count(Severity::Error), outcome.count(Severity::Warning));
    outcome.skipped.extend(skipped);
    outcome.findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    outcome.findings.truncate(MOST_FINDINGS);
    let mut report: Value = serde_json::from_str(&json::render(&outcome)).context(|| "cannot build the report")?;
    (report["errors"], report["warnings"], report["fixed"]) = (errors.into(), warnings.into(), fixed.into());
    Ok(ToolOutput::Json(report))
}
