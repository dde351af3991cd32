//! A game's own kind of track, defined once.

use cueline_engine::assets::{Fields, Json, Loader};
use cueline_engine::format::{self, Definitions, Items, Record};
use cueline_engine::properties::Color;
use cueline_engine::{Diagnostic, Time};
use cueline_timeline::schema::FileKind;
use cueline_timeline::testing::Headless;
use cueline_timeline::tracks::{Schedule, Track};
use cueline_timeline::{Sequencing, Timeline, manifest};
use serde_json::{Value, json};

/// Sets off fireworks.
#[derive(Record)]
struct FireworksFormat<'a> {
    /// What goes up.
    rockets: Items<'a, Rocket<'a>>,
}

/// One rocket.
#[derive(Record)]
struct Rocket<'a> {
    /// When it is lit.
    t: Time,
    /// Metres that it climbs.
    #[field(1.0..=90.0, default = 30.0)]
    peak_height: f32,
    /// Its colour.
    #[field(default = Color::WHITE)]
    _color: Color,
    /// Its bang.
    #[field(format::SOUND)]
    _sound: Option<Json<'a>>,
    /// What it bursts into.
    _rockets: Option<Vec<Rocket<'a>>>,
}

struct Fireworks;

impl Track for Fireworks {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        _: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        FireworksFormat::from_fields(track)?.rockets.read(|rocket, fields| {
            let event = cueline_timeline::tracks::item_event("rocket", fields);
            schedule.point(rocket.t, 0).journal(event.with("height", rocket.peak_height));
            Ok(())
        });
        Ok(Self)
    }

    fn describe(definitions: &mut Definitions) -> Value {
        FireworksFormat::describe(definitions)
    }
}

fn game() -> Headless {
    let mut game = Headless::new();
    game.world_mut().add_track_kind::<Fireworks>("fireworks");
    game
}

#[test]
fn its_reader_has_defaults_places_and_suggestions() {
    let mut game = game();
    let rockets =
        "{ \"t\": 1 },\n{ \"t\": 2, \"peakHeight\": 91 },\n{ \"t\": 3, \"peekHeight\": 5 }";
    let track = format!(r#"{{ "tracks": [{{ "type": "fireworks", "rockets": [{rockets}] }}] }}"#);
    game.add_file("show.timeline.json", track);
    game.world_mut().load::<Timeline>("show.timeline.json").unwrap();
    let faults = Vec::from_iter(game.world().diagnostics().iter().map(ToString::to_string));
    assert_eq!(faults.len(), 2, "{faults:#?}");
    assert!(faults[0].contains(":2:") && faults[0].contains("a number from 1 to 90"), "{faults:?}");
    assert!(faults[1].contains(":3:") && faults[1].contains("`peakHeight`?"), "{faults:?}");

    let scene = r#"{ "entities": [{ "director": { "timeline": "show.timeline.json" } }] }"#;
    game.add_file("show.scene.json", scene);
    game.spawn_scene("show.scene.json").unwrap();
    game.run_for(Time::SECOND * 4);
    let rockets = game.journal().of_kind("rocket");
    let heights = rockets.entries().iter().map(|entry| entry.to_json()["height"].as_f64());
    assert_eq!(Vec::from_iter(heights), [Some(30.0); 2]);
}

#[test]
fn its_schema_reaches_tools_that_lack_its_code() {
    let (game, mut tool) = (game(), Headless::new());
    tool.add_file("actions.json", manifest::to_json(game.world()).to_string());
    manifest::read(tool.world_mut(), "").unwrap();
    assert!(tool.world().diagnostics().is_empty());
    let schema = FileKind::Timeline.schema_for(tool.world());
    assert_eq!(schema, FileKind::Timeline.schema_for(game.world()));

    let track = &schema["$defs"]["FireworksTrack"];
    assert_eq!(track["additionalProperties"], false);
    assert_eq!(track["properties"]["muted"]["default"], false);
    let rocket = &track["properties"]["rockets"]["items"]["properties"];
    let height = json!({
        "type": "number", "minimum": 1, "maximum": 90, "default": 30,
        "description": "Metres that it climbs. Default: `30`.",
    });
    assert_eq!(rocket["peakHeight"], height);
    assert_eq!(rocket["color"]["$ref"], "#/$defs/Color");
    assert_eq!(rocket["sound"]["x-asset"], "sound");
    assert_eq!(rocket["rockets"]["items"], json!({}), "what holds itself is left open");
}

#[test]
fn a_tool_checks_its_items_and_follows_their_references() {
    let mut tool = Headless::new();
    tool.add_file("actions.json", manifest::to_json(game().world()).to_string());
    manifest::read(tool.world_mut(), "").unwrap();
    let track = r##"{ "tracks": [{ "type": "Fireworks", "rocket": [], "rockets": [{ "t": 0, "color": "#fff" },
        { "t": 1, "peakHeight": 91 },
        { "t": 2, "hieght": 1 },
        { "t": 3, "sound": "bang.wav" }] }] }"##;
    tool.add_file("show.timeline.json", track);
    tool.world_mut().load::<Timeline>("show.timeline.json").unwrap();
    let faults = Vec::from_iter(tool.world().diagnostics().iter().map(ToString::to_string));
    let wanted = ["unknown field `rocket`", "at most 90", "`hieght`", "find the sound `bang.wav`"];
    assert_eq!(faults.len(), wanted.len(), "{faults:#?}");
    for ((line, fault), wanted) in (1..).zip(&faults).zip(wanted) {
        assert!(fault.contains(wanted) && fault.contains(&format!(":{line}:")), "{fault}");
    }
}
