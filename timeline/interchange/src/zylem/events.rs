//! From Zylem's events and audio items to markers and cues.

use std::collections::BTreeMap;

use cueline_engine::assets::{Fields, Json};
use cueline_engine::{Diagnostic, Time};
use serde_json::{Value, json};

use super::copy_text;
use crate::Import;
use crate::stage::{Stage, give_empty_clip};

#[derive(Clone, Copy)]
enum Event {
    Emit,
    PlayAnimation,
    PlaySong,
    StopSong,
    SetVariable,
}

const EVENTS: [(&str, Event); 5] = [
    ("emit", Event::Emit),
    ("playAnimation", Event::PlayAnimation),
    ("playSong", Event::PlaySong),
    ("stopSong", Event::StopSong),
    ("setVariable", Event::SetVariable),
];

/// A signal track for the director, and one for each entity that is told to play a clip.
pub(super) fn read_events(
    track: &mut Fields<'_>,
    stage: &mut Stage,
    import: &mut Import,
) -> Vec<Value> {
    let mut by_target = BTreeMap::<String, Vec<Value>>::new();
    track.items("items", |item| {
        let mut marker = read_item(item)?;
        let target = item
            .need::<Json<'_>>("event")?
            .object(|event| read_event(event, &mut marker, stage, import))?;
        by_target.entry(target).or_default().push(marker);
        Ok(())
    });
    let mut heading = json!({ "type": "signal" });
    copy_text(track, &["name"], &mut heading);
    let id = track.lenient::<&str>("id");
    let write = |(target, markers): (String, Vec<Value>)| {
        let mut track = heading.clone();
        match id {
            _ if !target.is_empty() => track["target"] = target.into(),
            Some(id) => track["id"] = id.into(),
            None => {}
        }
        track["markers"] = markers.into();
        track
    };
    by_target.into_iter().map(write).collect()
}

/// Fills in `marker`, and gives its target.
fn read_event(
    event: &mut Fields<'_>,
    marker: &mut Value,
    stage: &mut Stage,
    import: &mut Import,
) -> Result<String, Diagnostic> {
    let mut target = String::new();
    let (action, params) = match event.need::<Json<'_>>("type")?.word(&EVENTS)? {
        Event::Emit => (event.need("name")?, event.get_or("payload", json!({}))?),
        Event::PlayAnimation => {
            let (entity, clip): (&str, &str) = (event.need("entity")?, event.need("key")?);
            target = stage.stand_in(entity);
            give_empty_clip(stage.entity(entity), clip, import);
            ("engine.playClip", json!({ "clip": clip }))
        }
        Event::PlaySong => {
            ("audio.play", song(event.need("song")?, event.get_or("loop", false)?, import)?)
        }
        Event::StopSong => {
            let song = event.get::<&str>("song")?;
            ("audio.stop", song.map_or(json!({}), |name| json!({ "name": name })))
        }
        Event::SetVariable => {
            let (name, value): (&str, Value) = (event.need("name")?, event.need("value")?);
            ("setVariable", json!({ "name": name, "value": value }))
        }
    };
    marker["action"] = action.into();
    if params != json!({}) {
        marker["params"] = params;
    }
    Ok(target)
}

/// Effects become cues. Songs become markers, since they outlive the cutscene until one stops them.
pub(super) fn read_audio(track: &mut Fields<'_>, import: &mut Import) -> Vec<Value> {
    let (mut cues, mut markers) = (Vec::new(), Vec::new());
    track.items("items", |item| {
        let (mut written, sound) = (read_item(item)?, item.need::<Json<'_>>("ref")?);
        let is_song = item.word("kind", &[("sfx", false), ("song", true)])?;
        let loops = item.get_or("loop", false)?;
        let volume = libm::pow(10_f64, item.get_or("volume", 0.0)? / 20.0);
        if volume > 1000.0 {
            return Err(item.whole().fault("its `volume` is above the limit of 60 dB"));
        }
        if is_song {
            written["action"] = "audio.play".into();
            written["params"] = song(sound, loops, import)?;
            written["params"]["volume"] = volume.into();
            markers.push(written);
        } else {
            written["clip"] = import.sound(sound.read()?, sound).into();
            (written["volume"], written["loop"]) = (volume.into(), loops.into());
            cues.push(written);
        }
        Ok(())
    });
    track.allow(&["id", "name"]);
    let mut tracks = Vec::new();
    for (kind, list, items) in [("audio", "cues", cues), ("signal", "markers", markers)] {
        if !items.is_empty() {
            let mut written = json!({ "type": kind });
            copy_text(
                track,
                if tracks.is_empty() { &["id", "name"] } else { &["name"] },
                &mut written,
            );
            written[list] = items.into();
            tracks.push(written);
        }
    }
    tracks
}

fn read_item(item: &mut Fields<'_>) -> Result<Value, Diagnostic> {
    let mut written = json!({ "t": item.need::<Time>("time")?.as_seconds() });
    copy_text(item, &["id"], &mut written);
    Ok(written)
}

/// The params of `audio.play`.
fn song(written: Json<'_>, loops: bool, import: &mut Import) -> Result<Value, Diagnostic> {
    let name: &str = written.read()?;
    Ok(json!({ "clip": import.sound(name, written), "name": name, "bus": "music", "loop": loops }))
}
