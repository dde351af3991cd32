//! Adding to and taking from one object or list, keeping its commas right and its comments.

use std::collections::BTreeSet;
use std::ops::Range;

use jsonc_parser::ast::Value as Ast;
use jsonc_parser::common::Ranged;
use serde_json::Value;

use super::layout::{LONGEST, Layout};

const BLANKS: [char; 2] = [' ', '\t'];

/// New text for a range of the old.
pub(super) struct Change {
    pub range: Range<usize>,
    pub text: String,
}

impl Change {
    fn insert(at: usize, text: String) -> Self {
        Self { range: at..at, text }
    }

    fn delete(range: Range<usize>) -> Self {
        Self { range, text: String::new() }
    }
}

pub(super) fn range_of(node: &impl Ranged) -> Range<usize> {
    node.start()..node.end()
}

pub(super) struct Container<'a> {
    text: &'a str,
    /// Between its brackets.
    inside: Range<usize>,
    is_object: bool,
    /// Its elements or fields.
    children: Vec<Range<usize>>,
    /// For what is added.
    layout: Layout,
    removed: BTreeSet<usize>,
    /// Each with the child that it goes before.
    added: Vec<(usize, String)>,
}

impl<'a> Container<'a> {
    pub fn new(text: &'a str, node: &Ast<'_>) -> Self {
        let children: Vec<_> = match node {
            Ast::Object(object) => object.properties.iter().map(range_of).collect(),
            Ast::Array(list) => list.elements.iter().map(range_of).collect(),
            _ => Vec::new(),
        };
        let is_object = node.as_object().is_some();
        let layout = match children.last() {
            Some(last) => Layout::at(text, last.start),
            None if is_object => Layout::at(text, node.start()),
            None => Layout::at(text, node.start()).deeper(),
        };
        let (inside, (removed, added)) = (node.start() + 1..node.end() - 1, Default::default());
        Self { text, inside, is_object, children, layout, removed, added }
    }

    pub fn append_field(&mut self, key: &str, value: &Value) {
        self.insert_text(self.children.len(), self.layout.field(key, value));
    }

    pub fn insert_value(&mut self, index: usize, value: &Value) {
        self.insert_text(index, self.layout.write(value));
    }

    pub fn insert_text(&mut self, index: usize, text: String) {
        self.added.push((index, text));
    }

    pub fn remove(&mut self, index: usize) {
        self.removed.insert(index);
    }

    pub fn write_changes(mut self, changes: &mut Vec<Change>) {
        let kept: Vec<_> =
            (0..self.children.len()).filter(|index| !self.removed.contains(index)).collect();
        let mut added = std::mem::take(&mut self.added);
        added.sort_by_key(|&(index, _)| index);
        let mut appended = Vec::new();
        for (index, text) in added {
            match kept.get(kept.partition_point(|&kept| kept < index)) {
                Some(&next) => {
                    let (at, gap) = (self.children[next].start, self.gap_before(next));
                    changes.push(Change::insert(at, format!("{text},{gap}")));
                }
                None => appended.push(text),
            }
        }
        if kept.is_empty() && !self.has_comments() {
            return changes
                .push(Change { range: self.inside.clone(), text: self.filled(&appended) });
        }
        for &index in &self.removed {
            self.delete(index, kept.first().is_none_or(|&first| index < first), changes);
        }
        match kept.last() {
            Some(&last) => self.finish_after(last, &appended, changes),
            None => changes.push(Change::insert(self.inside.start, self.filled(&appended))),
        }
    }

    /// What goes between its brackets if it holds just `children`.
    fn filled(&self, children: &[String]) -> String {
        let outer = Layout::at(self.text, self.inside.start);
        let inner = outer.deeper().newline;
        let is_long_table = children.iter().all(|it| it.ends_with('}') && !it.contains('\n'))
            && children.iter().map(String::len).sum::<usize>() > LONGEST;
        match children.first() {
            None => String::new(),
            Some(_) if self.is_object && !is_long_table => format!(" {} ", children.join(", ")),
            Some(first) if !self.is_object && !first.starts_with('{') => children.join(", "),
            Some(_) => format!("{inner}{}{}", children.join(&format!(",{inner}")), outer.newline),
        }
    }

    /// Writes what follows the last child that stays, with a trailing comma only if there was one.
    fn finish_after(&self, last: usize, appended: &[String], changes: &mut Vec<Change>) {
        let (end, comma) = (self.children[last].end, self.comma_after(last));
        let trails = self.comma_after(self.children.len() - 1).is_some();
        match comma {
            None if !appended.is_empty() => changes.push(Change::insert(end, ",".to_owned())),
            Some(at) if appended.is_empty() && !trails => changes.push(Change::delete(at..at + 1)),
            _ => {}
        }
        if !appended.is_empty() {
            let (after, gap) = (comma.map_or(end, |at| at + 1), self.gap_before(last));
            // A comment at the end of the line stays with the child that it is about.
            let at = self.end_of_line(after, true).filter(|_| gap != " ").unwrap_or(after);
            let text = gap.clone() + &appended.join(&format!(",{gap}"));
            changes.push(Change::insert(at, text + if trails { "," } else { "" }));
        }
    }

    /// Deletes a child, its comma, and its line if it has one to itself.
    fn delete(&self, index: usize, is_leading: bool, changes: &mut Vec<Change>) {
        let Range { start, mut end } = self.children[index];
        match self.comma_after(index) {
            Some(at) if self.text[end..at].trim().is_empty() => end = at + 1,
            Some(at) => changes.push(Change::delete(at..at + 1)),
            None => {}
        }
        let before = self.text[..start].trim_end_matches(BLANKS).len();
        let after = self.text.len() - self.text[end..].trim_start_matches(BLANKS).len();
        changes.push(Change::delete(match self.end_of_line(end, false) {
            Some(at) if self.opens_line(index) => {
                before..self.text[at..].find('\n').map_or(at, |ending| at + ending + 1)
            }
            _ if is_leading => start..after,
            _ => before..end,
        }));
    }

    fn opens_line(&self, index: usize) -> bool {
        self.text[..self.children[index].start].trim_end_matches(BLANKS).ends_with('\n')
    }

    /// The separator before a child: a new line or a space.
    fn gap_before(&self, index: usize) -> String {
        match self.opens_line(index) {
            true => Layout::at(self.text, self.children[index].start).newline,
            false => " ".to_owned(),
        }
    }

    /// Where the line ends, if only blanks, or if allowed a `//` comment, follow `from` on it.
    fn end_of_line(&self, from: usize, allows_comment: bool) -> Option<usize> {
        let rest = self.text[from..].trim_start_matches(BLANKS);
        let is_over = rest.starts_with(['\r', '\n']) || allows_comment && rest.starts_with("//");
        Some(self.text.len() - rest.len() + is_over.then(|| rest.find(['\r', '\n']))??)
    }

    fn comma_after(&self, index: usize) -> Option<usize> {
        let mut rest = self.text[self.children[index].end..].trim_start();
        loop {
            rest = match (rest.strip_prefix("//"), rest.strip_prefix("/*")) {
                (Some(comment), _) => comment.split_once('\n')?.1,
                (_, Some(comment)) => comment.split_once("*/")?.1,
                _ => return rest.starts_with(',').then(|| self.text.len() - rest.len()),
            }
            .trim_start();
        }
    }

    fn has_comments(&self) -> bool {
        let starts = [self.inside.start].into_iter().chain(self.children.iter().map(|it| it.end));
        let ends = self.children.iter().map(|it| it.start).chain([self.inside.end]);
        starts.zip(ends).any(|(start, end)| self.text[start..end].contains('/'))
    }
}
