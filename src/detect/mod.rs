//! Heuristics over text. Each names its evidence, and one that can be wrong says how sure it is.

pub(crate) mod completion;
pub(crate) mod conflict;
pub(crate) mod debris;
pub(crate) mod elision;
pub(crate) mod garbled;
pub(crate) mod hidden;
pub(crate) mod mention;
pub(crate) mod placeholder;
pub(crate) mod shell;
pub(crate) mod vagueness;
mod verdict;
