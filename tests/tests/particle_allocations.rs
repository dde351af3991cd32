//! In a program of its own, since counting allocations replaces the allocator.
#![cfg(test)]

use cueline_engine::particles::{Emitter, EmitterSettings, Particles};
use cueline_engine::{App, seconds};

#[test]
fn stepping_a_hundred_thousand_particles_allocates_nothing() {
    let mut settings = EmitterSettings::default();
    (settings.rate, settings.lifetime, settings.prewarm) = (50_000.0, 2.0, true);
    settings.vary.lifetime = 0.0;
    let (mut app, mut particles) = (App::new(), Particles::default());
    let emitter = Emitter::new(settings, app.world().clock());
    app.world_mut().spawn("Fountain", None, (emitter,));
    let mut count_allocations = || {
        let counted = allocation_counter::measure(|| {
            for _ in 0..3 {
                app.step_simulation(seconds(1.0 / 60.0));
                particles.gather(app.world());
            }
        });
        assert!(particles.all().len().abs_diff(100_000) < 100);
        counted.count_total
    };
    assert!(count_allocations() > 0, "the first steps have to grow the array");
    assert_eq!(count_allocations(), 0);
}
