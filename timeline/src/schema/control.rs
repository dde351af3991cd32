//! The control track.

use schemars::JsonSchema;

use super::tracks::EveryTrack;
use super::values::*;

/// Spawns prefabs, starts emitters and plays other timelines.
#[derive(JsonSchema)]
pub(super) struct ControlTrack {
    #[schemars(extend("const" = "control"))]
    r#type: String,
    #[schemars(flatten)]
    common: EveryTrack,
    /// Its clips, each with one job.
    clips: Option<Vec<ControlClip>>,
}

/// A clip that has one of `prefab`, `particle` and `subdirector`.
#[derive(JsonSchema)]
#[schemars(untagged)]
enum ControlClip {
    Prefab(PrefabClip),
    Particle(ParticleClip),
    Subdirector(SubdirectorClip),
}

#[derive(JsonSchema)]
struct EveryControlClip {
    /// Identifies it in the journal and to tools.
    id: Option<String>,
    /// When it begins.
    start: Time,
    /// Its seconds. Without it, an instance or an emitter carries on, and a child plays out.
    duration: Option<Length>,
}

/// Keeps an instance of a prefab under the target.
#[derive(JsonSchema)]
struct PrefabClip {
    #[schemars(flatten)]
    common: EveryControlClip,
    /// The prefab to spawn.
    prefab: PrefabRef,
    /// The instance's name. Without it, that of the prefab's root.
    name: Option<String>,
    /// Parts of the root's transform to replace.
    transform: Option<TransformOverrides>,
    /// With no `duration`: gives the instance to the game at the end. Default: `false`.
    detach: Option<bool>,
}

/// Parts of a transform. Those left out stay as the prefab has them.
#[derive(JsonSchema)]
struct TransformOverrides {
    /// Position along X.
    x: Option<f32>,
    /// Position along Y.
    y: Option<f32>,
    /// Position along Z.
    z: Option<f32>,
    /// Radians about X.
    rx: Option<f32>,
    /// Radians about Y.
    ry: Option<f32>,
    /// Radians about Z.
    rz: Option<f32>,
    /// Scale along X.
    sx: Option<f32>,
    /// Scale along Y.
    sy: Option<f32>,
    /// Scale along Z.
    sz: Option<f32>,
}

/// Restarts the target's emitter or effect.
#[derive(JsonSchema)]
struct ParticleClip {
    #[schemars(flatten)]
    common: EveryControlClip,
    #[schemars(extend("const" = true))]
    particle: bool,
    /// Replaces the emitter's seed.
    seed: Option<Seed>,
}

/// Plays a timeline on the target, on this one's time.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
struct SubdirectorClip {
    #[schemars(flatten)]
    common: EveryControlClip,
    #[schemars(extend("const" = true))]
    subdirector: bool,
    /// The timeline to play. Without it, that of the target's director.
    timeline: Option<TimelineRef>,
    /// The child's time at `start`. Default: `0`.
    clip_in: Option<Length>,
    /// Child seconds for each parent second. Default: `1`.
    speed: Option<Speed>,
    /// Repeats the child until the clip ends. Default: `false`.
    r#loop: Option<bool>,
    /// What fills the child's slots, by their names.
    bindings: Option<ByName<EntityPath>>,
}
