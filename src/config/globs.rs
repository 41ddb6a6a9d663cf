use globset::{GlobBuilder, GlobSet, GlobSetBuilder};
use serde::{Deserialize, Deserializer};

/// Path patterns, read as `.gitignore` reads them: a bare name matches at any depth, and a folder matches all in it.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(try_from = "Vec<String>")]
pub(super) struct Globs {
    pub patterns: Vec<String>,
    set: GlobSet,
}

impl TryFrom<Vec<String>> for Globs {
    type Error = globset::Error;

    fn try_from(patterns: Vec<String>) -> Result<Self, globset::Error> {
        let mut set = GlobSetBuilder::new();
        for pattern in &patterns {
            let pattern = pattern.trim_end_matches('/');
            let rooted =
                pattern.strip_prefix("./").or(pattern.strip_prefix('/')).or(pattern.contains('/').then_some(pattern));
            let full = rooted.map_or(format!("**/{pattern}"), str::to_owned);
            for glob in [format!("{full}/**"), full] {
                set.add(GlobBuilder::new(&glob).literal_separator(true).build()?);
            }
        }
        Ok(Self { patterns, set: set.build()? })
    }
}

impl PartialEq for Globs {
    fn eq(&self, other: &Self) -> bool {
        self.patterns == other.patterns
    }
}

impl Globs {
    pub fn one<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::try_from(vec![String::deserialize(deserializer)?]).map_err(serde::de::Error::custom)
    }

    pub fn matches(&self, path: &str) -> bool {
        !self.patterns.is_empty() && self.set.is_match(path)
    }

    pub fn literals(&self) -> impl Iterator<Item = &str> {
        self.patterns
            .iter()
            .filter(|pattern| !pattern.contains(['*', '?', '[', '{']) && !pattern.contains(".."))
            .map(|pattern| pattern.trim_start_matches("./").trim_start_matches('/'))
    }
}
