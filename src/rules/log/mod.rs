//! Rules for append-only logs.

pub(super) mod entry_amended;
pub(super) mod entry_changed;
pub(super) mod entry_date;
pub(super) mod entry_duplicate;
pub(super) mod entry_format;
pub(super) mod entry_order;
pub(super) mod entry_removed;
pub(super) mod reset;
