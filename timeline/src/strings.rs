//! String tables: what a line, an option or a title says in each language.

mod language;

use std::sync::Arc;

use cueline_engine::assets::{Asset, Handle, Json, Loader, Place};
use cueline_engine::audio::{Playback, Sound};
use cueline_engine::format::{self, Definitions, Record, Schema, map_of};
use cueline_engine::{Diagnostic, Time, World};
use rustc_hash::FxHashMap;

pub(crate) use self::language::{Language, check_language};

/// A `*.strings.json` file. Read it with [`Subtitles::translate`](crate::Subtitles::translate).
pub struct Strings {
    languages: Vec<Table>,
}

struct Table {
    /// The language, as the file has it.
    name: Arc<str>,
    entries: FxHashMap<Box<str>, Entry>,
}

struct Entry {
    wording: Wording,
    /// Whether it is still to be translated: its text is empty, or it has nothing at all.
    is_blank: bool,
}

impl Entry {
    /// An empty cell of a spreadsheet is a missing translation, and not a wish for silence.
    fn new(Wording { text, speaker, voice }: Wording) -> Self {
        let is_filled = |words: &Arc<str>| !words.trim().is_empty();
        let speaker = speaker.filter(is_filled);
        let is_blank =
            text.as_ref().map_or(speaker.is_none() && voice.is_none(), |it| !is_filled(it));
        Self { wording: Wording { text: text.filter(is_filled), speaker, voice }, is_blank }
    }
}

/// What is said, by whom, and how it sounds. Whatever is `None` is left to a fallback.
#[derive(Clone, Default)]
pub(crate) struct Wording {
    pub text: Option<Arc<str>>,
    pub speaker: Option<Arc<str>>,
    pub voice: Option<Arc<Recording>>,
}

/// A voice whose sound has loaded.
pub(crate) struct Recording {
    pub playback: Playback,
    pub length: Time,
    pub place: Place,
}

/// What is said, and by whom.
#[derive(Record)]
#[record(short = "text")]
pub(crate) struct WordingFormat<'a> {
    /// Who says it.
    speaker: Option<Arc<str>>,
    /// The words, as plain text.
    text: Option<Arc<str>>,
    /// A recording, played on the `voice` bus.
    #[field(format::SOUND)]
    voice: Option<Json<'a>>,
}

/// Translations of lines, options and titles.
#[derive(Record)]
struct StringsFormat<'a> {
    /// For each language, such as `fr` or `pt-BR`, its entries by id.
    #[field(Schema(|all| map_of(map_of(format::schema_of::<WordingFormat<'_>>(all)))))]
    languages: Json<'a>,
}

impl Wording {
    pub fn read(written: WordingFormat<'_>, loader: &mut Loader<'_>) -> Result<Self, Diagnostic> {
        let WordingFormat { speaker, text, voice } = written;
        let voice = voice.filter(|voice| voice.as_str().map(str::trim) != Some(""));
        let voice = voice.map(|voice| Recording::read(voice, loader)).transpose()?;
        Ok(Self { text, speaker, voice: voice.flatten().map(Arc::new) })
    }

    pub fn or(self, fallback: &Self) -> Self {
        Self {
            text: self.text.or_else(|| fallback.text.clone()),
            speaker: self.speaker.or_else(|| fallback.speaker.clone()),
            voice: self.voice.or_else(|| fallback.voice.clone()),
        }
    }
}

impl Recording {
    fn read(reference: Json<'_>, loader: &mut Loader<'_>) -> Result<Option<Self>, Diagnostic> {
        let label = reference.read()?;
        Ok(loader.load_now::<Sound>(reference).map(|(handle, sound)| {
            let mut playback = Playback::new(handle);
            (playback.label, playback.bus) = (label, "voice".into());
            Self { playback, length: sound.length(), place: reference.place() }
        }))
    }
}

impl Strings {
    /// Its languages, as the file has them.
    pub(crate) fn languages(&self) -> impl Iterator<Item = &str> {
        self.languages.iter().map(|table| &*table.name)
    }

    /// What each language that has `id` says for it.
    pub(crate) fn entries<'a>(&'a self, id: &'a str) -> impl Iterator<Item = &'a Wording> {
        self.languages.iter().filter_map(move |table| Some(&table.entries.get(id)?.wording))
    }

    /// Its languages that have nothing for `id`, nor fall back to one that has.
    pub(crate) fn languages_without<'a>(&'a self, id: &'a str) -> impl Iterator<Item = &'a str> {
        let lacks = move |it: &&str| {
            language::fallbacks(it).all(|it| self.entry(it, id).is_none_or(|entry| entry.is_blank))
        };
        self.languages().filter(lacks)
    }

    fn entry(&self, language: &str, id: &str) -> Option<&Entry> {
        let mut tables = self.languages.iter().filter(|it| language::is_same(&it.name, language));
        tables.find_map(|table| table.entries.get(id))
    }

    fn read_language(table: Json<'_>, loader: &mut Loader<'_>) -> FxHashMap<Box<str>, Entry> {
        let mut entries = FxHashMap::default();
        let left_out = |fault: Diagnostic| table.report(fault.with_outcome("it is left out"));
        for (id, entry) in table.entries().map_err(left_out).into_iter().flatten() {
            let wording = entry.read().and_then(|it| Wording::read(it, loader));
            if wording
                .map(Entry::new)
                .map_err(left_out)
                .is_ok_and(|it| entries.insert(id.into(), it).is_some())
            {
                table.report(
                    entry.fault(format!("`{id}` is given twice; only the last one counts")),
                );
            }
        }
        entries
    }
}

impl Asset for Strings {
    const NOUN: &'static str = "string table";
    const SUFFIX: &'static str = ".strings.json";
    const RELOADS: bool = true;

    fn load(bytes: &[u8], loader: &mut Loader<'_>) -> Result<Self, Diagnostic> {
        loader.read_json(bytes, |fields, loader| {
            let tables =
                StringsFormat::from_fields(fields)?.languages.entries()?.map(|(name, table)| {
                    Table { name: name.into(), entries: Self::read_language(table, loader) }
                });
            Ok(Self { languages: tables.collect() })
        })
    }

    fn describe(_: &World, definitions: &mut Definitions) -> serde_json::Value {
        StringsFormat::describe(definitions)
    }
}

/// What `table` has for `id` in the world's language, each field from the closest language with it.
pub(crate) fn look_up(world: &World, table: Option<&Handle<Strings>>, id: Option<&str>) -> Wording {
    let found = || {
        let (language, id) = (Language::of(world)?, id?);
        let table = world.assets().get(table?)?;
        let entries = language::fallbacks(language).filter_map(|it| table.entry(it, id));
        Some(entries.map(|entry| &entry.wording).fold(Wording::default(), Wording::or))
    };
    found().unwrap_or_default()
}
