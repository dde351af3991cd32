//! Playing in a [`hecs::World`] that the game keeps.

use std::ops::{Deref, DerefMut};

use crate::App;

/// An app that has no entities of its own. The game [lends](Self::lend) it a [`hecs::World`] for
/// each step or command, and must lend the same one every time.
///
/// ```
/// # use cueline_engine::{Guest, hecs, seconds};
/// let (mut ecs, mut guest) = (hecs::World::new(), Guest::default());
/// let lamp = ecs.spawn((1.0_f32,));
/// guest.lend(&mut ecs).world_mut().enroll(lamp, "Lamp", None);
/// guest.lend(&mut ecs).step_simulation(seconds(0.5));
/// assert!(ecs.contains(lamp));
/// ```
#[derive(Default)]
pub struct Guest(App);

impl Guest {
    /// The app, with `ecs` as its entities until the result is dropped. Nothing is copied.
    pub fn lend<'a>(&'a mut self, ecs: &'a mut hecs::World) -> impl DerefMut<Target = App> + 'a {
        let world = self.0.world_mut();
        std::mem::swap(world.ecs_mut(), ecs);
        world.read_mapped_transforms(None);
        Loan { app: &mut self.0, ecs }
    }
}

struct Loan<'a> {
    app: &'a mut App,
    ecs: &'a mut hecs::World,
}

impl Deref for Loan<'_> {
    type Target = App;

    fn deref(&self) -> &App {
        self.app
    }
}

impl DerefMut for Loan<'_> {
    fn deref_mut(&mut self) -> &mut App {
        self.app
    }
}

impl Drop for Loan<'_> {
    fn drop(&mut self) {
        let world = self.app.world_mut();
        world.write_mapped_transforms();
        std::mem::swap(&mut *world.ecs, self.ecs);
    }
}
