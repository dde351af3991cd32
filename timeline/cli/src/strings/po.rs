//! Sheets as gettext's PO. An entry's context is its id.

use std::collections::HashSet;
use std::sync::Arc;

use cueline_engine::Diagnostic;
use cueline_engine::assets::{Place, Source};
use ferrocat_po::{Header, MsgStr, PoFile, PoItem, SerializeOptions, parse_po, stringify_po};

use super::sheet::{Answer, Doubt, Returned, Row, Translation};
use crate::paths::with_slashes;

/// The context of a speaker's name, which is translated once for all its lines.
const SPEAKER: &str = "@speaker";

pub fn write(rows: &[Row<'_>], language: &str) -> Vec<u8> {
    let headers = [
        ("Language", language),
        ("MIME-Version", "1.0"),
        ("Content-Type", "text/plain; charset=UTF-8"),
        ("Content-Transfer-Encoding", "8bit"),
    ];
    let headers = headers.map(|(key, value)| Header { key: key.into(), value: value.into() });
    let mut named: Vec<_> = rows.iter().filter(|row| !row.phrase.speaker.is_empty()).collect();
    named.sort_by_key(|row| row.translation.speaker.is_empty());
    let mut seen = HashSet::new();
    named.retain(|row| seen.insert(&row.phrase.speaker));
    let speakers =
        named.iter().map(|it| item(SPEAKER, &it.phrase.speaker, &it.translation.speaker));
    let texts = rows.iter().filter(|row| !row.phrase.text.is_empty()).map(item_of);
    let items = speakers.chain(texts).collect();
    let file = PoFile { headers: headers.into(), items, ..PoFile::default() };
    stringify_po(&file, &SerializeOptions::default()).into_bytes()
}

fn item(context: &str, written: &str, translated: &str) -> PoItem {
    let (msgctxt, msgstr) = (Some(context.to_owned()), MsgStr::Singular(translated.to_owned()));
    PoItem { msgctxt, msgid: written.to_owned(), msgstr, ..PoItem::default() }
}

fn item_of(row: &Row<'_>) -> PoItem {
    let mut item = item(row.id, &row.phrase.text, &row.translation.text);
    let notes = [
        ("Kind", row.phrase.kind),
        ("Speaker", &row.phrase.speaker),
        ("Seconds", &row.seconds()),
        ("Voice", &row.phrase.voice.as_deref().map(with_slashes).unwrap_or_default()),
        ("Translated voice", &row.translation.voice),
        ("Before", &row.around[0]),
        ("After", &row.around[1]),
        ("Timeline", &with_slashes(row.file)),
        ("Translated from", if row.is_outdated() { &row.translation.source } else { "" }),
    ];
    for (name, note) in notes.into_iter().filter(|(_, note)| !note.is_empty()) {
        item.extracted_comments.push(format!("{name}: {}", note.replace(char::is_control, " ")));
    }
    if row.is_outdated() {
        item.flags.push("fuzzy".to_owned());
    }
    item
}

pub fn read(source: &Arc<Source>) -> Result<Returned, Diagnostic> {
    let whole = || Place::file(source.path());
    // The parser does not know the comment that holds an obsolete entry's earlier text.
    let text = source.text().replace("\n#~|", "\n#| ");
    let file = parse_po(&text).map_err(|why| {
        let place = why.position().map_or_else(whole, |it| source.place(it.offset()));
        Diagnostic::error(format!("this is not valid PO: {}", why.message())).at(place)
    })?;
    let language = file.headers.iter().find(|it| it.key.eq_ignore_ascii_case("Language"));
    let language = language.map(|it| it.value.trim().to_owned()).filter(|it| !it.is_empty());
    let mut returned = Returned { language, ..Returned::default() };
    let items: Vec<_> = file.items.into_iter().filter(|item| !item.obsolete).collect();
    let starts = entry_starts(source)?;
    let header = starts.len().saturating_sub(items.len());
    for (index, item) in items.into_iter().enumerate() {
        let place = starts.get(header + index).map_or_else(whole, |&at| source.place(at));
        let MsgStr::Singular(text) = item.msgstr else {
            return Err(Diagnostic::error("this entry must have exactly one `msgstr`").at(place));
        };
        let text = if text.trim().is_empty() { String::new() } else { text };
        let doubt = item.flags.iter().any(|it| it == "fuzzy").then_some(Doubt::Fuzzy);
        let id = item.msgctxt.unwrap_or_default();
        let list = if id == SPEAKER { &mut returned.speakers } else { &mut returned.answers };
        let translation = Translation { text, source: item.msgid, ..Translation::default() };
        list.push(Answer { id, translation, doubt, place });
    }
    Ok(returned)
}

/// Where each `msgid` is, which the parser does not keep. Nor does it refuse a string that is cut short.
fn entry_starts(source: &Arc<Source>) -> Result<Vec<usize>, Diagnostic> {
    let (mut starts, mut at) = (Vec::new(), 0);
    for whole in source.text().split_inclusive(['\n', '\r']) {
        let line = whole.trim();
        let bare = line.replace(r"\\", "").replace(r#"\""#, "");
        let is_quoted = bare.matches('"').count() == 2 && bare.ends_with('"');
        if !(line.is_empty() || line.starts_with('#') || is_quoted) {
            let message = "this is not valid PO: expected one string, in quotes";
            return Err(Diagnostic::error(message).at(source.place(at)));
        }
        if line.starts_with("msgid") && !line.starts_with("msgid_") {
            starts.push(at);
        }
        at += whole.len();
    }
    Ok(starts)
}
