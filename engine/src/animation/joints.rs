//! Local transforms in blocks of eight joints, and the vector kernels that work on them.
//!
//! No kernel fuses a multiply with an add, so every instruction set gives the same bits.

use std::ops::Range;

use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{Affine3A, Mat3A, Vec3A};

use super::JointMask;
use super::model::Node;
use super::rotation::Pace;
use crate::Transform;

pub(super) const WIDTH: usize = 8;

/// One number for each joint of a block.
pub(super) type Row = [f32; WIDTH];

/// The translation, rotation and scale of eight joints.
pub(super) type Block = [Row; 10];

/// One of the three parts of a joint's transform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    Translation,
    Rotation,
    Scale,
}

impl Part {
    /// Its rows in a [`Block`].
    #[inline(always)]
    pub const fn rows(self) -> Range<usize> {
        match self {
            Self::Translation => 0..3,
            Self::Rotation => 3..7,
            Self::Scale => 7..10,
        }
    }
}

/// The local transform of every joint of a model, and its morph weights.
#[derive(Debug, Default)]
pub(super) struct Joints {
    pub blocks: Vec<Block>,
    pub morphs: Vec<f32>,
}

impl Joints {
    pub fn new(transforms: &[Transform], morphs: Vec<f32>) -> Self {
        let mut joints =
            Self { blocks: vec![Block::default(); transforms.len().div_ceil(WIDTH)], morphs };
        // The spare lanes of the last block must hold rotations too, or normalising them gives NaN.
        for joint in 0..joints.blocks.len() * WIDTH {
            let transform = transforms.get(joint).unwrap_or(&Transform::IDENTITY);
            joints.set(joint, Part::Translation, &transform.position.to_array());
            joints.set(joint, Part::Rotation, &transform.rotation.to_array());
            joints.set(joint, Part::Scale, &transform.scale.to_array());
        }
        joints
    }

    pub fn set(&mut self, joint: usize, part: Part, numbers: &[f32]) {
        let rows = &mut self.blocks[joint / WIDTH][part.rows()];
        rows.iter_mut().zip(numbers).for_each(|(row, number)| row[joint % WIDTH] = *number);
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.blocks.clone_from(&other.blocks);
        self.morphs.clone_from(&other.morphs);
    }

    /// Moves toward `other` by `weight`.
    #[inline(always)]
    pub fn blend<S: Simd>(&mut self, simd: S, other: &Self, weight: f32) {
        for (block, other) in self.blocks.iter_mut().zip(&other.blocks) {
            let from = *block;
            blend_block(simd, &from, other, weight, block);
        }
        self.morphs
            .iter_mut()
            .zip(&other.morphs)
            .for_each(|(from, to)| *from += (to - *from) * weight);
    }

    /// Lays `layer` over the joints that `mask` has. With `first`, it adds the change from that
    /// to `layer` instead.
    #[inline(always)]
    pub fn overlay<S: Simd>(
        &mut self,
        simd: S,
        (layer, first): (&Self, Option<&Self>),
        weight: f32,
        mask: Option<&JointMask>,
        nodes: &[Node],
    ) {
        for (index, (block, to)) in self.blocks.iter_mut().zip(&layer.blocks).enumerate() {
            let bits = mask.map_or(u8::MAX, |mask| mask.block(index));
            if bits == 0 {
                continue;
            }
            let mut moved = *block;
            match first {
                Some(first) => add_change(simd, &first.blocks[index], to, weight, &mut moved),
                None => blend_block(simd, block, to, weight, &mut moved),
            }
            let lanes: Row = std::array::from_fn(|lane| f32::from(bits >> lane & 1));
            let within = load(simd, &lanes).simd_gt(f32x8::splat(simd, 0.0));
            for (row, moved) in block.iter_mut().zip(&moved) {
                *row = within.select(load(simd, moved), load(simd, row)).to_array();
            }
        }
        if self.morphs.is_empty() {
            return;
        }
        let nodes = nodes.iter().filter(|node| mask.is_none_or(|mask| mask.has(node.joint)));
        for morph in nodes.flat_map(|node| node.morphs.clone()) {
            let from = first.map_or(self.morphs[morph], |first| first.morphs[morph]);
            self.morphs[morph] += (layer.morphs[morph] - from) * weight;
        }
    }

    /// Writes each joint's matrix in model space. A parent comes before its children.
    #[inline(always)]
    pub fn to_model_space<S: Simd>(
        &self,
        simd: S,
        parents: &[Option<u32>],
        matrices: &mut [Affine3A],
    ) {
        for (index, (block, parents)) in self.blocks.iter().zip(parents.chunks(WIDTH)).enumerate() {
            let axes = scaled_axes(simd, block);
            for (lane, parent) in parents.iter().enumerate() {
                let column = |rows: &[Row]| Vec3A::new(rows[0][lane], rows[1][lane], rows[2][lane]);
                let local = Affine3A {
                    matrix3: Mat3A::from_cols(
                        column(&axes[0..3]),
                        column(&axes[3..6]),
                        column(&axes[6..9]),
                    ),
                    translation: column(&block[0..3]),
                };
                matrices[index * WIDTH + lane] =
                    parent.map_or(local, |parent| matrices[parent as usize] * local);
            }
        }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, row: &Row) -> f32x8<S> {
    f32x8::load_array_ref(simd, row)
}

#[inline(always)]
fn blend_block<S: Simd>(simd: S, from: &Block, to: &Block, weight: f32, out: &mut Block) {
    mix::<S, 3>(simd, &from[0..3], &to[0..3], weight, &mut out[0..3]);
    turn(simd, &from[3..7], &to[3..7], weight, &mut out[3..7]);
    mix::<S, 3>(simd, &from[7..10], &to[7..10], weight, &mut out[7..10]);
}

/// Adds `weight` of the change from `first` to `now`. The turn is made in each joint's own space.
#[inline(always)]
fn add_change<S: Simd>(simd: S, first: &Block, now: &Block, weight: f32, sum: &mut Block) {
    const NO_TURN: [Row; 4] = [[0.0; WIDTH], [0.0; WIDTH], [0.0; WIDTH], [1.0; WIDTH]];
    for row in Part::Translation.rows().chain(Part::Scale.rows()) {
        let change = load(simd, &now[row]) - load(simd, &first[row]);
        sum[row] = (load(simd, &sum[row]) + change * weight).to_array();
    }
    // Negating w alone gives the inverse, since a quaternion and its negation are one rotation.
    let inverse = [first[3], first[4], first[5], first[6].map(|w| -w)];
    let mut share = NO_TURN;
    turn(simd, &NO_TURN, &compose(simd, &inverse, &now[3..7]), weight, &mut share);
    let turned = compose(simd, &sum[3..7], &share);
    sum[3..7].copy_from_slice(&turned);
}

/// The products of four rows of quaternions.
#[inline(always)]
fn compose<S: Simd>(simd: S, a: &[Row], b: &[Row]) -> [Row; 4] {
    let (ax, ay, az, aw) =
        (load(simd, &a[0]), load(simd, &a[1]), load(simd, &a[2]), load(simd, &a[3]));
    let (bx, by, bz, bw) =
        (load(simd, &b[0]), load(simd, &b[1]), load(simd, &b[2]), load(simd, &b[3]));
    [
        (aw * bx + ax * bw + ay * bz - az * by).to_array(),
        (aw * by - ax * bz + ay * bw + az * bx).to_array(),
        (aw * bz + ax * by - ay * bx + az * bw).to_array(),
        (aw * bw - ax * bx - ay * by - az * bz).to_array(),
    ]
}

/// Linear interpolation of `N` rows.
#[inline(always)]
pub(super) fn mix<S: Simd, const N: usize>(
    simd: S,
    from: &[Row],
    to: &[Row],
    weight: f32,
    out: &mut [Row],
) {
    for row in 0..N {
        let from = load(simd, &from[row]);
        out[row] = (from + (load(simd, &to[row]) - from) * weight).to_array();
    }
}

/// Spherical interpolation of four rows of quaternions, along the shorter arcs.
#[inline(always)]
pub(super) fn turn<S: Simd>(simd: S, from: &[Row], to: &[Row], weight: f32, out: &mut [Row]) {
    let splat = |number: f32| f32x8::splat(simd, number);
    let (ax, ay, az, aw) =
        (load(simd, &from[0]), load(simd, &from[1]), load(simd, &from[2]), load(simd, &from[3]));
    let (bx, by, bz, bw) =
        (load(simd, &to[0]), load(simd, &to[1]), load(simd, &to[2]), load(simd, &to[3]));
    let cosine = ax * bx + ay * by + az * bz + aw * bw;
    let along = Pace::new(cosine.abs(), splat).along_chord(splat(weight), splat);
    let (keep, take) = (splat(1.0) - along, along * splat(1.0).copysign(cosine));
    let (x, y, z, w) = (
        ax * keep + bx * take,
        ay * keep + by * take,
        az * keep + bz * take,
        aw * keep + bw * take,
    );
    let shrink = splat(1.0) / (x * x + y * y + z * z + w * w).sqrt();
    out[0] = (x * shrink).to_array();
    out[1] = (y * shrink).to_array();
    out[2] = (z * shrink).to_array();
    out[3] = (w * shrink).to_array();
}

/// The three columns of each joint's rotation and scale, a row for each number.
#[inline(always)]
fn scaled_axes<S: Simd>(simd: S, block: &Block) -> [Row; 9] {
    let (x, y, z, w) = (
        load(simd, &block[3]),
        load(simd, &block[4]),
        load(simd, &block[5]),
        load(simd, &block[6]),
    );
    let (sx, sy, sz) = (load(simd, &block[7]), load(simd, &block[8]), load(simd, &block[9]));
    let one = f32x8::splat(simd, 1.0);
    let (x2, y2, z2) = (x + x, y + y, z + z);
    let (xx, yy, zz, xy, xz, yz) = (x * x2, y * y2, z * z2, x * y2, x * z2, y * z2);
    let (wx, wy, wz) = (w * x2, w * y2, w * z2);
    [
        ((one - (yy + zz)) * sx).to_array(),
        ((xy + wz) * sx).to_array(),
        ((xz - wy) * sx).to_array(),
        ((xy - wz) * sy).to_array(),
        ((one - (xx + zz)) * sy).to_array(),
        ((yz + wx) * sy).to_array(),
        ((xz + wy) * sz).to_array(),
        ((yz - wx) * sz).to_array(),
        ((one - (xx + yy)) * sz).to_array(),
    ]
}
