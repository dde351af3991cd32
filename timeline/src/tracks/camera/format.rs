//! How files and builders write `camera` tracks.

use std::ops::Range;
use std::sync::Arc;

use cueline_engine::Time;
use cueline_engine::animation::Ease;
use cueline_engine::assets::Json;
use cueline_engine::format::{self, Codec, Custom, Items, Record, Schema, TARGET};
use cueline_engine::glam::{Quat, Vec2, Vec3};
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
    /// Blends from another rig by position and point, in straight lines, and not round their subject.
    #[field(default)]
    pub straight: bool,
    /// Says that it breaks the rules of editing on purpose, so that a check gives no advice on it.
    #[field(default)]
    #[set(deliberate = true)]
    pub deliberate: bool,
    /// Jolts the view.
    pub shake: Option<ShakeFormat<'a>>,
}

/// A camera in the director's space. It has at most one of `position`, `dolly`, `follow` and `frame`.
#[derive(Record)]
#[record(builder = Rig, schema = { "not": { "anyOf": [
    { "required": ["position", "dolly"] }, { "required": ["position", "follow"] },
    { "required": ["dolly", "follow"] }, { "required": ["lookAt", "rotation"] },
    { "required": ["frame", "position"] }, { "required": ["frame", "dolly"] },
    { "required": ["frame", "follow"] }, { "required": ["fov", "lens"] },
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
    #[field(flatten)]
    pub settings: Settings,
    /// Degrees a second that a framed shot goes round its subject.
    #[field(default)]
    #[set(f64)]
    pub orbit: f32,
    /// How much it drifts, as if held in the hand. 1 is a steady operator.
    #[field(format::AMOUNT, default)]
    #[set(f64)]
    pub handheld: f32,
    /// Another seed gives another drift.
    #[field(default)]
    #[set(u32)]
    pub seed: u32,
    /// The strength of a key light that follows a framed subject. 1 is usual.
    #[field(format::AMOUNT, default)]
    #[set(f64)]
    pub key_light: f32,
    /// The strength of a rim light that does.
    #[field(format::AMOUNT, default)]
    #[set(f64)]
    pub rim_light: f32,
    /// Shapes a dolly's run, and the way to a first key.
    #[field(default)]
    #[set(Ease)]
    pub ease: Ease,
    /// Changes over the timeline's time.
    pub keys: Items<'a, RigKey>,
}

/// What both a rig and its keys can set.
#[derive(Record)]
pub(super) struct Settings {
    /// What it frames: a character, a joint, any other entity, or a list of them.
    #[field(SUBJECTS)]
    pub frame: Option<Vec<Arc<str>>>,
    /// The character whose shoulder it looks past.
    #[field(TARGET)]
    pub over: Option<Arc<str>>,
    /// For a single: the character that its subject speaks to, who is left out of the picture.
    #[field(TARGET)]
    pub toward: Option<Arc<str>>,
    /// Which side of the picture the subject has in a shot of two, and so which side of their line it is on.
    #[field([("left", 1.0), ("right", -1.0)])]
    pub side: Option<f32>,
    /// How much of the subject shows.
    #[field(SIZES)]
    pub size: Option<f32>,
    /// Where the subject's eyes sit, from 0 to 1 across and down the picture.
    #[field(SCREEN)]
    pub screen: Option<Vec2>,
    /// Degrees round the subject, toward its left.
    pub angle: Option<f32>,
    /// Degrees above the subject.
    #[field(-90.0..=90.0)]
    pub height: Option<f32>,
    /// Degrees by which it leans, anticlockwise.
    pub roll: Option<f32>,
    /// Its vertical field of view in degrees. Without it, 50, or 27 with `frame`.
    #[field(Camera::FOV)]
    pub fov: Option<f32>,
    /// Its focal length in millimetres on a 36 × 24 sensor, in place of `fov`.
    #[field(1.0..=1300.0)]
    pub lens: Option<f32>,
    /// Its aperture, for a depth of field. The lower, the shallower.
    #[field(0.1..=128.0)]
    pub f_stop: Option<f32>,
    /// What is sharp: a target, or a distance in metres. Without it, the subject.
    #[field(FOCUS)]
    pub focus: Option<Focus>,
}

pub(super) const SIZES: [(&str, f32); 5] =
    [("extremeClose", 0.0), ("close", 1.0), ("medium", 2.0), ("full", 3.0), ("wide", 4.0)];

#[derive(Clone)]
pub(super) enum Focus {
    Distance(f32),
    Target(Arc<str>),
}

const FOCUS: Custom<Focus> = Custom {
    read: |json| match json.read::<f32>() {
        Ok(_) => format::POSITIVE.read(json).map(Focus::Distance),
        Err(_) => json.read().map(Focus::Target),
    },
    schema: |all| json!({ "anyOf": [TARGET.0(all), format::POSITIVE.schema(all)] }),
    write: |_| None,
};

const SUBJECTS: Custom<Vec<Arc<str>>> = Custom {
    read: |json| match json.as_str() {
        Some(target) => Ok(vec![target.into()]),
        None => json.read_if("a target, or a list of them", |list: &Vec<_>| !list.is_empty()),
    },
    schema: |all| json!({ "anyOf": [TARGET.0(all), { "type": "array", "items": TARGET.0(all), "minItems": 1 }] }),
    write: |_| None,
};

const SCREEN: Custom<Vec2> = Custom {
    read: |json| {
        json.read_if("two numbers", |it: &Vec<f32>| it.len() == 2).map(|it| Vec2::from_slice(&it))
    },
    schema: |_| json!({ "type": "array", "items": { "type": "number" }, "minItems": 2, "maxItems": 2 }),
    write: |_| None,
};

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
    #[field(flatten)]
    pub settings: Settings,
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

    /// One that frames a target at a size such as `close`. Set `over` and the like with `field`.
    pub fn framing(target: &str, size: &str) -> Self {
        Self(Object::default().set("frame", target).set("size", size))
    }

    /// Sets its vertical field of view in degrees.
    pub fn fov(self, degrees: f64) -> Self {
        self.field("fov", degrees)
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
