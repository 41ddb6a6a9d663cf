//! An LLM Wiki vault: its pages and the links between them.

use std::cell::OnceCell;

use foldhash::{HashMap, HashSet};

use super::{Document, File};
use crate::kind::{Kind, file_name, split_extension};
use crate::source::{Span, ends_with_ignoring_case};
use crate::syntax::fence::in_code_span;
use crate::syntax::{Node, frontmatter};

pub(crate) const PAGE_TYPES: [(&str, &str); 4] =
    [("entity", "entities"), ("concept", "concepts"), ("source", "sources"), ("synthesis", "syntheses")];

/// The `wiki/` folder that holds `path`, with its final `/`.
pub(crate) fn wiki_folder(path: &str) -> Option<&str> {
    let mut ends = path.match_indices('/').map(|(at, _)| at + 1);
    ends.find(|end| file_name(&path[..end - 1]).eq_ignore_ascii_case("wiki")).map(|end| &path[..end])
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Link<'a> {
    pub span: Span,
    /// Empty for a link within the page.
    pub target: &'a str,
    pub anchor: Option<&'a str>,
}

/// The `[[target#anchor|alias]]` links outside code.
pub(crate) fn links(document: &Document) -> Vec<Link<'_>> {
    let text = document.text();
    let link_at = |start: usize| {
        let window = &text[start + 2..text.floor_char_boundary(start + 400)];
        let inner = &window[..window.find(['\n', '[', ']']).filter(|end| window[*end..].starts_with("]]"))?];
        let place = inner.split('|').next()?.trim_end_matches('\\');
        let (target, anchor) =
            place.split_once('#').map_or((place, None), |(target, anchor)| (target, Some(anchor.trim())));
        let is_code = document.fences().contains(start) || in_code_span(text, start);
        (!is_code && !place.trim().is_empty()).then_some(Link {
            span: Span::new(start, start + inner.len() + 4),
            target: target.trim(),
            anchor,
        })
    };
    memchr::memmem::find_iter(text.as_bytes(), "[[").filter_map(link_at).collect()
}

/// The targets of ordinary Markdown links to pages.
fn markdown_targets(text: &str) -> impl Iterator<Item = &str> {
    memchr::memmem::find_iter(text.as_bytes(), "](")
        .filter_map(|at| text[at + 2..text.floor_char_boundary(at + 400)].split([')', '#', '\n']).next())
        .filter(|target| target.ends_with(".md") && !target.contains("://"))
}

pub(crate) fn fields(document: &Document) -> Option<Node> {
    frontmatter::find(document.text()).filter(|block| block.is_closed)?.parse(document.text()).ok()
}

/// A name as links and file names agree on it.
pub(crate) fn slug(name: &str) -> String {
    let name = name.trim().to_lowercase();
    name.trim_end_matches(".md").trim_start_matches(['.', '/']).replace([' ', '_'], "-")
}

pub(crate) struct Vault<'a> {
    pub folder: &'a str,
    /// Every name by which a page can be linked.
    pages: HashMap<String, (&'a File, usize)>,
    headings: Vec<OnceCell<HashSet<String>>>,
    listed: HashSet<&'a str>,
    linked_to: HashSet<&'a str>,
    linking: HashSet<&'a str>,
    content_pages: usize,
}

impl<'a> Vault<'a> {
    /// `files` are those under `folder`.
    pub fn new(folder: &'a str, files: &'a [File]) -> Self {
        let mut vault = Self {
            folder,
            pages: HashMap::default(),
            headings: vec![OnceCell::new(); files.len()],
            listed: HashSet::default(),
            linked_to: HashSet::default(),
            linking: HashSet::default(),
            content_pages: 0,
        };
        let present = || files.iter().enumerate().filter_map(|(at, file)| Some((at, file, file.now.as_deref()?)));
        for (at, file, document) in present() {
            let inner = &file.path[folder.len()..];
            let has_aliases = document.text().contains("\naliases:");
            let aliases = has_aliases
                .then(|| fields(document))
                .flatten()
                .and_then(|root| Some(root.get("aliases")?.texts().into_iter().map(slug).collect::<Vec<_>>()));
            for name in [slug(inner), slug(file_name(inner)), slug(&format!("wiki/{inner}"))]
                .into_iter()
                .chain(aliases.into_iter().flatten())
            {
                vault.pages.entry(name).or_insert((file, at));
            }
            vault.content_pages += usize::from(vault.is_content(file));
        }
        for (_, file, document) in present().filter(|(_, file, _)| file.kind == Kind::WikiPage) {
            for target in links(document).iter().map(|link| link.target).chain(markdown_targets(document.text())) {
                let Some(other) = vault.page(target).filter(|other| other.path != file.path) else { continue };
                if !vault.is_content(file) {
                    vault.listed.insert(&other.path);
                } else if vault.is_content(other) {
                    vault.linked_to.insert(&other.path);
                    vault.linking.insert(&file.path);
                }
            }
        }
        vault
    }

    pub fn page(&self, target: &str) -> Option<&'a File> {
        self.pages.get(&slug(target)).map(|(file, _)| *file)
    }

    /// Whether the page that `target` names has this heading.
    pub fn has_heading(&self, target: &str, heading: &str) -> bool {
        let letters = |title: &str| title.to_lowercase().replace(|letter: char| !letter.is_alphanumeric(), "");
        self.pages.get(&slug(target)).and_then(|(file, at)| Some((file.now.as_ref()?, *at))).is_some_and(
            |(document, at)| {
                let titles = self.headings[at].get_or_init(|| {
                    document.outline().headings.iter().map(|heading| letters(&document.text()[heading.title])).collect()
                });
                titles.contains(&letters(heading.rsplit('#').next().unwrap_or(heading)))
            },
        )
    }

    /// Whether `file` is a page other than the index and the log.
    pub fn is_content(&self, file: &File) -> bool {
        file.kind == Kind::WikiPage && !file.path[self.folder.len()..].eq_ignore_ascii_case("index.md")
    }

    pub fn is_listed(&self, file: &File) -> bool {
        self.listed.contains(file.path.as_str())
    }

    /// No page links to it, and it is either unlisted or links to no page itself. A lone page has nothing to link with.
    pub fn is_orphan(&self, file: &File) -> bool {
        let path = file.path.as_str();
        !self.linked_to.contains(path)
            && (!self.is_listed(file) || (!self.linking.contains(path) && self.content_pages > 1))
    }
}

/// Whether `target` names an image or other attachment, not a page.
pub(crate) fn is_attachment(target: &str) -> bool {
    let extension = split_extension(target).1;
    (3..=5).contains(&extension.len())
        && extension[1..].starts_with(char::is_alphabetic)
        && !ends_with_ignoring_case(target, ".md")
}
