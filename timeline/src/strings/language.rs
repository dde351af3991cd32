//! The world's language, and those that it falls back to.

use std::sync::Arc;

use cueline_engine::{Diagnostic, World};
use serde::{Deserialize, Serialize};

use super::Strings;

/// The resource that names the world's language. Without it, lines read as they are written.
#[derive(Serialize, Deserialize)]
pub(crate) struct Language(pub Arc<str>);

impl Language {
    pub fn of(world: &World) -> Option<&Arc<str>> {
        world.resource::<Self>().map(|language| &language.0)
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

/// Fails if no loaded table has the world's language, nor one that it falls back to.
pub(crate) fn check_language(world: &World) -> Result<(), Diagnostic> {
    let Some(language) = Language::of(world) else { return Ok(()) };
    let known = Strings::loaded_languages(world);
    if fallbacks(language).any(|wanted| known.iter().any(|it| is_same(it, wanted))) {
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
