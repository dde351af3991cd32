//! Mouths that follow voices, and blinks.

use std::process::Command;

use cueline_engine::animation::Skeleton;
use cueline_engine::audio::{Mouth, Sound};
use cueline_engine::{World, seconds};
use cueline_tests::{Probe, corpus, gltf, skip, try_scene};
use cueline_timeline::Subtitles;
use cueline_timeline::testing::{Headless, Laws};
use serde_json::{Value, json};

use crate::audio::wav;

/// A triangle with these morph targets, and a jaw.
pub fn face(morphs: &[&str]) -> Value {
    let mut file = gltf::with_nodes(json!([{ "mesh": 0, "children": [1] }, { "name": "jaw" }]));
    let points = gltf::add(&mut file, "VEC3", &[0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 0.0]);
    let targets = vec![json!({ "POSITION": points }); morphs.len()];
    file["meshes"] = json!([{ "primitives": [{ "attributes": { "POSITION": points }, "targets": targets }],
        "extras": { "targetNames": morphs } }]);
    file
}

/// `Ann` says `line` from 1 s on. `o.wav` is shaped as "o" for its first second, and `a.wav` as "a" for its second.
fn talking(face: &Value, mut line: Value) -> Headless {
    let mut game = Headless::new();
    for (name, start, shape) in [("o", 0, "E"), ("a", 1, "D")] {
        game.add_file(format!("{name}.wav"), wav(1000, 1, [0.0; 2000]));
        let cues = json!({ "metadata": {}, "mouthCues": [{ "start": start, "end": start + 1, "value": shape }] });
        game.add_file(format!("{name}.json"), cues.to_string());
    }
    (line["start"], line["speaker"], line["id"]) = (json!(1), json!("Ann"), json!("a"));
    let tracks = json!([{ "type": "dialogue", "speakers": { "Ann": "A" }, "lines": [line] }, { "type": "flow", "items": [{ "t": 9, "hold": "wait" }] }]);
    let files = [
        (
            "a.timeline.json",
            &*json!({ "duration": 20, "strings": "a.strings.json", "tracks": tracks }).to_string(),
        ),
        (
            "a.strings.json",
            r#"{ "languages": { "fr": { "a": { "speaker": "Anne", "voice": "a.wav" } } } }"#,
        ),
        ("face.gltf", &face.to_string()),
    ];
    let scene = r#"[{ "name": "S", "director": { "timeline": "a.timeline.json" }, "children": [{ "name": "A", "model": "face.gltf" }] }]"#;
    let game = try_scene(game, scene, &files).unwrap();
    assert!(game.world().diagnostics().is_empty(), "{:#?}", game.world().diagnostics());
    game
}

fn skeleton(game: &Headless) -> impl std::ops::Deref<Target = Skeleton> {
    game.world().get::<Skeleton>(game.world().find("S/A").unwrap()).unwrap()
}

fn weights(game: &Headless) -> Vec<f32> {
    skeleton(game).morph_weights(0).iter().copied().map(cueline_tests::rounded).collect()
}

#[test]
fn each_kind_of_face_shows_the_shape_and_returns_to_rest() {
    let mut vrm = face(&["one", "two"]);
    let group = |name, index| json!({ "presetName": name, "binds": [{ "mesh": 0, "index": index, "weight": 80 }] });
    vrm["extensions"] = json!({ "VRM": { "blendShapeMaster": { "blendShapeGroups": [group("a", 0), group("o", 1)] } } });
    for (face, expected) in [
        (face(&["viseme_aa", "viseme_O", "mouthOpen"]), &[0.0, 1.0, 0.0][..]),
        (vrm, &[0.0, 0.8]),
        (face(&["Face.jawOpen", "MouthFunnel", "mouthSmileLeft"]), &[0.385, 0.6, 0.0]),
        (face(&["mouthOpen"]), &[0.7]),
        (face(&["frown"]), &[0.0]),
    ] {
        let mut game = talking(&face, json!({ "voice": "o.wav" }));
        assert_eq!(weights(game.at(1.5)), expected);
        game.director("S").unwrap().stop();
        assert!(weights(&game).iter().all(|&it| it == 0.0));
    }
}

#[test]
fn a_jaw_opens_if_no_morph_does_and_commands_do_not_open_it_further() {
    let mut game = talking(&face(&["frown"]), json!({ "voice": "o.wav" }));
    let chin = |game: &Headless| cueline_tests::rounded(skeleton(game).node_matrix(1).z_axis.y);
    let open = chin(game.at(1.5));
    game.director("S").unwrap().pause();
    assert!(open < -0.1 && chin(&game) == open && chin(game.at(1.7)) == open);
    game.director("S").unwrap().stop();
    assert_eq!(chin(&game), 0.0);
}

#[test]
fn the_mouth_follows_the_voice_of_the_language_through_its_stretch() {
    let game = || talking(&face(&["mouthOpen", "blink"]), json!({ "voice": "o.wav", "end": 2 }));
    let mut french = game();
    french.world_mut().set_language("fr");
    assert_eq!([weights(french.at(1.5))[0], weights(french.at(2.5))[0]], [0.0, 1.0]);
    Laws::of(|| Ok(game())).check().unwrap().assert_kept();
}

#[test]
fn a_line_with_no_voice_moves_the_mouth_by_its_text_and_eyes_blink() {
    for text in ["Mama, a map.", "こんにちは、みなさん"] {
        let mut game = talking(&face(&["mouthOpen", "blink"]), json!({ "text": text, "end": 4 }));
        let frames =
            Vec::from_iter((0..1500).map(|frame| weights(game.at(f64::from(frame) / 100.0))));
        let openings = |morph: usize| {
            frames.windows(2).filter(|it| it[0][morph] < 0.5 && it[1][morph] >= 0.5).count()
        };
        assert!(openings(0) >= 2 && frames[400..].iter().all(|it| it[0] == 0.0), "{text}");
        assert!((3..=4).contains(&openings(1)));
    }
}

fn mouths(file: Vec<u8>) -> Vec<Mouth> {
    let mut world = World::new();
    world.assets_mut().add_file("voice.wav", file);
    let sound = world.load::<Sound>("voice.wav").unwrap();
    let sound = world.assets().get(&sound).unwrap();
    let frames = 0..(sound.length().as_seconds().min(10.0) * 100.0) as u32;
    frames.map(|frame| sound.mouth(seconds(f64::from(frame) / 100.0))).collect()
}

/// A phone, with its first and last hundredth of a second.
type Phone = (String, usize, usize);

/// Synthetic speech.
fn flite(voice: &str, text: &str) -> Option<(Vec<u8>, Vec<Phone>)> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("line.wav");
    let said = Command::new("flite")
        .args(["-voice", voice, "-psdur", "-t", text, "-o"])
        .arg(&file)
        .output()
        .ok()?;
    let mut start = 0;
    let phone = |word: &str| {
        let (phone, end) = word.split_once(':').unwrap();
        let end = (end.parse::<f64>().unwrap() * 100.0) as usize;
        (phone.to_owned(), std::mem::replace(&mut start, end), end)
    };
    Some((
        std::fs::read(&file).unwrap(),
        String::from_utf8(said.stdout).unwrap().split_whitespace().map(phone).collect(),
    ))
}

/// The analysis was tuned on other sentences, in these voices. `--nocapture` shows the scores.
#[test]
fn lips_close_on_p_b_and_m_and_the_right_vowel_leads_in_synthetic_speech() {
    let texts = [
        "My people remember the bitter summer before the empire.",
        "Two blue boots, a loose hook and a spoon were in the room.",
        "She feeds three sheep each week, by the beach.",
        "The guard marched past the barred arch at dawn, alone and slow.",
        "Ted said the best men never beg for bread or gold.",
    ];
    let [mut pauses, mut closures, mut vowels] = [(); 3].map(|()| Vec::new());
    for (voice, text) in
        ["slt", "rms", "awb", "kal16"].into_iter().flat_map(|voice| texts.map(|text| (voice, text)))
    {
        let Some((file, phones)) = flite(voice, text) else { return skip("there is no flite") };
        let mouths = mouths(file);
        for (phone, start, end) in phones.into_iter().filter(|it| it.2 + 4 < mouths.len()) {
            let middle = (start + end) / 2;
            let mut near = mouths[middle.saturating_sub(4)..=middle + 4].iter().map(Mouth::opening);
            let vowel = ["aa", "iy", "uw", "eh ey", "ow ao"]
                .iter()
                .position(|it| it.split(' ').any(|it| it == phone));
            let shapes = &mouths[middle.saturating_sub(3)].0[..5];
            match (&*phone, vowel) {
                ("pau", _) if end - start > 15 => pauses.push(near.all(|it| it < 0.1)),
                ("p" | "b" | "m", _) => closures.push(near.any(|it| it < 0.2)),
                (_, Some(vowel)) => {
                    vowels.push(shapes[vowel] > 0.0 && shapes.iter().all(|&it| it <= shapes[vowel]))
                }
                _ => {}
            }
        }
    }
    for (name, scores, least) in
        [("pauses", pauses, 1.0), ("closures", closures, 0.9), ("vowels", vowels, 0.65)]
    {
        let right = scores.iter().filter(|&&it| it).count();
        println!("{name}: {right} of {}", scores.len());
        assert!(scores.len() >= 20 && right as f64 >= least * scores.len() as f64, "{name}");
    }
}

#[test]
fn silence_noise_music_and_clipping_give_a_sane_mouth() {
    let mut seed = 1u32;
    let noise = Vec::from_iter((0..48_000).map(|_| {
        seed = seed.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        seed as i32 as f32 / i32::MAX as f32
    }));
    let clipped = (0..48_000)
        .map(|at| if at / 9000 % 2 == 0 { (at as f32 * 0.04).sin().signum() } else { 0.0 });
    let mut files = vec![
        (wav(16_000, 1, [0.0; 20_000]), 0.0),
        (wav(48_000, 1, noise), 0.3),
        (wav(48_000, 1, clipped), 1.0),
        (wav(8000, 1, [f32::NAN, 1e30].repeat(5000)), 1.0),
    ];
    files
        .extend(corpus("audio/raylib_country.mp3").map(|path| (std::fs::read(path).unwrap(), 1.0)));
    for (file, widest) in files {
        let mouths = mouths(file);
        for mouth in &mouths {
            let is_whole =
                mouth.0.iter().all(|&it| it >= 0.0) && mouth.0.iter().sum::<f32>() < 1.001;
            assert!(is_whole && mouth.opening() <= widest, "{mouth:?} against {widest}");
        }
        assert!(mouths.windows(2).all(|it| (it[0].opening() - it[1].opening()).abs() < 0.3));
    }
}

#[test]
fn the_mouth_is_the_same_in_whatever_order_it_is_asked_for() {
    let file = include_bytes!("../../../assets/voices/greet1.ogg");
    let mut world = World::new();
    world.assets_mut().add_file("voice.ogg", file.to_vec());
    let sound = world.load::<Sound>("voice.ogg").unwrap();
    let (sound, forward) = (world.assets().get(&sound).unwrap(), mouths(file.to_vec()));
    assert!(forward.iter().any(|it| it.opening() > 0.5));
    assert!(
        forward
            .iter()
            .enumerate()
            .rev()
            .all(|(frame, it)| sound.mouth(seconds(frame as f64 / 100.0)) == *it)
    );
}
