//! Turning what is in the viewport into keys and transforms.

use cueline_engine::animation::rotation_to_euler;
use cueline_engine::glam::{Affine3A, Quat, Vec3};
use cueline_engine::properties::{self, Kind};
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
pub fn parts(pose: Transform) -> [(&'static str, Value); 3] {
    [
        ("position", triple(pose.position)),
        ("rotation", angles(pose.rotation)),
        ("scale", triple(pose.scale)),
    ]
}

const LANES: [&str; 4] = ["x", "y", "z", "w"];

/// A track that keys a field, or one lane of it.
struct Keyed {
    track: usize,
    field: String,
    lane: Option<usize>,
}

impl Workbench {
    /// Keys the selected entity's position and rotation at the playhead, on tracks that are added if
    /// need be; and its scale, if that has a track.
    pub fn key_selected(&mut self) -> Result<(), Diagnostic> {
        self.settle();
        self.scrub(self.frame());
        let (entity, pose) = self.selected_pose()?;
        let (aim, time) = (self.aim_at(entity)?, self.playhead);
        let keyed = self.keyed(entity);
        let track = |part| {
            keyed.iter().find(|it| it.lane.is_none() && it.field == format!("transform.{part}"))
        };
        let keys = parts(pose).map(|(part, value)| (part, track(part).map(|it| it.track), value));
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
        self.settle();
        self.scrub(self.playhead);
        let (_, shown) = self.selected_pose()?;
        let written = self.written_pose(self.selection.entity.as_deref().unwrap_or_default());
        let moved = Transform {
            position: written.position + pose.position - shown.position,
            rotation: pose.rotation * shown.rotation.inverse() * written.rotation,
            scale: written.scale + pose.scale - shown.scale,
        };
        let all = parts(shown).into_iter().zip(parts(pose)).zip(parts(moved));
        self.in_one_step(|bench| {
            all.filter(|((old, new), _)| old != new).try_for_each(
                |(((part, old), (_, new)), (_, moved))| {
                    bench.set_field(&format!("transform.{part}"), &old, new, moved)
                },
            )
        })
    }

    /// Makes a field of the selected entity, which shows as `old`, show as `new`. What has a track,
    /// or is being recorded, is keyed. For the rest the scene's field becomes `in_scene`.
    pub(crate) fn set_field(
        &mut self,
        field: &str,
        old: &Value,
        new: Value,
        mut in_scene: Value,
    ) -> Result<(), Diagnostic> {
        let ((entity, _), time) = (self.selected_pose()?, self.frame());
        let pointer = self.pointer_of(field);
        let keyed = Vec::from_iter(self.keyed(entity).into_iter().filter(|it| it.field == field));
        let (mut keys, mut lanes) =
            (Vec::new(), Vec::from_iter((0..4).filter(|&it| old[it] != new[it])));
        for Keyed { track, lane, .. } in &keyed {
            match *lane {
                Some(lane) if lanes.contains(&lane) => keys.push((Ok(*track), new[lane].clone())),
                Some(_) => {}
                None => keys.push((Ok(*track), new.clone())),
            }
            lanes.retain(|&it| lane.is_some_and(|lane| lane != it));
            if let Some((lane, own)) =
                lane.and_then(|it| Some((it, self.scene().get(&format!("{pointer}/{it}"))?)))
            {
                in_scene[lane] = own;
            }
        }
        let is_left = keyed.is_empty() || !lanes.is_empty();
        let is_recorded = is_left
            && self.is_recording
            && self.timeline().is_some()
            && self.shown_value(entity, field).is_some();
        if is_recorded && keyed.is_empty() {
            keys.push((Err(field.to_owned()), new));
        } else if is_recorded {
            let angles = field.replace(".rotation", ".euler");
            keys.extend(
                lanes.iter().map(|&it| (Err(format!("{angles}.{}", LANES[it])), new[it].clone())),
            );
        }
        let aim = if keys.is_empty() { None } else { Some(self.aim_at(entity)?) };
        self.change(|files| {
            if let Some(aim) = aim {
                let timeline = aim.prepare(files)?;
                for (track, value) in keys {
                    let new = |property| json!({ "type": "property", "target": aim.target, "property": property });
                    let track = track.or_else(|property| timeline.add_track(new(property)))?;
                    put_key(timeline, track, time, value)?;
                }
            }
            if is_left && !is_recorded { files.scene_mut().put(&pointer, in_scene) } else { Ok(()) }
        })
    }

    /// The fields of the selected entity that have a track, each by its pointer in the scene, with
    /// what it is at the playhead.
    pub(crate) fn keyed_values(&mut self) -> Vec<(String, Value)> {
        let Some(entity) = self.selected_node().and_then(|it| it.entity) else { return Vec::new() };
        let keyed = self.keyed(entity).into_iter();
        keyed
            .filter_map(|it| {
                Some((self.pointer_of(&it.field), self.shown_value(entity, &it.field)?))
            })
            .collect()
    }

    fn pointer_of(&self, field: &str) -> String {
        format!(
            "{}/{}",
            self.selection.entity.as_deref().unwrap_or_default(),
            field.replace('.', "/")
        )
    }

    /// The transform that the scene gives to the entity at `pointer`.
    pub(super) fn written_pose(&self, pointer: &str) -> Transform {
        read_transform(&self.scene().get(&format!("{pointer}/transform")).unwrap_or_default())
    }

    /// From that entity's space to the world's, with nothing animated.
    pub(super) fn written_space(&self, pointer: &str) -> Affine3A {
        let lineage =
            std::iter::successors(Some(pointer), |it| Some(it.rsplit_once("/children/")?.0));
        lineage.fold(Affine3A::IDENTITY, |below, it| self.written_pose(it).to_affine() * below)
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

    /// The tracks whose keys are the values of an entity's fields, as they stand.
    fn keyed(&self, entity: Entity) -> Vec<Keyed> {
        let tracks =
            self.timeline().into_iter().flat_map(Document::tracks).map(|it| it.value()).enumerate();
        let keyed = tracks.filter_map(|(track, it)| {
            let is_plain =
                it["origin"].is_null() && it["blend"] != "additive" && it["muted"] != true;
            let property = it["property"]
                .as_str()
                .filter(|_| is_plain && self.target_of_track(track) == Some(entity))?;
            let split = property
                .rsplit_once('.')
                .and_then(|(field, lane)| Some((field, LANES.iter().position(|it| *it == lane)?)));
            let field = split.map_or(property, |it| it.0).replace(".euler", ".rotation");
            Some(Keyed { track, field, lane: split.map(|it| it.1) })
        });
        keyed.collect()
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
