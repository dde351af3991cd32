use std::array::from_fn;

use cueline_engine::glam::{Affine3A, Mat3A, Mat4, Vec3A, Vec4};
use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8};

use super::{JOINTS, KEY_SPACING, KEYS, PERIOD, joint_key, parent, results};
use crate::Simulation;
use crate::inputs::{STEP, numbers, phase};

const WIDTH: usize = 8;

/// The position, rotation and scale of eight joints, a row for each number.
#[repr(align(32))]
struct Block([[f32; WIDTH]; 10]);

type Key = [Block; JOINTS / WIDTH];
type Wide<S> = [f32x8<S>; 10];

/// Evenly spaced keys, eight joints at a time with the processor's widest vectors, and a plain nlerp.
pub struct Bare {
    clips: [Vec<Key>; 2],
    parents: [Option<usize>; JOINTS],
    times: Vec<u32>,
    matrices: Vec<[Affine3A; JOINTS]>,
}

impl Bare {
    pub fn new(size: usize) -> Self {
        let key = |clip, index| -> Key {
            from_fn(|block| {
                let joint = |lane| numbers(joint_key(clip, block * WIDTH + lane, index));
                Block(from_fn(|row| from_fn(|lane| joint(lane)[row])))
            })
        };
        Self {
            clips: from_fn(|clip| (0..KEYS).map(|index| key(clip, index)).collect()),
            parents: from_fn(parent),
            times: (0..size).map(|index| phase(index, PERIOD)).collect(),
            matrices: vec![[Affine3A::IDENTITY; JOINTS]; size],
        }
    }

    #[inline(always)]
    fn step_with<S: Simd>(&mut self, simd: S) {
        let [walk, run] = &self.clips;
        for (time, matrices) in self.times.iter_mut().zip(&mut self.matrices) {
            *time = (*time + STEP) % PERIOD;
            let key = (*time / KEY_SPACING) as usize;
            let weight = (*time % KEY_SPACING) as f32 / KEY_SPACING as f32;
            for block in 0..JOINTS / WIDTH {
                let one = sample(simd, &walk[key][block], &walk[key + 1][block], weight);
                let other = sample(simd, &run[key][block], &run[key + 1][block], weight);
                let rows = matrix_rows(simd, blend(simd, one, other));
                for first in [0, 4] {
                    let (x, y) = (columns(&rows[0..3], first), columns(&rows[3..6], first));
                    let (z, w) = (columns(&rows[6..9], first), columns(&rows[9..12], first));
                    for lane in 0..4 {
                        let matrix3 = Mat3A::from_cols(x[lane], y[lane], z[lane]);
                        let local = Affine3A { matrix3, translation: w[lane] };
                        let joint = block * WIDTH + first + lane;
                        matrices[joint] = match self.parents[joint] {
                            Some(parent) => matrices[parent] * local,
                            None => local,
                        };
                    }
                }
            }
        }
    }
}

impl Simulation for Bare {
    fn step(&mut self) {
        dispatch!(Level::new(), simd => self.step_with(simd));
    }

    fn results(&self) -> Vec<f64> {
        results(self.matrices.iter().flatten().copied())
    }
}

/// Neighbouring keys lie on one side of the sphere, as a tool that bakes clips would see to.
#[inline(always)]
fn sample<S: Simd>(simd: S, from: &Block, to: &Block, weight: f32) -> Wide<S> {
    let mut out = [f32x8::splat(simd, 0.0); 10];
    for ((out, from), to) in out.iter_mut().zip(&from.0).zip(&to.0) {
        let from = f32x8::load_array_ref(simd, from);
        *out = from + (f32x8::load_array_ref(simd, to) - from) * weight;
    }
    normalised(simd, out)
}

#[inline(always)]
fn blend<S: Simd>(simd: S, mut a: Wide<S>, b: Wide<S>) -> Wide<S> {
    let half = f32x8::splat(simd, 0.5);
    let near_half = half.copysign(a[3] * b[3] + a[4] * b[4] + a[5] * b[5] + a[6] * b[6]);
    for (row, (a, b)) in a.iter_mut().zip(b).enumerate() {
        *a = *a * half + b * if (3..7).contains(&row) { near_half } else { half };
    }
    normalised(simd, a)
}

#[inline(always)]
fn normalised<S: Simd>(simd: S, [px, py, pz, x, y, z, w, sx, sy, sz]: Wide<S>) -> Wide<S> {
    let shrink = f32x8::splat(simd, 1.0) / (x * x + y * y + z * z + w * w).sqrt();
    [px, py, pz, x * shrink, y * shrink, z * shrink, w * shrink, sx, sy, sz]
}

#[inline(always)]
fn matrix_rows<S: Simd>(simd: S, joints: Wide<S>) -> [[f32; WIDTH]; 12] {
    let [px, py, pz, x, y, z, w, sx, sy, sz] = joints;
    let one = f32x8::splat(simd, 1.0);
    let (x2, y2, z2) = (x + x, y + y, z + z);
    [
        ((one - y * y2 - z * z2) * sx).to_array(),
        ((x * y2 + w * z2) * sx).to_array(),
        ((x * z2 - w * y2) * sx).to_array(),
        ((x * y2 - w * z2) * sy).to_array(),
        ((one - x * x2 - z * z2) * sy).to_array(),
        ((y * z2 + w * x2) * sy).to_array(),
        ((x * z2 + w * y2) * sz).to_array(),
        ((y * z2 - w * x2) * sz).to_array(),
        ((one - x * x2 - y * y2) * sz).to_array(),
        px.to_array(),
        py.to_array(),
        pz.to_array(),
    ]
}

/// Three rows, as a vector for each of the four joints from `first` on.
#[inline(always)]
fn columns(rows: &[[f32; WIDTH]], first: usize) -> [Vec3A; 4] {
    let row = |index: usize| Vec4::from_slice(&rows[index][first..]);
    let turned = Mat4::from_cols(row(0), row(1), row(2), Vec4::ZERO).transpose();
    [turned.x_axis, turned.y_axis, turned.z_axis, turned.w_axis].map(Vec3A::from_vec4)
}
