//! The entities of one picture: the world as it is, or as an [`OldSet`] has it.

use glam::Affine3A;
use hecs::{Component, Entity};

use super::{Look, OldSet};
use crate::World;

#[derive(Clone, Copy)]
pub(crate) struct Set<'a> {
    pub world: &'a World,
    old: Option<&'a OldSet>,
}

impl<'a> Set<'a> {
    pub fn present(world: &'a World) -> Self {
        Self { world, old: None }
    }

    pub fn of(world: &'a World, old: &'a OldSet) -> Self {
        Self { world, old: Some(old).filter(|old| !old.is_empty()) }
    }

    pub fn look(self, entity: Entity) -> Option<&'a Look> {
        self.old?.look(entity)
    }

    /// Visits each entity that has a `C`, enabled or not. `kept` finds that in a [`Look`].
    pub fn each<C: Component>(
        self,
        kept: fn(&Look) -> Option<&C>,
        mut visit: impl FnMut(Entity, &C),
    ) {
        for (entity, own) in &mut self.world.ecs.query::<(Entity, &C)>() {
            if self.look(entity).and_then(kept).is_none() {
                visit(entity, own);
            }
        }
        let looks = self.old.into_iter().flat_map(OldSet::looks);
        looks
            .filter_map(|(entity, look)| Some((entity, kept(look)?)))
            .for_each(|it| visit(it.0, it.1));
    }

    pub fn is_enabled(self, entity: Entity) -> bool {
        let Some(old) = self.old else { return self.world.is_enabled(entity) };
        self.lineage(entity).all(|it| {
            let was = old.was_active.get(&it).copied().or_else(|| old.look(it)?.is_active);
            was.unwrap_or_else(|| self.world.is_active(it))
        })
    }

    pub fn world_transform(self, entity: Entity) -> Affine3A {
        let local = |it| match self.look(it).and_then(|look| look.place) {
            Some((_, old)) => Some(old),
            None => self.world.local_transform(it),
        };
        let locals = self.lineage(entity).filter_map(local);
        locals.fold(Affine3A::IDENTITY, |below, above| above.to_affine() * below)
    }

    pub fn spawn_order(self, entity: Entity) -> Option<u64> {
        self.world.spawn_order(entity).or_else(|| self.look(entity)?.spawn_order)
    }

    fn lineage(self, entity: Entity) -> impl Iterator<Item = Entity> {
        let parent = move |&it: &Entity| match self.look(it).and_then(|look| look.place) {
            Some((parent, _)) => parent,
            None => self.world.parent(it),
        };
        // Old parents and new ones together may make a circle.
        let most = self.old.map_or(usize::MAX, |_| 1000);
        std::iter::successors(Some(entity), parent).take(most)
    }
}

#[cfg(feature = "render")]
impl<'a> Set<'a> {
    pub fn old(world: &'a World) -> Self {
        world.resource().map_or(Self::present(world), |old| Self::of(world, old))
    }

    /// Whether anything is not as it is at present.
    pub fn differs(self) -> bool {
        self.old.is_some()
    }

    pub fn each_model(self, visit: impl FnMut(Entity, &crate::animation::Skeleton)) {
        self.each(|look| look.model.as_ref().map(|it| &it.0), visit);
    }

    pub fn hidden_nodes(self, entity: Entity) -> Vec<usize> {
        let kept = self.look(entity).and_then(|look| look.model.as_ref());
        kept.map_or_else(|| self.world.hidden_nodes(entity), |it| it.1.clone())
    }

    pub fn material(self, entity: Entity) -> crate::visual::Material {
        let kept = self.look(entity).and_then(|look| look.material);
        kept.or_else(|| self.world.get(entity).as_deref().copied()).unwrap_or_default()
    }
}
