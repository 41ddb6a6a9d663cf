//! Cuts a log into blocks. Logs are only loosely Markdown, so this reads lines.

use super::label::{self, Label};
use super::{Block, Log, Role};
use crate::kind::Kind;
use crate::model::Document;
use crate::model::bridge::is_nothing;
use crate::source::{Line, Span, line_end, lines_in};
use crate::syntax::markdown::{after_list_marker, atx_title};
use crate::syntax::{Node, frontmatter};

/// Past this many blocks the rest of a log is one block: still protected, but in bounded memory.
const MAX_BLOCKS: usize = 1_000_000;

struct Head {
    start: usize,
    level: usize,
    title: Span,
    label: Option<Label>,
}

/// Which lines start an entry where no heading does.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Starts {
    Dated,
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
        let text = document.text();
        let body = Span::new(frontmatter::body_start(text), text.len());
        let mut log = Self { document, kind, span: Span::whole(text), blocks: Vec::new(), plain: None, topics: 0 };
        let mut heads = headings(document, body);
        if heads.iter().all(|head| head.label.is_none()) {
            heads = plain_headings(document, body).filter(|heads| !heads.is_empty()).unwrap_or(heads);
        }
        if kind == Kind::Progress {
            drop_planned_items(text, &mut heads);
        }
        log.cut_at_headings(&heads, kind);
        log.split(|log, block| {
            let is_date_list = matches!(kind, Kind::Decisions | Kind::Rejections)
                && block.role == Role::Entry
                && label::is_bare_date(&log.text()[block.title]);
            let is_open =
                block.role == Role::Standing && !(block.has_heading && label::is_standing(&log.text()[block.title]));
            if is_date_list { Some(Starts::Items) } else { is_open.then_some(Starts::Dated) }
        });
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
        log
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
        let (mut group_level, mut seen_entry) = (None, false);
        for (at, head) in heads.iter().enumerate() {
            let title = &text[head.title];
            let is_inside = open.is_some_and(|level| head.level > level);
            let in_entry = self.blocks.last().is_some_and(|block| block.role != Role::Standing);
            if is_inside && head.label.is_none_or(|label| in_entry && (!label.leads || label.is_weak)) {
                continue;
            }
            // Some logs put an entry's parts, such as "Done" and "Next", at the level of its own heading.
            if in_entry
                && head.label.is_none()
                && uses.get(title).is_some_and(|uses| *uses > 1)
                && !title.to_lowercase().contains("patterns")
            {
                continue;
            }
            let holds_entries = heads.get(at + 1).is_some_and(|next| next.level > head.level && next.label.is_some());
            let is_title = head.level == 1 && (at == 0 || entry_level != Some(1));
            let role = match head.label {
                Some(_) => Role::Entry,
                None if is_title || holds_entries || label::is_standing(title) => Role::Standing,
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
                    date: label::of_line(line.text),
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
        Starts::Items => is_item,
        Starts::Anything => is_item || follows_blank || line.text.starts_with('{'),
    };
    let is_template = is_nothing(line.text)
        || (line.text.contains('<') && crate::model::placeholder::find(line.text).next().is_some());
    (starts_entry && says_something).then_some(if is_template { Role::Standing } else { Role::Entry })
}

fn is_rule(line: &str, marks: &[char]) -> bool {
    let line = line.trim_end();
    line.len() >= 3 && line.trim_start_matches(marks).is_empty()
}

/// `#` headings, banners between rows of `=`, `=== banners ===` and underlined titles.
fn headings(document: &Document, body: Span) -> Vec<Head> {
    const BANNER: &[char] = &['=', '═', '━'];
    let text = document.text();
    let mut heads: Vec<Head> = Vec::new();
    let mut above: [Option<Line>; 2] = [None, None];
    for line in lines_in(text, body) {
        let trimmed = line.text.trim_start_matches(' ');
        let found = match trimmed.as_bytes().first() {
            Some(b'#') if line.text.len() - trimmed.len() < 4 => {
                atx_title(trimmed).map(|(level, title)| (line.start, level, title))
            }
            Some(b'=' | b'-' | 0xE2) if is_rule(trimmed, BANNER) || is_rule(trimmed, &['-']) => {
                let title = above[1].filter(|title| {
                    !title.is_blank() && !title.text.starts_with(['#', '-', '*', '|', '=']) && title.text.len() < 200
                });
                title.and_then(|title| match above[0] {
                    Some(rule)
                        if is_rule(rule.text, BANNER)
                            && is_rule(trimmed, BANNER)
                            && heads.last().is_none_or(|head| {
                                text[head.start..].starts_with('#') || line_end(text, head.title.end) < rule.start
                            }) =>
                    {
                        Some((rule.start, 2, title.text.trim()))
                    }
                    Some(other) if !other.is_blank() => None,
                    _ if is_rule(trimmed, BANNER) => Some((title.start, 1, title.text.trim())),
                    _ => label::of_heading(title.text)
                        .filter(|label| label.leads)
                        .map(|_| (title.start, 2, title.text.trim())),
                })
            }
            Some(b'=' | b'-')
                if trimmed.starts_with("===")
                    || trimmed.starts_with("--- ") && trimmed.trim_end().ends_with(" ---") =>
            {
                Some((line.start, 2, trimmed.trim_matches(['=', '-', ' '])))
            }
            _ => None,
        };
        if let Some((start, level, title)) = found.filter(|(start, ..)| {
            !document.fences().contains(*start)
                && heads.len() < MAX_BLOCKS
                && heads.last().is_none_or(|head| head.title.end <= *start)
        }) {
            heads.push(Head { start, level, title: Span::of(title, text), label: label::of_heading(title) });
        }
        above = [above[1], Some(line)];
    }
    // A date that trails the only top heading dates the document, not an entry.
    let mut top = heads.iter_mut().filter(|head| head.level == 1);
    if let (Some(title), None) = (top.next(), top.next()) {
        title.label = title.label.filter(|label| label.leads);
    }
    heads
}

/// Lines such as `Session 4 (2026-05-20)` or `**2026-05-20**`, which head the entries of some plain-text logs.
fn plain_headings(document: &Document, body: Span) -> Option<Vec<Head>> {
    let text = document.text();
    let head = |line: Line| {
        let title = line.text.trim_end();
        let is_bold =
            title.starts_with("**") && title.trim_end_matches(':').ends_with("**") && title.matches("**").count() == 2;
        let is_session =
            ["session", "iteration"].iter().any(|word| crate::source::starts_with_ignoring_case(title, word));
        let label = (title.len() < 120 && (is_bold || is_session)).then(|| label::of_heading(title)).flatten()?;
        (label.leads
            && !label.is_weak
            && (label.date.is_some() || label.number.is_some())
            && !document.fences().contains(line.start))
        .then_some(Head { start: line.start, level: 2, title: Span::of(title, text), label: Some(label) })
    };
    let heads: Vec<Head> = lines_in(text, body).filter_map(head).take(MAX_BLOCKS).collect();
    // Under Markdown sections, such lines are details of a topic.
    let sections = || lines_in(text, body).filter(|line| line.text.starts_with("## ")).count();
    (!heads.is_empty() && heads.len() > sections()).then_some(heads)
}

/// Headings such as "Task 3" are entries in a record of work, but not in a plan of it.
fn drop_planned_items(text: &str, heads: &mut [Head]) {
    let weak: Vec<usize> = (0..heads.len()).filter(|at| heads[*at].label.is_some_and(|label| label.is_weak)).collect();
    let planned = weak
        .iter()
        .filter(|at| {
            label::is_planned(&text[heads[**at].start..heads.get(**at + 1).map_or(text.len(), |next| next.start)])
        })
        .count();
    if planned * 3 >= weak.len() {
        weak.into_iter().for_each(|at| heads[at].label = None);
    }
}
