//! Cuts a log into blocks. Logs are only loosely Markdown, so this reads lines.

use super::heads::{self, Head, is_rule};
use super::label::{self, Label};
use super::{Block, Log, Role};
use crate::kind::Kind;
use crate::model::Document;
use crate::model::bridge::is_nothing;
use crate::source::{Line, Span, lines_in};
use crate::syntax::markdown::after_list_marker;
use crate::syntax::{Node, frontmatter};

/// Past this many blocks the rest of a log is one block: still protected, but in bounded memory.
pub(super) const MAX_BLOCKS: usize = 1_000_000;

/// How a document was cut, kept because discovery and the rules both need it.
#[derive(Clone, Debug)]
pub(in crate::model) struct Cut {
    kind: Kind,
    blocks: Vec<Block>,
    topics: usize,
}

/// Which lines start an entry where no heading does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Starts {
    Dated,
    /// Lines such as `[2026-05-20T10:00:00Z] started`, which only a log has.
    Stamped,
    /// Bullets such as `- Added search (2026-05-20)`.
    DatedAtEnd,
    /// Bullets and table rows.
    Items,
    /// Bullets, rows and paragraphs.
    Anything,
}

impl<'a> Log<'a> {
    /// `None` for a JSON log that does not parse.
    pub fn read(document: &'a Document, path: &str, kind: Kind) -> Option<Self> {
        match crate::kind::is_json(path) && !document.text().trim().is_empty() {
            true => Some(Self::from_json(document, &document.json().ok()?.root)),
            false => Some(Self::parse(document, kind)),
        }
    }

    pub fn parse(document: &'a Document, kind: Kind) -> Self {
        let cut = || {
            let log = Self::cut(document, kind);
            Cut { kind, blocks: log.blocks, topics: log.topics }
        };
        let first = document.log_cut.get_or_init(cut);
        let Cut { blocks, topics, .. } = if first.kind == kind { first.clone() } else { cut() };
        Self { document, kind, span: Span::whole(document.text()), blocks, plain: None, topics }
    }

    fn cut(document: &'a Document, kind: Kind) -> Self {
        let text = document.text();
        let body = Span::new(frontmatter::body_start(text), text.len());
        let mut log = Self { document, kind, span: Span::whole(text), blocks: Vec::new(), plain: None, topics: 0 };
        let heads = heads::find(document, body, kind);
        log.cut_at_headings(&heads, kind);
        log.split(|log, block| {
            let is_date_list = matches!(kind, Kind::Decisions | Kind::Rejections)
                && block.role == Role::Entry
                && label::is_bare_date(&log.text()[block.title]);
            let is_kept_current = block.has_heading && label::is_standing(&log.text()[block.title]);
            let loose_lines = if is_kept_current { Starts::Stamped } else { Starts::Dated };
            if is_date_list { Some(Starts::Items) } else { (block.role == Role::Standing).then_some(loose_lines) }
        });
        if log.topics == 0 && !log.blocks.iter().any(Block::is_entry) {
            log.split(|_, _| Some(Starts::DatedAtEnd));
        }
        if kind != Kind::Progress {
            for starts in [Starts::Items, Starts::Anything] {
                if log.blocks.iter().all(|block| block.role == Role::Standing)
                    && (starts == Starts::Items || kind == Kind::Log)
                {
                    log.split(|log, block| {
                        (!block.has_heading || !label::is_standing(&log.text()[block.title])).then_some(starts)
                    });
                }
            }
        }
        log.cut_off_footer();
        log
    }

    /// A closing line such as "Last updated: …" is rewritten with each entry, and is part of none.
    fn cut_off_footer(&mut self) {
        let text = self.text();
        let Some(last) = self.blocks.last().filter(|last| last.is_entry()) else { return };
        let ending =
            text[last.span].lines().rev().filter(|line| !line.trim().is_empty()).map(|line| Span::of(line, text));
        let mut ending = ending.take_while(|line| line.start > last.title.start).take(3).peekable();
        let remarks = std::iter::from_fn(|| ending.next_if(|line| label::is_footer(&text[*line]))).last();
        let start =
            remarks.map(|remark| ending.next().filter(|above| is_rule(&text[*above], &['-'])).unwrap_or(remark));
        if let Some(line) = start {
            self.push(Block::new(Span::new(line.start, self.span.end), line, Role::Standing));
        }
    }

    /// A list within a document, such as a bridge's decisions. Each item or paragraph is an entry.
    pub fn list(document: &'a Document, span: Span) -> Self {
        let mut log = Self {
            document,
            kind: Kind::Bridge,
            span,
            blocks: vec![Block::new(span, Span::at(span.start), Role::Standing)],
            plain: None,
            topics: 0,
        };
        log.split(|_, _| Some(Starts::Anything));
        log
    }

    fn from_json(document: &'a Document, root: &Node) -> Self {
        let text = document.text();
        let list = std::iter::once(root)
            .chain(root.fields().iter().map(|field| &field.value))
            .filter(|node| node.list().is_some())
            .max_by_key(|node| node.span.len());
        let items = list.and_then(Node::list).unwrap_or_default();
        let block = |item: &Node| {
            let title = item.fields().first().map_or(item.span, |field| field.value.span).first_line(text);
            Block {
                date: item.text_of("date").and_then(crate::time::find_date).map(|(_, date)| date),
                ..Block::new(item.span, title, Role::Entry)
            }
        };
        let plain =
            items.iter().map(|item| item.texts().iter().map(|value| format!("- {value}\n")).collect()).collect();
        Self {
            document,
            kind: Kind::Rejections,
            span: list.map_or(Span::at(0), |list| list.span),
            blocks: items.iter().map(block).collect(),
            plain: Some(plain),
            topics: 0,
        }
    }

    fn push(&mut self, block: Block) {
        if let Some(last) = self.blocks.last_mut() {
            last.span.end = block.span.start;
        }
        self.blocks.push(block);
    }

    fn cut_at_headings(&mut self, heads: &[Head], kind: Kind) {
        let (text, end) = (self.text(), self.span.end);
        if heads.first().is_none_or(|head| head.start > 0) {
            self.push(Block::new(self.span, Span::at(0), Role::Standing));
        }
        let entry_level = heads.iter().filter(|head| head.label.is_some()).map(|head| head.level).min();
        let section_level = heads.iter().map(|head| head.level).filter(|level| *level > 1).min().unwrap_or(2);
        let mut uses: foldhash::HashMap<&str, usize> = foldhash::HashMap::default();
        heads
            .iter()
            .filter(|head| head.label.is_none() && Some(head.level) == entry_level)
            .for_each(|head| *uses.entry(&text[head.title]).or_default() += 1);
        // The level of the entry or standing section that deeper, unlabelled headings belong to.
        let mut open: Option<usize> = None;
        let (mut group_level, mut seen_entry, mut has_parts) = (None, false, false);
        for (at, head) in heads.iter().enumerate() {
            let title = &text[head.title];
            let is_inside = open.is_some_and(|level| head.level > level);
            let in_entry = self.blocks.last().is_some_and(|block| block.role != Role::Standing);
            if is_inside && head.label.is_none_or(|label| in_entry && (!label.leads || label.is_weak)) {
                continue;
            }
            // Some logs put an entry's parts, such as "Done" and "Next", at the level of its own heading.
            let is_part = head.label.is_none()
                && (has_parts || uses.get(title).is_some_and(|uses| *uses > 1))
                && open == Some(head.level)
                && !title.to_lowercase().contains("patterns");
            let follows_bare_entry = self
                .blocks
                .last()
                .is_some_and(|last| last.role == Role::Entry && text[last.title.end..head.start].trim().is_empty())
                && open == Some(head.level);
            let opens_parts = follows_bare_entry
                && (label::of_date_field(title).is_some()
                    || (head.label.is_none() && heads[at - 1].label.is_some_and(|label| label.leads)));
            has_parts = in_entry && (opens_parts || (is_part && has_parts));
            if in_entry && (is_part || opens_parts) {
                continue;
            }
            let holds_entries = heads.get(at + 1).is_some_and(|next| next.level > head.level && next.label.is_some());
            let body = &text[head.title.end..heads.get(at + 1).map_or(end, |next| next.start)];
            let is_title = head.level == 1 && (at == 0 || entry_level != Some(1));
            let role = match head.label {
                Some(_) => Role::Entry,
                None if is_title || holds_entries || label::is_standing(title) || label::is_stand_in(body) => {
                    Role::Standing
                }
                None if kind == Kind::Progress => {
                    if seen_entry {
                        Role::Doubtful
                    } else {
                        Role::Standing
                    }
                }
                None if entry_level.map_or(head.level == section_level, |level| seen_entry || head.level == level) => {
                    Role::Entry
                }
                None => Role::Standing,
            };
            if is_inside
                && let Some(last) = self.blocks.last_mut().filter(|last| {
                    last.role == Role::Entry && !last.is_grouped && text[last.title.end..head.start].trim().is_empty()
                })
            {
                (last.role, group_level) = (Role::Group, open);
            }
            group_level = group_level.filter(|level| head.level > *level);
            let is_topic =
                head.label.is_none() && !is_title && !holds_entries && !title.to_lowercase().contains("patterns");
            self.topics += usize::from(is_topic);
            seen_entry |= role == Role::Entry;
            open = (!is_title || role == Role::Entry).then_some(head.level);
            let Label { date, number, .. } = head.label.unwrap_or_default();
            self.push(Block {
                span: Span::new(head.start, end),
                title: head.title,
                role,
                has_heading: true,
                is_grouped: group_level.is_some(),
                date,
                number,
            });
        }
        // Among many topical sections, an unlabelled one is just another topic.
        if self.topics > self.blocks.iter().filter(|block| block.role == Role::Entry).count() {
            self.blocks
                .iter_mut()
                .filter(|block| block.role == Role::Doubtful)
                .for_each(|block| block.role = Role::Standing);
        }
    }

    /// Cuts the blocks that `choose` picks into entries of a line or a few each.
    fn split(&mut self, choose: impl Fn(&Self, &Block) -> Option<Starts>) {
        let (text, document) = (self.text(), self.document);
        for block in std::mem::take(&mut self.blocks) {
            self.blocks.push(block);
            let Some(starts) = choose(self, &block) else { continue };
            let first = self.blocks.len() - 1;
            let body = Span::new(
                block
                    .span
                    .start
                    .max(if block.span.start == 0 { frontmatter::body_start(text) } else { 0 })
                    .min(block.span.end),
                block.span.end,
            );
            let mut lines = lines_in(text, body).skip(usize::from(block.has_heading)).peekable();
            let mut after_blank = true;
            while let Some(line) = lines.next() {
                let is_header = lines.peek().is_some_and(|next| is_table_rule(next.text));
                let follows_blank = std::mem::replace(&mut after_blank, line.is_blank());
                if line.is_blank()
                    || line.text.starts_with([' ', '\t'])
                    || is_header
                    || document.fences().contains(line.start)
                    || self.blocks.len() >= MAX_BLOCKS
                {
                    continue;
                }
                let Some(role) = role_of_line(line, starts, follows_blank) else { continue };
                let is_grouped = block.role == Role::Entry;
                if is_grouped {
                    self.blocks[first].role = Role::Group;
                }
                let title = Span::of(after_list_marker(line.text).unwrap_or(line.text).trim_end(), text);
                self.push(Block {
                    is_grouped,
                    date: label::of_line(line.text).or_else(|| {
                        crate::time::find_date(line.text).filter(|_| starts == Starts::DatedAtEnd).map(|(_, date)| date)
                    }),
                    ..Block::new(Span::new(line.start, block.span.end), title, role)
                });
            }
        }
    }
}

fn is_table_rule(line: &str) -> bool {
    line.starts_with('|') && line.contains('-') && line.bytes().all(|byte| b"|-: \t".contains(&byte))
}

fn role_of_line(line: Line, starts: Starts, follows_blank: bool) -> Option<Role> {
    let is_item = after_list_marker(line.text).is_some() || line.text.starts_with('|');
    let says_something = line.text.contains(char::is_alphanumeric) && !line.text.starts_with("<!--");
    let starts_entry = match starts {
        Starts::Dated => label::of_line(line.text).is_some(),
        Starts::DatedAtEnd => is_item && label::ends_with_date(line.text),
        Starts::Stamped => {
            !is_item && label::of_line(line.text).is_some_and(|date| date.time.is_some()) && line.text.starts_with('[')
        }
        Starts::Items => is_item,
        Starts::Anything => is_item || follows_blank || line.text.starts_with('{'),
    };
    let is_template = is_nothing(line.text)
        || label::is_stand_in(line.text)
        || (line.text.contains('<') && crate::detect::placeholder::find(line.text).next().is_some());
    (starts_entry && says_something).then_some(if is_template { Role::Standing } else { Role::Entry })
}
