//! Checks a config's names before it is deserialised, so that a slip gets its place and a suggestion.

use crate::kind::Kind;
use crate::source::{Span, closest, shorten};
use crate::syntax::Node;

type Fault = (Span, String);

pub(super) const KEYS: [&str; 6] = ["files", "exclude", "rules", "overrides", "allow", "secrets"];

pub(super) fn names(root: &Node) -> Result<(), Fault> {
    if let Some((_, again)) = root.duplicate_keys().first() {
        return Err((again.key_span, format!("`{}` is given twice", shorten(&again.key, 40))));
    }
    let list = |key: &str| root.get(key).and_then(Node::list).unwrap_or_default();
    keys(Some(root), "setting", &KEYS)?;
    keys(root.get("files"), "kind", &Kind::NAMED.map(|(name, _)| name))?;
    keys(root.get("secrets"), "setting", &["allow", "patterns"])?;
    levels(root.get("rules"))?;
    for entry in list("overrides") {
        keys(Some(entry), "setting", &["files", "rules"])?;
        levels(entry.get("rules"))?;
    }
    for entry in list("allow") {
        keys(Some(entry), "setting", &["rule", "path", "task", "reason"])?;
        if let Some(rule) = entry.get("rule") {
            crate::rules::named(rule.text().unwrap_or_default()).map_err(|message| (rule.span, message))?;
        }
        if entry.text_of("reason").is_none_or(|reason| reason.trim().is_empty()) {
            return Err((entry.span, "an `allow` entry needs a `reason`".to_owned()));
        }
    }
    Ok(())
}

fn one_of(word: &str, span: Span, noun: &str, known: &[&str]) -> Result<(), Fault> {
    if known.contains(&word) {
        return Ok(());
    }
    let advice = closest(word, known.iter().copied())
        .map_or(format!("expected one of {}", known.join(", ")), |near| format!("did you mean `{near}`?"));
    Err((span, format!("there is no {noun} `{}`; {advice}", shorten(word, 40))))
}

fn keys(map: Option<&Node>, noun: &str, known: &[&str]) -> Result<(), Fault> {
    map.iter().flat_map(|map| map.fields()).try_for_each(|field| one_of(&field.key, field.key_span, noun, known))
}

fn levels(rules: Option<&Node>) -> Result<(), Fault> {
    rules.iter().flat_map(|rules| rules.fields()).try_for_each(|field| {
        crate::rules::named(&field.key).map_err(|message| (field.key_span, message))?;
        one_of(field.value.text().unwrap_or_default(), field.value.span, "level", &["error", "warning", "off"])
    })
}
