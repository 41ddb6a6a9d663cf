//! The direct look in the usual places, which finds state that git does not track.

use std::collections::BTreeSet;

use super::Workspace;
use super::classify::is_anchor;
use super::listing::Filter;
use crate::kind::{ARCHIVE_FOLDER, file_name, folder};

pub(super) const USUAL_FOLDERS: [&str; 5] = ["", ".harness/", "harness/", "state/", ".cursor/state/"];

impl Workspace {
    /// Files in the usual places under each of `roots`, and beside the state files in `tracked`.
    pub(super) fn look<'a>(
        &self,
        roots: &[String],
        tracked: impl Iterator<Item = &'a String>,
        wanted: Filter,
    ) -> BTreeSet<String> {
        let usual = roots.iter().flat_map(|root| {
            USUAL_FOLDERS.iter().chain(&[".taskmaster/tasks/"]).map(move |usual| format!("{root}{usual}"))
        });
        let beside = tracked.filter_map(|path| match path.strip_suffix("wiki/log.md") {
            Some(vault) => Some(vault.to_owned()),
            None => is_anchor(file_name(path)).then(|| folder(path).to_owned()),
        });
        let mut found = BTreeSet::new();
        for place in usual.chain(beside).collect::<BTreeSet<String>>() {
            for (path, is_folder) in self.list(&place) {
                match file_name(&path).to_ascii_lowercase().as_str() {
                    ARCHIVE_FOLDER | "daily" => found.extend(
                        self.list(&format!("{path}/"))
                            .into_iter()
                            .filter(|(_, is_folder)| !is_folder)
                            .map(|(path, _)| path),
                    ),
                    "wiki" if self.exists(&format!("{path}/log.md")) => found.extend(
                        self.list_deep(&format!("{path}/")).into_iter().chain(self.list_deep(&format!("{place}raw/"))),
                    ),
                    _ if !is_folder => _ = found.insert(path),
                    _ => {}
                }
            }
        }
        found.retain(|path| wanted(path));
        found
    }
}
