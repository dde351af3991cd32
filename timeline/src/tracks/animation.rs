//! `animation` tracks: crossfaded clips for an animator.

mod block;
mod drivers;
pub(super) mod format;
mod layering;
mod mix;
mod root_motion;

use std::any::Any;
use std::sync::{Arc, Mutex, PoisonError};

use cueline_engine::animation::{Animator, ClipSet, Model, Skeleton};
use cueline_engine::assets::{Fields, Loader};
use cueline_engine::format::{Definitions, Record};
use cueline_engine::properties::Value;
use cueline_engine::{Diagnostic, Time};
use rustc_hash::FxHashMap;

use self::block::Block;
use self::drivers::{FieldDriver, PoseDriver};
use self::format::AnimationTrackFormat;
use self::layering::Layering;
use self::mix::Mix;
use self::root_motion::{Carrier, Origin};
use super::{BuiltIn, Driver, Drives, Schedule, Track};
use crate::compile::{Item, Layer};

pub(super) const KIND: BuiltIn = BuiltIn {
    install: |app| app.world_mut().insert_resource(root_motion::BLENDER),
    ..BuiltIn::new::<AnimationTrack>("animation")
};

/// Blocks of clips for its target's animator, crossfaded.
pub(super) struct AnimationTrack {
    blocks: Vec<Block>,
    rests_in_gaps: bool,
    weight: f64,
    layering: Layering,
    origin: Option<Origin>,
    driven: Arc<dyn Driver>,
    plans: Mutex<FxHashMap<PlanKey, Arc<Plan>>>,
}

/// The address of a clip set, which its plan keeps alive, and the blocks whose travel is left out.
type PlanKey = (usize, Vec<usize>);

/// The track as it plays on every animator that has one set of clips.
struct Plan {
    fields: Vec<Arc<FieldDriver>>,
    pose: Option<Arc<PoseDriver>>,
    carrier: Option<Carrier>,
    faults: Vec<Diagnostic>,
    mix: Arc<Mix>,
    clips: Arc<ClipSet>,
}

impl Track for AnimationTrack {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        _: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        let format = AnimationTrackFormat::from_fields(track)?;
        let mut blocks = format.clips.read(|block, fields| Ok(Block::new(block, fields)));
        blocks.sort_by_key(|block| block.written.start);
        schedule.drive_throughout(0);
        Ok(Self {
            origin: format.origin.map(|name| Origin::read(name, &blocks)).transpose()?,
            blocks,
            rests_in_gaps: format.rests_in_gaps,
            weight: format.weight,
            layering: Layering::read(&format)?,
            driven: Arc::new(Value::Flag(true)),
            plans: Mutex::default(),
        })
    }

    fn describe(definitions: &mut Definitions) -> serde_json::Value {
        AnimationTrackFormat::describe(definitions)
    }

    fn items(&self) -> Option<Vec<Item>> {
        Some(self.blocks.iter().map(Block::item).collect())
    }

    fn drive(&self, _: usize, drives: &mut Drives<'_>) {
        let target = drives.target();
        let Some(clips) =
            drives.world().get::<Animator>(target).map(|animator| animator.clips().clone())
        else {
            let fault =
                Diagnostic::warning(format!("`{}` has no animator", drives.world().path(target)));
            return drives.report(fault.with_help("give it a `model` or an `animator`"));
        };
        let model = drives.world().get::<Skeleton>(target).map(|it| it.model().clone());
        let mut plan = self.plan(clips, model.as_deref(), Vec::new());
        if plan.carrier.is_some() && drives.has_jumped() {
            let mut left_out: Vec<_> = (0..plan.mix.blocks.len()).collect();
            left_out.retain(|&block| {
                plan.mix.travel_time(block).is_some_and(|it| drives.is_left_out(it))
            });
            plan = self.plan(plan.clips.clone(), model.as_deref(), left_out);
        }
        self.layering.check(model.as_deref(), !plan.fields.is_empty(), drives);
        plan.faults.iter().for_each(|fault| drives.report(fault.clone()));
        let driven = drives.world().driven_property();
        drives.add(target, &driven, self.driven.clone()).always_restore().layer = Layer::Animation;
        if let Some(pose) = &plan.pose {
            drives.add(target, &drives.world().pose_property(), pose.clone()).layer =
                Layer::Animation;
        }
        for field in plan.fields.iter().filter(|field| self.layering.lets_move(&field.path)) {
            match drives.world.resolve(Some(target), &field.path) {
                Ok(entity) => {
                    let claim = drives.add(entity, &field.property, field.clone());
                    (claim.layer, claim.mask) = (Layer::Animation, field.lanes);
                }
                Err(missing) => {
                    let message = format!(
                        "a clip moves `{}`, but `{}` has no such entity below it",
                        field.path,
                        drives.world().path(target)
                    );
                    drives.report(missing.explain(drives.world(), Diagnostic::warning(message)));
                }
            }
        }
        if let Some(carrier) = &plan.carrier {
            carrier.drive(self.origin.as_ref(), drives);
        }
    }
}

impl AnimationTrack {
    fn plan(&self, clips: Arc<ClipSet>, model: Option<&Model>, left_out: Vec<usize>) -> Arc<Plan> {
        let mut plans = self.plans.lock().unwrap_or_else(PoisonError::into_inner);
        let plan = plans.entry((Arc::as_ptr(&clips).addr(), left_out)).or_insert_with_key(
            |(_, left_out)| {
                let mut faults = Vec::new();
                let bound = self.blocks.iter().filter_map(|block| {
                    block.bind(&clips).map_err(|fault| faults.push(fault)).ok()
                });
                let mix = Arc::new(Mix::new(bound.collect(), self.rests_in_gaps, self.weight));
                let mut blend = self.layering.blend(model);
                if let Some(model) = model {
                    blend.mask = clips.prepare_layer(model, &mix.clips(), blend.mask);
                }
                let carrier =
                    Carrier::new(&mix, &clips, model, blend.mask.as_ref(), left_out, &mut faults);
                faults.truncate(100);
                let fields = FieldDriver::for_each_field(&mix, &clips, self.layering.additive);
                let pose = PoseDriver::new(&mix, &clips, blend, carrier.as_ref());
                Arc::new(Plan { fields, pose: pose.map(Arc::new), carrier, faults, mix, clips })
            },
        );
        plan.clone()
    }
}

/// What `track` shows at `time`, if it is an animation track that has driven these clips.
pub(crate) fn clip_weights(
    track: &dyn Track,
    clips: &Arc<ClipSet>,
    time: Time,
) -> Option<Vec<Weight>> {
    let plans = &(track as &dyn Any).downcast_ref::<AnimationTrack>()?.plans;
    let plans = plans.lock().unwrap_or_else(PoisonError::into_inner);
    let Plan { mix, clips, .. } = &**plans.get(&(Arc::as_ptr(clips).addr(), Vec::new()))?;
    // Each share is blended over those before it, so it takes its part of what later ones leave.
    let (mut weights, mut left) = (Vec::new(), mix.weight);
    for share in mix.shares(time).iter().rev() {
        let weight = left * share.weight;
        left -= weight;
        if let Some((clip, _)) = share.clip.filter(|_| weight != 0.0) {
            weights.push(Weight { clip: clips.clips()[clip].name().into(), weight });
        }
    }
    weights.reverse();
    Some(weights)
}

/// How much of one block an animation track shows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Weight {
    /// The name of the block's clip.
    pub clip: Arc<str>,
    /// Its part of the pose, with the track's own `weight` counted. What a track's parts leave of
    /// 1 comes from beneath the track.
    pub weight: f64,
}
