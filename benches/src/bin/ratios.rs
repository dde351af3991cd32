//! Prints how many times slower than its bare loop each workload is.
//!
//! The two take turns in short rounds and the best of each counts, so a busy machine spoils little.

use std::process::ExitCode;
use std::time::Instant;

use cueline_benches::{Simulation, Workload, agree};

const USAGE: &str = "usage: ratios [props|events|crowd]... [--scale FACTOR] [--rounds COUNT]";

struct Options {
    workloads: Vec<Workload>,
    scale: f64,
    rounds: u32,
}

impl Options {
    fn parse(mut words: impl Iterator<Item = String>) -> Option<Self> {
        let mut options = Self { workloads: Vec::new(), scale: 1.0, rounds: 200 };
        while let Some(word) = words.next() {
            match word.as_str() {
                "--scale" => options.scale = words.next()?.parse().ok()?,
                "--rounds" => options.rounds = words.next()?.parse().ok()?,
                name => {
                    let workload = Workload::ALL.into_iter().find(|known| known.name() == name);
                    options.workloads.push(workload?);
                }
            }
        }
        if options.workloads.is_empty() {
            options.workloads = Workload::ALL.into();
        }
        (options.scale > 0.0 && options.scale.is_finite() && options.rounds > 0).then_some(options)
    }
}

/// Nanoseconds a step, once as many steps again have filled the caches.
fn round(simulation: &mut dyn Simulation, steps: u32) -> f64 {
    (0..steps).for_each(|_| simulation.step());
    let start = Instant::now();
    (0..steps).for_each(|_| simulation.step());
    start.elapsed().as_secs_f64() * 1e9 / f64::from(steps)
}

fn compare(workload: Workload, options: &Options) -> Result<(), String> {
    let (name, size) = (workload.name(), (workload.usual_size() as f64 * options.scale).ceil());
    let size = size as usize;
    // Enough steps that no round is lucky in how few events it holds, and few enough to run unbroken.
    let steps = match workload {
        Workload::Props => 8,
        Workload::Events => 40,
        Workload::Crowd => 2,
    };
    let mut sides =
        [workload.cueline(size).map_err(|fault| fault.to_string())?, workload.bare(size)];
    let mut best = [f64::INFINITY; 2];
    for _ in 0..options.rounds {
        for (side, best) in sides.iter_mut().zip(&mut best) {
            *best = best.min(round(&mut **side, steps));
        }
    }
    let [ours, floor] = best.map(|step| step / workload.items(size) as f64);
    let [cueline, bare] = sides;
    println!(
        "{name:<8} {size:>9} {ours:>11.2} {floor:>9.2} {:>6.2}x  {:.5e} / {:.5e}",
        ours / floor,
        cueline.checksum(),
        bare.checksum()
    );
    if agree(&*cueline, &*bare) { Ok(()) } else { Err(format!("{name}: the results differ")) }
}

fn main() -> ExitCode {
    let Some(options) = Options::parse(std::env::args().skip(1)) else {
        eprintln!("{USAGE}");
        return ExitCode::from(2);
    };
    if cfg!(debug_assertions) {
        eprintln!("warning: these figures mean little without --release");
    }
    println!("workload instances  cueline ns   bare ns   ratio  checksums");
    let mut status = ExitCode::SUCCESS;
    for &workload in &options.workloads {
        if let Err(why) = compare(workload, &options) {
            eprintln!("error: {why}");
            status = ExitCode::FAILURE;
        }
    }
    status
}
