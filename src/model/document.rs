use std::cell::{OnceCell, RefCell};
use std::rc::{Rc, Weak};

use super::allow;
use crate::secrets::{self, Scanner, Secret};
use crate::source::{Source, Span, shorten};
use crate::syntax::fence::{self, Regions};
use crate::syntax::json::{self, Json};
use crate::syntax::markdown::Outline;
use crate::syntax::{SyntaxError, frontmatter};

/// One version of a file. Each way to read it is computed once, when first needed.
#[derive(Debug)]
pub(crate) struct Document {
    pub source: Source,
    scanner: Rc<Scanner>,
    secrets: OnceCell<Vec<Secret>>,
    /// Other versions of the file, whose secrets are masked here too.
    relatives: RefCell<Vec<Weak<Document>>>,
    masks: RefCell<Option<Vec<Secret>>>,
    /// The lines on which a comment allows a secret.
    allowed_lines: OnceCell<Vec<Span>>,
    fences: OnceCell<Regions>,
    outline: OnceCell<Box<Outline>>,
    pub(super) log_cut: OnceCell<super::log::Cut>,
    json: OnceCell<Box<Result<Json, SyntaxError>>>,
}

impl Document {
    pub fn new(source: Source, scanner: &Rc<Scanner>) -> Rc<Self> {
        Rc::new(Self {
            source,
            scanner: scanner.clone(),
            secrets: OnceCell::new(),
            relatives: RefCell::default(),
            masks: RefCell::default(),
            allowed_lines: OnceCell::new(),
            fences: OnceCell::new(),
            outline: OnceCell::new(),
            log_cut: OnceCell::new(),
            json: OnceCell::new(),
        })
    }

    /// Another version of the same file.
    pub fn with_source(&self, source: Source) -> Rc<Self> {
        Self::new(source, &self.scanner)
    }

    pub fn text(&self) -> &str {
        &self.source.text
    }

    pub fn scanner(&self) -> &Scanner {
        &self.scanner
    }

    pub fn secrets(&self) -> &[Secret] {
        self.secrets.get_or_init(|| self.scanner.scan(self.text()))
    }

    /// Makes each version mask the other's secrets: an edit can remove the words that showed a value to be one.
    pub fn relate(one: &Rc<Self>, other: &Rc<Self>) {
        for (document, relative) in [(one, other), (other, one)].into_iter().filter(|_| !Rc::ptr_eq(one, other)) {
            document.relatives.borrow_mut().push(Rc::downgrade(relative));
            document.masks.take();
        }
    }

    /// Part of the text as it may be printed. A secret's value is masked wherever it recurs.
    pub fn masked(&self, span: Span) -> String {
        let mut masks = self.masks.borrow_mut();
        let masks = masks.get_or_insert_with(|| {
            let relatives: Vec<Rc<Self>> = self.relatives.borrow().iter().filter_map(Weak::upgrade).collect();
            let versions = std::iter::once(self).chain(relatives.iter().map(Rc::as_ref));
            secrets::with_echoes(
                self.text(),
                self.secrets(),
                versions.flat_map(|version| version.secrets().iter().map(|secret| &version.text()[secret.span])),
            )
        });
        secrets::hide(self.text(), span, overlapping(masks, span))
    }

    /// Whether `masked` hides any of `span`.
    pub fn has_secret_in(&self, span: Span) -> bool {
        self.masked(span) != self.text()[span]
    }

    /// Part of the text as it may be written back: what the config or a comment allows stays.
    pub fn redacted(&self, span: Span) -> String {
        let is_allowed_by_comment = |secret: &Secret| {
            let comments = || {
                allow::comments(self)
                    .into_iter()
                    .filter(|comment| comment.rule == "secret" && !comment.reason.is_empty())
            };
            let lines = self.allowed_lines.get_or_init(|| comments().map(|comment| comment.covers).collect());
            lines
                .get(lines.partition_point(|line| line.end <= secret.span.start))
                .is_some_and(|line| line.contains(secret.span.start))
        };
        secrets::hide(
            self.text(),
            span,
            overlapping(self.secrets(), span).iter().filter(|secret| !secret.allowed && !is_allowed_by_comment(secret)),
        )
    }

    /// The whole file, as it may be written back.
    pub fn redacted_source(&self) -> Source {
        let redacted = self.redacted(Span::whole(self.text()));
        if redacted == self.text() { self.source.clone() } else { self.source.with_text(redacted) }
    }

    /// Part of the text for a message. It is masked before it is cut, so that no half of a secret is left.
    pub fn quote(&self, span: Span) -> String {
        let end = self.text().floor_char_boundary(span.end.min(span.start + 1000));
        shorten(&self.masked(Span::new(span.start, end)), 60)
    }

    pub fn fences(&self) -> &Regions {
        self.fences.get_or_init(|| fence::fences(self.text()))
    }

    /// The structure of the Markdown after any frontmatter.
    pub fn outline(&self) -> &Outline {
        self.outline.get_or_init(|| Box::new(Outline::parse(self.text(), frontmatter::body_start(self.text()))))
    }

    pub fn json(&self) -> Result<&Json, &SyntaxError> {
        self.json.get_or_init(|| Box::new(json::parse(self.text()))).as_ref().as_ref()
    }
}

fn overlapping(secrets: &[Secret], span: Span) -> &[Secret] {
    let from = secrets.partition_point(|secret| secret.span.end <= span.start);
    &secrets[from..secrets.partition_point(|secret| secret.span.start < span.end).max(from)]
}

#[cfg(test)]
impl Document {
    pub fn of(text: &str) -> Rc<Self> {
        Self::new(text.into(), &Rc::default())
    }
}
