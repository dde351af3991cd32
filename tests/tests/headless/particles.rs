//! Emitters, and the clips, tracks and markers that drive them.

use cueline_engine::glam::Vec3;
use cueline_engine::particles::{Emitter, Particle, ParticleBudget, Particles};
use cueline_engine::seconds;
use cueline_tests::{Probe, scene, try_scene};
use cueline_timeline::testing::Headless;

/// Ten a second, which live for two seconds and rise a metre a second: height tells age.
const PLAIN: &str = r##""rate": 10, "lifetime": 2, "spread": 0,
    "vary": { "lifetime": 0, "speed": 0, "size": 0 }, "colorOverLife": ["#ffffff"]"##;
const BUSY: &str = r#""rate": 300, "shape": { "type": "sphere", "radius": 1 }, "drag": 2,
    "gravity": [0, -9, 0], "spin": 90, "bursts": [{ "t": 0.5, "count": 40 }]"#;
const CLIP: &str = r#"{ "type": "control", "target": "Jet",
    "clips": [{ "start": 1, "duration": 1, "particle": true }] }"#;

fn alone(fields: &str) -> Headless {
    scene(&format!(r#"[{{ "name": "Jet", "emitter": {{ {fields} }} }}]"#), &[])
}

/// `Stage` plays six seconds of `tracks`. Its child `Jet` has an emitter that waits to be started.
fn directed(fields: &str, tracks: &str) -> Headless {
    let entities =
        format!(r#"[{{ "name": "Jet", "emitter": {{ "autoplay": false, {fields} }} }}]"#);
    let timeline = |length, tracks| format!(r#"{{ "duration": {length}, "tracks": [{tracks}] }}"#);
    scene(
        &format!(
            r#"[{{ "name": "Stage", "director": {{ "timeline": "main.timeline.json" }},
                "children": {entities} }}]"#
        ),
        &[
            ("main.timeline.json", &timeline(6, tracks)),
            ("child.timeline.json", &timeline(3, CLIP)),
            ("jet.prefab.json", &format!(r#"{{ "root": {{ "emitter": {{ {fields} }} }} }}"#)),
        ],
    )
}

fn live(game: &Headless) -> Vec<Particle> {
    let mut particles = Particles::default();
    particles.gather(game.world());
    particles.all().to_vec()
}

fn positions(game: &Headless) -> Vec<Vec3> {
    live(game).iter().map(|particle| particle.position).collect()
}

fn lowest(game: &Headless) -> f32 {
    positions(game).iter().map(|position| position.y).fold(f32::INFINITY, f32::min)
}

fn scrub(game: &mut Headless, time: f64) -> &mut Headless {
    game.director("Stage").unwrap().scrub(seconds(time));
    game
}

#[test]
fn a_steady_emitter_keeps_rate_times_lifetime_alive_even_after_ten_hours() {
    let mut game = alone(PLAIN);
    assert_eq!(live(game.at(0.99)).len(), 10);
    game.set_step(seconds(36_000.0));
    let after_hours = live(game.at(36_000.5));
    assert_eq!(after_hours.len(), 20);
    assert!(
        after_hours.iter().all(|one| one.position.y == one.progress * 2.0 && one.color[3] == 1.0)
    );
}

#[test]
fn a_fractional_rate_is_kept_on_average() {
    let count = live(
        alone(r#""rate": 0.3, "lifetime": 1000, "prewarm": true, "vary": { "lifetime": 0 }"#)
            .at(0.5),
    )
    .len();
    assert!((298..=302).contains(&count), "{count}");
}

#[test]
fn flight_follows_drag_and_gravity() {
    for drag in [0.0, 0.001, 0.3, 0.4, 3.0, 50.0] {
        let fields = format!(
            r#""rate": 0, "bursts": [{{ "count": 1 }}], "lifetime": 9, "spread": 0, "drag": {drag},
            "velocity": [4, 0, 0], "gravity": [0, -10, 0], "vary": {{ "speed": 0 }}"#
        );
        let (mut position, mut velocity) = ([0.0f64; 2], [4.0, 0.0]);
        for _ in 0..150_000 {
            for (axis, gravity) in [0.0, -10.0].into_iter().enumerate() {
                velocity[axis] += (gravity - drag * velocity[axis]) * 1e-5;
                position[axis] += velocity[axis] * 1e-5;
            }
        }
        let [particle] = live(alone(&fields).at(1.5))[..] else { panic!("not one particle") };
        for (found, [x, y]) in [(particle.position, position), (particle.velocity, velocity)] {
            assert!(found.distance(Vec3::new(x as f32, y as f32, 0.0)) < 0.002, "{drag}: {found}");
        }
    }
}

#[test]
fn shapes_and_spread_are_filled_evenly() {
    let born = |fields: &str| {
        live(&alone(&format!(r#""rate": 0, "bursts": [{{ "count": 4000 }}], {fields}"#)))
    };
    let check = |fields: &str, measure: fn(&Particle) -> f32, limit: f32, median: f32| {
        let mut values: Vec<_> = born(fields).iter().map(measure).collect();
        values.sort_by(f32::total_cmp);
        assert!((values[3999] / limit - 0.995).abs() < 0.006, "{fields}: {}", values[3999]);
        assert!((values[2000] / median - 1.0).abs() < 0.04, "{fields}: {}", values[2000]);
    };
    let distance = |one: &Particle| one.position.length();
    check(r#""shape": { "type": "sphere", "radius": 2 }"#, distance, 2.0, 1.587);
    check(r#""shape": { "type": "disc", "radius": 2 }"#, distance, 2.0, 1.414);
    check(r#""shape": { "type": "ring", "radius": 2 }"#, distance, 2.0, 2.0);
    check(r#""shape": { "type": "box", "size": [1, 2, 8] }"#, |one| one.position.z.abs(), 4.0, 2.0);
    check(r#""spread": 90"#, |one| one.velocity.angle_between(Vec3::Y).to_degrees(), 90.0, 60.0);
}

#[test]
fn size_and_colour_follow_their_keys() {
    let mut game = alone(
        r##""rate": 0, "bursts": [{ "count": 1 }], "lifetime": 4, "vary": { "lifetime": 0, "size": 0 },
        "size": 2, "sizeOverLife": [0, 1, 5], "opacity": 0.5,
        "colorOverLife": [{ "t": 0.5, "value": "#ff0000" }, { "t": 1, "value": "#0000ff00" }]"##,
    );
    let look =
        |game: &Headless| live(game).iter().map(|one| (one.size, one.color)).collect::<Vec<_>>();
    assert_eq!(look(game.at(1.0)), [(1.0, [1.0, 0.0, 0.0, 0.5])]);
    assert_eq!(look(game.at(3.0)), [(6.0, [0.5, 0.0, 0.5, 0.25])]);
    assert_eq!(look(game.at(4.0)), []);
}

#[test]
fn any_step_size_scrub_and_reverse_give_the_same_particles_under_an_animated_rate() {
    let tracks = format!(
        r#"{CLIP}, {{ "type": "property", "target": "Jet", "property": "emitter.rate",
            "keys": [{{ "t": 1, "value": 20 }}, {{ "t": 3, "value": 900 }}] }}"#
    );
    for time in [1.7, 2.0, 2.6] {
        let played = live(directed(BUSY, &tracks).at(time));
        assert!(played.len() > 100);
        for step in [1.0 / 24.0, 0.0071, 100.0] {
            let mut game = directed(BUSY, &tracks);
            game.set_step(seconds(step));
            assert_eq!(live(game.at(time)), played, "a step of {step} to {time}");
        }
        for from in [0.5, 1.2, 2.9, 7.0] {
            assert_eq!(live(scrub(directed(BUSY, &tracks).at(from), time)), played, "from {from}");
        }
        let mut game = directed(BUSY, &tracks);
        game.at(4.0).director("Stage").unwrap().set_speed(-1.0);
        assert_eq!(live(game.at(8.0 - time)), played, "backward to {time}");
    }
}

#[test]
fn a_rising_rate_moves_no_particle_and_fades_the_new_ones_in() {
    let mut game = alone(PLAIN);
    let mut before = live(game.at(5.0));
    let jet = game.world().find("Jet").unwrap();
    for hundredths in 1..=3000 {
        let emitter = game.world_mut().get_mut::<Emitter>(jet).unwrap();
        emitter.settings.rate = 10.0 + hundredths as f32 / 100.0;
        let now = live(&game);
        let alpha = |among: &[Particle], one: &Particle| {
            among.iter().find(|other| other.position == one.position).map_or(0.0, |it| it.color[3])
        };
        assert!(before.iter().all(|one| alpha(&now, one) >= one.color[3] - 1e-4));
        assert!(now.iter().all(|one| one.color[3] - alpha(&before, one) < 0.25), "{hundredths}");
        before = now;
    }
    assert_eq!(before.len(), 80);
}

#[test]
fn a_clip_emits_for_its_length_with_its_seed_and_then_drains() {
    let mut game = directed(PLAIN, CLIP);
    let counts = [0.9, 1.0, 2.5, 3.49, 4.0].map(|time| live(game.at(time)).len());
    assert_eq!(counts, [0, 1, 10, 5, 0]);
    let jet = game.world().get::<Emitter>(game.world().find("Stage/Jet").unwrap()).unwrap();
    assert!(jet.is_drained(game.world().clock()));

    let seeded = |seed| CLIP.replace("true", &format!(r#"true, "seed": {seed}"#));
    let [one, again, other] =
        [1, 1, 2].map(|seed| positions(directed(BUSY, &seeded(seed)).at(2.0)));
    assert!(one == again && one.iter().all(|position| !other.contains(position)));
}

#[test]
fn a_later_clip_restarts_the_emitter_and_a_scrub_brings_the_earlier_back() {
    let mut game =
        directed(PLAIN, &format!("{CLIP}, {}", CLIP.replace(r#""start": 1"#, r#""start": 2.5"#)));
    assert_eq!(live(game.at(2.5)).len(), 1);
    assert_eq!(live(scrub(&mut game, 2.4)).len(), 10);
}

#[test]
fn a_pause_freezes_the_particles_and_a_stop_clears_them() {
    let mut game = directed(BUSY, CLIP);
    let before = live(game.at(1.8));
    game.director("Stage").unwrap().pause();
    assert_eq!(live(game.at(5.0)), before);
    game.director("Stage").unwrap().stop();
    assert_eq!(live(&game), []);
}

#[test]
fn a_clip_goes_on_emitting_through_a_hold_and_until_its_own_end() {
    let hold = r#"{ "type": "flow", "items": [{ "t": 1.5, "hold": "wait" }] }"#;
    let mut game = directed(PLAIN, &format!("{CLIP}, {hold}"));
    assert_eq!(live(game.at(10.0)).len(), 20);
    game.director("Stage").unwrap().release(None, None);
    assert_eq!(live(game.at(10.49)).len(), 20);
    assert_eq!(live(game.at(11.49)).len(), 10);
}

#[test]
fn an_outer_clip_that_cuts_its_child_short_ends_the_emission() {
    let nested = r#"{ "type": "control", "clips": [
        { "start": 1, "duration": 1.5, "subdirector": true, "timeline": "child.timeline.json" }] }"#;
    let played = live(directed(PLAIN, nested).at(3.2));
    assert_eq!(played.len(), 5);
    assert_eq!(live(scrub(directed(PLAIN, nested).at(0.1), 3.2)), played);
}

#[test]
fn a_clip_with_no_duration_outlives_its_director() {
    let mut game = directed(PLAIN, &CLIP.replace(r#""duration": 1,"#, ""));
    let (stage, jet) =
        (game.world().find("Stage").unwrap(), game.world().find("Stage/Jet").unwrap());
    game.at(7.0).world_mut().set_parent(jet, None);
    game.at(8.0).world_mut().despawn(stage);
    assert_eq!(live(game.at(20.0)), live(alone(PLAIN).at(19.0)));
}

#[test]
fn the_emitters_of_a_prefab_follow_its_clip_until_it_is_handed_over() {
    let spawn = r#"{ "type": "control", "clips": [{ "start": 1, "prefab": "jet.prefab.json", "detach": true }] }"#;
    let played = live(alone(BUSY).at(0.8));
    let mut game = directed(BUSY, spawn);
    assert_eq!(live(game.at(1.8)), played);
    assert_eq!(live(scrub(game.at(5.0), 1.8)), played);
    assert_eq!(live(scrub(directed(BUSY, spawn).at(0.1), 1.8)), played);
    game.director("Stage").unwrap().skip();
    game.at(6.0).director("Stage").unwrap().restart().pause();
    assert_eq!(live(game.at(7.0)), live(alone(BUSY).at(7.0)));
}

#[test]
fn a_burst_marker_fires_at_its_instant_and_is_not_doubled_by_a_rewind() {
    let marker = r#"{ "t": 2.5, "action": "emitter.burst", "params": { "count": 7 } }"#;
    let signal =
        format!(r#"{{ "type": "signal", "target": "Jet", "markers": [{marker}, {marker}] }}"#);
    let mut game = directed(PLAIN, &signal);
    game.set_step(seconds(100.0));
    assert_eq!(positions(game.at(3.0)), [Vec3::Y * 0.5; 14]);

    let mut game = directed(BUSY, &format!("{CLIP}, {signal}"));
    let first = live(game.at(2.75));
    assert_eq!(first.len(), live(directed(BUSY, CLIP).at(2.75)).len() + 14);
    assert_eq!(live(scrub(&mut game, 2.0).at(3.5)), first);
}

#[test]
fn a_moving_emitter_leaves_world_space_particles_behind_and_takes_local_ones_along() {
    let tracks = format!(
        r#"{CLIP}, {{ "type": "property", "target": "Jet", "property": "transform.position.x",
            "keys": [{{ "t": 0, "value": 0 }}, {{ "t": 6, "value": 6 }}] }}"#
    );
    let left = positions(directed(PLAIN, &tracks).at(2.5));
    assert!(left.len() == 10 && left.iter().all(|at| (at.x + at.y - 2.5).abs() < 1e-4), "{left:?}");
    let taken = positions(directed(&format!(r#"{PLAIN}, "space": "local""#), &tracks).at(2.5));
    assert!(taken.len() == 10 && taken.iter().all(|at| (at.x - 2.5).abs() < 1e-4));
}

#[test]
fn code_can_pause_drain_restart_and_hide_an_emitter() {
    let mut game = alone(PLAIN);
    let jet = game.world().find("Jet").unwrap();
    let command = |game: &mut Headless, command: fn(&mut Emitter, &_)| {
        let clock = game.world().clock().clone();
        command(game.world_mut().get_mut(jet).unwrap(), &clock);
    };
    command(game.at(3.0), |emitter, clock| emitter.set_paused(true, clock));
    assert_eq!(live(game.at(4.3)), live(alone(PLAIN).at(3.0)));
    command(&mut game, |emitter, clock| emitter.set_paused(false, clock));
    command(&mut game, Emitter::drain);
    assert!(lowest(game.at(5.3)) > 1.0 && live(&game).len() == 9);
    command(&mut game, Emitter::restart);
    assert_eq!(live(game.at(6.3)), live(alone(PLAIN).at(1.0)));
    game.world_mut().set_active(jet, false);
    assert_eq!(live(&game), []);
}

#[test]
fn the_budget_thins_evenly_counts_what_it_drops_and_warns_once() {
    let mut game =
        alone(r#""rate": 1000000, "lifetime": 3600, "prewarm": true, "vary": { "lifetime": 0 }"#);
    game.world_mut().insert_resource(ParticleBudget(7200));
    let mut particles = Particles::default();
    particles.gather(game.at(0.1).world());
    assert_eq!((particles.all().len(), particles.dropped()), (7200, 3_600_000_000 - 7200));
    assert_eq!(particles.all().iter().filter(|one| one.progress < 0.5).count(), 3600);
    let [fault] = game.world().diagnostics() else { panic!("not one warning") };
    assert!(fault.message().contains("budget of 7200") && fault.message().contains("`Jet`"));
}

#[test]
fn bad_values_are_reported_with_their_place_and_the_rest_plays() {
    for (fields, wanted) in [
        (r#""rate": 1e9"#, "from 0 to 1000000, found `1e9`"),
        (r#""lifetime": -1"#, "from 0 to 3600"),
        (r#""bursts": [{ "count": 1e9 }]"#, "this item of `bursts` is left out"),
        (r#""shape": { "type": "spere" }"#, "did you mean `sphere`"),
        (r#""sizeOverLife": []"#, "1 to 32 keys"),
        (r#""colorOverLife": [{ "t": 2, "value": "red" }]"#, "from 0 to 1"),
        (r#""flipbook": { "columns": 0 }"#, "from 1 to 256"),
        (r#""texture": "nowhere.png""#, "cannot find the texture"),
        (r#""gravty": [0, 1, 0]"#, "did you mean `gravity`"),
    ] {
        let entities = format!("[{{ \"emitter\": {{\n{fields} }} }}]");
        let mut game = try_scene(Headless::new(), &entities, &[]).unwrap();
        let [fault] = game.world().diagnostics() else { panic!("{fields}: not one warning") };
        let text = fault.to_string();
        assert!(text.contains(wanted) && text.contains("main.scene.json:2:"), "{text}");
        assert_eq!(live(game.at(1.0)), live(alone("").at(1.0)));
    }
}

#[test]
fn a_clip_whose_target_has_no_emitter_is_reported_once_and_still_journaled() {
    let mut game = directed(PLAIN, &CLIP.replace("Jet", ""));
    scrub(game.at(3.0), 0.0).at(6.0);
    let [fault] = game.world().diagnostics() else { panic!("not one warning") };
    assert!(fault.message().contains("`Stage` has no emitter") && fault.place().is_some());
    assert_eq!(game.journal().of_kind("@control").entries().len(), 4);
    assert!(game.journal().warnings().is_empty());
}
