//! Reading Fountain, the plain-text format of screenplays.

mod emphasis;
mod rows;

use std::sync::Arc;

use cueline_engine::Diagnostic;
use cueline_engine::assets::{Place, Source};

use self::rows::{Note, Row};
use crate::direction::Direction;

const TITLE_KEYS: [&str; 10] = [
    "title",
    "credit",
    "author",
    "authors",
    "source",
    "draft date",
    "date",
    "contact",
    "copyright",
    "notes",
];
const HEADINGS: [&str; 7] = ["INT", "EXT", "EST", "INT./EXT", "INT/EXT", "EXT./INT", "I/E"];
/// The transitions that do not end in `TO:`.
const TRANSITIONS: [&str; 6] =
    ["FADE IN", "FADE OUT", "FADE TO BLACK", "CUT TO BLACK", "IRIS IN", "IRIS OUT"];
/// A speech of more characters than this is shown as several lines.
const LONGEST_LINE: usize = 130;

pub struct Screenplay {
    pub title: Option<String>,
    pub elements: Vec<Element>,
}

pub struct Element {
    pub place: Place,
    pub kind: Kind,
    /// Without its marks.
    pub text: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    Heading,
    Action,
    Centered,
    Transition,
    Section,
    /// One within a speech comes before the line that it goes with.
    Note {
        is_in_speech: bool,
    },
    Line(Line),
}

/// A speech, or a part of one: a parenthetical begins a new part.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Line {
    pub character: String,
    /// Whether it is marked `(V.O.)` or `(O.S.)`.
    pub is_off_screen: bool,
    pub parenthetical: String,
    /// Whether it goes on from the line before, in one speech.
    pub continues: bool,
    /// Whether its speech is said together with the one before.
    pub is_dual: bool,
    /// How far through it the first emphasis comes, from 0 to 1.
    pub stress: Option<f64>,
}

pub fn read(source: &Arc<Source>) -> Result<Screenplay, Diagnostic> {
    let rows = rows::read(source)?;
    let mut reader = Reader { source, elements: Vec::new() };
    let mut paragraphs = paragraphs(&rows).into_iter().peekable();
    let title = paragraphs.next_if(|it| is_title_page(it)).and_then(title_of);
    paragraphs.for_each(|it| reader.paragraph(it));
    Ok(Screenplay { title, elements: reader.elements })
}

fn paragraphs(rows: &[Row]) -> Vec<&[Row]> {
    let (mut all, mut start) = (Vec::new(), 0);
    for (at, row) in rows.iter().enumerate() {
        // Two spaces keep a speech open, unless the writer's editor pads every row.
        let is_kept_open = || {
            let goes_on =
                |it: &Row| !it.is_blank && cue(it.text()).is_none() && alone(it.text()).is_none();
            row.raw == "  "
                && at > start + 1
                && cue(rows[start].text()).is_some()
                && !rows[at - 1].raw.ends_with(' ')
                && rows.get(at + 1).is_some_and(goes_on)
        };
        if row.is_blank && !is_kept_open() {
            all.push(&rows[start..at]);
            start = at + 1;
        } else if row.text().trim_start_matches('#').starts_with(' ') {
            all.push(&rows[start..at]);
            start = at;
        }
    }
    all.push(&rows[start..]);
    all.retain(|it| !it.is_empty());
    all
}

fn key_of(row: &Row) -> Option<(String, &str)> {
    let (key, value) = row.text().split_once(':')?;
    Some((key.trim().to_lowercase(), value))
}

fn is_title_page(rows: &[Row]) -> bool {
    rows.iter().find(|it| !it.text().is_empty()).and_then(key_of).is_some()
        && rows.iter().filter_map(key_of).any(|(key, _)| TITLE_KEYS.contains(&&*key))
}

fn title_of(rows: &[Row]) -> Option<String> {
    let at = rows.iter().position(|it| key_of(it).is_some_and(|(key, _)| key == "title"))?;
    let is_more = |it: &&Row| {
        key_of(it).is_none()
            || it.raw.starts_with([' ', '\t']) && !rows[at].raw.starts_with([' ', '\t'])
    };
    let more = rows[at + 1..].iter().take_while(is_more).map(Row::text);
    let title = Vec::from_iter([key_of(&rows[at])?.1].into_iter().chain(more)).join(" ");
    Some(emphasis::strip(&title).0.trim_matches(['"', '“', '”']).to_owned())
        .filter(|it| !it.is_empty())
}

/// The element that a row is by itself. With no kind, it is one that is not staged.
fn alone(row: &str) -> Option<(Option<Kind>, &str)> {
    let upper = row.to_uppercase();
    let is_heading = HEADINGS
        .iter()
        .any(|it| upper.strip_prefix(it).is_some_and(|rest| rest.starts_with(['.', ' '])));
    let is_transition = upper == row
        && (row.ends_with("TO:") || TRANSITIONS.contains(&row.trim_end_matches(['.', ':'])));
    let (kind, text) = match row.split_at_checked(1).unwrap_or_default() {
        ("=", _) => return Some((None, row)),
        ("#", _) => (Kind::Section, row.trim_start_matches('#')),
        (">", rest) => {
            rest.strip_suffix('<').map_or((Kind::Transition, rest), |it| (Kind::Centered, it))
        }
        (".", rest) if rest.starts_with(char::is_alphanumeric) => (Kind::Heading, unnumbered(rest)),
        ("!" | "@", _) => return None,
        _ if is_heading => (Kind::Heading, unnumbered(row)),
        _ if is_transition => (Kind::Transition, row),
        _ => return None,
    };
    Some((Some(kind), text))
}

/// A heading without its scene number, such as `#12A#`.
fn unnumbered(heading: &str) -> &str {
    heading.strip_suffix('#').and_then(|it| it.rsplit_once('#')).map_or(heading, |it| it.0)
}

/// The speech that a row begins, if it is a character's name.
fn cue(row: &str) -> Option<Line> {
    let (forced, bare) = (row.strip_prefix('@'), row.trim_end_matches('^'));
    let (name, extension) = bare.split_once('(').unwrap_or((bare, ""));
    let name = emphasis::strip(name.trim_start_matches('@')).0;
    let is_shouted = name.starts_with(['!', '"', '“']) || name.ends_with('!');
    let is_name =
        name.contains(char::is_uppercase) && !name.contains(char::is_lowercase) && !is_shouted;
    let extension = extension.to_uppercase().replace(['.', ' '], "");
    let is_off = |it: &str| ["VO", "OS", "OC", "OFFSCREEN", "VOICEOVER"].contains(&it);
    (is_name || forced.is_some() && !name.is_empty()).then(|| Line {
        character: name.trim_end_matches(':').to_owned(),
        is_off_screen: extension.split(|it: char| !it.is_alphabetic()).any(is_off),
        is_dual: row.ends_with('^'),
        ..Line::default()
    })
}

struct Reader<'a> {
    source: &'a Arc<Source>,
    elements: Vec<Element>,
}

impl Reader<'_> {
    fn add(&mut self, offset: usize, kind: Kind, text: String) {
        self.elements.push(Element { place: self.source.place(offset), kind, text });
    }

    fn notes<'a>(&mut self, notes: impl IntoIterator<Item = &'a Note>, is_in_speech: bool) {
        notes
            .into_iter()
            .for_each(|it| self.add(it.offset, Kind::Note { is_in_speech }, it.text.clone()));
    }

    fn paragraph(&mut self, mut rows: &[Row]) {
        let has_words = |it: &Row| !it.text().is_empty();
        while let [row, rest @ ..] = rows {
            match (alone(row.text()), cue(row.text())) {
                (Some((Some(kind), text)), _) => {
                    self.add(row.offset, kind, emphasis::strip(text).0)
                }
                (Some(_), _) => {}
                _ if !has_words(row) => {}
                (_, Some(line)) if rest.iter().any(has_words) => {
                    return self.speech(line, row, rest);
                }
                _ => {
                    let text = rows
                        .iter()
                        .map(|it| emphasis::strip(it.text().trim_start_matches(['!', '~'])).0);
                    self.add(row.offset, Kind::Action, Vec::from_iter(text).join("\n"));
                    return self.notes(rows.iter().flat_map(|it| &it.notes), false);
                }
            }
            self.notes(&row.notes, false);
            rows = rest;
        }
    }

    fn speech(&mut self, mut line: Line, cue: &Row, rows: &[Row]) {
        let (mut words, mut notes, mut offset) =
            (String::new(), Vec::from_iter(&cue.notes), cue.offset);
        // Notes on rows of their own after the last word come after the speech.
        let (rows, after) =
            rows.split_at(rows.iter().rposition(|it| !it.text().is_empty()).map_or(0, |it| it + 1));
        let (within, after): (Vec<_>, Vec<_>) = after
            .iter()
            .flat_map(|it| &it.notes)
            .partition(|it| it.text.to_lowercase().starts_with("id:"));
        for row in rows {
            let mut text = row.text().trim_start_matches('~');
            let aside = text.strip_prefix('(').and_then(|it| it.split_once(')'));
            let interrupts =
                text.is_empty() && row.notes.iter().any(|it| Direction::is_instant(&it.text));
            if (aside.is_some() || interrupts) && !words.trim().is_empty() {
                self.notes(notes.drain(..), true);
                self.lines(offset, &mut line, &std::mem::take(&mut words));
                offset = row.offset;
            }
            if let Some((aside, rest)) = aside {
                line.parenthetical = format!("{} {aside}", line.parenthetical).trim().to_owned();
                text = rest;
            }
            words.extend([text, " "]);
            notes.extend(&row.notes);
        }
        self.notes(notes.into_iter().chain(within), true);
        self.lines(offset, &mut line, &words);
        self.notes(after, false);
    }

    /// Adds one part of a speech, and makes `line` ready for the next.
    fn lines(&mut self, offset: usize, line: &mut Line, words: &str) {
        let ((text, stresses), mut start) = (emphasis::strip(words), 0);
        loop {
            let end = start + first_line(&text[start..]);
            let stress =
                stresses.get(stresses.partition_point(|&it| it < start)).filter(|&&it| it < end);
            line.stress = stress.map(|it| (it - start) as f64 / (end - start) as f64);
            self.add(offset, Kind::Line(line.clone()), text[start..end].trim().to_owned());
            (line.parenthetical, line.continues, line.is_dual, start) =
                (String::new(), true, false, end);
            if end == text.len() {
                return;
            }
        }
    }
}

/// How many bytes of `text` go in one subtitle: up to a sentence's end, else a comma, else a space.
fn first_line(text: &str) -> usize {
    let Some((limit, _)) = text.char_indices().nth(LONGEST_LINE) else { return text.len() };
    let last = |marks: &[&str]| {
        let ends = marks.iter().filter_map(|mark| Some(text[..limit].rfind(mark)? + mark.len()));
        ends.max().filter(|&end| end > limit / 4)
    };
    last(&[". ", "? ", "! ", "… ", "。", "？", "！"])
        .or_else(|| last(&[", ", "; ", ": ", "--", "—", "、", "，"]))
        .or_else(|| last(&[" "]))
        .unwrap_or(limit)
}

#[cfg(test)]
mod tests;
