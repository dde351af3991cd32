use std::sync::Arc;

use hecs::Entity;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::skeleton::PoseStorage;
use super::{ClipSet, KeyframeClip, Pose, PoseSample, Skeleton};
use crate::actions::Action;
use crate::properties::{Kind, Property, Storage, Value};
use crate::time::{Anchor, Clock};
use crate::{Diagnostic, Time, World};

const DRIVEN: &str = "@driven";
const POSE: &str = "@pose";

/// An entity's clips, and the one that it plays by itself while no timeline drives it.
#[derive(Debug)]
pub struct Animator {
    clips: Arc<ClipSet>,
    /// Its own clip, and that clip's playhead against game time.
    own: Option<(usize, Anchor)>,
    driven: bool,
    /// Where each channel of its own clip leads, as of one version of the hierarchy.
    targets: Option<(u64, Vec<Option<Entity>>)>,
}

/// What a snapshot keeps of an animator. Its clips come from its file.
#[derive(Serialize, Deserialize)]
struct AnimatorState {
    own: Option<(String, Anchor)>,
    driven: bool,
}

impl Animator {
    pub(super) fn new(clips: Arc<ClipSet>) -> Self {
        Self { clips, own: None, driven: false, targets: None }
    }

    /// Its clips.
    pub fn clips(&self) -> &Arc<ClipSet> {
        &self.clips
    }

    /// The name of its own clip, if it has one.
    pub fn playing(&self) -> Option<&str> {
        self.own.map(|(clip, _)| self.clips.clips()[clip].name())
    }

    pub(super) fn play(&mut self, name: &str, clock: &Clock) -> Result<(), Diagnostic> {
        self.own =
            Some((self.clips.find(name)?, Anchor::new(clock.game_time(), Time::ZERO, self.rate())));
        self.targets = None;
        Ok(())
    }

    pub(super) fn replace_clips(&mut self, clips: Arc<ClipSet>) {
        let state = self.state();
        self.clips = clips;
        self.set_state(state);
    }

    fn state(&self) -> AnimatorState {
        let own =
            self.own.map(|(clip, playhead)| (self.clips.clips()[clip].name().to_owned(), playhead));
        AnimatorState { own, driven: self.driven }
    }

    fn set_state(&mut self, AnimatorState { own, driven }: AnimatorState) {
        self.own = own.and_then(|(name, playhead)| Some((self.clips.find(&name).ok()?, playhead)));
        (self.driven, self.targets) = (driven, None);
    }

    fn rate(&self) -> f64 {
        if self.driven { 0.0 } else { 1.0 }
    }

    /// The clip that it shows by itself at this game time, and the time within that clip.
    fn showing(&self, now: Time) -> Option<(usize, Time)> {
        let (index, playhead) = self.own.filter(|_| !self.driven)?;
        let (clip, time) = (&self.clips.clips()[index], playhead.time_at(now));
        Some((
            index,
            if clip.looping().unwrap_or(true) {
                time.wrapped(clip.duration())
            } else {
                time.min(clip.duration())
            },
        ))
    }
}

impl World {
    /// Makes an entity's animator play the clip of that name by itself, from its beginning. It
    /// loops unless its entry says not to, and waits while a timeline drives the animator.
    pub fn play_clip(&mut self, entity: Entity, name: &str) -> Result<(), Diagnostic> {
        match self.ecs.query_one_mut::<&mut Animator>(entity) {
            Ok(animator) => animator.play(name, &self.clock),
            Err(_) => Err(Diagnostic::warning(format!("`{}` has no animator", self.path(entity)))),
        }
    }

    /// Brings to the present instant whatever animators write to `entity` by themselves.
    ///
    /// They otherwise write once a step, so call this before keeping a value in mid-step.
    pub fn catch_up_animators(&mut self, entity: Entity) {
        let lineage: SmallVec<[Entity; 8]> = self.lineage(entity).collect();
        lineage.into_iter().rev().for_each(|entity| show_own_clip(self, entity));
    }

    /// Whether a timeline drives an entity's animator, as a property for animation tracks.
    pub fn driven_property(&self) -> Property {
        self.properties.reserved(DRIVEN)
    }

    /// The [`Pose`] of an entity's skeleton, as a property for animation tracks.
    pub fn pose_property(&self) -> Property {
        self.properties.reserved(POSE)
    }
}

fn show_own_clip(world: &mut World, entity: Entity) {
    let now = world.clock.game_time();
    let Ok((animator, skeleton)) =
        world.ecs.query_one_mut::<(&mut Animator, Option<&mut Skeleton>)>(entity)
    else {
        return;
    };
    let Some((index, time)) = animator.showing(now) else { return };
    match (animator.clips.clips()[index].keyframes().cloned(), skeleton) {
        (Some(clip), _) => {
            let known = animator.targets.take();
            let targets = show_keyframes(world, entity, &clip, time, known);
            if let Some(animator) = world.get_mut::<Animator>(entity) {
                animator.targets = Some(targets);
            }
        }
        (None, Some(skeleton)) => skeleton.change_pose(|pose: &mut Pose| {
            pose.push_layer(1.0, [PoseSample::new(index, time, 1.0)])
        }),
        (None, None) => {}
    }
}

type Targets = (u64, Vec<Option<Entity>>);

fn show_keyframes(
    world: &mut World,
    entity: Entity,
    clip: &KeyframeClip,
    time: Time,
    known: Option<Targets>,
) -> Targets {
    let (version, targets) =
        known.filter(|(version, _)| *version == world.hierarchy.version()).unwrap_or_else(|| {
            let targets = clip
                .channels()
                .iter()
                .map(|channel| world.resolve(Some(entity), channel.path()).ok())
                .collect();
            (world.hierarchy.version(), targets)
        });
    let mut first = 0;
    // Channels of one field are applied together, so that three angles make one rotation.
    for channels in clip.channels().chunk_by(|one, other| {
        one.property().id() == other.property().id() && one.path() == other.path()
    }) {
        let field = channels[0].property().whole();
        if let Some(target) = targets[first]
            && let Some(mut value) = field.get(world, target)
        {
            channels.iter().for_each(|channel| channel.apply(time, &mut value));
            field.set(world, target, &value);
        }
        first += channels.len();
    }
    (version, targets)
}

/// The animators that are playing by themselves, kept so that a step allocates nothing.
#[derive(Default)]
struct Playing(Vec<Entity>);

impl World {
    /// Shows each animator's own clip. Each step does this; call it to see a change made between steps.
    pub fn show_own_clips(&mut self) {
        let Playing(mut playing) = std::mem::take(self.resource_or_default());
        let animators = self.ecs.query_mut::<(Entity, &Animator)>().into_iter();
        let free = animators.filter(|(_, animator)| animator.own.is_some() && !animator.driven);
        playing.extend(free.map(|(entity, _)| entity));
        // Two animators may write one field, and the order of a query is not the scene's.
        playing.sort_unstable_by_key(|&entity| self.spawn_order(entity));
        playing.drain(..).for_each(|entity| show_own_clip(self, entity));
        *self.resource_or_default() = Playing(playing);
    }
}

struct DrivenStorage;

impl Storage for DrivenStorage {
    fn get(&self, world: &mut World, entity: Entity) -> Option<Value> {
        world.get_mut::<Animator>(entity).map(|animator| Value::Flag(animator.driven))
    }

    fn set(&self, world: &mut World, entity: Entity, value: &Value) {
        let now = world.clock.game_time();
        let Some(animator) = world.get_mut::<Animator>(entity) else { return };
        animator.driven = *value == Value::Flag(true);
        let rate = animator.rate();
        animator.own = animator.own.map(|(clip, playhead)| (clip, playhead.with_rate(now, rate)));
    }
}

#[derive(Deserialize)]
struct PlayClip {
    clip: String,
}

pub(crate) fn install(world: &mut World) {
    world.assets.add_kind::<KeyframeClip>();
    world.assets.add_kind::<super::Model>();
    world.save_state("@animator", Animator::state, Animator::set_state);
    world.save_state("@pose", Skeleton::pose, |skeleton, pose| {
        skeleton.change_pose(|own| *own = pose)
    });
    world.save_component::<super::socket::Socket>("@socket");
    world.properties.define(DRIVEN, Some(Kind::Flag), Arc::new(DrivenStorage));
    world.properties.define(POSE, Some(Kind::Pose), Arc::new(PoseStorage));
    let play_clip = Action::typed("engine.playClip", |call, params: PlayClip| {
        if let Err(fault) = call.world.play_clip(call.target, &params.clip) {
            call.fail(fault.message());
        }
    });
    world.add_action(play_clip.needs_target());
}
