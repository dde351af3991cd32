//! An entity's `model`, `rig` and `animator`, as files write them.

use std::ops::RangeInclusive;
use std::sync::Arc;

use serde_json::json;

use super::animator_spec::{AnimatorSpec, Entry, EntrySource};
use super::rig::{RIG, Rig};
use super::sprite_clip::SpriteClip;
use crate::assets::{Fields, Json, Loader};
use crate::format::{self, Codec, Custom, Items, LENGTH, Record, Schema};
use crate::scene::Blueprint;
use crate::{Diagnostic, Time};

#[derive(Record)]
#[record(lenient)]
pub(super) struct Animated<'a> {
    /// A glTF file, whose clips its animator gains.
    #[field(format::MODEL)]
    model: Option<Json<'a>>,
    /// For a role such as `leftHand` or `mouthOpen`, the joint or morph target that plays it.
    #[field(RIG)]
    rig: Option<Rig>,
    /// The clips that it can play.
    animator: Option<AnimatorFormat<'a>>,
}

/// Holds clips, and plays one while no track does.
#[derive(Record)]
#[record(lenient)]
struct AnimatorFormat<'a> {
    /// Clips to add, and options for those of the model.
    clips: Items<'a, AnimatorEntry>,
    /// Other models, whose clips all join it.
    #[field(MODELS)]
    clips_from: Option<Json<'a>>,
    /// Seconds of fade into a clip that has no fade of its own.
    #[field(LENGTH, default)]
    fade_duration: Time,
    /// The clip to run while no track drives it.
    #[field(format::CLIP)]
    play: Option<Arc<str>>,
}

const MODELS: Schema = Schema(|_| {
    let model = format::reference("model");
    json!({ "anyOf": [model, format::list_of(model.clone())] })
});

/// A clip from a file, or one made of a sprite's frames.
#[derive(Record)]
#[record(one_of = (ClipEntry<'a>, FramesEntry))]
struct AnimatorEntry {
    /// Identifies it to tools.
    _id: Option<String>,
    /// What it is played by.
    name: Arc<str>,
    /// Whether it repeats. Without it, it does under `play`, and not on a track.
    r#loop: Option<bool>,
    /// Seconds of fade into it.
    #[field(LENGTH)]
    fade_duration: Option<Time>,
}

/// A keyframe clip, or a clip of a model.
#[derive(Record)]
struct ClipEntry<'a> {
    /// A keyframe clip, another model, or a number such as `#0`. Without it, the model's own.
    #[field(Schema(|_| json!({ "type": "string", "x-asset": "clip" })))]
    clip: Option<Json<'a>>,
    /// What the model calls the clip, if not `name`.
    take: Option<Arc<str>>,
}

/// A clip that steps through the frames of the sprite.
#[derive(Record)]
struct FramesEntry {
    /// The frames to show, in order.
    #[field(FRAMES)]
    frames: Vec<u32>,
    /// Frames a second.
    #[field(0.01..=1000.0, default = 12.0)]
    fps: f32,
}

/// Frames in a row, rising or falling.
#[derive(Record)]
struct FrameRun {
    /// The first frame.
    #[field(FRAME)]
    from: u32,
    /// The last frame.
    #[field(FRAME)]
    to: u32,
}

const FRAME: RangeInclusive<u32> = 0..=256 * 256 - 1;
const FRAMES: Custom<Vec<u32>> = Custom {
    read: |json| match (json.list(), json.entries()) {
        (Ok(list), _) if (1..=256 * 256).contains(&list.len()) => {
            list.map(|it| FRAME.read(it)).collect()
        }
        (_, Ok(_)) => json.read().map(|FrameRun { from, to }| {
            if from <= to { (from..=to).collect() } else { (to..=from).rev().collect() }
        }),
        _ => Err(json.expected("a list of 1 to 65,536 frames, or `{from, to}`")),
    },
    schema: |all| {
        let list = json!({ "type": "array", "items": FRAME.schema(all), "minItems": 1 });
        json!({ "anyOf": [list, format::schema_of::<FrameRun>(all)] })
    },
    write: |_| None,
};

pub(super) fn read(entity: &mut Fields<'_>, loader: &mut Loader<'_>) -> Option<Blueprint> {
    let Animated { model, rig, animator } = Record::from_fields(entity).ok()?;
    let place = entity.json("animator").or(entity.json("rig")).or(model)?.place();
    let mut spec = AnimatorSpec {
        model: model.and_then(|it| loader.refer(it)),
        rig: rig.unwrap_or_default(),
        ..Default::default()
    };
    let Some(animator) = animator else { return Some(spec.blueprint(None, place)) };
    let own = model.and_then(Json::as_str);
    let entries = animator.clips.read(|entry, fields| read_entry(entry, fields, own, loader));
    spec.entries = entries.into_iter().flatten().collect();
    let lenders = animator.clips_from.map(|json| json.read().unwrap_or_else(|_| vec![json]));
    spec.lenders = lenders.into_iter().flatten().filter_map(|it| loader.refer(it)).collect();
    spec.fade = animator.fade_duration;
    Some(spec.blueprint(animator.play.filter(|name| !name.is_empty()), place))
}

/// `None` if its file cannot be found.
fn read_entry(
    AnimatorEntry { name, r#loop: looping, fade_duration: fade, .. }: AnimatorEntry,
    fields: &mut Fields<'_>,
    own_model: Option<&str>,
    loader: &mut Loader<'_>,
) -> Result<Option<Entry>, Diagnostic> {
    if fields.json("frames").is_some() {
        let FramesEntry { frames, fps } = Record::from_fields(fields)?;
        let source = EntrySource::Frames(SpriteClip::new(&frames, fps.into()));
        // Frames cannot be mixed, so the animator's fade would only delay the change.
        return Ok(Some(Entry { name, source, looping, fade: fade.or(Some(Time::ZERO)) }));
    }
    let ClipEntry { clip, take } = Record::from_fields(fields)?;
    let is_model = |file: &str| {
        let suffix = file.rsplit('.').next().unwrap_or_default();
        take.is_some()
            || ["glb", "gltf", "vrm", "fbx", "bvh"].iter().any(|it| it.eq_ignore_ascii_case(suffix))
    };
    let wanted = take.clone().unwrap_or_else(|| name.clone());
    let source = match clip {
        None => Some(EntrySource::Model(wanted)),
        Some(clip) => match clip.read::<&str>()? {
            number if number.starts_with('#') => Some(EntrySource::Model(number.into())),
            file if Some(file) == own_model => Some(EntrySource::Model(wanted)),
            file if is_model(file) => {
                loader.refer(clip).map(|it| EntrySource::OtherModel(it, wanted))
            }
            _ => loader.refer(clip).map(EntrySource::File),
        },
    };
    Ok(source.map(|source| Entry { name, source, looping, fade }))
}
