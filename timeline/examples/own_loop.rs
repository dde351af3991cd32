//! The sequencer in a game that has its own `hecs::World`, components and loop, and keeps them.
//! Run it with `cargo run --example own_loop`.

use cueline_timeline::builder::{Marker, PropertyTrack, SignalTrack, TimelineBuilder};
use cueline_timeline::engine::{Guest, Transform, hecs};
use cueline_timeline::{Diagnostic, Director, Sequencing, WaitOutcome, seconds};

struct Position([f32; 3]);

struct Lamp {
    brightness: f32,
}

#[cfg_attr(test, test)]
fn main() -> Result<(), Diagnostic> {
    let (mut ecs, mut guest) = (hecs::World::new(), Guest::default());
    let sun = ecs.spawn((Position([0.0; 3]), Lamp { brightness: 0.0 }));

    // The guest has the game's entities only until `app` is dropped.
    let mut app = guest.lend(&mut ecs);
    cueline_timeline::install(&mut app);
    let world = app.world_mut();
    world.map_transform::<Position>(
        |it| Transform::at(it.0.into()),
        |it, to| it.0 = to.position.into(),
    );
    world.add_property("lamp.brightness", |lamp: &mut Lamp| &mut lamp.brightness);
    world.enroll(sun, "Sun", None);

    let dawn = TimelineBuilder::new("dawn", 2.0)
        .track(PropertyTrack::new("", "transform.position.y").key(0.0, 0.0).key(2.0, 4.0))
        .track(PropertyTrack::new("", "lamp.brightness").key(0.0, 0.0).key(2.0, 8.0))
        .track(SignalTrack::new().marker(Marker::new(1.5, "crow")))
        .build(world)?;
    let crow = world.play(Director::new(dawn), Some(sun)).wait_for_marker("crow");
    drop(app);

    let mut seen = Vec::new();
    while crow.poll(guest.lend(&mut ecs).world()) != Some(WaitOutcome::Reached) {
        guest.lend(&mut ecs).step_simulation(seconds(0.5));
        for (position, lamp) in ecs.query_mut::<(&Position, &Lamp)>() {
            println!("the sun is {} m up, and shines at {}", position.0[1], lamp.brightness);
            seen.push([position.0[1], lamp.brightness]);
        }
    }
    assert_eq!(seen, [[1.0, 2.0], [2.0, 4.0], [3.0, 6.0]]);
    Ok(())
}
