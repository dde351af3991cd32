//! `reach` tracks: bringing a hand or a foot to a place.

pub(super) mod format;

use std::sync::Arc;

use cueline_engine::animation::{Constraint, ConstraintLayer, Skeleton};
use cueline_engine::assets::{Fields, Loader};
use cueline_engine::format::{Definitions, Record};
use cueline_engine::glam::Vec3;
use cueline_engine::properties::Value;
use cueline_engine::{Diagnostic, Time};
use smallvec::SmallVec;

use self::format::{LIMBS, ReachClipFormat, ReachTrackFormat};
use super::fade::{Fades, smooth};
use super::goal::BoundSpot;
use super::{BuiltIn, Check, Driver, Drives, Sampling, Schedule, Track};
use crate::compile::Item;

pub(super) const KIND: BuiltIn = BuiltIn::new::<ReachTrack>("reach");

#[derive(Clone)]
pub(super) struct ReachTrack {
    clips: Arc<Fades<ReachClipFormat>>,
    limb: Arc<str>,
}

impl Track for ReachTrack {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        _: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        let ReachTrackFormat { limb, clips } = Record::from_fields(track)?;
        let clips = clips.read(|mut clip, _| {
            clip.to.offset += clip.offset;
            Ok((clip.fade, clip))
        });
        schedule.drive_throughout(0);
        Ok(Self { clips: Arc::new(Fades::new(clips, schedule.duration())), limb })
    }

    fn describe(definitions: &mut Definitions) -> serde_json::Value {
        ReachTrackFormat::describe(definitions)
    }

    fn items(&self) -> Option<Vec<Item>> {
        Some(
            self.clips
                .clips
                .iter()
                .map(|(fade, clip)| Item::stretch(fade.start, fade.end(), clip.to.label()))
                .collect(),
        )
    }

    fn check(&self, check: &mut Check<'_>) {
        for (item, (fade, clip)) in self.clips.clips.iter().enumerate() {
            clip.hint.iter().chain([&clip.to]).for_each(|spot| spot.check(check));
            check.review(fade.whole(), item);
        }
    }

    fn review(&self, item: usize, drives: &mut Drives<'_>) {
        let (target, to) = (drives.target(), &self.clips.clips[item].1.to);
        let (goal, world) = (to.bind(drives).goal, drives.world());
        let Some(skeleton) = world.get::<Skeleton>(target) else { return };
        let Some((root, length)) = skeleton.limb(&self.limb) else { return };
        let places =
            Vec::from_iter(goal.targets.iter().flatten().map(|&it| world.anchor(it).position));
        let space = world.world_transform(drives.director());
        let point = match places.len() {
            _ if goal.targets.iter().flatten().any(|&it| !world.ecs().contains(it)) => return,
            0 => space.transform_point3(goal.offset),
            count => {
                places.iter().sum::<Vec3>() / count as f32 + space.transform_vector3(goal.offset)
            }
        };
        let to_world = world.world_transform(target);
        let (distance, length) = (
            to_world.transform_point3(root).distance(point),
            length * to_world.matrix3.y_axis.length(),
        );
        let message = format!(
            "`{}` is out of reach: it is {distance:.2} m from the root of a limb of {length:.2} m",
            to.label()
        );
        let fault = Diagnostic::warning(message).with_code("out-of-reach").at(to.place.clone());
        let fault = fault.with_help(format!(
            "bring `{}` nearer with a `path`, or move the target",
            world.path(target)
        ));
        drop(skeleton);
        if distance > 1.05 * length {
            drives.report(fault);
        }
    }

    fn drive(&self, _: usize, drives: &mut Drives<'_>) {
        let (target, limb) = (drives.target(), &self.limb);
        let model = drives
            .world()
            .get::<Skeleton>(target)
            .filter(|it| it.limb(limb).is_none())
            .map(|it| it.model().clone());
        if model.is_some() || drives.world().get::<Skeleton>(target).is_none() {
            let fault = Diagnostic::warning(format!(
                "`{}` has no limb that ends in `{limb}`",
                drives.world().path(target)
            ));
            let fault = fault.with_help(format!("name a joint that has two above it, or give the entity `\"rig\": {{ \"{limb}\": \"JOINT\" }}`"));
            let names = model
                .iter()
                .flat_map(|model| model.node_names())
                .chain(LIMBS)
                .filter(|name| **name != **limb);
            return drives.report(fault.with_suggestion(limb, names));
        }
        let bind = |(_, clip): &(_, ReachClipFormat)| {
            (clip.to.bind(drives), clip.hint.as_ref().map(|it| it.bind(drives)))
        };
        let spots: SmallVec<[_; 1]> = self.clips.clips.iter().map(bind).collect();
        let keys = spots.iter().flat_map(|(to, hint)| hint.iter().chain([to])).map(BoundSpot::key);
        let recipe = (Arc::as_ptr(&self.clips), Vec::from_iter(keys));
        let property = drives.world().constraint_property(ConstraintLayer::Acting);
        drives
            .add(target, &property, Arc::new(ReachDriver(self.clone(), spots)))
            .always_restore()
            .made_from(recipe);
    }
}

/// Has each clip's goal and hint.
struct ReachDriver(ReachTrack, SmallVec<[(BoundSpot, Option<BoundSpot>); 1]>);

impl Driver for ReachDriver {
    fn apply(&self, at: &Sampling<'_>, value: &mut Value) {
        let (Self(ReachTrack { clips, limb }, spots), Value::Constraints(list)) = (self, value)
        else {
            return;
        };
        for (index, share) in clips.at(at.time) {
            let ((fade, clip), (to, hint)) = (&clips.clips[index], &spots[index]);
            let (weight, hint) = (
                share.weight(smooth) * to.presence(fade.start, at.time),
                hint.as_ref().map(|it| it.goal),
            );
            list.push(Constraint::Reach {
                limb: limb.clone(),
                to: to.goal,
                weight,
                hint,
                turns: clip.rotation,
            });
        }
    }

    fn steady_between(&self, time: Time) -> Option<[Time; 2]> {
        let lasts = self.0.clips.at(time).all(|(index, _)| self.1[index].0.is_lasting());
        self.0.clips.steady_between(time).filter(|_| lasts)
    }
}
