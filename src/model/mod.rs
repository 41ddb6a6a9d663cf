//! State files as typed documents.

pub(crate) mod allow;
pub(crate) mod bridge;
mod document;
pub(crate) mod handoff;
pub(crate) mod log;
mod project;
pub(crate) mod queue;
pub(crate) mod sameness;
pub(crate) mod wiki;

pub(crate) use document::Document;
pub(crate) use project::{File, GitFacts, NoRepository, Past, Project, Relation, Repository, Scope, Versions};
