//! Where a shot's targets are, smoothed over the timeline's time where the timeline moves them.

use cueline_engine::glam::{Affine3A, Vec3};
use cueline_engine::properties::Value;
use cueline_engine::scene::{Camera, View};
use cueline_engine::screen::Letterbox;
use cueline_engine::{Entity, Time, Transform, World};

use super::ActiveShot;
use super::motion::{self, caught};
use super::subject::{Picture, Set, Subject};
use crate::tracks::Playhead;

/// A subject is averaged over this many times on each side of the present, this far apart.
const SAMPLES: i64 = 6;
const SPACING: Time = Time::from_flicks(Time::SECOND.flicks() / 9);

/// The resource that tells what bars there were at a time of a playhead's outermost timeline.
pub(crate) struct LetterboxAt(pub fn(&World, Playhead<'_>, Time) -> Option<Letterbox>);

/// The scene as one shot sees it: now, or at an earlier time of its outermost timeline.
pub(super) struct SceneAt<'a> {
    pub world: &'a mut World,
    pub shot: &'a ActiveShot<'a>,
    pub past: Option<Time>,
}

/// Where entities are: now, or at an earlier time of a playhead's outermost timeline.
pub(super) struct Places<'a> {
    pub world: &'a mut World,
    pub playhead: Playhead<'a>,
    pub past: Option<Time>,
}

impl Places<'_> {
    /// What tracks gave a property at the earlier time, if they are writing it.
    fn past_value(&mut self, entity: Entity, property: &str) -> Option<Value> {
        let (past, property) = (self.past?, self.world.property(property).ok()?);
        self.playhead.value_at(self.world, entity, &property, past)
    }

    fn matrix(&mut self, entity: Entity) -> Affine3A {
        let Some(mut local) = self.world.local_transform(entity) else {
            return Affine3A::IDENTITY;
        };
        motion::see(self.world, entity);
        for (name, part) in
            [("transform.position", &mut local.position), ("transform.scale", &mut local.scale)]
        {
            if let Some(Value::Vec3(earlier)) = self.past_value(entity, name) {
                *part = earlier;
            }
        }
        let rotation = self.past_value(entity, "transform.rotation").and_then(|it| it.rotation());
        local.rotation = rotation.unwrap_or(local.rotation);
        self.world.parent(entity).map_or(Affine3A::IDENTITY, |parent| self.matrix(parent))
            * local.to_affine()
    }

    pub fn view(&mut self, entity: Entity) -> View {
        let pose = Transform::from_affine(self.matrix(entity));
        let fov = match self.past_value(entity, "camera.fov") {
            Some(Value::Number(fov)) => Camera::clamp_fov(fov as f32),
            _ => self.world.field_of_view(entity).unwrap_or(Camera::default().fov),
        };
        let mut camera = self.world.get::<Camera>(entity).map_or_else(Camera::default, |it| *it);
        camera.fov = fov;
        camera.view(pose.position, pose.rotation)
    }
}

impl SceneAt<'_> {
    fn places(&mut self) -> Places<'_> {
        Places { world: self.world, playhead: self.shot.playhead, past: self.past }
    }

    fn matrix(&mut self, entity: Entity) -> Affine3A {
        self.places().matrix(entity)
    }

    pub fn view_of(&mut self, target: &str) -> Option<View> {
        let entity = self.shot.playhead.find(self.world, target)?;
        Some(self.places().view(entity))
    }

    /// The same scene at a time of the shot's own timeline.
    fn at(&mut self, time: Time) -> SceneAt<'_> {
        SceneAt {
            world: self.world,
            shot: self.shot,
            past: Some(self.shot.playhead.root_time(time)),
        }
    }

    fn time(&self) -> Time {
        let playhead = self.shot.playhead;
        self.past
            .and_then(|it| playhead.local_time(it))
            .unwrap_or_else(|| playhead.time(self.world))
    }

    fn position(&mut self, entity: Entity) -> Vec3 {
        self.matrix(entity).translation.into()
    }

    /// Where an entity would be without the sway of its gait. That is only taken out where it moves
    /// alike before and after, so a start, a stop or a teleport disturbs nothing.
    fn steady_position(&mut self, entity: Entity) -> Vec3 {
        let (time, range, now) = (self.time(), &self.shot.range, self.position(entity));
        let room = (time - range.start).min(range.end - time).max(Time::ZERO);
        let sway = weights().map(|(step, weight)| {
            let step = step.min(room);
            let [before, after] = [-step, step].map(|it| self.at(time + it).position(entity) - now);
            let lengths = [before, after].map(Vec3::length_squared);
            (before + after) * weight * lengths[0].min(lengths[1])
                / lengths[0].max(lengths[1]).max(1e-12)
        });
        now + sway.sum::<Vec3>()
    }

    /// Where a character's eyes are in its own space, without the bob of a walk or a breath.
    fn steady_eyes(&self, entity: Entity) -> Option<Vec3> {
        let (time, range, playhead) = (self.time(), &self.shot.range, self.shot.playhead);
        let eyes = |time: Time| {
            let time = playhead.root_time(time.min(range.end - Time::FLICK).max(range.start));
            playhead.pose_at(self.world, entity, time)?.eyes()
        };
        let now = eyes(time)?;
        let bob = weights().map(|(step, weight)| {
            Some((eyes(time - step)? + eyes(time + step)? - 2.0 * now) * weight)
        });
        Some(now + bob.sum::<Option<Vec3>>()?)
    }
}

impl Set for SceneAt<'_> {
    fn space(&mut self) -> Affine3A {
        self.matrix(self.shot.playhead.entity())
    }

    fn locate(&mut self, target: &str, damping: Time) -> Option<Vec3> {
        let entity = self.shot.playhead.find(self.world, target)?;
        let (position, time, start) =
            (self.position(entity), self.time(), self.shot.range.start.max(Time::ZERO));
        if damping == Time::ZERO {
            return Some(position);
        }
        let lineage = Vec::from_iter(self.world.lineage(entity));
        if lineage
            .into_iter()
            .all(|it| self.at(time).places().past_value(it, "transform.position").is_none())
        {
            let playhead = self.shot.playhead;
            let cut = (playhead.director(), playhead.root_time(start));
            let played = (playhead.root().time(self.world) - cut.1).max(Time::ZERO);
            let age = self.shot.age_in_game_time(self.world).unwrap_or(played);
            return Some(motion::lag(self.world, (cut, entity, damping), position, age));
        }
        // The samples keep their times as the playhead moves, so that a corner makes no jitter.
        let step = damping.divided(4.0).max(Time::FLICK);
        let last = (time - start).flicks() / step.flicks();
        let mut times = ((last - 40).max(0)..=last).map(|it| start + step * it).chain([time]);
        let since = times.next()?;
        let from = self.at(since).position(entity);
        let (lag, ..) = times.fold((from, from, since), |(lag, from, since), time| {
            let to = self.at(time).position(entity);
            (trail(lag, [from, to], time - since, damping), to, time)
        });
        Some(lag)
    }

    fn subject(&mut self, target: &str) -> Option<Subject> {
        let entity = self.shot.playhead.find(self.world, target)?;
        let body =
            self.world.parent(entity).filter(|_| self.world.is_socket(entity)).unwrap_or(entity);
        let mut matrix = self.matrix(body);
        matrix.translation = self.steady_position(body).into();
        // The camera does not swing round with a subject that turns.
        let facing = self.at(self.shot.range.start).matrix(body);
        let eyes = self.steady_eyes(body);
        Some(Subject::of(self.world, (entity, body), matrix, facing, eyes))
    }

    fn picture(&self) -> Picture {
        let letterbox = match self.past.zip(self.world.resource()) {
            Some((past, LetterboxAt(find))) => find(self.world, self.shot.playhead, past),
            None => self.world.screen().letterbox,
        };
        Picture::new(self.world.aspect(), letterbox)
    }
}

/// Moves a `lag` on while its subject goes evenly between two points. It is exact for steady
/// motion, however that is divided.
fn trail(lag: Vec3, [from, to]: [Vec3; 2], elapsed: Time, damping: Time) -> Vec3 {
    if elapsed <= Time::ZERO {
        return lag;
    }
    let caught = caught(elapsed, damping);
    to + (lag - from) * (1.0 - caught) - (to - from) * caught / elapsed.fraction_of(damping) as f32
}

/// The offsets of a bell, each with the weight that it has on each side.
fn weights() -> impl Iterator<Item = (Time, f32)> {
    (1..=SAMPLES).map(|at| {
        let cosine = libm::cosf(at as f32 / (SAMPLES + 1) as f32 * std::f32::consts::FRAC_PI_2);
        (SPACING * at, cosine * cosine / (SAMPLES + 1) as f32)
    })
}
