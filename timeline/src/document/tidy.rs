//! The one layout of a whole file: where lines break.

mod tree;

use self::tree::{Comment, Group, Member, Node};

const WIDTH: usize = 120;
const STEP: usize = 2;

/// Lays out a JSON file as `cueline fmt` does. Only space and trailing commas change, and nothing
/// at all in text that is not JSON.
pub fn tidy(text: &str) -> String {
    if cueline_engine::assets::parse_tree(text).is_err() {
        return text.to_owned();
    }
    let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let mut page = Page { text: String::new(), line_break, indent: 0, column: 0 };
    page.one_per_line(&tree::read(text), 0, Setting::File);
    page.text + line_break
}

/// What a value is part of.
#[derive(Clone, Copy, PartialEq)]
enum Setting {
    /// Nothing: it is the root.
    File,
    /// Objects only. These are tables, such as a language's strings, and take a line a field.
    Table,
    /// An item of a list. Its fields share lines, so that the list can be read down.
    Item,
}

struct Page {
    text: String,
    line_break: &'static str,
    /// Of the line being written.
    indent: usize,
    column: usize,
}

impl Page {
    fn write(&mut self, text: &str) {
        self.text.push_str(text);
        self.column += text.chars().count();
    }

    fn start_line(&mut self, indent: usize, follows_blank: bool) {
        if !self.text.is_empty() {
            self.text.push_str(&self.line_break.repeat(1 + usize::from(follows_blank)));
        }
        self.text.extend(std::iter::repeat_n(' ', indent));
        (self.indent, self.column) = (indent, indent);
    }

    /// Whether `width` more characters and a comma fit on the line.
    fn has_room(&self, width: usize) -> bool {
        self.column + width < WIDTH
    }

    fn member(&mut self, member: &Member<'_>, setting: Setting) {
        self.key(member);
        let group = match &member.value {
            Node::Group(group) => group,
            word => return self.flat(word),
        };
        let is_empty = group.members.is_empty() && group.closing.is_empty();
        let fits = member.value.width().is_some_and(|width| self.has_room(width));
        if is_empty || fits && setting != Setting::File {
            return self.flat(&member.value);
        }
        let (indent, [open, close]) = (self.indent, brackets(group));
        let inner = match setting {
            Setting::File | Setting::Table if group.is_object => Setting::Table,
            _ => Setting::Item,
        };
        let shares_lines = !group.has_notes()
            && if group.is_object { inner == Setting::Item } else { member.value.is_numeric() };
        self.write(open);
        if shares_lines && group.is_object && member.key.is_none() {
            self.fill(group, indent + STEP, true);
            return self.write(" }");
        }
        match shares_lines {
            true => self.fill(group, indent + STEP, false),
            false => self.one_per_line(group, indent + STEP, inner),
        }
        self.start_line(indent, false);
        self.write(close);
    }

    fn key(&mut self, member: &Member<'_>) {
        if let Some(key) = member.key {
            self.write(key);
            self.write(": ");
        }
    }

    fn flat(&mut self, node: &Node<'_>) {
        let group = match node {
            Node::Word(word) => return self.write(word),
            Node::Group(group) => group,
        };
        let [open, close] = brackets(group);
        let padding = if group.is_object && !group.members.is_empty() { " " } else { "" };
        self.write(open);
        for (index, member) in group.members.iter().enumerate() {
            self.write(if index == 0 { padding } else { ", " });
            self.key(member);
            self.flat(&member.value);
        }
        self.write(padding);
        self.write(close);
    }

    fn one_per_line(&mut self, group: &Group<'_>, indent: usize, setting: Setting) {
        for (index, member) in group.members.iter().enumerate() {
            self.comments(&member.above, indent);
            self.start_line(indent, member.follows_blank);
            self.member(member, setting);
            if index + 1 < group.members.len() {
                self.write(",");
            }
            for comment in &member.beside {
                self.write(" ");
                self.write(comment);
            }
        }
        self.comments(&group.closing, indent);
    }

    fn comments(&mut self, comments: &[Comment<'_>], indent: usize) {
        for comment in comments {
            self.start_line(indent, comment.follows_blank);
            self.write(comment.text);
        }
    }

    /// Puts as many members on each line as fit. If it `hangs`, the first follows the bracket.
    fn fill(&mut self, group: &Group<'_>, indent: usize, hangs: bool) {
        let mut is_line_open = hangs;
        for (index, member) in group.members.iter().enumerate() {
            let is_last = index + 1 == group.members.len();
            let closing = if is_last && hangs { " }".len() } else { 0 };
            let whole = member
                .width()
                .filter(|width| matches!(member.value, Node::Word(_)) || indent + width < WIDTH);
            // A member of several lines may open on this one only if nothing has to follow it.
            let needed = whole.or(is_last.then(|| member.key_width()));
            let fits = needed.is_some_and(|width| self.has_room(1 + width + closing));
            if is_line_open && (fits || index == 0) {
                self.write(" ");
            } else {
                self.start_line(indent, false);
            }
            self.member(member, Setting::Item);
            if !is_last {
                self.write(",");
            }
            is_line_open = whole.is_some();
        }
    }
}

fn brackets(group: &Group<'_>) -> [&'static str; 2] {
    if group.is_object { ["{", "}"] } else { ["[", "]"] }
}
