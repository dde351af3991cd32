//! The top level of each kind of file, and the parts of those that are small.

use schemars::JsonSchema;

use super::entities::Entity;
use super::tracks::Track;
use super::values::*;

#[derive(JsonSchema)]
pub(super) struct Header {
    /// Where a text editor finds this file's schema.
    #[schemars(rename = "$schema")]
    schema: Option<String>,
    #[schemars(flatten)]
    identity: Identity,
}

#[derive(JsonSchema)]
struct Identity {
    /// The version of the format. Default: `1`.
    version: Option<Version>,
    /// What other files may call this one, in place of its path.
    id: Option<String>,
    /// Its name, for people to read.
    name: Option<String>,
}

/// Tracks on a time axis, which a director plays.
#[derive(JsonSchema)]
pub(super) struct TimelineFile {
    #[schemars(flatten)]
    header: Header,
    #[schemars(flatten)]
    body: TimelineBody,
}

/// The timeline of an effect. Its targets are the layers.
#[derive(JsonSchema)]
struct EffectTimeline {
    #[schemars(flatten)]
    identity: Identity,
    #[schemars(flatten)]
    body: TimelineBody,
}

#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
struct TimelineBody {
    /// Its length in seconds. Default: `5`.
    duration: Option<Length>,
    /// The frames a second that tools snap to. Playback ignores it. Default: `30`.
    #[schemars(range(min = 0.001, max = 1_000_000))]
    frame_rate: Option<f64>,
    /// Whether a skip works on it. Default: `true`.
    skippable: Option<bool>,
    /// Roles that a director fills with entities, and that targets call `$name`.
    slots: Option<Vec<Slot>>,
    /// The string table that translates its lines, options and titles.
    strings: Option<StringsRef>,
    /// What plays afterwards.
    next: Option<Next>,
    /// What it does.
    tracks: Option<Vec<Track>>,
}

/// A role that a director fills with an entity.
#[derive(JsonSchema)]
struct Slot {
    /// Identifies it to tools.
    id: Option<String>,
    /// Targets call it `$name`.
    name: String,
    /// Whether the director refuses to play without it. Default: `false`.
    required: Option<bool>,
    /// The keys of the components that its entity must have.
    components: Option<Vec<String>>,
}

/// A timeline, or a list of which the first whose condition is true plays.
#[derive(JsonSchema)]
#[schemars(untagged)]
enum Next {
    One(TimelineRef),
    Choices(Vec<NextChoice>),
}

/// A timeline that may play next.
#[derive(JsonSchema)]
struct NextChoice {
    /// The timeline to play.
    timeline: TimelineRef,
    /// It is passed over if this is false.
    r#if: Option<Condition>,
}

/// Variables and entities.
#[derive(JsonSchema)]
pub(super) struct SceneFile {
    #[schemars(flatten)]
    header: Header,
    /// The world's variables at the start, by name.
    variables: Option<ByName<Any>>,
    /// Rules that lower one bus while another sounds.
    ducking: Option<Vec<Ducking>>,
    /// The entities at the top of the scene.
    entities: Vec<Entity>,
}

/// Lowers one bus while anything sounds on another.
#[derive(JsonSchema)]
struct Ducking {
    /// The bus that is lowered. Default: `"music"`.
    bus: Option<BusName>,
    /// The bus that lowers it. Default: `"voice"`.
    by: Option<BusName>,
    /// The share of the amplitude that is taken away. Default: `0.6`.
    depth: Option<Share>,
    /// Seconds for the way down. Default: `0.1`.
    attack: Option<Length>,
    /// Seconds for the way back. Default: `0.5`.
    release: Option<Length>,
}

/// One tree of entities, to spawn.
#[derive(JsonSchema)]
pub(super) struct PrefabFile {
    #[schemars(flatten)]
    header: Header,
    /// The entity at the top of the tree.
    root: Entity,
}

/// Layers such as emitters and sprites, and a timeline that drives them.
#[derive(JsonSchema)]
pub(super) struct EffectFile {
    #[schemars(flatten)]
    header: Header,
    /// Entities, with any component but `effect`.
    layers: Vec<Entity>,
    /// Drives the layers. Without one, the effect lasts 5 seconds.
    timeline: Option<EffectTimeline>,
    /// Repeats the timeline and the layers' bursts. Default: `false`.
    r#loop: Option<bool>,
}

words! {
    CurveType = Number | Color | Boolean | Enum;
    TangentMode = Free | Auto | Linear | Constant;
}

/// A keyframe clip: curves that an animator plays.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
pub(super) struct ClipFile {
    #[schemars(flatten)]
    header: Header,
    /// Its length in seconds. By default it ends at its last key.
    duration: Option<Length>,
    /// For tools. Playback ignores it.
    frame_rate: Option<f64>,
    /// Has no effect: the block or the animator's entry decides looping.
    r#loop: Option<bool>,
    /// One curve for each field that it moves.
    tracks: Option<Vec<Curve>>,
    /// These are not played.
    deform_tracks: Option<Vec<Any>>,
}

/// The keys of one field.
#[derive(JsonSchema)]
struct Curve {
    /// Identifies it to tools.
    id: Option<String>,
    /// The entity to move, from the animator's. Default: `""`.
    path: Option<Target>,
    /// The first part of the property's name.
    #[schemars(extend("examples" = ["Transform", "values", "light", "material", "sprite"]))]
    r#trait: String,
    /// The rest of the property's name. A transform's `rx`, `ry` and `rz` are in radians.
    #[schemars(extend("examples" = ["x", "y", "z", "rx", "ry", "rz", "sx", "sy", "sz"]))]
    field: String,
    /// What the values mean. A colour is 0xRRGGBB as a number. Default: `"number"`.
    r#type: Option<CurveType>,
    /// Its values over time.
    keys: Option<Vec<CurveKey>>,
}

/// A value on a curve, with its Bézier handles.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
struct CurveKey {
    /// Identifies it to tools.
    id: Option<String>,
    /// Its time.
    t: Time,
    /// Its value.
    v: CurveValue,
    /// The slope at which the curve arrives, in units a second. By default `tangentMode` decides.
    in_tangent: Option<f64>,
    /// The slope at which the curve leaves, in units a second. By default `tangentMode` decides.
    out_tangent: Option<f64>,
    /// The arriving handle's reach, as a share of the segment. Default: `0.3333333333333333`.
    in_weight: Option<f64>,
    /// The leaving handle's reach, as a share of the segment. Default: `0.3333333333333333`.
    out_weight: Option<f64>,
    /// Gives the tangents that are not written: flat, smooth or straight. `constant` holds until the next key. Default: `"free"`.
    tangent_mode: Option<TangentMode>,
    /// For tools: whether the two handles move apart.
    broken: Option<bool>,
}

/// A number or a flag.
#[derive(JsonSchema)]
#[schemars(untagged)]
enum CurveValue {
    Number(f64),
    Flag(bool),
}

/// Translations of lines, options and titles.
#[derive(JsonSchema)]
pub(super) struct StringsFile {
    #[schemars(flatten)]
    header: Header,
    /// For each language, such as `fr` or `pt-BR`, its entries by id.
    languages: ByName<ByName<Translation>>,
}

/// The text alone, or an object that also has a speaker or a voice.
#[derive(JsonSchema)]
#[schemars(untagged)]
enum Translation {
    Text(String),
    Wording(Wording),
}

/// What is said, and by whom.
#[derive(JsonSchema)]
pub(super) struct Wording {
    /// Who says it.
    speaker: Option<String>,
    /// The words, as plain text.
    text: Option<String>,
    /// A recording, played on the `voice` bus.
    voice: Option<SoundRef>,
}

/// Paths from the project folder, by the ids that other files use for them.
#[derive(JsonSchema)]
#[schemars(extend("additionalProperties" = { "type": "string" }))]
pub(super) struct AssetsFile {
    /// Where a text editor finds this file's schema.
    #[schemars(rename = "$schema")]
    schema: Option<String>,
    /// The version of the format. Default: `1`.
    version: Option<Version>,
}
