//! `.harness-lint.yaml`, and the policy that an old and a new one make together.

mod globs;
mod policy;
mod validate;

use std::collections::BTreeMap;

use regex::{Regex, RegexBuilder};
use serde::Deserialize;

use crate::diagnostic::Severity;
use crate::error::{Error, Result};
use crate::kind::Kind;
use crate::rules::Rule;
use crate::source::Span;
use crate::syntax::yaml;
use globs::Globs;
pub(crate) use policy::{Policy, Selection};

/// The memory that one custom pattern may compile to. Matching time grows with it.
const PATTERN_SIZE_LIMIT: usize = 128 * 1024;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Config {
    #[serde(skip)]
    pub text: String,
    files: BTreeMap<Kind, Globs>,
    exclude: Globs,
    rules: BTreeMap<String, Severity>,
    overrides: Vec<Override>,
    allow: Vec<Allow>,
    secrets: Secrets,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Override {
    files: Globs,
    rules: BTreeMap<String, Severity>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
struct Allow {
    rule: String,
    #[serde(deserialize_with = "Globs::one")]
    path: Globs,
    task: Option<String>,
    reason: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Secrets {
    allow: Vec<Pattern>,
    patterns: BTreeMap<String, Pattern>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
struct Pattern(Regex);

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_str() == other.0.as_str()
    }
}

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(pattern: String) -> std::result::Result<Self, String> {
        let build = |unicode: bool| RegexBuilder::new(&pattern).unicode(unicode).size_limit(PATTERN_SIZE_LIMIT).build();
        // ASCII classes compile far smaller, but `.` and negated classes need Unicode mode.
        build(false).or_else(|_| build(true)).map(Self).map_err(|error| match error {
            regex::Error::CompiledTooBig(_) => {
                format!("the pattern is too costly: it compiles past the limit of {} KiB", PATTERN_SIZE_LIMIT / 1024)
            }
            other => format!(
                "not a valid regular expression: {}",
                other.to_string().lines().last().unwrap_or_default().trim_start_matches("error: ")
            ),
        })
    }
}

impl Config {
    /// `path` only names the file in errors.
    pub fn parse(path: &str, text: &str) -> Result<Self> {
        let locate = |error: Error, span: Span| error.at(path, text, span);
        let root = yaml::parse(text, Span::whole(text))
            .map_err(|error| locate(Error::new(format!("{path} is not valid YAML: {}", error.message)), error.span))?;
        validate::names(&root).map_err(|(span, message)| locate(Error::new(format!("{path}: {message}")), span))?;
        let config = if root.is_null() { Ok(Self::default()) } else { serde_yaml::from_str(text) };
        let config = config.map_err(|error| {
            let offset = text.floor_char_boundary(error.location().map_or(0, |place| place.index()));
            locate(Error::new(format!("{path}: {error}")), Span::at(offset))
        })?;
        Ok(Self { text: text.to_owned(), ..config })
    }

    /// The level of `rule` for the file at `path`, or in general. The last matching override wins.
    pub fn severity(&self, rule: &Rule, path: Option<&str>) -> Severity {
        let overridden = self.overrides.iter().rev().find_map(|entry| {
            entry.rules.get(rule.name).filter(|_| path.is_some_and(|path| entry.files.matches(path)))
        });
        overridden.or(self.rules.get(rule.name)).copied().unwrap_or(rule.severity)
    }

    pub fn declared_kind(&self, path: &str) -> Option<Kind> {
        self.files.iter().find(|(_, globs)| globs.matches(path)).map(|(kind, _)| *kind)
    }

    /// Declared paths without wildcards, which can be found without git.
    pub fn declared_paths(&self) -> impl Iterator<Item = &str> {
        self.files.values().flat_map(Globs::literals)
    }

    pub fn excludes(&self, path: &str) -> bool {
        self.exclude.matches(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error(text: &str) -> String {
        Config::parse("c.yaml", text).unwrap_err().plain()
    }

    #[test]
    fn slips_get_a_suggestion() {
        assert!(error("exlude: []").contains("`exclude`"));
        assert!(error("rules: {secrets: off}").contains("`secret`"));
        assert!(error("files: {logs: [a]}").contains("`log`"));
        assert!(error("overrides: [{files: [a], rules: {secret: eror}}]").contains("`error`"));
    }

    #[test]
    fn bad_values_are_named() {
        assert!(error("allow: [{rule: secret, path: a, reason: ''}]").contains("reason"));
        assert!(error("secrets: {patterns: {a: '('}}").contains("regular expression"));
        assert!(error("secrets: {patterns: {a: '(a{900}){900}'}}").contains("too costly"));
        assert!(error("exclude: ['a[']").contains("a["));
    }

    #[test]
    fn the_last_override_wins() {
        let config = Config::parse("c.yaml", "rules: {secret: warning}\noverrides: [{files: [old], rules: {secret: off}}, {files: ['old/a*'], rules: {secret: error}}]\nallow: [{rule: secret, path: a, task: 3, reason: r}]").unwrap();
        let secret = crate::rules::named("secret").unwrap();
        assert_eq!(
            ["a.md", "old/b.md", "old/a.md"].map(|path| config.severity(secret, Some(path))),
            [Severity::Warning, Severity::Off, Severity::Error]
        );
    }
}
