//! Runs each workload on Cueline, on Cueline inside Bevy, on bevy_animation and on a bare loop, by
//! turns and on one thread, checks that they computed the same, and prints how they compare.

mod crowd;
mod events;
mod hosted;
mod props;
mod stage;

use std::collections::BTreeMap;
use std::env::consts::EXE_SUFFIX;
use std::error::Error;
use std::process::{Command, ExitCode, Stdio};

use cueline_benches::checks::{agree, agree_but_for_drift};
use cueline_benches::inputs::corpus_model;
use cueline_benches::{Simulation, Workload, cast, hitch, timing};

const ROUNDS: u32 = 100;

/// Nanoseconds an item.
struct Times {
    cueline: f64,
    hosted: f64,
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
    let mut hosted = hosted::stage(workload, size);
    let all: [&mut dyn Simulation; 4] = [&mut cueline, &mut hosted, &mut bevy, &mut *bare];
    let steps = timing::race(all, ROUNDS, workload.steps_per_round())?;
    for (side, agrees) in [
        ("Cueline", agree(&*bare, &cueline)),
        ("Cueline in Bevy", agree_but_for_drift(workload, size, &*bare, &hosted)),
        ("Bevy", agree_but_for_drift(workload, size, &*bare, &bevy)),
    ] {
        if !agrees {
            return Err(format!("{name}: the results of {side} differ from the bare loop's").into());
        }
    }
    let [cueline, hosted, bevy, bare] = steps.map(|step| step / workload.items(size) as f64);
    Ok(Times { cueline, hosted, bevy, bare })
}

fn print_table() -> Result<(), Box<dyn Error>> {
    println!(
        "workload  cueline ns  in bevy ns    bevy ns    bare ns  bevy / cueline  bevy / in bevy"
    );
    for workload in Workload::ALL {
        let Times { cueline, hosted, bevy, bare } = measure(workload)?;
        print!("{:<9} {cueline:>10.2} {hosted:>11.2} {bevy:>10.2} {bare:>10.2}", workload.name());
        println!(" {:>14.1}x {:>14.1}x", bevy / cueline, bevy / hosted);
    }
    Ok(())
}

/// Counting the heap would spoil the timings, so the `memory` program beside this one does that.
fn memory() -> Result<Vec<(String, f64)>, Box<dyn Error>> {
    let program = std::env::current_exe()?.with_file_name(format!("memory{EXE_SUFFIX}"));
    let output = Command::new(program).arg("--json").stderr(Stdio::inherit()).output()?;
    Ok(serde_json::from_slice::<BTreeMap<_, _>>(&output.stdout)?.into_iter().collect())
}

fn print_json() -> Result<(), Box<dyn Error>> {
    let mut figures = Vec::new();
    for workload in Workload::ALL {
        let (Times { cueline, hosted, bevy, .. }, name) = (measure(workload)?, workload.name());
        figures.extend([(name.into(), bevy / cueline), (format!("bevy_{name}"), bevy / hosted)]);
    }
    let model = corpus_model(cast::MANNEQUIN);
    let stage = |acts| cast::stage(Workload::Crowd.usual_size(), acts, model.as_deref());
    let [with, without] = timing::race([&mut stage(true)?, &mut stage(false)?], ROUNDS, 2)?;
    let mut hitch = 0.0_f64;
    for cutscene in hitch::CUTSCENES {
        let [worst, median] = hitch::worst_and_median(cutscene, 5)?;
        hitch = hitch.max(worst / median);
    }
    figures.extend([("cast".into(), with / without), ("worst_step".into(), hitch)]);
    figures.extend(memory()?);
    let fields = figures.iter().map(|(key, figure)| format!(r#""{key}": {figure:.2}"#));
    println!("{{{}}}", Vec::from_iter(fields).join(", "));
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
