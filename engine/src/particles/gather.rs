//! Collecting every emitter's particles for one picture, within a budget.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec3};
use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::births::Births;
use super::{Emitter, placing};
use crate::World;

/// A live particle, in the world's space.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[non_exhaustive]
pub struct Particle {
    /// Its middle.
    pub position: Vec3,
    /// Its width in metres.
    pub size: f32,
    /// In metres a second.
    pub velocity: Vec3,
    /// How far it has turned, in radians.
    pub angle: f32,
    /// In sRGB with straight alpha, before the emitter's `glow`.
    pub color: [f32; 4],
    /// How much of its life has passed, from 0 up to 1.
    pub progress: f32,
    /// A random number of its own, from 0 up to 1.
    pub variant: f32,
}

/// A resource: the most particles that are worked out at once, over all emitters. 250,000 by
/// default. Beyond it every emitter is thinned by the same share.
///
/// A particle counts for its emitter's whole `lifetime`, even if it dies sooner.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ParticleBudget(pub u32);

impl Default for ParticleBudget {
    fn default() -> Self {
        Self(250_000)
    }
}

/// The live particles of a world at one instant. Keep one and [`gather`](Self::gather) into it
/// each frame: once it has grown to fit, that allocates nothing.
#[derive(Debug, Default)]
pub struct Particles {
    /// Never shrinks, so that a frame need not initialise it before writing.
    particles: Vec<Particle>,
    len: usize,
    emitters: Vec<(Entity, Range<usize>)>,
    dropped: u64,
}

impl Particles {
    /// Works out the particles of every emitter whose entity is enabled.
    pub fn gather(&mut self, world: &World) {
        self.gather_placed(world, |it| world.is_enabled(it), |it| world.world_transform(it));
    }

    /// The same for a picture in which entities may be switched and placed otherwise.
    pub(crate) fn gather_placed(
        &mut self,
        world: &World,
        is_enabled: impl Fn(Entity) -> bool,
        place: impl Fn(Entity) -> Affine3A,
    ) {
        let budget = world.resource::<ParticleBudget>().copied().unwrap_or_default().0;
        let mut wanted = 0.0;
        self.len = 0;
        self.emitters.clear();
        for (entity, emitter) in &mut world.ecs.query::<(Entity, &Emitter)>() {
            if is_enabled(entity) {
                wanted += Births::new(emitter, world.clock()).count();
                self.emitters.push((entity, 0..0));
            }
        }
        self.emitters.sort_unstable_by_key(|(entity, _)| (world.spawn_order(*entity), *entity));
        let share = if wanted > budget.into() { f64::from(budget) / wanted } else { 1.0 };
        self.dropped = (wanted * (1.0 - share)).round() as u64;
        for (entity, range) in &mut self.emitters {
            let Some(emitter) = world.get::<Emitter>(*entity) else { continue };
            let (births, place) = (Births::new(&emitter, world.clock()), place(*entity));
            let end =
                placing::write(&emitter, &births, share, place, &mut self.particles, self.len);
            // Thinning rounds, and may leave a few too many.
            let kept = end.min(budget as usize);
            self.dropped += (end - kept) as u64;
            (*range, self.len) = (self.len..kept, kept);
        }
        self.emitters.retain(|(_, range)| !range.is_empty());
    }

    /// All of them, emitter by emitter.
    pub fn all(&self) -> &[Particle] {
        &self.particles[..self.len]
    }

    /// Each entity that has any, in the order that they were spawned, with its particles.
    pub fn by_emitter(&self) -> impl Iterator<Item = (Entity, &[Particle])> {
        self.emitters.iter().map(|(entity, range)| (*entity, &self.particles[range.clone()]))
    }

    /// How many the [`ParticleBudget`] left out.
    pub fn dropped(&self) -> u64 {
        self.dropped
    }
}
