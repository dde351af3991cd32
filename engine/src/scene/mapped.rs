//! Keeping a game's own transform component level with the engine's.

use std::sync::Arc;

use hecs::{Component, Entity};

use super::Enrolled;
use crate::World;
use crate::transform::{Constrained, Transform};

/// What each side held when they last agreed. The two differ where a conversion loses something.
struct Agreed {
    game: Transform,
    engine: Transform,
}

trait Mapping: Send + Sync {
    fn read(&self, ecs: &mut hecs::World, only: Option<Entity>);
    fn write(&self, ecs: &mut hecs::World);
}

struct Conversions<C> {
    get: fn(&C) -> Transform,
    set: fn(&mut C, Transform),
}

impl<C: Component> Mapping for Conversions<C> {
    fn read(&self, ecs: &mut hecs::World, only: Option<Entity>) {
        let mut new = Vec::from_iter(only);
        if only.is_none() {
            for (own, transform, agreed) in ecs.query_mut::<(&C, &mut Transform, &mut Agreed)>() {
                let game = (self.get)(own);
                transform.take_changes(&agreed.game, &game);
                agreed.engine.take_changes(&agreed.game, &game);
                agreed.game = game;
            }
            new.extend(ecs.query_mut::<Entity>().with::<(&C, &Enrolled)>().without::<&Agreed>());
        }
        for entity in new {
            let Ok(game) = ecs.query_one_mut::<&C>(entity).map(self.get) else { continue };
            ecs.insert(entity, (game, Agreed { game, engine: game })).ok();
        }
    }

    fn write(&self, ecs: &mut hecs::World) {
        let all = ecs.query_mut::<(&mut C, &Transform, Option<&Constrained>, &mut Agreed)>();
        for (own, transform, constrained, agreed) in all {
            let engine = constrained.map_or(*transform, |it| it.0);
            if engine != agreed.engine {
                (self.set)(own, engine);
                *agreed = Agreed { game: (self.get)(own), engine };
            }
        }
    }
}

impl World {
    /// Makes `C` stand for the [`Transform`] of each named entity that has one, so that every kind of
    /// track reads and moves the game's own component.
    ///
    /// What the game has changed in it is read as a step or a [loan](crate::Guest::lend) begins, and
    /// what tracks have changed is written as that ends.
    pub fn map_transform<C: Component>(
        &mut self,
        get: fn(&C) -> Transform,
        set: fn(&mut C, Transform),
    ) {
        self.insert_resource::<Arc<dyn Mapping>>(Arc::new(Conversions { get, set }));
        self.read_mapped_transforms(None);
    }

    pub(crate) fn read_mapped_transforms(&mut self, only: Option<Entity>) {
        if let Some(mapping) = self.resource::<Arc<dyn Mapping>>().cloned() {
            mapping.read(&mut self.ecs, only);
        }
    }

    pub(crate) fn write_mapped_transforms(&mut self) {
        if let Some(mapping) = self.resource::<Arc<dyn Mapping>>().cloned() {
            mapping.write(&mut self.ecs);
        }
    }
}
