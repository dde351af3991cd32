//! Sheets as CSV.

use std::sync::Arc;

use csv::{ReaderBuilder, StringRecord, Terminator, WriterBuilder};
use cueline_engine::Diagnostic;
use cueline_engine::assets::{Place, Source};

use super::sheet::{Answer, Doubt, Returned, Row, Translation};
use crate::paths::with_slashes;

type Column = (&'static str, fn(&Row<'_>) -> String);

const COLUMNS: [Column; 13] = [
    ("id", |row| row.id.to_owned()),
    ("kind", |row| row.phrase.kind.to_owned()),
    ("speaker", |row| row.phrase.speaker.to_string()),
    ("text", |row| row.phrase.text.to_string()),
    ("translation", |row| row.translation.text.clone()),
    ("translated_speaker", |row| row.translation.speaker.clone()),
    ("translated_voice", |row| row.translation.voice.clone()),
    ("status", |row| if row.is_outdated() { "outdated" } else { "" }.to_owned()),
    ("seconds", |row| row.seconds()),
    ("voice", |row| row.phrase.voice.as_deref().map(with_slashes).unwrap_or_default()),
    ("before", |row| row.around[0].clone()),
    ("after", |row| row.around[1].clone()),
    ("timeline", |row| with_slashes(row.file)),
];

/// A last row that is added for reading. The reader takes an open quote to run to the end, and
/// would swallow this too.
const END: &str = "\u{3}";

pub fn write(rows: &[Row<'_>], language: &str, separator: u8) -> std::io::Result<Vec<u8>> {
    // Excel reads UTF-8 only after a byte order mark.
    let mark = Vec::from("\u{feff}");
    let mut out =
        WriterBuilder::new().delimiter(separator).terminator(Terminator::CRLF).from_writer(mark);
    out.write_record(COLUMNS.iter().map(|(name, _)| *name).chain(["language"]))?;
    for row in rows {
        let cells = COLUMNS.iter().map(|&(name, cell)| match cell(row) {
            text if name != "seconds" && needs_guard(&text) => format!("'{text}"),
            text => text,
        });
        out.write_record(cells.chain([language.to_owned()]))?;
    }
    out.into_inner().map_err(|it| it.into_error())
}

/// Whether a spreadsheet would take `text` for a formula, a number or a date. Its own apostrophes
/// are looked past, so that the one which guards it can always be told from them.
fn needs_guard(text: &str) -> bool {
    let text = text.trim_start_matches('\'').trim();
    let is_numeric = text.contains(|it: char| it.is_ascii_digit())
        && !text.contains(|it: char| it.is_alphabetic() && !"eE".contains(it));
    let is_truth = ["true", "false"].iter().any(|it| it.eq_ignore_ascii_case(text));
    text.starts_with(['=', '+', '-', '@']) || is_numeric || is_truth
}

fn unguarded(cell: &str) -> String {
    let text = cell.strip_prefix('\'').filter(|it| needs_guard(it)).unwrap_or(cell);
    if text.trim().is_empty() { String::new() } else { text.replace("\r\n", "\n") }
}

pub fn read(source: &Arc<Source>) -> Result<Returned, Diagnostic> {
    let (header, mut records) = table_in(source)?;
    if let Some(last) = records.pop().filter(|last| last.get(0) != Some(END)) {
        let fault = Diagnostic::error("a quote in this row is never closed");
        return Err(fault.at(place_of(source, &last)));
    }
    let mut returned = Returned::default();
    for record in records.iter().filter(|it| it.iter().any(|cell| !cell.trim().is_empty())) {
        let place = place_of(source, record);
        let fault = |message: String| Diagnostic::error(message).at(place.clone());
        if record.iter().skip(header.len()).any(|cell| !cell.trim().is_empty()) {
            let fault = fault("this row has more cells than the header".to_owned());
            return Err(fault.with_help("put quotes round a text that has the separator in it"));
        }
        let cell = |name: &str| {
            let mut columns = header.iter().enumerate().filter(|(_, it)| *it == name);
            let text = columns.next().and_then(|(at, _)| record.get(at)).unwrap_or_default();
            match text {
                _ if columns.next().is_some() => {
                    Err(fault(format!("two columns are named `{name}`")))
                }
                "#NAME?" | "#VALUE!" | "#REF!" | "#ERROR!" => {
                    Err(fault(format!("the `{name}` is `{text}`: it was taken for a formula"))
                        .with_help("type it again, after an apostrophe"))
                }
                _ => Ok(unguarded(text)),
            }
        };
        match (cell("language")?.trim(), &returned.language) {
            ("", _) => {}
            (own, None) => returned.language = Some(own.to_owned()),
            (own, Some(first)) if super::tables::is_same_language(own, first) => {}
            (own, Some(first)) => {
                return Err(fault(format!(
                    "this row is in `{own}`, but those above are in `{first}`"
                ))
                .with_help("keep each language in a file of its own"));
            }
        }
        let translation = Translation {
            text: cell("translation")?,
            speaker: cell("translated_speaker")?.trim().to_owned(),
            voice: cell("translated_voice")?.trim().to_owned(),
            source: cell("text")?,
        };
        let doubt =
            cell("status")?.trim().eq_ignore_ascii_case("outdated").then_some(Doubt::Outdated);
        returned.answers.push(Answer { id: cell("id")?, translation, doubt, place });
    }
    Ok(returned)
}

/// The header and the rows below it. The separator is the one with which there is a header.
fn table_in(source: &Arc<Source>) -> Result<(Vec<String>, Vec<StringRecord>), Diagnostic> {
    let text = format!("{}\n{END}", source.text());
    let with = |separator: u8| {
        let mut format = ReaderBuilder::new();
        format.delimiter(separator).has_headers(false).flexible(true);
        // Text in memory, in rows of any length, gives the reader nothing to fail on.
        let mut records = format.from_reader(text.as_bytes()).into_records().flatten();
        let name = |cell: &str| cell.trim().to_lowercase().replace([' ', '-'], "_");
        let mut names = records.by_ref().map(|it| it.iter().map(name).collect::<Vec<_>>());
        let header = names
            .find(|row| ["id", "translation"].iter().all(|it| row.iter().any(|own| own == it)))?;
        Some((header, records.collect()))
    };
    b",;\t".iter().copied().find_map(with).ok_or_else(|| {
        Diagnostic::error("no row names the columns `id` and `translation`")
            .at(Place::file(source.path()))
            .with_help("keep the header that `cueline strings export` wrote")
    })
}

fn place_of(source: &Arc<Source>, record: &StringRecord) -> Place {
    // A row's position may lie before the end of the line above it.
    let from = record.position().map_or(0, |it| it.byte() as usize);
    let rest = source.text().get(from..).unwrap_or_default().trim_start_matches(['\r', '\n']);
    source.place(source.text().len() - rest.len())
}
