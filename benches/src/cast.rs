//! Cast: humanoids that crossfade through many clips, with or without a look and two reaches.

use cueline_engine::animation::{Model, Skeleton};
use cueline_engine::glam::{Quat, Vec3};
use cueline_engine::{Diagnostic, Transform};
use serde_json::{Value, json};

use crate::crowd::PERIOD;
use crate::inputs::{in_seconds, key};
use crate::model;
use crate::stage::Stage;

/// The humanoid that the figure is for. The generated one is quicker to pose, so its ratio is higher.
pub const MANNEQUIN: &str = "AnimationLibrary_Godot_Standard.gltf";
const CLIPS: usize = 46;
/// The length of all the clips together.
pub const SECONDS: f64 = 2.0 * CLIPS as f64;

/// The name, the offset and the parent of each of 53 joints, in a T-pose.
fn joints() -> Vec<(String, Vec3, Option<usize>)> {
    let mut all = Vec::new();
    let mut chain = |side: &str, mut parent, parts: &[(&str, Vec3)]| {
        for (part, offset) in parts {
            all.push((format!("{side}{part}"), *offset, parent));
            parent = Some(all.len() - 1);
        }
        parent
    };
    let up = Vec3::Y * 0.13;
    let hips = chain("", None, &[("Root", Vec3::ZERO), ("Hips", Vec3::Y)]);
    let chest = chain("", hips, &[("Spine", up), ("Spine1", up), ("Spine2", up)]);
    chain("", chest, &[("Neck", up), ("Head", up)]);
    for (side, out) in [("Left", Vec3::X), ("Right", Vec3::NEG_X)] {
        let (along, down) = (out * 0.28, Vec3::Y * -0.45);
        let arm = [
            ("Shoulder", out * 0.05 + up),
            ("Arm", out * 0.12),
            ("ForeArm", along),
            ("Hand", along),
        ];
        let hand = chain(side, chest, &arm);
        for (finger, z) in ["Pinky", "Ring", "Middle", "Index", "Thumb"].into_iter().zip(-2..) {
            let knuckle = out * 0.08 + Vec3::Z * 0.02 * z as f32;
            chain(
                &format!("{side}Hand{finger}"),
                hand,
                &[("1", knuckle), ("2", out * 0.03), ("3", out * 0.03)],
            );
        }
        let toes = Vec3::new(0.0, -0.08, 0.14);
        chain(
            side,
            hips,
            &[("UpLeg", out * 0.1), ("Leg", down), ("Foot", down), ("ToeBase", toes)],
        );
    }
    all
}

fn humanoid(scale: f32, clips: usize) -> Value {
    let joints = joints();
    let nodes = joints.iter().map(|(name, offset, parent)| {
        (json!({ "name": name, "translation": *offset * scale }), *parent)
    });
    let names = Vec::from_iter((0..clips).map(|clip| format!("clip{clip}")));
    model::gltf(nodes.collect(), &names, |clip, joint, index| Transform {
        rotation: Quat::IDENTITY.slerp(key(clip * joints.len() + joint, index).rotation, 0.05),
        ..Transform::at(joints[joint].1 * scale)
    })
}

/// `actor.gltf` has the clips, and `child.gltf` has none.
pub fn empty_stage() -> Stage {
    let mut stage = Stage::new(|world, actors| {
        let skeletons = actors.iter().filter_map(|&actor| world.get::<Skeleton>(actor));
        let places = skeletons.flat_map(|it| {
            (0..it.model().node_count()).map(move |at| it.node_matrix(at).translation)
        });
        places.flat_map(|place| place.to_array()).map(f64::from).collect()
    });
    stage.add_file("actor.gltf", &humanoid(1.0, CLIPS));
    stage.add_file("child.gltf", &humanoid(0.7, 0));
    stage
}

/// Each clip in turn, crossfading from first to last. A short one loops, so that it keeps moving.
fn crossfades(model: &Model) -> Value {
    let clips = model.clips().enumerate().map(|(at, (name, length))| {
        json!({ "start": at, "duration": 2, "clip": name, "loop": length.as_seconds() < 2.0 })
    });
    json!({ "type": "animation", "clips": Vec::from_iter(clips) })
}

/// `size` actors, spread over the clips of the humanoid at `path`, or else of the generated one.
pub fn stage(size: usize, acts: bool, path: Option<&str>) -> Result<Stage, Diagnostic> {
    let (mut stage, path) = (empty_stage(), path.unwrap_or("actor.gltf"));
    let world = stage.world_mut();
    let model = world.load::<Model>(path)?;
    let model = world.assets().get(&model).filter(|it| it.clips().count() > 1);
    let model = model.ok_or_else(|| Diagnostic::error("the model needs two clips or more"))?;
    let reach = |limb, x: f32| json!({ "type": "reach", "limb": limb, "clips": [{ "start": 0, "to": [x, 1.3, 0.35] }] });
    let look = json!({ "type": "look", "clips": [{ "start": 0, "at": [1, 1.5, 2] }] });
    let tracks = [crossfades(&model), look, reach("leftHand", 0.2), reach("rightHand", -0.2)];
    let actor = json!({ "name": "Actor", "model": path });
    stage.fill(
        size,
        &actor,
        &json!(tracks[..if acts { 4 } else { 1 }]),
        PERIOD / 2 * model.clips().count() as u32,
    )
}

/// Gives an empty stage one actor who has borrowed every clip, and plays them all at once.
pub fn retargeted(stage: Stage) -> Result<Stage, Diagnostic> {
    let clip =
        |at| json!({ "start": 0, "duration": in_seconds(PERIOD), "clip": format!("clip{at}") });
    let track = |at| json!({ "type": "animation", "weight": 0.5, "clips": [clip(at)] });
    let actor = json!({ "name": "Actor", "model": "child.gltf", "animator": { "clipsFrom": "actor.gltf" } });
    stage.fill(1, &actor, &(0..CLIPS).map(track).collect(), PERIOD)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Simulation, agree};

    #[test]
    fn acting_changes_the_pose_and_borrowed_clips_play() {
        let mut sides = [true, false].map(|acts| stage(2, acts, None).unwrap());
        sides.iter_mut().for_each(Simulation::step);
        assert!(!agree(&sides[0], &sides[1]));
        let mut child = retargeted(empty_stage()).unwrap();
        let before = child.results();
        child.step();
        assert_ne!(child.results(), before);
    }
}
