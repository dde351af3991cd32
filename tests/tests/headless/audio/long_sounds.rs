//! Recording a sound that is too long to decode whole.

use super::*;

#[test]
fn it_sounds_the_same_as_if_it_were_decoded_whole_at_any_step_size() {
    let ogg = std::fs::read("../assets/sounds/theme.ogg").unwrap();
    let saw = wav(44_100, 1, (0..900_000).map(|at| (at % 1009) as f32 / 2018.0));
    for bytes in [saw, ogg] {
        let record = |step: f64, is_whole: bool| {
            let mut game = play_bytes(bytes.clone(), r#", "clipIn": 8, "loop": true, "pitch": 3"#);
            let sound = sound_of(&mut game);
            if is_whole {
                sound.decode();
            }
            game.set_step(seconds(step));
            game.at(0.5).stage().seek((sound.length() - seconds(9.0)).divided(3.0));
            game.at(2.5).mix().to_vec()
        };
        let whole = record(0.1, true);
        assert!(record(1.0 / 60.0, false) == whole && record(10.0, false) == whole);
    }
}
