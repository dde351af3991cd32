//! The tracks of the timeline, as they are filled.

use std::collections::BTreeMap;

use serde_json::{Value, json};

/// A track's job. Those of one target lie in this order, which makes layers of the animations.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Lane {
    Screen,
    Camera,
    Lines,
    /// Lines that move no mouth.
    VoiceOver,
    Flow,
    Markers,
    Sounds,
    Presence,
    Idle,
    Clips,
    Gestures,
    Path,
    Look,
    Reach(&'static str),
    Face(String),
    Attach,
    Captions,
}

impl Lane {
    /// Its name, its track, and the field of that which lists its items.
    fn describe(&self) -> (&str, Value, &'static str) {
        let plain = |kind: &str| json!({ "type": kind });
        let property =
            |name: &str| json!({ "type": "property", "property": name, "after": "restore" });
        match self {
            Self::Screen => ("screen", plain("screen"), "scenes"),
            Self::Camera => ("camera", plain("camera"), "shots"),
            Self::Lines => ("lines", plain("dialogue"), "lines"),
            Self::VoiceOver => ("voice-over", plain("dialogue"), "lines"),
            Self::Flow => ("flow", plain("flow"), "items"),
            Self::Markers => ("markers", plain("signal"), "markers"),
            Self::Sounds => ("sounds", plain("audio"), "cues"),
            Self::Presence => ("presence", plain("activation"), "spans"),
            Self::Idle => ("idle", plain("animation"), "clips"),
            Self::Clips => ("clips", json!({ "type": "animation", "gap": "rest" }), "clips"),
            Self::Gestures => (
                "gestures",
                json!({ "type": "animation", "gap": "rest", "mask": ["spine"] }),
                "clips",
            ),
            Self::Path => ("path", plain("path"), "clips"),
            Self::Look => ("look", json!({ "type": "look", "limit": 90 }), "clips"),
            Self::Reach(limb) => (limb, json!({ "type": "reach", "limb": limb }), "clips"),
            Self::Face(morph) => (morph, property(&format!("morph.{morph}")), "keys"),
            Self::Attach => ("attach", plain("attach"), "keys"),
            Self::Captions => ("captions", property("text.content"), "keys"),
        }
    }
}

/// The items of each track, by its target and its lane.
#[derive(Default)]
pub struct Sheet(BTreeMap<(String, Lane), Vec<Value>>);

/// To the nearest hundredth, which is all that a person would type.
pub fn round(value: f64) -> f64 {
    (value * 100.0).round() / 100.0 + 0.0
}

pub fn number(value: f64) -> Value {
    Some(round(value))
        .filter(|it| it.fract() != 0.0)
        .map_or((round(value) as i64).into(), Value::from)
}

pub fn without_nulls(mut object: Value) -> Value {
    object.as_object_mut().into_iter().for_each(|it| it.retain(|_, it| !it.is_null()));
    object
}

impl Sheet {
    /// Fields of `item` that are null are left out.
    pub fn add(&mut self, target: &str, lane: Lane, item: Value) {
        let mut item = without_nulls(item);
        if let Some(fields) = item.as_object_mut() {
            for field in ["t", "start", "end", "duration"] {
                fields.entry(field).and_modify(|it| *it = number(it.as_f64().unwrap_or_default()));
            }
        }
        self.0.entry((target.to_owned(), lane)).or_default().push(item);
    }

    /// `speakers` are the targets whose mouths follow the lines.
    pub fn tracks(self, speakers: &Value) -> Value {
        let tracks = self.0.into_iter().map(|((target, lane), items)| {
            let (name, head, list) = lane.describe();
            let mut track =
                json!({ "id": format!("{target} {name}").trim_start(), "type": head["type"] });
            if !target.is_empty() {
                track["target"] = target.into();
            }
            head.as_object()
                .into_iter()
                .flatten()
                .for_each(|(field, it)| track[field] = it.clone());
            if lane == Lane::Lines {
                track["speakers"] = speakers.clone();
            }
            track[list] = items.into();
            track
        });
        tracks.collect()
    }
}
