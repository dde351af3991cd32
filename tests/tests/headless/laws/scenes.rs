//! Generated scenes: three nested directors and an unrelated one, over shared props.
//!
//! Most times lie on a coarse grid, so that things often fall on one instant.

use std::fmt;

use cueline_timeline::Diagnostic;
use cueline_timeline::testing::{Headless, Script};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use serde_json::{Value, json};

use crate::audio::wav;
use crate::dialogue::speech;
use crate::root_motion::walker::walker;

#[derive(Clone)]
pub struct Scene {
    pub files: Vec<(String, Value)>,
    pub script: Value,
}

impl Scene {
    pub fn game(&self) -> Result<Headless, Diagnostic> {
        let mut game = Headless::new();
        self.files.iter().for_each(|(path, json)| game.add_file(path, json.to_string()));
        media().into_iter().for_each(|(path, bytes)| game.add_file(path, bytes));
        game.spawn_scene("main.scene.json").map(|()| game)
    }

    pub fn script(&self) -> Script {
        Script::parse(&self.script.to_string()).unwrap()
    }
}

/// The files that every scene has.
pub fn media() -> [(&'static str, Vec<u8>); 4] {
    [
        ("short.wav", speech(500)),
        ("long.wav", speech(1700)),
        ("tone.wav", wav(1000, 1, [0.5; 1500])),
        ("actor.glb", crate::acting::traveller().into()),
    ]
}

impl fmt::Debug for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.files.iter().try_for_each(|(path, json)| write!(f, "\n{path}: {json}"))?;
        write!(f, "\nscript: {}", self.script)
    }
}

fn time(most: u32) -> impl Strategy<Value = f64> {
    prop_oneof![
        4 => (0..=most * 2).prop_map(|halves| f64::from(halves) / 2.0),
        1 => (0..=most * 1000).prop_map(|thousandths| f64::from(thousandths) / 1000.0),
    ]
}

fn speed() -> impl Strategy<Value = f64> {
    select(&[1.0, 1.0, 1.0, 2.0, 0.5, 0.7, 3.0][..])
}

fn prop_target() -> impl Strategy<Value = &'static str> {
    select(&["Prop", "Prop", "Inner/Prop", "$shared", "Spark"][..])
}

fn signal_track() -> impl Strategy<Value = Value> {
    let action = prop_oneof![
        Just(json!({ "action": "flash" })),
        Just(json!({ "action": "open", "lasting": true })),
        (0..3).prop_map(
            |value| json!({ "action": "setVariable", "params": { "name": "v", "value": value } })
        ),
    ];
    let marker = (time(3), action).prop_map(|(t, mut marker)| {
        marker["t"] = t.into();
        marker
    });
    vec(marker, 1..4).prop_map(|markers| json!({ "type": "signal", "markers": markers }))
}

fn property_track() -> impl Strategy<Value = Value> {
    let key = (time(3), -4..5, select(&["linear", "step", "cubicInOut"][..]))
        .prop_map(|(t, value, ease)| json!({ "t": t, "value": value, "ease": ease }));
    let property = select(&["transform.position.x", "transform.position.y", "values.heat"][..]);
    let blend = select(&["absolute", "absolute", "additive"][..]);
    (prop_target(), property, vec(key, 1..4), blend, 0..2, select(&["keep", "restore"][..]))
        .prop_map(|(target, property, keys, blend, priority, after)| {
            json!({ "type": "property", "target": target, "property": property, "keys": keys,
                    "blend": blend, "priority": priority, "after": after })
        })
}

fn activation_track() -> impl Strategy<Value = Value> {
    let span = (time(3), time(2))
        .prop_map(|(start, length)| json!({ "start": start, "end": start + length }));
    (select(&["Prop", "Inner"][..]), vec(span, 1..3)).prop_map(
        |(target, spans)| json!({ "type": "activation", "target": target, "spans": spans }),
    )
}

fn animation_track() -> impl Strategy<Value = Value> {
    let eases = (option::weighted(0.3, time(1)), option::weighted(0.3, time(1)));
    let block = (time(3), option::of(time(2)), select(&["rise", "slide"][..]), speed(), any::<bool>(), eases)
        .prop_map(|(start, duration, clip, speed, looping, (ease_in, ease_out))| {
            json!({ "start": start, "duration": duration, "clip": clip, "speed": speed, "loop": looping,
                    "easeIn": ease_in, "easeOut": ease_out })
        });
    let mask = option::weighted(0.3, select(&[["Arm"], [""]][..]));
    let (blend, gap) = (select(&["absolute", "additive"][..]), select(&["hold", "rest"][..]));
    (vec(block, 1..4), select(&[1.0, 1.0, 0.5][..]), mask, blend, gap).prop_map(
        |(clips, weight, mask, blend, gap)| {
            json!({ "type": "animation", "target": "Prop", "clips": clips, "weight": weight,
                "mask": mask, "blend": blend, "gap": gap })
        },
    )
}

fn root_motion_track() -> impl Strategy<Value = Value> {
    let clip = select(&["walk", "corner", "spin"][..]);
    let fade = || option::weighted(0.3, time(1));
    let manner = (any::<[bool; 2]>(), proptest::bool::weighted(0.8), fade(), fade());
    let block = (time(3), option::of(time(2)), clip, speed(), manner).prop_map(
        |(start, duration, clip, speed, ([looping, back], travels, ease_in, ease_out))| {
            json!({ "start": start, "duration": duration, "clip": clip, "rootMotion": travels,
                    "speed": if back { -speed } else { speed }, "loop": looping,
                    "easeIn": ease_in, "easeOut": ease_out })
        },
    );
    let origin = option::weighted(0.3, Just("Prop"));
    let (blend, gap) =
        (select(&["absolute", "absolute", "additive"][..]), select(&["hold", "rest"][..]));
    let after = select(&["keep", "restore"][..]);
    (vec(block, 1..4), select(&[1.0, 0.5][..]), origin, after, blend, gap).prop_map(
        |(clips, weight, origin, after, blend, gap)| {
            let origin = origin.filter(|_| clips.iter().any(|it| it["rootMotion"] == true));
            json!({ "type": "animation", "target": "$walker", "clips": clips, "weight": weight,
                    "origin": origin, "after": after, "blend": blend, "gap": gap })
        },
    )
}

fn acting_track() -> impl Strategy<Value = Value> {
    let actor = || select(&["$ann", "$bob"][..]);
    let spot = || {
        let named = ["$shared", "Prop", "Spark", "$walker", "$ann", "$bob/leftHand", "$gem"];
        prop_oneof![
            select(named.to_vec()).prop_map(Value::from),
            (-2..3, -2..3).prop_map(|(x, z)| json!([x, 1, z]))
        ]
    };
    let clips = move |key: &'static str| {
        let clip = (time(3), time(2), option::of(time(1)), spot(), select(&[1.0, 1.0, 0.5][..]));
        vec(clip.prop_map(move |(start, length, ease, spot, weight)| {
            json!({ "start": start, "end": start + length, "easeIn": ease, "easeOut": ease, key: spot, "weight": weight })
        }), 1..3)
    };
    let holder = option::weighted(0.7, select(&["$ann/rightHand", "$bob/leftHand", "Prop"][..]));
    let key = (time(3), holder, option::of(time(1)), any::<bool>()).prop_map(
        |(t, to, blend, keeps)| json!({ "t": t, "to": to, "blend": blend, "keepOffset": keeps }),
    );
    let way = (time(3), option::of(time(2)), vec(spot(), 0..3), option::of(Just("walk")), option::of(spot())).prop_map(
        |(start, length, points, gait, face)| json!({ "start": start, "end": length.map(|it| start + it), "points": points, "gait": gait, "face": face }),
    );
    let after = || select(&["keep", "restore"][..]);
    prop_oneof![
        (actor(), clips("at")).prop_map(|(target, clips)| json!({ "type": "look", "target": target, "clips": clips })),
        (actor(), clips("to")).prop_map(|(target, clips)| json!({ "type": "reach", "target": target, "clips": clips })),
        (vec(key, 1..4), after()).prop_map(|(keys, after)| json!({ "type": "attach", "target": "$gem", "keys": keys, "after": after })),
        (actor(), vec(way, 1..3), after()).prop_map(|(target, clips, after)| json!({ "type": "path", "target": target, "clips": clips, "after": after })),
        (actor(), time(2), after()).prop_map(|(target, start, after)| json!({ "type": "property", "target": format!("{target}/head"), "after": after,
            "property": "transform.euler.y", "start": start, "easeIn": 0.5, "keys": [{ "t": 0, "value": 0 }, { "t": 3, "value": 60 }] })),
        (actor(), time(2)).prop_map(|(target, start)| json!({ "type": "animation", "target": target, "clips": [{ "start": start, "clip": "talk" }] })),
    ]
}

fn audio_track() -> impl Strategy<Value = Value> {
    let bus = select(&["sfx", "music", "voice"][..]);
    let cue = (time(3), option::of(time(2)), bus, speed(), any::<bool>()).prop_map(
        |(t, duration, bus, pitch, looping)| {
            json!({ "t": t, "clip": "tone.wav", "duration": duration, "bus": bus, "pitch": pitch,
                    "loop": looping })
        },
    );
    (option::of(prop_target()), vec(cue, 1..3))
        .prop_map(|(target, cues)| json!({ "type": "audio", "target": target, "cues": cues }))
}

fn prefab_track() -> impl Strategy<Value = Value> {
    let prefab = select(&["spark.prefab.json", "blast.prefab.json", "clock.prefab.json"][..]);
    let clip = (time(3), option::weighted(0.8, time(2)), prefab).prop_map(|(start, duration, prefab)| {
        json!({ "start": start, "duration": duration, "prefab": prefab })
    });
    vec(clip, 1..3).prop_map(|clips| json!({ "type": "control", "clips": clips }))
}

fn particle_track() -> impl Strategy<Value = Value> {
    let clip = (time(3), option::of(time(2))).prop_map(
        |(start, duration)| json!({ "start": start, "duration": duration, "particle": true }),
    );
    vec(clip, 1..3).prop_map(|clips| json!({ "type": "control", "target": "Fx", "clips": clips }))
}

fn dialogue_track() -> impl Strategy<Value = Value> {
    let voice = option::of(select(&["short.wav", "long.wav"][..]));
    let line = (time(3), time(1), select(&["a", "b"][..]), voice, select(&["cut", "hold", "stretch", "stretch"][..]))
        .prop_map(|(start, length, id, voice, overrun)| {
            json!({ "start": start, "end": start + length, "id": id, "text": format!("{id} at {start}"),
                    "speaker": "Ann", "voice": voice, "overrun": overrun })
        });
    vec(line, 1..4).prop_map(
        |lines| json!({ "type": "dialogue", "speakers": { "Ann": "$face" }, "lines": lines }),
    )
}

fn time_track() -> impl Strategy<Value = Value> {
    let clip = (time(3), time(2), select(&[0.25, 0.7, 2.0][..]), option::weighted(0.2, time(1)), prop::bool::weighted(0.2))
        .prop_map(|(start, length, rate, ease, world)| {
            json!({ "start": start, "end": start + length, "rate": rate, "easeIn": ease, "world": world })
        });
    vec(clip, 1..3).prop_map(|clips| json!({ "type": "time", "clips": clips }))
}

fn child_track() -> impl Strategy<Value = Value> {
    let clip = (
        time(2),
        option::of(time(3)),
        option::weighted(0.3, time(1)),
        speed(),
        prop::bool::weighted(0.3),
    )
        .prop_map(|(start, duration, clip_in, speed, looping)| {
            json!({ "start": start, "duration": duration, "subdirector": true, "clipIn": clip_in,
                    "speed": speed, "loop": looping })
        });
    vec(clip, 1..3)
        .prop_map(|clips| json!({ "type": "control", "target": "Inner", "clips": clips }))
}

/// A hold, perhaps a choice that sets `v`; and a jump, perhaps only for one answer.
fn flow_track() -> impl Strategy<Value = Value> {
    let hold = (time(3), any::<bool>()).prop_map(|(t, asks)| match asks {
        true => json!({ "t": t, "hold": "ask", "variable": "v",
                        "options": [{ "text": "a", "value": 0 }, { "text": "b", "value": 1 }] }),
        false => json!({ "t": t, "hold": "wait" }),
    });
    let jump = (time(3), time(3), option::of(condition()), any::<bool>()).prop_map(
        |(t, to, condition, deliver)| {
            [
                json!({ "t": t, "jump": "there", "if": condition, "deliver": deliver }),
                json!({ "t": to, "label": "there" }),
            ]
        },
    );
    (option::of(hold), option::of(jump)).prop_map(|(hold, jump)| {
        json!({ "type": "flow", "items": hold.into_iter().chain(jump.into_iter().flatten()).collect::<Value>() })
    })
}

fn camera_track() -> impl Strategy<Value = Value> {
    let camera = select(vec![
        json!("Prop"),
        json!("Inner/Prop"),
        json!({ "position": [0, 2, 9], "lookAt": "$shared" }),
        json!({ "follow": { "target": "Prop", "damping": 0.3 } }),
        json!({ "frame": "$ann", "over": "$bob", "handheld": 1 }),
        json!({ "frame": ["$ann", "$walker"], "orbit": 20, "keys": [{ "t": 2, "size": "close" }] }),
        json!({ "dolly": { "points": [[0, 1, 5], [4, 1, 5], [4, 3, -9]] }, "lookAt": [0, 0, 0] }),
    ]);
    let shot = (time(3), time(2), camera, option::of(time(1)), option::weighted(0.2, time(1))).prop_map(|(start, length, camera, blend, out)| {
        json!({ "start": start, "end": start + length, "camera": camera, "blend": blend, "blendOut": out })
    });
    vec(shot, 1..4).prop_map(|shots| json!({ "type": "camera", "shots": shots }))
}

fn screen_track() -> impl Strategy<Value = Value> {
    let scene = (time(3), time(2)).prop_map(|(start, length)| {
        json!({ "start": start, "end": start + length, "transition": { "type": "fade" }, "letterbox": true, "lockInput": true })
    });
    vec(scene, 1..3).prop_map(|scenes| json!({ "type": "screen", "scenes": scenes }))
}

fn condition() -> impl Strategy<Value = Value> {
    (0..2).prop_map(|value| json!({ "variable": "v", "equals": value }))
}

fn timeline() -> impl Strategy<Value = Value> {
    let kind = prop_oneof![
        signal_track(),
        property_track(),
        activation_track(),
        animation_track(),
        root_motion_track(),
        acting_track(),
        acting_track(),
        acting_track(),
        audio_track(),
        prefab_track(),
        particle_track(),
        camera_track(),
        screen_track(),
        dialogue_track(),
        dialogue_track(),
        time_track(),
        time_track(),
        flow_track()
    ];
    let track = (kind, option::weighted(0.15, condition())).prop_map(|(mut track, condition)| {
        track["if"] = condition.into();
        track
    });
    let next = option::weighted(0.2, Just("3.timeline.json"));
    (time(3), vec(track, 1..4), signal_track(), option::weighted(0.85, child_track()), next)
        .prop_map(|(duration, mut tracks, signals, child, next)| {
            tracks.extend(child.into_iter().chain([signals]));
            json!({ "duration": duration + 0.5, "tracks": tracks, "next": next,
                    "strings": "talk.strings.json" })
        })
}

fn command() -> impl Strategy<Value = Value> {
    let on = |op, value: Value| {
        select(&["Stage", "Stage", "Other"][..])
            .prop_map(move |entity| json!({ "op": op, "entity": entity, "value": value }))
    };
    let plain = ["pause", "play", "release", "release", "skip", "stop", "restart"];
    let op = prop_oneof![
        4 => select(plain.to_vec()).prop_flat_map(move |op| on(op, Value::Null)),
        2 => (select(&["seek", "scrub"][..]), time(3)).prop_flat_map(move |(op, to)| on(op, to.into())),
        2 => (speed(), any::<bool>()).prop_flat_map(move |(speed, back)| on("setSpeed", if back { -speed } else { speed }.into())),
        1 => any::<bool>().prop_flat_map(move |active| on("setActive", active.into())),
        1 => select(&[0.0, 0.5, 1.0, 2.0][..]).prop_map(|scale| json!({ "op": "setTimeScale", "value": scale })),
        1 => select(&["fr", ""][..]).prop_map(|language| json!({ "op": "setLanguage", "value": language })),
        1 => (0..2).prop_map(|value| json!({ "op": "setVariable", "name": "v", "value": value })),
    ];
    (time(7), op).prop_map(|(at, mut command)| {
        command["at"] = at.into();
        command
    })
}

fn clip(field: &str) -> Value {
    let tracks = ["", "Arm"].map(|path| {
        json!({ "path": path, "trait": "Transform", "field": field,
                "keys": [{ "t": 0, "v": 1 }, { "t": 1, "v": 3 }] })
    });
    json!({ "duration": 1, "tracks": tracks })
}

fn blast() -> Value {
    json!({ "layers": [{ "name": "Jet", "emitter": { "lifetime": 0.5 } }],
        "timeline": { "duration": 1, "tracks": [{ "type": "property", "target": "Jet",
            "property": "transform.position.y", "keys": [{ "t": 0, "value": 0 }, { "t": 1, "value": 2 }] },
            { "type": "signal", "markers": [{ "t": 0.5, "action": "boom", "lasting": true }] }] } })
}

/// What the director in a prefab plays.
fn ticking() -> Value {
    json!({ "duration": 1, "tracks": [
        { "type": "property", "property": "values.hand", "keys": [{ "t": 0, "value": 0 }, { "t": 1, "value": 2 }] },
        { "type": "signal", "markers": [{ "t": 0.25, "action": "tick" }, { "t": 0.5, "action": "chime", "lasting": true }] }] })
}

pub fn scene() -> impl Strategy<Value = Scene> {
    let loops = [
        (json!(false), None),
        (json!(false), None),
        (json!(true), None),
        (json!(true), Some(2)),
        (json!("pingpong"), Some(3)),
    ];
    let director = || (speed(), select(loops.to_vec()));
    (vec(timeline(), 4), director(), director(), vec(command(), 0..6)).prop_map(|(timelines, stage, other, script)| {
        let prop = json!({ "name": "Prop", "children": [{ "name": "Arm" }], "animator": { "fadeDuration": 0.25, "clips": [
            { "name": "rise", "clip": "rise.anim.json" }, { "name": "slide", "clip": "slide.anim.json" }] } });
        let level = |name: &str, index: usize, (speed, (looping, laps)): (f64, (Value, Option<u32>)), inner: Option<Value>| {
            let children: Vec<_> = [prop.clone(), json!({ "name": "Fx", "effect": { "source": "blast.effect.json", "autoplay": false } })].into_iter().chain(inner).collect();
            json!({ "name": name, "children": children, "director": {
                "timeline": format!("{index}.timeline.json"), "speed": speed, "loop": looping, "laps": laps,
                "bindings": { "shared": "Shared", "walker": "Walker", "ann": "Ann", "bob": "Bob", "gem": "Gem", "face": "Face" } } })
        };
        let innermost = level("Inner", 2, (1.0, (json!(false), None)), None);
        let stage = level("Stage", 0, stage, Some(level("Inner", 1, (1.0, (json!(false), None)), Some(innermost))));
        let entities = json!([{ "name": "Shared", "camera": { "main": true } }, { "name": "Walker", "model": "walker.gltf" },
            { "name": "Ann", "model": "actor.glb" }, { "name": "Bob", "model": "actor.glb", "transform": { "position": [1, 0, 1] } }, { "name": "Gem" },
            { "name": "Face", "model": "face.gltf" }, stage, level("Other", 3, other, None)]);
        let mut files = vec![
            ("main.scene.json".to_owned(), json!({ "entities": entities, "ducking": [{}] })),
            ("spark.prefab.json".to_owned(), json!({ "root": { "name": "Spark" } })),
            ("walker.gltf".to_owned(), walker(Default::default(), 1.0)),
            ("face.gltf".to_owned(), crate::lips::face(&["mouthOpen", "blink"])),
            ("blast.prefab.json".to_owned(), json!({ "root": { "name": "Blast", "effect": "blast.effect.json" } })),
            ("blast.effect.json".to_owned(), blast()),
            ("clock.prefab.json".to_owned(), json!({ "root": { "name": "Clock", "director": { "timeline": "ticking.timeline.json", "loop": true, "laps": 2 } } })),
            ("ticking.timeline.json".to_owned(), ticking()),
            ("talk.strings.json".to_owned(), json!({ "languages": { "fr": { "a": { "text": "à", "voice": "long.wav" } } } })),
            ("rise.anim.json".to_owned(), clip("y")),
            ("slide.anim.json".to_owned(), clip("x")),
        ];
        files.extend((0..).map(|index| format!("{index}.timeline.json")).zip(timelines));
        Scene { files, script: script.into() }
    })
}
