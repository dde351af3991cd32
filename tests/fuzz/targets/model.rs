//! A `.glb` file, whose JSON is the head and whose buffer is the tail: loaded, then animated.
#![no_main]

use cueline_fuzz::{PROPS, play, target};
use cueline_timeline::testing::Headless;

target!(run);

/// Steps, a dump, a snapshot, a seek, reverse, a scrub, a restore and a skip.
const MOVES: &[u8] = &[0, 2, 15, 0, 12, 0, 0, 3, 16, 200, 22, 0, 0, 3, 19, 90, 13, 0, 25, 0, 0, 6];

fn run(json: &[u8], buffer: &[u8]) -> Option<()> {
    let length = |length: usize| (length as u32).to_le_bytes();
    let (whole, first, second) =
        (length(28 + json.len() + buffer.len()), length(json.len()), length(buffer.len()));
    let file = [b"glTF\x02\0\0\0", &whole[..], &first, b"JSON", json, &second, b"BIN\0", buffer];
    let mut game = Headless::new();
    game.add_file(format!("{PROPS}/fuzzed.glb"), file.concat());
    game.spawn_scene(format!("{PROPS}/model.scene.json")).ok()?;
    play(&mut game, MOVES);
    Some(())
}
