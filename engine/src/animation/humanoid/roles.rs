//! Guessing roles from names and the shape of the tree: the limbs first, and then what joins them.

use super::names::Name;
use super::{FINGERS, LIMBS, SIDES, finger_roles};
use crate::animation::Model;

/// The words by which the parts of a limb are known.
struct Limb {
    any: &'static [&'static str],
    /// The bone between the trunk and the limb.
    girdle: &'static [&'static str],
    lower: &'static [&'static str],
    tip: &'static [&'static str],
}

const ARM: Limb = Limb {
    any: &["arm"],
    girdle: &["shoulder", "clavicle", "collar", "scapula"],
    lower: &["forearm", "lowerarm", "armlower", "elbow"],
    tip: &["hand", "wrist", "palm"],
};
const LEG: Limb = Limb {
    any: &["leg"],
    girdle: &["hip", "pelvis", "buttock"],
    lower: &["shin", "calf", "lowerleg", "leglower", "knee"],
    tip: &["foot", "ankle"],
};

/// A model's joints, parents first, so that the first to match is the nearest to the trunk.
struct Tree<'a> {
    model: &'a Model,
    names: Vec<Name>,
}

/// `None` if a limb cannot be found. A joint that is `given` a role counts as named after it.
pub(super) fn guess(model: &Model, given: &[(String, usize)]) -> Option<Vec<(String, usize)>> {
    let mut names = vec![Name::default(); model.parents.len()];
    for node in &model.nodes {
        names[node.joint] = Name::parse(node.name.as_deref().unwrap_or_default());
    }
    given.iter().for_each(|(role, joint)| names[*joint] = Name::parse(role));
    for (joint, parent) in model.parents.iter().enumerate().filter(|_| !given.is_empty()) {
        names[joint].side = names[joint].side.or(parent.and_then(|it| names[it as usize].side));
    }
    let (tree, mut roles) = (Tree { model, names }, Vec::new());
    let mut add = |role: String, joint: Option<usize>| roles.extend(joint.map(|it| (role, it)));
    let [arms, legs] = [ARM, LEG].map(|limb| Some([tree.limb(&limb, 0)?, tree.limb(&limb, 1)?]));
    let (arms, legs) = (arms?, legs?);

    let top = model.common_ancestor([arms[0][0], arms[1][0]])?;
    let fork = model.common_ancestor([top, model.common_ancestor([legs[0][0], legs[1][0]])?])?;
    // Biped hangs the legs from the spine.
    let is_named = |&joint: &usize| tree.names[joint].has(&["hip", "pelvis"]);
    let hips = model.lineage(fork).take(2).find(is_named).unwrap_or(fork);
    let head = tree.below(hips, None).find(|&it| tree.names[it].has(&["head"]));
    let head = head.or_else(|| tree.chain(top, None).skip(1).take(3).last());
    let mut trunk = Vec::from_iter(model.lineage(head.unwrap_or(top)).take_while(|&it| it != hips));
    trunk.retain(|&joint| Some(joint) != head && !tree.names[joint].is_helper);
    trunk.reverse();
    let neck = trunk.iter().position(|&it| it > top || tree.names[it].has(&["neck"]));
    let spine = &trunk[..neck.unwrap_or(trunk.len())];
    let length = spine.len();
    for (role, joint) in [
        ("hips", Some(hips)),
        ("spine", spine.first().copied()),
        ("chest", spine.get(length / 2).copied().filter(|_| length > 1)),
        ("upperChest", spine.last().copied().filter(|_| length > 2)),
        ("neck", neck.map(|at| trunk[at])),
        ("head", head),
        ("jaw", head.and_then(|it| tree.below(it, None).find(|&it| tree.names[it].has(&["jaw"])))),
    ] {
        add(role.to_owned(), joint);
    }

    for (at, side) in SIDES.into_iter().enumerate() {
        let joints = arms[at].into_iter().chain(legs[at]);
        for (part, joint) in LIMBS.as_flattened().iter().zip(joints) {
            add(format!("{side}{part}"), Some(joint));
        }
        let is_eye = |&it: &usize| {
            tree.names[it].has(&["eye"]) && !tree.names[it].has(&["lid", "brow", "lash"])
        };
        add(format!("{side}Eye"), head.and_then(|it| tree.below(it, Some(at)).find(is_eye)));
        add(format!("{side}Shoulder"), tree.limb_above(arms[at][0]).last().copied());
        let toes = || tree.below(legs[at][2], Some(at));
        let named = toes().find(|&it| tree.names[it].has(&["toe", "ball"]));
        add(format!("{side}Toes"), named.or(toes().find(|&it| !tree.names[it].has(&["heel"]))));
        for (finger, bones) in FINGERS.iter().zip(tree.fingers(arms[at], at)) {
            finger_roles(side, finger)
                .into_iter()
                .zip(bones)
                .for_each(|(role, it)| add(role, Some(it)));
        }
    }
    Some(roles)
}

impl Tree<'_> {
    fn is_bone(&self, joint: usize, side: Option<usize>) -> bool {
        self.model.bones[joint] && !self.names[joint].is_helper && self.names[joint].side == side
    }

    /// The bones of one side that are below a joint.
    fn below(&self, top: usize, side: Option<usize>) -> impl Iterator<Item = usize> {
        let mut within = vec![false; self.names.len()];
        within[top] = true;
        (top + 1..within.len()).filter(move |&joint| {
            within[joint] = self.model.parents[joint].is_some_and(|parent| within[parent as usize]);
            within[joint] && self.is_bone(joint, side)
        })
    }

    /// A joint, its first bone, that one's first, and so on.
    fn chain(&self, first: usize, side: Option<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(first), move |&at| self.below(at, side).next())
    }

    /// The bones between a joint and the trunk, from the trunk outward.
    fn limb_above(&self, joint: usize) -> Vec<usize> {
        let side = self.names[joint].side;
        let limb = self.model.lineage(joint).skip(1).take_while(|&it| self.names[it].side == side);
        let mut limb = Vec::from_iter(limb.filter(|&it| self.is_bone(it, side)));
        limb.reverse();
        limb
    }

    /// The upper bone, the lower bone and the tip.
    fn limb(&self, limb: &Limb, side: usize) -> Option<[usize; 3]> {
        let named = |words: &'static [&str]| {
            let bones = (0..self.names.len()).filter(move |&it| self.is_bone(it, Some(side)));
            bones.filter(|&it| self.names[it].has(words) && self.names[it].finger().is_none())
        };
        let nth_of_limb = |at| self.chain(named(limb.any).next()?, Some(side)).nth(at);
        let is_joined = |&tip: &usize| self.limb_above(tip).len() > 1;
        let tip = named(limb.tip).take(16).find(is_joined).or(named(limb.tip).next());
        let tip = tip.or_else(|| nth_of_limb(2))?;
        // The feet of many rigs hang from the root, and not from the shins.
        let above = self.limb_above(tip);
        let lower = named(limb.lower).find(|it| above.len() < 2 || above.binary_search(it).is_ok());
        let lower = lower.or(above.last().copied()).or_else(|| nth_of_limb(1))?;
        let above = self.limb_above(lower);
        let upper = above.iter().find(|&&it| !self.names[it].has(limb.girdle)).or(above.last())?;
        Some([*upper, lower, tip])
    }

    /// The bones of each finger, from the thumb on.
    fn fingers(&self, [_, forearm, hand]: [usize; 3], side: usize) -> [Vec<usize>; 5] {
        let mut fingers: [Vec<usize>; 5] = Default::default();
        for bone in self.below(forearm, Some(side)) {
            self.names[bone].finger().into_iter().for_each(|finger| fingers[finger].push(bone));
        }
        if fingers.iter().all(Vec::is_empty) {
            let is_first = |&it: &usize| {
                self.model.parents[it] == Some(hand as u32) && self.names[it].has(&["finger"])
            };
            let mut firsts = Vec::from_iter(self.below(hand, Some(side)).filter(is_first));
            firsts.sort_by_key(|&bone| self.names[bone].number);
            for (finger, first) in fingers.iter_mut().zip(firsts) {
                finger.extend(self.chain(first, Some(side)).take(3));
            }
        }
        fingers
    }
}
