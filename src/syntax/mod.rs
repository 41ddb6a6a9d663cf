//! Markdown, YAML and JSON, parsed with positions and with scalars as they were written.

pub(crate) mod fence;
pub(crate) mod frontmatter;
pub(crate) mod json;
pub(crate) mod markdown;
mod tree;
pub(crate) mod yaml;

pub(crate) use tree::{Field, Node, Scalar, SyntaxError, Value};

/// The most values that one JSON or YAML file may hold, so that its tree fits in memory.
const MAX_VALUES: usize = 2_000_000;
