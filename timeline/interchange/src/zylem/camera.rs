//! From Zylem's cameras to rigs.
//!
//! The two differ over eases. A Zylem key has that of the stretch arriving at it, and ours that of
//! the stretch leaving it. Zylem also has one for a dolly and one for the way to each first key,
//! where a rig has one for them all.

use std::ops::Range;

use cueline_engine::assets::{Fields, Json};
use cueline_engine::glam::DVec3;
use cueline_engine::{Diagnostic, Time};
use serde_json::{Value, json};

use super::dolly::Dolly;
use super::shots::INSTANT;
use super::values::{Easing, Point};
use crate::stage::Stage;

/// How finely a dolly's run is keyed, where a rig cannot make it.
const KEYS_A_SECOND: f64 = 60.0;
const MAX_STEPS: f64 = 3600.0;

pub(super) struct Camera<'a> {
    pub id: &'a str,
    pub written: Json<'a>,
    pub mount: Mount<'a>,
    aim: Aim,
    fov: f64,
    positions: Vec<Key<Point>>,
    points: Vec<Key<Point>>,
    fovs: Vec<Key<f64>>,
}

pub(super) enum Mount<'a> {
    Fixed(Point),
    Dolly(&'a Dolly<'a>, Easing),
    /// As a rig has it.
    Follow(Value),
}

enum Aim {
    Point(Point),
    /// As a rig has it.
    Entity(Value),
}

#[derive(Clone, Copy)]
struct Key<T> {
    time: Time,
    value: T,
    arrival: Easing,
}

impl<'a> Camera<'a> {
    pub fn read<'j: 'a>(
        camera: &mut Fields<'j>,
        dollies: &'a [Dolly<'a>],
        stage: &mut Stage,
    ) -> Result<Self, Diagnostic> {
        camera.allow(&["name"]);
        let id = camera.need("id")?;
        let kind = camera.word("kind", &["static", "dolly", "follow"].map(|kind| (kind, kind)))?;
        let pose = camera.need::<Json<'_>>("pose")?;
        let (position, point) = pose.object(|it| Ok((it.need("position")?, it.need("lookAt")?)))?;
        let target = camera.get::<&str>("target")?.filter(|it| !it.is_empty() && kind != "static");
        let offset = camera.get_or("offset", Point(DVec3::new(0.0, 3.0, 8.0)))?;
        let (damping, easing) = (camera.get_or("damping", 0.0)?, camera.lenient("dollyEasing"));
        let (mut mount, mut aim) = (Mount::Fixed(position), Aim::Point(point));
        if let Some(wanted) = camera.json("dollyId").filter(|_| kind == "dolly") {
            let name: &str = wanted.read()?;
            match dollies.iter().find(|dolly| dolly.id == name) {
                Some(dolly) => mount = Mount::Dolly(dolly, easing.unwrap_or_default()),
                None => wanted.report(
                    wanted
                        .fault(format!("there is no dolly `{name}`; the camera stands still"))
                        .with_suggestion(name, dollies.iter().map(|dolly| dolly.id)),
                ),
            }
            if let Some(target) = target {
                aim = Aim::Entity(stage.stand_in(target).into());
            }
        } else if let Some(target) = target {
            let target = stage.stand_in(target);
            if kind == "follow" {
                let mut tether = json!({ "target": target, "damping": lag_in_seconds(damping) });
                aim = Aim::Entity(tether.clone());
                tether["offset"] = offset.into();
                mount = Mount::Follow(tether);
            }
        }
        let (fov, written) = (camera.lenient_with("fov", read_fov).unwrap_or(50.0), camera.whole());
        let (mut positions, mut points, mut fovs) = (Vec::new(), Vec::new(), Vec::new());
        camera.items("keyframes", |key| {
            key.allow(&["id"]);
            let (time, arrival) = (key.need("time")?, key.lenient("easing").unwrap_or_default());
            positions.extend(key.lenient("position").map(|value| Key { time, value, arrival }));
            points.extend(key.lenient("lookAt").map(|value| Key { time, value, arrival }));
            fovs.extend(key.lenient_with("fov", read_fov).map(|value| Key {
                time,
                value,
                arrival,
            }));
            Ok(())
        });
        positions.sort_by_key(|key| key.time);
        points.sort_by_key(|key| key.time);
        fovs.sort_by_key(|key| key.time);
        Ok(Self { id, written, mount, aim, fov, positions, points, fovs })
    }

    /// The rig that shows, over `part`, what this camera does there in a shot that spans `shot`.
    pub fn rig(&self, shot: &Range<Time>, part: &Range<Time>) -> Result<Value, Diagnostic> {
        let (mut rig, mut keys) = (json!({}), Vec::new());
        // The eases with which a moving mount, and a moving aim, give way to their first keys.
        let lead_in = |keys: &[Key<Point>]| {
            keys.first().filter(|key| key.time > part.start).map(|key| key.arrival)
        };
        let aim_easing = lead_in(&self.points).filter(|_| matches!(self.aim, Aim::Entity(_)));
        let (mut mount_easing, mut follow_easing) = (None, None);
        let mut positions = self.positions.clone();
        let is_keyed = positions.first().is_some_and(|key| key.time <= part.start);
        let mut stand_at = |point: Point, positions: &mut Vec<_>| {
            rig["position"] = point.into();
            start_from(point, shot.start, positions);
        };
        match &self.mount {
            Mount::Fixed(point) => stand_at(*point, &mut positions),
            Mount::Dolly(dolly, _)
                if is_keyed || !dolly.is_path() || shot.end - part.start <= INSTANT =>
            {
                stand_at(dolly.last(), &mut positions);
            }
            Mount::Dolly(dolly, easing) => {
                let mut others = lead_in(&positions).into_iter().chain(aim_easing);
                if shot == part && others.all(|other| other == *easing) {
                    (rig["dolly"], mount_easing) = (dolly.to_json(), Some(*easing));
                } else {
                    rig["position"] = dolly.first().into();
                    positions = key_the_run(dolly, *easing, shot, part, positions)?;
                }
            }
            Mount::Follow(tether) => {
                follow_easing = lead_in(&positions);
                (rig["follow"], mount_easing) = (tether.clone(), follow_easing);
            }
        }
        let (mut points, mut fovs) = (self.points.clone(), self.fovs.clone());
        rig["lookAt"] = match &self.aim {
            Aim::Entity(tether) => tether.clone(),
            Aim::Point(point) => {
                start_from(*point, shot.start, &mut points);
                (*point).into()
            }
        };
        rig["fov"] = self.fov.into();
        start_from(self.fov, shot.start, &mut fovs);
        let easing = mount_easing.or(aim_easing).unwrap_or_default();
        easing.write_on(&mut rig);
        if aim_easing.is_some_and(|own| own != easing)
            || part.start != shot.start && follow_easing.or(aim_easing).is_some()
        {
            let message = format!(
                "the way from its target to the first keys of `{}` is approximate",
                self.id
            );
            self.written.report(self.written.fault(message));
        }
        write_keys("position", &positions, part, &mut keys);
        write_keys("lookAt", &points, part, &mut keys);
        write_keys("fov", &fovs, part, &mut keys);
        if !keys.is_empty() {
            rig["keys"] = keys.into();
        }
        Ok(rig)
    }
}

fn read_fov(json: Json<'_>) -> Result<f64, Diagnostic> {
    cueline_engine::format::Codec::read(&cueline_engine::scene::Camera::FOV, json)
}

/// Zylem's damping is the share of the lag that is left after a 60th of a second.
fn lag_in_seconds(damping: f64) -> f64 {
    if damping > 0.0 { -1.0 / (60.0 * libm::log(damping.min(0.98))) } else { 0.0 }
}

/// Keys a value that does not move at the shot's start, so that its way to the first key can have
/// an ease of its own.
fn start_from<T>(value: T, start: Time, keys: &mut Vec<Key<T>>) {
    if keys.first().is_some_and(|first| first.time > start) {
        keys.insert(0, Key { time: start, value, arrival: Easing::Linear });
    }
}

/// Puts a dolly's run before the `keys` that take over from it.
fn key_the_run(
    dolly: &Dolly<'_>,
    easing: Easing,
    shot: &Range<Time>,
    part: &Range<Time>,
    mut keys: Vec<Key<Point>>,
) -> Result<Vec<Key<Point>>, Diagnostic> {
    let length = shot.end - shot.start;
    let steps = (length.as_seconds() * KEYS_A_SECOND).ceil().clamp(1.0, MAX_STEPS);
    let first = keys.first().copied();
    let mut run = Vec::new();
    for (step, Point(mut point)) in (0..).zip(dolly.sample(easing, steps as i64)?) {
        let time = shot.start + length.scaled(f64::from(step) / steps);
        if let Some(first) = first {
            if time >= first.time {
                break;
            }
            let share = (time - shot.start).fraction_of(first.time - shot.start);
            point = point.lerp(first.value.0, first.arrival.counterpart().1.apply(share));
        }
        let value = Point((point * 1e5).round() / 1e5);
        run.push(Key { time, value, arrival: Easing::Linear });
        if time >= part.end {
            return Ok(run);
        }
    }
    keys.iter_mut().take(1).for_each(|first| first.arrival = Easing::Linear);
    run.append(&mut keys);
    Ok(run)
}

/// Writes the keys that have a say over `part`.
fn write_keys<T: Copy + Into<Value>>(
    channel: &str,
    keys: &[Key<T>],
    part: &Range<Time>,
    written: &mut Vec<Value>,
) {
    let from = keys.partition_point(|key| key.time <= part.start).saturating_sub(1);
    let to = (keys.partition_point(|key| key.time < part.end) + 1).min(keys.len());
    for (index, key) in keys.iter().enumerate().take(to).skip(from) {
        let mut object = json!({ "t": key.time.as_seconds() });
        object[channel] = key.value.into();
        keys.get(index + 1).into_iter().for_each(|next| next.arrival.write_on(&mut object));
        written.push(object);
    }
}
