//! End-to-end tests of the binary, each in a scratch repository with a scratch home.

mod agents;
mod check;
mod conventions;
mod discovery;
mod fix;
mod git_views;
mod hooks;
mod mcp;
mod recover;
mod robust;
mod schemas;
mod scratch;
mod snapshots;
mod verdicts;
mod workflow;
