//! Entities, and the components that give them a place and a behaviour.

use schemars::JsonSchema;

use super::looks::{Environment, Light, Material, ShapeOrName, Sprite, TextOrContent};
use super::particles::{EffectOrSource, Emitter};
use super::values::*;

words! {
    Clock = Game | Unscaled | Audio | Manual;
    OnConflict = Override | Refuse;
    LoopWord = Pingpong;
}

/// A named thing, with components and children.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
pub(super) struct Entity {
    /// Identifies it to tools.
    id: Option<String>,
    /// Its part of a path, which may not have a slash. Default: `""`.
    #[schemars(regex(pattern = r"^[^/\\]*$"))]
    name: Option<String>,
    /// An inactive entity is hidden, and disables the directors on and below it. Default: `true`.
    active: Option<bool>,
    /// Its place, from its parent's.
    transform: Option<Transform>,
    /// Plays a timeline on it and what is below it.
    director: Option<Director>,
    /// Actions to run when its director starts and ends.
    on_sequence: Option<OnSequence>,
    /// A glTF file, whose clips its animator gains.
    model: Option<ModelRef>,
    /// The clips that it can play.
    animator: Option<Animator>,
    /// Makes it a point of view.
    camera: Option<Camera>,
    /// Makes it shine.
    light: Option<Light>,
    /// A simple mesh, centred on it.
    shape: Option<ShapeOrName>,
    /// The look of its shape or model.
    material: Option<Material>,
    /// The sky, fog and exposure of the scene.
    environment: Option<Environment>,
    /// Words on the screen or in the world.
    text: Option<TextOrContent>,
    /// A flat picture.
    sprite: Option<Sprite>,
    /// Gives off particles.
    emitter: Option<Emitter>,
    /// A preset or an effect file to play here.
    effect: Option<EffectOrSource>,
    /// Named values, which tracks reach as `values.<name>`.
    values: Option<ByName<PropertyValue>>,
    /// The entities below it.
    children: Option<Vec<ChildEntity>>,
}

/// An entity below another.
#[derive(JsonSchema)]
struct ChildEntity {
    #[schemars(flatten)]
    entity: Entity,
    /// The node of its parent's model that it hangs from.
    joint: Option<String>,
}

/// A position, a rotation and a scale.
#[derive(JsonSchema)]
struct Transform {
    /// In metres, with Y up. Default: `[0, 0, 0]`.
    position: Option<Vec3>,
    /// XYZ angles in degrees, or a quaternion. Default: `[0, 0, 0]`.
    rotation: Option<Rotation>,
    /// One number or three. Default: `1`.
    scale: Option<Scale>,
}

/// Plays a timeline.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
struct Director {
    /// The timeline to play.
    timeline: TimelineRef,
    /// With `false` it waits to be told to play. Default: `true`.
    playing: Option<bool>,
    /// Where its playhead starts. Default: `0`.
    time: Option<Time>,
    /// Its rate, which is negative in reverse. Default: `1`.
    speed: Option<Speed>,
    /// Whether it starts again at the end, or turns back. Default: `false`.
    r#loop: Option<Looping>,
    /// How many times a loop plays. Without it, for ever.
    laps: Option<Whole<1, 4_294_967_295>>,
    /// The time that it follows. Default: `"game"`.
    clock: Option<Clock>,
    /// What it does if another director is writing the same things. Default: `"override"`.
    on_conflict: Option<OnConflict>,
    /// What fills each slot. A path that starts with `./`, `../` or `$slot` is relative.
    bindings: Option<ByName<EntityPath>>,
}

/// A flag, or `pingpong`.
#[derive(JsonSchema)]
#[schemars(untagged)]
enum Looping {
    Flag(bool),
    Word(LoopWord),
}

/// Actions for a director's start and end. They are given no params.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
struct OnSequence {
    /// Runs when the director starts.
    on_start: Option<ActionName>,
    /// Runs when it ends or is skipped.
    on_end: Option<ActionName>,
}

/// A point of view, which faces −Z.
#[derive(JsonSchema)]
struct Camera {
    /// Its vertical field of view in degrees. Default: `50`.
    fov: Option<Fov>,
    /// Whether it is the game's own view. Default: `false`.
    main: Option<bool>,
}

/// Holds clips, and plays one while no track does.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
struct Animator {
    /// Clips to add, and options for those of the model.
    clips: Option<Vec<AnimatorEntry>>,
    /// Other models, whose clips all join it.
    clips_from: Option<Models>,
    /// Seconds of fade into a clip that has no fade of its own. Default: `0`.
    fade_duration: Option<Length>,
    /// The clip to run while no track drives it.
    play: Option<ClipName>,
}

/// One model, or a list.
#[derive(JsonSchema)]
#[schemars(untagged)]
enum Models {
    One(ModelRef),
    Several(Vec<ModelRef>),
}

/// A clip from a file, or one made of a sprite's frames.
#[derive(JsonSchema)]
#[schemars(untagged)]
enum AnimatorEntry {
    Clip(ClipEntry),
    Frames(FramesEntry),
}

#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
struct EveryEntry {
    /// Identifies it to tools.
    id: Option<String>,
    /// What it is played by.
    name: String,
    /// Whether it repeats. Without it, it does under `play`, and not in a block.
    r#loop: Option<bool>,
    /// Seconds of fade into it.
    fade_duration: Option<Length>,
}

/// A keyframe clip, or a clip of a model.
#[derive(JsonSchema)]
struct ClipEntry {
    #[schemars(flatten)]
    common: EveryEntry,
    /// A keyframe clip, another model, or a number such as `#0`. Without it, the model's own.
    clip: Option<ClipRef>,
    /// What the model calls the clip, if not `name`.
    take: Option<String>,
}

/// A clip that steps through the frames of the sprite.
#[derive(JsonSchema)]
struct FramesEntry {
    #[schemars(flatten)]
    common: EveryEntry,
    /// The frames to show, in order.
    frames: Frames,
    /// Frames a second. Default: `12`.
    #[schemars(range(min = 0.01, max = 1000))]
    fps: Option<f32>,
}

/// A list of frames, or a run of them.
#[derive(JsonSchema)]
#[schemars(untagged)]
enum Frames {
    List(#[schemars(length(min = 1))] Vec<Whole<0, 65_535>>),
    Run(FrameRun),
}

/// Frames in a row, rising or falling.
#[derive(JsonSchema)]
struct FrameRun {
    /// The first frame.
    from: Whole<0, 65_535>,
    /// The last frame.
    to: Whole<0, 65_535>,
}
