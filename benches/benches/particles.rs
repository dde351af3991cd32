//! One step of an emitter with 100,000 live particles, and working out every one of them.

use criterion::{Criterion, Throughput};
use cueline_engine::glam::Vec3;
use cueline_engine::particles::{Emitter, EmitterSettings, EmitterShape, OverLife, Particles};
use cueline_engine::time::FrameRate;
use cueline_engine::{App, Stage, Transform};

const LIVE: u32 = 100_000;

/// Uses every setting that costs time.
fn fountain() -> EmitterSettings {
    let mut settings = EmitterSettings::default();
    settings.lifetime = 2.0;
    settings.rate = LIVE as f32 / (settings.lifetime * (1.0 - settings.vary.lifetime / 2.0));
    settings.prewarm = true;
    settings.shape = EmitterShape::Sphere(0.5);
    (settings.gravity, settings.drag, settings.spin) = (Vec3::NEG_Y * 9.8, 0.7, 90.0);
    settings.size_over_life = OverLife::new([(0.0, 0.2), (0.3, 1.0), (1.0, 0.5)]);
    settings
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    let mut group = criterion.benchmark_group("particles");
    group.throughput(Throughput::Elements(LIVE.into()));
    for (name, pace) in [("standing", 0.0), ("moving", 1.0)] {
        let (mut app, mut particles) = (App::new(), Particles::default());
        let emitter = Emitter::new(fountain(), app.world().clock());
        let entity = app.world_mut().spawn("Fountain", None, (emitter,));
        app.add_system(Stage::Game, move |world| {
            let x = (world.clock().game_time().as_seconds() * pace).sin() as f32;
            world.get_mut::<Transform>(entity).into_iter().for_each(|at| at.position.x = x);
        });
        let mut step = || {
            app.step_simulation(FrameRate::SIXTY.frame_start(1));
            particles.gather(app.world());
            particles.all().len()
        };
        assert!(step().abs_diff(LIVE as usize) < 1000, "the workload is not the size it claims");
        group.bench_function(name, |timer| timer.iter(&mut step));
    }
    group.finish();
    criterion.final_summary();
}
