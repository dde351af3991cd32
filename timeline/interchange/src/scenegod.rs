//! SceneGod scenes: entities with their own keys and clip blocks, and a list of camera cuts.

mod blocks;

use std::collections::BTreeSet;

use cueline_engine::assets::{Fields, Json, Length, closest};
use cueline_engine::glam::{EulerRot, Quat, Vec3};
use cueline_engine::properties::Value as Animated;
use cueline_engine::time::FrameRate;
use cueline_engine::{Diagnostic, Time};
use serde_json::{Value, json};

use crate::lookup::{elements, has};
use crate::stage::Stage;
use crate::{Format, Import};

pub(crate) const FORMAT: Format = Format::new("SceneGod scene", recognises, convert);

const EASES: [(&str, &str); 5] = [
    ("linear", "linear"),
    ("in", "cubicIn"),
    ("out", "cubicOut"),
    ("inout", "cubicInOut"),
    ("step", "step"),
];

/// The params that drive a component, by the kind of entity, which is also the component's key.
const COMPONENT_PARAMS: [(&str, &str); 4] =
    [("camera", "fov"), ("light", "color"), ("light", "intensity"), ("light", "range")];

fn recognises(root: Json<'_>) -> bool {
    let is_theirs = |entity| has(entity, "id") && (has(entity, "kind") || has(entity, "tracks"));
    let is_timed = has(root, "fps") || has(root, "duration");
    has(root, "entities")
        && (has(root, "cameraCuts")
            || has(root, "fps") && has(root, "duration")
            || is_timed && elements(root, "entities").any(is_theirs))
}

struct Scene<'a> {
    stage: Stage,
    tracks: Vec<Value>,
    ids: BTreeSet<&'a str>,
    /// The latest time that anything names, for a file that has no duration.
    latest: Time,
}

fn convert(root: Json<'_>, import: &mut Import) -> Result<(), Diagnostic> {
    let (tracks, ids, latest) = Default::default();
    let mut scene = Scene { stage: Stage::new(), tracks, ids, latest };
    let mut timeline = root.object(|file| {
        file.allow(&["version", "id"]);
        file.items("entities", |entity| scene.add_entity(entity, import));
        let mut cuts = file.items("cameraCuts", |cut| scene.read_cut(cut));
        cuts.sort_by_key(|&(time, ..)| time);
        let duration = file.get("duration")?.map_or(scene.latest, |Length(length)| length);
        scene.add_shots(&cuts, duration);
        Ok(json!({
            "name": file.lenient("name").unwrap_or_else(|| import.stem()),
            "duration": duration.as_seconds(),
            "frameRate": file.lenient("fps").unwrap_or(FrameRate::THIRTY).fps(),
        }))
    })?;
    timeline["tracks"] = scene.tracks.into();
    scene.stage.finish(&timeline, import);
    Ok(())
}

impl<'a> Scene<'a> {
    fn add_entity(
        &mut self,
        entity: &mut Fields<'a>,
        import: &mut Import,
    ) -> Result<(), Diagnostic> {
        entity.allow(&["name"]);
        let id: &str = entity.need("id")?;
        if !self.ids.insert(id) {
            return Err(entity.whole().fault(format!("an earlier entity has the id `{id}`")));
        }
        let kind = entity.lenient::<&str>("kind").unwrap_or_default().trim().to_ascii_lowercase();
        // Any kind is allowed, so a slip in one that matters would otherwise pass unseen.
        if let Some(meant) = closest(&kind, ["camera", "light"]).filter(|&meant| meant != kind) {
            let fault = entity.whole().fault(format!("the kind `{kind}` makes a plain stand-in"));
            entity.whole().report(fault.with_help(format!("did you mean `{meant}`?")));
        }
        match kind.as_str() {
            "camera" | "light" => self.stage.entity(id)[&kind] = json!({}),
            _ => drop(self.stage.stand_in(id)),
        }
        let rest = entity.lenient_with("transform", |json| json.object(read_pose));
        for (part, value) in rest.into_iter().flatten() {
            self.stage.entity(id)["transform"][part] = value;
        }
        for (name, json) in entity.lenient_with("params", Json::entries).into_iter().flatten() {
            match param_value(name, json) {
                Ok(value) => self.set_param(id, &kind, name, value),
                Err(fault) => json.report(fault.with_outcome(&format!("`{name}` is left out"))),
            }
        }
        entity.lenient_with("tracks", |json| {
            json.object(|tracks| {
                self.add_transform_keys(id, tracks);
                for (name, keys) in
                    tracks.lenient_with("params", Json::entries).into_iter().flatten()
                {
                    self.add_param_keys(id, &kind, name, keys);
                }
                if let Some((track, end)) = blocks::convert(id, tracks, &mut self.stage, import) {
                    self.tracks.push(track);
                    self.latest = self.latest.max(end);
                }
                Ok(())
            })
        });
        Ok(())
    }

    fn set_param(&mut self, id: &str, kind: &str, name: &str, value: Value) {
        let entity = self.stage.entity(id);
        if COMPONENT_PARAMS.contains(&(kind, name)) {
            entity[kind][name] = value.clone();
        }
        entity["values"][name] = value;
    }

    fn add_transform_keys(&mut self, id: &str, tracks: &mut Fields<'a>) {
        let mut read = |key: &mut Fields<'a>| {
            let (time, ease) = (self.read_time(key)?, key.word("ease", &EASES)?);
            Ok((time, ease, read_pose(key)?))
        };
        let mut keys = tracks.items("transform", &mut read);
        keys.extend(tracks.items("keys", &mut read));
        for wanted in ["position", "rotation", "scale"] {
            let keys = keys.iter().filter_map(|(time, ease, pose)| {
                let (_, value) = pose.iter().find(|(part, _)| *part == wanted)?;
                Some(json!({ "t": time.as_seconds(), "value": value, "ease": ease }))
            });
            self.add_property(id, &format!("transform.{wanted}"), keys.collect());
        }
    }

    fn add_param_keys(&mut self, id: &str, kind: &str, name: &str, list: Json<'a>) {
        let mut keys = Vec::new();
        let leave_out = |fault: Diagnostic| list.report(fault.with_outcome("it is left out"));
        for json in list.list().map_err(leave_out).into_iter().flatten() {
            let key = json.object(|key| {
                let value = key.json("v").map_or_else(|| key.need("value"), Ok)?;
                Ok(json!({
                    "t": self.read_time(key)?.as_seconds(),
                    "value": param_value(name, value)?,
                    "ease": key.word("ease", &EASES)?,
                }))
            });
            keys.extend(key.map_err(leave_out));
        }
        if COMPONENT_PARAMS.contains(&(kind, name)) {
            self.add_property(id, &format!("{kind}.{name}"), keys.clone());
        }
        self.add_property(id, &format!("values.{name}"), keys);
    }

    fn add_property(&mut self, id: &str, property: &str, keys: Vec<Value>) {
        if !keys.is_empty() {
            let target = self.stage.target(id);
            self.tracks.push(
                json!({ "type": "property", "target": target, "property": property, "keys": keys }),
            );
        }
    }

    fn read_time(&mut self, item: &mut Fields<'a>) -> Result<Time, Diagnostic> {
        item.allow(&["id"]);
        let time = item.json("time").map_or_else(|| item.need("t"), Json::read)?;
        self.latest = self.latest.max(time);
        Ok(time)
    }

    fn read_cut(&mut self, cut: &mut Fields<'a>) -> Result<(Time, &'a str, Json<'a>), Diagnostic> {
        let camera: Json<'_> = cut.json("cameraId").map_or_else(|| cut.need("camera"), Ok)?;
        let id = camera.read()?;
        if !self.ids.contains(id) {
            let fault = camera.fault(format!("there is no entity `{id}`"));
            return Err(fault.with_suggestion(id, self.ids.iter().copied()));
        }
        Ok((self.read_time(cut)?.max(Time::ZERO), id, cut.whole()))
    }

    /// Each cut lasts until the next.
    fn add_shots(&mut self, cuts: &[(Time, &str, Json<'_>)], duration: Time) {
        let ends = cuts.iter().skip(1).map(|&(time, ..)| time.min(duration)).chain([duration]);
        let mut shots = Vec::new();
        for (&(start, id, json), end) in cuts.iter().zip(ends) {
            if start >= end {
                json.report(json.fault("this cut never shows").with_outcome("it is left out"));
                continue;
            }
            let camera = self.stage.target(id);
            shots.push(
                json!({ "start": start.as_seconds(), "end": end.as_seconds(), "camera": camera }),
            );
        }
        if !shots.is_empty() {
            self.stage.add_floor();
            self.tracks.push(json!({ "type": "camera", "name": "Cuts", "shots": shots }));
        }
    }
}

/// The parts of a transform that are given, by our names for them.
fn read_pose(pose: &mut Fields<'_>) -> Result<Vec<(&'static str, Value)>, Diagnostic> {
    pose.allow(&["t", "ease"]);
    let mut either = |short, long| pose.json(short).or(pose.json(long));
    let (position, rotation) = (either("pos", "position"), either("rot", "rotation"));
    let mut parts = Vec::new();
    if let Some(position) = position {
        parts.push(("position", json!(read_triple(position)?)));
    }
    if let Some(rotation) = rotation {
        let Vec3 { x, y, z } = read_triple(rotation)?.map(|angle| angle as f32).into();
        parts.push(("rotation", json!(Quat::from_euler(EulerRot::XYZ, x, y, z).to_array())));
    }
    if let Some(scale) = pose.json("scale") {
        let scale = scale.read().map(|even: f64| [even; 3]).or_else(|_| read_triple(scale))?;
        parts.push(("scale", json!(scale)));
    }
    Ok(parts)
}

fn read_triple(json: Json<'_>) -> Result<[f64; 3], Diagnostic> {
    if json.entries().is_ok() {
        return json.object(|axes| Ok([axes.need("x")?, axes.need("y")?, axes.need("z")?]));
    }
    json.read::<Vec<f64>>()?.try_into().map_err(|_| json.expected("three numbers"))
}

fn param_value(name: &str, json: Json<'_>) -> Result<Value, Diagnostic> {
    let value = json.to_value();
    // three.js, which it is built on, also takes a colour as the number 0xRRGGBB.
    if let Some(packed) = value.as_u64().filter(|&packed| name == "color" && packed <= 0xff_ffff) {
        return Ok(format!("#{packed:06x}").into());
    }
    let wanted = "a number, a flag, a word, a colour or two to four numbers";
    Animated::guess(&value).map(|_| value).ok_or_else(|| json.expected(wanted))
}
