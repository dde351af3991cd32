//! Undo and redo.

use std::ops::Range;

/// Replaces `length` bytes at `start` with `text`.
#[derive(Debug)]
struct Splice {
    start: usize,
    length: usize,
    text: String,
}

impl Splice {
    /// The smallest one that turns `old` into `new`.
    fn between(old: &str, new: &str) -> Self {
        let (was, is) = (old.as_bytes(), new.as_bytes());
        let start = common_bytes(was.chunks(CHUNK), is.chunks(CHUNK), |it, at| it.get(at));
        let start = old.floor_char_boundary(start);
        let (old, new) = (&old[start..], &new[start..]);
        let (was, is) = (old.as_bytes().rchunks(CHUNK), new.as_bytes().rchunks(CHUNK));
        let tail = common_bytes(was, is, |it, at| it.iter().nth_back(at));
        let tail = old.len() - old.ceil_char_boundary(old.len() - tail);
        Self { start, length: old.len() - tail, text: new[..new.len() - tail].to_owned() }
    }

    /// What the change was that this would take back.
    fn undoes(&self) -> Replaced {
        (self.start..self.start + self.text.len(), self.length)
    }

    /// Makes the change, and returns its inverse.
    fn apply(self, text: &mut String) -> Self {
        let range = self.start..self.start + self.length;
        let removed = text[range.clone()].to_owned();
        text.replace_range(range, &self.text);
        Self { start: self.start, length: self.text.len(), text: removed }
    }
}

/// Whole chunks are compared far faster than their bytes.
const CHUNK: usize = 1024;

/// How many bytes two runs of chunks have in common, counted as `byte` goes through a chunk.
fn common_bytes<'a, I: Iterator<Item = &'a [u8]>>(
    old: I,
    new: I,
    byte: fn(&[u8], usize) -> Option<&u8>,
) -> usize {
    let mut count = 0;
    for (old, new) in old.zip(new) {
        if old != new {
            return count + (0..).take_while(|&at| byte(old, at) == byte(new, at)).count();
        }
        count += old.len();
    }
    count
}

/// A range of a text that has been replaced, and how long what replaced it is.
pub(super) type Replaced = (Range<usize>, usize);

/// The edits made to a text. Each is kept as the bytes that it changed, so undoing gives back exactly
/// the bytes from before.
#[derive(Debug, Default)]
pub(super) struct History {
    undo: Vec<Splice>,
    redo: Vec<Splice>,
}

impl History {
    pub fn change(&mut self, text: &mut String, new: &str) -> Option<Replaced> {
        (text != new).then(|| {
            self.redo.clear();
            self.undo.push_mut(Splice::between(text, new).apply(text)).undoes()
        })
    }

    pub fn undo_steps(&self) -> usize {
        self.undo.len()
    }

    pub fn join_last(&mut self, text: &mut String) {
        if self.undo.len() >= 2 {
            let latest = text.clone();
            self.undo(text);
            self.undo(text);
            self.redo.clear();
            self.change(text, &latest);
        }
    }

    pub fn undo(&mut self, text: &mut String) -> Option<Replaced> {
        self.undo.pop().map(|splice| self.redo.push_mut(splice.apply(text)).undoes())
    }

    pub fn redo(&mut self, text: &mut String) -> Option<Replaced> {
        self.redo.pop().map(|splice| self.undo.push_mut(splice.apply(text)).undoes())
    }
}
