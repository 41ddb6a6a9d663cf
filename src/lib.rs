//! Checks and repairs the files in which coding agents keep their memory.
//!
//! The interface is the command line and its JSON output; [`run`] is the whole library API.

mod action;
mod agents;
mod classify;
mod commands;
mod config;
mod convention;
mod detect;
mod diagnostic;
mod engine;
mod error;
#[cfg(any(test, feature = "fuzzing"))]
#[doc(hidden)]
pub mod fuzzing;
mod history;
mod lsp;
mod mcp;
mod model;
mod output;
mod parallel;
mod path;
mod profiles;
mod project;
mod recover;
mod rules;
mod same;
mod secrets;
mod snapshots;
mod source;
mod syntax;
#[cfg(test)]
mod testing;
mod time;
mod workflow;
mod workspace;

/// Runs the command line `arguments`, of which the first is the program's name.
pub fn run(arguments: impl IntoIterator<Item = std::ffi::OsString>) -> std::process::ExitCode {
    commands::run(arguments.into_iter().collect())
}
#[cfg(feature = "training")]
#[doc(hidden)]
pub use detect::vagueness::describe_check;
