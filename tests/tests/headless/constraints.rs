//! Editing a local pose between the clips and the camera, and asking for a pose at another time.

use cueline_engine::assets::{Fields, Loader};
use cueline_engine::glam::{Quat, Vec3};
use cueline_engine::{Diagnostic, Stage, World, seconds};
use cueline_tests::recipes::timeline;
use cueline_tests::{Probe, scene_in};
use cueline_timeline::Sequencing;
use cueline_timeline::testing::Headless;
use cueline_timeline::tracks::{Playheads, Schedule, Track};

use crate::root_motion::walker::walker;

const WALK: &str = r#"{ "type": "animation", "clips": [{ "start": 0, "clip": "walk" }] }"#;
const HIPS: usize = 1;

fn walking(game: Headless, other_track: &str) -> Headless {
    let entities = r#"[{ "name": "Hero", "model": "walker.gltf", "director": { "timeline": "main.timeline.json" },
        "children": [{ "name": "Lens", "joint": "hand" }] }]"#;
    let (main, model) =
        (timeline(2.0, &[WALK, other_track]), walker(Quat::IDENTITY, 1.0).to_string());
    scene_in(game, entities, &[("main.timeline.json", &main), ("walker.gltf", &model)])
}

#[test]
fn constraints_stack_within_a_step_and_move_what_the_camera_sees() {
    let shot =
        r#"{ "type": "camera", "shots": [{ "start": 0, "end": 2, "camera": "hand/Lens" }] }"#;
    let mut game = walking(Headless::new(), shot);
    for _ in 0..2 {
        game.app_mut().add_system(Stage::Constraints, |world| {
            assert!(world.edit_local_pose(world.find("Hero").unwrap(), |pose| {
                let mut hips = pose.transform(HIPS);
                hips.position.y += 10.0;
                pose.set_transform(HIPS, hips);
            }));
        });
    }
    // The clip has ended by then, so only the constraints could change the pose from step to step.
    let eye = game.at(1.5).world().screen().shot.unwrap().position;
    assert!(eye.abs_diff_eq(Vec3::new(0.5, 21.0, 2.0), 1e-4), "{eye}");
}

/// Notes where the hips were half a second ago.
struct Ghost;

impl Track for Ghost {
    fn read(
        _: &mut Fields<'_>,
        schedule: &mut Schedule,
        _: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        schedule.span(seconds(0.5), None, 0);
        Ok(Self)
    }

    fn present(playheads: Playheads<'_>, world: &mut World) {
        for playhead in playheads.active::<Self>().into_iter().map(|it| it.playhead) {
            let pose =
                playhead.pose_at(world, playhead.entity(), playhead.time(world) - seconds(0.5));
            world.insert_resource(Vec3::from(pose.unwrap().node_matrix(HIPS).translation));
        }
    }
}

#[test]
fn a_track_can_ask_for_the_pose_of_another_time() {
    let mut game = Headless::new();
    game.world_mut().add_track_kind::<Ghost>("ghost");
    let mut game = walking(game, r#"{ "type": "ghost" }"#);
    let then = *game.at(1.0).world().resource::<Vec3>().unwrap();
    assert!(then.abs_diff_eq(Vec3::new(0.0, 1.25, 1.0), 1e-4), "{then}");
}
