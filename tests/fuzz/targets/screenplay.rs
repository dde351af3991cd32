//! A screenplay, staged and played. A rewrite after a zero byte is staged over it.
#![no_main]

use cueline_fuzz::{guard, play, split};
use cueline_screenplay::Staging;
use cueline_timeline::testing::Headless;

libfuzzer_sys::fuzz_target!(|input: &[u8]| guard("screenplay", input, || _ = run(input)));

fn run(input: &[u8]) -> Option<()> {
    let ((first, rewrite), folder) = (split(input), tempfile::tempdir().unwrap());
    let (file, out) = (folder.path().join("a.fountain"), folder.path().join("out"));
    for text in [first, rewrite].into_iter().filter(|it| !it.is_empty()) {
        std::fs::write(&file, text).unwrap();
        Staging::previz(&file, &out).run(|_| {}).ok()?.save().unwrap();
        let mut game = Headless::load(out.join("main.scene.json")).expect("what is staged loads");
        play(&mut game, &text[..text.len().min(16)]);
    }
    Some(())
}
