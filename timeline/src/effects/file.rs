//! An effect's file is read three ways: as this, as a prefab of its layers, and as a timeline.

use std::path::{Path, PathBuf};

use cueline_engine::assets::{Asset, Fields, Handle, Json, Loader};
use cueline_engine::format::{self, Definitions, Header, Record, Schema};
use cueline_engine::particles::MAX_BURST;
use cueline_engine::properties::{Kind, Value};
use cueline_engine::scene::Prefab;
use cueline_engine::{Diagnostic, Time, World};
use serde_json::json;

use super::pace::Pace;
use crate::compile::format::TimelineFormat;
use crate::compile::{Timeline, TrackKind};

const PRESETS: [(&str, &str); 7] = [
    ("fire", include_str!("presets/fire.effect.json")),
    ("smoke", include_str!("presets/smoke.effect.json")),
    ("sparks", include_str!("presets/sparks.effect.json")),
    ("impact", include_str!("presets/impact.effect.json")),
    ("projectile", include_str!("presets/projectile.effect.json")),
    ("aura", include_str!("presets/aura.effect.json")),
    ("rune", include_str!("presets/rune.effect.json")),
];

/// The names of the effects that are built in.
pub fn preset_names() -> impl Iterator<Item = &'static str> {
    PRESETS.iter().map(|(name, _)| *name)
}

/// The text of a preset, as a `*.effect.json` file to start from.
pub fn preset_source(name: &str) -> Option<&'static str> {
    PRESETS.iter().find(|(other, _)| *other == name).map(|(_, text)| *text)
}

/// Loads the preset of that name, if there is one. Its file is only in memory.
pub(super) fn load_preset(
    world: &mut World,
    name: &str,
) -> Option<Result<Handle<EffectFile>, Diagnostic>> {
    preset_names().any(|other| other == name).then(|| world.load(preset_path(name)))
}

fn preset_path(name: &str) -> PathBuf {
    Path::new("/<presets>").join(format!("{name}{}", EffectFile::SUFFIX))
}

pub(super) fn install(world: &mut World) {
    world.add_group_file(EffectFile::SUFFIX, "layers");
    world.assets_mut().add_kind::<EffectFile>();
    for (name, text) in PRESETS {
        world.assets_mut().add_file(preset_path(name), text.as_bytes());
    }
}

/// A `*.effect.json` file, or a preset.
pub struct EffectFile {
    pub(super) layers: Handle<Prefab>,
    pub(super) timeline: Handle<Timeline>,
    pub(super) layer_names: Vec<String>,
    pub(super) loops: bool,
}

/// Layers such as emitters and sprites, and a timeline that drives them.
#[derive(Record)]
struct EffectFileFormat<'a> {
    /// Entities, with any component but `effect`.
    #[field(Schema(|_| format::list_of(json!({ "$ref": "#/$defs/Entity" }))))]
    layers: Json<'a>,
    /// Drives the layers, which are its targets. Without one, the effect lasts 5 seconds.
    _timeline: Option<EffectTimeline<'a>>,
    /// Repeats the timeline and the layers' bursts.
    #[field(lenient, default)]
    r#loop: bool,
}

/// The timeline of an effect.
#[derive(Record)]
struct EffectTimeline<'a> {
    #[field(flatten)]
    _header: Header,
    #[field(flatten)]
    _body: TimelineFormat<'a>,
}

impl Asset for EffectFile {
    const NOUN: &'static str = "effect";
    const SUFFIX: &'static str = ".effect.json";
    const RELOADS: bool = true;

    fn load(bytes: &[u8], loader: &mut Loader<'_>) -> Result<Self, Diagnostic> {
        if !loader.has_suffix(Self::SUFFIX) {
            return Err(Diagnostic::error("the name of an effect's file ends in `.effect.json`"));
        }
        loader.read_json(bytes, |fields, loader| {
            let EffectFileFormat { layers, r#loop, .. } = Record::from_fields(fields)?;
            let name_of = |layer: Json<'_>| {
                let (_, name) = layer.entries().ok()?.find(|(key, _)| *key == "name")?;
                name.as_str().map(str::to_owned)
            };
            Ok(Self {
                layer_names: layers.list()?.filter_map(name_of).collect(),
                loops: r#loop,
                layers: loader.read_also(),
                timeline: loader.read_also(),
            })
        })
    }

    fn describe(world: &World, definitions: &mut Definitions) -> serde_json::Value {
        world.describe_entities(definitions);
        EffectFileFormat::describe(definitions)
    }
}

/// The `timeline` of an effect's file, or an empty one.
pub(crate) fn load_timeline(bytes: &[u8], loader: &mut Loader<'_>) -> Result<Timeline, Diagnostic> {
    let read = |fields: &mut Fields<'_>, loader: &mut Loader<'_>| {
        let mut timeline = Timeline::read(fields, loader, Some(TrackKind::of::<Pace>(usize::MAX)))?;
        lift_bursts(&mut timeline);
        Ok(timeline)
    };
    let embedded = loader.read_json(bytes, |file, loader| {
        file.allow_any();
        Ok(file.lenient_with("timeline", |json| {
            json.object(|fields| {
                Header::from_fields(fields)?;
                read(fields, loader)
            })
        }))
    })?;
    embedded.map_or_else(|| loader.read_json(b"{}", read), Ok)
}

/// Takes the action off each `emitter.burst` marker that always fires, for its layer to keep as state.
fn lift_bursts(timeline: &mut Timeline) {
    let duration = timeline.duration();
    for point in &mut timeline.points {
        let track = &timeline.tracks[point.track as usize];
        let count = point
            .event
            .as_ref()
            .filter(|event| event.get("action").is_some_and(|it| it == "emitter.burst"))
            .and_then(|event| Value::parse(Kind::Integer, event.get("params")?.get("count")?))
            .and_then(|count| u32::try_from(count.to_json().as_i64()?).ok())
            .filter(|&count| count <= MAX_BURST);
        let is_certain = track.condition.is_none() && !track.muted && !point.once;
        if let Some(count) = count.filter(|_| is_certain && !track.target.starts_with('$')) {
            point.action = None;
            let time = point.time.clamp(Time::ZERO, duration);
            timeline.bursts.push((track.target.clone(), time, count));
        }
    }
}
