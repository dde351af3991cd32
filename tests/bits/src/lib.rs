//! A report that is the same on two machines only if they compute the same bits.
//!
//! The demo and some generated scenes are played. Every so often a line gives checksums of the
//! journal, the state and the text of a snapshot. Halfway, that text is restored in a new world,
//! which is played too. Where reports agree, the text is the very one that the other machine wrote.

use std::collections::BTreeMap;
use std::error::Error;
use std::fmt::Write;

use base64::prelude::*;
use cueline_demo::autoplay::Autoplay;
use cueline_demo::files::Files;
use cueline_timeline::engine::snapshot::checksum;
use cueline_timeline::engine::{App, World};
use cueline_timeline::testing::{Output, Script, Trace, state_with_particles};
use cueline_timeline::{Time, seconds};
use serde::Deserialize;
use serde_json::Value;

type Outcome<T> = Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
struct Generated {
    /// What every scene has, in base64.
    media: BTreeMap<String, String>,
    scenes: Vec<Scene>,
}

#[derive(Deserialize)]
struct Scene {
    files: Vec<(String, Value)>,
    script: Value,
}

/// Plays the demo and the `generated` scenes. A report that `is_whole` has the JSON behind each
/// checksum, to show where two machines part.
pub fn report(generated: &str, is_whole: bool) -> Outcome<String> {
    let Generated { media, scenes } = serde_json::from_str(generated)?;
    let mut report = Report { text: String::new(), is_whole };
    for (index, scene) in scenes.iter().enumerate() {
        let script = Script::parse(&scene.script.to_string())?;
        report.play(&format!("scene {index}"), || stage(scene, &media), &script, seconds(0.5))?;
    }
    for option in 0..2 {
        report.play(
            &format!("demo {option}"),
            || demo(option),
            &Script::default(),
            seconds(15.0),
        )?;
    }
    Ok(report.text)
}

fn stage(scene: &Scene, media: &BTreeMap<String, String>) -> Outcome<App> {
    let mut app = App::new();
    cueline_timeline::install(&mut app);
    let assets = app.world_mut().assets_mut();
    scene
        .files
        .iter()
        .for_each(|(path, json)| assets.add_file(path, json.to_string().into_bytes()));
    for (path, bytes) in media {
        assets.add_file(path, BASE64_STANDARD.decode(bytes)?);
    }
    app.world_mut().spawn_scene("main.scene.json")?;
    Ok(app)
}

fn demo(option: usize) -> Outcome<App> {
    let language = (option == 1).then(|| "fr".to_owned());
    let setup = cueline_demo::Setup { files: Files::Carried, language, ..Default::default() };
    let mut app = cueline_demo::load(&setup)?;
    Autoplay { option, skips: false }.install(&mut app);
    Ok(app)
}

struct Report {
    text: String,
    is_whole: bool,
}

impl Report {
    const LINES: i64 = 16;
    /// Off the grid that generated scenes are written on.
    const STEP: f64 = 0.031;

    fn play(
        &mut self,
        name: &str,
        load: impl Fn() -> Outcome<App>,
        script: &Script,
        interval: Time,
    ) -> Outcome<()> {
        let (half, whole) = (interval * (Self::LINES / 2), interval * Self::LINES);
        let (mut app, mut trace) = (load()?, Trace::new(script.clone()));
        self.run(name, &mut app, &mut trace, interval, half)?;
        let saved = serde_json::to_string(&app.world_mut().snapshot()?)?;
        self.run(name, &mut app, &mut trace, interval, whole)?;

        let mut app = load()?;
        app.world_mut().restore(&serde_json::from_str(&saved)?)?;
        let mut trace = Trace::new(script.clone().after(app.world().clock().now()));
        self.run(&format!("{name} restored"), &mut app, &mut trace, interval, whole)
    }

    fn run(
        &mut self,
        name: &str,
        app: &mut App,
        trace: &mut Trace,
        interval: Time,
        until: Time,
    ) -> Outcome<()> {
        let now = |app: &App| app.world().clock().now();
        while now(app) < until {
            let (end, mut journal, mut states) = (now(app) + interval, Vec::new(), Vec::new());
            for step in 0.. {
                if now(app) >= end {
                    break;
                }
                trace.step(app, seconds(Self::STEP).min(end - now(app)), |output| {
                    if let Output::Entry(entry) = output {
                        journal.push(entry.to_json());
                    }
                });
                if step % 16 == 15 {
                    states.push(self.shown(&state_with_particles(app.world())));
                }
            }
            self.line(name, app.world_mut(), journal.into(), states.into())?;
        }
        Ok(())
    }

    fn line(
        &mut self,
        name: &str,
        world: &mut World,
        journal: Value,
        states: Value,
    ) -> Outcome<()> {
        let (at, snapshot) = (world.clock().now(), serde_json::to_value(world.snapshot()?)?);
        let [journal, states, snapshot] = [journal, states, snapshot].map(|it| self.shown(&it));
        Ok(writeln!(
            self.text,
            "{name} at {at}: journal {journal:#} state {states:#} snapshot {snapshot:#}"
        )?)
    }

    /// The checksum is of the text, in which the order of keys and the sign of zero count.
    fn shown(&self, json: &Value) -> Value {
        if self.is_whole { json.clone() } else { checksum(&json.to_string().into()).into() }
    }
}
