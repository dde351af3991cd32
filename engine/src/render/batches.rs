//! Puts items in the order of drawing, and joins neighbours that one draw call can show.

use std::ops::Range;
use std::sync::Arc;

use super::items::{Instance, Item};
use super::pipelines::Purpose;
use super::uploads::GpuMesh;
use crate::scene::View;

/// One draw call.
#[derive(Clone)]
pub(super) struct Batch {
    pub purpose: Purpose,
    pub mesh: Arc<GpuMesh>,
    pub instances: Range<u32>,
}

/// The instances of all the passes of a picture, which batches point into.
#[derive(Default)]
pub(super) struct Batcher {
    pub instances: Vec<Instance>,
}

impl Batcher {
    /// Grouped by style and mesh, then nearest first, so that hidden pixels are not shaded.
    pub fn opaque(&mut self, view: &View, mut items: Vec<&Item>) -> Vec<Batch> {
        items.sort_by_cached_key(|item| (item.style, item.mesh.id, remoteness(view, item)));
        self.join(view, items, |item| Purpose::Scene(item.style))
    }

    /// The farthest first, since each shows what is behind it.
    pub fn blended(&mut self, view: &View, mut items: Vec<&Item>) -> Vec<Batch> {
        items.sort_by_cached_key(|item| std::cmp::Reverse(remoteness(view, item)));
        let mut batches = Vec::new();
        for batch in self.join(view, items, |item| Purpose::Scene(item.style)) {
            if let Purpose::Scene(style) = batch.purpose
                && style.nearest_only
            {
                batches.push(Batch { purpose: Purpose::Depth(style), ..batch.clone() });
            }
            batches.push(batch);
        }
        batches
    }

    pub fn shadows(&mut self, view: &View, mut items: Vec<&Item>) -> Vec<Batch> {
        let purpose =
            |item: &Item| Purpose::Shadow { solid: !item.style.blended && !item.style.masked };
        items.sort_by_key(|item| (purpose(item), item.mesh.id));
        self.join(view, items, purpose)
    }

    fn join(
        &mut self,
        view: &View,
        items: Vec<&Item>,
        purpose: impl Fn(&Item) -> Purpose,
    ) -> Vec<Batch> {
        let runs = items.chunk_by(|a, b| a.mesh.id == b.mesh.id && purpose(a) == purpose(b));
        runs.map(|run| {
            let first = self.instances.len() as u32;
            self.instances.extend(run.iter().map(|item| item.instance.seen_from(view.position)));
            let instances = first..self.instances.len() as u32;
            Batch { purpose: purpose(run[0]), mesh: run[0].mesh.clone(), instances }
        })
        .collect()
    }
}

/// Grows with distance: floats that are not negative sort as their bits do.
fn remoteness(view: &View, item: &Item) -> u32 {
    item.bounds.centre().distance_squared(view.position.into()).to_bits()
}
