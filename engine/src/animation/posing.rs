//! Posing every skeleton whose pose changed, on as many threads as are worth waking.

use fearless_simd::Level;
use hecs::Entity;
use rayon::prelude::*;

use super::local_pose::Scratch;
use super::{Animator, Constraints, LocalPose, Pose, Skeleton};
use crate::World;

/// Fewer joints than this are posed in less time than it takes to wake another thread.
const WORTH_SHARING: usize = 16_384;
/// How many skeletons a thread takes at a time.
const SHARE: usize = 16;

/// Skeletons are independent, so the result is the same however they are split among threads.
fn pose(level: Level, skeletons: &mut [Skeleton], animators: &[Animator]) {
    Scratch::with(|scratch| {
        for (skeleton, animator) in skeletons.iter_mut().zip(animators) {
            skeleton.refresh(level, animator.clips(), scratch);
        }
    });
}

impl World {
    /// Works out the matrices of every skeleton whose pose changed, solves constraints, and moves
    /// the entities that follow nodes. Each step does this; call it to see a change made between steps.
    ///
    /// A large crowd is spread over the current rayon pool.
    pub fn pose_skeletons(&mut self) {
        self.pose_skeletons_with(Level::new());
        super::socket::follow_all(self);
        super::constraints::solve(self, |_, _| true);
    }

    /// Changes the joints of an entity's model, and moves the entities that follow them. False if it
    /// has no model.
    ///
    /// Call it in [`Stage::Constraints`](crate::Stage::Constraints), as for inverse kinematics. Each
    /// call gets what the last one left, and the next step starts from the clips again.
    pub fn edit_local_pose(&mut self, entity: Entity, edit: impl FnOnce(&mut LocalPose)) -> bool {
        let Ok((skeleton, animator)) = self.ecs.query_one_mut::<(&mut Skeleton, &Animator)>(entity)
        else {
            return false;
        };
        skeleton.edit(animator.clips(), edit);
        super::socket::follow(self, entity);
        true
    }

    /// Where `pose` would put the joints of an entity's model, before any constraint.
    #[doc(hidden)]
    pub fn local_pose(&self, entity: Entity, pose: &Pose) -> Option<LocalPose> {
        let (skeleton, animator) = (self.get::<Skeleton>(entity)?, self.get::<Animator>(entity)?);
        Some(LocalPose::new((&skeleton.model, skeleton.base.as_deref()), animator.clips(), pose))
    }

    fn pose_skeletons_with(&mut self, level: Level) {
        for archetype in self.ecs.archetypes() {
            let Some(mut skeletons) = archetype.get::<&mut Skeleton>() else { continue };
            let Some(animators) = archetype.get::<&Animator>() else { continue };
            let joints: usize = skeletons.iter().map(Skeleton::stale_joints).sum();
            if joints >= WORTH_SHARING && rayon::current_num_threads() > 1 {
                let shares = skeletons.par_chunks_mut(SHARE).zip(animators.par_chunks(SHARE));
                shares.for_each(|(skeletons, animators)| pose(level, skeletons, animators));
            } else if let Some(constraints) = archetype.get::<&Constraints>() {
                // The solver poses the rest, as it comes to each.
                for at in (0..skeletons.len()).filter(|&at| constraints[at].list.is_empty()) {
                    pose(level, &mut skeletons[at..=at], &animators[at..=at]);
                }
            } else if joints > 0 {
                pose(level, &mut skeletons, &animators);
            }
        }
    }

    /// As [`pose_skeletons`](Self::pose_skeletons), for one entity.
    #[doc(hidden)]
    pub fn pose_skeleton(&mut self, entity: Entity) {
        if let Ok((skeleton, animator)) =
            self.ecs.query_one_mut::<(&mut Skeleton, &Animator)>(entity)
        {
            pose(Level::new(), std::slice::from_mut(skeleton), std::slice::from_ref(animator));
        }
        super::socket::follow(self, entity);
    }
}

#[cfg(all(test, target_arch = "x86_64"))]
mod tests {
    use super::*;
    use crate::animation::{JointMask, LayerBlend, PoseSample};
    use crate::scene::Prefab;
    use crate::seconds;

    #[test]
    fn every_instruction_set_gives_the_same_bits() {
        let mut world = World::new();
        let model = concat!(env!("CARGO_MANIFEST_DIR"), "/../assets/models/traveller.glb");
        let prefab = serde_json::json!({ "root": { "name": "Hero", "model": model } });
        world.assets_mut().add_file("hero.prefab.json", prefab.to_string().into_bytes());
        let prefab = world.load::<Prefab>("hero.prefab.json").unwrap();
        let hero = world.assets().get(&prefab).unwrap().spawn(&mut world, "Hero", None);
        let model = world.get::<Skeleton>(hero).unwrap().model().clone();
        let chosen = model.node_names().nth(3).unwrap();
        let mask = Some(JointMask::new(&model, |name| name == chosen));
        let mut bits = |level: Level, time: f64| {
            let sample = |clip| [PoseSample::new(clip, seconds(time), 1.0)];
            world.get_mut::<Skeleton>(hero).unwrap().change_pose(|pose| {
                pose.push_layer(1.0, sample(0));
                pose.push_layer(0.3, sample(1));
                let masked = LayerBlend { mask: mask.clone(), additive: false };
                pose.push_blended(0.6, &masked, sample(2));
                pose.push_blended(0.8, &LayerBlend { mask: None, additive: true }, sample(1));
            });
            world.pose_skeletons_with(level);
            let skeleton = world.get::<Skeleton>(hero).unwrap();
            let matrices = (0..model.node_count()).map(|node| skeleton.node_matrix(node));
            matrices.flat_map(|it| it.to_cols_array()).map(f32::to_bits).collect::<Vec<_>>()
        };
        let best = Level::new();
        let others = [best.as_sse4_2().map(Level::Sse4_2), best.as_avx2().map(Level::Avx2)];
        let mut last = Vec::new();
        for time in [0.01, 0.23, 0.57] {
            let plain = bits(Level::baseline(), time);
            for level in others.into_iter().flatten().chain([best]) {
                assert_eq!(bits(level, time), plain, "{level:?} at {time}");
            }
            assert_ne!(std::mem::replace(&mut last, plain), last);
        }
    }
}
