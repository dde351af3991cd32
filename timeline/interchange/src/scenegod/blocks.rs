//! A character's clip blocks.

use std::collections::BTreeMap;

use cueline_engine::assets::{Fields, Length};
use cueline_engine::{Diagnostic, Time};
use serde_json::{Value, json};

use crate::Import;
use crate::stage::Stage;

struct Block<'a> {
    clip: &'a str,
    start: Time,
    end: Time,
    clip_in: Time,
    clip_out: Time,
    fade: Time,
}

/// The animation track of the entity `id`, if it has blocks, and the time at which they are over.
pub(super) fn convert(
    id: &str,
    tracks: &mut Fields<'_>,
    stage: &mut Stage,
    import: &mut Import,
) -> Option<(Value, Time)> {
    let mut blocks = tracks.items("clips", read);
    blocks.extend(tracks.items("blocks", read));
    blocks.sort_by_key(|block| block.start);
    let end = blocks.iter().map(|block| block.end).max()?;

    let mut lengths = BTreeMap::new();
    for block in &blocks {
        let length = lengths.entry(block.clip).or_insert(block.clip_out);
        *length = block.clip_out.max(*length);
    }
    let fault = tracks.whole().fault(format!("the clips of `{id}` are not in the file"));
    let help = "give the entity its `model`, and remove its `animator`";
    tracks.whole().report(fault.with_outcome("empty ones stand in").with_help(help));
    let stand_ins = lengths.into_iter().map(|(name, length)| {
        let empty = json!({ "duration": length.as_seconds(), "tracks": [] });
        json!({ "name": name, "clip": import.add(&format!("{id}-{name}"), ".anim.json", &empty) })
    });
    stage.entity(id)["animator"] = json!({ "clips": stand_ins.collect::<Vec<_>>() });

    let successors = blocks.iter().skip(1).map(Some).chain([None]);
    let clips: Vec<_> =
        blocks.iter().zip(successors).flat_map(|(it, next)| write(it, next)).collect();
    let target = stage.target(id);
    Some((json!({ "type": "animation", "target": target, "gap": "rest", "clips": clips }), end))
}

fn read<'a>(block: &mut Fields<'a>) -> Result<Block<'a>, Diagnostic> {
    block.allow(&["id"]);
    let (clip, start): (_, Time) = (block.need("clip")?, block.need("start")?);
    let (Length(clip_in), Length(clip_out)) =
        (block.get_or("in", Length::default())?, block.need("out")?);
    let length = (clip_out - clip_in).scaled(block.get_or("loop", 1.0_f64)?.max(0.0));
    if length <= Time::ZERO {
        return Err(block
            .whole()
            .fault("the block has no length: `out` must be above `in`, and `loop` above 0"));
    }
    if length > Time::LIMIT {
        return Err(block.whole().fault("the block lasts longer than the limit of 10 years"));
    }
    let fade = block.get_or("fade", Length::default())?.0.min(length);
    Ok(Block { clip, start, end: start + length, clip_in, clip_out, fade })
}

fn write(block: &Block<'_>, next: Option<&Block<'_>>) -> Vec<Value> {
    let mut clips = vec![json!({
        "start": block.start.as_seconds(),
        "duration": (block.end - block.start).as_seconds(),
        "clip": block.clip,
        "clipIn": block.clip_in.as_seconds(),
        "clipOut": block.clip_out.as_seconds(),
        "loop": true,
    })];
    let fade = block.fade.as_seconds();
    // Times written in decimals may miss one another by a little.
    let slack = Time::SECOND.divided(1000.0);
    match next.filter(|next| next.start <= block.end + slack) {
        _ if block.fade == Time::ZERO => {}
        None => clips[0]["easeOut"] = fade.into(),
        // They overlap, which is a crossfade here.
        Some(next) if next.start + slack < block.end => {}
        // The successor waits in its first pose through the fade, and so keeps its own timing.
        Some(next) => clips.push(json!({
            "start": (block.end - block.fade).as_seconds(),
            "duration": (next.start.max(block.end) - block.end + block.fade).as_seconds(),
            "clip": next.clip,
            "clipIn": next.clip_in.as_seconds(),
            "speed": 0,
            "easeIn": fade,
        })),
    }
    clips
}
