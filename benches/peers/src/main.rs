//! Runs each workload on Cueline, on bevy_animation and on a bare loop, by turns and on one thread,
//! checks that they computed the same, and prints how they compare.

mod crowd;
mod events;
mod props;
mod stage;

use std::error::Error;
use std::process::ExitCode;

use cueline_benches::checks::{agree, agree_but_for_drift};
use cueline_benches::{Workload, timing};

const ROUNDS: u32 = 100;

/// Nanoseconds an item.
struct Times {
    cueline: f64,
    bevy: f64,
    bare: f64,
}

fn measure(workload: Workload) -> Result<Times, Box<dyn Error>> {
    let (name, size) = (workload.name(), workload.usual_size());
    let (mut cueline, mut bare) = (workload.cueline(size)?, workload.bare(size));
    let mut bevy = match workload {
        Workload::Props => props::stage(size)?,
        Workload::Events => events::stage(size),
        Workload::Crowd => crowd::stage(size)?,
    };
    let steps =
        timing::race([&mut cueline, &mut bevy, &mut *bare], ROUNDS, workload.steps_per_round())?;
    let differing =
        match (agree(&*bare, &cueline), agree_but_for_drift(workload, size, &*bare, &bevy)) {
            (true, true) => {
                let [cueline, bevy, bare] = steps.map(|step| step / workload.items(size) as f64);
                return Ok(Times { cueline, bevy, bare });
            }
            (false, true) => "Cueline",
            (true, false) => "Bevy",
            (false, false) => "both Cueline and Bevy",
        };
    Err(format!("{name}: the results of {differing} differ from the bare loop's").into())
}

fn print_table() -> Result<(), Box<dyn Error>> {
    println!("workload  cueline ns    bevy ns    bare ns  bevy / cueline");
    for workload in Workload::ALL {
        let Times { cueline, bevy, bare } = measure(workload)?;
        let (name, ratio) = (workload.name(), bevy / cueline);
        println!("{name:<9} {cueline:>10.2} {bevy:>10.2} {bare:>10.2} {ratio:>14.1}x");
    }
    Ok(())
}

fn print_json() -> Result<(), Box<dyn Error>> {
    let mut fields = Vec::new();
    for workload in Workload::ALL {
        let Times { cueline, bevy, .. } = measure(workload)?;
        fields.push(format!(r#""{}": {:.2}"#, workload.name(), bevy / cueline));
    }
    println!("{{{}}}", fields.join(", "));
    Ok(())
}

fn main() -> ExitCode {
    let print = match std::env::args().skip(1).collect::<Vec<_>>().as_slice() {
        [] => print_table,
        [flag] if flag == "--json" => print_json,
        _ => {
            eprintln!("usage: benches/compare [--json]");
            return ExitCode::from(2);
        }
    };
    match timing::keep_to_one_thread().map_err(Box::from).and_then(|()| print()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(why) => {
            eprintln!("{why}");
            ExitCode::FAILURE
        }
    }
}
