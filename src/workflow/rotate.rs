//! Moves a log's old entries to its archive file.

use std::path::Path;

use super::refuse_new_errors;
use crate::diagnostic::Edit;
use crate::error::{Error, Result};
use crate::kind::{self, Kind};
use crate::model::log::{Direction, Log, gap_before};
use crate::model::{Document, File};
use crate::source::{Span, count};
use crate::workspace::{Expect, Request, Side, View, Workspace};

pub(crate) fn rotate(workspace: &Workspace, file: &Path, keep: usize) -> Result<String> {
    let path =
        workspace.relative(file).ok_or_else(|| Error::new(format!("{} is outside this repository", file.display())))?;
    if path.ends_with("-archive.md") {
        return Err(Error::new(format!("{path} is already a log's archive")));
    }
    let _lock = workspace.lock()?;
    let loaded = workspace.load(
        &View::since_head(workspace, Side::Disk)?,
        &Request { named: vec![path.clone()], ..Request::default() },
    )?;
    let is_rotatable = |file: &&File| file.kind.is_log() && !kind::is_json(&path);
    let (Some(file), Some(source)) = (loaded.file(&path).filter(is_rotatable), workspace.read_text(&path)?) else {
        return Err(Error::new(format!("{path} is not a Markdown or text log that can be rotated"))
            .help("`files: {log: [PATH]}` in .harness-lint.yaml declares one."));
    };
    let document = Document::new(source, loaded.policy.scanner(true));
    if !crate::detect::conflict::conflicts(&document).is_empty() {
        return Err(Error::new(format!("{path} has conflict markers")).help("Resolve them first."));
    }
    let log = Log::parse(&document, file.kind);
    let (units, direction) = (log.units(), log.direction().unwrap_or(Direction::usual_for(&path)));
    let surplus = units.len().saturating_sub(keep);
    let old = if direction == Direction::NewestFirst { &units[units.len() - surplus..] } else { &units[..surplus] };
    if old.is_empty() {
        return Ok(format!("{path} has {}; there is nothing to move.\n", count(units.len(), "entry")));
    }
    let mut moved = String::new();
    for unit in old {
        moved += gap_before(&moved, moved.len(), false);
        moved += &document.redacted(log.span_of(unit));
    }
    let mut cuts: Vec<Edit> = old.iter().map(|unit| Edit::delete(log.span_of(unit))).collect();
    if let Some(above) = old[0].start.checked_sub(1).filter(|_| {
        log.span_of(&old[old.len() - 1]).end == document.text().len() && direction == Direction::NewestFirst
    }) {
        cuts.push(Edit::delete(Span::new(log.content_end(above), log.blocks[above].span.end)));
    }
    let shortened = document.with_source(Edit::apply(&document.source, cuts));

    let archive_path = kind::rotation_path(&path);
    let before = workspace.read_text(&archive_path)?.map(|source| document.with_source(source));
    let title = format!("# Older entries of {}\n", kind::file_name(&path));
    let archive = before.clone().unwrap_or_else(|| {
        document.with_source(document.source.with_text(document.source.native(&title).into_owned()))
    });
    let archived = Log::parse(&archive, Kind::Log);
    let top = archived
        .units()
        .first()
        .map(|unit| archived.span_of(unit).start)
        .filter(|_| direction == Direction::NewestFirst);
    let insertion = archived.insertion(top.unwrap_or(archive.text().len()), &format!("{}\n", moved.trim_end()), true);
    let grown = archive.with_source(Edit::apply(&archive.source, vec![insertion]));

    let changes = vec![
        File::new(&path, file.kind, Some(document.clone()), Some(shortened.clone())),
        File::new(&archive_path, Kind::Log, before.clone(), Some(grown.clone())),
    ];
    refuse_new_errors(changes, &loaded.policy)?;
    // The archive goes first, so that an interruption leaves entries twice rather than nowhere.
    workspace.write(&archive_path, &grown.source, before.as_ref().map(|before| &before.source).into())?;
    workspace.write(&path, &shortened.source, Expect::Content(&document.source))?;
    let was_redacted =
        old.iter().map(|unit| log.span_of(unit)).any(|span| document.redacted(span) != document.text()[span]);
    let remark = if was_redacted { ", with their secrets redacted" } else { "" };
    Ok(format!("Moved {} to {archive_path}{remark}. Commit both files together.\n", count(old.len(), "entry")))
}
