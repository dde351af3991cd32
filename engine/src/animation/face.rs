//! Shows a mouth and a blink with whatever a model has for them.

use glam::{Quat, Vec3};
use hecs::Entity;

use super::{Model, Skeleton};
use crate::World;
use crate::audio::Mouth;

/// In the order of [`Viseme`](crate::audio::Viseme).
const VISEMES: [&str; 14] =
    ["aa", "I", "U", "E", "O", "PP", "FF", "TH", "DD", "kk", "CH", "SS", "nn", "RR"];
/// Other names of the first five: VRM's, and MMD's.
const VOWELS: [[&str; 2]; 5] =
    [["aa", "あ"], ["ih", "い"], ["ou", "う"], ["ee", "え"], ["oh", "お"]];
/// For each viseme, the vowel that stands in for it, and how much of that.
const NEAREST_VOWELS: [(usize, f32); 14] = [
    (0, 1.0),
    (1, 1.0),
    (2, 1.0),
    (3, 1.0),
    (4, 1.0),
    (0, 0.0),
    (1, 0.2),
    (3, 0.3),
    (1, 0.6),
    (3, 0.5),
    (2, 0.5),
    (1, 0.5),
    (3, 0.4),
    (2, 0.6),
];
/// ARKit's lip shapes, each with its weight in some visemes.
const LIPS: [(&str, &[(usize, f32)]); 6] = [
    ("mouthFunnel", &[(2, 0.4), (4, 0.6), (10, 0.5), (13, 0.3)]),
    ("mouthPucker", &[(2, 0.8), (4, 0.3)]),
    ("mouthStretch", &[(1, 0.5), (3, 0.35), (11, 0.4)]),
    ("mouthLowerDown", &[(0, 0.3), (1, 0.3), (3, 0.4), (11, 0.3)]),
    ("mouthPress", &[(5, 0.5)]),
    ("mouthRollLower", &[(5, 0.15), (6, 0.6)]),
];
/// ARKit's `jawOpen` is a yawn, and speech takes a part of it.
const JAW_SHARE: f32 = 0.55;
const JAW_RADIANS: f32 = 0.25;

/// What shows on a face, over its clips and its morph tracks.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Face {
    /// What it is saying.
    pub mouth: Mouth,
    /// How far its eyes are shut, from 0 to 1.
    pub blink: f32,
}

#[derive(Debug)]
pub(super) struct FaceRig {
    /// The index of a morph weight, and how much of it each viseme has.
    mouth: Vec<(usize, [f32; 14])>,
    blink: Vec<(usize, f32)>,
    /// If no morph opens the mouth: the jaw's node, and its own axis of opening.
    jaw: Option<(usize, Vec3)>,
}

impl FaceRig {
    pub fn new(model: &Model) -> Self {
        let named = |name: &str| model.morph_targets.like(name);
        let first = |names: &[&str]| {
            names.iter().map(|it| named(it)).find(|it| !it.is_empty()).unwrap_or_default()
        };
        let sided = |name: &str| {
            ["", "Left", "Right", "L", "R"].map(|side| named(&format!("{name}{side}"))).concat()
        };
        let mut mouth = Vec::new();
        let mut add = |morphs: Vec<(usize, f32)>, shares: &dyn Fn(usize) -> f32| {
            mouth.extend(
                morphs.iter().map(|&(at, most)| (at, std::array::from_fn(|it| shares(it) * most))),
            );
        };
        if !named("viseme_aa").is_empty() {
            for (viseme, name) in VISEMES.iter().enumerate() {
                let names = [*name, VOWELS.get(viseme).map_or(name, |it| it[0])]
                    .map(|it| format!("viseme_{it}"));
                add(first(&[&names[0], &names[1]]), &|it| f32::from(it == viseme));
            }
        } else if !first(&VOWELS[0]).is_empty() {
            for (vowel, names) in VOWELS.iter().enumerate() {
                add(first(names), &|it| {
                    NEAREST_VOWELS[it].1 * f32::from(NEAREST_VOWELS[it].0 == vowel)
                });
            }
        } else if !named("jawOpen").is_empty() {
            add(named("jawOpen"), &|it| Mouth::OPENINGS[it] * JAW_SHARE);
            for (name, shares) in LIPS {
                add(sided(name), &|it| {
                    shares.iter().find(|share| share.0 == it).map_or(0.0, |it| it.1)
                });
            }
        } else {
            add(named("mouthOpen"), &|it| Mouth::OPENINGS[it]);
        }
        let jaw = model.node_named("jaw").filter(|_| mouth.is_empty()).and_then(|node| {
            let rest = model.matrix(&model.rest, model.nodes[node].joint);
            Some((node, rest.inverse().transform_vector3(Vec3::X).try_normalize()?))
        });
        let blink = Some(named("blink")).filter(|it| !it.is_empty());
        Self {
            mouth,
            blink: blink.unwrap_or_else(|| [sided("eyeBlink"), sided("blink")].concat()),
            jaw,
        }
    }
}

/// The entities whose faces show something.
#[derive(Default)]
struct Faces(Vec<Entity>);

impl World {
    /// Shows these faces on their entities' models, and puts all others at rest. Call it after each
    /// posing. Dialogue tracks do, from the first line that has a speaker.
    #[doc(hidden)]
    pub fn show_faces(&mut self, faces: &[(Entity, Face)]) {
        let Faces(mut shown) = std::mem::take(self.resource_or_default());
        shown.retain(|it| faces.iter().all(|(entity, _)| entity != it));
        shown.drain(..).for_each(|entity| self.show_face(entity, None));
        faces.iter().for_each(|(entity, face)| self.show_face(*entity, Some(face)));
        shown.extend(faces.iter().map(|it| it.0));
        *self.resource_or_default() = Faces(shown);
    }

    fn show_face(&mut self, entity: Entity, face: Option<&Face>) {
        let Some(skeleton) = self.get_mut::<Skeleton>(entity) else { return };
        let (rig, weights) = (&skeleton.model.body().face, &mut skeleton.face_curves);
        weights.clear();
        if let Some(Face { mouth, blink }) = face {
            weights.extend_from_slice(&skeleton.curves);
            let lips = rig
                .mouth
                .iter()
                .map(|(at, shares)| (*at, shares.iter().zip(mouth.0).map(|(a, b)| a * b).sum()));
            for (at, more) in lips.chain(rig.blink.iter().map(|&(at, most)| (at, most * blink))) {
                weights[at] = (weights[at] + more).min(weights[at].max(1.0));
            }
        }
        let angle = face.map_or(0.0, |it| it.mouth.opening() * JAW_RADIANS);
        if let Some((node, axis)) =
            rig.jaw.filter(|_| angle != skeleton.edited.as_ref().map_or(0.0, |it| it.jaw))
        {
            self.edit_local_pose(entity, |pose| {
                let mut jaw = pose.transform(node);
                jaw.rotation *=
                    Quat::from_axis_angle(axis, angle - std::mem::replace(&mut pose.jaw, angle));
                pose.set_transform(node, jaw);
            });
        }
    }
}
