//! Timelines made in code.

use cueline_engine::animation::Ease;
use cueline_engine::glam::Vec3;
use cueline_tests::{Probe, scene};
use cueline_timeline::Director;
use cueline_timeline::builder::*;
use cueline_timeline::testing::Headless;
use serde_json::json;

fn stage() -> Headless {
    let files = [
        ("spark.prefab.json", r#"{ "root": { "name": "Spark" } }"#),
        (
            "after.timeline.json",
            r#"{ "tracks": [{ "type": "signal", "markers": [{ "t": 0, "action": "after" }] }] }"#,
        ),
    ];
    scene(r#"[{ "name": "Stage", "children": [{ "name": "Prop" }, { "name": "Lamp" }] }]"#, &files)
}

fn play(game: &mut Headless, timeline: &TimelineBuilder) {
    let world = game.world_mut();
    let director = Director::new(timeline.build(world).unwrap());
    let director = director.with_binding("hero", world.find("Stage/Prop").unwrap());
    world.insert(world.find("Stage").unwrap(), director);
}

fn slide(to: f64) -> TimelineBuilder {
    let track = PropertyTrack::new("$hero", "transform.position.x");
    TimelineBuilder::new("slide", 4.0).track(track.key(0.0, 0.0).key(4.0, to))
}

#[test]
fn a_built_timeline_plays() {
    let walk = PropertyTrack::new("$hero", "transform.position")
        .eased_key(0.0, Vec3::ZERO, Ease::QuadIn)
        .key(2.0, Vec3::X * 4.0);
    let spark =
        PrefabClip::new(0.5, "spark.prefab.json").duration(1.0).position(Vec3::Y).scale(Vec3::ONE);
    let signals = SignalTrack::new()
        .marker(Marker::new(0.5, "setVariable").params(json!({ "name": "coins", "value": 3 })))
        .marker(Marker::new(2.5, "jumpedOver"));
    let rich = If::all([If::at_least("coins", 2.0), !If::set("robbed")]);
    let timeline = TimelineBuilder::new("all", 4.0)
        .slot(Slot::new("hero").required().component("transform"))
        .track(walk)
        .track(ActivationTrack::new("Lamp").span(1.5..9.0))
        .track(ControlTrack::new("").prefab(spark))
        .track(signals)
        .track(FlowTrack::new().jump(Jump::new(2.0, "out").only_if(rich)).label(3.0, "out"))
        .next_if("after.timeline.json", If::equals("coins", 3));
    let mut game = stage();
    play(&mut game, &timeline);

    assert_eq!(game.at(1.0).x("Stage/Prop"), 1.0);
    assert_eq!(game.position("Stage/Spark"), [0.0, 1.0, 0.0]);
    assert!(!game.is_active("Stage/Lamp"));
    assert_eq!(game.at(3.5).journal().markers(), ["setVariable", "after"]);
    assert!(game.is_active("Stage/Lamp") && !game.has("Stage/Spark"));
}

#[test]
fn every_method_writes_a_field_that_the_reader_knows() {
    let block = AnimationClip::new(0.0, "walk")
        .duration(1.0)
        .clip_in(0.1)
        .clip_out(0.9)
        .speed(2.0)
        .looping()
        .ease_in(0.1)
        .ease_out(0.1)
        .ease(Ease::Bezier([0.5, 0.0, 0.5, 1.0]));
    let keys = PropertyTrack::new("", "transform.position")
        .additive()
        .priority(1)
        .ease_in(0.1)
        .ease_out(0.1)
        .origin("Prop")
        .during(0.0..1.0);
    let child = SubdirectorClip::new(0.0)
        .duration(1.0)
        .clip_in(0.1)
        .speed(2.0)
        .looping()
        .timeline("after.timeline.json")
        .binding("hero", "./Prop");
    let control = ControlTrack::new("Prop")
        .subdirector(child)
        .particles(ParticleClip::new(0.0).duration(1.0).seed(7))
        .prefab(PrefabClip::new(0.0, "spark.prefab.json").name("A").detach().rotation(Vec3::X));
    let cue = Cue::new(0.0, "tick.wav")
        .bus("ui")
        .volume(0.5)
        .pitch(2.0)
        .duration(1.0)
        .clip_in(0.0)
        .looping()
        .fade_in(0.1)
        .fade_out(0.1)
        .free();
    let hold = Hold::new(1.0, "ask")
        .required()
        .variable("answer")
        .option(HoldOption::new("Yes").value(true).only_if(If::any([If::set("met")])));
    let signals = SignalTrack::new()
        .marker(Marker::new(0.0, "a").id("first").lasting(true).once().in_reverse())
        .marker(Marker::new(0.0, "b").both_ways());
    let timeline = TimelineBuilder::new("all", 2.0)
        .unskippable()
        .frame_rate(24.0)
        .next("all.timeline.json")
        .track(AnimationTrack::new("Prop").clip(block).weight(0.5).resting_in_gaps())
        .track(keys.name("keys").muted().restoring().only_if(If::set("met")))
        .track(ActivationTrack::new("Lamp").authored_outside())
        .track(control)
        .track(AudioTrack::new().cue(cue))
        .track(FlowTrack::new().hold(hold).label(0.0, "top").jump(Jump::new(2.0, "top").deliver()))
        .track(signals);
    let mut game = stage();
    let header = b"RIFF\x28\0\0\0WAVEfmt \x10\0\0\0\x01\0\x01\0\x40\x1f\0\0\x80\x3e\0\0\x02\0\x10\0data\x04\0\0\0";
    game.add_file("tick.wav", [&header[..], &[0; 4]].concat());
    let handle = timeline.build(game.world_mut()).unwrap();
    assert_eq!(game.world().assets().get(&handle).unwrap().label("top").unwrap().as_seconds(), 0.0);
}

#[test]
fn any_kind_and_any_field_can_be_written() {
    let track = CustomTrack::new("rumble").field("motor", "left").item("pulses", json!({ "t": 1 }));
    assert_eq!(
        TimelineBuilder::new("buzz", 2.0).field("id", "b").track(track).to_json(),
        json!({ "name": "buzz", "duration": 2.0, "id": "b", "tracks": [{ "type": "rumble", "motor": "left", "pulses": [{ "t": 1 }] }] })
    );
}

#[test]
fn building_again_gives_the_new_content_and_counts_as_a_reload() {
    let mut game = stage();
    play(&mut game, &slide(4.0));
    assert_eq!(game.at(1.0).x("Stage/Prop"), 1.0);
    let handle = slide(8.0).field("duration", 6).build(game.world_mut()).unwrap();
    assert_eq!(game.world().assets().get(&handle).unwrap().duration().as_seconds(), 6.0);
    assert!(game.world().assets().is_newer_than(&handle, 0));
    assert_eq!(game.at(2.0).x("Stage/Prop"), 4.0);
}

#[test]
fn any_fault_is_an_error_each_time_and_keeps_the_old_timeline() {
    let mut game = stage();
    let world = game.world_mut();
    let handle = slide(4.0).build(world).unwrap();
    let broken = || TimelineBuilder::new("slide", 9.0);
    for (timeline, cause) in [
        (broken().track(PropertyTrack::new("", "transform.positon")), "unknown property"),
        (broken().field("skipable", false), "unknown field `skipable`"),
        (broken().next("gone"), "cannot find the timeline `gone`"),
        (broken().track(SignalTrack::new().marker(Marker::new(1.0, "setActive"))), "do not fit"),
        (broken().track(AnimationTrack::new("").weight(f64::NAN)), "`weight` is NaN"),
    ] {
        for _ in 0..2 {
            let fault = timeline.build(world).unwrap_err();
            assert!(fault.is_error() && fault.message().contains(cause), "{fault}");
        }
    }
    assert_eq!(world.assets().get(&handle).unwrap().duration().as_seconds(), 4.0);
    assert!(!world.reload(handle.path()).unwrap() && world.diagnostics().is_empty());
}
