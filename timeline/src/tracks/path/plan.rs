//! Where a body is at each time of a path, and where its feet are planted. All is in the space of
//! the entity's parent, and in seconds from the clip's start.

use std::f32::consts::{PI, TAU};
use std::sync::{Arc, Mutex, PoisonError};

use cueline_engine::Transform;
use cueline_engine::animation::{Footprint, Gait, Stride};
use cueline_engine::glam::{Quat, Vec3};

use super::format::PathClipFormat;
use crate::tracks::fade::smooth;
use crate::tracks::spline::{CENTRIPETAL, Spline};

/// How far a body turns in one step, in radians.
const TURN_A_STEP: f32 = 1.05;
/// The seconds that stand for a step where there is no gait.
const PLAIN_STEP: f32 = 0.25;
/// How much of its gait a body shows while it only turns.
const SHUFFLE: f32 = 0.25;

/// What a clip's words come to in one scene.
#[derive(Clone)]
pub(super) struct Course {
    pub from: Transform,
    pub points: Vec<Vec3>,
    /// How far short of the last it stops.
    pub stop: f32,
    pub face: Option<Vec3>,
    /// The turn about Y from +Z to the way that the entity faces in its own space.
    pub forward: f32,
    /// How many of its units a metre is.
    pub metre: f32,
    /// With its index among the animator's clips.
    pub gait: Option<(usize, Arc<Gait>)>,
}

impl PartialEq for Course {
    fn eq(&self, other: &Self) -> bool {
        let parts = |it: &Self| {
            (
                it.from,
                it.stop,
                it.face,
                it.forward,
                it.metre,
                it.gait.as_ref().map(|it| (it.0, Arc::as_ptr(&it.1))),
            )
        };
        parts(self) == parts(other) && self.points == other.points
    }
}

/// A clip's latest plan. Each later clip of its track asks for that again, to learn where it sets out.
#[derive(Default)]
pub(super) struct LastPlan(Mutex<Option<(Course, Arc<Plan>)>>);

impl LastPlan {
    pub fn get(&self, clip: &PathClipFormat, course: Course) -> Arc<Plan> {
        let mut last = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|it| it.0 != course);
        last.get_or_insert_with(|| (course.clone(), Arc::new(Plan::new(clip, course)))).1.clone()
    }
}

pub(super) struct Plan {
    spline: Spline,
    from: Transform,
    gait: Option<(usize, Arc<Gait>)>,
    length: f32,
    /// From the way that the curve goes to the entity's own turn; `None` if it does not face along it.
    bearing: Option<f32>,
    /// Its turn about Y at the start.
    heading: f32,
    /// What is added to the curve's heading at first and at last, each with the stretch of its turning.
    turns: [(f32, f32, f32); 2],
    /// When the body sets off, for how long it goes, and how long it takes to speed up and slow down.
    sets_off: f32,
    goes: f32,
    ramps: [f32; 2],
    pub duration: f32,
    /// Its speed over its gait's.
    pub pace: f32,
    /// The seconds of one step, and the laps of the gait in a second.
    step: f32,
    rate: f32,
}

impl Plan {
    pub fn new(
        clip: &PathClipFormat,
        Course { from, points, stop, face, forward, metre, gait }: Course,
    ) -> Self {
        let mut points =
            Vec::from_iter([from.position].into_iter().chain(points).map(|it| it.as_dvec3()));
        points.dedup();
        points.resize(points.len().max(2), points[0]);
        let spline = Spline::new(points, false, CENTRIPETAL);
        let length = stopping_length(&spline, stop);
        let natural =
            gait.as_ref().map(|(_, it)| it.speed * from.scale.z.abs()).filter(|it| it.is_normal());
        let speed = clip.speed.map(|it| it * metre).or(natural).unwrap_or(metre);
        let step = gait
            .as_ref()
            .map_or(PLAIN_STEP, |(_, it)| it.period.as_seconds() as f32 / it.steps as f32);
        let step = step * natural.map_or(1.0, |it| (it / speed).clamp(0.5, 2.0));
        let goes_sideways = (spline.at(1.0) - from.position).with_y(0.0).length()
            + (spline.at(0.5) - from.position).with_y(0.0).length();
        let bearing = (clip.turn && length > 0.0 && goes_sideways > 1e-3 * length)
            .then(|| -gait.as_ref().map_or(forward, |it| it.1.heading));
        let heading = yaw(from.rotation * Quat::from_rotation_y(forward) * Vec3::Z) - forward;
        let (turns, sets_off, goes, ramps, duration, pace, rate) = Default::default();
        let mut plan = Self {
            spline,
            from,
            gait,
            length,
            bearing,
            heading,
            turns,
            sets_off,
            goes,
            ramps,
            duration,
            pace,
            step,
            rate,
        };

        let (arrival, last) = (plan.place(length), plan.along(length));
        let faced =
            face.map(|it| (it - arrival).with_y(0.0)).filter(|it| it.length() > 1e-4 * metre);
        let angles = [
            shortest(heading - plan.along(0.0)),
            faced.map_or(0.0, |it| shortest(yaw(it) - forward - last)),
        ];
        let steps = angles.map(|angle| angle.abs() / TURN_A_STEP);
        // A turn begins as the body slows down, and the rest of it is made on the spot.
        let is_walk = f32::from(plan.gait.is_some());
        let mut waits = steps.map(|steps| (steps - 0.7).max(0.0) * step * is_walk);
        let mut ramps = [clip.ease_in, clip.ease_out]
            .map(|it| it.map_or(step * is_walk, |it| it.as_seconds() as f32));
        let needed = (length / speed + (ramps[0] + ramps[1]) / 2.0)
            .max(ramps[0] + ramps[1])
            .max(steps[1] * step * (1.0 - is_walk));
        plan.duration = clip
            .end
            .map_or(waits[0] + needed + waits[1], |end| (end - clip.start).as_seconds() as f32);
        fit(&mut waits, plan.duration * if length > 0.0 { 0.5 } else { 1.0 });
        (plan.sets_off, plan.goes) = (waits[0], plan.duration - waits[0] - waits[1]);
        fit(&mut ramps, plan.goes);
        plan.ramps = ramps;
        plan.pace = natural.map_or(1.0, |natural| plan.top_speed() / natural);
        if let Some((_, gait)) = &plan.gait {
            // A whole number of steps, so that it sets off and ends on both feet.
            let usual = gait.period.as_seconds() as f32 / gait.steps as f32;
            let cadence = if needed > ramps[0] + ramps[1] + 1e-3 {
                plan.pace.clamp(0.6, 2.0) / usual
            } else {
                1.0 / step
            };
            let count = (plan.duration * cadence).round().max(2.0);
            (plan.step, plan.rate) =
                (plan.duration / count, count / gait.steps as f32 / plan.duration.max(1e-6));
        }
        let [first, last] = steps
            .map(|steps| (steps.max(1.0) * plan.step).min(plan.duration * (1.0 - 0.3 * is_walk)));
        let margin = (0.4 * plan.step).min(0.15 * plan.duration) * is_walk;
        plan.turns = [(angles[0], margin, first), (angles[1], plan.duration - margin - last, last)];
        plan
    }

    fn top_speed(&self) -> f32 {
        Some(self.length / (self.goes - (self.ramps[0] + self.ramps[1]) / 2.0))
            .filter(|it| it.is_finite())
            .unwrap_or(0.0)
    }

    /// Whether it is long enough for its pace to show.
    pub fn cruises(&self) -> bool {
        self.length > 0.0 && self.goes > 1.01 * (self.ramps[0] + self.ramps[1])
    }

    fn place(&self, distance: f32) -> Vec3 {
        let share = f64::from(distance) / self.spline.length().max(1e-9);
        if self.gait.is_some() { self.spline.on_ground(share) } else { self.spline.at(share) }
    }

    /// The chord round a place on the curve.
    fn tangent(&self, distance: f32) -> Vec3 {
        let reach = 0.01 * self.length;
        self.place((distance + reach).min(self.length)) - self.place((distance - reach).max(0.0))
    }

    /// The entity's turn about Y, were it to face along the curve.
    fn along(&self, distance: f32) -> f32 {
        self.bearing.map_or(self.heading, |bearing| yaw(self.tangent(distance)) + bearing)
    }

    /// How far it has come, and the share of its top speed that it has.
    fn travel(&self, time: f32) -> (f32, f32) {
        let (since, left) = (time - self.sets_off, self.sets_off + self.goes - time);
        // The area under the curve of `smooth`.
        let ramped = |time: f32, ramp: f32| {
            let share = time / ramp;
            share * share * share * (1.0 - share / 2.0) * ramp * self.top_speed()
        };
        match self.ramps {
            _ if left <= 0.0 => (self.length, 0.0),
            _ if since <= 0.0 => (0.0, 0.0),
            [ramp, _] if since < ramp => (ramped(since, ramp), smooth(since / ramp)),
            [_, ramp] if left < ramp => (self.length - ramped(left, ramp), smooth(left / ramp)),
            [ramp, _] => ((since - ramp / 2.0) * self.top_speed(), 1.0),
        }
    }

    /// The position, and the turn about Y.
    fn body(&self, time: f32) -> (Vec3, f32) {
        let distance = self.travel(time).0;
        let [first, last] = self.turns.map(|(_, start, length)| {
            if time >= start + length { 1.0 } else { smooth((time - start) / length) }
        });
        (
            self.place(distance),
            self.along(distance) + self.turns[0].0 * (1.0 - first) + self.turns[1].0 * last,
        )
    }

    pub fn position(&self, time: f32) -> Vec3 {
        self.place(self.travel(time).0)
    }

    pub fn rotation(&self, time: f32) -> Quat {
        Quat::from_rotation_y(self.body(time).1 - self.heading) * self.from.rotation
    }

    /// How much of the gait shows.
    fn swing(&self, time: f32) -> f32 {
        let edge = smooth(time.min(self.duration - time) / (0.6 * self.step));
        (self.travel(time).1 * self.pace.min(1.0)).max(SHUFFLE * edge)
    }

    /// `None` unless it is walking at `time`.
    pub fn stride(&self, time: f32, weight: f32) -> Option<Stride> {
        let is_still = self.length == 0.0 && self.turns[1].0.abs() < 0.02;
        let (clip, gait) =
            self.gait.as_ref().filter(|_| !is_still && (0.0..self.duration).contains(&time))?;
        let (position, rotation, laps) =
            (self.position(time), self.rotation(time), time * self.rate);
        let footprint = |(laps, foot): (f32, Vec3)| {
            // The first and the last step of each foot are where the body stands.
            let then = match laps / self.rate {
                then if then < self.step => 0.0,
                then if then > self.duration - self.step => self.duration,
                then => then,
            };
            let (distance, speed) = self.travel(then);
            let way = self.tangent(distance).normalize_or_zero();
            let slope = Quat::from_scaled_axis(way.cross(Vec3::Y) * way.y * speed);
            Footprint {
                position: rotation.inverse() * (self.place(distance) - position) / self.from.scale,
                rotation: rotation.inverse() * slope * self.rotation(then),
                foot,
                swing: self.travel(then).1 * self.pace.min(1.0),
            }
        };
        let feet = [0, 1].map(|foot| {
            let plants = gait.plants(foot, laps);
            let [from, to] = plants
                .map(|(laps, _)| gait.progress(foot, laps.clamp(0.0, self.duration * self.rate)));
            let progress = (gait.progress(foot, laps) - from) / (to - from);
            (plants.map(footprint), if to > from { progress.clamp(0.0, 1.0) } else { 0.0 })
        });
        Some(Stride { clip: *clip, time: gait.time(laps), swing: self.swing(time), weight, feet })
    }
}

/// How far along a curve it first comes to stay within `stop` of its end.
fn stopping_length(spline: &Spline, stop: f32) -> f32 {
    let (mut outside, mut inside, end) = (0.0, 1.0, spline.at(1.0));
    if stop == 0.0 {
        return spline.length() as f32;
    }
    for _ in 0..24 {
        let middle = f64::midpoint(outside, inside);
        *(if spline.at(middle).distance(end) > stop { &mut outside } else { &mut inside }) = middle;
    }
    (outside * spline.length()) as f32
}

/// Shrinks two lengths of time to fit within `room` together.
fn fit(lengths: &mut [f32; 2], room: f32) {
    let sum = lengths[0] + lengths[1];
    if sum > room {
        *lengths = lengths.map(|length| length * room / sum);
    }
}

pub(super) fn yaw(direction: Vec3) -> f32 {
    libm::atan2f(direction.x, direction.z)
}

/// A half turn always goes one way, whatever rounding has made of it.
fn shortest(angle: f32) -> f32 {
    (angle + PI - 1e-3).rem_euclid(TAU) - (PI - 1e-3)
}
