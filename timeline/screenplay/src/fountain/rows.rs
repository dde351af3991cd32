//! A screenplay's rows of text, with notes set aside and the boneyard left out.

use std::sync::Arc;

use cueline_engine::Diagnostic;
use cueline_engine::assets::Source;

#[derive(Default)]
pub struct Row {
    pub offset: usize,
    pub raw: String,
    pub notes: Vec<Note>,
    /// One that has only a note or boneyard is not blank: it parts no paragraphs.
    pub is_blank: bool,
}

pub struct Note {
    pub offset: usize,
    pub text: String,
}

impl Row {
    pub fn text(&self) -> &str {
        self.raw.trim()
    }
}

pub fn read(source: &Arc<Source>) -> Result<Vec<Row>, Diagnostic> {
    let (text, mut rows, mut at) = (source.text(), Vec::new(), 0);
    let mut row = Row { is_blank: true, ..Row::default() };
    while let Some(letter) = text[at..].chars().next() {
        let unclosed = |what: &str, mark: &str| {
            let fault =
                Diagnostic::error(format!("this {what} is never closed")).at(source.place(at));
            fault.with_help(format!("end it with `{mark}`"))
        };
        let mut length = letter.len_utf8();
        if let Some(rest) = text[at..].strip_prefix("/*") {
            length = 4 + rest.find("*/").ok_or_else(|| unclosed("boneyard", "*/"))?;
        } else if let Some(rest) = text[at..].strip_prefix("[[") {
            let note = rest.split_once("]]").map(|it| it.0).filter(|it| !it.contains("[["));
            let note = note.ok_or_else(|| unclosed("note", "]]"))?;
            row.notes
                .push(Note { offset: at, text: Vec::from_iter(note.split_whitespace()).join(" ") });
            length = 4 + note.len();
        } else if letter == '\n' || letter == '\r' {
            length += usize::from(text[at..].starts_with("\r\n"));
            rows.push(row);
            row = Row { offset: at + length, is_blank: true, ..Row::default() };
        } else if !matches!(letter, '\u{feff}' | '\u{200b}' | '\u{1a}') {
            row.raw.push(letter);
        }
        row.is_blank &= letter.is_whitespace();
        at += length;
    }
    rows.push(row);
    Ok(rows)
}
