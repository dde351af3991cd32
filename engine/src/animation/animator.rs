//! The animator component, which plays an entity's clips when nothing else drives it.

use std::sync::Arc;

use hecs::Entity;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::animator_spec::refresh_clip_sets;
use super::own_clips::{OwnClips, PlayOptions};
use super::skeleton::PoseStorage;
use super::{ClipSet, KeyframeClip, Pose, PoseSample, Skeleton};
use crate::actions::Action;
use crate::format::{self, Record};
use crate::properties::{Kind, Property, Storage, Value};
use crate::time::{Clock, MAX_SPEED};
use crate::{Diagnostic, Time, World, seconds};

const DRIVEN: &str = "@driven";
const POSE: &str = "@pose";

/// An entity's clips, and the one that it plays by itself while nothing else drives it.
#[derive(Debug)]
pub struct Animator {
    clips: Arc<ClipSet>,
    pub(super) own: OwnClips,
    driven: bool,
    pub(super) is_hosted: bool,
    /// Where each channel of its own clip leads, as of one version of the hierarchy.
    targets: Option<Targets>,
}

/// What a snapshot keeps of an animator. Its clips come from its file.
#[derive(Serialize, Deserialize)]
struct AnimatorState {
    own: OwnClips,
    /// The names of its own clips, which outlast their indices.
    names: Vec<String>,
    driven: bool,
}

impl Animator {
    pub(super) fn new(clips: Arc<ClipSet>) -> Self {
        Self { clips, own: OwnClips::default(), driven: false, is_hosted: false, targets: None }
    }

    /// Its clips.
    pub fn clips(&self) -> &Arc<ClipSet> {
        &self.clips
    }

    /// The name of its own clip, if it has one.
    pub fn playing(&self) -> Option<&str> {
        self.own.latest().map(|clip| self.clips.clips()[clip].name())
    }

    pub(super) fn play(
        &mut self,
        name: &str,
        options: PlayOptions,
        clock: &Clock,
    ) -> Result<(), Diagnostic> {
        if !(-MAX_SPEED..=MAX_SPEED).contains(&options.speed) {
            let message = format!("`{name}` cannot play at a speed of {}", options.speed);
            return Err(Diagnostic::warning(message).with_help("the limit is ±1,000,000"));
        }
        let clip = self.clips.find(name)?;
        if self.own.latest() != Some(clip) {
            self.targets = None;
        }
        self.own.play(&self.clips, clip, options, clock.game_time());
        Ok(())
    }

    pub(super) fn replace_clips(&mut self, clips: Arc<ClipSet>) {
        let state = self.state();
        self.clips = clips;
        self.set_state(state);
    }

    fn state(&self) -> AnimatorState {
        let names = self.own.clips().map(|clip| self.clips.clips()[clip].name().to_owned());
        AnimatorState { own: self.own.clone(), names: names.collect(), driven: self.driven }
    }

    fn set_state(&mut self, AnimatorState { mut own, names, driven }: AnimatorState) {
        own.renumber(names.iter().map(|name| self.clips.find(name).ok()));
        (self.own, self.driven, self.targets) = (own, driven, None);
    }

    fn plays_by_itself(&self) -> bool {
        (self.own.latest().is_some() || self.is_hosted) && !self.driven
    }
}

impl World {
    /// Makes an entity's animator play the clip of that name by itself, from its beginning, fading
    /// in over its `fadeDuration`. It loops unless its entry says not to, and waits while
    /// another system drives the animator.
    pub fn play_clip(&mut self, entity: Entity, name: &str) -> Result<(), Diagnostic> {
        self.play_clip_with(entity, name, PlayOptions::default())
    }

    /// As [`play_clip`](Self::play_clip), with another fade or speed, or without starting again.
    pub fn play_clip_with(
        &mut self,
        entity: Entity,
        name: &str,
        options: PlayOptions,
    ) -> Result<(), Diagnostic> {
        // A fade sets out from how things stand at this very instant, wherever the steps fall.
        show_own_clip(self, entity);
        let Ok(animator) = self.ecs.query_one_mut::<&mut Animator>(entity) else {
            return Err(Diagnostic::warning(format!("`{}` has no animator", self.path(entity))));
        };
        animator.play(name, options, &self.clock)?;
        show_own_clip(self, entity);
        Ok(())
    }

    /// Brings to the present instant whatever animators write to `entity` by themselves.
    ///
    /// They otherwise write once a step, so call this before keeping a value in mid-step.
    #[doc(hidden)]
    pub fn catch_up_animators(&mut self, entity: Entity) {
        let lineage: SmallVec<[Entity; 8]> = self.lineage(entity).collect();
        lineage.into_iter().rev().for_each(|entity| show_own_clip(self, entity));
    }

    /// Whether another system drives an entity's animator, as a property.
    #[doc(hidden)]
    pub fn driven_property(&self) -> Property {
        self.properties.reserved(DRIVEN)
    }

    /// The [`Pose`] of an entity's skeleton, as a property.
    #[doc(hidden)]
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
    if !animator.plays_by_itself() {
        return;
    }
    if animator.own.latest().is_none() {
        return skeleton.into_iter().for_each(|it| it.change_pose(|pose| *pose = Pose::default()));
    }
    let Some((index, time)) = animator.own.alone(&animator.clips, now) else {
        let (mut own, clips) = (std::mem::take(&mut animator.own), animator.clips.clone());
        own.show_fade(world, entity, &clips);
        if let Some(animator) = world.get_mut::<Animator>(entity) {
            animator.own = own;
        }
        return;
    };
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
            let paths = clip.channels().iter().map(|channel| channel.path());
            let targets = paths.map(|path| world.resolve(Some(entity), path).ok()).collect();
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
    #[doc(hidden)]
    pub fn show_own_clips(&mut self) {
        let Playing(mut playing) = std::mem::take(self.resource_or_default());
        let animators = self.ecs.query_mut::<(Entity, &Animator)>().into_iter();
        let free = animators.filter(|(_, animator)| animator.plays_by_itself());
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
        animator.own.set_running(now, !animator.driven);
    }
}

/// Starts a clip on the target's animator.
#[derive(Deserialize, Record)]
#[record(serde, name = "PlayClipParams")]
struct PlayClip {
    /// The clip to play.
    #[field(format::CLIP)]
    clip: String,
    /// Seconds of fade into it. Without it, the clip's `fadeDuration`.
    #[field(format::LENGTH, as = Time)]
    fade: Option<f64>,
    /// Its rate.
    #[field(format::SPEED, default = 1.0)]
    speed: Option<f64>,
    /// Whether it starts again if it is already playing.
    #[field(default = true)]
    restart: Option<bool>,
}

impl PlayClip {
    fn options(&self) -> PlayOptions {
        let options = PlayOptions::default().speed(self.speed.unwrap_or(1.0));
        let options = self.fade.map_or(options, |fade| options.fade(seconds(fade)));
        if self.restart == Some(false) { options.unless_playing() } else { options }
    }
}

pub(crate) fn install(world: &mut World) {
    world.assets.add_kind::<KeyframeClip>();
    world.assets.add_kind::<super::Model>();
    world.save_state("@animator", Animator::state, Animator::set_state);
    world.save_state("@pose", Skeleton::pose, |skeleton, pose| {
        skeleton.change_pose(|own| *own = pose)
    });
    world.assets.on_change.push(refresh_clip_sets);
    world.component_readers.add_group(
        super::animator_format::read,
        super::animator_format::Animated::describe,
        [
            ("animator", |ecs, entity| ecs.satisfies::<&Animator>(entity)),
            ("model", |ecs, entity| ecs.satisfies::<&Skeleton>(entity)),
        ],
    );
    world.properties.families.push(super::morphs::morph_property);
    super::morphs::install(world);
    super::constraints::install(world);
    world.save_component::<super::socket::Socket>("@socket");
    world.save_part("@rigs", super::saved_rigs::SavedRigs);
    world.properties.define(DRIVEN, Some(Kind::Flag), Arc::new(DrivenStorage));
    world.properties.define(POSE, Some(Kind::Pose), Arc::new(PoseStorage));
    let play_clip = Action::described("engine.playClip", |call, params: PlayClip| {
        if let Err(fault) = call.world.play_clip_with(call.target, &params.clip, params.options()) {
            call.fail(fault.message());
        }
    });
    world.add_action(play_clip.needs_target());
}
