//! Where time that goes into a timeline, or out of it, must also go in those that it plays.

use std::path::{Path, PathBuf};

use cueline_engine::assets::Place;
use cueline_engine::{Diagnostic, Time, World};
use indexmap::IndexMap;

use super::listing::identity;
use super::places::pointers;
use super::setup::settings_of;
use super::stage::Stage;
use crate::document::{Document, ItemAt, Timing};
use crate::playback::Window;

/// One file's part in inserting or removing time, from [`Lint::ripples`](super::Lint::ripples).
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ripple {
    /// The timeline's file.
    pub file: PathBuf,
    /// Where, in its own time.
    pub at: Time,
    /// How much goes in; or below 0, comes out.
    pub length: Time,
    /// The clips with no `duration` whose timelines play wholly in the time that is removed.
    emptied: Vec<ItemAt>,
}

impl Ripple {
    /// Makes the edit, as one undo step.
    pub fn apply(&self, timeline: &mut Document) -> Result<(), Diagnostic> {
        timeline.group(|it| {
            it.remove_items(&self.emptied).and_then(|()| it.ripple(self.at, self.length))
        })
    }
}

/// A director or a clip that plays a timeline.
pub(super) struct Use {
    file: PathBuf,
    /// The file's identity.
    key: PathBuf,
    /// The entity that it plays on.
    path: String,
    clip: Option<Clip>,
}

struct Clip {
    place: Place,
    /// The identity of the file that it is in.
    parent: PathBuf,
    window: Window,
    /// Whether it goes round more than once.
    is_lapping: bool,
    /// Whether it holds back a director that would play by itself.
    restrains: bool,
}

pub(super) fn collect(world: &mut World, uses: &mut Vec<Use>) {
    for (tree, playing) in Stage::spawn_all(world).playings() {
        let (file, duration) = (playing.timeline.place.path(), playing.timeline.duration());
        let restrains = playing.own.is_some()
            && settings_of(world, playing.entity).is_some_and(|it| it.playing);
        let clips = playing.clips.iter().map(|clip| {
            let (place, window) = (clip.place.clone(), clip.window);
            let is_lapping =
                [window.first, window.last].iter().any(|it| !(Time::ZERO..=duration).contains(it));
            Some(Clip { parent: identity(place.path()), place, window, is_lapping, restrains })
        });
        let own = (playing.parent.is_none() && !tree.is_bare).then_some(None);
        let (key, path) = (identity(file), world.path(playing.entity));
        uses.extend(clips.chain(own).map(|clip| Use {
            file: file.into(),
            key: key.clone(),
            path: path.clone(),
            clip,
        }));
    }
}

/// The sub-director clips that a ripple may fall within.
pub(super) fn clips_met(timeline: &Document, at: Time, length: Time) -> Vec<ItemAt> {
    let tracks = timeline
        .tracks()
        .enumerate()
        .filter(|(_, it)| it.kind() == "control" && it.value()["muted"] != true);
    let clips = tracks.flat_map(|(track, it)| {
        (0..).zip(it.items()).map(move |(index, it)| (ItemAt { track, index }, it))
    });
    let is_met =
        |it: Timing| it.start < at - length.min(Time::ZERO) && it.end.is_none_or(|end| end > at);
    clips
        .filter(|(_, it)| it["subdirector"] == true && Timing::of(it).is_some_and(is_met))
        .map(|it| it.0)
        .collect()
}

pub(super) fn plan(
    (file, at, length): (&Path, Time, Time),
    uses: &[Use],
    open: impl Fn(&Path) -> Result<Document, Diagnostic>,
) -> Result<Vec<Ripple>, Diagnostic> {
    let ripple =
        |file: &Path, at, length| Ripple { file: file.into(), at, length, emptied: Vec::new() };
    let mut ripples = IndexMap::from([(identity(file), ripple(file, at, length))]);
    // For each use, whether it needs the very ripple that its timeline gets; and whether it goes.
    let (mut agrees, mut goes, mut next) = (vec![false; uses.len()], vec![false; uses.len()], 0);
    while let Some((key, parent)) = ripples.get_index(next) {
        let (at, length) = (parent.at, parent.length);
        for (item, index, is_cut_short) in uses_met(&open(&parent.file)?, key, parent, uses)? {
            let Use { file, key, clip: Some(Clip { place, window, is_lapping, .. }), .. } =
                &uses[index]
            else {
                continue;
            };
            goes[index] = window.start >= at && window.end <= at - length;
            if goes[index] && !ripples[next].emptied.contains(&item) {
                ripples[next].emptied.push(item);
            }
            if is_cut_short
                || at <= window.start
                || at >= window.end
                || *is_lapping
                || window.speed == 0.0
            {
                continue;
            }
            if window.speed < 0.0 {
                return Err(refuse(
                    format!("this clip plays `{}` backward", file.display()),
                    place,
                ));
            }
            let (at, length) =
                (window.child_time(at), length.max(at - window.end).scaled(window.speed));
            let known = ripples.entry(key.clone()).or_insert_with(|| ripple(file, at, length));
            agrees[index] = (known.at, known.length) == (at, length);
        }
        next += 1;
    }

    for (index, own) in uses.iter().enumerate() {
        let Some(clip) = &own.clip else { continue };
        let mut others = (0..).zip(uses).filter(|it| it.1.key == own.key);
        if let Some((_, other)) =
            agrees[index].then(|| others.clone().find(|it| !agrees[it.0])).flatten()
        {
            let user = other.clip.as_ref().map_or(format!("the director `{}`", other.path), |it| {
                format!("the clip at {}", it.place)
            });
            return Err(refuse(
                format!("the time falls within `{}`, which {user} plays too", own.file.display()),
                &clip.place,
            ));
        }
        if goes[index] && clip.restrains && others.all(|(at, it)| goes[at] || it.path != own.path) {
            let cause = format!("this clip would go, and `{}` would then play by itself", own.path);
            return Err(refuse(cause, &clip.place)
                .with_help("give that director `\"playing\": false` first"));
        }
    }
    Ok(ripples.into_values().collect())
}

/// Each clip that a ripple meets, with the index of each use that it is. The flag is for a clip that
/// has a `duration` and loses its end, which leaves its timeline as it is.
fn uses_met(
    timeline: &Document,
    key: &Path,
    ripple: &Ripple,
    uses: &[Use],
) -> Result<Vec<(ItemAt, usize, bool)>, Diagnostic> {
    let own = (0..)
        .zip(uses)
        .filter_map(|(index, it)| Some((index, it.clip.as_ref().filter(|it| it.parent == key)?)));
    let (indices, places): (Vec<usize>, Vec<_>) =
        own.map(|(index, it)| (index, Some(it.place.clone()))).unzip();
    let (written, mut met) = (pointers(&places), Vec::new());
    for clip in clips_met(timeline, ripple.at, ripple.length) {
        let (pointer, before) = (timeline.item_pointer(clip)?, met.len());
        let end = Timing::of(timeline.item(clip)?).and_then(|it| it.end);
        let is_cut_short = end.is_some_and(|end| end <= ripple.at - ripple.length);
        let is_it = |it: &str| {
            it.strip_prefix(&pointer).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let found = indices.iter().zip(&written).filter(|it| it.1.as_deref().is_some_and(is_it));
        met.extend(found.map(|it| (clip, *it.0, is_cut_short)));
        if met.len() == before && !is_cut_short {
            let message =
                format!("no scene tells what clip {} of track {} plays", clip.index, clip.track);
            let help =
                "give the folder that has its scene, and mend what `cueline check` finds there";
            return Err(Diagnostic::error(message).at(Place::file(&ripple.file)).with_help(help));
        }
    }
    Ok(met)
}

fn refuse(cause: String, clip: &Place) -> Diagnostic {
    let fault = Diagnostic::error(cause).with_outcome("nothing was changed").at(clip.clone());
    fault.with_help("split this clip there, so that the time falls between its parts; or give it a copy of the timeline")
}
