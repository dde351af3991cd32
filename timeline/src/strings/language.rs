//! The world's language, and those that it falls back to.

use std::sync::Arc;

use cueline_engine::snapshot::{Commit, Part};
use cueline_engine::{Diagnostic, World};
use serde::Deserialize;
use serde_json::Value;

use super::{Strings, pseudo, read_voices_in_use};

/// The resource that names the world's language. Without it, lines read as they are written.
pub(crate) struct Language(Arc<str>);

impl Language {
    pub fn of(world: &World) -> Option<&Arc<str>> {
        world.resource::<Self>().map(|language| &language.0)
    }

    /// Changes the language, and with it the voices that are in memory.
    pub fn set(world: &mut World, language: Option<Arc<str>>) {
        if Self::of(world) == language.as_ref() {
            return;
        }
        match language {
            Some(language) => world.insert_resource(Self(language)),
            None => _ = world.remove_resource::<Self>(),
        }
        read_voices_in_use(world);
    }
}

/// The language in a snapshot: a list of one or of none, as any resource is.
pub(crate) struct LanguagePart;

impl Part for LanguagePart {
    fn save(&self, world: &mut World) -> Result<Value, String> {
        Ok(Language::of(world).into_iter().map(|it| &**it).collect())
    }

    fn load(&self, _: &mut World, saved: &Value) -> Result<Commit, String> {
        let saved = Option::<Vec<Arc<str>>>::deserialize(saved).map_err(|why| why.to_string())?;
        Ok(Box::new(|world| saved.into_iter().for_each(|mut it| Language::set(world, it.pop()))))
    }
}

pub(super) fn is_same(one: &str, other: &str) -> bool {
    let plain = |byte: u8| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() };
    one.bytes().map(plain).eq(other.bytes().map(plain))
}

/// `zh-Hant-TW`, then `zh-Hant`, then `zh`.
pub(super) fn fallbacks(language: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(language), |it| Some(it.rsplit_once(['-', '_'])?.0))
}

/// Whether `name` is `language`, or one that it falls back to.
pub(super) fn serves(name: &str, language: &str) -> bool {
    fallbacks(language).any(|it| is_same(name, it))
}

/// Fails if no loaded table has the world's language, nor one that it falls back to.
pub(crate) fn check_language(world: &World) -> Result<(), Diagnostic> {
    let Some(language) = Language::of(world) else { return Ok(()) };
    let known = Strings::loaded_languages(world);
    if pseudo::is_in_use(world) || known.iter().any(|it| serves(it, language)) {
        return Ok(());
    }
    let others = match &known[..] {
        [] => "there are no translations".to_owned(),
        known => format!("the languages are `{}`", known.join("`, `")),
    };
    let fault = Diagnostic::warning(format!("no string table has the language `{language}`"));
    Err(fault.with_outcome("lines read as they are written").with_help(others))
}

impl Strings {
    /// The languages of every loaded table, sorted.
    pub(crate) fn loaded_languages(world: &World) -> Vec<String> {
        let tables: Vec<_> = world.assets().all::<Self>().collect();
        let mut all: Vec<_> =
            tables.iter().flat_map(|it| it.languages()).map(String::from).collect();
        all.sort_unstable();
        all.dedup();
        all
    }
}
