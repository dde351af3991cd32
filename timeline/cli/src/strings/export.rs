//! `cueline strings export`.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clap::Args;
use cueline_engine::Diagnostic;
use cueline_engine::assets::{Place, find_same_file, write_file};
use cueline_timeline::lint::{Phrase, Texts};

use super::sheet::{Format, Row};
use super::tables::Tables;
use super::{Project, csv, ids, parse_language, po};
use crate::report::{self, Failure, count, shown};

/// Writes every line, option and title as PO or CSV. Those with no id are given one.
#[derive(Args)]
#[command(after_help = "Examples:\n  \
    cueline strings export assets --lang fr --out fr.po\n  \
    cueline strings export main.scene.json --out script.csv")]
pub struct Options {
    #[command(flatten)]
    project: Project,
    /// The file to write: .po, .pot, .csv or .tsv
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// The language to translate into. What the tables have for it is filled in
    #[arg(long, value_name = "LANGUAGE", value_parser = parse_language)]
    lang: Option<String>,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let (out, language) = (&options.out, options.lang.as_deref().unwrap_or_default());
    let format = Format::of(out)?;
    let mut texts = options.project.texts(true)?;
    if out.exists() {
        may_replace(options, &texts)?;
    }
    let tables = Tables::open(&texts, language)?;
    let edited = ids::give(&texts, &tables)?;
    let has_new_ids = !edited.is_empty();
    for (mut document, number) in edited {
        document.save()?;
        report::say([format!("added {} to {}", count(number, "id"), shown(document.path()))])?;
    }
    if has_new_ids {
        texts = options.project.texts(false)?;
    }
    let rows = rows(&texts, &tables);
    let bytes = match format {
        Format::Po => po::write(&rows, language),
        Format::Csv(separator) => csv::write(&rows, language, separator)?,
    };
    write_file(out, &bytes, |_| may_replace(options, &texts))?;
    let missing =
        rows.iter().filter(|it| it.translation.text.is_empty() && !it.phrase.text.is_empty());
    let (missing, outdated) = (missing.count(), rows.iter().filter(|it| it.is_outdated()).count());
    let (all, out) = (count(rows.len(), "text"), shown(out));
    Ok(report::say([format!("wrote {out}: {all}, {missing} untranslated, {outdated} outdated")])?)
}

fn may_replace(Options { out, force, .. }: &Options, texts: &[Texts]) -> Result<(), Diagnostic> {
    let refuse = |why: &str| Diagnostic::error(format!("`{}` {why}", out.display()));
    let voices = texts.iter().flat_map(|it| &it.phrases).flat_map(|it| &it.voice);
    let inputs = texts.iter().flat_map(|it| it.table.iter().chain([&it.file])).chain(voices);
    match find_same_file(out, inputs) {
        Some(_) => Err(refuse("is one of the inputs").with_help("choose another name")),
        None if *force => Ok(()),
        None => Err(refuse("exists already, and is left as it is")
            .with_help("give `--force` to replace it")),
    }
}

/// One for each id and text, however many timelines have them.
fn rows<'a>(texts: &'a [Texts], tables: &Tables) -> Vec<Row<'a>> {
    let (mut rows, mut by_words, mut by_table) =
        (Vec::<Row<'_>>::new(), HashMap::new(), HashMap::new());
    for timeline @ Texts { file, phrases, .. } in texts {
        for (index, phrase) in phrases.iter().enumerate() {
            let Phrase { kind, text, .. } = phrase;
            let has_content = !text.is_empty() || phrase.voice.is_some();
            let Some(id) = phrase.id.as_deref().filter(|_| has_content) else {
                warn(format!("the {kind} `{text}` lacks an id or words, and is left out"), file);
                continue;
            };
            let first = by_table.entry((tables.index_of(timeline), id)).or_insert(text);
            if *first != text {
                let both = format!("the id `{id}` stands for both `{first}` and `{text}`");
                warn(format!("{both}, but a table has one translation for it"), file);
            }
            let translation = tables.get(timeline, id);
            let at = *by_words.entry((id, text)).or_insert(rows.len());
            match rows.get_mut(at) {
                Some(row) if row.translation.text.is_empty() && !translation.text.is_empty() => {
                    row.translation = translation;
                }
                Some(_) => {}
                None => {
                    let around = [index.wrapping_sub(1), index + 1]
                        .map(|it| phrases.get(it).map(quoted).unwrap_or_default());
                    rows.push(Row { id, phrase, file, around, translation });
                }
            }
        }
    }
    rows
}

fn quoted(Phrase { speaker, text, .. }: &Phrase) -> String {
    if speaker.is_empty() { text.to_string() } else { format!("{speaker}: {text}") }
}

fn warn(message: String, file: &Path) {
    report::print(&Diagnostic::warning(message).at(Place::file(file)));
}
