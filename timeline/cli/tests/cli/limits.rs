//! Files that ask for too much, given to a command that may use only 1 GiB.

use serde_json::{Value, json};

use crate::{Project, Run};

const TRACE: &str = "trace s.scene.json --until 0.02";

/// The limit on processor time ends a runaway. It is far beyond what any case needs.
fn run_capped(project: &Project, arguments: &str) -> Run {
    // Each thread reserves address space, which must not depend on the number of cores.
    let limits = "export MALLOC_ARENA_MAX=1 RAYON_NUM_THREADS=2; ulimit -v 1048576; ulimit -t 120";
    project.run_after(limits, arguments)
}

#[track_caller]
fn assert_says(project: &Project, arguments: &str, status: i32, cause: &str) {
    let run = run_capped(project, arguments);
    let said = &run.stderr[..run.stderr.floor_char_boundary(1000)];
    assert!(run.status == Some(status) && run.stderr.contains(cause), "{:?}: {said}", run.status);
}

/// One entity, with `fields`, that plays `timeline`.
fn stage(timeline: &Value, mut fields: Value) -> Project {
    fields["name"] = "Stage".into();
    fields["director"] = json!({ "timeline": "0.timeline.json" });
    Project::new()
        .with("s.scene.json", json!({ "entities": [fields] }).to_string())
        .with("0.timeline.json", timeline.to_string())
}

fn clips(clip: Value, count: usize) -> Value {
    json!({ "tracks": [{ "type": "control", "clips": vec![clip; count] }] })
}

fn spawning(count: usize) -> Value {
    clips(json!({ "start": 0, "prefab": "p.prefab.json" }), count)
}

/// Each level plays the next `width` times at once.
fn nest(levels: usize, width: usize) -> Project {
    let level = |level: usize| {
        let next = format!("{}.timeline.json", level + 1);
        clips(json!({ "start": 0, "subdirector": true, "timeline": next }), width)
    };
    let project = stage(&level(0), json!({})).with(&format!("{levels}.timeline.json"), "{}");
    (1..levels)
        .fold(project, |it, at| it.with(&format!("{at}.timeline.json"), level(at).to_string()))
}

/// A prefab, with `fields`, that spawns itself `width` times.
fn breeding(width: usize, mut fields: Value) -> Project {
    fields["director"] = json!({ "timeline": "0.timeline.json" });
    stage(&spawning(width), json!({})).with("p.prefab.json", json!({ "root": fields }).to_string())
}

fn cueing(sound: Vec<u8>) -> Project {
    let timeline =
        json!({ "tracks": [{ "type": "audio", "cues": [{ "t": 0, "clip": "sound" }] }] });
    stage(&timeline, json!({})).with("sound", sound)
}

#[test]
fn each_limit_of_a_file_refuses_it_by_name() {
    let project = stage(&json!({}), json!({}));
    let file = std::fs::File::create(project.path("0.timeline.json")).unwrap();
    file.set_len((256 << 20) + 1).unwrap();
    assert_says(&project, TRACE, 2, "limit of 256 MiB");
    let deep = format!(r#"{{ "tracks": {}"#, "[".repeat(1_000_000));
    assert_says(&project.with("0.timeline.json", deep), TRACE, 2, "limit of 512");
    assert_says(&stage(&json!({ "duration": 4e8 }), json!({})), TRACE, 2, "limit of ±10 years");
    let fast = clips(json!({ "start": 0, "subdirector": true, "speed": 2e6 }), 1);
    assert_says(&stage(&fast, json!({})), TRACE, 2, "limit of ±1,000,000");
    assert_says(&nest(70, 1), TRACE, 2, "directors are nested deeper than the limit of 64");
    assert_says(
        &breeding(1, json!({})),
        TRACE,
        0,
        "prefabs are nested deeper than the limit of 64",
    );
}

#[test]
fn json_whose_tree_would_not_fit_is_refused() {
    let zeros = format!(r#"{{ "tracks": [{}] }}"#, "0,".repeat(20_000_000));
    let project = stage(&json!({}), json!({})).with("0.timeline.json", zeros);
    assert_says(&project, TRACE, 2, "not enough memory");
}

#[test]
fn timelines_that_double_are_stopped() {
    assert_says(&nest(40, 2), TRACE, 0, "would play more than the limit of 100000");
    assert_says(&nest(13, 2), TRACE, 0, "limit of 4096 nested timelines playing at once");
}

#[test]
fn prefabs_that_double_are_stopped() {
    assert_says(&breeding(2, json!({})), TRACE, 0, "limit of 10000 instances");
    assert_says(&breeding(2, json!({ "effect": "rune" })), TRACE, 0, "limit of 1024 effects");
    let large = json!({ "children": vec![json!({}); 1000] });
    assert_says(&breeding(2, large), TRACE, 0, "limit of 250000 entities");
}

#[test]
fn many_clips_of_a_large_prefab_are_stopped() {
    let prefab = json!({ "root": { "children": vec![json!({}); 5000] } });
    let project = stage(&spawning(3000), json!({})).with("p.prefab.json", prefab.to_string());
    assert_says(&project, TRACE, 0, "limit of 1000000 entities");
}

#[test]
fn billions_of_particles_are_thinned() {
    let emitter = json!({ "emitter": { "rate": 1e6, "lifetime": 3600, "prewarm": true } });
    assert_says(&stage(&json!({}), emitter), TRACE, 0, "budget of 250000");
}

/// `count` models, each a few hundred bytes that describe a clip of `keys` keys.
fn hollow_models(count: usize, keys: u32) -> Project {
    let accessor = |kind| json!({ "componentType": 5126, "type": kind, "count": keys });
    let model = json!({ "asset": { "version": "2.0" }, "nodes": [{}],
        "accessors": [accessor("SCALAR"), accessor("VEC3")],
        "animations": [{ "samplers": [{ "input": 0, "output": 1 }],
            "channels": [{ "sampler": 0, "target": { "node": 0, "path": "scale" } }] }] });
    let names = || (0..count).map(|index| format!("{index}.gltf"));
    let children: Vec<_> = names().map(|name| json!({ "model": name })).collect();
    let project = stage(&json!({}), json!({ "children": children }));
    names().fold(project, |project, name| project.with(&name, model.to_string()))
}

#[test]
fn models_that_unpack_to_too_much_alone_or_together_are_left_out() {
    assert_says(&hollow_models(1, u32::MAX), TRACE, 0, "limit of 256 MiB");
    assert_says(&hollow_models(8, 12_000_000), TRACE, 0, "not enough memory");
}

#[cfg(feature = "window")]
#[test]
fn a_texture_is_measured_before_it_is_decoded() {
    use cueline_engine::render::image::{ImageFormat, RgbImage};

    let mut jpeg = std::io::Cursor::new(Vec::new());
    RgbImage::new(8, 8).write_to(&mut jpeg, ImageFormat::Jpeg).unwrap();
    let mut jpeg = jpeg.into_inner();
    let frame = jpeg.windows(2).position(|marker| marker == [0xff, 0xc0]).unwrap();
    jpeg[frame + 5..][..4].copy_from_slice(&[0x3e, 0x80, 0x3e, 0x80]);
    let model = json!({ "asset": { "version": "2.0" }, "images": [{ "uri": "a.jpg" }],
        "textures": [{ "source": 0 }],
        "materials": [{ "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }] });
    let project = stage(&json!({}), json!({ "model": "a.gltf" }))
        .with("a.gltf", model.to_string())
        .with("a.jpg", jpeg);
    assert_says(&project, TRACE, 0, "at 16000x16000 it is over 8192 pixels a side");
}

/// A WAV file of 16 bits whose header claims `channels` and `length`, and that holds 1,000 bytes.
fn wav(channels: u16, length: u32) -> Vec<u8> {
    let [count, block] = [channels, channels.wrapping_mul(2)].map(u16::to_le_bytes);
    let [whole, rate, length] = [length + 36, 48_000, length].map(u32::to_le_bytes);
    let format: [&[u8]; 6] = [b"WAVEfmt \x10\0\0\0\x01\0", &count, &rate, &rate, &block, b"\x10\0"];
    [b"RIFF", &whole[..], &format.concat(), b"data", &length, &[0; 1000]].concat()
}

#[test]
fn a_wav_s_header_is_not_trusted() {
    let render = "render s.scene.json --out a.wav --until 0.02";
    assert_says(&cueing(wav(1, 4_000_000_000)), render, 0, "its header promises");
    assert_says(&cueing(wav(u16::MAX, 1000)), render, 0, "more than 26 channels");
}

/// A FLAC file of silence, in blocks of 32,768 samples that take 13 bytes each.
fn silent_flac(blocks: u32) -> Vec<u8> {
    fn crc(bytes: &[u8], polynomial: u16) -> [u8; 2] {
        let shift = |crc: u16, _| (crc << 1) ^ if crc >> 15 == 1 { polynomial } else { 0 };
        let add = |crc: u16, &byte: &u8| (0..8).fold(crc ^ (u16::from(byte) << 8), shift);
        bytes.iter().fold(0, add).to_be_bytes()
    }
    let mono_16_bits = (48_000 << 44) | (15 << 36) | (u64::from(blocks) << 15);
    let head = b"fLaC\x80\0\0\x22\x80\0\x80\0\0\0\0\0\0\0";
    let mut file = [&head[..], &mono_16_bits.to_be_bytes(), &[0; 16]].concat();
    for number in 0..blocks {
        let number = char::from_u32(number).unwrap().to_string();
        let mut block = [b"\xff\xf8\xfa\x08", number.as_bytes()].concat();
        block.extend([crc(&block, 0x0700)[0], 0, 0, 0]);
        block.extend(crc(&block, 0x8005));
        file.extend(block);
    }
    file
}

#[test]
fn a_small_sound_that_lasts_for_hours_plays_in_little_memory_up_to_the_limit() {
    let render = "render s.scene.json --out a.wav --until 0.02";
    let run = run_capped(&cueing(silent_flac(8000)), render);
    assert_eq!((run.status, &*run.stderr), (Some(0), ""));
    assert_says(&cueing(silent_flac(9000)), render, 0, "limit of 2^28 samples");
}

#[test]
fn too_large_a_picture_is_refused() {
    let render = "render s.scene.json --out a.png --size 100000x100000";
    assert_says(&stage(&json!({}), json!({})), render, 2, "from 1 to 16384");
}
