//! Heuristics over text.

pub(crate) mod conflict;
pub(crate) mod hidden;
pub(crate) mod placeholder;
pub(crate) mod shell;
pub(crate) mod vagueness;
