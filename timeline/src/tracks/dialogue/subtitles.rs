//! What is being said, and in which language.

use std::sync::Arc;

use cueline_engine::assets::Handle;
use cueline_engine::{Diagnostic, Entity, Time, World};

use super::DialogueTrack;
use crate::Sequencing;
use crate::strings::{Language, Strings, Wording, check_language, look_up};
use crate::tracks::{ActiveItem, Playheads};

/// A line that is being said, in the world's language.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Subtitle {
    /// The line's id, if it has one.
    pub id: Option<Arc<str>>,
    /// Who says it, if anybody is named.
    pub speaker: Option<Arc<str>>,
    /// The words; empty for a line that has only a voice.
    pub text: Arc<str>,
    /// The entity that its timeline plays on.
    pub director: Entity,
    /// When it starts, on its own timeline.
    pub start: Time,
    /// When it ends, on its own timeline.
    pub end: Time,
}

/// What dialogue tracks add to a [`World`].
pub trait Subtitles: Sequencing {
    /// The lines that are being said: by director, oldest first, then by start, then in track order.
    fn subtitles(&self) -> Vec<Subtitle>;

    /// The language that was set. With none, lines read as they are written.
    fn language(&self) -> Option<&str>;

    /// Switches text, speakers, options and voices to `language` at once, even in mid-line.
    /// `fr-CA` falls back to `fr`, and that to what is written, as does an empty name.
    /// `pseudo` is what is written, made 40% longer. It reads the language's voices before it returns.
    fn set_language(&mut self, language: &str);

    /// The text that `table` has for `id` in the world's language, for a game's own menus and hints.
    fn translate(&self, table: &Handle<Strings>, id: &str) -> Option<Arc<str>>;

    /// The languages of the string tables that are loaded, sorted.
    fn languages(&self) -> Vec<String>;

    /// Gives a warning that lists the languages, if none of them serves the one that was set.
    fn check_language(&self) -> Result<(), Diagnostic>;
}

impl Subtitles for World {
    fn subtitles(&self) -> Vec<Subtitle> {
        let mut lines = self.playheads().map(Playheads::active).unwrap_or_default();
        lines.sort_by_cached_key(ActiveItem::written_order);
        let subtitle = |active: ActiveItem<'_, DialogueTrack>| {
            let line = active.track.lines.get(active.item)?;
            let Wording { text, speaker, .. } = line.wording(self, active.playhead.strings());
            Some(Subtitle {
                id: line.id.clone(),
                speaker: speaker.filter(|speaker| !speaker.is_empty()),
                text: text.unwrap_or_default(),
                director: active.playhead.entity(),
                start: line.start,
                end: line.end,
            })
        };
        lines.into_iter().filter_map(subtitle).collect()
    }

    fn language(&self) -> Option<&str> {
        Language::of(self).map(|language| &**language)
    }

    fn set_language(&mut self, language: &str) {
        Language::set(self, Some(language.trim()).filter(|it| !it.is_empty()).map(Arc::from));
        // The sequencer looks at the language only when the world has changed.
        self.ecs_mut();
        self.settle_directors();
    }

    fn translate(&self, table: &Handle<Strings>, id: &str) -> Option<Arc<str>> {
        look_up(self, Some(table), Some(id)).text
    }

    fn languages(&self) -> Vec<String> {
        Strings::loaded_languages(self)
    }

    fn check_language(&self) -> Result<(), Diagnostic> {
        check_language(self)
    }
}
