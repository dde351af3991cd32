//! Runs each command on a project, and on one that is ten times as large in one way, and prints how
//! many times as long that takes.

use std::error::Error;
use std::path::Path;
use std::process::{Command, Stdio};

use cueline_benches::timing::timed;
use serde_json::{Value, json};

/// `verify` comes last. It tries the whole state at every edge, so it gets smaller projects.
const COMMANDS: [&str; 12] = [
    "trace main.scene.json --dt 1",
    "profile main.scene.json --fps 1",
    "check .",
    "fmt .",
    "deps main.scene.json",
    "pack main.scene.json --out pack --allow-faults",
    "export main.scene.json --out cut.otio",
    "render main.scene.json --fps 1 --out lines.srt",
    "strings export main.scene.json --out lines.po",
    "insert main.timeline.json --at 1 --length 1",
    "rename main.scene.json --entity Root Top",
    "verify main.scene.json",
];

/// Each with the smaller of its two counts.
const DIMENSIONS: [(&str, usize); 14] = [
    ("tracks", 1000),
    ("misspelt targets", 300),
    ("keys", 1000),
    ("markers", 1000),
    ("directors", 400),
    ("sub-directors", 400),
    ("prefab instances", 1000),
    ("named instances", 1000),
    ("directed instances", 1000),
    ("lines", 200),
    ("shots", 200),
    ("time clips", 200),
    ("attachments", 30),
    ("path clips", 30),
];

/// The children of the director, and its timeline.
fn project(dimension: &str, count: usize) -> (Value, Value) {
    let all = |each: &dyn Fn(usize) -> Value| (0..count).map(each).collect::<Value>();
    let (name, at) = (|it| format!("Entity{it}"), |it| 9.0 * it as f64 / count as f64);
    let one_track =
        |kind, list: &str, items| json!([{ "type": kind, "target": name(0), list: items }]);
    // Items that need room follow each other, three seconds apart.
    let is_long = ["lines", "shots", "time clips", "path clips"].contains(&dimension);
    let in_turn = |more: Value| {
        all(&|it| {
            let mut item = more.clone();
            (item["start"], item["end"]) = ((3 * it).into(), (3 * it + 2).into());
            item
        })
    };
    let spawns = |prefab| {
        let clips = all(&|it| json!({ "start": at(it), "prefab": prefab }));
        json!({ "type": "control", "target": name(0), "clips": clips })
    };
    let tracks = match dimension {
        "tracks" => all(&|it| slide(&name(it))),
        "misspelt targets" => all(&|it| slide(&format!("Entiyt{it}"))),
        "keys" => {
            json!([{ "type": "property", "property": "values.x", "keys": all(&|it| json!({ "t": at(it), "value": it })) }])
        }
        "markers" => one_track(
            "signal",
            "markers",
            all(
                &|it| json!({ "t": at(it), "action": "setVariable", "params": { "name": name(it), "value": 1 } }),
            ),
        ),
        "sub-directors" => all(
            &|it| json!({ "type": "control", "target": name(it), "clips": [{ "start": at(it), "subdirector": true }] }),
        ),
        "prefab instances" => json!([spawns("box.prefab.json")]),
        "named instances" => json!([spawns("box.prefab.json"), slide("Entity0/Box")]),
        "directed instances" => json!([spawns("directed.prefab.json")]),
        "lines" => one_track("dialogue", "lines", in_turn(json!({ "text": "Who goes there?" }))),
        "shots" => one_track(
            "camera",
            "shots",
            in_turn(json!({ "blendOut": 0.5, "camera": { "frame": name(0) } })),
        ),
        "time clips" => one_track("time", "clips", in_turn(json!({ "speed": 0.5 }))),
        "attachments" => all(
            &|it| json!({ "type": "attach", "target": name(it), "keys": [{ "t": at(it), "to": "." }] }),
        ),
        "path clips" => {
            one_track("path", "clips", in_turn(json!({ "points": [[1, 0, 1], [0, 0, 0]] })))
        }
        _ => json!([]),
    };
    let entity = |it| match dimension.ends_with("directors") {
        true => json!({ "name": name(it), "director": { "timeline": "child.timeline.json" } }),
        false => json!({ "name": name(it), "shape": "box" }),
    };
    let entities = tracks.as_array().map(Vec::len).filter(|&it| it > 0).unwrap_or(count);
    (
        (0..entities).map(entity).collect(),
        json!({ "duration": if is_long { 3 * count } else { 10 }, "tracks": tracks }),
    )
}

fn slide(target: &str) -> Value {
    let keys = json!([{ "t": 0, "value": 0 }, { "t": 5, "value": 1 }]);
    json!({ "type": "property", "target": target, "property": "transform.position.x", "keys": keys })
}

/// In nanoseconds, or `None` if the command refuses the project.
fn time(
    cueline: &Path,
    command: &str,
    dimension: &str,
    count: usize,
) -> Result<Option<f64>, Box<dyn Error>> {
    let (folder, (children, timeline)) = (tempfile::tempdir()?, project(dimension, count));
    let root = json!({ "name": "Root", "director": { "timeline": "main.timeline.json" }, "children": children });
    let child = json!({ "timeline": "child.timeline.json" });
    for (name, json) in [
        ("main.scene.json", json!({ "entities": [root] })),
        ("main.timeline.json", timeline),
        ("child.timeline.json", json!({ "duration": 1, "tracks": [slide("")] })),
        ("box.prefab.json", json!({ "root": { "name": "Box" } })),
        ("directed.prefab.json", json!({ "root": { "name": "Box", "director": child } })),
    ] {
        std::fs::write(folder.path().join(name), format!("{json:#}"))?;
    }
    let mut run = Command::new(cueline);
    run.args(command.split(' ')).current_dir(&folder).stdout(Stdio::null()).stderr(Stdio::null());
    let (time, status) = timed(|| run.status());
    Ok(matches!(status?.code(), Some(0 | 1)).then_some(time))
}

fn main() -> Result<(), Box<dyn Error>> {
    let cueline = std::env::args().nth(1).ok_or("usage: growth PATH_OF_CUELINE")?;
    let cueline = Path::new(&cueline).canonicalize()?;
    let names = COMMANDS.map(|it| format!("{:>8}", it.split(' ').next().unwrap_or(it)));
    println!("{:24}{}", "", names.concat());
    for (dimension, count) in DIMENSIONS {
        print!("{dimension:<18}{count:>6}");
        for command in COMMANDS {
            let count = if command.starts_with("verify") { 4 } else { count };
            let [small, large] =
                [count, 10 * count].map(|it| time(&cueline, command, dimension, it));
            print!(
                "{:>8}",
                small?
                    .zip(large?)
                    .map_or("-".into(), |(small, large)| format!("{:.1}x", large / small))
            );
        }
        println!();
    }
    Ok(())
}
