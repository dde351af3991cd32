//! How files and builders write `camera` tracks.

use std::ops::Range;
use std::sync::Arc;

use cueline_engine::Time;
use cueline_engine::animation::Ease;
use cueline_engine::assets::Json;
use cueline_engine::format::{self, Custom, Items, Record, Schema, TARGET};
use cueline_engine::glam::{Quat, Vec3};
use cueline_engine::scene::Camera;
use serde_json::json;

use super::shake::ShakeFormat;
use crate::compile::format::{Instant, Stretch};
use crate::object::Object;
use crate::tracks::blend::Blend;

/// Chooses the view, shot by shot.
#[derive(Record)]
#[record(builder = CameraTrack, track = super::KIND)]
#[record(schema = { "x-color": "#d66868", "x-first": { "start": 0, "end": 2, "camera": {} } })]
pub(super) struct CameraTrackFormat<'a> {
    /// Its shots. Of those that overlap, the one that starts later shows.
    #[add(shot: Shot)]
    pub shots: Items<'a, ShotFormat<'a>>,
}

/// One view, for a time.
#[derive(Record)]
#[record(builder = Shot, lenient)]
pub(super) struct ShotFormat<'a> {
    #[field(flatten)]
    pub during: Stretch,
    /// The entity to look through, or a rig.
    #[field(Schema(|all| json!({ "anyOf": [TARGET.0(all), format::schema_of::<RigFormat<'_>>(all)] })))]
    pub camera: Json<'a>,
    /// The way from what showed before. Without it, a cut.
    #[field(default)]
    pub blend: Blend,
    /// The way back, when no later shot takes over.
    #[field(default)]
    pub blend_out: Blend,
    /// Jolts the view.
    pub shake: Option<ShakeFormat<'a>>,
}

/// A camera in the director's space. It has at most one of `position`, `dolly` and `follow`.
#[derive(Record)]
#[record(builder = Rig, schema = { "not": { "anyOf": [
    { "required": ["position", "dolly"] }, { "required": ["position", "follow"] },
    { "required": ["dolly", "follow"] }, { "required": ["lookAt", "rotation"] },
] } })]
pub(super) struct RigFormat<'a> {
    /// Where it stands.
    pub position: Option<Vec3>,
    /// A curve that it runs along once in the shot.
    pub dolly: Option<Dolly>,
    /// What it keeps near.
    pub follow: Option<TetherFormat>,
    /// What it looks at. Without it, what it follows, or ahead on a dolly.
    #[field(AIM)]
    #[set(looking_at: Vec3)]
    #[set(watching: &str)]
    pub look_at: Option<Json<'a>>,
    /// Which way it faces, in place of `lookAt`.
    pub rotation: Option<Quat>,
    /// Its vertical field of view in degrees.
    #[field(Camera::FOV, default = Camera::default().fov)]
    #[set(f64)]
    pub fov: f32,
    /// Shapes a dolly's run, and the way to a first key.
    #[field(default)]
    #[set(Ease)]
    pub ease: Ease,
    /// Changes over the timeline's time.
    pub keys: Items<'a, RigKey>,
}

const AIM: Schema = Schema(
    |all| json!({ "anyOf": [format::schema_of::<Vec3>(all), format::schema_of::<TetherFormat>(all)] }),
);

/// A Catmull-Rom curve, run at an even speed.
#[derive(Record)]
pub(super) struct Dolly {
    /// The points that it passes through.
    #[field(POINTS)]
    pub points: Vec<Vec3>,
    /// Whether it returns to its first point.
    #[field(default)]
    pub closed: bool,
    /// At 0.5 the curve is centripetal. Any other scales its tangents.
    #[field(format::SHARE, default = 0.5)]
    pub tension: f64,
}

const POINTS: Custom<Vec<Vec3>> = Custom {
    read: |json| json.read_if("two points or more", |points: &Vec<_>| points.len() > 1),
    schema: |all| json!({ "type": "array", "items": format::schema_of::<Vec3>(all), "minItems": 2 }),
    write: |_| None,
};

/// A point that moves with an entity.
#[derive(Record)]
#[record(short = "target")]
pub(super) struct TetherFormat {
    /// The entity.
    #[field(TARGET)]
    pub target: Arc<str>,
    /// From the entity. Without it, `[0, 3, 8]` in `follow` and nothing in `lookAt`.
    pub offset: Option<Vec3>,
    /// Seconds by which it trails.
    #[field(format::LENGTH, default)]
    pub damping: Time,
}

/// Some of a rig's settings at one time.
#[derive(Record)]
pub(super) struct RigKey {
    #[field(flatten)]
    pub at: Instant,
    /// Where it stands.
    pub position: Option<Vec3>,
    /// The point that it looks at.
    pub look_at: Option<Vec3>,
    /// Its vertical field of view in degrees.
    #[field(Camera::FOV)]
    pub fov: Option<f32>,
    /// The way from this key to the next.
    #[field(default)]
    pub ease: Ease,
}

impl CameraTrack {
    /// An empty track.
    pub fn new() -> Self {
        Self::default()
    }
}

impl Shot {
    /// A shot through the entity that `target` names.
    pub fn new(range: Range<f64>, target: &str) -> Self {
        Self(Object::during(range).with("camera", target))
    }

    /// A shot through a rig.
    pub fn with_rig(range: Range<f64>, rig: Rig) -> Self {
        Self(Object::during(range).set("camera", rig))
    }

    /// Blends into it from what showed before.
    pub fn blend(self, duration: f64, ease: Ease) -> Self {
        Self(self.0.set("blend", Blend::object(duration, ease)))
    }

    /// Blends from its end back to the game's own view.
    pub fn blend_out(self, duration: f64, ease: Ease) -> Self {
        Self(self.0.set("blendOut", Blend::object(duration, ease)))
    }
}

impl Rig {
    /// One that stands at `position`.
    pub fn at(position: Vec3) -> Self {
        Self(Object::default().with("position", position))
    }

    /// One that runs through `points` at an even speed.
    pub fn dolly(points: &[Vec3]) -> Self {
        Self(Object::default().set("dolly", Object::default().with("points", points)))
    }

    /// One that keeps at `offset` from a target, trailing it by `damping` seconds.
    pub fn following(target: &str, offset: Vec3, damping: f64) -> Self {
        let tether = Object::default().with("target", target).with("offset", offset);
        Self(Object::default().set("follow", tether.set("damping", damping)))
    }
}
