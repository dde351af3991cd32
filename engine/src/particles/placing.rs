//! From an emitter's births to its particles in the world, sixteen at a time.

use bytemuck::Zeroable;
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use glam::{Affine3A, Mat4, Vec3, Vec4};

use super::births::{Births, Brood, RUN};
use super::motion::{Block, Motion, Row, WIDTH};
use super::trail::Retrace;
use super::{Emitter, Particle, Space};

/// A particle is this many numbers.
const NUMBERS: usize = size_of::<Particle>() / size_of::<f32>();

/// Writes a `share` of an emitter's live particles into `out` from `len` on, and gives their end.
pub(super) fn write(
    emitter: &Emitter,
    births: &Births<'_>,
    share: f64,
    place: Affine3A,
    out: &mut Vec<Particle>,
    len: usize,
) -> usize {
    let (settings, axes) = (&emitter.settings, place.matrix3);
    let scale = (axes.x_axis.length() + axes.y_axis.length() + axes.z_axis.length()) / 3.0;
    let trail = (settings.space == Space::World).then_some(&births.run.trail);
    let mut placer = Placer {
        motion: Motion::new(settings),
        places: place.to_cols_array().map(|number| [number; WIDTH]),
        trail: trail.and_then(|trail| trail.read(births.age, place)),
        scale,
        gravity: settings.gravity * scale,
        out,
        len,
    };
    births.each(share, &mut |brood| dispatch!(Level::new(), simd => placer.take(simd, brood)));
    placer.len
}

// Each row of `places` fills one cache line.
#[repr(C, align(64))]
struct Placer<'a> {
    /// The emitter's matrix at each of sixteen births, column by column.
    places: [Row; 12],
    motion: Motion<'a>,
    trail: Option<Retrace<'a>>,
    /// The entity's scale as one number, for sizes and gravity.
    scale: f32,
    gravity: Vec3,
    out: &'a mut Vec<Particle>,
    len: usize,
}

impl Placer<'_> {
    #[inline(always)]
    fn take<S: Simd>(&mut self, simd: S, brood: &Brood) {
        // One more, since a particle is written before it is known whether to keep it.
        if self.out.len() <= self.len + RUN {
            self.out.resize(self.len + RUN + 1, Particle::zeroed());
        }
        let (ages, weights) =
            (brood.ages.as_chunks::<WIDTH>().0, brood.weights.as_chunks::<WIDTH>().0);
        let mut block = Block::default();
        for (at, ids) in
            brood.ids.as_chunks::<WIDTH>().0.iter().enumerate().take(brood.len.div_ceil(WIDTH))
        {
            self.motion.solve(simd, ids, &ages[at], &mut block);
            if let Some(trail) = &mut self.trail {
                trail.places(simd, &ages[at], &mut self.places);
            }
            let rows = self.in_world(simd, &block, &weights[at]);
            let is_born = |lane: usize| (weights[at][lane] > 0.0) & (at * WIDTH + lane < brood.len);
            self.keep(
                &rows,
                std::array::from_fn(|lane| is_born(lane) & (block.progress[lane] < 1.0)),
            );
        }
    }

    /// A row for each number of a [`Particle`].
    #[inline(always)]
    fn in_world<S: Simd>(&self, simd: S, block: &Block, weights: &Row) -> [Row; NUMBERS] {
        let mut rows = [Row::default(); NUMBERS];
        for axis in 0..3 {
            let (position, velocity) = (
                self.turned(simd, &block.position, axis),
                self.turned(simd, &block.velocity, axis),
            );
            let thrown = load(simd, &self.places[9 + axis]) + position;
            rows[axis] = (thrown + load(simd, &block.fallen) * self.gravity[axis]).to_array();
            rows[4 + axis] =
                (velocity + load(simd, &block.falling) * self.gravity[axis]).to_array();
            rows[8 + axis] = block.color[axis];
        }
        rows[3] = (load(simd, &block.size) * self.scale).to_array();
        rows[11] = (load(simd, &block.color[3]) * load(simd, weights)).to_array();
        (rows[7], rows[12], rows[13]) = (block.angle, block.progress, block.variant);
        rows
    }

    #[inline(always)]
    fn turned<S: Simd>(&self, simd: S, [x, y, z]: &[Row; 3], axis: usize) -> f32x16<S> {
        let places = &self.places;
        load(simd, &places[axis]) * load(simd, x)
            + load(simd, &places[3 + axis]) * load(simd, y)
            + load(simd, &places[6 + axis]) * load(simd, z)
    }

    /// Turns rows into particles, four numbers by four. It has no branch on which of them live,
    /// since that could not be predicted.
    #[inline(always)]
    fn keep(&mut self, rows: &[Row; NUMBERS], lives: [bool; WIDTH]) {
        let out: &mut [[f32; NUMBERS]] =
            bytemuck::cast_slice_mut(&mut self.out[self.len..][..=WIDTH]);
        let mut kept = 0;
        for group in (0..WIDTH).step_by(4) {
            let mut slots = [0; 4];
            for lane in 0..4 {
                (slots[lane], kept) = (kept, kept + usize::from(lives[group + lane]));
            }
            for first in [0, 4, 8, NUMBERS - 4] {
                let row = |at: usize| Vec4::from_slice(&rows[first + at][group..]);
                let turned = Mat4::from_cols(row(0), row(1), row(2), row(3)).transpose();
                for (lane, slot) in slots.into_iter().enumerate() {
                    turned.col(lane).write_to_slice(&mut out[slot][first..]);
                }
            }
        }
        self.len += kept;
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, row: &Row) -> f32x16<S> {
    f32x16::load_array_ref(simd, row)
}
