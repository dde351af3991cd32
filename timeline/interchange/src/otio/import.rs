//! An edit as a timeline, and each composition nested in it as another.

mod item;
mod sheet;
mod shots;

use std::collections::BTreeSet;

use cueline_engine::assets::Json;
use cueline_engine::time::FrameRate;
use cueline_engine::{Diagnostic, Time};
use serde_json::{Value, json};

use self::item::{Item, Kind, own_field, read_time, schema};
use self::sheet::{Sheet, View};
use self::shots::{Cameras, Shot};
use super::{OWN_METADATA, START_VALUE, media_start_value, url};
use crate::Import;
use crate::lookup::{elements, field};
use crate::names::Names;
use crate::stage::Stage;

pub(super) fn convert(root: Json<'_>, import: &mut Import) -> Result<(), Diagnostic> {
    let edit = first_edit(root)?;
    let is_timeline = schema(edit) == "Timeline";
    let tracks = if is_timeline { field(edit, "tracks") } else { Some(edit) };
    let top = Item::read(tracks.ok_or_else(|| edit.fault("`tracks` is missing"))?, 0)?;
    let start = field(edit, "global_start_time").map(read_time).transpose()?;
    let start = start.map(|(time, _)| time).filter(|&time| time != Time::ZERO);
    if let Some(json) = first_metadata(edit) {
        let fault = json.fault("the metadata of other tools, here and further on, has no place");
        json.report(fault.with_outcome("it is left out"));
    }
    let rate = top.rate().and_then(FrameRate::from_fps).unwrap_or(FrameRate::THIRTY);
    let name = field(edit, "name").and_then(Json::as_str).filter(|name| !name.is_empty());
    let name = name.map_or_else(|| import.stem(), str::to_owned);
    let mut names = Names::default();
    names.entity(&name);
    let mut converter = Converter {
        import,
        stage: Stage::new(),
        cameras: Cameras::default(),
        names,
        rate,
        cues: 0,
    };
    let mut sheet = Sheet::default();
    let view = View {
        shift: Time::ZERO,
        end: top.used.length,
        timecode: None,
        is_audio: false,
        is_muted: false,
    };
    if top.kind == Kind::Stack && top.speed == 1.0 {
        converter.add_contents(&top, view.within(&top), &mut sheet);
    } else {
        converter.add_layer(&top, view, &mut sheet);
    }
    if let Some(start) =
        start.or_else(|| top.children.iter().chain([&top]).find_map(Item::timecode))
    {
        converter.stage.root()["values"][START_VALUE] = start.as_seconds().into();
    }
    converter.cameras.finish(&mut converter.stage);
    converter.stage.finish(&sheet.finish(&name, top.used.length, rate), converter.import);
    Ok(())
}

/// A collection, such as an editor's bin, may hold several.
fn first_edit(root: Json<'_>) -> Result<Json<'_>, Diagnostic> {
    fn edits<'a>(json: Json<'a>, found: &mut Vec<Json<'a>>) {
        match schema(json) {
            "SerializableCollection" | "SerializeableCollection" => {
                elements(json, "children").for_each(|child| edits(child, found));
            }
            _ => found.push(json),
        }
    }
    let mut found = Vec::new();
    edits(root, &mut found);
    found.sort_by_key(|&json| schema(json) != "Timeline");
    for other in found.iter().skip(1) {
        other.report(
            other
                .fault("only the first timeline of a collection is imported")
                .with_outcome("this is left out"),
        );
    }
    found.first().copied().ok_or_else(|| root.fault("the collection is empty"))
}

fn first_metadata(json: Json<'_>) -> Option<Json<'_>> {
    let is_foreign = |data: &Json<'_>| {
        data.entries().is_ok_and(|mut all| all.any(|(key, _)| key != OWN_METADATA))
    };
    let below = field(json, "tracks").into_iter().chain(elements(json, "children"));
    field(json, "metadata")
        .filter(is_foreign)
        .or_else(|| below.into_iter().find_map(first_metadata))
}

struct Converter<'a, 'i> {
    import: &'i mut Import,
    stage: Stage,
    cameras: Cameras<'a>,
    /// Of timelines. They share one director, and the journal tells them apart by name.
    names: Names,
    rate: FrameRate,
    cues: usize,
}

/// The part of an item that is used.
#[derive(Clone, Copy)]
struct Placed {
    start: Time,
    end: Time,
    /// The item's own time at `start`.
    clip_in: Time,
}

impl<'a> Converter<'a, '_> {
    /// Adds the markers and the children of a track or a stack.
    fn add_contents(&mut self, item: &Item<'a>, view: View, sheet: &mut Sheet) {
        sheet.add_markers(item, view, |time| Some(time + view.shift).filter(|&it| it <= view.end));
        match item.kind {
            Kind::Track => self.add_row(item.name, &item.children, view, sheet),
            _ => item.children.iter().for_each(|child| self.add_layer(child, view, sheet)),
        }
    }

    /// Adds one child of a stack.
    fn add_layer(&mut self, item: &Item<'a>, view: View, sheet: &mut Sheet) {
        if item.kind == Kind::Track && item.speed == 1.0 {
            self.add_contents(item, view.within(item), sheet);
        } else {
            self.add_row("", std::slice::from_ref(item), view, sheet);
        }
    }

    /// Adds items that follow one another.
    fn add_row(&mut self, name: &str, items: &[Item<'a>], view: View, sheet: &mut Sheet) {
        let (mut shots, mut cues, mut nests) = (Vec::<Shot>::new(), Vec::new(), Vec::new());
        let (mut cursor, mut follows_clip) = (view.shift, false);
        let mut transition = None;
        for item in items {
            if let Kind::Transition { before, after } = item.kind {
                transition = Some((item, before, after));
                continue;
            }
            self.note_media(item);
            let placed = place(item, cursor, view);
            let at = |time: Time| {
                let elapsed = (time - item.used.start).divided(item.speed);
                (Time::ZERO..=item.used.length).contains(&elapsed).then_some(cursor + elapsed)
            };
            if !matches!(item.kind, Kind::Track | Kind::Stack) || placed.is_none() {
                sheet.add_markers(item, view, at);
            }
            cursor += item.used.length;
            match (item.kind, placed) {
                (Kind::Clip, Some(placed)) if view.is_audio => cues.push(self.cue(item, placed)),
                (Kind::Clip, Some(Placed { start, end, clip_in })) => {
                    if item.speed != 1.0 {
                        item.report(
                            "is retimed, and a shot has no speed",
                            "only its times are kept",
                        );
                    }
                    shots.push(self.cameras.shoot(item, [start, end], clip_in, &mut self.stage));
                }
                (Kind::Track | Kind::Stack, Some(placed)) => {
                    nests.push(self.nest(item, placed, view))
                }
                _ => {}
            }
            if let Some(placed) = placed.filter(|_| !view.is_audio && !view.is_muted) {
                sheet.cover(item, placed.start..placed.end);
            }
            let is_clip = item.kind == Kind::Clip && placed.is_some();
            if let Some(transition) = transition.take() {
                join(transition, [follows_clip, is_clip], &mut shots, &mut cues);
            }
            follows_clip = is_clip;
        }
        if let Some(transition) = transition {
            join(transition, [follows_clip, false], &mut shots, &mut cues);
        }
        let mut none = BTreeSet::new();
        let beneath = if view.is_muted { &mut none } else { &mut sheet.shot_starts };
        let shots = shots::write(&shots, beneath);
        sheet.add_track(name, view, ("camera", "shots"), shots);
        sheet.add_track(name, view, ("audio", "cues"), cues);
        sheet.add_track(name, view, ("control", "clips"), nests);
    }

    /// Footage is never read here, but a render of the edit must not replace it.
    fn note_media(&mut self, clip: &Item<'_>) {
        let folder = self.import.source().with_file_name("");
        for path in clip.url.and_then(Json::as_str).map(url::to_paths).unwrap_or_default() {
            let name = path.rsplit('/').next().unwrap_or_default();
            self.import.consulted.extend([folder.join(name), folder.join(&path)]);
        }
    }

    fn cue(&mut self, clip: &Item<'a>, placed: Placed) -> Value {
        let at = clip.url.unwrap_or(clip.json);
        let paths =
            clip.url.and_then(Json::as_str).map_or(vec![clip.name.to_owned()], url::to_paths);
        // An edit often comes from another machine, with its sounds beside it.
        let names = || paths.iter().filter_map(|path| path.rsplit('/').next());
        let mut spellings = paths.iter().map(String::as_str).chain(names());
        let found = spellings.find(|it| self.import.find_sound(it, at).is_some());
        let written = found.or(names().next()).unwrap_or_default();
        let mut cue = json!({
            "t": placed.start.as_seconds(),
            "clip": self.import.sound(written, at),
            "duration": (placed.end - placed.start).as_seconds(),
        });
        if placed.clip_in > clip.available.start {
            cue["clipIn"] = (placed.clip_in - clip.available.start).as_seconds().into();
        }
        self.cues += 1;
        let media_start = clip.available.start.min(placed.clip_in);
        if media_start != Time::ZERO {
            let id = format!("cue{}", self.cues);
            self.stage.root()["values"][media_start_value(&id)] = media_start.as_seconds().into();
            cue["id"] = id.into();
        }
        if clip.speed <= 0.0 {
            clip.report("is frozen or reversed, as a sound here cannot be", "it plays forward");
        } else if clip.speed != 1.0 {
            cue["pitch"] = clip.speed.into();
        }
        for key in ["bus", "volume", "loop"] {
            own_field(clip.json, key).into_iter().for_each(|json| cue[key] = json.to_value());
        }
        cue
    }

    /// A sub-director clip, and the timeline that it plays.
    fn nest(&mut self, item: &Item<'a>, placed: Placed, outer: View) -> Value {
        // A child cannot be played before its 0, so its contents move later instead.
        let lead = (-placed.clip_in).max(Time::ZERO);
        let duration = item.available.length + lead;
        let is_audio = item.is_audio.unwrap_or(outer.is_audio);
        let view = View { shift: lead, end: duration, timecode: None, is_audio, is_muted: false };
        let mut sheet = Sheet::default();
        self.add_contents(item, view, &mut sheet);
        let name = &self.names.entity(if item.name.is_empty() { "Nested" } else { item.name });
        let timeline =
            self.import.add(name, ".timeline.json", &sheet.finish(name, duration, self.rate));
        let mut clip = json!({ "start": placed.start.as_seconds(), "duration": (placed.end - placed.start).as_seconds(),
                               "subdirector": true, "timeline": timeline });
        if placed.clip_in > Time::ZERO {
            clip["clipIn"] = placed.clip_in.as_seconds().into();
        }
        if item.speed != 1.0 {
            clip["speed"] = item.speed.into();
        }
        clip
    }
}

/// What is left of an item that starts at `cursor`. The loss of all of it is reported.
fn place(item: &Item<'_>, cursor: Time, view: View) -> Option<Placed> {
    let (start, end) = (cursor.max(Time::ZERO), (cursor + item.used.length).min(view.end));
    let why = match item.kind {
        Kind::Gap => return None,
        _ if !item.is_enabled => "is disabled",
        _ if item.used.length == Time::ZERO => "has no length",
        _ if start >= end => "is trimmed away",
        _ => {
            return Some(Placed {
                start,
                end,
                clip_in: item.used.start + (start - cursor).scaled(item.speed),
            });
        }
    };
    item.report(why, "it is left out");
    None
}

/// Applies a transition to the last shots or cues of a row, given which of its sides are clips.
fn join(
    (item, before, after): (&Item<'_>, Time, Time),
    sides: [bool; 2],
    shots: &mut [Shot],
    cues: &mut [Value],
) {
    let kind = field(item.json, "transition_type").and_then(Json::as_str);
    if kind.is_some_and(|kind| kind != "SMPTE_Dissolve") {
        item.report("is not a dissolve", "it is taken for one");
    }
    let is_moved = before > Time::ZERO && sides[0] != sides[1] && !shots.is_empty();
    if is_moved {
        item.report("has a clip on one side only", "its blend begins at the cut");
    }
    let fade = |cue: &mut Value, key: &str, length: Time| {
        if length > Time::ZERO {
            cue[key] = length.as_seconds().into();
        }
    };
    match (sides, shots, cues) {
        ([true, true], [.., from, to], _) => {
            let start = (to.start - before).max(from.start);
            (to.blend, to.start) = (to.start - start + after, start);
        }
        ([false, true], [.., to], _) => to.blend = before + after,
        ([true, false], [.., from], _) => from.blend_out = before + after,
        ([true, true], _, [.., from, to]) => {
            item.report(
                "is a crossfade of sounds",
                "one fades out before the cut, and one in after it",
            );
            fade(from, "fadeOut", before);
            fade(to, "fadeIn", after);
        }
        ([false, true], _, [.., to]) => fade(to, "fadeIn", before + after),
        ([true, false], _, [.., from]) => fade(from, "fadeOut", before + after),
        _ => item.report("has no clip beside it", "it is a cut"),
    }
}
