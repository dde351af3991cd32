//! One number for each of sixteen joints, and the vector kernels that work on such rows.
//!
//! No kernel fuses a multiply with an add, so every instruction set gives the same bits.

use std::ops::{Deref, DerefMut};

use fearless_simd::prelude::*;

use crate::transform::rotation::Pace;

pub(super) const WIDTH: usize = 16;

/// One cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
pub(super) struct Row([f32; WIDTH]);

impl Deref for Row {
    type Target = [f32; WIDTH];

    #[inline(always)]
    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl DerefMut for Row {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.0
    }
}

/// As many lanes of a row as one register holds. Wider vectors would spill on a narrow processor.
#[derive(Clone, Copy)]
pub(super) struct Strip<S> {
    simd: S,
    first: usize,
}

/// Three or four rows' worth of a strip.
type Triple<S> = [<S as Simd>::f32s; 3];
pub(super) type Rotations<S> = [<S as Simd>::f32s; 4];

impl<S: Simd> Strip<S> {
    const LANES: usize = <S::f32s as SimdBase<S>>::LEN;
    /// How many make a row.
    pub const COUNT: usize = WIDTH / Self::LANES;

    #[inline(always)]
    pub fn new(simd: S, index: usize) -> Self {
        Self { simd, first: index * Self::LANES }
    }

    #[inline(always)]
    pub fn splat(self, number: f32) -> S::f32s {
        number.simd_into(self.simd)
    }

    #[inline(always)]
    pub fn load(self, row: &Row) -> S::f32s {
        S::f32s::from_slice(self.simd, &row[self.first..][..Self::LANES])
    }

    #[inline(always)]
    pub fn store(self, numbers: S::f32s, row: &mut Row) {
        numbers.store_slice(&mut row[self.first..][..Self::LANES]);
    }

    #[inline(always)]
    pub fn load_rotations(self, rows: &[Row]) -> Rotations<S> {
        [self.load(&rows[0]), self.load(&rows[1]), self.load(&rows[2]), self.load(&rows[3])]
    }

    #[inline(always)]
    pub fn store_all<const N: usize>(self, numbers: [S::f32s; N], rows: &mut [Row]) {
        for row in 0..N {
            self.store(numbers[row], &mut rows[row]);
        }
    }

    /// Takes from `other` the lanes whose bits are set.
    #[inline(always)]
    pub fn take_lanes(self, bits: u16, other: &Row, row: &mut Row) {
        let within = S::mask32s::from_bitmask(self.simd, u64::from(bits >> self.first));
        self.store(within.select(self.load(other), self.load(row)), row);
    }

    /// Linear interpolation of three rows.
    #[inline(always)]
    pub fn mix(self, from: &[Row], to: &[Row], weight: f32) -> Triple<S> {
        let mut mixed = [self.splat(0.0); 3];
        for row in 0..3 {
            let from = self.load(&from[row]);
            mixed[row] = from + (self.load(&to[row]) - from) * weight;
        }
        mixed
    }

    /// Spherical interpolation, along the shorter arcs.
    #[inline(always)]
    pub fn turn(self, from: Rotations<S>, to: Rotations<S>, weight: f32) -> Rotations<S> {
        let splat = |number: f32| self.splat(number);
        let ([ax, ay, az, aw], [bx, by, bz, bw]) = (from, to);
        let cosine = (ax * bx + ay * by) + (az * bz + aw * bw);
        let along = Pace::new(cosine.abs(), splat).along_chord(splat(weight), splat);
        let (keep, take) = (splat(1.0) - along, along * splat(1.0).copysign(cosine));
        let (x, y, z, w) = (
            ax * keep + bx * take,
            ay * keep + by * take,
            az * keep + bz * take,
            aw * keep + bw * take,
        );
        let shrink = splat(1.0) / ((x * x + y * y) + (z * z + w * w)).sqrt();
        [x * shrink, y * shrink, z * shrink, w * shrink]
    }

    /// The products of quaternions.
    #[inline(always)]
    pub fn compose(self, one: Rotations<S>, other: Rotations<S>) -> Rotations<S> {
        let ([ax, ay, az, aw], [bx, by, bz, bw]) = (one, other);
        [
            aw * bx + ax * bw + ay * bz - az * by,
            aw * by - ax * bz + ay * bw + az * bx,
            aw * bz + ax * by - ay * bx + az * bw,
            aw * bw - ax * bx - ay * by - az * bz,
        ]
    }

    /// The three columns of each rotation and scale.
    #[inline(always)]
    pub fn scaled_axes(self, rotation: &[Row], scale: &[Row]) -> [S::f32s; 9] {
        let [x, y, z, w] = self.load_rotations(rotation);
        let (sx, sy, sz) = (self.load(&scale[0]), self.load(&scale[1]), self.load(&scale[2]));
        let one = self.splat(1.0);
        let (x2, y2, z2) = (x + x, y + y, z + z);
        let (xx, yy, zz, xy, xz, yz) = (x * x2, y * y2, z * z2, x * y2, x * z2, y * z2);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        [
            (one - (yy + zz)) * sx,
            (xy + wz) * sx,
            (xz - wy) * sx,
            (xy - wz) * sy,
            (one - (xx + zz)) * sy,
            (yz + wx) * sy,
            (xz + wy) * sz,
            (yz - wx) * sz,
            (one - (xx + yy)) * sz,
        ]
    }
}
