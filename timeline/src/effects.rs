//! Effects: layers of emitters and sprites, with a timeline that drives them.
//!
//! ```
//! use cueline_timeline::effects::{Effect, Effects};
//! use cueline_timeline::engine::Transform;
//! use cueline_timeline::{WaitOutcome, seconds, testing::Headless};
//!
//! let mut game = Headless::new();
//! let world = game.world_mut();
//! let impact = Effect::new(world.load_effect("impact")?).with_seed(7);
//! let wait = world.spawn_effect(impact, Transform::IDENTITY, None).wait_until_drained();
//! game.run_for(seconds(3.0));
//! assert_eq!(wait.poll(game.world()), Some(WaitOutcome::Completed));
//! # Ok::<(), cueline_timeline::Diagnostic>(())
//! ```

mod component;
mod file;
mod handle;
mod layers;
mod pace;
mod preview;
mod upkeep;

use cueline_engine::{Entity, Time, World};

pub use component::{Effect, EffectState};
pub(crate) use file::load_timeline;
pub use file::{EffectFile, preset_names, preset_source};
pub use handle::{EffectBudget, EffectHandle, Effects};
pub(crate) use layers::{is_layer, share_time};
pub use preview::add_preview_scene;
pub(crate) use upkeep::{are_at_rest, notice};

use crate::sequencer::{News, Wrappers};

pub(crate) fn install(world: &mut World) {
    file::install(world);
    world.add_component_reader::<Effect>("effect", Effect::read);
    let schema = cueline_engine::format::schema_of::<component::EffectFormat<'_>>;
    world.describe_component("effect", "A preset or an effect file to play here.", schema);
    world.save_component::<Effect>("@effect");
    world.save_resource::<upkeep::Roster>("@effects");
}

/// Effects, as the sequencer knows them.
pub(crate) struct EffectWrappers;

impl Wrappers for EffectWrappers {
    fn notice(&self, world: &mut World) -> Vec<(Entity, News)> {
        upkeep::notice(world)
    }

    fn settle(&self, world: &mut World) {
        upkeep::settle(world);
    }

    fn is_wrapper(&self, world: &World, entity: Entity) -> bool {
        world.ecs().satisfies::<&Effect>(entity)
    }

    fn count(&self, world: &World) -> usize {
        world.ecs().query::<&Effect>().iter().len()
    }

    fn is_frozen(&self, world: &World, director: Entity) -> bool {
        layers::effect_of(world, director).is_some_and(|effect| effect.is_frozen)
    }

    fn is_led(&self, world: &World, director: Entity) -> bool {
        layers::effect_of(world, director).is_some_and(|effect| effect.is_led)
    }

    fn emission_end(&self, world: &World, director: Entity) -> Option<Time> {
        layers::effect_of(world, director)?.timekeeper.shown_run(world.clock())?.1
    }
}
