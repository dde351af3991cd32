//! Roles, and clips that pass between humanoids whose rigs have nothing else in common.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cueline_engine::animation::Skeleton;
use cueline_engine::glam::{Affine3A, EulerRot, Quat, Vec3};
use cueline_tests::{Probe, corpus, try_scene};
use cueline_timeline::testing::{Headless, Laws};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

const TRUNK: [&str; 3] = ["hips", "spine", "head"];
const PARTS: [&str; 9] = [
    "Shoulder",
    "UpperArm",
    "LowerArm",
    "Hand",
    "ThumbMetacarpal",
    "IndexProximal",
    "UpperLeg",
    "LowerLeg",
    "Foot",
];
/// The names of those, in each convention. `#` is the side's letter, and `@` its word.
const CONVENTIONS: [&str; 6] = [
    "rig1:Hips,rig1:Spine,rig1:Head,rig1:@Shoulder,rig1:@Arm,rig1:@ForeArm,rig1:@Hand,rig1:@HandThumb1,rig1:@HandIndex1,rig1:@UpLeg,rig1:@Leg,rig1:@Foot",
    "pelvis,spine_01,head,clavicle_#,upperarm_#,lowerarm_#,hand_#,thumb_01_#,index_01_#,thigh_#,calf_#,foot_#",
    "DEF-spine,DEF-spine.001,DEF-spine.006,DEF-shoulder.#,DEF-upper_arm.#,DEF-forearm.#,DEF-hand.#,DEF-thumb.01.#,DEF-f_index.01.#,DEF-thigh.#,DEF-shin.#,DEF-foot.#",
    "Bip01 Pelvis,Bip01 Spine,Bip01 Head,Bip01 # Clavicle,Bip01 # UpperArm,Bip01 # Forearm,Bip01 # Hand,Bip01 # Finger0,Bip01 # Finger1,Bip01 # Thigh,Bip01 # Calf,Bip01 # Foot",
    "J_Bip_C_Hips,J_Bip_C_Spine,J_Bip_C_Head,J_Bip_#_Shoulder,J_Bip_#_UpperArm,J_Bip_#_LowerArm,J_Bip_#_Hand,J_Bip_#_Thumb1,J_Bip_#_Index1,J_Bip_#_UpperLeg,J_Bip_#_LowerLeg,J_Bip_#_Foot",
    "Pelvis,Spine1,Head,@_collar,@_shoulder,@_elbow,@_wrist,@_thumb1,@_index1,@_hip,@_knee,@_ankle",
];

#[derive(Clone, Debug)]
struct Build {
    convention: usize,
    /// How far the arms hang below the level, in radians.
    droop: f32,
    leg: f32,
    /// Metres in one of the armature's units.
    unit: f32,
    /// Gives each joint axes of its own.
    axes: f32,
    has_loose_feet: bool,
}

impl Build {
    /// Each joint's role, name, parent and place, after the armature at 0.
    fn joints(&self) -> Vec<(String, String, usize, Vec3)> {
        let names = Vec::from_iter(CONVENTIONS[self.convention].split(','));
        let hips = Vec3::Y * (self.leg + 0.1);
        let trunk = (0..3)
            .map(|at| (TRUNK[at].into(), names[at].into(), at, hips + Vec3::Y * 0.3 * at as f32));
        let mut joints = Vec::from_iter(trunk);
        for (side, word, sign) in [("left", "Left", 1.0), ("right", "Right", -1.0)] {
            let arm = |along: f32, ahead| {
                hips + Vec3::new(
                    sign * (0.2 + along * self.droop.cos()),
                    0.4 - along * self.droop.sin(),
                    ahead,
                )
            };
            let leg = |share: f32| hips + Vec3::new(sign * 0.1, -share * self.leg, 0.0);
            let places = [
                arm(-0.1, 0.0),
                arm(0.0, 0.0),
                arm(0.3, 0.0),
                arm(0.6, 0.0),
                arm(0.65, 0.05),
                arm(0.7, 0.0),
                leg(0.0),
                leg(0.5),
                leg(1.0),
            ];
            let first = joints.len() + 1;
            let shin = if self.has_loose_feet { 0 } else { first + 7 };
            let parents =
                [2, first, first + 1, first + 2, first + 3, first + 3, 1, first + 6, shin];
            for at in 0..PARTS.len() {
                let name = names[3 + at].replace('#', &word[..1]).replace('@', word);
                joints.push((format!("{side}{}", PARTS[at]), name, parents[at], places[at]));
            }
        }
        joints
    }

    /// Over the second of its clip, the hips go a leg forward, and the left arm and thigh turn.
    fn gltf(&self) -> String {
        let joints = self.joints();
        let axes = |at: usize| {
            let angle = self.axes * at as f32;
            Quat::from_euler(EulerRot::XYZ, angle, 2.0 * angle, 3.0 * angle)
        };
        let place = |at: usize| if at == 0 { Vec3::ZERO } else { joints[at - 1].3 };
        let local =
            |parent, point: Vec3| axes(parent).inverse() * (point - place(parent)) / self.unit;
        let children = |of| Vec::from_iter((1..=joints.len()).filter(|&at| joints[at - 1].2 == of));
        let mut nodes = vec![
            json!({ "name": "Armature", "scale": Vec3::splat(self.unit), "children": children(0) }),
        ];
        for (at, (_, name, parent, point)) in (1..).zip(&joints) {
            let rotation = axes(*parent).inverse() * axes(at);
            nodes.push(json!({ "name": name, "translation": local(*parent, *point), "rotation": rotation, "children": children(at) }));
        }
        let turn = |at: usize, by: Quat| {
            [Quat::IDENTITY, by]
                .map(|by| (axes(joints[at - 1].2).inverse() * by * axes(at)).to_array())
        };
        let mut numbers = vec![0.0f32, 1.0];
        numbers.extend(
            [0.0, self.leg].map(|z| local(0, place(1) + Vec3::Z * z).to_array()).as_flattened(),
        );
        numbers.extend(turn(5, Quat::from_rotation_y(-1.2)).as_flattened());
        numbers.extend(turn(10, Quat::from_rotation_x(-0.9)).as_flattened());
        let bytes = Vec::from_iter(numbers.iter().flat_map(|it| it.to_le_bytes()));
        let accessors = [(0, "SCALAR"), (2, "VEC3"), (8, "VEC4"), (16, "VEC4")].map(|(first, kind)| {
            json!({ "bufferView": 0, "byteOffset": 4 * first, "count": 2, "type": kind, "componentType": 5126 })
        });
        let channels = [(0, 1, "translation"), (1, 5, "rotation"), (2, 10, "rotation")].map(
            |(at, node, path)| json!({ "sampler": at, "target": { "node": node, "path": path } }),
        );
        let samplers = [1, 2, 3].map(|output| json!({ "input": 0, "output": output }));
        json!({
            "asset": { "version": "2.0" }, "nodes": nodes, "accessors": accessors,
            "buffers": [{ "uri": format!("data:;base64,{}", STANDARD.encode(&bytes)), "byteLength": bytes.len() }],
            "bufferViews": [{ "buffer": 0, "byteLength": bytes.len() }],
            "animations": [{ "name": "step", "channels": channels, "samplers": samplers }],
        })
        .to_string()
    }
}

fn build(has_loose_feet: impl Strategy<Value = bool>) -> impl Strategy<Value = Build> {
    let numbers =
        (0.0f32..1.2, 0.4f32..1.4, prop::sample::select(&[0.01f32, 1.0, 100.0][..]), 0.0f32..6.0);
    (0..CONVENTIONS.len(), numbers, has_loose_feet).prop_map(
        |(convention, (droop, leg, unit, axes), has_loose_feet)| Build {
            convention,
            droop,
            leg,
            unit,
            axes,
            has_loose_feet,
        },
    )
}

const PLAIN: Build =
    Build { convention: 0, droop: 0.0, leg: 1.0, unit: 1.0, axes: 0.0, has_loose_feet: false };

/// `A` plays its own clip, and `B` borrows it on a track that has these fields too.
fn pair(source: &Build, target: &Build, fields: Value) -> Headless {
    let entities = json!([{ "name": "S", "director": { "timeline": "main.timeline.json" }, "children": [
        { "name": "A", "model": "a.gltf" },
        { "name": "B", "model": "b.gltf", "children": [{ "name": "Ring", "joint": "leftHand" }],
          "animator": { "clips": [{ "name": "step", "clip": "a.gltf" }] } }] }]);
    let mut tracks = ["A", "B"].map(|it| json!({ "type": "animation", "target": it, "clips": [{ "start": 0, "clip": "step" }] }));
    fields.as_object().unwrap().iter().for_each(|(key, it)| tracks[1][key] = it.clone());
    let timeline = json!({ "duration": 1, "tracks": tracks }).to_string();
    let files = [
        ("a.gltf", &*source.gltf()),
        ("b.gltf", &*target.gltf()),
        ("main.timeline.json", &timeline),
    ];
    let game = try_scene(Headless::new(), &entities.to_string(), &files).unwrap();
    assert!(game.world().diagnostics().is_empty(), "{:?}", game.world().diagnostics());
    game
}

/// The joint that has a role, in the world.
fn joint(game: &Headless, path: &str, role: &str) -> Affine3A {
    let entity = game.world().find(path).unwrap();
    let skeleton = game.world().get::<Skeleton>(entity).unwrap();
    let node =
        (0..skeleton.model().node_count()).find(|&it| skeleton.model().role(it) == Some(role));
    game.world().world_transform(entity) * skeleton.node_matrix(node.expect(role))
}

fn at(game: &Headless, path: &str, role: &str) -> Vec3 {
    joint(game, path, role).translation.into()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_humanoid_plays_the_clip_of_any_other(source in build(Just(false)), target in build(any::<bool>())) {
        let mut game = pair(&source, &target, json!({}));
        let game = game.at(0.73);
        let joints = target.joints();
        for (role, _, parent, rest) in joints.iter().filter(|it| it.0.contains("Lower") || it.0.ends_with("Hand") || it.0.ends_with("Foot")) {
            let above = if *parent == 0 { role.replace("Foot", "LowerLeg") } else { joints[parent - 1].0.clone() };
            let [wanted, found] = ["S/A", "S/B"].map(|path| at(game, path, role) - at(game, path, &above));
            prop_assert!(wanted.angle_between(found) < 0.01, "{role}: {wanted} and {found}");
            let length = rest.distance(joints.iter().find(|it| it.0 == above).unwrap().3);
            prop_assert!((found.length() - length).abs() < 1e-3, "{role} is stretched");
        }
        // The thumb shows any twist of the arm.
        let [wanted, found] = ["S/A", "S/B"].map(|path| at(game, path, "leftThumbMetacarpal") - at(game, path, "leftHand"));
        prop_assert!(wanted.angle_between(found) < 0.01, "the wrist is twisted: {wanted} and {found}");
        let foot = at(game, "S/B", "rightFoot");
        prop_assert!(foot.abs_diff_eq(Vec3::new(-0.1, 0.1, 0.73 * target.leg), 1e-3), "{foot}");
    }
}

#[test]
fn roles_are_found_in_each_convention() {
    for convention in 0..CONVENTIONS.len() {
        let build = Build { convention, ..PLAIN };
        let game = pair(&PLAIN, &build, json!({}));
        let skeleton = game.world().get::<Skeleton>(game.world().find("S/B").unwrap()).unwrap();
        for (node, (role, name, ..)) in (1..).zip(build.joints()) {
            assert_eq!(skeleton.model().role(node), Some(&*role), "{name}");
        }
    }
}

#[test]
fn a_role_serves_as_a_joint_a_target_and_a_mask() {
    let target = Build { convention: 1, axes: 1.0, ..PLAIN };
    let mut game = pair(&PLAIN, &target, json!({ "mask": ["leftShoulder"] }));
    let game = game.at(1.0);
    let ring = game.world().world_transform(game.world().find("S/B/leftHand/Ring").unwrap());
    let wanted = Vec3::new(0.2, 1.5, 0.0) + Quat::from_rotation_y(-1.2) * Vec3::X * 0.6;
    assert!(Vec3::from(ring.translation).abs_diff_eq(wanted, 1e-3), "{}", ring.translation);
    assert!(at(game, "S/B", "leftFoot").abs_diff_eq(Vec3::new(0.1, 0.1, 0.0), 1e-3));
}

#[test]
fn root_motion_carries_over_by_the_length_of_the_legs_and_keeps_the_laws() {
    let target =
        Build { convention: 3, axes: 2.0, leg: 0.5, unit: 0.01, droop: 0.8, has_loose_feet: true };
    let fields = json!({ "clips": [{ "start": 0, "clip": "step", "rootMotion": true }] });
    let mut game = pair(&PLAIN, &target, fields.clone());
    let game = game.at(1.0);
    let place =
        Vec3::from(game.world().world_transform(game.world().find("S/B").unwrap()).translation);
    assert!(place.abs_diff_eq(Vec3::Z * 0.5, 1e-3), "{place}");
    assert!(at(game, "S/B", "rightFoot").abs_diff_eq(Vec3::new(-0.1, 0.1, 0.5), 1e-3));
    Laws::of(|| Ok(pair(&PLAIN, &target, fields.clone()))).check().unwrap().assert_kept();
}

#[test]
fn real_rigs_are_humanoids_and_a_fox_is_not() {
    for (file, hand) in [
        ("gltf/Knight.glb", Some("wrist.l")),
        ("gltf/CesiumMan.gltf", Some("Skeleton_arm_joint_L__2_")),
        ("gltf/ext/cryptovoxels.vrm", Some("Left wrist")),
        ("bvh/CmuWalk.glb", Some("LeftHand")),
        ("gltf/Fox.glb", None),
        ("gltf/KenneySoldier.glb", None),
    ] {
        let Some(path) = corpus(file) else { return };
        let mut game = Headless::new();
        let handle = game.world_mut().load::<cueline_engine::animation::Model>(path).unwrap();
        let model = game.world().assets().get(&handle).unwrap();
        assert_eq!(model.node_named("leftHand").and_then(|it| model.node_name(it)), hand, "{file}");
    }
}

#[test]
fn a_model_that_rests_in_mid_air_walks_on_the_ground_and_vrm_0_faces_forward() {
    let files = ["gltf/MixamoNamesX.glb", "gltf/Mannequiny.glb", "gltf/ext/cryptovoxels.vrm"];
    let [Some(walker), Some(jumper), Some(avatar)] = files.map(corpus) else { return };
    for model in [jumper, avatar] {
        let clips = json!([{ "name": "walk", "clip": walker, "take": "#0" }]);
        let actor = json!([{ "name": "A", "model": model, "animator": { "clips": clips, "play": "walk" } }]);
        let mut game = try_scene(Headless::new(), &actor.to_string(), &[]).unwrap();
        let game = game.at(0.3);
        let [left, right] = ["leftFoot", "rightFoot"].map(|role| at(game, "A", role));
        assert!((0.0..0.15).contains(&left.y.min(right.y)) && left.x > right.x, "{left} {right}");
    }
}

/// `B` borrows the clip of a plain humanoid, and has this `rig`. Its joints are only numbered.
fn nameless(rig: &Value) -> Headless {
    let mut file: Value = serde_json::from_str(&Build { axes: 1.0, ..PLAIN }.gltf()).unwrap();
    file["animations"] = json!([]);
    file["nodes"]
        .as_array_mut()
        .unwrap()
        .iter_mut()
        .zip(0..)
        .for_each(|(node, at)| node["name"] = format!("J{at}").into());
    let actor = json!([{ "name": "B", "model": "b.gltf", "rig": rig, "animator": { "clipsFrom": "a.gltf", "play": "step" } }]);
    try_scene(
        Headless::new(),
        &actor.to_string(),
        &[("a.gltf", &PLAIN.gltf()), ("b.gltf", &file.to_string())],
    )
    .unwrap()
}

#[test]
fn a_clip_that_does_not_fit_is_refused_with_the_rig_line_that_makes_it_fit() {
    let refused = nameless(&json!({}));
    let fault = refused
        .world()
        .diagnostics()
        .iter()
        .find(|it| it.message().contains("does not fit"))
        .unwrap();
    let rig: Value =
        serde_json::from_str(fault.help().unwrap().split_once("\"rig\":").unwrap().1).unwrap();
    let (mut game, mut plain) = (nameless(&rig), pair(&PLAIN, &PLAIN, json!({})));
    assert_eq!(super::faults(&game), "");
    for role in ["leftHand", "leftFoot", "head"] {
        assert!(
            at(game.at(0.7), "B", role).abs_diff_eq(at(plain.at(0.7), "S/A", role), 1e-3),
            "{role}"
        );
    }
}

#[test]
fn a_slip_in_a_rig_is_reported_with_what_was_likely_meant() {
    let said =
        super::faults(&nameless(&json!({ "leftHnad": "J7", "head": "j3", "mouthOpen": "Ah" })));
    for wanted in ["did you mean `leftHand`?", "did you mean `J3`?", "no morph target"] {
        assert!(said.contains(wanted), "{said}");
    }
}
