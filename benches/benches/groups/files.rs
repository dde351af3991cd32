//! Loading and compiling a timeline, beside parsing its JSON and no more.

use criterion::{BatchSize, Criterion, Throughput};
use cueline_benches::large_file::LargeFile;
use serde_json::Value;

use crate::lazy::{bench, or_stop, sizes};

pub fn group(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("load");
    for bytes in sizes(100_000) {
        group.throughput(Throughput::BytesDecimal(bytes as u64));
        let file = || {
            let file = LargeFile::new(bytes);
            let mut app = file.app();
            file.load(&mut app)?;
            file.check(&app).map(|()| file)
        };
        bench(&mut group, ("cueline", bytes), file, |timer, file| {
            let load = |app: &mut _| or_stop(file.load(app));
            timer.iter_batched_ref(|| file.app(), load, BatchSize::PerIteration);
        });
        bench(&mut group, ("serde_json", bytes), file, |timer, file| {
            let parse = |text| serde_json::from_str::<Value>(text).expect("the file is JSON");
            timer.iter_batched(|| file.text(), parse, BatchSize::PerIteration);
        });
    }
    group.finish();
}
