//! The rules: pure functions of a document, its earlier version and facts. One file each, one registry.

mod rule;

pub(crate) use rule::{
    BridgeChange, Check, Example, Fixes, Group, IdleAllow, Loosening, QueueChange, Report, Rule, Subject,
};

/// Declares each rule's module and lists it in `ALL`, so that a rule cannot be written and forgotten.
macro_rules! registry {
    ($($folder:ident: [$($rule:ident),+ $(,)?]),+ $(,)?) => {
        $(mod $folder { $(pub(super) mod $rule;)+ })+
        pub(crate) static ALL: &[&Rule] = &[$($(&$folder::$rule::RULE),+),+];
    };
}

registry! {
    file: [unreadable, conflict_markers, template_placeholder, hidden_characters, secret, config_weakened, unused_allow, instructions_missing],
    bridge: [
        frontmatter, schema_unknown, title, section_missing, section_order, section_duplicate, section_empty, checkbox,
        not_bumped, generated_at_changed, next_action, length, head, stale, file_missing, replaced,
    ],
    log: [entry_removed, entry_changed, entry_amended, entry_order, entry_format],
    state: [
        handoff_section_missing, handoff_field, handoff_not_archived, handoff_next_action, archive_modified, archive_name,
        ledger_field, ledger_missing, known_issue_format, syntax,
    ],
    tasks: [syntax, field, duplicate_id, blocked_reason, verify_vague, verify_trivial, dependency, goalposts_moved, removed, criteria_vague, init_script],
    wiki: [frontmatter, link, index, orphan],
}

/// The rules that mean that something was lost or leaked.
pub(crate) const HARMS: [&str; 5] =
    ["log-entry-removed", "log-entry-changed", "handoff-not-archived", "archive-modified", "secret"];

/// The rule of this name, or else a message with a suggestion.
pub(crate) fn named(name: &str) -> Result<&'static Rule, String> {
    ALL.iter().copied().find(|rule| rule.name == name).ok_or_else(|| {
        let advice = match crate::source::closest(name, ALL.iter().map(|rule| rule.name)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "`harness-lint rules` lists them".to_owned(),
        };
        format!("there is no rule `{}`; {advice}", crate::source::shorten(name, 40))
    })
}

mod prelude {
    pub(super) use super::{BridgeChange, Check, Example, Fixes, Group, QueueChange, Report, Rule, Subject};
    pub(super) use crate::diagnostic::{Edit, Safety, Severity, Step, Version};
    pub(super) use crate::kind::{BRIDGE_PATH, Kind};
    pub(super) use crate::model::Document;
    pub(super) use crate::source::{Span, count};
}
