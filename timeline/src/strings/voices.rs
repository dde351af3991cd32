//! A table's voices, which are in memory only while their language is in use.

use std::sync::{Arc, Mutex};

use cueline_engine::assets::{Handle, Json, Loader, Place};
use cueline_engine::audio::Sound;
use cueline_engine::{Diagnostic, World};
use rustc_hash::FxHashSet;

use super::{Language, Recording, Strings, language};

/// A sound that a table names.
pub(super) struct Voice {
    sound: Handle<Sound>,
    label: Arc<str>,
    place: Place,
    /// Behind a lock, since a loaded table is shared.
    recording: Mutex<Option<Arc<Recording>>>,
}

impl Voice {
    /// `None` if there is no such file, which is reported. The file is read only if it `is_in_use`.
    pub fn find(
        reference: Json<'_>,
        is_in_use: bool,
        loader: &mut Loader<'_>,
    ) -> Result<Option<Self>, Diagnostic> {
        let label = reference.read()?;
        let Some(sound) = loader.mention(reference) else { return Ok(None) };
        let recording = if is_in_use { Recording::read(reference, loader)? } else { None };
        let (place, recording) = (reference.place(), Mutex::new(recording.map(Arc::new)));
        Ok(Some(Self { sound, label, place, recording }))
    }

    /// `None` unless it has been read.
    pub fn recording(&self) -> Option<Arc<Recording>> {
        self.recording.lock().ok()?.clone()
    }

    fn measure(&self, sound: Option<&Sound>) {
        let measured =
            |it| Recording::new(self.sound.clone(), it, self.label.clone(), self.place.clone());
        if let Ok(mut recording) = self.recording.lock() {
            *recording = sound.map(measured).map(Arc::new);
        }
    }
}

/// Reads the voices of the world's language, and frees those of the others.
pub(crate) fn read_voices_in_use(world: &mut World) {
    let language = Language::of(world).cloned();
    keep_only(world, |name| language.as_ref().is_some_and(|it| language::serves(name, it)));
}

/// Reads the voices of every language, to check them.
pub(crate) fn read_all_voices(world: &mut World) {
    keep_only(world, |_| true);
}

fn keep_only(world: &mut World, is_wanted: impl Fn(&str) -> bool) {
    let tables: Vec<_> = world.assets().all::<Strings>().collect();
    let mut voices = Vec::new();
    for table in tables.iter().flat_map(|it| &it.languages) {
        let is_wanted = is_wanted(&table.name);
        voices
            .extend(table.entries.values().filter_map(|it| Some((it.voice.as_ref()?, is_wanted))));
    }
    // So that faults are reported in the same order on every run.
    voices.sort_by_key(|(voice, _)| voice.sound.path());
    let wanted: FxHashSet<_> = voices.iter().filter(|it| it.1).map(|it| &it.0.sound).collect();
    let others = voices.iter().map(|it| &it.0.sound).filter(|it| !wanted.contains(it));
    world.free_mentioned::<Strings, _>(&others.cloned().collect::<Vec<_>>());
    for (voice, is_wanted) in voices {
        let sound = is_wanted.then(|| world.load_mentioned(&voice.sound)).flatten();
        voice.measure(sound.as_deref());
    }
}
