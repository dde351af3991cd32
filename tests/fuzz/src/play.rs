//! Plays a world that has loaded.

use cueline_engine::audio::Recorder;
use cueline_engine::particles::Particles;
use cueline_engine::snapshot::Snapshot;
use cueline_engine::{Entity, World, seconds};
use cueline_timeline::Sequencing;
use cueline_timeline::testing::{Headless, state};

const MOST_MOVES: usize = 48;
// The last of each list is slow to play, and so is seldom picked.
const STEPS: [f64; 9] = [1.0 / 60.0, 0.25, 0.5, 1.0, 1e-9, 0.1, 2.0, 0.7, 600.0];
const SPEEDS: [f64; 9] = [-1.0, 1.0, -3.0, 0.0, 0.3, 7.0, 1e-6, -1.0, -1e6];

/// Makes a move for every two bytes of `moves`: the first says which, and the second how far.
/// The sound is mixed too, if their count is a multiple of 8.
///
/// # Panics
/// If the world's own snapshot is refused, or the mix holds what is not a number.
pub fn play(game: &mut Headless, moves: &[u8]) {
    let mut recorder = moves.len().is_multiple_of(8).then(|| Recorder::new(game.world()));
    let (mut saved, mut particles) = (None, Particles::default());
    for &[kind, amount] in moves.as_chunks().0.iter().take(MOST_MOVES) {
        let world = game.world_mut();
        match kind % 32 {
            0..12 => {
                // Mixing takes as long as the step is.
                let longest = if recorder.is_some() { 0.05 } else { f64::MAX };
                let step = seconds(pick(STEPS, amount).min(longest));
                game.set_step(step);
                game.run_for(step);
                if let Some(recorder) = &mut recorder {
                    recorder.update(game.world());
                    let samples = recorder.take_samples();
                    assert!(samples.as_flattened().iter().all(|sample| sample.is_finite()));
                }
            }
            12 => saved = stored_snapshot(world),
            13 => saved.iter().for_each(|saved| world.restore(saved).unwrap()),
            14 => particles.gather(world),
            15 => _ = state(world),
            order => {
                let is_director = |entity: &Entity| world.director_status(*entity).is_some();
                let directors: Vec<_> = world.entities().filter(is_director).take(8).collect();
                if let Some(&entity) = directors.iter().cycle().nth((kind / 32).into()) {
                    command(world, entity, order, amount);
                }
            }
        }
    }
    particles.gather(game.world());
    game.journal().lines();
    game.world().diagnostics().iter().for_each(|fault| _ = fault.to_string());
}

fn pick(list: [f64; 9], amount: u8) -> f64 {
    list[if amount == u8::MAX { 8 } else { usize::from(amount % 8) }]
}

/// None can be taken of a number that has grown infinite.
fn stored_snapshot(world: &mut World) -> Option<Snapshot> {
    let stored = serde_json::to_value(world.snapshot().ok()?).unwrap();
    Some(serde_json::from_value(stored).unwrap())
}

fn command(world: &mut World, entity: Entity, order: u8, amount: u8) {
    let Some(mut director) = world.director(entity) else { return };
    let Some(status) = director.status() else { return };
    // From a little before the start to a little past the end.
    let time = status.timeline.duration().scaled((f64::from(amount) - 8.0) / 240.0);
    match order {
        16..19 => director.seek(time),
        19..22 => director.scrub(time),
        22..25 => director.set_speed(pick(SPEEDS, amount)),
        25 => director.skip(),
        26 => director.play(),
        27 => director.pause(),
        28 => director.stop(),
        29 => director.restart(),
        30 => director.advance(time),
        _ => {
            let option = status.options.iter().cycle().nth(amount.into());
            director.release(None, option.map(|option| option.value.clone()))
        }
    };
}
