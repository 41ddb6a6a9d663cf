//! Moves a log's old entries to its archive file.

use super::precheck::refuse_new_errors;
use crate::action::Action;
use crate::convention::{Direction, Format, archive_of};
use crate::diagnostic::Edit;
use crate::error::{Error, Result};
use crate::model::Document;
use crate::model::log::Log;
use crate::path::RepoPath;
use crate::project::File;
use crate::source::{Span, gap_before};
use crate::workspace::{Request, Transaction, Tree, View, Write};

pub(crate) fn rotate(transaction: &Transaction, path: &RepoPath, keep: usize) -> Result<Action> {
    let request = Request { named: vec![path.clone()], ..Request::default() };
    let loaded = transaction.load(&View::since_head(transaction, Tree::Disk)?, &request)?;
    let is_rotatable = |file: &&File| file.class.is_log() && file.class.format == Format::Text;
    let (Some(file), Some(source)) = (loaded.file(path).filter(is_rotatable), transaction.read_text(path)?) else {
        return Err(Error::new(format!("{path} is not a Markdown or text log that can be rotated"))
            .help("`files: {log: [PATH]}` in .harness-lint.yaml declares one."));
    };
    if file.class.is_archive {
        return Err(Error::new(format!("{path} is already a log's archive")));
    }
    let document = Document::new(source, loaded.policy.scanner(true));
    if !document.conflicts().is_empty() {
        return Err(Error::new(format!("{path} has conflict markers")).help("Resolve them first."));
    }
    let log = Log::prose(&document, file.class.log_policy());
    let (units, direction) = (log.units(), log.direction().unwrap_or(log.policy.order));
    let surplus = units.len().saturating_sub(keep);
    let old = if direction == Direction::NewestFirst { &units[units.len() - surplus..] } else { &units[..surplus] };
    if old.is_empty() {
        return Ok(Action::NothingToRotate { path: path.clone(), entries: units.len() });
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

    let archive_path = archive_of(path);
    let archive_class = file.class.archived_at(&archive_path);
    let before = transaction.read_text(&archive_path)?.map(|source| document.with_source(source));
    let title = format!("# Older entries of {}\n", path.name());
    let archive = before.clone().unwrap_or_else(|| {
        document.with_source(document.source.with_text(document.source.native(&title).into_owned()))
    });
    let archived = Log::prose(&archive, archive_class.log_policy());
    let top = archived
        .units()
        .first()
        .map(|unit| archived.span_of(unit).start)
        .filter(|_| direction == Direction::NewestFirst);
    let insertion = archived.insertion(top.unwrap_or(archive.text().len()), &format!("{}\n", moved.trim_end()), true);
    let grown = archive.with_source(Edit::apply(&archive.source, vec![insertion]));

    let changes = vec![
        File::new(path, file.class.clone(), Some(document.clone()), Some(shortened.clone())),
        File::new(&archive_path, archive_class, before.clone(), Some(grown.clone())),
    ];
    refuse_new_errors(changes, &loaded.policy)?;
    // The archive goes first, so that an interruption leaves entries twice rather than nowhere.
    transaction.write_all(&[
        Write { path: &archive_path, before: before.as_ref().map(|before| &before.source), after: &grown.source },
        Write { path, before: Some(&document.source), after: &shortened.source },
    ])?;
    let was_redacted =
        old.iter().map(|unit| log.span_of(unit)).any(|span| document.redacted(span) != document.text()[span]);
    Ok(Action::Rotated { archive: archive_path, entries: old.len(), was_redacted })
}
