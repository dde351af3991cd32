//! A timeline as Epok saves it, with ticks turned into seconds.

use std::collections::BTreeMap;

use cueline_engine::Diagnostic;
use cueline_engine::assets::{Fields, Json};
use serde_json::Value;

use super::curve::Curve;
use super::{check_version, ticks_to_seconds};
use crate::names::Names;

pub(super) struct Asset<'a> {
    pub name: &'a str,
    pub duration: f64,
    pub repeats: bool,
    pub slots: Vec<Slot<'a>>,
    pub tracks: Vec<Track<'a>>,
    pub events: Vec<EventTrack<'a>>,
    /// In the order in which they fire.
    pub markers: Vec<(f64, &'a str)>,
    slot_indices: BTreeMap<&'a str, usize>,
}

pub(super) struct Slot<'a> {
    pub json: Json<'a>,
    /// Fit for an entity, and unlike any other slot's.
    pub name: String,
    pub is_required: bool,
}

pub(super) struct Track<'a> {
    pub json: Json<'a>,
    pub name: &'a str,
    pub slot: usize,
    /// An id from the game's reflection.
    pub property: &'a str,
    pub priority: i32,
    pub is_additive: bool,
    pub restores: bool,
    pub curve: Curve,
}

pub(super) struct EventTrack<'a> {
    pub json: Json<'a>,
    pub name: &'a str,
    pub slot: usize,
    /// An id from the game's reflection.
    pub function: &'a str,
    pub calls: Vec<Call<'a>>,
}

pub(super) struct Call<'a> {
    id: &'a str,
    pub time: f64,
    pub arguments: Vec<(&'a str, Argument)>,
}

pub(super) enum Argument {
    Literal(Value),
    Slot(usize),
}

impl<'a> Asset<'a> {
    pub fn read(file: &mut Fields<'a>) -> Result<Self, Diagnostic> {
        check_version(file, 3)?;
        // `layout` places the nodes of Epok's own editor.
        file.allow(&["id", "layout"]);
        file.word("timebase", &[("q12_seconds", ())])?;
        let ticks: Json<'_> = file.need("duration_ticks")?;
        let duration = Some(ticks_to_seconds(ticks.read()?)).filter(|&duration| duration > 0.0);
        let mut asset = Self {
            name: file.lenient("name").unwrap_or("Timeline"),
            duration: duration.ok_or_else(|| ticks.expected("a count of ticks above 0"))?,
            repeats: file.word("loop_mode", &[("once", false), ("repeat", true)])?,
            slots: Vec::new(),
            tracks: Vec::new(),
            events: Vec::new(),
            markers: Vec::new(),
            slot_indices: BTreeMap::new(),
        };
        let mut names = Names::default();
        asset.slots = file.items("slots", |slot| {
            slot.allow(&["target"]);
            let (id, name) = (slot.need("id")?, slot.get_or("name", "Slot")?);
            let is_required = slot.get_or("required", false)?;
            if asset.slot_indices.contains_key(id) {
                return Err(slot.whole().fault(format!("an earlier slot has the id `{id}`")));
            }
            asset.slot_indices.insert(id, asset.slot_indices.len());
            Ok(Slot { json: slot.whole(), name: names.entity(name), is_required })
        });
        asset.tracks = file.items("tracks", |track| asset.read_track(track));
        // The order in which they stack.
        asset.tracks.sort_by_key(|track| (track.priority, track.is_additive));
        asset.events = file.items("events", |track| asset.read_events(track));
        let mut markers = file.items("markers", |marker| {
            let name = read_name(marker, "Marker")?;
            Ok((asset.read_time(marker)?, marker.get_or("id", "")?, name))
        });
        markers.sort_by(|one, other| one.0.total_cmp(&other.0).then(one.1.cmp(other.1)));
        asset.markers = markers.into_iter().map(|(time, _, name)| (time, name)).collect();
        Ok(asset)
    }

    /// The index of the slot that `item` names.
    pub fn read_slot(&self, item: &mut Fields<'a>) -> Result<usize, Diagnostic> {
        let json: Json<'_> = item.need("slot")?;
        let id: &str = json.read()?;
        let index = self.slot_indices.get(id).copied();
        index.ok_or_else(|| json.fault(format!("no slot has the id `{id}`")))
    }

    fn read_time(&self, item: &mut Fields<'a>) -> Result<f64, Diagnostic> {
        let tick: Json<'_> = item.need("tick")?;
        let time = Some(ticks_to_seconds(tick.read()?));
        time.filter(|time| (0.0..=self.duration).contains(time))
            .ok_or_else(|| tick.expected("a tick from 0 to `duration_ticks`"))
    }

    fn read_track(&self, track: &mut Fields<'a>) -> Result<Track<'a>, Diagnostic> {
        track.allow(&["id"]);
        Ok(Track {
            json: track.whole(),
            name: read_name(track, "Track")?,
            slot: self.read_slot(track)?,
            property: track.need("property")?,
            priority: track.get_or("priority", 0)?,
            is_additive: track.word("blend", &[("absolute", false), ("additive", true)])?,
            restores: track
                .word("restore", &[("leave_final", false), ("restore_initial", true)])?,
            curve: Curve::read(track, self.duration)?,
        })
    }

    fn read_events(&self, track: &mut Fields<'a>) -> Result<EventTrack<'a>, Diagnostic> {
        track.allow(&["id"]);
        let (name, slot) = (read_name(track, "Event")?, self.read_slot(track)?);
        let function = track.need("function")?;
        let mut calls = track.items("keys", |key| {
            let written = key.json("arguments").map(Json::entries).transpose()?;
            let arguments = written.into_iter().flatten().map(|(name, json)| {
                Ok((name, json.object(|argument| self.read_argument(argument))?))
            });
            let arguments = arguments.collect::<Result<_, Diagnostic>>()?;
            Ok(Call { id: key.get_or("id", "")?, time: self.read_time(key)?, arguments })
        });
        calls.sort_by(|one, other| one.time.total_cmp(&other.time).then(one.id.cmp(other.id)));
        Ok(EventTrack { json: track.whole(), name, slot, function, calls })
    }

    fn read_argument(&self, argument: &mut Fields<'a>) -> Result<Argument, Diagnostic> {
        argument.allow(&["value_type"]);
        if argument.word("kind", &[("literal", false), ("slot", true)])? {
            return self.read_slot(argument).map(Argument::Slot);
        }
        Ok(Argument::Literal(argument.get_or("value", Value::Null)?))
    }
}

fn read_name<'a>(item: &mut Fields<'a>, fallback: &'a str) -> Result<&'a str, Diagnostic> {
    Ok(item.get("name")?.filter(|name: &&str| !name.is_empty()).unwrap_or(fallback))
}
