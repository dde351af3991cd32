//! Checks that a workload does its work, since one that does not would only look fast.

use cueline_engine::{Diagnostic, World};

use crate::{Simulation, Workload};

/// What a plain nlerp costs a bare loop.
const TOLERANCE: f64 = 1e-3;

/// An error that says `fault`, unless `holds`.
pub fn ensure(holds: bool, fault: &str) -> Result<(), Diagnostic> {
    if holds { Ok(()) } else { Err(Diagnostic::error(fault)) }
}

/// The world's first diagnostic as an error. Even a warning may mean that a track was left out.
pub fn no_diagnostics(world: &World) -> Result<(), Diagnostic> {
    world.diagnostics().first().cloned().map_or(Ok(()), Err)
}

fn are_close(one: &[f64], other: &[f64]) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(a, b)| (a - b).abs() <= TOLERANCE)
}

/// Whether two simulations have the same results, each within what a plain nlerp costs a bare loop.
pub fn agree(one: &dyn Simulation, other: &dyn Simulation) -> bool {
    are_close(&one.results(), &other.results())
}

/// As [`agree`], for a `peer` that keeps time in an `f32`.
///
/// Its playheads drift by some microseconds a lap, which puts a few on the other side of a marker
/// or of the loop's seam. One instance in 500 may therefore differ: far less than one step changes.
pub fn agree_but_for_drift(
    workload: Workload,
    size: usize,
    exact: &dyn Simulation,
    peer: &dyn Simulation,
) -> bool {
    let (exact, peer) = (exact.results(), peer.results());
    if exact.len() != peer.len() || exact.is_empty() {
        return false;
    }
    let strays = match workload {
        Workload::Events => (exact[0] - peer[0]).abs(),
        Workload::Props | Workload::Crowd => {
            let each = exact.len() / size;
            let instances = exact.chunks(each).zip(peer.chunks(each));
            instances.filter(|(exact, peer)| !are_close(exact, peer)).count() as f64
        }
    };
    strays <= size as f64 / 500.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_peer_that_is_one_step_behind_is_not_taken_for_one_that_drifts() {
        for workload in Workload::ALL {
            let (mut exact, mut peer) = (workload.bare(500), workload.bare(500));
            exact.step();
            peer.step();
            assert!(agree_but_for_drift(workload, 500, &*exact, &*peer), "{workload:?}");
            exact.step();
            assert!(!agree_but_for_drift(workload, 500, &*exact, &*peer), "{workload:?}");
        }
    }
}
