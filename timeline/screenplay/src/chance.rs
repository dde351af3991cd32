//! Chance that depends only on a seed and on what is being decided, so that a rewrite elsewhere
//! changes nothing.

#[derive(Clone, Copy)]
pub struct Chance(pub u64);

impl Chance {
    /// FNV-1a, which is the same on every system and in every release.
    pub fn hash(self, subject: &[&str]) -> u64 {
        let bytes = self
            .0
            .to_le_bytes()
            .into_iter()
            .chain(subject.iter().flat_map(|it| it.bytes().chain([0])));
        bytes.fold(0xcbf2_9ce4_8422_2325, |all, byte| {
            (all ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3)
        })
    }

    /// From 0 to 1.
    pub fn of(self, subject: &[&str]) -> f64 {
        fastrand::Rng::with_seed(self.hash(subject)).f64()
    }
}
