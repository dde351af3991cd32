//! String tables: what a line, an option or a title says in each language.

mod language;
mod pseudo;
mod voices;

use std::sync::Arc;

use cueline_engine::assets::{Asset, Handle, Json, Loader, Place};
use cueline_engine::audio::{Playback, Sound};
use cueline_engine::format::{self, Definitions, Record, Schema, map_of};
use cueline_engine::{Diagnostic, Time, World};
use rustc_hash::FxHashMap;

pub(crate) use self::language::{Language, LanguagePart, check_language};
use self::voices::Voice;
pub(crate) use self::voices::{read_all_voices, read_voices_in_use};

/// A `*.strings.json` file. Read it with [`Subtitles::translate`](crate::Subtitles::translate).
pub struct Strings {
    languages: Vec<Table>,
}

struct Table {
    /// The language, as the file has it.
    name: Arc<str>,
    entries: FxHashMap<Box<str>, Entry>,
    /// Whether any entry has a voice. A language with none is taken to be subtitles only.
    is_dubbed: bool,
}

/// What one language has for one id.
pub(crate) struct Entry {
    pub text: Option<Arc<str>>,
    speaker: Option<Arc<str>>,
    voice: Option<Voice>,
    /// Whether it names a voice, which may not have been found.
    names_voice: bool,
    /// The written text that it was made from.
    pub source: Option<Arc<str>>,
    pub place: Place,
    /// Whether it is still to be translated: its text is empty, or it has nothing at all.
    is_blank: bool,
}

impl Entry {
    /// An empty cell of a spreadsheet is a missing translation, and not a wish for silence.
    fn read(json: Json<'_>, is_in_use: bool, loader: &mut Loader<'_>) -> Result<Self, Diagnostic> {
        let TranslationFormat { wording: WordingFormat { speaker, text, voice }, source } =
            json.read()?;
        let is_filled = |words: &Arc<str>| !words.trim().is_empty();
        let (speaker, reference) = (speaker.filter(is_filled), voice.filter(is_named));
        let voice = reference.map(|it| Voice::find(it, is_in_use, loader)).transpose()?.flatten();
        let is_blank =
            text.as_ref().map_or(speaker.is_none() && voice.is_none(), |it| !is_filled(it));
        let (text, names_voice) = (text.filter(is_filled), reference.is_some());
        Ok(Self { text, speaker, voice, names_voice, source, place: json.place(), is_blank })
    }

    fn wording(&self) -> Wording {
        let voice = self.voice.as_ref().and_then(Voice::recording);
        Wording { text: self.text.clone(), speaker: self.speaker.clone(), voice }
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
#[derive(Clone)]
pub(crate) struct Recording {
    pub playback: Playback,
    pub length: Time,
    pub place: Place,
}

/// What is said, and by whom.
#[derive(Record)]
pub(crate) struct WordingFormat<'a> {
    /// Who says it.
    speaker: Option<Arc<str>>,
    /// The words, as plain text.
    text: Option<Arc<str>>,
    /// A recording, played on the `voice` bus.
    #[field(format::SOUND)]
    voice: Option<Json<'a>>,
}

/// A translation.
#[derive(Record)]
#[record(short = "text")]
struct TranslationFormat<'a> {
    #[field(flatten)]
    wording: WordingFormat<'a>,
    /// The written text that it was made from. `cueline check` reports a change to that.
    source: Option<Arc<str>>,
}

/// Translations of lines, options and titles.
#[derive(Record)]
struct StringsFormat<'a> {
    /// For each language, such as `fr` or `pt-BR`, its entries by id.
    #[field(Schema(|all| map_of(map_of(format::schema_of::<TranslationFormat<'_>>(all)))))]
    languages: Json<'a>,
}

impl Wording {
    pub fn read(written: WordingFormat<'_>, loader: &mut Loader<'_>) -> Result<Self, Diagnostic> {
        let WordingFormat { speaker, text, voice } = written;
        let voice =
            voice.filter(is_named).map(|voice| Recording::read(voice, loader)).transpose()?;
        Ok(Self { text, speaker, voice: voice.flatten().map(Arc::new) })
    }

    /// Words with no speaker and no voice.
    pub fn plain(text: impl Into<Arc<str>>) -> Self {
        Self { text: Some(text.into()), ..Self::default() }
    }

    /// This, as it is written under `id`, in the world's language.
    pub fn translated(
        &self,
        world: &World,
        table: Option<&Handle<Strings>>,
        id: Option<&str>,
    ) -> Self {
        let found = look_up(world, table, id);
        match pseudo::is_in_use(world) {
            true => found.or(&pseudo::lengthened(self)),
            false => found.or(self),
        }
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
        let loaded = loader.load_now(reference);
        Ok(loaded.map(|(handle, sound)| Self::new(handle, &sound, label, reference.place())))
    }

    fn new(handle: Handle<Sound>, sound: &Sound, label: Arc<str>, place: Place) -> Self {
        let mut playback = Playback::new(handle);
        (playback.label, playback.bus) = (label, "voice".into());
        Self { playback, length: sound.length(), place }
    }
}

fn is_named(voice: &Json<'_>) -> bool {
    voice.as_str().map(str::trim) != Some("")
}

impl Strings {
    /// Its languages, as the file has them.
    pub(crate) fn languages(&self) -> impl Iterator<Item = &str> {
        self.languages.iter().map(|table| &*table.name)
    }

    /// What each language that has `id` says for it, with those of its voices that have been read.
    pub(crate) fn entries<'a>(&'a self, id: &'a str) -> impl Iterator<Item = Wording> {
        self.entries_by_language(id).map(|(_, entry)| entry.wording())
    }

    /// Each language that has `id`, with its own entry.
    pub(crate) fn entries_by_language(&self, id: &str) -> impl Iterator<Item = (&str, &Entry)> {
        self.languages.iter().filter_map(move |it| Some((&*it.name, it.entries.get(id)?)))
    }

    /// What `language` has for `id`, each field from the closest language with it.
    pub(crate) fn wording(&self, language: &str, id: &str) -> Wording {
        let entries = language::fallbacks(language).filter_map(|it| self.entry(it, id));
        entries.fold(Wording::default(), |closer, entry| closer.or(&entry.wording()))
    }

    /// Its dubbed languages that have a text for `id` but no voice.
    pub(crate) fn languages_without_voice(&self, id: &str) -> impl Iterator<Item = &str> {
        self.languages().filter(move |name| {
            let tables = || self.languages.iter().filter(|it| language::serves(&it.name, name));
            let entries = || tables().filter_map(|table| table.entries.get(id));
            tables().any(|table| table.is_dubbed)
                && entries().any(|entry| entry.text.is_some())
                && !entries().any(|entry| entry.names_voice)
        })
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

    fn read_language(name: &str, table: Json<'_>, loader: &mut Loader<'_>) -> Table {
        let is_in_use = Language::of(loader.world()).is_some_and(|it| language::serves(name, it));
        let mut entries = FxHashMap::<_, Entry>::default();
        let left_out = |fault: Diagnostic| table.report(fault.with_outcome("it is left out"));
        for (id, entry) in table.entries().map_err(left_out).into_iter().flatten() {
            let read = Entry::read(entry, is_in_use, loader).map_err(left_out);
            if read.is_ok_and(|it| entries.insert(id.into(), it).is_some()) {
                table.report(
                    entry.fault(format!("`{id}` is given twice; only the last one counts")),
                );
            }
        }
        let is_dubbed = entries.values().any(|entry| entry.names_voice);
        Table { name: name.into(), entries, is_dubbed }
    }
}

impl Asset for Strings {
    const NOUN: &'static str = "string table";
    const SUFFIX: &'static str = ".strings.json";
    const RELOADS: bool = true;

    fn load(bytes: &[u8], loader: &mut Loader<'_>) -> Result<Self, Diagnostic> {
        loader.read_json(bytes, |fields, loader| {
            let tables = StringsFormat::from_fields(fields)?.languages.entries()?;
            let tables = tables.map(|(name, table)| Self::read_language(name, table, loader));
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
        Some(world.assets().get(table?)?.wording(language, id))
    };
    found().unwrap_or_default()
}
