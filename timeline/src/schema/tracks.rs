//! What every track has, and the kinds that have no module of their own.

use schemars::JsonSchema;

use super::cinema::{CameraTrack, ScreenTrack};
use super::control::ControlTrack;
use super::files::Wording;
use super::flow::FlowTrack;
use super::values::*;

words! {
    After = Keep | Restore;
    Gap = Hold | Rest;
    Stacking = Absolute | Additive;
    Outside = Inactive | Authored;
    Direction = Forward | Reverse | Both;
    CueSync = Playhead | Free;
    Overrun = Cut | Hold;
}

/// A track, of the kind that its `type` names.
#[derive(JsonSchema)]
#[schemars(untagged)]
pub(super) enum Track {
    Activation(ActivationTrack),
    Animation(AnimationTrack),
    Audio(AudioTrack),
    Camera(CameraTrack),
    Control(ControlTrack),
    Dialogue(DialogueTrack),
    Flow(FlowTrack),
    Property(PropertyTrack),
    Screen(ScreenTrack),
    Signal(SignalTrack),
    Custom(CustomTrack),
}

#[derive(JsonSchema)]
pub(super) struct EveryTrack {
    /// Identifies it to commands and tools.
    id: Option<String>,
    /// Its name, by which a command can mute it.
    name: Option<String>,
    /// A path from the director's entity, or from a `$slot`. Default: `""`.
    target: Option<Target>,
    /// Turns it off. Default: `false`.
    muted: Option<bool>,
    /// It is off while this is false.
    r#if: Option<Condition>,
    /// `restore` undoes what it wrote when the timeline ends or stops. Default: `"keep"`.
    after: Option<After>,
}

#[derive(JsonSchema)]
pub(super) struct Range {
    /// Identifies it in the journal, in string tables and to tools.
    id: Option<String>,
    /// When it begins.
    start: Time,
    /// When it ends.
    end: Time,
}

#[derive(JsonSchema)]
pub(super) struct Instant {
    /// Identifies it in the journal and to tools.
    id: Option<String>,
    /// Its time.
    t: Time,
}

/// A kind of track that the game adds.
#[derive(JsonSchema)]
#[schemars(extend("additionalProperties" = true))]
struct CustomTrack {
    r#type: String,
    #[schemars(flatten)]
    common: EveryTrack,
}

/// Switches the target on during its spans.
#[derive(JsonSchema)]
struct ActivationTrack {
    #[schemars(extend("const" = "activation"))]
    r#type: String,
    #[schemars(flatten)]
    common: EveryTrack,
    /// Between spans the target is off, or as it was before the run. Default: `"inactive"`.
    outside: Option<Outside>,
    /// When the target is on.
    spans: Option<Vec<Span>>,
}

/// A time during which the target is on.
#[derive(JsonSchema)]
struct Span {
    #[schemars(flatten)]
    range: Range,
}

/// Plays clips on the target's animator.
#[derive(JsonSchema)]
struct AnimationTrack {
    #[schemars(extend("const" = "animation"))]
    r#type: String,
    #[schemars(flatten)]
    common: EveryTrack,
    /// Between blocks it keeps the last pose, or shows what is underneath. Default: `"hold"`.
    gap: Option<Gap>,
    /// Its share over earlier tracks on the same target. Default: `1`.
    weight: Option<Share>,
    /// The joints or entities that it moves, each with all below it. Without it, everything.
    mask: Option<Vec<String>>,
    /// `additive` adds each clip's change since its first frame. Default: `"absolute"`.
    blend: Option<Stacking>,
    /// Where root motion sets out from.
    origin: Option<Target>,
    /// Its blocks. Those that overlap crossfade.
    clips: Option<Vec<Block>>,
}

/// One playing of an animator's clip.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
struct Block {
    /// Identifies it to tools.
    id: Option<String>,
    /// When it begins.
    start: Time,
    /// A clip of the animator, by name or as `#0` for the model's first.
    clip: ClipName,
    /// Seconds that it covers. Without it, it has no end.
    duration: Option<Length>,
    /// Seconds into the clip at which it starts. Default: `0`.
    clip_in: Option<Length>,
    /// Seconds into the clip at which it holds or wraps. Without it, the clip's end.
    clip_out: Option<Length>,
    /// Clip seconds for each timeline second. Default: `1`.
    speed: Option<Speed>,
    /// Wraps in place of holding the last frame. Without it, the animator's entry decides.
    r#loop: Option<bool>,
    /// Seconds to fade in. Without it, the animator's `fadeDuration`.
    ease_in: Option<Length>,
    /// Seconds to fade out. Default: `0`.
    ease_out: Option<Length>,
    /// The shape of its fades. Default: `"linear"`.
    ease: Option<Ease>,
    /// Lets the clip carry the entity along. Default: `false`.
    root_motion: Option<bool>,
    /// Has no effect: every block can be scrubbed.
    scrub: Option<bool>,
}

/// Plays sounds. With a target, they are heard from there.
#[derive(JsonSchema)]
struct AudioTrack {
    #[schemars(extend("const" = "audio"))]
    r#type: String,
    #[schemars(flatten)]
    common: EveryTrack,
    /// Metres from the target within which cues are at full volume. Default: `5`.
    near: Option<Positive>,
    /// Its sounds.
    cues: Option<Vec<Cue>>,
}

/// One playing of a sound.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
struct Cue {
    #[schemars(flatten)]
    instant: Instant,
    /// A WAV, Ogg Vorbis, MP3 or FLAC file.
    clip: SoundRef,
    /// The bus that it goes through. Default: `"sfx"`.
    bus: Option<BusName>,
    /// Multiplies its amplitude. Default: `1`.
    volume: Option<Volume>,
    /// How fast the file is read. Default: `1`.
    pitch: Option<Positive>,
    /// Seconds into the file at which it starts. Default: `0`.
    clip_in: Option<Length>,
    /// Seconds after which it is cut. Without it, the rest of the file plays.
    duration: Option<Length>,
    /// Repeats the file until `duration` is up or the timeline ends. Default: `false`.
    r#loop: Option<bool>,
    /// Seconds that it takes to rise. Default: `0`.
    fade_in: Option<Length>,
    /// Seconds that it takes to fall. Default: `0`.
    fade_out: Option<Length>,
    /// A `free` cue ignores jumps and wraps. Without it, only cues on the `music` bus are free.
    sync: Option<CueSync>,
}

/// Shows subtitles and plays voices.
#[derive(JsonSchema)]
struct DialogueTrack {
    #[schemars(extend("const" = "dialogue"))]
    r#type: String,
    #[schemars(flatten)]
    common: EveryTrack,
    /// What is said.
    lines: Option<Vec<Line>>,
}

/// A subtitle, and perhaps a voice.
#[derive(JsonSchema)]
struct Line {
    #[schemars(flatten)]
    range: Range,
    #[schemars(flatten)]
    wording: Wording,
    /// A voice longer than the line is cut, or holds the timeline. Default: `"cut"`.
    overrun: Option<Overrun>,
}

/// Animates one property of the target.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
struct PropertyTrack {
    #[schemars(extend("const" = "property"))]
    r#type: String,
    #[schemars(flatten)]
    common: EveryTrack,
    /// What it animates, such as `transform.position.y` or `values.<name>`.
    property: PropertyName,
    /// `additive` adds to what is underneath. Default: `"absolute"`.
    blend: Option<Stacking>,
    /// Of tracks on one property, the higher goes on top. Default: `0`.
    priority: Option<i32>,
    /// When it begins to count. Default: `0`.
    start: Option<Time>,
    /// When it ceases to count. Without it, the timeline's end.
    end: Option<Time>,
    /// Seconds of blending from what is underneath. Default: `0`.
    ease_in: Option<Length>,
    /// Seconds of blending back to what is underneath. Default: `0`.
    ease_out: Option<Length>,
    /// In whose space the keys of `transform.position` or `transform.rotation` lie.
    origin: Option<Target>,
    /// Its values over time.
    keys: Option<Vec<Key>>,
}

/// A property's value at one time.
#[derive(JsonSchema)]
struct Key {
    #[schemars(flatten)]
    instant: Instant,
    /// Its value, of the property's kind.
    value: PropertyValue,
    /// The way from this key to the next. Default: `"linear"`.
    ease: Option<Ease>,
}

/// Calls actions.
#[derive(JsonSchema)]
struct SignalTrack {
    #[schemars(extend("const" = "signal"))]
    r#type: String,
    #[schemars(flatten)]
    common: EveryTrack,
    /// Its calls.
    markers: Option<Vec<Marker>>,
}

/// One call of an action.
#[derive(JsonSchema)]
struct Marker {
    #[schemars(flatten)]
    instant: Instant,
    /// The action to call.
    action: ActionName,
    /// What the action is given.
    params: Option<Any>,
    /// Fires once in a run, and not on every lap. Default: `false`.
    once: Option<bool>,
    /// Whether a skip delivers it. Without it, as the action was registered.
    lasting: Option<bool>,
    /// Which way the playhead must be moving. Default: `"forward"`.
    direction: Option<Direction>,
}
