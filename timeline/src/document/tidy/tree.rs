//! JSON as it was written: each word and comment is a slice of the text, and none is interpreted.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

pub enum Node<'a> {
    /// A string, a number, `true`, `false` or `null`.
    Word(&'a str),
    Group(Group<'a>),
}

/// An object or a list.
pub struct Group<'a> {
    pub is_object: bool,
    pub members: Vec<Member<'a>>,
    /// The comments between the last member's line and the closing bracket.
    pub closing: Vec<Comment<'a>>,
    /// Its width on one line, unless it must not go on one.
    width: Option<usize>,
}

pub struct Member<'a> {
    pub above: Vec<Comment<'a>>,
    pub follows_blank: bool,
    pub key: Option<&'a str>,
    pub value: Node<'a>,
    /// The comments at the end of its last line.
    pub beside: Vec<&'a str>,
}

pub struct Comment<'a> {
    pub text: &'a str,
    pub follows_blank: bool,
}

impl Node<'_> {
    pub fn width(&self) -> Option<usize> {
        match self {
            Self::Word(word) => Some(word.chars().count()),
            Self::Group(group) => group.width,
        }
    }

    fn is_object(&self) -> bool {
        matches!(self, Self::Group(group) if group.is_object)
    }

    /// Whether it is a number, or lists of nothing else.
    pub fn is_numeric(&self) -> bool {
        match self {
            Self::Word(word) => word.starts_with(|c: char| c == '-' || c.is_ascii_digit()),
            Self::Group(group) => {
                !group.is_object && group.members.iter().all(|it| it.value.is_numeric())
            }
        }
    }
}

impl Member<'_> {
    pub fn key_width(&self) -> usize {
        self.key.map_or(0, |key| key.chars().count() + ": ".len())
    }

    pub fn width(&self) -> Option<usize> {
        Some(self.key_width() + self.value.width()?)
    }
}

impl Group<'_> {
    /// Whether it has comments or blank lines of its own, which need a line for each member.
    pub fn has_notes(&self) -> bool {
        let has_note =
            |it: &Member<'_>| it.follows_blank || !it.above.is_empty() || !it.beside.is_empty();
        !self.closing.is_empty() || self.members.iter().any(has_note)
    }

    fn measure(&self) -> Option<usize> {
        let items = self.members.iter().filter(|member| member.value.is_object());
        // With an item a line, an edit to one item is a diff of one line.
        if self.has_notes() || !self.is_object && items.count() > 1 {
            return None;
        }
        let inside: usize =
            self.members.iter().map(|it| Some(it.width()? + ", ".len())).sum::<Option<_>>()?;
        Some(if self.is_object { inside + 2 } else { inside.max(2) })
    }
}

/// Reads text that is known to be valid JSON, with comments and trailing commas.
/// The result has one member, with no key.
pub fn read(text: &str) -> Group<'_> {
    Reader { text, scanner: Scanner::new(text, &ScannerOptions::default()) }.group(false)
}

struct Reader<'a> {
    text: &'a str,
    scanner: Scanner<'a>,
}

/// What lies between two values.
#[derive(Default)]
struct Gap<'a> {
    /// The comments that end the line of the first value.
    beside: Vec<&'a str>,
    below: Vec<Comment<'a>>,
    ends_blank: bool,
}

impl<'a> Reader<'a> {
    /// The current token as it is written. Empty at the start and the end of the text.
    fn token(&self) -> &'a str {
        &self.text[self.scanner.token_start()..self.scanner.token_end()]
    }

    fn is_at_close(&self) -> bool {
        matches!(self.token(), "" | "}" | "]")
    }

    /// Reads from an opening bracket, and stops on the closing one.
    fn group(&mut self, is_object: bool) -> Group<'a> {
        let mut members: Vec<Member<'a>> = Vec::new();
        let mut gap = self.gap(false);
        gap.below.iter_mut().take(1).for_each(|comment| comment.follows_blank = false);
        gap.ends_blank &= !gap.below.is_empty();
        while !self.is_at_close() {
            let (mut above, follows_blank) = (gap.below, gap.ends_blank);
            let key = is_object.then(|| self.token());
            if is_object {
                let after_key = self.gap(false).below.into_iter();
                above.extend(after_key.map(|comment| Comment { follows_blank: false, ..comment }));
            }
            let value = match self.token() {
                bracket @ ("{" | "[") => Node::Group(self.group(bracket == "{")),
                word => Node::Word(word),
            };
            gap = self.gap(true);
            let beside = std::mem::take(&mut gap.beside);
            members.push(Member { above, follows_blank, key, value, beside });
        }
        let group = Group { is_object, members, closing: gap.below, width: None };
        Group { width: group.measure(), ..group }
    }

    /// Moves to the next value, key or closing bracket.
    fn gap(&mut self, follows_value: bool) -> Gap<'a> {
        let mut gap = Gap::default();
        let (mut is_on_first_line, mut breaks, mut before_comma) = (follows_value, 0, None);
        loop {
            let previous_end = self.scanner.token_end();
            let token = self.scanner.scan();
            let space = &self.text[previous_end..self.scanner.token_start()];
            breaks += space.matches(['\n', '\r']).count() - space.matches("\r\n").count();
            is_on_first_line &= breaks == 0;
            match token {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {
                    let text = self.token().trim_end();
                    match is_on_first_line {
                        true => gap.beside.push(text),
                        false => gap.below.push(Comment { text, follows_blank: breaks > 1 }),
                    }
                    breaks = 0;
                }
                Ok(Some(Token::Comma)) => (before_comma, breaks) = (Some(gap.beside.len()), 0),
                Ok(Some(Token::Colon)) => {}
                _ => break,
            }
        }
        // In `1, /* note */ 2` the note is about the 2.
        if let Some(count) = before_comma.filter(|_| is_on_first_line && !self.is_at_close()) {
            let moved = gap.beside.drain(count..);
            gap.below.extend(moved.map(|text| Comment { text, follows_blank: false }));
        }
        gap.ends_blank = breaks > 1;
        gap
    }
}
