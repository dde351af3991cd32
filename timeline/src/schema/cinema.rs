//! The camera track and the screen track.

use schemars::JsonSchema;

use super::tracks::{EveryTrack, Instant, Range};
use super::values::*;

words! {
    Pattern = Cut | Fade | Wipe | Radial | Noise | Cells;
}

/// Chooses the view, shot by shot.
#[derive(JsonSchema)]
pub(super) struct CameraTrack {
    #[schemars(extend("const" = "camera"))]
    r#type: String,
    #[schemars(flatten)]
    common: EveryTrack,
    /// Its shots. Of those that overlap, the one that starts later shows.
    shots: Option<Vec<Shot>>,
}

/// One view, for a time.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
struct Shot {
    #[schemars(flatten)]
    range: Range,
    /// The entity to look through, or a rig.
    camera: ShotCamera,
    /// The way from what showed before. Without it, a cut.
    blend: Option<ShotBlend>,
    /// The way back, when no later shot takes over.
    blend_out: Option<ShotBlend>,
    /// Jolts the view.
    shake: Option<Shake>,
}

/// A target or a rig.
#[derive(JsonSchema)]
#[schemars(untagged)]
enum ShotCamera {
    Entity(Target),
    Rig(Rig),
}

/// Seconds, or an object that also has an ease.
#[derive(JsonSchema)]
#[schemars(untagged)]
enum ShotBlend {
    Seconds(Length),
    Eased(EasedBlend),
}

/// A move from one view to another.
#[derive(JsonSchema)]
struct EasedBlend {
    /// Seconds that it takes.
    duration: Length,
    /// Its shape. Default: `"linear"`.
    ease: Option<Ease>,
}

/// A camera in the director's space. It has at most one of `position`, `dolly` and `follow`.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase", extend("not" = { "anyOf": [
    { "required": ["position", "dolly"] }, { "required": ["position", "follow"] },
    { "required": ["dolly", "follow"] }, { "required": ["lookAt", "rotation"] },
] }))]
struct Rig {
    /// Where it stands.
    position: Option<Vec3>,
    /// A curve that it runs along once in the shot.
    dolly: Option<Dolly>,
    /// What it keeps near.
    follow: Option<Followed>,
    /// What it looks at. Without it, what it follows, or ahead on a dolly.
    look_at: Option<Aim>,
    /// Which way it faces, in place of `lookAt`.
    rotation: Option<Rotation>,
    /// Its vertical field of view in degrees. Default: `50`.
    fov: Option<Fov>,
    /// Shapes a dolly's run, and the way to a first key. Default: `"linear"`.
    ease: Option<Ease>,
    /// Changes over the timeline's time.
    keys: Option<Vec<RigKey>>,
}

/// A Catmull-Rom curve, run at an even speed.
#[derive(JsonSchema)]
struct Dolly {
    /// The points that it passes through.
    #[schemars(length(min = 2))]
    points: Vec<Vec3>,
    /// Whether it returns to its first point. Default: `false`.
    closed: Option<bool>,
    /// At 0.5 the curve is centripetal. Any other scales its tangents. Default: `0.5`.
    tension: Option<Share>,
}

/// A target, or an object that also has an offset or damping.
#[derive(JsonSchema)]
#[schemars(untagged)]
enum Followed {
    Entity(Target),
    Tether(Tether),
}

/// A point, a target, or an object that also has an offset or damping.
#[derive(JsonSchema)]
#[schemars(untagged)]
enum Aim {
    Point(Vec3),
    Entity(Target),
    Tether(Tether),
}

/// A point that moves with an entity.
#[derive(JsonSchema)]
struct Tether {
    /// The entity.
    target: Target,
    /// From the entity. Without it, `[0, 3, 8]` in `follow` and nothing in `lookAt`.
    offset: Option<Vec3>,
    /// Seconds by which it trails. Default: `0`.
    damping: Option<Length>,
}

/// Some of a rig's settings at one time.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
struct RigKey {
    #[schemars(flatten)]
    instant: Instant,
    /// Where it stands.
    position: Option<Vec3>,
    /// The point that it looks at.
    look_at: Option<Vec3>,
    /// Its vertical field of view in degrees.
    fov: Option<Fov>,
    /// The way from this key to the next. Default: `"linear"`.
    ease: Option<Ease>,
}

/// Noise added to a view.
#[derive(JsonSchema)]
struct Shake {
    /// The most degrees that it turns about each axis. Default: `1`.
    angle: Option<f32>,
    /// The most metres that it moves along each axis. Default: `0`.
    position: Option<f32>,
    /// Changes of direction a second. Default: `12`.
    frequency: Option<Within<0, 1000>>,
    /// The same seed and time give the same shake. Default: `0`.
    seed: Option<Seed>,
    /// Its strength over the timeline's time.
    keys: Option<Vec<ShakeKey>>,
}

/// A shake's strength at one time.
#[derive(JsonSchema)]
struct ShakeKey {
    /// Its time.
    t: Time,
    /// Multiplies the shake.
    value: f32,
    /// The way from this key to the next. Default: `"linear"`.
    ease: Option<Ease>,
}

/// Shows transitions, bars and titles, and locks the input.
#[derive(JsonSchema)]
pub(super) struct ScreenTrack {
    #[schemars(extend("const" = "screen"))]
    r#type: String,
    #[schemars(flatten)]
    common: EveryTrack,
    /// Its scenes.
    scenes: Option<Vec<ScreenScene>>,
}

/// How the screen is dressed, for a time.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
struct ScreenScene {
    #[schemars(flatten)]
    range: Range,
    /// Its name in the journal.
    name: Option<String>,
    /// How it comes in.
    transition: Option<Transition>,
    /// How it goes out to a colour, over its last seconds.
    transition_out: Option<Transition>,
    /// Bars above and below the picture. Default: `false`.
    letterbox: Option<Letterbox>,
    /// A card that fades in and out.
    title: Option<String>,
    /// Asks the game to ignore the player. Default: `false`.
    lock_input: Option<bool>,
}

/// `true` for 2.39, or an aspect ratio.
#[derive(JsonSchema)]
#[schemars(untagged)]
enum Letterbox {
    Flag(bool),
    Aspect(#[schemars(range(min = 0.1, max = 100))] f32),
}

/// A change from one picture to another.
#[derive(JsonSchema)]
struct Transition {
    /// Its pattern. Default: `"cut"`.
    r#type: Option<Pattern>,
    /// Seconds that it takes. Default: `1`.
    duration: Option<Length>,
    /// Its pace. Default: `"linear"`.
    ease: Option<Ease>,
    /// The colour that it comes from or goes to.
    color: Option<Color>,
}
