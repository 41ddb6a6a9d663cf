//! Rules for a Harness Bridge.

pub(super) mod checkbox;
pub(super) mod file_missing;
pub(super) mod frontmatter;
pub(super) mod generated_at_changed;
pub(super) mod head;
pub(super) mod length;
pub(super) mod next_action;
pub(super) mod not_bumped;
pub(super) mod replaced;
pub(super) mod schema_unknown;
pub(super) mod section_duplicate;
pub(super) mod section_empty;
pub(super) mod section_missing;
pub(super) mod section_order;
pub(super) mod stale;
pub(super) mod title;
