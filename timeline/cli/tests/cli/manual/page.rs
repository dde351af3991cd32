//! What the tests need of a Markdown page.

use std::path::PathBuf;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

use crate::repository;

#[derive(Default)]
pub struct Page {
    pub path: PathBuf,
    /// Each block of code: its language and its text.
    pub blocks: Vec<(String, String)>,
    /// Where its links and pictures lead.
    pub links: Vec<String>,
    /// Its headings, as a link spells them.
    pub anchors: Vec<String>,
}

impl Page {
    /// The README and the pages in `docs/`.
    pub fn all() -> Vec<Self> {
        let files = repository().join("docs").read_dir().unwrap().map(|it| it.unwrap().path());
        let pages = files.filter(|path| path.extension().is_some_and(|it| it == "md"));
        pages.chain([repository().join("README.md")]).map(Self::read).collect()
    }

    pub fn named(name: &str) -> Self {
        Self::read(repository().join("docs").join(name))
    }

    pub fn read(path: PathBuf) -> Self {
        let source = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let (mut page, mut language, mut text) =
            (Self { path, ..Self::default() }, None, String::new());
        for event in Parser::new_ext(&source, Options::ENABLE_TABLES) {
            match event {
                Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                    page.links.push(dest_url.into_string())
                }
                Event::Start(Tag::Heading { .. }) => text.clear(),
                Event::Start(Tag::CodeBlock(kind)) => {
                    text.clear();
                    if let CodeBlockKind::Fenced(name) = kind {
                        language = Some(name.into_string());
                    }
                }
                Event::Text(piece) | Event::Code(piece) => text.push_str(&piece),
                Event::End(TagEnd::Heading(_)) => page.anchors.push(anchor(&text)),
                Event::End(TagEnd::CodeBlock) => {
                    page.blocks.push((language.take().unwrap_or_default(), text.clone()))
                }
                _ => {}
            }
        }
        page
    }

    pub fn name(&self) -> &str {
        self.path.file_name().unwrap().to_str().unwrap()
    }
}

/// By GitHub's rule.
fn anchor(heading: &str) -> String {
    let words = heading.to_lowercase().replace(' ', "-");
    words.chars().filter(|&c| c.is_alphanumeric() || "-_".contains(c)).collect()
}
