//! Undo and redo.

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
        let start = common_bytes(old.chars().zip(new.chars()));
        let (old, new) = (&old[start..], &new[start..]);
        let tail = common_bytes(old.chars().rev().zip(new.chars().rev()));
        Self { start, length: old.len() - tail, text: new[..new.len() - tail].to_owned() }
    }

    /// Makes the change, and returns its inverse.
    fn apply(self, text: &mut String) -> Self {
        let range = self.start..self.start + self.length;
        let removed = text[range.clone()].to_owned();
        text.replace_range(range, &self.text);
        Self { start: self.start, length: self.text.len(), text: removed }
    }
}

/// The length in bytes of the leading pairs that match.
fn common_bytes(pairs: impl Iterator<Item = (char, char)>) -> usize {
    pairs.take_while(|(old, new)| old == new).map(|(old, _)| old.len_utf8()).sum()
}

/// The edits made to a text. Each is kept as the bytes that it changed, so undoing gives back exactly
/// the bytes from before.
#[derive(Debug, Default)]
pub(super) struct History {
    undo: Vec<Splice>,
    redo: Vec<Splice>,
}

impl History {
    pub fn change(&mut self, text: &mut String, new: &str) {
        if text != new {
            self.undo.push(Splice::between(text, new).apply(text));
            self.redo.clear();
        }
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

    pub fn undo(&mut self, text: &mut String) -> bool {
        self.undo.pop().map(|splice| self.redo.push(splice.apply(text))).is_some()
    }

    pub fn redo(&mut self, text: &mut String) -> bool {
        self.redo.pop().map(|splice| self.undo.push(splice.apply(text))).is_some()
    }
}
