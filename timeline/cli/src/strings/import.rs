//! `cueline strings import`.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use clap::Args;
use cueline_engine::Diagnostic;
use cueline_engine::assets::{Place, Source, read_file};
use cueline_timeline::document::Document;
use cueline_timeline::lint::{Phrase, Texts};

use super::sheet::{Answer, Doubt, Format, Translation};
use super::tables::Tables;
use super::{Project, csv, ids, parse_language, po};
use crate::paths::{flattened, folder_of, has_suffix, with_slashes};
use crate::report::{self, Failure, count, shown};

/// Puts the translations of a PO or CSV file into the string tables.
#[derive(Args)]
#[command(after_help = "Examples:\n  \
    cueline strings import fr.po assets\n  \
    cueline strings import script.csv assets --lang de --table assets/story.strings.json")]
pub struct Options {
    /// The translated file: .po, .csv, .tsv or .txt
    file: PathBuf,
    #[command(flatten)]
    project: Project,
    /// The language that it is in [default: the one that the file names]
    #[arg(long, value_name = "LANGUAGE", value_parser = parse_language)]
    lang: Option<String>,
    /// The table to give timelines that have none. It is made if needed
    #[arg(long, value_name = "FILE")]
    table: Option<PathBuf>,
}

type User<'a> = (&'a Texts, &'a Phrase);

pub fn run(options: &Options) -> Result<(), Failure> {
    let format = Format::of(&options.file)?;
    let source = Source::decode(&options.file, &read_file(&options.file)?)?;
    let returned = match format {
        Format::Po => po::read(&source)?,
        Format::Csv(_) => csv::read(&source)?,
    };
    if returned.answers.is_empty() && returned.speakers.is_empty() {
        return Err(Diagnostic::error("this file has no entries")
            .at(Place::file(&options.file))
            .into());
    }
    let language = options.lang.as_ref().or(returned.language.as_ref()).ok_or_else(|| {
        let fault = Diagnostic::error("this file does not say which language it is in");
        fault.at(Place::file(&options.file)).with_help("give it with `--lang`")
    })?;
    let mut texts = options.project.texts(true)?;
    let mut timelines = Vec::new();
    if let Some(table) = &options.table {
        for timeline in texts.iter_mut().filter(|it| it.table.is_none()) {
            timelines.push(with_table(&timeline.file, table)?);
            timeline.table = Some(table.clone());
        }
    }
    let mut tables = Tables::open(&texts, language)?;
    let (taken, doubtful) = take_answers(&returned.answers, &texts, &mut tables)?;
    let doubtful = doubtful + take_speakers(&returned.speakers, &texts, &mut tables);

    // Every edit is made before any is saved, and a table is saved before what names it.
    let edited: Result<Vec<_>, _> = tables.all.into_iter().map(|it| it.edited()).collect();
    let has_table = |_: &Document| options.table.as_ref().is_some_and(|it| it.exists());
    let mut lines = Vec::new();
    for mut document in edited?.into_iter().flatten().chain(timelines.into_iter().filter(has_table))
    {
        document.save()?;
        lines.push(format!("changed {}", shown(document.path())));
    }
    let (taken, language) = (count(taken, "translation"), shown(Path::new(language)));
    lines.push(format!("{taken} into `{language}`; {doubtful} left out as fuzzy or outdated"));
    Ok(report::say(lines)?)
}

/// A timeline that has no table, with `table` for one.
fn with_table(timeline: &Path, table: &Path) -> Result<Document, Diagnostic> {
    if !has_suffix(table, ".strings.json") {
        return Err(Diagnostic::error("`--table`: a table's name ends in `.strings.json`"));
    }
    let mut document = Document::open(timeline)?;
    let pointer = format!("{}/strings", ids::timeline_in(&document));
    if document.get(&pointer).is_some_and(|it| !it.is_null()) {
        let fault = Diagnostic::error("this timeline names a table that cannot be found");
        return Err(fault
            .at(Place::file(timeline))
            .with_help("mend its `strings`, or remove that"));
    }
    let (table, from) = (flattened(table), flattened(folder_of(timeline)));
    document.set(&pointer, with_slashes(&pathdiff::diff_paths(&table, from).unwrap_or(table)))?;
    Ok(document)
}

/// Gives how many were taken, and how many were marked as not ready.
fn take_answers(
    answers: &[Answer],
    texts: &[Texts],
    tables: &mut Tables,
) -> Result<(usize, usize), Diagnostic> {
    let mut by_id = HashMap::<_, Vec<_>>::new();
    for (id, user) in users(texts) {
        by_id.entry(id).or_default().push(user);
    }
    let (mut taken, mut doubtful, mut given) = (0, 0, HashMap::new());
    for answer @ Answer { id, translation, doubt, place } in answers {
        if [&translation.text, &translation.speaker, &translation.voice]
            .iter()
            .all(|it| it.is_empty())
        {
            continue;
        }
        let known = by_id.get_key_value(id.as_str()).or_else(|| by_id.get_key_value(id.trim()));
        let Some((&id, users)) = known else {
            let fault = match id.as_str() {
                "" => Diagnostic::warning("this translation has no id"),
                id => Diagnostic::warning(format!("no line, option or title has the id `{id}`")),
            };
            report::print(&fault.at(place.clone()).with_outcome("it is left out"));
            continue;
        };
        let users = meant(answer, users)?;
        let is_as_before = users.iter().any(|it| tables.get(it.0, id).text == translation.text);
        let is_doubtful = doubt.is_some_and(|it| matches!(it, Doubt::Fuzzy) || is_as_before);
        let mut new = translation.clone();
        if is_doubtful || new.text.is_empty() {
            (new.text, new.source) = Default::default();
        } else if new.source.is_empty() || is_same_text(&new.source, &users[0].1.text) {
            new.source = users[0].1.text.to_string();
        }
        *(if is_doubtful { &mut doubtful } else { &mut taken }) += 1;
        for (timeline, phrase) in users.iter().filter(|_| new != Translation::default()) {
            let table = tables.index_of(timeline).ok_or_else(|| {
                Diagnostic::error(format!("this timeline has no string table for `{id}` to go in"))
                    .at(Place::file(&timeline.file))
                    .with_help("give one with `--table`")
            })?;
            if let Some(first) = given.insert((table, id), answer)
                && (&first.translation.text, &first.translation.voice)
                    != (&translation.text, &translation.voice)
            {
                let message = format!("`{id}` has another translation at {}", first.place);
                return Err(Diagnostic::error(message).at(place.clone()).with_help("keep one"));
            }
            // Tables that share a row may differ. They stay so unless its text is new.
            let old = tables.all[table].get(id).text;
            if !is_as_before || old.is_empty() || old == translation.text {
                tables.all[table].set(id, phrase, &new);
            }
        }
    }
    Ok((taken, doubtful))
}

/// Of those that have an answer's id, the ones that it is for. Tables may each use an id their own way.
fn meant<'a>(answer: &Answer, users: &[User<'a>]) -> Result<Vec<User<'a>>, Diagnostic> {
    let is_alike = |it: &User<'_>| is_same_text(&answer.translation.source, &it.1.text);
    let are_all_one = users.iter().all(|it| it.1.text == users[0].1.text);
    let found: Vec<_> = users.iter().copied().filter(|it| are_all_one || is_alike(it)).collect();
    if found.is_empty() {
        let message =
            format!("the id `{}` stands for several texts, and this is none of them", answer.id);
        let help = "name only the timelines that it is for, or export again";
        return Err(Diagnostic::error(message).at(answer.place.clone()).with_help(help));
    }
    Ok(found)
}

/// Names a speaker in each of its lines. Gives how many names were marked as not ready.
fn take_speakers(speakers: &[Answer], texts: &[Texts], tables: &mut Tables) -> usize {
    let filled = speakers.iter().filter(|it| !it.translation.text.is_empty());
    let (ready, doubtful): (Vec<_>, Vec<_>) = filled.partition(|it| it.doubt.is_none());
    for Answer { translation: Translation { source, text: name, .. }, place, .. } in ready {
        let lines = || users(texts).filter(|(_, (_, phrase))| *phrase.speaker == **source);
        let names: BTreeSet<_> = lines().map(|(id, user)| tables.get(user.0, id).speaker).collect();
        if lines().all(|(_, user)| user.0.table.is_none()) {
            let fault =
                Diagnostic::warning(format!("no line with a table has the speaker `{source}`"));
            report::print(&fault.at(place.clone()).with_outcome("it is left out"));
        }
        let new = Translation { speaker: name.clone(), ..Translation::default() };
        for (id, (timeline, phrase)) in lines() {
            // Lines may call one speaker by several names. They keep them unless the name is new.
            let is_wanted = tables.get(timeline, id).speaker.is_empty() || !names.contains(name);
            if let Some(table) = tables.index_of(timeline).filter(|_| is_wanted) {
                tables.all[table].set(id, phrase, &new);
            }
        }
    }
    doubtful.len()
}

fn users(texts: &[Texts]) -> impl Iterator<Item = (&str, User<'_>)> {
    let all = texts.iter().flat_map(|it| it.phrases.iter().map(move |phrase| (it, phrase)));
    all.filter_map(|user| Some((user.1.id.as_deref()?, user)))
}

/// Spreadsheets trim cells, and change the ends of their lines.
fn is_same_text(one: &str, other: &str) -> bool {
    one.split_whitespace().eq(other.split_whitespace())
}
