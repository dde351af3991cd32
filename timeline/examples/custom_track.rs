//! A game's own kind of track. `weather` clips fade the rain on their target to a level.
//! Run it with `cargo run --example custom_track`.

use std::sync::Arc;

use cueline_timeline::engine::assets::{Fields, Loader};
use cueline_timeline::engine::format::{self, Definitions, Items, LENGTH, Record};
use cueline_timeline::engine::properties::{Property, Value};
use cueline_timeline::tracks::{Driver, Drives, Sampling, Schedule, Track};
use cueline_timeline::{Diagnostic, Sequencing, Time, seconds, testing::Headless};

#[derive(Clone, serde::Deserialize, serde::Serialize)]
struct Rain(f32);

/// Makes it rain on the target.
#[derive(Record)]
#[record(schema = { "x-color": "#6fa8dc", "x-first": { "start": 0, "duration": 2, "level": 1 } })]
struct WeatherFormat<'a> {
    /// Its showers. Those that overlap blend.
    clips: Items<'a, Shower>,
}

/// Rain at one level.
#[derive(Record)]
struct Shower {
    /// When it begins.
    start: Time,
    /// How long it lasts.
    #[field(LENGTH)]
    duration: Time,
    /// Seconds that it takes to reach its level.
    #[field(LENGTH, default)]
    fade: Time,
    /// How hard it falls.
    #[field(0.0..=10.0)]
    level: f64,
}

impl Driver for Shower {
    // `rain` arrives holding what lies beneath, so clips that overlap blend.
    fn apply(&self, at: &Sampling<'_>, rain: &mut Value) {
        let weight = (at.time - self.start).fraction_of(self.fade).clamp(0.0, 1.0);
        rain.blend(&Value::Number(self.level), weight);
    }
}

struct Weather {
    rain: Property,
    showers: Vec<Arc<Shower>>,
}

impl Track for Weather {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        loader: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        let mut showers = Vec::new();
        WeatherFormat::from_fields(track)?.clips.read(|shower, _| {
            schedule.drive(shower.start..shower.start + shower.duration, showers.len());
            showers.push(Arc::new(shower));
            Ok(())
        });
        Ok(Self { rain: loader.world().property("rain")?, showers })
    }

    fn describe(definitions: &mut Definitions) -> serde_json::Value {
        WeatherFormat::describe(definitions)
    }

    fn drive(&self, item: usize, drives: &mut Drives<'_>) {
        drives.add(drives.target(), &self.rain, self.showers[item].clone());
    }
}

const STORM: &str = r#"{ "duration": 8, "tracks": [{ "type": "weather", "after": "restore", "clips": [
    { "start": 1, "duration": 6, "level": 4 }, { "start": 2, "duration": 4, "level": 8, "fade": 2 },
    { "start": 3, "duration": 1, "levle": 9 }] }] }"#;
const MOOR: &str = r#"{ "entities": [
    { "name": "Moor", "rain": 1, "director": { "timeline": "storm.timeline.json" } }] }"#;

#[cfg_attr(test, test)]
fn main() -> Result<(), Diagnostic> {
    let mut game = Headless::new();
    let world = game.world_mut();
    world.add_component::<Rain>("rain");
    world.save_component::<Rain>("rain");
    world.add_property("rain", |rain: &mut Rain| &mut rain.0);
    world.add_track_kind::<Weather>("weather");
    game.add_file("storm.timeline.json", STORM);
    game.add_file("moor.scene.json", MOOR);
    game.spawn_scene("moor.scene.json")?;
    let moor = game.world().find("Moor")?;
    let rain = |game: &Headless| game.world().get::<Rain>(moor).map(|rain| rain.0);

    let slip = game.world().diagnostics()[0].to_string();
    assert!(slip.contains("storm.timeline.json:3") && slip.contains("`level`"), "{slip}");
    game.run_for(seconds(3.0));
    assert_eq!(rain(&game), Some(6.0), "half way from the first clip to the second");
    let saved = game.world_mut().snapshot()?;
    game.director("Moor")?.scrub(seconds(1.5));
    assert_eq!(rain(&game), Some(4.0), "a scrub shows what play would");
    game.director("Moor")?.skip();
    assert_eq!(rain(&game), Some(1.0), "a skip ends it, and `restore` gives the drizzle back");
    game.world_mut().restore(&saved)?;
    game.run_for(seconds(0.5));
    assert_eq!(rain(&game), Some(7.0), "a snapshot goes on in mid-fade");
    game.run_to_end("Moor", seconds(9.0))?;
    assert_eq!(rain(&game), Some(1.0), "and it still knows what to give back");
    Ok(())
}
