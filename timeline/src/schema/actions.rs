//! `actions.json`, and the params of the built-in actions.

use schemars::{JsonSchema, SchemaGenerator};

use super::files::Header;
use super::values::*;

/// What a game adds to Cueline, for tools that run without its code.
#[derive(JsonSchema)]
#[schemars(untagged)]
pub(super) enum ActionsFile {
    Whole(Additions),
    OnlyActions(Vec<Listed<ActionEntry>>),
}

/// What a game adds to Cueline.
#[derive(JsonSchema)]
struct Additions {
    #[schemars(flatten)]
    header: Header,
    /// What its markers may call.
    actions: Option<Section<ActionEntry>>,
    /// What its property tracks may animate.
    properties: Option<Section<PropertyEntry>>,
    /// The keys of its components.
    components: Option<Section<NamedEntry>>,
    /// Its kinds of track.
    tracks: Option<Section<NamedEntry>>,
}

/// A list, or a map from names to objects.
#[derive(JsonSchema)]
#[schemars(untagged, rename = "{T}Section")]
enum Section<T> {
    List(Vec<Listed<T>>),
    Map(ByName<T>),
}

/// A name, or an object that has one.
#[derive(JsonSchema)]
#[schemars(untagged, rename = "Listed{T}")]
enum Listed<T> {
    Name(String),
    Entry(#[schemars(extend("required" = ["name"]))] T),
}

/// Something that the game adds.
#[derive(JsonSchema)]
struct NamedEntry {
    /// What files call it. In a map, the key says this.
    name: Option<String>,
    /// A note, for people to read.
    description: Option<String>,
}

/// An action of the game.
#[derive(JsonSchema)]
struct ActionEntry {
    #[schemars(flatten)]
    named: NamedEntry,
    /// Whether a skip delivers it. Default: `false`.
    lasting: Option<bool>,
    /// A JSON Schema of what it is given. Default: `{}`.
    params: Option<ParamsSchema>,
}

/// A JSON Schema.
#[derive(JsonSchema)]
#[schemars(untagged)]
enum ParamsSchema {
    Keywords(ByName<Any>),
    AllOrNothing(bool),
}

/// A property of the game.
#[derive(JsonSchema)]
struct PropertyEntry {
    #[schemars(flatten)]
    named: NamedEntry,
    /// The kind of its values. Without it, that of the keys.
    kind: Option<PropertyKind>,
}

/// A kind of value. A game exports `null` for a property that has no fixed kind.
#[derive(JsonSchema)]
#[schemars(extend("enum" = [
    "number", "integer", "flag", "word", "vec2", "vec3", "vec4", "color", "rotation", null,
]))]
struct PropertyKind(Any);

/// Adds the params of each built-in action to `$defs`, each marked with its `x-action`.
pub(super) fn define_params(generator: &mut SchemaGenerator) {
    generator.subschema_for::<SetVariableParams>();
    generator.subschema_for::<SetActiveParams>();
    generator.subschema_for::<AudioPlayParams>();
    generator.subschema_for::<AudioStopParams>();
    generator.subschema_for::<BurstParams>();
    generator.subschema_for::<PlayClipParams>();
    generator.subschema_for::<SeekParams>();
    generator.subschema_for::<ReleaseParams>();
}

/// Sets a world variable.
#[derive(JsonSchema)]
#[schemars(extend("x-action" = "setVariable"))]
struct SetVariableParams {
    /// The variable to set.
    name: VariableName,
    /// Its new value.
    value: Option<Any>,
}

/// Switches the target on or off.
#[derive(JsonSchema)]
#[schemars(extend("x-action" = "setActive"))]
struct SetActiveParams {
    /// Whether it is active.
    value: bool,
}

/// Starts a sound that outlives the timeline.
#[derive(JsonSchema)]
#[schemars(extend("x-action" = "audio.play"))]
struct AudioPlayParams {
    /// The sound file.
    clip: SoundRef,
    /// What to stop it by. It takes over from a sound of that name.
    name: Option<String>,
    /// The bus that it goes through. Default: `"sfx"`.
    bus: Option<BusName>,
    /// Multiplies its amplitude. Default: `1`.
    volume: Option<Volume>,
    /// Repeats it until it is stopped. Default: `false`.
    r#loop: Option<bool>,
    /// Seconds that it takes to rise. Default: `0`.
    fade: Option<Length>,
}

/// Stops sounds that `audio.play` started.
#[derive(JsonSchema)]
#[schemars(extend("x-action" = "audio.stop"))]
struct AudioStopParams {
    /// The sound to stop. Without it, all of them.
    name: Option<String>,
    /// Seconds that it takes to fall. Default: `0.03`.
    fade: Option<Length>,
}

/// Gives off particles from the target's emitter.
#[derive(JsonSchema)]
#[schemars(extend("x-action" = "emitter.burst"))]
struct BurstParams {
    /// How many.
    count: Whole<0, 1_000_000>,
}

/// Starts a clip on the target's animator.
#[derive(JsonSchema)]
#[schemars(extend("x-action" = "engine.playClip"))]
struct PlayClipParams {
    /// The clip to play.
    clip: ClipName,
    /// Seconds of fade into it. Without it, the clip's `fadeDuration`.
    fade: Option<Length>,
    /// Its rate. Default: `1`.
    speed: Option<Speed>,
    /// Whether it starts again if it is already playing. Default: `true`.
    restart: Option<bool>,
}

/// Moves the playhead of the target's director.
#[derive(JsonSchema)]
#[schemars(extend("x-action" = "director.seek"))]
struct SeekParams {
    /// Where to.
    to: Destination,
}

/// Lets go of a hold of the target's director.
#[derive(JsonSchema)]
#[schemars(extend("x-action" = "director.release"))]
struct ReleaseParams {
    /// The hold. Without it, any.
    name: Option<String>,
    /// What the hold's variable is set to.
    value: Option<Any>,
}
