//! Bevy's clocks.

use std::time::Duration;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimeUpdateStrategy, Virtual};
use bevy_transform::components::Transform;
use cueline_bevy::prelude::*;

use crate::fixtures::*;

fn clock(app: &mut App) -> Mut<'_, Time<Virtual>> {
    app.world_mut().resource_mut()
}

#[test]
fn a_director_follows_virtual_time_unless_its_clock_is_unscaled() {
    let project = Project::new(&[("rise.timeline.json", RISE)]);
    let mut app = project.app();
    let plain = play(&mut app, "rise.timeline.json", Transform::IDENTITY);
    let director =
        Director { clock: DirectorClock::Unscaled, ..director(&app, "rise.timeline.json") };
    let menu = app.world_mut().spawn((director, Transform::IDENTITY)).id();
    let heights = |app: &App| [plain, menu].map(|it| height(app, it));

    clock(&mut app).pause();
    run(&mut app, 1.0);
    assert_eq!(heights(&app), [0.0, 1.0]);
    clock(&mut app).unpause();
    clock(&mut app).set_relative_speed(0.5);
    run(&mut app, 1.0);
    assert_eq!(heights(&app), [0.5, 2.0]);

    clock(&mut app).set_relative_speed(1.0);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(60))).update();
    assert_eq!(heights(&app), [0.75, 2.25], "a stall counts for no more than it does in Bevy");
}

#[test]
fn slow_motion_slows_the_game_and_leaves_the_speed_that_the_game_set() {
    let slow = r#"{ "duration": 1, "tracks": [
        { "type": "time", "clips": [{ "start": 0, "end": 0.5, "rate": 0.25, "world": true }] }] }"#;
    let project = Project::new(&[("slow.timeline.json", slow)]);
    let mut app = project.app();
    play(&mut app, "slow.timeline.json", ());
    run(&mut app, 0.5);
    assert_eq!(clock(&mut app).relative_speed(), 0.25);
    clock(&mut app).set_relative_speed(2.0);
    run(&mut app, 0.25);
    assert_eq!(clock(&mut app).relative_speed(), 0.5);
    run(&mut app, 2.0);
    assert_eq!(clock(&mut app).relative_speed(), 2.0);
}
