//! Lending each world to the other.
//!
//! Between steps the mirror is a resource of Bevy's world. During one, Bevy's world is a resource of
//! the mirror, so that a property or an action can reach it at the very instant that it is due.

use std::sync::{Mutex, PoisonError};

use bevy_ecs::prelude::*;
use bevy_ecs::system::InMut;

use crate::engine;

/// The mirror, as the input of a system.
pub(crate) type Mirror<'a> = InMut<'a, engine::World>;

/// The resource that tells what cutscenes are doing. To change that, use
/// [`CuelineCommands`](crate::CuelineCommands).
#[derive(Resource)]
pub struct Cueline {
    /// Behind a lock, since a resource must be `Sync`.
    pub(crate) world: Mutex<engine::World>,
    /// Whether a command or a director has come since those were last obeyed.
    pub(crate) has_news: bool,
    /// `None` during a loan.
    stage: Mutex<Option<Box<Stage>>>,
}

/// The sequencer's systems, and an empty world of each kind to stand in for one that is lent.
struct Stage {
    app: engine::App,
    spare: Option<Box<World>>,
}

/// The mirror's resource that holds Bevy's world during a loan.
#[derive(Default)]
pub(crate) struct Host(pub Option<Box<World>>);

impl Cueline {
    pub(crate) fn new(mut app: engine::App) -> Self {
        let world = Mutex::new(std::mem::take(app.world_mut()));
        Self {
            world,
            has_news: false,
            stage: Mutex::new(Some(Box::new(Stage { app, spare: Some(Box::default()) }))),
        }
    }

    pub(crate) fn world_mut(&mut self) -> &mut engine::World {
        self.world.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    fn stage(&mut self) -> &mut Option<Box<Stage>> {
        self.stage.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Gives `work` the mirror, with Bevy's world inside. `None` during another loan, as in an observer
/// of a marker.
pub(crate) fn lend<R>(bevy: &mut World, work: impl FnOnce(&mut engine::App) -> R) -> Option<R> {
    let mut stage = bevy.get_resource_mut::<Cueline>()?.stage().take()?;
    let Stage { app, spare } = &mut *stage;
    let mut exchange = |bevy: &mut World, engine: &mut engine::World| {
        spare.iter_mut().for_each(|spare| std::mem::swap(bevy, spare));
        std::mem::swap(spare, &mut engine.resource_or_default::<Host>().0);
        spare.iter_mut().for_each(|spare| std::mem::swap(bevy, spare));
    };
    swap_mirror(bevy, app.world_mut());
    exchange(bevy, app.world_mut());
    let result = work(app);
    exchange(bevy, app.world_mut());
    swap_mirror(bevy, app.world_mut());
    *bevy.get_resource_mut::<Cueline>()?.stage() = Some(stage);
    Some(result)
}

/// Gives `work` the mirror and Bevy's world side by side, in a track, an action or a
/// [command](crate::CuelineCommands::cueline) of the game's own. `None` anywhere else.
#[inline]
pub fn both<R>(
    engine: &mut engine::World,
    work: impl FnOnce(&mut engine::World, &mut World) -> R,
) -> Option<R> {
    let mut bevy = engine.resource_mut::<Host>()?.0.take()?;
    let result = work(engine, &mut bevy);
    engine.resource_or_default::<Host>().0 = Some(bevy);
    Some(result)
}

/// Gives `work` Bevy's world with the mirror back inside, so that the game's code can read both.
/// It says whether there [is news](Cueline::has_news).
#[inline]
pub(crate) fn visit(
    engine: &mut engine::World,
    bevy: &mut World,
    work: impl FnOnce(&mut World),
) -> bool {
    swap_mirror(bevy, engine);
    work(bevy);
    bevy.flush();
    swap_mirror(bevy, engine)
}

#[inline]
pub(crate) fn swap_mirror(bevy: &mut World, engine: &mut engine::World) -> bool {
    bevy.get_resource_mut::<Cueline>().is_some_and(|mut cueline| {
        std::mem::swap(cueline.world_mut(), engine);
        cueline.has_news
    })
}

/// Runs a system that works on both worlds.
pub(crate) fn run<M>(
    engine: &mut engine::World,
    bevy: &mut World,
    system: impl IntoSystem<Mirror<'static>, (), M> + 'static,
) {
    if let Err(why) = bevy.run_system_cached_with(system, engine) {
        tracing::error!("{why}");
    }
}
