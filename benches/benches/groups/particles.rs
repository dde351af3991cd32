//! One step of an emitter at its full count of live particles, and working out every one of them.

use criterion::{Criterion, Throughput};
use cueline_benches::checks::ensure;
use cueline_benches::step_length;
use cueline_engine::glam::Vec3;
use cueline_engine::particles::{Emitter, EmitterSettings, EmitterShape, OverLife, Particles};
use cueline_engine::{App, Diagnostic, Stage, Transform};

use crate::lazy::{bench, sizes};

/// Uses every setting that costs time.
fn fountain(live: usize) -> EmitterSettings {
    let mut settings = EmitterSettings::default();
    settings.lifetime = 2.0;
    settings.rate = live as f32 / (settings.lifetime * (1.0 - settings.vary.lifetime / 2.0));
    settings.prewarm = true;
    settings.shape = EmitterShape::Sphere(0.5);
    (settings.gravity, settings.drag, settings.spin) = (Vec3::NEG_Y * 9.8, 0.7, 90.0);
    settings.size_over_life = OverLife::new([(0.0, 0.2), (0.3, 1.0), (1.0, 0.5)]);
    settings
}

/// Gives what takes a step and counts the particles. The emitter sways at `pace`.
fn stepper(live: usize, pace: f64) -> Result<impl FnMut() -> usize, Diagnostic> {
    let (mut app, mut particles, dt) = (App::new(), Particles::default(), step_length());
    let emitter = Emitter::new(fountain(live), app.world().clock());
    let entity = app.world_mut().spawn("Fountain", None, (emitter,));
    app.add_system(Stage::Game, move |world| {
        let x = (world.clock().game_time().as_seconds() * pace).sin() as f32;
        world.get_mut::<Transform>(entity).into_iter().for_each(|at| at.position.x = x);
    });
    let mut step = move || {
        app.step_simulation(dt);
        particles.gather(app.world());
        particles.all().len()
    };
    // Lifetimes vary at random, so the count does too.
    let leeway = 2 * live.isqrt();
    ensure(step().abs_diff(live) <= leeway, "the fountain is not the size it claims")?;
    Ok(step)
}

pub fn group(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("particles");
    for (name, pace) in [("standing", 0.0), ("moving", 1.0)] {
        for live in sizes(1_000) {
            group.throughput(Throughput::Elements(live as u64));
            let set_up = || stepper(live, pace);
            bench(&mut group, (name, live), set_up, |timer, step| timer.iter(&mut *step));
        }
    }
    group.finish();
}
