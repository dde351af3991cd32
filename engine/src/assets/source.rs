//! Text files, their encodings, and places within them.

use std::fmt::{self, Write};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::Diagnostic;

/// How a text file was saved, so that it can be saved the same way again.
#[doc(hidden)]
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Encoding {
    /// UTF-8.
    #[default]
    Utf8,
    /// UTF-8 behind a byte order mark.
    Utf8WithMark,
    /// UTF-16.
    Utf16 {
        /// Whether the high byte comes first.
        big_endian: bool,
        /// Whether it opens with a byte order mark.
        mark: bool,
    },
}

impl Encoding {
    /// The bytes of `text` in this encoding.
    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithMark => format!("\u{feff}{text}").into(),
            Self::Utf16 { big_endian, mark } => (mark.then_some(0xfeff).into_iter())
                .chain(text.encode_utf16())
                .flat_map(if big_endian { u16::to_be_bytes } else { u16::to_le_bytes })
                .collect(),
        }
    }

    /// The encoding of `bytes`, and the length of its mark. JSON opens with an ASCII character,
    /// which gives away UTF-16 that has no mark.
    fn detect(bytes: &[u8]) -> (Self, usize) {
        match bytes {
            [0xef, 0xbb, 0xbf, ..] => (Self::Utf8WithMark, 3),
            [0xff, 0xfe, ..] => (Self::Utf16 { big_endian: false, mark: true }, 2),
            [0xfe, 0xff, ..] => (Self::Utf16 { big_endian: true, mark: true }, 2),
            [1..=127, 0, ..] => (Self::Utf16 { big_endian: false, mark: false }, 0),
            [0, 1..=127, ..] => (Self::Utf16 { big_endian: true, mark: false }, 0),
            _ => (Self::Utf8, 0),
        }
    }
}

/// The text of a file, which [`Place`]s point into.
#[doc(hidden)]
pub struct Source {
    path: Arc<Path>,
    text: String,
    encoding: Encoding,
    line_starts: OnceLock<Vec<usize>>,
    /// How many characters begin before each [`BLOCK`] of bytes. Only a long line needs them.
    block_starts: OnceLock<Vec<usize>>,
}

/// The most bytes that are counted one by one, so that many places on one long line stay cheap.
const BLOCK: usize = 256;

/// How many characters begin in some bytes of UTF-8, which may be cut anywhere.
fn characters(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| byte & 0xc0 != 0x80).count()
}

impl Source {
    /// Text that stands for the file at `path`.
    pub fn new(path: &Path, text: String, encoding: Encoding) -> Arc<Self> {
        let (line_starts, block_starts) = Default::default();
        Arc::new(Self { path: path.into(), text, encoding, line_starts, block_starts })
    }

    /// Decodes UTF-8 or UTF-16, with or without a byte order mark.
    pub fn decode(path: &Path, bytes: &[u8]) -> Result<Arc<Self>, Diagnostic> {
        let (encoding, mark) = Encoding::detect(bytes);
        let body = &bytes[mark..];
        let (text, whole) = match encoding {
            Encoding::Utf16 { big_endian, .. } => {
                let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
                let units = body.chunks_exact(2).map(|pair| unit([pair[0], pair[1]]));
                let text: String = char::decode_utf16(units).map_while(Result::ok).collect();
                let whole = text.encode_utf16().count() * 2 == body.len();
                (text, whole)
            }
            _ => {
                let valid = body.utf8_chunks().next().map_or("", |chunk| chunk.valid());
                (valid.to_owned(), valid.len() == body.len())
            }
        };
        let source = Self::new(path, text, encoding);
        if whole {
            return Ok(source);
        }
        Err(Diagnostic::error("the text is neither UTF-8 nor UTF-16 from here on")
            .with_code("broken-json")
            .at(source.place(source.text.len()))
            .with_help("save the file as UTF-8"))
    }

    /// The file's path.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The text, without any byte order mark.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// How the file was saved.
    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    /// The place `offset` bytes into the text.
    pub fn place(self: &Arc<Self>, offset: usize) -> Place {
        Place { source: self.clone(), offset: Some(self.text.floor_char_boundary(offset)) }
    }

    fn line_and_column(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| {
            let bytes = self.text.as_bytes();
            let ends_line = |at: usize| {
                bytes[at] == b'\n' || bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n')
            };
            std::iter::once(0)
                .chain((0..bytes.len()).filter(|&at| ends_line(at)).map(|at| at + 1))
                .collect()
        });
        let line = starts.partition_point(|&start| start <= offset);
        (line, self.characters_between(starts[line - 1], offset) + 1)
    }

    fn characters_between(&self, start: usize, end: usize) -> usize {
        let bytes = self.text.as_bytes();
        if end - start <= BLOCK {
            return characters(&bytes[start..end]);
        }
        let blocks = self.block_starts.get_or_init(|| {
            let totals = bytes.chunks(BLOCK).scan(0, |total, block| {
                *total += characters(block);
                Some(*total)
            });
            std::iter::once(0).chain(totals).collect()
        });
        let before = |at: usize| blocks[at / BLOCK] + characters(&bytes[at - at % BLOCK..at]);
        before(end) - before(start)
    }
}

/// A file, or a spot in one. It prints as `path:line:column`.
#[derive(Clone)]
pub struct Place {
    source: Arc<Source>,
    offset: Option<usize>,
}

impl Place {
    /// A whole file.
    pub fn file(path: &Path) -> Self {
        Self { source: Source::new(path, String::new(), Encoding::Utf8), offset: None }
    }

    /// The file's path.
    pub fn path(&self) -> &Path {
        &self.source.path
    }

    /// The line and the column, both counted from 1, unless this is a whole file.
    pub fn line_and_column(&self) -> Option<(usize, usize)> {
        self.offset.map(|offset| self.source.line_and_column(offset))
    }

    /// The text of the file; empty if this is a whole file.
    pub fn text(&self) -> &str {
        &self.source.text
    }

    /// How many bytes into the [text](Self::text) it is, unless this is a whole file.
    pub fn offset(&self) -> Option<usize> {
        self.offset
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", Printable(&self.path().to_string_lossy()))?;
        self.line_and_column().map_or(Ok(()), |(line, column)| write!(f, ":{line}:{column}"))
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Prints text from a file with its control characters escaped, so that it cannot steer a terminal.
pub struct Printable<'a>(pub &'a str);

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| {
            if c.is_control() { write!(f, "{}", c.escape_default()) } else { f.write_char(c) }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_is_recognised_and_written_back() {
        let mut encodings = vec![Encoding::Utf8, Encoding::Utf8WithMark];
        encodings.extend(
            (0..4).map(|bits| Encoding::Utf16 { big_endian: bits & 1 != 0, mark: bits & 2 != 0 }),
        );
        for encoding in encodings {
            let source = Source::decode(Path::new("a"), &encoding.encode("[\"é旅𝄞\"]")).unwrap();
            assert_eq!((source.text(), source.encoding()), ("[\"é旅𝄞\"]", encoding));
        }
    }

    #[test]
    fn columns_count_characters_on_lines_of_any_length() {
        let mut text = [0, 3, 25, 26, 200, 1, 77].map(|times| "aé旅𝄞".repeat(times)).join("\n");
        text += &" ".repeat(BLOCK - text.len() % BLOCK);
        let source = Source::new(Path::new("a"), text.clone(), Encoding::Utf8);
        let (mut line, mut column) = (1, 1);
        for (offset, c) in text.char_indices().chain([(text.len(), ' ')]) {
            assert_eq!(source.place(offset).line_and_column(), Some((line, column)));
            (line, column) = if c == '\n' { (line + 1, 1) } else { (line, column + 1) };
        }
    }

    #[test]
    fn a_stray_byte_is_reported_where_it_stands() {
        let fault = Source::decode(Path::new("a.json"), b"{\r\n \"caf\xe9\"}").err().unwrap();
        assert_eq!(fault.place().unwrap().to_string(), "a.json:2:6");
    }
}
