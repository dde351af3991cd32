//! Solo, lock and groups.

use std::path::PathBuf;

use cueline_engine::Diagnostic;
use cueline_timeline::document::{Document, WrittenTrack};
use serde_json::Value;

use super::Workbench;
use crate::files::Files;

/// What a timeline's locked tracks hold.
#[derive(Default)]
pub(super) struct Locked(PathBuf, Vec<Vec<Value>>);

pub(super) fn is_locked(track: WrittenTrack<'_>) -> bool {
    track.value()["locked"] == true
}

impl Locked {
    pub fn of(timeline: &Document) -> Self {
        let locked = timeline.tracks().filter(|&it| is_locked(it));
        Self(timeline.path().into(), locked.map(|it| it.items().into()).collect())
    }

    pub fn check(&self, files: &Files) -> Result<(), Diagnostic> {
        let is_kept = |items: &Vec<Value>| {
            files.get(&self.0).is_some_and(|it| it.tracks().any(|it| it.items() == items))
        };
        match self.1.iter().all(is_kept) {
            true => Ok(()),
            false => {
                Err(Diagnostic::error("that would change a locked track")
                    .with_help("unlock it first"))
            }
        }
    }
}

impl Workbench {
    /// Sets a field of each of `tracks`, or with `None` unsets it.
    pub(crate) fn set_on_tracks(
        &mut self,
        tracks: &[usize],
        field: &str,
        value: Option<Value>,
    ) -> Result<(), Diagnostic> {
        self.edit(|timeline| {
            tracks.iter().try_for_each(|&track| {
                let pointer = format!("{}/{field}", timeline.track_pointer(track));
                match value.clone() {
                    Some(value) => timeline.set(&pointer, value),
                    None if timeline.get(&pointer).is_some() => timeline.remove(&pointer),
                    None => Ok(()),
                }
            })
        })
    }

    /// Has only the tracks that are soloed play. It changes no file.
    pub fn set_solo(&mut self, tracks: &[usize], is_solo: bool) {
        let Some(file) = self.levels.last().map(|it| &it.file) else { return };
        if self.solo.file != *file {
            (self.solo.file, self.solo.tracks) = (file.clone(), Default::default());
        }
        self.solo.tracks.retain(|it| !tracks.contains(it));
        self.solo.tracks.extend(tracks.iter().filter(|_| is_solo));
        self.rebuild();
        self.refresh();
    }

    /// Whether a track is soloed; `None` if none of the open timeline's is.
    pub(crate) fn solo_of(&self, track: usize) -> Option<bool> {
        let is_open = self.levels.last().is_some_and(|it| it.file == self.solo.file);
        (is_open && !self.solo.tracks.is_empty()).then(|| self.solo.tracks.contains(&track))
    }

    /// The tracks that are soloed, by place and as they read, and how many there are in all.
    pub(super) fn soloed(&self) -> (Vec<(usize, Value)>, usize) {
        let Some(timeline) = self.files.get(&self.solo.file) else { return Default::default() };
        let soloed = self
            .solo
            .tracks
            .iter()
            .filter_map(|&at| Some((at, timeline.track(at).ok()?.value().clone())));
        (soloed.collect(), timeline.tracks().len())
    }

    /// Finds those tracks again after an edit: one that still reads the same, or else is in its place.
    pub(super) fn follow_solo(&mut self, (soloed, count): (Vec<(usize, Value)>, usize)) {
        let Some(timeline) = self.files.get(&self.solo.file) else { return };
        let find = |(at, value): &(usize, Value)| {
            let places = std::iter::once(*at).chain(0..timeline.tracks().len());
            let mut same =
                places.filter(|&it| timeline.track(it).is_ok_and(|it| it.value() == value));
            same.next().or((timeline.tracks().len() >= count).then_some(*at))
        };
        self.solo.tracks = soloed.iter().filter_map(find).collect();
    }
}
