//! A game's own kind of track that takes over the view, and holds the timeline until it is done.
//! Each `telescope` clip looks at a target, and lasts until the player has lowered the telescope.
//! Run it with `cargo run --example takeover_track`.

use std::sync::Arc;

use cueline_timeline::engine::assets::{Fields, Loader, Place};
use cueline_timeline::engine::scene::View;
use cueline_timeline::engine::screen::Screen;
use cueline_timeline::engine::{Transform, World};
use cueline_timeline::tracks::{Check, Playhead, Playheads, Schedule, Track};
use cueline_timeline::{Diagnostic, DirectorState, Sequencing, Time, seconds, testing::Headless};

struct Look {
    /// The entity to look through.
    eyepiece: Arc<str>,
    start: Time,
    place: Place,
}

struct Telescope {
    looks: Vec<Look>,
}

impl Track for Telescope {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        _: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        let mut looks = Vec::new();
        track.items("clips", |clip| {
            let (start, end, place) =
                (clip.need("start")?, clip.need("end")?, clip.whole().place());
            let look = Look { eyepiece: clip.need("eyepiece")?, start, place: place.clone() };
            schedule.span(start, Some(end), looks.len()).wait("telescope", place);
            looks.push(look);
            Ok(())
        });
        Ok(Self { looks })
    }

    // The view depends only on the playhead, so scrubbing, skipping and saving need no code.
    fn present(playheads: Playheads<'_>, world: &mut World) {
        let Some(active) = playheads.active::<Self>().pop() else { return };
        let (look, playhead) = (&active.track.looks[active.item], active.playhead);
        let Some(eyepiece) = playhead.find(world, &look.eyepiece) else { return };
        let pose = Transform::from_affine(world.world_transform(eyepiece));
        let zoom = (playhead.time(world) - look.start).as_seconds().min(1.0) as f32;
        let view = View::new(pose.position, pose.rotation, 50.0 - 40.0 * zoom);
        world.resource_or_default::<Screen>().shot = Some(view);
    }

    // A variable is saved with the game, so a save made during the wait goes on waiting.
    fn overrun(&self, _: usize, _: Playhead<'_>, world: &World) -> Option<Time> {
        world.variables().get("lowered").is_none().then_some(Time::FOREVER)
    }

    fn check(&self, check: &mut Check<'_>) {
        self.looks.iter().for_each(|look| check.target(&look.eyepiece, &look.place));
    }
}

const WATCH: &str = r#"{ "duration": 4, "tracks": [
    { "type": "camera", "shots": [{ "start": 0, "end": 4, "camera": { "position": [0, 2, 9] } }] },
    { "type": "telescope", "clips": [{ "start": 1, "end": 3, "eyepiece": "Telescope" }] }] }"#;
const TOWER: &str = r#"{ "entities": [{ "name": "Tower", "director": { "timeline": "watch.timeline.json" },
    "children": [{ "name": "Telescope", "transform": { "position": [0, 30, 0] } }] }] }"#;

#[cfg_attr(test, test)]
fn main() -> Result<(), Diagnostic> {
    let mut game = Headless::new();
    game.world_mut().add_track_kind::<Telescope>("telescope");
    game.add_file("watch.timeline.json", WATCH);
    game.add_file("tower.scene.json", TOWER);
    game.spawn_scene("tower.scene.json")?;
    let view = |game: &Headless| game.world().screen().shot.map(|it| (it.position.y, it.fov));

    game.run_for(seconds(1.5));
    assert_eq!(view(&game), Some((30.0, 30.0)), "it goes over the camera track, and zooms in");
    game.director("Tower")?.scrub(seconds(0.5));
    assert_eq!(view(&game), Some((2.0, 50.0)), "a scrub gives the view back");

    game.run_for(seconds(60.0));
    let saved = game.world_mut().snapshot()?;
    game.director("Tower")?.skip();
    assert_eq!(view(&game), None, "a skip does not wait");
    game.world_mut().restore(&saved)?;
    game.run_for(seconds(60.0));
    assert_eq!(
        (game.status("Tower")?.state, view(&game)),
        (DirectorState::Held, Some((30.0, 10.0)))
    );

    game.world_mut().set_variable("lowered", true);
    game.run_for(seconds(0.5));
    assert_eq!((game.status("Tower")?.time, view(&game)), (seconds(3.5), Some((2.0, 50.0))));
    Ok(())
}
