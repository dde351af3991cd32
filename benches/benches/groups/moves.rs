//! Seeks, scrubs and skips on a long timeline, each with the step that follows it.

use std::time::Duration;

use criterion::{Criterion, Throughput};
use cueline_benches::long_timeline::{Items, LongTimeline, Move};

use crate::lazy::{bench, or_stop, sizes};

pub fn groups(criterion: &mut Criterion) {
    for kind in Move::ALL {
        let mut group = criterion.benchmark_group(kind.name());
        for items in Items::ALL {
            for size in sizes(1_000) {
                // A skip passes every item. The others are counted by the move.
                let elements = if kind == Move::Skip { size as u64 } else { 1 };
                group.throughput(Throughput::Elements(elements));
                let (set_up, mut made) = (|| LongTimeline::new(items, size), 0);
                bench(&mut group, (items.name(), size), set_up, |timer, long| {
                    timer.iter_custom(|count| {
                        let costs = (0..count).map(|_| {
                            made += 1;
                            or_stop(long.make(kind, made)).nanoseconds
                        });
                        Duration::from_secs_f64(costs.sum::<f64>() / 1e9)
                    });
                });
            }
        }
        group.finish();
    }
}
