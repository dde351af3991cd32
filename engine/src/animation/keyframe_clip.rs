//! `*.anim.json` files, and the property that each of their tracks moves.

use std::sync::Arc;

use serde_json::json;

use super::keyframe_curve::{CurveKeys, KeyframeCurve};
use crate::assets::{Asset, Json, Loader};
use crate::format::{self, Definitions, Items, Record, Schema};
use crate::properties::{Property, Value};
use crate::{Diagnostic, Time, World};

/// A `*.anim.json` file: curves for fields of an entity and of those below it.
#[derive(Debug)]
pub struct KeyframeClip {
    duration: Time,
    channels: Vec<ClipChannel>,
}

/// One curve of a [`KeyframeClip`].
#[doc(hidden)]
#[derive(Debug)]
pub struct ClipChannel {
    path: Arc<str>,
    property: Property,
    curve: KeyframeCurve,
    scale: f64,
}

impl KeyframeClip {
    /// A clip that steps one property of the animator's own entity through some values.
    pub(super) fn of_steps(
        property: Property,
        steps: impl Iterator<Item = (Time, f64)>,
        duration: Time,
    ) -> Self {
        let curve = KeyframeCurve::of_steps(steps);
        let channel = ClipChannel { path: "".into(), property, curve, scale: 1.0 };
        Self { duration, channels: vec![channel] }
    }

    /// How long it lasts.
    pub fn duration(&self) -> Time {
        self.duration
    }

    /// Its curves. Those of one entity and field stand together.
    #[doc(hidden)]
    pub fn channels(&self) -> &[ClipChannel] {
        &self.channels
    }
}

impl ClipChannel {
    /// The path of names from the animator's entity to the one that it moves.
    pub fn path(&self) -> &str {
        &self.path
    }

    /// What it moves.
    pub fn property(&self) -> &Property {
        &self.property
    }

    /// Whether it picks among options, such as a sprite's frames. A fade then switches half way.
    pub fn is_choice(&self) -> bool {
        self.curve.is_choice()
    }

    /// Writes its part of `whole`, which is a value of the property's whole field.
    pub fn apply(&self, time: Time, whole: &mut Value) {
        self.property.change_within(whole, |part| self.curve.write(time, self.scale, part));
    }

    fn read(curve: CurveFormat<'_>, loader: &mut Loader<'_>) -> Result<Option<Self>, Diagnostic> {
        let CurveFormat { path, r#trait, field, keys, .. } = curve;
        let path =
            Vec::from_iter(path.split(['/', '\\']).filter(|name| !name.is_empty())).join("/");
        let (name, scale) = property_name(r#trait, field.read()?);
        let Some(curve) = KeyframeCurve::new(keys) else { return Ok(None) };
        let property = loader.world().property(&name).map_err(|fault| fault.at(field.place()))?;
        if let Some(kind) = property.kind().filter(|&kind| !curve.fits(kind)) {
            let wanted = kind.describe();
            let message =
                format!("`{name}` takes {wanted}, which this track's `type` does not give");
            return Err(field.fault(message));
        }
        Ok(Some(Self { path: path.into(), property, curve, scale }))
    }
}

/// The property that a track's `trait` and `field` mean, and what to multiply its keys by.
fn property_name(component: &str, field: &str) -> (String, f64) {
    if component.eq_ignore_ascii_case("transform") {
        match *field.to_ascii_lowercase().as_bytes() {
            [axis @ b'x'..=b'z'] => return (format!("transform.position.{}", axis as char), 1.0),
            [b's', axis @ b'x'..=b'z'] => {
                return (format!("transform.scale.{}", axis as char), 1.0);
            }
            [b'r', axis @ b'x'..=b'z'] => {
                return (format!("transform.euler.{}", axis as char), 1f64.to_degrees());
            }
            _ => {}
        }
    }
    (format!("{component}.{field}"), 1.0)
}

impl Asset for KeyframeClip {
    const NOUN: &'static str = "clip";
    const SUFFIX: &'static str = ".anim.json";
    const RELOADS: bool = true;

    fn load(bytes: &[u8], loader: &mut Loader<'_>) -> Result<Self, Diagnostic> {
        loader.read_json(bytes, |fields, loader| {
            let ClipFormat { duration: written, tracks, deform_tracks, .. } =
                Record::from_fields(fields)?;
            if let Some(deform) =
                deform_tracks.filter(|it| it.list().map_or(true, |it| it.len() > 0))
            {
                deform.report(deform.fault("`deformTracks` are not played"));
            }
            let channels = tracks.read(|curve, _| ClipChannel::read(curve, loader));
            let mut channels: Vec<_> = channels.into_iter().flatten().collect();
            channels.sort_by_key(|channel| (channel.path.clone(), channel.property.id()));
            let last_key = channels.iter().map(|channel| channel.curve.last_time()).max();
            let duration = written.or(last_key.filter(|&time| time > Time::ZERO));
            Ok(Self { duration: duration.unwrap_or(Time::SECOND), channels })
        })
    }

    fn describe(_: &World, definitions: &mut Definitions) -> serde_json::Value {
        ClipFormat::describe(definitions)
    }
}

/// A keyframe clip: curves that an animator plays.
#[derive(Record)]
#[record(lenient)]
struct ClipFormat<'a> {
    /// Its length in seconds. Without it, it ends at its last key.
    #[field(format::LENGTH)]
    duration: Option<Time>,
    /// For tools. Playback ignores it.
    _frame_rate: Option<f64>,
    /// Has no effect: the track's clip or the animator's entry decides looping.
    _loop: Option<bool>,
    /// One curve for each field that it moves.
    tracks: Items<'a, CurveFormat<'a>>,
    /// These are not played.
    #[field(Schema(|_| json!({ "type": "array" })))]
    deform_tracks: Option<Json<'a>>,
}

/// The keys of one field.
#[derive(Record)]
struct CurveFormat<'a> {
    /// Identifies it to tools.
    _id: Option<String>,
    /// The entity to move, from the animator's.
    #[field(format::TARGET, default)]
    path: &'a str,
    /// The first part of the property's name.
    #[field(Schema(|_| examples(&["Transform", "values", "light", "material", "sprite"])))]
    r#trait: &'a str,
    /// The rest of the property's name. A transform's `rx`, `ry` and `rz` are in radians.
    #[field(Schema(|_| examples(&["x", "y", "z", "rx", "ry", "rz", "sx", "sy", "sz"])))]
    field: Json<'a>,
    #[field(flatten)]
    keys: CurveKeys<'a>,
}

fn examples(words: &[&str]) -> serde_json::Value {
    json!({ "type": "string", "examples": words })
}
