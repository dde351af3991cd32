//! `cueline profile`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use accounting_allocator::AccountingAlloc;
use clap::Args;
use cueline_engine::Diagnostic;
use cueline_engine::assets::{Printable, write_file};
use cueline_engine::profile::{By, Cost, Profiler, SlowStep};
use cueline_engine::time::FrameRate;
use cueline_timeline::testing::{Headless, Output, Trace};
use serde_json::{Value, json};

use crate::arguments::parse_rate;
use crate::choose::advise;
use crate::report::{self, Failure, count};
use crate::scene::SceneFiles;
use crate::stepping::{self, Course, Grid};

#[global_allocator]
static HEAP: AccountingAlloc = AccountingAlloc::new();

pub fn bytes_in_use() -> i64 {
    let all = HEAP.count().all_time;
    all.alloc.wrapping_sub(all.dealloc) as i64
}

/// How many rows each table shows.
const ROWS: usize = 10;
/// How often a scene is played before it counts as over its budget.
const TRIES: usize = 3;
const TABLES: [(&str, By); 3] =
    [("directors", By::Director), ("tracks", By::Track), ("kinds", By::Kind)];

/// Plays a scene with no window, and says where its time and memory go.
#[derive(Args)]
#[command(after_help = "Examples:\n  cueline profile ruin.scene.json --out ruin.trace.json\n  \
    cueline profile ruin.scene.json --budget 2")]
pub struct Options {
    #[command(flatten)]
    files: SceneFiles,
    /// Steps a second [default: 60]
    #[arg(long, value_name = "N", value_parser = parse_rate, allow_negative_numbers = true)]
    fps: Option<FrameRate>,
    #[command(flatten)]
    course: Course,
    /// Exit with 1 if a step takes more than so many milliseconds
    #[arg(long, value_name = "MS", value_parser = parse_budget, allow_negative_numbers = true)]
    budget: Option<Duration>,
    /// Write a trace that Perfetto opens
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Let --out replace a file that is not a trace
    #[arg(long, requires = "out")]
    force: bool,
    /// Print every row, as JSON
    #[arg(long)]
    json: bool,
}

fn parse_budget(text: &str) -> Result<Duration, &'static str> {
    let budget = text.parse().ok().and_then(|ms: f64| Duration::try_from_secs_f64(ms / 1e3).ok());
    budget.ok_or("expected milliseconds, such as 2 or 0.5")
}

/// Plays the scene once, and gives `warn` its faults.
fn play(options: &Options, warn: fn(&Diagnostic)) -> Result<(Profiler, Headless), Diagnostic> {
    let (script, mut game) = (options.course.script()?, Headless::new());
    game.world_mut().set_profiler(Some(
        options.out.as_ref().map_or_else(Profiler::new, |_| Profiler::tracing()),
    ));
    let mut game = options.files.load_into(game, warn)?;
    let trace = Trace::new(options.course.choices.add_to(script, game.world())?);
    let grid = Grid::Rate(options.fps.unwrap_or(FrameRate::SIXTY));
    stepping::run(&mut game, trace, grid, options.course.end(), |output| {
        if let Output::Diagnostic(fault) = output {
            warn(&advise(fault));
        }
        Ok::<_, Diagnostic>(())
    })?;
    Ok((game.world_mut().set_profiler(None).unwrap_or_default(), game))
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let (mut profiler, mut game) = play(options, report::print)?;
    let excess = |it: &Profiler| {
        it.slowest_steps()
            .first()
            .cloned()
            .zip(options.budget)
            .filter(|(step, budget)| step.time > *budget)
    };
    // A busy machine can hold up any step once.
    for _ in 1..TRIES {
        if excess(&profiler).is_some() {
            (profiler, game) = play(options, |_| {})?;
        }
    }
    if let Some(out) = &options.out {
        write_trace(&profiler, &game, out, options.force)?;
    }
    report::say(if options.json {
        vec![to_json(&profiler).to_string()]
    } else {
        tables(&profiler)
    })?;
    let Some((step, budget)) = excess(&profiler) else { return Ok(()) };
    let [time, budget] = [step.time, budget].map(millis);
    let message =
        format!("the step to {} took {time:.3} ms, and the budget is {budget} ms", step.at);
    report::print(&Diagnostic::error(message).with_help(deeds(&step).join("; ")));
    Err(Failure::Faults)
}

fn write_trace(
    profiler: &Profiler,
    game: &Headless,
    out: &Path,
    force: bool,
) -> Result<(), Diagnostic> {
    const START: &str = "{\"traceEvents\":[\n";
    let events = Vec::from_iter(profiler.trace().map(|it| it.to_string())).join(",\n");
    write_file(out, format!("{START}{events}\n]}}\n").as_bytes(), |old| {
        game.world().assets().check_output(old)?;
        match force || std::fs::read(old).is_ok_and(|it| it.starts_with(START.as_bytes())) {
            true => Ok(()),
            false => {
                Err(Diagnostic::error(format!("`{}` exists, and is not a trace", old.display()))
                    .with_help("give --force to replace it"))
            }
        }
    })
}

fn millis(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

fn deeds(step: &SlowStep) -> Vec<String> {
    step.deeds
        .iter()
        .map(|(deed, time)| format!("{:.3} ms  {}", millis(*time), Printable(deed)))
        .collect()
}

fn tables(profiler: &Profiler) -> Vec<String> {
    let (steps, median) = (count(profiler.step_count(), "step"), millis(profiler.median_step()));
    let worst = profiler.slowest_steps().first().map_or(0.0, |it| millis(it.time));
    let mut lines =
        vec![format!("{steps}: the median took {median:.3} ms, and the worst {worst:.3} ms")];
    let is_timeline = |it: &Cost| !it.source.director.is_empty();
    let (tracks, rest): (_, Vec<_>) = profiler.costs(By::Track).into_iter().partition(is_timeline);
    let (files, systems) = rest.into_iter().partition(|it| it.source.kind == "file");
    let tables: [(_, Vec<_>); 5] = [
        ("director", profiler.costs(By::Director)),
        ("track", tracks),
        ("kind", profiler.costs(By::Kind)),
        ("shared work", systems),
        ("loading", files),
    ];
    for (title, costs) in tables.into_iter().filter(|it| !it.1.is_empty()) {
        lines.push(format!("\n  total ms   heap kB  {title}"));
        lines.extend(costs.iter().take(ROWS).map(|Cost { source, time, bytes, .. }| {
            let (kilobytes, source) = (bytes.unwrap_or(0) as f64 / 1e3, source.to_string());
            format!("{:>10.3} {kilobytes:>9.1}  {}", millis(*time), Printable(&source))
        }));
        lines.extend(
            (costs.len() > ROWS).then(|| format!("{:22}and {} more", "", costs.len() - ROWS)),
        );
    }
    lines.push("\nthe slowest steps".into());
    for step in profiler.slowest_steps() {
        lines.push(format!("{:>10.3} ms, to {:.3} s", millis(step.time), step.at.as_seconds()));
        lines.extend(deeds(step).iter().map(|deed| format!("{:9}{deed}", "")));
    }
    lines
}

fn to_json(profiler: &Profiler) -> Value {
    let deed = |(deed, time): &(String, Duration)| json!({ "what": deed, "ms": millis(*time) });
    let step = |it: &SlowStep| json!({ "at": it.at.as_seconds(), "ms": millis(it.time), "deeds": Vec::from_iter(it.deeds.iter().map(deed)) });
    let mut all = json!({
        "steps": profiler.step_count(),
        "medianMs": millis(profiler.median_step()),
        "slowest": Vec::from_iter(profiler.slowest_steps().iter().map(step)),
    });
    for (key, by) in TABLES {
        let row = |Cost { source, time, bytes, .. }| {
            let mut row = json!(source);
            (row["ms"], row["bytes"]) = (millis(time).into(), bytes.into());
            row
        };
        all[key] = profiler.costs(by).into_iter().map(row).collect();
    }
    all
}
