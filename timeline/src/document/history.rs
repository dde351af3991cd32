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
        let shared = |pair: &(char, char)| pair.0 == pair.1;
        let start =
            old.chars().zip(new.chars()).take_while(shared).map(|(c, _)| c.len_utf8()).sum();
        let (old, new) = (&old[start..], &new[start..]);
        let tail: usize = old
            .chars()
            .rev()
            .zip(new.chars().rev())
            .take_while(shared)
            .map(|(c, _)| c.len_utf8())
            .sum();
        Self { start, length: old.len() - tail, text: new[..new.len() - tail].to_owned() }
    }

    /// Makes the change, and gives the one that takes it back.
    fn apply(self, text: &mut String) -> Self {
        let range = self.start..self.start + self.length;
        let inverse = Self {
            start: self.start,
            length: self.text.len(),
            text: text[range.clone()].to_owned(),
        };
        text.replace_range(range, &self.text);
        inverse
    }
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
