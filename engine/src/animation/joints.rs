//! Local transforms in blocks of sixteen joints: blending them, and making matrices of them.

use std::ops::Range;
use std::sync::Arc;

use fearless_simd::Simd;
use glam::{Affine3A, Quat, Vec4};

use super::JointMask;
use super::rows::{Row, Strip, WIDTH};
use crate::Transform;

#[derive(Clone, Debug)]
pub(super) struct Node {
    pub name: Option<Arc<str>>,
    pub joint: usize,
    /// Its morph weights, among the curves.
    pub morphs: Range<usize>,
    pub has_skin: bool,
}

/// The translation, rotation and scale of sixteen joints.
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

/// The local transform of every joint of a model, and its other animated numbers.
#[derive(Clone, Debug, Default)]
pub(super) struct Joints {
    pub blocks: Vec<Block>,
    /// Its morph weights, then the numbers of its fixtures.
    pub curves: Vec<f32>,
}

impl Joints {
    pub fn new(transforms: &[Transform], curves: Vec<f32>) -> Self {
        let mut joints =
            Self { blocks: vec![Block::default(); transforms.len().div_ceil(WIDTH)], curves };
        // The spare lanes of the last block must hold rotations too, or normalising them gives NaN.
        for joint in 0..joints.blocks.len() * WIDTH {
            joints.set_transform(joint, transforms.get(joint).unwrap_or(&Transform::IDENTITY));
        }
        joints
    }

    pub fn transform(&self, joint: usize) -> Transform {
        let [x, y, z, i, j, k, w, scale @ ..] =
            self.blocks[joint / WIDTH].each_ref().map(|row| row[joint % WIDTH]);
        Transform {
            position: [x, y, z].into(),
            rotation: Quat::from_xyzw(i, j, k, w),
            scale: scale.into(),
        }
    }

    pub fn set_transform(&mut self, joint: usize, transform: &Transform) {
        self.set(joint, Part::Translation, &transform.position.to_array());
        self.set(joint, Part::Rotation, &transform.rotation.to_array());
        self.set(joint, Part::Scale, &transform.scale.to_array());
    }

    pub fn set(&mut self, joint: usize, part: Part, numbers: &[f32]) {
        let rows = &mut self.blocks[joint / WIDTH][part.rows()];
        rows.iter_mut().zip(numbers).for_each(|(row, number)| row[joint % WIDTH] = *number);
    }

    pub fn copy_from(&mut self, other: &Self) {
        self.blocks.clone_from(&other.blocks);
        self.copy_curves_from(other);
    }

    /// As [`copy_from`](Self::copy_from), for a caller that is about to write every block.
    #[inline]
    pub fn copy_curves_from(&mut self, other: &Self) {
        self.blocks.resize(other.blocks.len(), Block::default());
        if !(self.curves.is_empty() && other.curves.is_empty()) {
            self.curves.clone_from(&other.curves);
        }
    }

    /// Moves toward `other` by `weight`.
    #[inline(always)]
    pub fn blend<S: Simd>(&mut self, simd: S, other: &Self, weight: f32) {
        for (block, other) in self.blocks.iter_mut().zip(&other.blocks) {
            blend_block(simd, other, weight, block);
        }
        self.curves
            .iter_mut()
            .zip(&other.curves)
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
        has_curve: impl Fn(usize) -> bool,
    ) {
        for (index, (block, to)) in self.blocks.iter_mut().zip(&layer.blocks).enumerate() {
            let bits = mask.map_or(u16::MAX, |mask| mask.block(index));
            if bits == 0 {
                continue;
            }
            let mut moved = *block;
            match first {
                Some(first) => add_change(simd, &first.blocks[index], to, weight, &mut moved),
                None => blend_block(simd, to, weight, &mut moved),
            }
            for strip in 0..Strip::<S>::COUNT {
                for (row, moved) in block.iter_mut().zip(&moved) {
                    Strip::new(simd, strip).take_lanes(bits, moved, row);
                }
            }
        }
        for at in (0..self.curves.len()).filter(|&at| has_curve(at)) {
            let from = first.map_or(self.curves[at], |first| first.curves[at]);
            self.curves[at] += (layer.curves[at] - from) * weight;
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
        let mut axes = [Row::default(); 9];
        for (index, (block, parents)) in self.blocks.iter().zip(parents.chunks(WIDTH)).enumerate() {
            for strip in 0..Strip::<S>::COUNT {
                let strip = Strip::new(simd, strip);
                strip.store_all(strip.scaled_axes(&block[3..7], &block[7..10]), &mut axes);
            }
            for (lane, parent) in parents.iter().enumerate().take(WIDTH) {
                let above = parent.map_or(&Affine3A::IDENTITY, |it| &matrices[it as usize]);
                // glam is scalar here. With all four lanes in use, the compiler makes vectors of it.
                let [x, y, z, origin]: [Vec4; 4] = bytemuck::cast(*above);
                // Each number is broadcast straight from its row, so no local matrix is gathered.
                let turned =
                    |rows: &[Row]| x * rows[0][lane] + y * rows[1][lane] + z * rows[2][lane];
                matrices[index * WIDTH + lane] = bytemuck::cast([
                    turned(&axes[0..3]),
                    turned(&axes[3..6]),
                    turned(&axes[6..9]),
                    turned(&block[0..3]) + origin,
                ]);
            }
        }
    }
}

#[inline(always)]
fn blend_block<S: Simd>(simd: S, to: &Block, weight: f32, block: &mut Block) {
    for strip in 0..Strip::<S>::COUNT {
        let strip = Strip::new(simd, strip);
        let (from, toward) = (strip.load_rotations(&block[3..7]), strip.load_rotations(&to[3..7]));
        strip.store_all(strip.turn(from, toward, weight), &mut block[3..7]);
        strip.store_all(strip.mix(&block[0..3], &to[0..3], weight), &mut block[0..3]);
        strip.store_all(strip.mix(&block[7..10], &to[7..10], weight), &mut block[7..10]);
    }
}

/// Adds `weight` of the change from `first` to `now`. The turn is made in each joint's own space.
#[inline(always)]
fn add_change<S: Simd>(simd: S, first: &Block, now: &Block, weight: f32, sum: &mut Block) {
    for strip in 0..Strip::<S>::COUNT {
        let strip = Strip::new(simd, strip);
        for row in Part::Translation.rows().chain(Part::Scale.rows()) {
            let change = strip.load(&now[row]) - strip.load(&first[row]);
            strip.store(strip.load(&sum[row]) + change * weight, &mut sum[row]);
        }
        // Negating w alone gives the inverse, since a quaternion and its negation are one rotation.
        let [x, y, z, w] = strip.load_rotations(&first[3..7]);
        let change = strip.compose([x, y, z, -w], strip.load_rotations(&now[3..7]));
        let zero = strip.splat(0.0);
        let share = strip.turn([zero, zero, zero, strip.splat(1.0)], change, weight);
        strip.store_all(strip.compose(strip.load_rotations(&sum[3..7]), share), &mut sum[3..7]);
    }
}
