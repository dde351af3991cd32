//! Prints the heap bytes that directors and timelines keep, beside their limits.
//!
//! It is a program of its own because counting replaces the allocator, which would spoil timings.

use std::process::ExitCode;

use cueline_benches::checks::{ensure, no_diagnostics};
use cueline_benches::inputs::{corpus_model, in_seconds, phase};
use cueline_benches::large_file::LargeFile;
use cueline_benches::report::{self, Limit};
use cueline_benches::{events, new_app, props, step_length, timing};
use cueline_engine::animation::Model;
use cueline_engine::assets::read_file;
use cueline_engine::{Diagnostic, seconds};
use cueline_timeline::{Director, Looping, Sequencing};
use serde_json::{Value, json};

/// The bytes that `work` allocates and does not free.
fn kept(work: impl FnOnce() -> Result<(), Diagnostic>) -> Result<f64, Diagnostic> {
    let mut outcome = Ok(());
    let counts = allocation_counter::measure(|| outcome = work());
    outcome.map(|()| counts.bytes_current as f64)
}

/// The bytes that `count` entities keep after a second of looping `tracks`, or of having no director.
fn entities(count: usize, tracks: Option<&[Value]>) -> Result<f64, Diagnostic> {
    let mut app = new_app();
    let world = app.world_mut();
    events::add_counter(world);
    let file = json!({ "duration": in_seconds(props::PERIOD), "tracks": tracks.unwrap_or(&[]) });
    let timeline = world.load_from_memory("loop.timeline.json", file.to_string().into_bytes())?;
    let bytes = kept(|| {
        for index in 0..count {
            let name = format!("Instance{index}");
            let start = seconds(in_seconds(phase(index, props::PERIOD)));
            let director =
                Director::new(timeline.clone()).looping(Looping::Wrap).starting_at(start);
            match tracks {
                Some(_) => app.world_mut().spawn(&name, None, (director,)),
                None => app.world_mut().spawn(&name, None, ()),
            };
        }
        (0..60).for_each(|_| app.step_simulation(step_length()));
        no_diagnostics(app.world())
    })?;
    let playing = app.world().sequencer_counters().active_directors;
    ensure(playing == tracks.map_or(0, |_| count), "not every director plays")?;
    Ok(bytes)
}

/// The bytes that one more entity keeps. This leaves out what is there once, such as the journal.
fn each(count: usize, tracks: Option<&[Value]>) -> Result<f64, Diagnostic> {
    Ok((entities(count, tracks)? - entities(count / 2, tracks)?) / (count / 2) as f64)
}

fn directors() -> Result<(), Diagnostic> {
    // Arrays grow by doubling. 16,000 nearly fills them; 10,000 leaves them two-fifths empty.
    for count in [16_000, 10_000] {
        let (entity, director) = (each(count, None)?, each(count, Some(&[]))?);
        let print = |measure: &str, with: f64, without: f64, shares: usize, limit| {
            let measure = format!("{count} directors: {measure}");
            let from = format!("({with:.0} - {without:.0}) / {shares}");
            let bytes = (with - without) / shares as f64;
            report::figure(&measure, bytes, "bytes", Limit::AtMost(limit), &from);
        };
        print("each, with no track", director, entity, 1, 512.0);
        let (signals, properties) = ([(); 3].map(|()| events::track()), props::tracks());
        for (measure, tracks) in [
            ("one signal track", &signals[..1]),
            ("each of 3 signal tracks", &signals),
            ("one property track", &properties[..1]),
            ("each of 3 property tracks", &properties),
        ] {
            print(measure, each(count, Some(tracks))?, director, tracks.len(), 256.0);
        }
    }
    Ok(())
}

fn timeline() -> Result<(), Diagnostic> {
    let file = LargeFile::new(10_000_000);
    let mut app = file.app();
    let (bytes, size) = (kept(|| file.load(&mut app))?, file.text().len() as f64);
    file.check(&app)?;
    let from = format!("{:.1} MB / {:.1} MB", bytes / 1e6, size / 1e6);
    let measure = "timeline of 10 MB: kept against its size";
    report::figure(measure, bytes / size, "x", Limit::AtMost(15.0), &from);
    Ok(())
}

/// The bytes that a loaded model keeps, and those of its file.
fn model_sizes(path: &str) -> Result<[f64; 2], Diagnostic> {
    let (mut app, size) = (new_app(), read_file(path.as_ref())?.len() as f64);
    Ok([kept(|| app.world_mut().load::<Model>(path).map(drop))?, size])
}

fn model(path: &str) -> Result<(), Diagnostic> {
    let [bytes, size] = model_sizes(path)?;
    let from = format!("{:.2} MB / {:.2} MB", bytes / 1e6, size / 1e6);
    report::figure("model: kept against its size", bytes / size, "x", Limit::AtMost(1.2), &from);
    Ok(())
}

/// The figures that `benches/compare --json` gives beside its own.
fn print_json() -> Result<(), Diagnostic> {
    let own = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/models/traveller.glb");
    let [model, file] = model_sizes(corpus_model("Knight.glb").as_deref().unwrap_or(own))?;
    let (entity, director) = (each(16_000, None)?, each(16_000, Some(&[]))?);
    let track = (each(16_000, Some(&props::tracks()))? - director) / 3.0;
    let figures = json!({
        "director_bytes": director - entity, "property_track_bytes": track, "model": model / file,
    });
    println!("{figures}");
    Ok(())
}

fn run(names: &[String]) -> Result<(), Diagnostic> {
    // Only this thread's allocations are counted.
    timing::keep_to_one_thread()?;
    if names == ["--json"] {
        return print_json();
    }
    report::heading();
    let is_wanted = |section| names.is_empty() || names.iter().any(|name| name == section);
    if is_wanted("directors") {
        directors()?;
    }
    if is_wanted("timeline") {
        timeline()?;
    }
    names.iter().filter(|name| name.contains('.')).try_for_each(|path| model(path))
}

fn main() -> ExitCode {
    let names: Vec<_> = std::env::args().skip(1).collect();
    let is_known = |name: &String| name == "directors" || name == "timeline" || name.contains('.');
    if names != ["--json"] && !names.iter().all(is_known) {
        eprintln!("usage: memory [directors|timeline|MODEL.glb]... or memory --json");
        return ExitCode::from(2);
    }
    run(&names).map_or_else(
        |fault| {
            eprintln!("{fault}");
            ExitCode::FAILURE
        },
        |()| ExitCode::SUCCESS,
    )
}
