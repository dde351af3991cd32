//! The profiler names what is costly, and changes nothing.

use std::sync::Arc;
use std::time::Duration;

use cueline_engine::actions::Action;
use cueline_engine::assets::{Fields, Loader};
use cueline_engine::profile::{By, Profiler};
use cueline_engine::properties::{Property, Value};
use cueline_engine::{Diagnostic, Time, seconds};
use cueline_tests::scene_in;
use cueline_timeline::Sequencing;
use cueline_timeline::testing::{Headless, state};
use cueline_timeline::tracks::{Driver, Drives, Sampling, Schedule, Track};

const NAP: Duration = Duration::from_millis(5);

struct Costly(Property);
struct Sleeper;

impl Driver for Sleeper {
    fn apply(&self, _: &Sampling<'_>, _: &mut Value) {
        std::thread::sleep(NAP);
    }
}

impl Track for Costly {
    fn read(
        _: &mut Fields<'_>,
        schedule: &mut Schedule,
        loader: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        schedule.drive(Time::ZERO..schedule.duration(), 0);
        loader.world().property("transform.scale").map(Self)
    }

    fn drive(&self, _: usize, drives: &mut Drives<'_>) {
        drives.add(drives.target(), &self.0, Arc::new(Sleeper)).made_from(0);
    }
}

#[test]
fn a_planted_track_is_named_with_its_director_and_its_kind_and_a_slow_action_with_its_step() {
    let mut game = Headless::new();
    game.world_mut().add_track_kind::<Costly>("costly");
    game.world_mut().add_action(Action::new("stall", |_| std::thread::sleep(NAP * 60)));
    let entities = r#"[{ "name": "Stage", "director": { "timeline": "main.timeline.json" }, "children": [{ "name": "Inner" }] }]"#;
    let main = r#"{ "duration": 2, "tracks": [
        { "type": "signal", "markers": [{ "t": 0.5, "action": "stall" }] },
        { "type": "control", "target": "Inner", "clips": [{ "start": 0, "subdirector": true, "timeline": "inner.timeline.json" }] }] }"#;
    let inner = r#"{ "duration": 2, "tracks": [
        { "type": "property", "property": "transform.position.x", "keys": [{ "t": 0, "value": 0 }, { "t": 2, "value": 1 }] },
        { "type": "costly", "name": "Fog" }] }"#;
    let mut game =
        scene_in(game, entities, &[("main.timeline.json", main), ("inner.timeline.json", inner)]);
    game.world_mut().set_profiler(Some(Profiler::new()));
    game.run_for(seconds(2.0));

    let profiler = game.world().profiler().unwrap();
    let first = [By::Director, By::Track, By::Kind].map(|by| profiler.costs(by).remove(0));
    assert_eq!(
        first.each_ref().map(|it| it.source.to_string()),
        ["Stage/Inner", "Stage/Inner · costly · inner.timeline.json #2 Fog", "costly"]
    );
    assert!(first[1].time >= NAP * 119 && profiler.step_count() == 120);
    let worst = &profiler.slowest_steps()[0];
    assert_eq!((worst.at, &*worst.deeds[0].0), (seconds(0.5), "act: Stage · action · stall"));
}

#[test]
fn a_profiled_cutscene_plays_as_any_other_does() {
    let [plain, profiled] = [None, Some(Profiler::tracing())].map(|profiler| {
        let mut game = Headless::new();
        cueline_timeline::manifest::read(game.world_mut(), "../assets/scenes").unwrap();
        game.spawn_scene("../assets/scenes/island.scene.json").unwrap();
        game.world_mut().set_profiler(profiler);
        game.director("Gate").unwrap().play();
        game.set_step(seconds(0.25));
        game.run_for(seconds(23.0));
        (game.journal().lines(), state(game.world()))
    });
    assert!(plain == profiled && plain.0.len() > 20);
}
