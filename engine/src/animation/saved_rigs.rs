//! The names of the clips and joints that a snapshot's poses know by number, so that they survive
//! a new export of the model.

use std::sync::Arc;

use hecs::Entity;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{Animator, JointMask, Pose, Skeleton};
use crate::World;
use crate::snapshot::{Commit, Part};

/// Both lists are by index.
#[derive(PartialEq, Serialize, Deserialize)]
struct Rig {
    clips: Vec<String>,
    joints: Vec<Option<Arc<str>>>,
}

impl Rig {
    fn of(animator: &Animator, skeleton: &Skeleton) -> Self {
        let mut joints = vec![None; skeleton.model().parents.len()];
        skeleton.model().nodes.iter().for_each(|node| joints[node.joint] = node.name.clone());
        Self { clips: animator.clips().clips().iter().map(|it| it.name().into()).collect(), joints }
    }
}

/// During a restore: the rig that each entity was saved with, if it has another now.
#[derive(Default)]
struct Changed(FxHashMap<Entity, Arc<Rig>>);

pub(super) struct SavedRigs;

impl Part for SavedRigs {
    fn save(&self, world: &mut World) -> Result<Value, String> {
        let (mut rigs, mut numbers) = (Vec::<(Rig, Vec<Entity>)>::new(), FxHashMap::default());
        let mut posed = world.ecs.query::<(Entity, &Animator, &Skeleton)>();
        let mut posed: Vec<_> = posed.iter().collect();
        posed.sort_unstable_by_key(|&(entity, ..)| entity);
        for (entity, animator, skeleton) in posed {
            let number = *numbers.entry(Arc::as_ptr(animator.clips())).or_insert_with(|| {
                rigs.push((Rig::of(animator, skeleton), Vec::new()));
                rigs.len() - 1
            });
            rigs[number].1.push(entity);
        }
        Ok(json!(rigs))
    }

    fn load(&self, _: &mut World, saved: &Value) -> Result<Commit, String> {
        let rigs = Option::<Vec<(Arc<Rig>, Vec<Entity>)>>::deserialize(saved);
        let rigs = rigs.map_err(|why| why.to_string())?.unwrap_or_default();
        Ok(Box::new(move |world| {
            super::socket::find_nodes(world);
            let mut changed = Changed::default();
            for (rig, entities) in rigs {
                let mut is_same = FxHashMap::default();
                for entity in entities {
                    let mut query = world.ecs.query_one::<(&mut Animator, &mut Skeleton)>(entity);
                    let Ok((animator, skeleton)) = query.get() else { continue };
                    let known = is_same.entry(Arc::as_ptr(animator.clips()));
                    if *known.or_insert_with(|| Rig::of(animator, skeleton) == *rig) {
                        continue;
                    }
                    let (mut pose, mut beneath) =
                        (skeleton.pose(), animator.own.pose_beneath.take());
                    for pose in beneath.iter_mut().chain([&mut pose]) {
                        renumber(pose, &rig, animator, skeleton);
                    }
                    animator.own.pose_beneath = beneath;
                    skeleton.change_pose(|own| *own = pose);
                    changed.0.insert(entity, rig.clone());
                }
            }
            world.insert_resource(changed);
        }))
    }

    fn settle(&self, world: &mut World) {
        world.remove_resource::<Changed>();
    }
}

/// A clip that is gone gives the rest pose.
fn renumber(pose: &mut Pose, saved: &Rig, animator: &Animator, skeleton: &Skeleton) {
    let clip = |old: u32| {
        let name = saved.clips.get(old as usize)?;
        let earlier = saved.clips[..old as usize].iter().filter(|other| *other == name).count();
        let clips = (0..).zip(animator.clips().clips());
        clips.filter(|(_, clip)| clip.name() == name).nth(earlier).map(|(index, _)| index)
    };
    let mask = |mask: &JointMask| {
        let joints = || saved.joints.iter().enumerate();
        let had = |name: &str| joints().any(|(at, it)| it.as_deref() == Some(name) && mask.has(at));
        JointMask::new(skeleton.model(), had)
    };
    pose.renumber(|old| clip(old).unwrap_or(u32::MAX), mask);
}

impl World {
    /// Fits a pose that a snapshot's part holds for `entity` to the model that it has now.
    #[doc(hidden)]
    pub fn renumber_saved_pose(&self, entity: Entity, pose: &mut Pose) {
        if let Some(rig) = self.resource::<Changed>().and_then(|it| it.0.get(&entity))
            && let Some((animator, skeleton)) = self.get(entity).zip(self.get(entity))
        {
            renumber(pose, rig, &animator, &skeleton);
        }
    }
}
