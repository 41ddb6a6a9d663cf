//! `--format json`. These types are the public contract; `schemas/report.json` describes them.

use serde::Serialize;

use crate::convention::{Kind, Role};
use crate::diagnostic::{Safety, Severity, Skipped};
use crate::engine::{Finding, Outcome, Resolved};
use crate::path::RepoPath;
use crate::secrets::Masked;

#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    files: Vec<File<'a>>,
    findings: Vec<Entry<'a>>,
    skipped: &'a [Skipped],
    resolved: &'a [Resolved],
}

#[derive(Serialize)]
struct File<'a> {
    path: &'a RepoPath,
    kind: Kind,
    role: Role,
    convention: Option<&'a str>,
}

#[derive(Serialize)]
struct Entry<'a> {
    rule: &'a str,
    severity: Severity,
    path: &'a RepoPath,
    line: usize,
    column: usize,
    end_line: usize,
    end_column: usize,
    message: &'a Masked,
    help: &'a Masked,
    fix: Option<Safety>,
    #[serde(skip_serializing_if = "Option::is_none")]
    commit: Option<&'a str>,
}

fn entry(finding: &Finding) -> Entry<'_> {
    let Finding { rule, severity, path, start, end, message, help, .. } = finding;
    let (fix, commit) = (finding.fix_safety(), finding.blame.as_ref().map(|blame| blame.id.as_str()));
    Entry {
        rule: rule.name,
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

pub(crate) fn report(outcome: &Outcome) -> impl Serialize {
    let files = outcome
        .files
        .iter()
        .map(|(path, class)| File { path, kind: class.kind(), role: class.role(), convention: class.convention() })
        .collect();
    Report {
        version: 1,
        files,
        findings: outcome.findings.iter().map(entry).collect(),
        skipped: &outcome.skipped,
        resolved: &outcome.resolved,
    }
}

pub(crate) fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("every map that is printed has string keys")
}
