//! A skeleton's matrices, as the solvers bend them. All is in the model's space.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4, f32x16, u8x64};
use glam::{Affine3A, Mat3A, Vec3, Vec3A};

use crate::animation::body::Body;
use crate::animation::humanoid::swing;
use crate::animation::{Model, Skeleton};

pub(super) struct Posed<'a> {
    pub model: &'a Model,
    pub body: &'a Body,
    pub matrices: &'a mut [Affine3A],
}

impl<'a> Posed<'a> {
    /// The skeleton's next refresh starts from its clips again.
    pub fn new(skeleton: &'a mut Skeleton) -> Self {
        (skeleton.stale, skeleton.is_constrained) = (true, true);
        Self {
            model: &skeleton.model,
            body: skeleton.model.body(),
            matrices: &mut skeleton.matrices,
        }
    }

    #[inline]
    pub fn position(&self, joint: usize) -> Vec3A {
        self.matrices[joint].translation
    }

    #[inline]
    pub fn direction(&self, joint: usize, way: Vec3) -> Vec3A {
        self.body.direction(self.matrices, joint, way)
    }

    /// Moves each joint of a chain by its [`pivot`], with all below it but the next of the chain.
    pub fn bend(&mut self, chain: &[(usize, Affine3A)]) {
        // Every number of a pivot's turn has gone into its translation.
        if !chain.iter().all(|(_, change)| change.translation.is_finite()) {
            return;
        }
        let (Body { order, subtrees, .. }, matrices) = (self.body, &mut *self.matrices);
        dispatch!(Level::new(), simd => {
            for (at, (joint, change)) in chain.iter().enumerate() {
                let own = &subtrees[*joint];
                let next = chain.get(at + 1).map(|next| &subtrees[next.0]);
                let next = next.filter(|next| own.contains(&next.start));
                let next = next.cloned().unwrap_or(own.end..own.end);
                let parts = [&order[own.start..next.start], &order[next.end..own.end]];
                multiply(simd, change, parts, matrices);
            }
        });
    }
}

/// Puts `change` over the matrices of some joints, all four columns at once.
#[inline(always)]
fn multiply<S: Simd>(simd: S, change: &Affine3A, joints: [&[usize]; 2], matrices: &mut [Affine3A]) {
    /// The bytes that fill each column with its own x.
    const X: [u32; 16] = [u32::from_ne_bytes([0, 1, 2, 3]); 16];
    let [x, y, z, moved]: [[f32; 4]; 4] = bytemuck::cast(*change);
    let (x, y, z) = (
        f32x16::block_splat(f32x4::simd_from(simd, x)),
        f32x16::block_splat(f32x4::simd_from(simd, y)),
        f32x16::block_splat(f32x4::simd_from(simd, z)),
    );
    let moved: [f32; 16] = bytemuck::cast([[0.0; 4], [0.0; 4], [0.0; 4], moved]);
    let moved = f32x16::simd_from(simd, moved);
    let xs = u8x64::from_slice(simd, bytemuck::cast_slice(&X));
    for part in joints {
        for &joint in part {
            let numbers: &mut [f32; 16] = bytemuck::cast_mut(&mut matrices[joint]);
            let old = f32x16::from_slice(simd, numbers);
            let turned = x * old.swizzle_dyn_within_blocks(xs)
                + y * old.swizzle_dyn_within_blocks(xs + 4)
                + z * old.swizzle_dyn_within_blocks(xs + 8);
            (turned + moved).store_slice(numbers);
        }
    }
}

/// Axes with Z along `forward`, and Y as near to `up` as that allows.
#[inline]
pub(super) fn facing(forward: Vec3A, up: Vec3A) -> Mat3A {
    along(forward.normalize_or(Vec3A::Z), up)
}

/// As [`facing`], for a `z` of unit length.
#[inline]
pub(super) fn along(z: Vec3A, up: Vec3A) -> Mat3A {
    let x = square_to(z, up);
    Mat3A::from_cols(x, z.cross(x), z)
}

/// The direction of `other` × `unit`, or if they are in line, any that is square to them.
#[inline]
pub(super) fn square_to(unit: Vec3A, other: Vec3A) -> Vec3A {
    other.cross(unit).try_normalize().unwrap_or_else(|| unit.any_orthonormal_vector())
}

/// `way` after the shortest turn from one unit direction to another.
#[inline]
pub(super) fn swung(way: Vec3A, from: Vec3A, to: Vec3A) -> Vec3A {
    let half = from + to;
    match half.length_squared() {
        ..1e-3 => swing(from.into(), to.into()) * way,
        // Two reflections, which need no square root.
        size => way - half * (2.0 * half.dot(way) / size) + to * (2.0 * from.dot(way)),
    }
}

/// Turns about `from`, and takes that to `to`.
#[inline]
pub(super) fn pivot(turn: Mat3A, from: Vec3A, to: Vec3A) -> Affine3A {
    Affine3A { matrix3: turn, translation: to - turn * from }
}
