//! Rules for a handoff and the files beside it.

pub(super) mod archive_modified;
pub(super) mod archive_name;
pub(super) mod decision_index;
pub(super) mod handoff_field;
pub(super) mod handoff_next_action;
pub(super) mod handoff_not_archived;
pub(super) mod handoff_section_missing;
pub(super) mod known_issue_format;
pub(super) mod ledger_field;
pub(super) mod ledger_missing;
pub(super) mod open_work_dropped;
pub(super) mod syntax;
