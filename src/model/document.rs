use std::cell::OnceCell;
use std::rc::Rc;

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
    fences: OnceCell<Regions>,
    outline: OnceCell<Box<Outline>>,
    json: OnceCell<Box<Result<Json, SyntaxError>>>,
}

impl Document {
    pub fn new(source: Source, scanner: &Rc<Scanner>) -> Rc<Self> {
        Rc::new(Self {
            source,
            scanner: scanner.clone(),
            secrets: OnceCell::new(),
            fences: OnceCell::new(),
            outline: OnceCell::new(),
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

    /// The secrets that overlap `span`.
    pub fn secrets_in(&self, span: Span) -> &[Secret] {
        let secrets = self.secrets();
        let from = secrets.partition_point(|secret| secret.span.end <= span.start);
        &secrets[from..secrets.partition_point(|secret| secret.span.start < span.end).max(from)]
    }

    /// Part of the text as it may be printed.
    pub fn masked(&self, span: Span) -> String {
        secrets::hide(self.text(), span, self.secrets_in(span))
    }

    /// Part of the text as it may be written back: what the config allows stays.
    pub fn redacted(&self, span: Span) -> String {
        secrets::hide(self.text(), span, self.secrets_in(span).iter().filter(|secret| !secret.allowed))
    }

    /// The whole file, as it may be written back.
    pub fn redacted_source(&self) -> Source {
        if self.secrets().iter().all(|secret| secret.allowed) {
            self.source.clone()
        } else {
            self.source.with_text(self.redacted(Span::whole(self.text())))
        }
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

#[cfg(test)]
impl Document {
    pub fn of(text: &str) -> Rc<Self> {
        Self::new(text.into(), &Rc::default())
    }
}
