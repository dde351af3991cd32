//! Seeded emitters, whose particles are a function of time.
//!
//! No particle is stored or stepped. An [`Emitter`] keeps only its age, and [`Particles`] works
//! out from that and a seed where each one is. So every step size, scrub and rewind agrees.
//!
//! ```
//! use cueline_engine::particles::{Emitter, EmitterSettings, Particles};
//! use cueline_engine::{App, seconds};
//!
//! let mut settings = EmitterSettings::default();
//! (settings.rate, settings.lifetime, settings.vary.lifetime) = (10.0, 2.0, 0.0);
//!
//! let mut app = App::new();
//! let emitter = Emitter::new(settings, app.world().clock());
//! app.world_mut().spawn("Fountain", None, (emitter,));
//! app.step_simulation(seconds(60.0));
//!
//! let mut particles = Particles::default();
//! particles.gather(app.world());
//! assert_eq!(particles.all().len(), 20);
//! ```

mod births;
mod builtin;
mod emitter;
mod gather;
mod motion;
mod over_life;
mod placing;
mod rate;
mod run;
mod settings;
mod trail;

pub(crate) use builtin::{install, system};
pub use emitter::Emitter;
pub use gather::{Particle, ParticleBudget, Particles};
pub use over_life::OverLife;
pub use rate::RateCurve;
pub use run::Run;
pub(crate) use settings::{BLENDS, GLOW, Grid, SIGNED};
pub use settings::{
    Blend, Burst, EmitterSettings, EmitterShape, Flipbook, MAX_BURST, Space, Variation,
};
