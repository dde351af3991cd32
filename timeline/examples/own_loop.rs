//! The sequencer in a game that already has a `hecs::World`, components and a loop.
//! Run it with `cargo run --example own_loop`.

use cueline_timeline::builder::{Marker, PropertyTrack, SignalTrack, TimelineBuilder};
use cueline_timeline::engine::{App, World, hecs};
use cueline_timeline::{Diagnostic, Director, Sequencing, WaitOutcome, seconds};

struct Lamp {
    brightness: f32,
}

#[cfg_attr(test, test)]
fn main() -> Result<(), Diagnostic> {
    let mut ecs = hecs::World::new();
    let lamp = ecs.spawn((Lamp { brightness: 0.0 },));

    // The app takes the entities over as they are, and lends them back with `ecs` and `ecs_mut`.
    let mut app = App::with_world(World::from_ecs(ecs));
    cueline_timeline::install(&mut app);
    let world = app.world_mut();
    world.enroll(lamp, "Lamp", None);
    world.add_property("lamp.brightness", |lamp: &mut Lamp| &mut lamp.brightness);

    let dawn = TimelineBuilder::new("dawn", 2.0)
        .track(PropertyTrack::new("", "lamp.brightness").key(0.0, 0.0).key(2.0, 8.0))
        .track(SignalTrack::new().marker(Marker::new(1.5, "crow")))
        .build(world)?;
    let crow = world.play(Director::new(dawn), Some(lamp)).wait_for_marker("crow");

    let mut levels = Vec::new();
    while crow.poll(app.world()).is_none() {
        app.step_simulation(seconds(0.5));
        for lamp in app.world().ecs().query::<&Lamp>().iter() {
            println!("the lamp is at {}", lamp.brightness);
            levels.push(lamp.brightness);
        }
    }
    assert_eq!(crow.poll(app.world()), Some(WaitOutcome::Reached));
    assert_eq!(levels, [2.0, 4.0, 6.0]);
    Ok(())
}
