use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, Simd, dispatch};
use glam::{Affine3A, Vec3, Vec3A};
use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::births::{Birth, Births};
use super::motion::{Block, Motion, Row, WIDTH};
use super::trail::Retrace;
use super::{Emitter, Space};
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
    particles: Vec<Particle>,
    emitters: Vec<(Entity, Range<usize>)>,
    dropped: u64,
}

impl Particles {
    /// Works out the particles of every emitter whose entity is enabled.
    pub fn gather(&mut self, world: &World) {
        let budget = world.resource::<ParticleBudget>().copied().unwrap_or_default().0;
        let mut wanted = 0.0;
        self.particles.clear();
        self.emitters.clear();
        for (entity, emitter) in &mut world.ecs.query::<(Entity, &Emitter)>() {
            if world.is_enabled(entity) {
                wanted += Births::new(emitter, world.clock()).count();
                self.emitters.push((entity, 0..0));
            }
        }
        self.emitters.sort_unstable_by_key(|(entity, _)| (world.spawn_order(*entity), *entity));
        let share = if wanted > budget.into() { f64::from(budget) / wanted } else { 1.0 };
        self.dropped = (wanted * (1.0 - share)).round() as u64;
        for (entity, range) in &mut self.emitters {
            let Some(emitter) = world.get::<Emitter>(*entity) else { continue };
            let start = self.particles.len();
            let births = Births::new(&emitter, world.clock());
            let place = world.world_transform(*entity);
            let mut batch = Batch::new(&emitter, &births, place, &mut self.particles);
            births.each(share, |birth| batch.push(birth));
            batch.flush();
            // Thinning rounds, and may leave a few too many.
            let kept = self.particles.len().min(budget as usize);
            self.dropped += (self.particles.len() - kept) as u64;
            self.particles.truncate(kept);
            *range = start..kept;
        }
        self.emitters.retain(|(_, range)| !range.is_empty());
    }

    /// All of them, emitter by emitter.
    pub fn all(&self) -> &[Particle] {
        &self.particles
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

const BLOCKS: usize = 8;

/// Collects an emitter's births until there are enough to be worth the vector kernel.
struct Batch<'a> {
    motion: Motion<'a>,
    place: Affine3A,
    trail: Option<Retrace<'a>>,
    /// The entity's scale as one number, for sizes and gravity.
    scale: f32,
    gravity: Vec3A,
    len: usize,
    ids: [[u32; WIDTH]; BLOCKS],
    ages: [Row; BLOCKS],
    weights: [Row; BLOCKS],
    out: &'a mut Vec<Particle>,
}

impl<'a> Batch<'a> {
    fn new(
        emitter: &'a Emitter,
        births: &Births<'a>,
        place: Affine3A,
        out: &'a mut Vec<Particle>,
    ) -> Self {
        let (settings, axes) = (&emitter.settings, place.matrix3);
        let scale = (axes.x_axis.length() + axes.y_axis.length() + axes.z_axis.length()) / 3.0;
        let trail = (settings.space == Space::World).then_some(&births.run.trail);
        Self {
            motion: Motion::new(settings),
            place,
            trail: trail.and_then(|trail| trail.read(births.age, place)),
            scale,
            gravity: Vec3A::from(settings.gravity) * scale,
            len: 0,
            ids: Default::default(),
            ages: Default::default(),
            weights: Default::default(),
            out,
        }
    }

    #[inline(always)]
    fn push(&mut self, birth: Birth) {
        let (block, lane) = (self.len / WIDTH % BLOCKS, self.len % WIDTH);
        self.ids[block][lane] = birth.id;
        self.ages[block][lane] = birth.age;
        self.weights[block][lane] = birth.weight;
        self.len += 1;
        if self.len == WIDTH * BLOCKS {
            self.flush();
        }
    }

    #[inline(never)]
    fn flush(&mut self) {
        dispatch!(Level::new(), simd => self.solve(simd));
        self.len = 0;
    }

    #[inline(always)]
    fn solve<S: Simd>(&mut self, simd: S) {
        let mut block = Block::default();
        for at in 0..self.len.div_ceil(WIDTH) {
            self.motion.solve(simd, &self.ids[at], &self.ages[at], &mut block);
            // A mask, since a branch on whether each particle lives could not be predicted.
            let mut living = (0..WIDTH)
                .fold(0u32, |mask, lane| mask | u32::from(block.progress[lane] < 1.0) << lane)
                & ((1 << (self.len - at * WIDTH).min(WIDTH)) - 1);
            while living != 0 {
                let lane = living.trailing_zeros() as usize % WIDTH;
                living &= living - 1;
                let place = match &mut self.trail {
                    Some(trail) => trail.place(self.ages[at][lane]),
                    None => self.place,
                };
                let turned = |[x, y, z]: &[Row; 3]| {
                    let axes = place.matrix3;
                    axes.x_axis * x[lane] + axes.y_axis * y[lane] + axes.z_axis * z[lane]
                };
                let thrown = place.translation + turned(&block.position);
                let [red, green, blue, alpha] = &block.color;
                self.out.push(Particle {
                    position: (thrown + self.gravity * block.fallen[lane]).into(),
                    size: block.size[lane] * self.scale,
                    velocity: (turned(&block.velocity) + self.gravity * block.falling[lane]).into(),
                    angle: block.angle[lane],
                    color: [
                        red[lane],
                        green[lane],
                        blue[lane],
                        alpha[lane] * self.weights[at][lane],
                    ],
                    progress: block.progress[lane],
                    variant: block.variant[lane],
                });
            }
        }
    }
}
