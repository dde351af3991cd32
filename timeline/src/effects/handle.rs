//! Loading, spawning and commanding effects from code.

use std::path::Path;

use cueline_engine::assets::Handle;
use cueline_engine::time::Clock;
use cueline_engine::{Diagnostic, Entity, Transform, World};

use super::file::load_preset;
use super::upkeep::Roster;
use super::{Effect, EffectFile, EffectState, share_time};
use crate::{DirectorHandle, Sequencing, Wait, WaitOutcome};

/// A resource: with this many effects playing or draining, [`Effects::spawn_effect`] drops any more.
/// 1,024 by default.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EffectBudget(pub usize);

impl Default for EffectBudget {
    fn default() -> Self {
        Self(1024)
    }
}

/// What effects add to a [`World`], once the sequencer has been [installed](crate::install).
pub trait Effects: Sequencing {
    /// Loads the preset of that name, or else the file at that path.
    fn load_effect(&mut self, name: impl AsRef<Path>) -> Result<Handle<EffectFile>, Diagnostic>;

    /// Plays an effect on a new entity, which is despawned when it has drained or is stopped.
    ///
    /// With an `owner`, `transform` is relative to that; the effect is hidden and frozen while the
    /// owner is inactive, and is cancelled if it is despawned. Beyond the [`EffectBudget`], or if
    /// the owner has gone, nothing is spawned and the handle is stale from the start.
    fn spawn_effect(
        &mut self,
        effect: Effect,
        transform: Transform,
        owner: Option<Entity>,
    ) -> EffectHandle<'_>;

    /// The effect on `entity`, to command; `None` if it has none, or has gone.
    fn effect(&mut self, entity: Entity) -> Option<EffectHandle<'_>>;

    /// How many effects are playing or draining.
    fn live_effects(&self) -> usize;

    /// How many the [`EffectBudget`] has dropped.
    fn dropped_effects(&self) -> u64;
}

impl Effects for World {
    fn load_effect(&mut self, name: impl AsRef<Path>) -> Result<Handle<EffectFile>, Diagnostic> {
        let preset = name.as_ref().to_str().and_then(|name| load_preset(self, name));
        preset.unwrap_or_else(|| self.load(name))
    }

    fn spawn_effect(
        &mut self,
        mut effect: Effect,
        transform: Transform,
        owner: Option<Entity>,
    ) -> EffectHandle<'_> {
        let EffectBudget(budget) = self.resource().copied().unwrap_or_default();
        // Those that have yet to be set going, as within an action, count too.
        let is_new = |effect: &&Effect| effect.root.is_none() && effect.is_passing;
        let new = self.ecs().query::<&Effect>().iter().filter(is_new).count();
        let is_dropped = self.live_effects() + new >= budget;
        self.resource_or_default::<Roster>().dropped += u64::from(is_dropped);
        if is_dropped || owner.is_some_and(|owner| self.spawn_order(owner).is_none()) {
            return EffectHandle { world: self, entity: Entity::DANGLING };
        }
        effect.is_passing = true;
        let file = effect.file.path().file_name().unwrap_or_default().to_string_lossy();
        // The mark keeps it from hiding a child of the owner that has the effect's name.
        let name = format!("@{}", file.trim_end_matches(".effect.json"));
        let entity = self.spawn(&name, owner, (effect, transform));
        self.settle_directors();
        EffectHandle { world: self, entity }
    }

    fn effect(&mut self, entity: Entity) -> Option<EffectHandle<'_>> {
        self.settle_directors();
        self.ecs().satisfies::<&Effect>(entity).then_some(EffectHandle { world: self, entity })
    }

    fn live_effects(&self) -> usize {
        let is_live = |effect: &&Effect| {
            matches!(effect.state(self), EffectState::Playing | EffectState::Draining)
        };
        self.ecs().query::<&Effect>().iter().filter(is_live).count()
    }

    fn dropped_effects(&self) -> u64 {
        self.resource::<Roster>().map_or(0, |roster| roster.dropped)
    }
}

/// Commands one effect. Once that has gone, commands do nothing and waits are cancelled.
pub struct EffectHandle<'a> {
    world: &'a mut World,
    entity: Entity,
}

impl EffectHandle<'_> {
    /// Its entity: keep this, and ask [`Effects::effect`] for the handle again.
    pub fn entity(&self) -> Entity {
        self.entity
    }

    /// How far it has come; `None` if it has gone.
    pub fn state(&self) -> Option<EffectState> {
        self.world.get::<Effect>(self.entity).map(|effect| effect.state(self.world))
    }

    /// Its director, to scrub, seek or wait for a marker.
    pub fn director(&mut self) -> Option<DirectorHandle<'_>> {
        let root = self.world.get::<Effect>(self.entity)?.root?;
        self.world.director(root)
    }

    /// Freezes it, in view, unless a clip keeps its time.
    pub fn pause(&mut self) -> &mut Self {
        self.change(|effect, _| effect.is_paused = true).command(|it| _ = it.pause())
    }

    /// Lets it go on after a pause.
    pub fn resume(&mut self) -> &mut Self {
        self.change(|effect, _| effect.is_paused = false).command(|it| _ = it.play())
    }

    /// Clears it and plays it from its start.
    pub fn restart(&mut self) -> &mut Self {
        self.change(|effect, clock| {
            (effect.is_led, effect.is_paused) = (false, false);
            effect.timekeeper.clear(clock);
        })
        .command(|it| _ = it.restart())
    }

    /// Completes it now: it stops emitting, and drains. This is how a loop ends gently.
    pub fn finish(&mut self) -> &mut Self {
        self.change(|effect, clock| effect.timekeeper.drain(clock))
    }

    /// Clears it at once, and cancels its waits.
    pub fn stop(&mut self) -> &mut Self {
        let entity = self.entity;
        let waits = &mut self.world.resource_or_default::<Roster>().waits;
        let cancelled: Vec<_> = waits.extract_if(.., |wait| wait.1 == entity).collect();
        cancelled.iter().for_each(|(wait, ..)| wait.settle(self.world, WaitOutcome::Cancelled));
        if self.world.get::<Effect>(entity).is_some_and(|effect| effect.is_passing) {
            self.world.despawn(entity);
        }
        self.command(|it| _ = it.stop()).change(|effect, clock| {
            effect.is_led = true;
            effect.timekeeper.clear(clock);
        })
    }

    /// Frees it from its owner, where it now is, so that it lives on whatever becomes of that.
    pub fn detach(&mut self) -> &mut Self {
        let placed = Transform::from_affine(self.world.world_transform(self.entity));
        self.world.set_parent(self.entity, None);
        self.world.insert(self.entity, placed);
        self.world.settle_directors();
        self
    }

    /// Waits for it to complete, though particles may still be in the air.
    pub fn wait_for_end(&mut self) -> Wait {
        self.wait(false)
    }

    /// Waits for it to complete, and for its particles to die.
    pub fn wait_until_drained(&mut self) -> Wait {
        self.wait(true)
    }

    fn wait(&mut self, drains: bool) -> Wait {
        let wait = Wait::new(self.world, false);
        self.world.resource_or_default::<Roster>().waits.push((wait, self.entity, drains));
        self.world.settle_directors();
        wait
    }

    fn change(&mut self, change: impl FnOnce(&mut Effect, &Clock)) -> &mut Self {
        let clock = self.world.clock().clone();
        if let Ok(effect) = self.world.ecs_mut().query_one_mut::<&mut Effect>(self.entity) {
            change(effect, &clock);
            share_time(self.world, self.entity);
        }
        self.world.settle_directors();
        self
    }

    fn command(&mut self, give: impl FnOnce(&mut DirectorHandle<'_>)) -> &mut Self {
        if self.world.get::<Effect>(self.entity).is_some_and(|effect| !effect.is_led)
            && let Some(mut director) = self.director()
        {
            give(&mut director);
        }
        self
    }
}

impl std::fmt::Debug for EffectHandle<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_struct("EffectHandle").field("entity", &self.entity).finish_non_exhaustive()
    }
}
