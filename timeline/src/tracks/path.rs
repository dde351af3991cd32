//! `path` tracks: walking or moving along a curve to a mark.

pub(super) mod format;
mod plan;

use std::sync::Arc;

use cueline_engine::animation::{Animator, Constraint, ConstraintLayer, Gait, Skeleton};
use cueline_engine::assets::{Fields, Loader, Place};
use cueline_engine::format::{Definitions, Record};
use cueline_engine::glam::Vec3;
use cueline_engine::properties::Value;
use cueline_engine::{Diagnostic, Entity, Time, Transform, World, seconds};

use self::format::{PathClipFormat, PathTrackFormat};
use self::plan::{Course, LastPlan, Plan, yaw};
use super::fade::{ramp, smooth};
use super::goal::Spot;
use super::{BuiltIn, Check, Driver, Drives, Samples, Sampling, Schedule, Track};
use crate::Director;
use crate::compile::Item;

pub(super) const KIND: BuiltIn = BuiltIn::new::<PathTrack>("path");

/// The paces that a gait can keep.
const PACES: std::ops::RangeInclusive<f32> = 0.75..=1.25;
/// How long a clip takes over from one that has no end, which may still be under way.
const TAKE_OVER: Time = Time::from_flicks(Time::SECOND.flicks() / 4);

/// Each clip is an item from its start on, over those before it.
pub(super) struct PathTrack {
    clips: Vec<(PathClipFormat, Place)>,
    plans: Vec<LastPlan>,
    duration: Time,
}

/// An actor from outside a director that waits for the game may be anywhere by the time it starts.
fn is_placed_by_game(drives: &Drives<'_>) -> bool {
    let (world, director) = (drives.world(), drives.director());
    world.lineage(drives.target()).all(|it| it != director)
        && world.get::<Director>(director).is_some_and(|it| !it.settings.playing)
}

fn is_left_out(clip: &PathClipFormat, drives: &Drives<'_>) -> bool {
    drives.is_left_out(clip.start..clip.end.unwrap_or(clip.start))
}

fn spots(clip: &PathClipFormat) -> impl Iterator<Item = &Spot> {
    clip.points.iter().chain(&clip.face)
}

impl Track for PathTrack {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        _: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        let mut clips = PathTrackFormat::from_fields(track)?
            .clips
            .read(|clip, fields| Ok((clip, fields.whole().place())));
        clips.sort_by_key(|(clip, _)| clip.start);
        for (item, (clip, _)) in clips.iter().enumerate() {
            let targets = spots(clip).flat_map(|spot| spot.targets.iter().cloned());
            schedule.drive_from(clip.start, item, ["".into()].into_iter().chain(targets));
        }
        let plans = clips.iter().map(|_| LastPlan::default()).collect();
        Ok(Self { clips, plans, duration: schedule.duration() })
    }

    fn describe(definitions: &mut Definitions) -> serde_json::Value {
        PathTrackFormat::describe(definitions)
    }

    fn items(&self) -> Option<Vec<Item>> {
        let label = |clip: &PathClipFormat| {
            clip.points.last().or(clip.face.as_ref()).map(Spot::label).unwrap_or_default()
        };
        Some(
            self.clips
                .iter()
                .map(|(clip, _)| {
                    Item::stretch(clip.start, clip.end.unwrap_or(Time::FOREVER), label(clip))
                })
                .collect(),
        )
    }

    fn check(&self, check: &mut Check<'_>) {
        for (item, (clip, _)) in self.clips.iter().enumerate() {
            spots(clip).for_each(|spot| spot.check(check));
            check.review(clip.start..clip.start, item);
        }
    }

    fn review(&self, item: usize, drives: &mut Drives<'_>) {
        let ((clip, place), gait) = (&self.clips[item], self.gait(item, drives).ok().flatten());
        let Some(course) = drives.samples().map(|it| course(clip, it, gait, drives)) else {
            return;
        };
        let plan = self.plans[item].get(clip, course);
        let end = clip.start + seconds(plan.duration.into());
        let fault = |code, message: String, help: &str| {
            Diagnostic::warning(message).with_code(code).at(place.clone()).with_help(help)
        };
        if let Some(gait) = clip.gait.as_ref().filter(|_| {
            plan.duration > 0.0
                && !(item == 0 && is_placed_by_game(drives))
                && (plan.pace > *PACES.end() || plan.cruises() && !PACES.contains(&plan.pace))
        }) {
            let message = format!(
                "it goes at {:.2} times the pace of `{gait}`, which can keep 0.75 to 1.25",
                plan.pace
            );
            drives.report(fault(
                "wrong-pace",
                message,
                "leave out `end` and `speed`, change the way's length, or choose another gait",
            ));
        }
        if clip.end.is_none() && end > self.duration {
            let message =
                format!("it arrives at {:.2} s, after the timeline has ended", end.as_seconds());
            drives.report(fault(
                "outside-timeline",
                message,
                "start it earlier, or make the timeline longer",
            ));
        }
    }

    fn drive(&self, item: usize, drives: &mut Drives<'_>) {
        if drives.settled_until.is_some_and(|time| time > self.hidden_after(item, drives)) {
            return;
        }
        let ((clip, place), target) = (&self.clips[item], drives.target());
        let gait = self.gait(item, drives).unwrap_or_else(|fault| {
            drives.report(fault.at(place.clone()).with_outcome("it glides"));
            None
        });
        let named = spots(clip)
            .flat_map(|spot| spot.targets.iter().map(move |target| (target, &spot.place)));
        let found = drives.samples().into_iter().flat_map(|it| &it.others[1..]);
        named
            .zip(found)
            .filter(|(_, found)| found.is_none())
            .for_each(|((target, place), _)| _ = drives.need(target, place));
        let Some(samples) = drives.samples().filter(|_| !is_left_out(clip, drives)) else { return };
        let recipe = (
            std::ptr::from_ref(clip),
            gait.as_ref().map(|(index, gait)| (*index, Arc::as_ptr(gait))),
        );
        let plan = self.plans[item].get(clip, course(clip, samples, gait, drives));
        let (fade, weight) = (self.fade(item).min(seconds(plan.duration.into())), clip.weight);
        let driver = Arc::new(PathDriver { plan, start: clip.start, fade, weight });
        for name in ["transform.position", "transform.rotation"] {
            let Ok(property) = drives.world.property(name) else { continue };
            drives.add(target, &property, driver.clone()).since(clip.start).made_from(recipe);
        }
        let acting = drives.world().constraint_property(ConstraintLayer::Acting);
        drives.add(target, &acting, driver).since(clip.start).always_restore().made_from(recipe);
    }
}

impl PathTrack {
    /// The longest that a clip takes over from the one before it.
    fn fade(&self, item: usize) -> Time {
        match item.checked_sub(1).map(|before| self.clips[before].0.end) {
            Some(Some(end)) => (end - self.clips[item].0.start).max(Time::ZERO),
            Some(None) => TAKE_OVER,
            None => Time::ZERO,
        }
    }

    /// A time by which a later clip has surely taken over, so that this one need not be worked out.
    fn hidden_after(&self, item: usize, drives: &Drives<'_>) -> Time {
        let mut later = self.clips.iter().enumerate().skip(item + 1);
        let hiding = later.find(|(_, (it, _))| it.weight == 1.0 && !is_left_out(it, drives));
        // The time of a nested timeline is rounded, so there is a margin.
        hiding.map_or(Time::FOREVER, |(at, (clip, _))| clip.start + self.fade(at) + TAKE_OVER)
    }

    /// A clip's gait, with its index among the animator's clips.
    fn gait(
        &self,
        item: usize,
        drives: &Drives<'_>,
    ) -> Result<Option<(usize, Arc<Gait>)>, Diagnostic> {
        let Some(name) = &self.clips[item].0.gait else { return Ok(None) };
        let (world, target) = (drives.world(), drives.target());
        let Some((skeleton, animator)) =
            world.get::<Skeleton>(target).zip(world.get::<Animator>(target))
        else {
            return Err(Diagnostic::warning(format!(
                "`{}` has no model to walk with",
                world.path(target)
            ))
            .with_help("leave out `gait`"));
        };
        let index = animator.clips().find(name)?;
        let gait = skeleton
            .model()
            .gait(&animator.clips().clips()[index])
            .map(|gait| Some((index, gait.clone())));
        gait.ok_or_else(|| {
            Diagnostic::warning(format!("`{name}` does not walk"))
                .with_help("choose a looping clip in which the feet take steps")
        })
    }
}

fn course(
    clip: &PathClipFormat,
    samples: &Samples,
    gait: Option<(usize, Arc<Gait>)>,
    drives: &mut Drives<'_>,
) -> Course {
    let to_parent = Some(samples.parent.inverse()).filter(|it| it.is_finite()).unwrap_or_default();
    let (mut found, metre) = (samples.others.iter().copied(), to_parent.matrix3.z_axis.length());
    let director = found.next().flatten().unwrap_or_default();
    let mut locate = |spot: &Spot| {
        let targets = Vec::from_iter(
            found.by_ref().take(spot.targets.len()).map(|it| Some(Vec3::from(it?.translation))),
        );
        let sum = targets.into_iter().sum::<Option<Vec3>>()?;
        let point = if spot.targets.is_empty() {
            director.transform_point3(spot.offset)
        } else {
            sum / spot.targets.len() as f32
        };
        Some(to_parent.transform_point3(point))
    };
    let points = clip.points.iter().filter_map(&mut locate).collect();
    let face = clip.face.as_ref().and_then(locate);
    let met = clip
        .points
        .last()
        .filter(|it| it.targets.len() == 1)
        .and_then(|it| drives.find(&it.targets[0]));
    let stop =
        clip.stop.or_else(|| room_between(drives.world(), [drives.target(), met?])).unwrap_or(0.0)
            * metre;
    let (from, forward) = (
        Transform::from_affine(to_parent * samples.target),
        yaw(drives.world().forward(drives.target())),
    );
    Course { from, points, stop, face, forward, metre, gait }
}

/// How far apart two characters stand to talk, in metres: near enough for their hands to meet.
pub fn room_between(world: &World, characters: [Entity; 2]) -> Option<f32> {
    let (mut arms, mut heads) = (0.0, 0.0);
    for character in characters {
        let (build, scale) = (
            world.get::<Skeleton>(character)?.model().build()?,
            world.world_transform(character).matrix3.z_axis.length(),
        );
        (arms, heads) = (arms + build.arm * scale, heads + build.head * scale);
    }
    Some(f32::max(0.7 * arms, 0.6 * heads))
}

/// Writes the position, the rotation or the stride, by what it is given.
struct PathDriver {
    plan: Arc<Plan>,
    start: Time,
    fade: Time,
    weight: f32,
}

impl Driver for PathDriver {
    fn apply(&self, at: &Sampling<'_>, value: &mut Value) {
        // A hold shows a flick before its instant, and a camera asks about earlier times still.
        let elapsed = at.time - self.start;
        if elapsed < -Time::FLICK {
            return;
        }
        let elapsed = elapsed.max(Time::ZERO);
        let (time, weight) =
            (elapsed.as_seconds() as f32, self.weight * smooth(ramp(elapsed, self.fade)));
        match value {
            Value::Vec3(_) => value.blend(&Value::Vec3(self.plan.position(time)), weight.into()),
            Value::Constraints(list) => {
                list.retain(|it| weight < 1.0 || !matches!(it, Constraint::Stride(_)));
                list.extend(self.plan.stride(time, weight).map(Constraint::Stride));
            }
            _ => value.blend(&Value::Rotation(self.plan.rotation(time)), weight.into()),
        }
    }

    fn replaces(&self, time: Time, value: &Value) -> bool {
        let is_whole = self.weight == 1.0 && time - self.start >= self.fade;
        is_whole && !matches!(value, Value::Constraints(_))
    }
}
