//! `look` tracks: turning a face toward a place.

pub(super) mod format;

use std::sync::Arc;

use cueline_engine::animation::{Constraint, ConstraintLayer, Skeleton};
use cueline_engine::assets::{Fields, Loader};
use cueline_engine::format::{Definitions, Record};
use cueline_engine::properties::Value;
use cueline_engine::{Diagnostic, Time};
use smallvec::SmallVec;

use self::format::LookTrackFormat;
use super::fade::{Fades, smooth};
use super::goal::{BoundSpot, Spot};
use super::{BuiltIn, Check, Driver, Drives, Sampling, Schedule, Track};
use crate::compile::Item;

pub(super) const KIND: BuiltIn = BuiltIn::new::<LookTrack>("look");

/// The part of a fade in which the eyes, the head and the chest each turn.
const TURNS: [(f32, f32); 3] = [(0.0, 0.3), (0.05, 0.9), (0.25, 1.0)];

#[derive(Clone)]
pub(super) struct LookTrack {
    clips: Arc<Fades<Spot>>,
    joint: Option<Arc<str>>,
    limit: f32,
}

impl Track for LookTrack {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        _: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        let LookTrackFormat { joint, limit, clips } = Record::from_fields(track)?;
        let clips = clips.read(|clip, _| {
            Ok((clip.fade, Spot { offset: clip.at.offset + clip.offset, ..clip.at }))
        });
        schedule.drive_throughout(0);
        Ok(Self { clips: Arc::new(Fades::new(clips, schedule.duration())), joint, limit })
    }

    fn describe(definitions: &mut Definitions) -> serde_json::Value {
        LookTrackFormat::describe(definitions)
    }

    fn items(&self) -> Option<Vec<Item>> {
        Some(
            self.clips
                .clips
                .iter()
                .map(|(fade, at)| Item::stretch(fade.start, fade.end(), at.label()))
                .collect(),
        )
    }

    fn check(&self, check: &mut Check<'_>) {
        self.clips.clips.iter().for_each(|(_, at)| at.check(check));
    }

    fn drive(&self, _: usize, drives: &mut Drives<'_>) {
        let (target, world) = (drives.target(), drives.world());
        let model = world.get::<Skeleton>(target).map(|it| it.model().clone());
        if let Some(joint) = self
            .joint
            .as_ref()
            .filter(|it| model.as_ref().is_none_or(|model| model.node_named(it).is_none()))
        {
            let fault = Diagnostic::warning(format!(
                "`{}` has no joint `{joint}` to look with",
                world.path(target)
            ));
            let names = model.iter().flat_map(|model| model.node_names());
            return drives.report(
                fault
                    .with_help("`cueline rig` lists a model's joints")
                    .with_suggestion(joint, names),
            );
        }
        if world.is_socket(target) {
            let fault = Diagnostic::warning(format!(
                "`{}` is a joint, which cannot look by itself",
                world.path(target)
            ));
            return drives.report(
                fault.with_help("make its model the `target`, and name the joint in `joint`"),
            );
        }
        let spots: SmallVec<[_; 1]> =
            self.clips.clips.iter().map(|(_, at)| at.bind(drives)).collect();
        let recipe = (Arc::as_ptr(&self.clips), Vec::from_iter(spots.iter().map(BoundSpot::key)));
        let property = drives.world().constraint_property(ConstraintLayer::Acting);
        drives
            .add(target, &property, Arc::new(LookDriver(self.clone(), spots)))
            .always_restore()
            .made_from(recipe);
    }
}

struct LookDriver(LookTrack, SmallVec<[BoundSpot; 1]>);

impl Driver for LookDriver {
    fn apply(&self, at: &Sampling<'_>, value: &mut Value) {
        let (Self(LookTrack { clips, joint, limit }, spots), Value::Constraints(list)) =
            (self, value)
        else {
            return;
        };
        for (index, share) in clips.at(at.time) {
            let presence = spots[index].presence(clips.clips[index].0.start, at.time);
            let weights = TURNS
                .map(|(from, to)| presence * share.weight(|it| smooth((it - from) / (to - from))));
            list.push(Constraint::Look {
                at: spots[index].goal,
                weights,
                limit: *limit,
                joint: joint.clone(),
            });
        }
    }

    fn steady_between(&self, time: Time) -> Option<[Time; 2]> {
        let lasts = self.0.clips.at(time).all(|(index, _)| self.1[index].is_lasting());
        self.0.clips.steady_between(time).filter(|_| lasts)
    }
}
