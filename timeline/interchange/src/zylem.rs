//! Zylem's `*.cutscene.json`.

mod camera;
mod dolly;
mod events;
mod shots;
mod values;

use cueline_engine::assets::{Fields, Json, Length};
use cueline_engine::{Diagnostic, Time};
use serde_json::{Value, json};

use self::camera::Camera;
use self::dolly::Dolly;
use self::shots::Shot;
use self::values::Blend;
use crate::lookup::{elements, field};
use crate::stage::Stage;
use crate::{Format, Import};

pub(crate) const FORMAT: Format = Format::new("Zylem cutscene", recognises, convert);

#[derive(Clone, Copy)]
enum TrackKind {
    Camera,
    Event,
    Audio,
}

const TRACK_KINDS: [(&str, TrackKind); 3] =
    [("camera", TrackKind::Camera), ("event", TrackKind::Event), ("audio", TrackKind::Audio)];

fn recognises(root: Json<'_>) -> bool {
    let has_list = |key| field(root, key).is_some_and(|json| json.list().is_ok());
    let any_track_has = |key| elements(root, "tracks").any(|track| field(track, key).is_some());
    let has_own_lists = has_list("dollies") || has_list("cameras") && has_list("scenes");
    (has_own_lists || any_track_has("kind") && any_track_has("items"))
        && !any_track_has("type")
        && !has_list("entities")
}

fn convert(root: Json<'_>, import: &mut Import) -> Result<(), Diagnostic> {
    let mut stage = Stage::new();
    let timeline = root.object(|cutscene| read_cutscene(cutscene, &mut stage, import))?;
    stage.finish(&timeline, import);
    Ok(())
}

fn read_cutscene(
    cutscene: &mut Fields<'_>,
    stage: &mut Stage,
    import: &mut Import,
) -> Result<Value, Diagnostic> {
    cutscene.allow(&["$schema"]);
    let mut timeline = json!({});
    copy_text(cutscene, &["id", "name"], &mut timeline);
    if let Some(named) = cutscene.json("stage") {
        let fault = named.fault("a Zylem stage is code, and is not imported");
        named.report(fault.with_outcome("stand-ins take the place of its entities"));
    }
    let Length(mut duration) = cutscene.need("duration")?;
    let scenes = cutscene.items("scenes", |scene| {
        let (end, scene) = read_scene(scene)?;
        duration = duration.max(end);
        Ok(scene)
    });
    let dollies = cutscene.items("dollies", Dolly::read);
    let cameras = cutscene.items("cameras", |camera| Camera::read(camera, &dollies, stage));
    let (mut shots, mut tracks) = (Vec::new(), Vec::new());
    cutscene.items("tracks", |track| {
        match track.need::<Json<'_>>("kind")?.word(&TRACK_KINDS)? {
            TrackKind::Camera => {
                track.allow(&["id", "name"]);
                shots.push(track.items("items", |shot| Shot::read(shot, &cameras)));
            }
            TrackKind::Event => tracks.extend(events::read_events(track, stage, import)),
            TrackKind::Audio => tracks.extend(events::read_audio(track, import)),
        }
        Ok(())
    });
    dolly::report_unused(&dollies, &cameras);
    let shots = shots::convert(&shots, &cameras)?;
    if !shots.is_empty() {
        stage.add_floor();
        stage.add_camera();
        tracks.insert(0, json!({ "type": "camera", "name": "Cameras", "shots": shots }));
    }
    if !scenes.is_empty() {
        tracks.insert(0, json!({ "type": "screen", "name": "Scenes", "scenes": scenes }));
    }
    timeline["duration"] = duration.as_seconds().into();
    timeline["skippable"] = cutscene.lenient("skippable").unwrap_or(true).into();
    timeline["tracks"] = tracks.into();
    Ok(timeline)
}

/// A scene of a screen track, and its end.
fn read_scene(scene: &mut Fields<'_>) -> Result<(Time, Value), Diagnostic> {
    let (start, end) = read_span(scene)?;
    let mut written = json!({ "start": start.as_seconds(), "end": end.as_seconds() });
    copy_text(scene, &["id", "name"], &mut written);
    let types = ["cut", "fade", "wipe", "radial", "noise", "cells"].map(|name| (name, name));
    let transition = scene.lenient_with("transitionIn", |json| {
        json.object(|it| Ok((it.word("type", &types)?, Blend::read(it)?)))
    });
    // Zylem never plays the transition of the scene that it opens on.
    if let Some((name, blend)) = transition
        && name != "cut"
        && start > Time::ZERO
    {
        written["transition"] = blend.to_json();
        written["transition"]["type"] = name.into();
    }
    Ok((end, written))
}

fn read_span(item: &mut Fields<'_>) -> Result<(Time, Time), Diagnostic> {
    let (start, end): (Time, Time) = (item.need("start")?, item.need("end")?);
    if end < start { Err(item.whole().fault("it ends before it starts")) } else { Ok((start, end)) }
}

fn copy_text(from: &mut Fields<'_>, keys: &[&'static str], to: &mut Value) {
    for &key in keys {
        if let Some(text) = from.lenient::<&str>(key).filter(|text| !text.is_empty()) {
            to[key] = text.into();
        }
    }
}
