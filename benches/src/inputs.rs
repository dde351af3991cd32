//! The clock, the phases and the keys that all sides of a workload are given.

use std::path::{Path, PathBuf};

use cueline_engine::Transform;
use cueline_engine::glam::{Quat, Vec3};

/// Bare loops count whole ticks, each a whole number of flicks, so neither side ever drifts.
pub const TICKS_PER_SECOND: u32 = 144_000;
/// A 60th of a second, in ticks.
pub const STEP: u32 = TICKS_PER_SECOND / 60;

/// A time in ticks, then position, rotation and scale, as plain numbers that suit any library.
pub type Key = (u32, [f32; 10]);

/// Ticks as seconds.
pub fn in_seconds(ticks: u32) -> f64 {
    f64::from(ticks) / f64::from(TICKS_PER_SECOND)
}

/// Where an instance starts in a loop of `period` ticks: scattered, so that no branch is easy to guess.
pub fn phase(instance: usize, period: u32) -> u32 {
    let mut bits = (instance as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    bits = (bits ^ bits >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    ((bits >> 32) % u64::from(period)) as u32
}

/// A key of a smooth motion in which every number changes. Each `seed` gives another motion.
pub(crate) fn key(seed: usize, index: usize) -> Transform {
    let wave = |lane: f32| (index as f32 * (0.15 + 0.01 * lane) + seed as f32 * 1.7 + lane).sin();
    let waves = |first: f32| Vec3::new(wave(first), wave(first + 1.0), wave(first + 2.0));
    Transform {
        position: waves(0.0) * 0.5,
        rotation: Quat::from_scaled_axis(waves(3.0) * 0.6),
        scale: waves(6.0) * 0.1 + 1.0,
    }
}

/// Position, rotation and scale, one after another.
pub(crate) fn numbers(Transform { position: p, rotation: r, scale: s }: Transform) -> [f32; 10] {
    [p.x, p.y, p.z, r.x, r.y, r.z, r.w, s.x, s.y, s.z]
}

/// A third-party model from the corpus that the tests use. If it is absent, this says so.
pub fn corpus_model(name: &str) -> Option<String> {
    let beside = || Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus");
    let corpus = std::env::var_os("CUELINE_CORPUS").map_or_else(beside, PathBuf::from);
    let path = Some(corpus.join("gltf").join(name)).filter(|path| path.exists());
    if path.is_none() {
        eprintln!("there is no `{name}` in CUELINE_CORPUS, so a model of Cueline's stands in");
    }
    path.map(|path| path.display().to_string())
}
