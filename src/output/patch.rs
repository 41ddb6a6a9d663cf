//! A unified diff that `git apply` takes.

use std::sync::Arc;
use std::time::Duration;

use similar::{ChangeTag, TextDiff};

use crate::model::{Document, Masker};
use crate::path::RepoPath;
use crate::source::{Span, printable};

#[derive(Default)]
pub(crate) struct Patch {
    pub text: String,
    /// The files whose part of the patch will not apply, each with the reason.
    pub caveats: Vec<(RepoPath, &'static str)>,
}

/// A path as git writes it in a patch.
fn quoted(path: &str) -> String {
    if !path.contains(|letter: char| letter.is_control() || "\"\\".contains(letter)) {
        return path.to_owned();
    }
    let escaped: String = path
        .bytes()
        .map(|byte| {
            if byte.is_ascii_graphic() && !b"\"\\".contains(&byte) {
                char::from(byte).to_string()
            } else {
                format!("\\{byte:03o}")
            }
        })
        .collect();
    format!("\"{escaped}\"")
}

impl Patch {
    /// The secrets of `earlier` versions are masked too.
    pub fn add(&mut self, path: &RepoPath, before: Option<&Document>, after: &Document, earlier: &[Arc<Document>]) {
        let masker = Masker::new(after, before.into_iter().chain(earlier.iter().map(Arc::as_ref)));
        let as_saved = |document: &Document| {
            String::from_utf8(document.source.to_bytes())
                .ok()
                .filter(|text| document.source.defect.is_none() && text.ends_with(document.text()))
        };
        let (Some(old), Some(new)) = (before.map_or(Some(String::new()), as_saved), as_saved(after)) else {
            return self.caveats.push((path.clone(), "it is left out, because a patch cannot carry its encoding"));
        };
        let [from, to] = ["a", "b"].map(|side| quoted(&format!("{side}/{}", path.as_str())));
        let end = if path.as_str().contains(' ') { "\t" } else { "" };
        self.text += &match before {
            Some(_) => format!("diff --git {from} {to}\n--- {from}{end}\n+++ {to}{end}\n"),
            None => format!("diff --git {from} {to}\nnew file mode 100644\n--- /dev/null\n+++ {to}{end}\n"),
        };
        let [old_lines, new_lines] = [&old, &new].map(|text| text.split_inclusive('\n').collect::<Vec<_>>());
        // Past the deadline the diff is longer than it need be, but still right.
        let diff = TextDiff::configure().timeout(Duration::from_secs(1)).diff_slices(&old_lines, &new_lines);
        let mut caveat = None;
        for hunk in diff.unified_diff().context_radius(3).iter_hunks() {
            self.text += &format!("{}\n", hunk.header());
            for change in hunk.iter_changes() {
                let (sign, document, saved, line) = match (change.tag(), before, change.old_index(), change.new_index())
                {
                    (ChangeTag::Delete, Some(before), Some(at), _) => ('-', before, &old, old_lines[at]),
                    (tag, _, _, at) => (
                        if tag == ChangeTag::Insert { '+' } else { ' ' },
                        after,
                        &new,
                        new_lines[at.unwrap_or_default()],
                    ),
                };
                let content = line.trim_end_matches(['\r', '\n']);
                let (bom, span) = (saved.len() - document.text().len(), Span::of(content, saved));
                let span = Span::new(span.start.saturating_sub(bom), span.end.saturating_sub(bom));
                let shown = if masker.hides_any_of(document, span) {
                    caveat = Some("a secret in it is masked, so it will not apply as printed");
                    masker.part(document, span).to_string()
                } else if content.contains(|letter: char| letter.is_control() && letter != '\t') {
                    caveat =
                        caveat.or(Some("control characters in it are spelled out, so it will not apply as printed"));
                    printable(content)
                } else {
                    content.to_owned()
                };
                self.text += &format!(
                    "{sign}{shown}{}{}",
                    &line[content.len()..],
                    if line.ends_with('\n') { "" } else { "\n\\ No newline at end of file\n" }
                );
            }
        }
        self.caveats.extend(caveat.map(|caveat| (path.clone(), caveat)));
    }
}
