//! The table and the JSON lines of a trace.

use std::io::{self, Write};

use cueline_engine::World;
use cueline_engine::assets::Printable;
use cueline_engine::journal::Entry;
use cueline_timeline::Sequencing;
use cueline_timeline::testing::{Output, summary};
use serde_json::{Value, json};

use crate::report;

/// Prints a trace as JSON lines, or as a table for people.
pub struct Printer {
    json: bool,
    director_width: usize,
}

impl Printer {
    pub fn new(world: &World, json: bool) -> Self {
        let directors = world.entities().filter(|&entity| world.director_status(entity).is_some());
        let widest = directors.map(|entity| world.path(entity).chars().count()).max().unwrap_or(0);
        Self { json, director_width: widest.clamp("director".len(), 48) }
    }

    pub fn heading(&self, out: &mut impl Write) -> io::Result<()> {
        if self.json {
            Ok(())
        } else {
            self.row(out, ["tick", "seconds", "director", "playhead", "event"])
        }
    }

    pub fn print(&self, out: &mut impl Write, output: &Output) -> io::Result<()> {
        match output {
            Output::Entry(entry) if self.json => {
                writeln!(out, "{}", Value::Object(entry.to_json()))
            }
            Output::Entry(entry) => {
                let playhead = entry
                    .playhead()
                    .map(|time| format!("{:.3}", time.as_seconds()))
                    .unwrap_or_default();
                let (tick, at) =
                    (entry.tick().to_string(), format!("{:.3}", entry.at().as_seconds()));
                self.row(
                    out,
                    [
                        &tick,
                        &at,
                        entry.text("director").unwrap_or_default(),
                        &playhead,
                        &describe(entry),
                    ],
                )
            }
            Output::State(state) if self.json => writeln!(out, "{state}"),
            Output::State(state) => self.print_state(out, state),
            // Flushed first, so that on a terminal it stands beside what caused it.
            Output::Diagnostic(fault) => out.flush().map(|()| report::print(fault)),
            _ => Ok(()),
        }
    }

    /// A row for the world, and under it a line for each entity.
    fn print_state(&self, out: &mut impl Write, state: &Value) -> io::Result<()> {
        let at = format!("{:.3}", state["at"].as_f64().unwrap_or_default());
        let event = format!("state{}", unusual_fields(state, &["tick", "at", "type", "entities"]));
        self.row(out, [&state["tick"].to_string(), &at, "", "", &event])?;
        state["entities"].as_array().into_iter().flatten().try_for_each(|entity| {
            let path = entity["path"].as_str().unwrap_or_default();
            let line = format!(
                "{path}{}",
                unusual_fields(entity, &["path", "world", "nodes", "particles"])
            );
            writeln!(out, "{:19}{}", "", Printable(&line))?;
            let mut particles = entity["particles"].as_array().into_iter().flatten();
            particles
                .try_for_each(|it| writeln!(out, "{:21}particle{}", "", unusual_fields(it, &[])))
        })
    }

    fn row(&self, out: &mut impl Write, cells: [&str; 5]) -> io::Result<()> {
        let [tick, at, director, playhead, event] = cells.map(|cell| Printable(cell).to_string());
        writeln!(
            out,
            "{tick:>6} {at:>8}  {director:<width$} {playhead:>8}  {event}",
            width = self.director_width
        )
    }
}

fn describe(entry: &Entry) -> String {
    let mut words = vec![summary(entry)];
    match entry.kind() {
        "@sequence" => words.extend(entry.text("timeline").map(|name| format!("\"{name}\""))),
        "@line" => {
            words.extend(
                entry.text("speaker").filter(|it| !it.is_empty()).map(|it| format!("{it}:")),
            );
            words.extend(entry.text("text").map(|text| format!("\"{text}\"")));
        }
        _ => words.extend(
            ["prefab", "message"].iter().filter_map(|key| entry.text(key)).map(str::to_owned),
        ),
    }
    words.extend(entry.get("params").map(ToString::to_string));
    words.extend(
        entry
            .text("target")
            .filter(|&target| Some(target) != entry.text("director"))
            .map(|target| format!("-> {target}")),
    );
    words.extend(entry.cause().map(|cause| format!("({cause})")));
    words.extend(entry.is_reverse().then(|| "(in reverse)".to_owned()));
    words.join(" ")
}

/// The fields of a state that are neither `hidden`, empty nor at their default, each after a gap.
fn unusual_fields(object: &Value, hidden: &[&str]) -> String {
    let is_usual = |key: &str, value: &Value| match key {
        "active" => *value == true,
        "position" => *value == json!([0.0, 0.0, 0.0]),
        "rotation" => *value == json!([0.0, 0.0, 0.0, 1.0]),
        "scale" => *value == json!([1.0, 1.0, 1.0]),
        "screen" => value.as_object().is_some_and(|parts| parts.values().all(Value::is_null)),
        "droppedParticles" => *value == 0,
        _ => [json!(null), json!(false), json!([]), json!({})].contains(value),
    };
    let fields = object.as_object().into_iter().flatten();
    fields
        .filter(|(key, value)| !hidden.contains(&key.as_str()) && !is_usual(key, value))
        .map(|(key, value)| format!("  {key} {value}"))
        .collect()
}
