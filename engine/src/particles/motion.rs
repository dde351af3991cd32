//! From a particle's id and age to its place, size and colour, sixteen at a time.
//!
//! Nothing here fuses a multiply with an add or calls the system's maths library, so every
//! instruction set gives the same bits.

use std::f32::consts::{PI, TAU};

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};
use glam::{Vec3, Vec4};

use super::births::GOLDEN;
use super::{EmitterSettings, EmitterShape};

pub(super) const WIDTH: usize = 16;

/// One number for each particle of a block.
pub(super) type Row = [f32; WIDTH];

/// Sixteen particles, as seen from the place where the emitter was at each one's birth.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Block {
    /// Without gravity, which acts along the world's axes.
    pub position: [Row; 3],
    pub velocity: [Row; 3],
    /// What gravity is multiplied by to give its part of the position, and of the velocity.
    pub fallen: Row,
    pub falling: Row,
    pub size: Row,
    pub angle: Row,
    pub color: [Row; 4],
    /// From 0 at birth. At 1 it is dead.
    pub progress: Row,
    pub variant: Row,
}

/// An emitter's settings, with what all its particles share worked out.
pub(super) struct Motion<'a> {
    settings: &'a EmitterSettings,
    /// The velocity, and two vectors as long that lie across it.
    cone: [Vec3; 3],
    tint: Vec4,
    lifetime: f32,
}

impl<'a> Motion<'a> {
    pub fn new(settings: &'a EmitterSettings) -> Self {
        let (along, speed) = (settings.velocity.normalize_or(Vec3::Y), settings.velocity.length());
        let (one, other) = along.any_orthonormal_pair();
        let cone = [settings.velocity, one * speed, other * speed];
        let tint = settings.color.srgba() * Vec3::ONE.extend(settings.opacity);
        Self { settings, cone, tint, lifetime: settings.longest_life() }
    }

    #[inline(always)]
    pub fn solve<S: Simd>(&self, simd: S, ids: &[u32; WIDTH], ages: &Row, out: &mut Block) {
        let (settings, vary) = (self.settings, self.settings.vary);
        let (one, age) = (f32x16::splat(simd, 1.0), f32x16::load_array_ref(simd, ages));
        let mut dice = Dice::new(u32x16::load_array_ref(simd, ids));
        let ([life, pace], [bulk, variant]) = (dice.roll(), dice.roll());

        let progress = age / ((one - life * vary.lifetime) * self.lifetime);
        out.progress = progress.to_array();
        out.variant = variant.to_array();
        out.size = (self.size(simd, progress) * (one - bulk * vary.size)).to_array();
        self.color(simd, progress, &mut out.color);

        let [facing, turning] = dice.roll();
        let start = facing * if settings.spin == 0.0 { 0.0 } else { TAU };
        out.angle = (start + (turning * 2.0 - 1.0) * age * settings.spin.to_radians()).to_array();

        let [kept, reach, fallen] = slowing(simd, age, settings.drag.max(0.0));
        (out.fallen, out.falling) = (fallen.to_array(), reach.to_array());

        let [tilt, around] = dice.roll();
        let widest = sine(f32x16::splat(simd, settings.spread / 720.0));
        let along = one - tilt * widest * widest * 2.0;
        let across = (one - along * along).max(0.0).sqrt();
        let (left, up) = (across * sine(around + 0.25), across * sine(around));
        let (origin, away) = self.birthplace(simd, &mut dice);
        let pace = one - pace * vary.speed;
        for axis in 0..3 {
            let (ahead, beside, above) =
                (self.cone[0][axis], self.cone[1][axis], self.cone[2][axis]);
            let thrown = along * ahead + left * beside + up * above;
            let velocity = (thrown + away[axis] * settings.outward) * pace;
            out.position[axis] = (origin[axis] + velocity * reach).to_array();
            out.velocity[axis] = (velocity * kept).to_array();
        }
    }

    /// A point of the shape, and the direction from its middle to there.
    #[inline(always)]
    fn birthplace<S: Simd>(&self, simd: S, dice: &mut Dice<S>) -> ([f32x16<S>; 3], [f32x16<S>; 3]) {
        let (zero, one) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0));
        let ([a, b], [c, d]) = (dice.roll(), dice.roll());
        let (distance, height) = match self.settings.shape {
            EmitterShape::Box(size) => {
                let (x, y, z) = ((a - 0.5) * size.x, (b - 0.5) * size.y, (c - 0.5) * size.z);
                let shrink = one / (x * x + y * y + z * z).sqrt().max(1e-9);
                return ([x, y, z], [x * shrink, y * shrink, z * shrink]);
            }
            EmitterShape::Point => (zero, b * 2.0 - 1.0),
            // The greatest of three even draws is spread as the cube root of one is.
            EmitterShape::Sphere(radius) => (c.max(d).max(dice.roll()[0]) * radius, b * 2.0 - 1.0),
            EmitterShape::Disc(radius) => (c.sqrt() * radius, zero),
            EmitterShape::Ring(radius) => (one * radius, zero),
        };
        let across = (one - height * height).sqrt();
        let (x, z) = (across * sine(a + 0.25), across * sine(a));
        ([x * distance, height * distance, z * distance], [x, height, z])
    }

    #[inline(always)]
    fn size<S: Simd>(&self, simd: S, progress: f32x16<S>) -> f32x16<S> {
        let keys = self.settings.size_over_life.keys();
        let mut size = f32x16::splat(simd, keys.first().map_or(1.0, |key| key.1));
        for [from, to] in keys.array_windows() {
            size += ramp(progress, from.0, to.0) * (to.1 - from.1);
        }
        size * self.settings.size
    }

    #[inline(always)]
    fn color<S: Simd>(&self, simd: S, progress: f32x16<S>, out: &mut [Row; 4]) {
        let keys = self.settings.color_over_life.keys();
        let first = if let Some((_, color)) = keys.first() { color.srgba() } else { Vec4::ONE };
        let mut color = [f32x16::splat(simd, 0.0); 4];
        for [from, to] in keys.array_windows() {
            let (share, change) = (ramp(progress, from.0, to.0), to.1.srgba() - from.1.srgba());
            for channel in 0..4 {
                color[channel] += share * change[channel];
            }
        }
        for channel in 0..4 {
            out[channel] =
                ((color[channel] + first[channel]).max(0.0) * self.tint[channel]).to_array();
        }
    }
}

/// A stream of random numbers for each of sixteen particles.
struct Dice<S: Simd>(u32x16<S>);

impl<S: Simd> Dice<S> {
    #[inline(always)]
    fn new(ids: u32x16<S>) -> Self {
        Self(Self::scramble(ids))
    }

    /// Two numbers from 0 up to 1.
    #[inline(always)]
    fn roll(&mut self) -> [f32x16<S>; 2] {
        self.0 += GOLDEN;
        let bits = Self::scramble(self.0);
        let high: f32x16<S> = (bits >> 16).cast_signed().to_float();
        let low: f32x16<S> = (bits & 0xffff).cast_signed().to_float();
        [high * (1.0 / 65536.0), low * (1.0 / 65536.0)]
    }

    #[inline(always)]
    fn scramble(bits: u32x16<S>) -> u32x16<S> {
        let bits = (bits ^ (bits >> 16)) * 0x7feb_352d;
        let bits = (bits ^ (bits >> 15)) * 0x846c_a68b;
        bits ^ (bits >> 16)
    }
}

/// 0 up to `from`, rising to 1 at `to`.
#[inline(always)]
fn ramp<S: Simd>(progress: f32x16<S>, from: f32, to: f32) -> f32x16<S> {
    ((progress - from) * (1.0 / (to - from).max(1e-6))).max(0.0).min(1.0)
}

/// The sine of an angle in whole turns, to within 0.00001.
#[inline(always)]
fn sine<S: Simd>(turns: f32x16<S>) -> f32x16<S> {
    let near = turns - turns.round_ties_even();
    let x = (near.abs() * TAU).min(-(near.abs() * TAU) + PI).copysign(near);
    let xx = x * x;
    x * ((((xx * (1.0 / 362_880.0) - 1.0 / 5040.0) * xx + 1.0 / 120.0) * xx - 1.0 / 6.0) * xx + 1.0)
}

/// After `age` seconds under `drag`: the share of its speed that a particle keeps, how far each
/// unit of that speed has taken it, and how far each unit of gravity has.
#[inline(always)]
fn slowing<S: Simd>(simd: S, age: f32x16<S>, drag: f32) -> [f32x16<S>; 3] {
    let one = f32x16::splat(simd, 1.0);
    if drag == 0.0 {
        return [one, age, age * age * 0.5];
    }
    let x = age * drag;
    let y = x * 0.25;
    let root = ((((y * (1.0 / 120.0) + 1.0 / 24.0) * y + 1.0 / 6.0) * y + 0.5) * y + 1.0) * y + 1.0;
    let kept = one / ((root * root) * (root * root));
    // The exact forms subtract nearly equal numbers where x is small, so a series serves there.
    let series = (((x * (1.0 / 720.0) - 1.0 / 120.0) * x + 1.0 / 24.0) * x - 1.0 / 6.0) * x + 0.5;
    let inverse = one / x.max(0.5);
    let fallen = x.simd_lt(0.5).select(series, (one - (one - kept) * inverse) * inverse);
    let reach = x.simd_lt(0.5).select(one - x * series, (one - kept) * inverse);
    [kept, reach * age, fallen * age * age]
}
