//! Gives a renamed file the history of its old path.

use foldhash::HashMap;

use crate::kind::{Kind, file_name};
use crate::model::log::{self, Log};
use crate::model::{Document, File, Past, Scope};

/// Comparing logs costs time, so only this many are tried for each deleted one.
const CANDIDATES: usize = 8;

fn letters(document: &Document) -> Vec<u8> {
    match document.source.is_text() {
        true => document.text().bytes().filter(|byte| !byte.is_ascii_whitespace()).collect(),
        false if document.source.was_read() => document.source.to_bytes(),
        false => format!("{:?}", document.source.defect).into_bytes(),
    }
}

pub(crate) fn follow_renames(files: &mut Vec<File>) {
    let deleted: Vec<usize> =
        (0..files.len()).filter(|at| files[*at].now.is_none() && files[*at].kind.has_history()).collect();
    if deleted.is_empty() {
        return;
    }
    let mut by_content: HashMap<(Kind, Vec<u8>), Vec<usize>> = HashMap::default();
    let mut by_kind: HashMap<Kind, Vec<usize>> = HashMap::default();
    for (at, file) in
        files.iter().enumerate().filter(|(_, file)| file.is_new() && (file.is_tracked || file.kind.is_frozen()))
    {
        by_content.entry((file.kind, file.now.as_deref().map(letters).unwrap_or_default())).or_default().push(at);
        by_kind.entry(file.kind).or_default().push(at);
    }
    let mut is_moved = vec![false; files.len()];
    for old in deleted {
        let Some(before) = files[old].before().cloned() else { continue };
        let is_free = |at: &usize| files[*at].past.parents.is_empty();
        let identical = by_content.get_mut(&(files[old].kind, letters(&before))).and_then(Vec::pop).filter(is_free);
        let mut others = by_kind.get(&files[old].kind).into_iter().flatten().copied().take(CANDIDATES).filter(is_free);
        if let Some(new) = identical.or_else(|| others.find(|new| continues(&files[*new], &files[old], &before))) {
            files[new].past = Past { renamed_from: Some(files[old].path.clone()), ..files[old].past.clone() };
            if files[new].scope == Scope::Context {
                files[new].scope = files[old].scope;
            }
            is_moved[old] = true;
        }
    }
    let mut is_moved = is_moved.into_iter();
    files.retain(|_| is_moved.next() != Some(true));
}

/// Whether `new` is `old` under another path, although their texts differ.
fn continues(new: &File, old: &File, before: &Document) -> bool {
    match new.now.as_deref() {
        Some(now) if old.kind.is_log() => {
            Log::read(before, &old.path, old.kind).zip(Log::read(now, &new.path, new.kind)).is_some_and(|(was, is)| {
                let fates = log::compare(&was, &is, false);
                let entries: Vec<bool> = was
                    .blocks
                    .iter()
                    .zip(fates)
                    .filter(|(block, _)| block.is_entry())
                    .map(|(_, fate)| fate.block().is_some())
                    .collect();
                entries.iter().filter(|survives| **survives).count() * 2 >= entries.len()
            })
        }
        _ => !old.kind.is_frozen() && file_name(&new.path).eq_ignore_ascii_case(file_name(&old.path)),
    }
}
