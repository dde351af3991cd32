//! Turning what is in the viewport into keys, shots and transforms.

use cueline_engine::animation::rotation_to_euler;
use cueline_engine::glam::{Quat, Vec3};
use cueline_engine::properties::{self, Kind};
use cueline_engine::scene::View;
use cueline_engine::{Diagnostic, Entity, Time, Transform};
use cueline_timeline::document::{Document, ItemAt, Timing, write_time};
use serde_json::{Value, json};

use super::Workbench;

/// A thousandth is finer than a hand can place, and keeps the file readable.
pub fn rounded(number: f64) -> Value {
    match (number * 1000.0).round() / 1000.0 {
        whole if whole.fract() == 0.0 && whole.abs() < 1e15 => (whole as i64).into(),
        other => other.into(),
    }
}

pub fn triple(vector: Vec3) -> Value {
    vector.to_array().into_iter().map(|lane| rounded(lane.into())).collect()
}

pub fn angles(rotation: Quat) -> Value {
    triple(rotation_to_euler(rotation))
}

/// A transform as its fields in a scene, which are also its properties.
fn parts(pose: Transform) -> [(&'static str, Value); 3] {
    [
        ("position", triple(pose.position)),
        ("rotation", angles(pose.rotation)),
        ("scale", triple(pose.scale)),
    ]
}

impl Workbench {
    /// Keys the selected entity's position and rotation at the playhead, on tracks that are added if
    /// need be; and its scale, if that has a track.
    pub fn key_selected(&mut self) -> Result<(), Diagnostic> {
        self.scrub(self.frame());
        let (entity, pose) = self.selected_pose()?;
        let (aim, time) = (self.aim_at(entity)?, self.playhead);
        let keys =
            parts(pose).map(|(part, value)| (part, self.transform_track(entity, part), value));
        let added = self.change(|files| {
            let (timeline, mut added) = (aim.prepare(files)?, Vec::new());
            for (part, track, value) in keys.into_iter().filter(|it| it.0 != "scale" || it.1.is_some()) {
                let new = json!({ "type": "property", "target": aim.target, "property": format!("transform.{part}") });
                let track = track.map_or_else(|| timeline.add_track(new), Ok)?;
                added.push(put_key(timeline, track, time, value)?);
            }
            Ok(added)
        })?;
        self.select_items(added);
        Ok(())
    }

    /// Moves the selected entity to `pose`, in its parent's space. A part of it that has a track is
    /// keyed at the playhead. Any other moves in the scene, by as much as it was moved here.
    pub fn place_selected(&mut self, pose: Transform) -> Result<(), Diagnostic> {
        self.scrub(self.playhead);
        let ((entity, shown), time) = (self.selected_pose()?, self.frame());
        let pointer = format!("{}/transform", self.selection.entity.as_deref().unwrap_or_default());
        let written = read_transform(&self.scene().get(&pointer).unwrap_or_default());
        let moved = Transform {
            position: written.position + pose.position - shown.position,
            rotation: pose.rotation * shown.rotation.inverse() * written.rotation,
            scale: written.scale + pose.scale - shown.scale,
        };
        let tracks = parts(pose).map(|(part, _)| self.transform_track(entity, part));
        let file = self.levels.last().map(|level| level.file.clone()).unwrap_or_default();
        let (old, new, moved) = (parts(shown), parts(pose), parts(moved));
        self.change(|files| {
            for index in (0..3).filter(|&index| old[index] != new[index]) {
                let (part, value) = moved[index].clone();
                match tracks[index] {
                    Some(track) => {
                        _ = put_key(files.open(&file)?, track, time, new[index].1.clone())?
                    }
                    None => files.scene_mut().put(&format!("{pointer}/{part}"), value)?,
                }
            }
            Ok(())
        })
    }

    /// Cuts to `view` at the playhead, looking at what is `distance` ahead of it. The shot lasts until
    /// the next one or the end, and the one before it is ended here.
    pub fn add_shot(&mut self, view: View, distance: f32) -> Result<(), Diagnostic> {
        let (rig, time, timeline) = (self.rig_of(view, distance)?, self.frame(), self.document()?);
        let is_camera =
            |&track: &usize| timeline.track(track).is_ok_and(|it| it.kind() == "camera");
        let track =
            self.selection.track.into_iter().chain(0..timeline.tracks().len()).find(is_camera);
        let shot = self.edit(|timeline| {
            let track =
                track.map_or_else(|| timeline.add_track(json!({ "type": "camera" })), Ok)?;
            let mut end = timeline.duration();
            let shots: Vec<_> = timeline.track(track)?.items().iter().map(Timing::of).collect();
            for (index, timing) in shots.into_iter().enumerate() {
                let (at, Some(timing)) = (ItemAt { track, index }, timing) else { continue };
                if timing.start == time {
                    timeline.set(&format!("{}/camera", timeline.item_pointer(at)?), rig)?;
                    return Ok(at);
                } else if timing.start > time {
                    end = end.min(timing.start);
                } else if timing.end > Some(time) {
                    timeline.trim_item(at, None, Some(time))?;
                }
            }
            if end <= time {
                return Err(Diagnostic::error("a shot cannot start at the end of the timeline"));
            }
            timeline.add_item(
                track,
                json!({ "start": write_time(time), "end": write_time(end), "camera": rig }),
            )
        })?;
        self.select_items([shot]);
        Ok(())
    }

    /// A rig is written in its director's space.
    pub(super) fn rig_of(&self, view: View, distance: f32) -> Result<Value, Diagnostic> {
        let space = self.world().world_transform(self.level()?.entity).inverse();
        let [position, aim] = [0.0, distance]
            .map(|ahead| triple(space.transform_point3(view.position + view.forward() * ahead)));
        Ok(json!({ "position": position, "lookAt": aim, "fov": rounded(view.fov.into()) }))
    }

    pub(super) fn shown_value(&mut self, entity: Entity, property: &str) -> Option<Value> {
        let world = self.stage.world_mut();
        match world.property(property).ok()?.get(world, entity)? {
            properties::Value::Vec3(vector) => Some(triple(vector)),
            properties::Value::Number(number) => Some(rounded(number)),
            other => {
                other.rotation().map(angles).or(Some(other.to_json()).filter(|it| !it.is_null()))
            }
        }
    }

    pub(crate) fn selected_pose(&self) -> Result<(Entity, Transform), Diagnostic> {
        let entity = self.selected_node().and_then(|node| node.entity);
        let pose = entity.and_then(|it| self.world().get::<Transform>(it).map(|pose| *pose));
        entity.zip(pose).ok_or_else(|| Diagnostic::error("no entity is selected"))
    }

    /// The track whose keys are that part of an entity's transform, as they stand.
    fn transform_track(&self, entity: Entity, part: &str) -> Option<usize> {
        let property = format!("transform.{part}");
        let mut tracks = self.timeline()?.tracks().map(|it| it.value()).enumerate();
        let found = tracks.find(|&(index, track)| {
            let is_plain =
                track["origin"].is_null() && track["blend"] != "additive" && track["muted"] != true;
            track["property"] == *property
                && is_plain
                && self.target_of_track(index) == Some(entity)
        });
        Some(found?.0)
    }
}

fn put_key(
    timeline: &mut Document,
    track: usize,
    time: Time,
    value: Value,
) -> Result<ItemAt, Diagnostic> {
    let keys = timeline.track(track)?.items();
    let Some(index) =
        keys.iter().position(|key| Timing::of(key).is_some_and(|it| it.start == time))
    else {
        return timeline.add_item(track, json!({ "t": write_time(time), "value": value }));
    };
    let at = ItemAt { track, index };
    timeline.set(&format!("{}/value", timeline.item_pointer(at)?), value).map(|()| at)
}

fn read_transform(written: &Value) -> Transform {
    let vector = |field: &str| match properties::Value::guess(&written[field])? {
        properties::Value::Vec3(vector) => Some(vector),
        properties::Value::Number(all) => Some(Vec3::splat(all as f32)),
        _ => None,
    };
    let rotation = properties::Value::parse(Kind::Rotation, &written["rotation"]);
    Transform {
        position: vector("position").unwrap_or(Vec3::ZERO),
        rotation: rotation.and_then(|it| it.rotation()).unwrap_or(Quat::IDENTITY),
        scale: vector("scale").unwrap_or(Vec3::ONE),
    }
}
