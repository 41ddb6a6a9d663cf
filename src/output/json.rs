//! `--format json`. These types are the public contract; `schemas/report.json` describes them.

use serde::Serialize;

use crate::diagnostic::{Finding, Safety, Severity, Skipped};
use crate::engine::Outcome;
use crate::kind::Kind;

#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    files: Vec<File<'a>>,
    findings: Vec<Entry<'a>>,
    skipped: &'a [Skipped],
}

#[derive(Serialize)]
struct File<'a> {
    path: &'a str,
    kind: Kind,
}

#[derive(Serialize)]
struct Entry<'a> {
    rule: &'a str,
    severity: Severity,
    path: &'a str,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    message: &'a str,
    help: &'a str,
    fix: Option<Safety>,
    #[serde(skip_serializing_if = "Option::is_none")]
    commit: Option<&'a str>,
}

fn entry(finding: &Finding) -> Entry<'_> {
    let Finding { rule, severity, path, start, end, message, help, .. } = finding;
    let (fix, commit) =
        (finding.fix.as_ref().map(|(safety, _)| *safety), finding.blame.as_ref().map(|blame| blame.id.as_str()));
    Entry {
        rule,
        severity: *severity,
        path,
        line: start.line,
        column: start.column,
        end_line: end.line,
        end_column: end.column,
        message,
        help,
        fix,
        commit,
    }
}

pub(crate) fn render(outcome: &Outcome) -> String {
    let files = outcome.files.iter().map(|(path, kind)| File { path, kind: *kind }).collect();
    pretty(&Report {
        version: 1,
        files,
        findings: outcome.findings.iter().map(entry).collect(),
        skipped: &outcome.skipped,
    })
}

pub(crate) fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("every map that is printed has string keys")
}
