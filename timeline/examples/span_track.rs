//! A game's own kind of track that holds something for a while. `rumble` clips shake a controller,
//! and may buzz. Run it with `cargo run --example span_track`.

use std::collections::BTreeMap;

use cueline_timeline::engine::assets::{Fields, Handle, Json, Loader};
use cueline_timeline::engine::audio::{Playback, Sound};
use cueline_timeline::engine::format::{self, Definitions, Items, Record};
use cueline_timeline::testing::{Headless, Laws};
use cueline_timeline::tracks::{ItemKey, Passage, Schedule, Track, TrackContext};
use cueline_timeline::{Diagnostic, Sequencing, Time, seconds};

/// Shakes the controller.
#[derive(Record)]
struct RumbleFormat<'a> {
    /// Its rumbles. Those that overlap add up.
    clips: Items<'a, Clip<'a>>,
}

/// One rumble.
#[derive(Record)]
struct Clip<'a> {
    /// Identifies it to tools.
    _id: Option<String>,
    /// When it begins.
    start: Time,
    /// How long it lasts.
    #[field(format::LENGTH)]
    duration: Time,
    /// How hard it shakes.
    #[field(0.0..=1.0, default = 0.5)]
    strength: f32,
    /// What is heard as it begins.
    #[field(format::SOUND)]
    sound: Option<Json<'a>>,
}

struct Rumble(Vec<(f32, Option<Handle<Sound>>)>);

/// The strength of each rumble that is on.
#[derive(Default, serde::Deserialize, serde::Serialize)]
struct Controller(BTreeMap<ItemKey, f32>);

impl Track for Rumble {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        loader: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        let mut clips = Vec::new();
        RumbleFormat::from_fields(track)?.clips.read(|clip, _| {
            schedule.span(clip.start, Some(clip.start + clip.duration), clips.len());
            // `refer` reports a sound that it cannot find, and the clip is then silent.
            clips.push((clip.strength, clip.sound.and_then(|sound| loader.refer(sound))));
            Ok(())
        });
        Ok(Self(clips))
    }

    fn describe(definitions: &mut Definitions) -> serde_json::Value {
        RumbleFormat::describe(definitions)
    }

    fn begin(&self, item: usize, context: &mut TrackContext<'_>) {
        let (strength, sound) = self.0[item].clone();
        context.world.resource_or_default::<Controller>().0.insert(context.key, strength);
        if let Some(sound) = sound.filter(|_| context.passage == Passage::Played) {
            context.world.play_sound(Playback::new(sound));
        }
    }

    fn end(&self, _: usize, context: &mut TrackContext<'_>) {
        context.world.resource_or_default::<Controller>().0.remove(&context.key);
    }
}

const QUAKE: &str = r#"{ "duration": 5, "tracks": [{ "type": "rumble", "clips": [
    { "start": 1, "duration": 2 }, { "id": "peak", "start": 2, "duration": 2, "strength": 0.25 }] }] }"#;
const CAVE: &str =
    r#"{ "entities": [{ "name": "Cave", "director": { "timeline": "quake.timeline.json" } }] }"#;

fn new_game() -> Result<Headless, Diagnostic> {
    let mut game = Headless::new();
    let world = game.world_mut();
    world.insert_resource(Controller::default());
    world.save_resource::<Controller>("controller");
    world.add_track_kind::<Rumble>("rumble");
    game.add_file("quake.timeline.json", QUAKE);
    game.add_file("cave.scene.json", CAVE);
    game.spawn_scene("cave.scene.json")?;
    Ok(game)
}

#[cfg_attr(test, test)]
fn main() -> Result<(), Diagnostic> {
    let mut game = new_game()?;
    game.run_for(seconds(2.5));
    let controller = game.world().resource::<Controller>();
    assert_eq!(controller.map(|it| it.0.values().sum()), Some(0.75));
    Laws::of(new_game).check()?.assert_kept();
    Ok(())
}
