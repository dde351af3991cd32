//! An edit within one track reads only that track again, so it costs the same in a long timeline.

use std::ops::Range;

use cueline_engine::assets::{parse_tree, parse_value};

use super::Document;
use super::container::range_of;
use super::edit::{self, Edit, Edits, child};
use super::history::Replaced;
use super::layout::Layout;

impl Document {
    /// `None`, with nothing changed, unless all of `edits` lie in one track and can be made.
    pub(super) fn apply_to_one_track(&mut self, edits: &Edits) -> Option<()> {
        let track = edits.first()?.0.strip_prefix("/tracks/")?.split_once('/')?.0;
        let prefix = format!("/tracks/{track}/");
        let within = |(pointer, edit): &(String, Edit)| {
            let rest = pointer.strip_prefix(&prefix).filter(|_| !matches!(edit, Edit::Copy(_)))?;
            Some((format!("/{rest}"), edit.clone()))
        };
        let edits = edits.iter().map(within).collect::<Option<_>>()?;
        let range = self
            .track_ranges
            .get_or_init(|| ranges(&self.text))
            .get(track.parse::<usize>().ok()?)?;
        // What is added takes its line ending and its indentation from this.
        let lead = Layout::at(&self.text, range.start).newline;
        let edited = edit::apply(&(lead.clone() + &self.text[range.clone()]), edits).ok()?;
        parse_value(&edited).ok()?;
        let text = [&self.text[..range.start], &edited[lead.len()..], &self.text[range.end..]];
        let text = text.concat();
        if let Some(replaced) = self.history.change(&mut self.text, &text) {
            self.note_change(Some(replaced));
        }
        Some(())
    }

    /// Brings what has been read up to date, if the change lies within one track.
    pub(super) fn read_one_track(&mut self, (old, length): Replaced) -> Option<()> {
        let ranges = self.track_ranges.get_mut()?;
        let track = ranges.partition_point(|it| it.end <= old.end);
        ranges.get(track).filter(|it| it.start < old.start)?;
        let moved = |offset: usize| offset + length - old.len();
        ranges[track].end = moved(ranges[track].end);
        ranges[track + 1..].iter_mut().for_each(|it| *it = moved(it.start)..moved(it.end));
        let value = parse_value(&self.text[ranges[track].clone()]).ok()?;
        *self.value.get_mut()?.get_mut("tracks")?.get_mut(track)? = value;
        Some(())
    }
}

fn ranges(text: &str) -> Vec<Range<usize>> {
    let root = parse_tree(text).ok();
    let tracks = root.as_ref().and_then(|root| child(root, "tracks")?.as_array());
    tracks.into_iter().flat_map(|it| &it.elements).map(range_of).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn it_gives_the_text_and_the_value_that_reading_the_whole_does() {
        let text = "{ \"tracks\": [\r\n\t{ \"keys\": [] }, // é\r\n\t{ \"keys\": [\r\n\t\t{ \"t\": 1 } ] },{ \"a\": \"é\" }] }";
        let (mut document, mut random) = (Document::from_text("a", text).unwrap(), 7_usize);
        for round in 0..400 {
            random = random.wrapping_mul(1_103_515_245).wrapping_add(12_345) % (1 << 31);
            let track = format!("/tracks/{}", (random >> 8) % 3);
            let edit = match (random >> 16) % 5 {
                0 => (
                    format!("{track}/a"),
                    Edit::Set(json!(["è", "é", { "b": round }])[round % 3].clone()),
                ),
                1 => (format!("{track}/keys/0"), Edit::Remove),
                2 => ("/tracks/1".into(), Edit::Insert(json!({ "keys": [] }))),
                _ => (format!("{track}/keys/0"), Edit::Insert(json!({ "t": round }))),
            };
            let whole = edit::apply(document.text(), vec![edit.clone()]);
            let before = document.text().to_owned();
            assert_eq!(document.apply(vec![edit]).is_ok(), whole.is_ok());
            assert_eq!(document.text(), whole.unwrap_or(before));
            for step in [Document::undo, Document::redo, Document::undo, Document::redo] {
                assert_eq!(document.value(), &parse_value(document.text()).unwrap());
                step(&mut document);
            }
        }
    }
}
