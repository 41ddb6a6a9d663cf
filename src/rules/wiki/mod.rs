//! Rules for the pages of a wiki vault.

pub(super) mod frontmatter;
pub(super) mod index;
pub(super) mod link;
pub(super) mod orphan;
