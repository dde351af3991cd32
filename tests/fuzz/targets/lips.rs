//! Rhubarb's mouth cues, beside a voice.
#![no_main]

use cueline_engine::audio::Sound;
use cueline_engine::{World, seconds};
use cueline_fuzz::target;

target!(run);

fn run(head: &[u8], times: &[u8]) -> Option<()> {
    let mut world = World::new();
    world.assets_mut().add_file("a.ogg", &include_bytes!("../../../assets/sounds/step.ogg")[..]);
    world.assets_mut().add_file("a.json", head.to_vec());
    let voice = world.load::<Sound>("a.ogg").unwrap();
    let voice = world.assets().get(&voice)?;
    times.iter().for_each(|&time| _ = voice.mouth(seconds(f64::from(time) / 100.0 - 0.1)));
    Some(())
}
