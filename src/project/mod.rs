//! What the engine checks.

mod file;
mod files;
mod repository;
mod survey;
mod vault;

pub(crate) use file::{File, NO_HISTORY, Past, Scope, Soundness};
pub(crate) use files::Project;
pub(crate) use repository::{ChangedFile, GitFacts, Naming, NoRepository, Relation, Repository};
pub(crate) use survey::Survey;
pub(crate) use vault::Vault;
