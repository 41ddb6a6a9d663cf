//! The tools, and the running of a call.

use std::path::Path;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::arguments::{self, Explain, InFolder, Lint, Nothing};
use super::bridge;
use super::reply::ToolOutput;
use crate::diagnostic::{Safety, Severity};
use crate::engine::{self, Findings};
use crate::error::{Context, Error, Result};
use crate::output::{self, json, reference};
use crate::source::shorten;
use crate::workflow::brief::Brief;
use crate::workflow::repair::{self, Repaired};
use crate::workflow::vault;
use crate::workspace::Workspace;

const MOST_FINDINGS: usize = 50;

pub(super) struct Tool {
    pub name: &'static str,
    pub description: &'static str,
    pub schema: Map<String, Value>,
    run: Box<dyn Fn(Value) -> Result<String>>,
}

fn tool<Own: DeserializeOwned + JsonSchema + 'static>(
    name: &'static str,
    description: &'static str,
    work: fn(&Workspace, Own) -> Result<ToolOutput>,
) -> Tool {
    let run = move |arguments: Value| {
        let InFolder { cwd, own } = serde_json::from_value(arguments).context(|| "bad arguments")?;
        let workspace = Workspace::open(Path::new(cwd.as_deref().filter(|cwd| !cwd.is_empty()).unwrap_or(".")))?;
        let output = work(&workspace, own)?;
        Ok(output.into_text(workspace.present_policy(&Default::default()).unwrap_or_default().scanner(true)))
    };
    Tool { name, description, schema: arguments::schema::<Own>(), run: Box::new(run) }
}

pub(super) fn all() -> Vec<Tool> {
    vec![
        tool("bridge_status", "Read the bridge, validate it, and compare it with git.", bridge::status),
        tool("bridge_validate", "Check a bridge against its schema.", bridge::validate),
        tool("bridge_init", "Start a bridge for a task. An existing one is left alone.", bridge::init),
        tool(
            "bridge_checkpoint",
            "Append decisions and replace the sections given. Everything else stays.",
            bridge::checkpoint,
        ),
        tool("bridge_produce", "The last checkpoint before a handoff.", bridge::produce),
        tool("bridge_consume", "Brief a new session on where the work stands.", consume),
        tool(
            "bridge_recover",
            "Compare the bridge with a transcript, or rebuild it. Writes only with `write`.",
            bridge::recover,
        ),
        tool("vault_init", "Create an LLM Wiki vault.", vault_init),
        tool("vault_status", "Report a vault's layout, and the sources not yet ingested.", vault_status),
        tool("lint", "Check every state file against the last commit.", lint),
        tool("explain", "Say why a rule exists, with an example.", explain),
    ]
}

pub(super) fn call(name: &str, mut arguments: Map<String, Value>) -> Result<String> {
    let tool = all().into_iter().find(|tool| tool.name == name);
    let tool = tool.ok_or_else(|| Error::new(format!("there is no tool `{}`", shorten(name, 60))))?;
    arguments.retain(|_, value| !value.is_null());
    tool.check(&arguments)?;
    (tool.run)(arguments.into())
}

impl Tool {
    /// Refuses an argument that the tool does not have, or of another type, since ignoring it would drop what it says.
    fn check(&self, arguments: &Map<String, Value>) -> Result<()> {
        let known = &self.schema["properties"];
        for (key, value) in arguments {
            match (known[key]["type"].as_str(), value) {
                (Some("string"), Value::String(_))
                | (Some("boolean"), Value::Bool(_))
                | (Some("array"), Value::Array(_)) => {}
                (Some(expected), _) => return Err(Error::new(format!("`{key}` must be of type {expected}"))),
                (None, _) => {
                    let names: Vec<&str> =
                        known.as_object().into_iter().flatten().map(|(name, _)| name.as_str()).collect();
                    let error = Error::new(format!("`{}` has no argument `{}`", self.name, shorten(key, 60)));
                    return Err(error.help(format!("It takes: {}.", names.join(", "))));
                }
            }
        }
        let mut required =
            self.schema.get("required").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str);
        required
            .find(|key| !arguments.contains_key(*key))
            .map_or(Ok(()), |key| Err(Error::new(format!("`{key}` is required"))))
    }
}

fn consume(workspace: &Workspace, _: Nothing) -> Result<ToolOutput> {
    Ok(ToolOutput::Text(Brief::gather(workspace)?.to_string()))
}

fn vault_init(workspace: &Workspace, plan: vault::Plan) -> Result<ToolOutput> {
    Ok(ToolOutput::Text(output::actions(&vault::init(&workspace.begin()?, &plan)?)))
}

fn vault_status(workspace: &Workspace, _: Nothing) -> Result<ToolOutput> {
    ToolOutput::json(&vault::status(workspace))
}

fn explain(_: &Workspace, Explain { rule }: Explain) -> Result<ToolOutput> {
    Ok(ToolOutput::Text(reference::explain(crate::rules::named(&rule).map_err(Error::new)?)))
}

fn lint(workspace: &Workspace, Lint { fix }: Lint) -> Result<ToolOutput> {
    let mut repaired = Repaired::default();
    if fix {
        let transaction = workspace.begin()?;
        let loaded = workspace.load_working_tree()?;
        repaired =
            repair::write(&transaction, engine::fix(&mut loaded.project(), &loaded.policy, Safety::Safe, |_| true));
        output::repairs(&repaired)?;
    }
    let mut outcome = workspace.load_working_tree()?.check(Findings::All);
    let (errors, warnings) = (outcome.count(Severity::Error), outcome.count(Severity::Warning));
    outcome.skipped.extend(repaired.skipped);
    outcome.findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
    outcome.findings.truncate(MOST_FINDINGS);
    let mut report = serde_json::json!(json::report(&outcome));
    (report["errors"], report["warnings"], report["fixed"]) =
        (errors.into(), warnings.into(), serde_json::json!(repaired.written));
    Ok(ToolOutput::Json(report))
}
