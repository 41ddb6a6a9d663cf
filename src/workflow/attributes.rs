//! The paths that git should hand to the merge driver.

use std::collections::BTreeSet;

use crate::convention::builtin::CATALOGUE;
use crate::convention::{Case, Class, FileSpec, Format, Role, archive_of};
use crate::path::RepoPath;
use crate::workspace::Loaded;

/// Git's patterns for each log that a name alone makes one, for the logs of the conventions in use, and for archives.
pub(super) fn merged_paths(loaded: &Loaded) -> BTreeSet<String> {
    let escaped =
        |path: &RepoPath| path.prefix().replace(|letter: char| letter.is_whitespace() || "[\\*".contains(letter), "?");
    let is_text_log = |spec: &FileSpec, glob: &str| {
        spec.role == Role::Log && Class::new(&spec.clone().into(), &RepoPath::ROOT.join(glob)).format != Format::Json
    };
    let mut patterns = Vec::new();
    for spec in loaded.policy.now.catalogue.specs.iter().chain(&CATALOGUE.specs) {
        let of_convention = loaded.files.iter().filter(|file| file.class.spec.convention == spec.convention);
        let homes: BTreeSet<&RepoPath> = of_convention.map(|file| &file.class.home).collect();
        for pattern in spec
            .path
            .including()
            .filter(|pattern| is_text_log(spec, pattern.glob()) && !pattern.glob().contains(['{', ' ']))
        {
            match (spec.when.is_empty(), pattern.is_floating()) {
                (true, true) => patterns.push(format!("**/{}", pattern.glob())),
                (_, false) => patterns.push(format!("/{}", pattern.glob())),
                (false, true) => {
                    patterns.extend(homes.iter().map(|home| format!("/{}{}", escaped(home), pattern.glob())))
                }
            }
        }
    }
    // Git's patterns heed letter case, and ours do not.
    for file in loaded
        .files
        .iter()
        .filter(|file| file.class.is_log() && !file.class.is_archive && file.class.format != Format::Json)
    {
        if file
            .class
            .spec
            .path
            .find(&file.path, Case::Exact)
            .is_none_or(|pattern| pattern.glob().contains(['{', ' ']) || !pattern.glob().contains('.'))
        {
            patterns.push(format!("/{}", escaped(&file.path).trim_end_matches('/')));
        }
    }
    let with_archive = |pattern: String| {
        let (folder, name) = pattern.rsplit_once('/').unwrap_or_default();
        [format!("{folder}/{}", archive_of(&RepoPath::ROOT.join(name)).as_str()), pattern.clone()]
    };
    patterns.into_iter().flat_map(with_archive).collect()
}
