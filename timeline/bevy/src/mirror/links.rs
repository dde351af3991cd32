//! Which twin belongs to which original.

use bevy_camera::visibility::Visibility;
use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use crate::convert::Convert;
use crate::engine;

/// On a twin.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    pub original: Entity,
    /// Its parent as the two last agreed.
    pub parent: Option<engine::Entity>,
    pub is_adopted: bool,
    /// Whether its named children are adopted too. Those of a director's ancestors are not.
    pub is_open: bool,
}

/// On an original, with its values as the two last agreed.
#[derive(Component)]
pub(crate) struct Mirrored {
    pub twin: engine::Entity,
    pub(super) transform: engine::Transform,
    pub(super) is_active: bool,
    /// What it is set to whenever it is not hidden.
    pub(super) visibility: Visibility,
}

/// On an original that was made for its twin, and is despawned with it.
#[derive(Component)]
pub(crate) struct Spawned;

/// The mirror's index of twins. An entry counts only while the twin's [`Link`] agrees.
#[derive(Default)]
pub(super) struct Twins(pub EntityHashMap<engine::Entity>);

/// Originals that have been looked up since the mirror's hierarchy last changed, by the id of their
/// twin. In a crowd a [`Link`] is out of the cache, and takes two reads to find.
#[derive(Default)]
pub(super) struct Originals {
    version: u64,
    by_id: Vec<Option<(engine::Entity, Entity)>>,
}

impl Originals {
    #[inline]
    pub fn get(&self, version: u64, twin: engine::Entity) -> Option<Entity> {
        let (known, original) = (*self.by_id.get(twin.id() as usize)?)?;
        (self.version == version && known == twin).then_some(original)
    }

    pub fn note(&mut self, version: u64, twin: engine::Entity, original: Entity) {
        if std::mem::replace(&mut self.version, version) != version {
            self.by_id.clear();
        }
        let id = twin.id() as usize;
        self.by_id.resize(self.by_id.len().max(id + 1), None);
        self.by_id[id] = Some((twin, original));
    }
}

/// The mirror's entity for one of Bevy's, if that is mirrored.
pub fn twin(engine: &engine::World, entity: Entity) -> Option<engine::Entity> {
    let twin = *engine.resource::<Twins>()?.0.get(&entity)?;
    (original(engine, twin) == Some(entity)).then_some(twin)
}

/// Bevy's entity for one of the mirror's. One that is new has none until its step has ended.
#[inline]
pub fn original(engine: &engine::World, twin: engine::Entity) -> Option<Entity> {
    engine.get::<Link>(twin).map(|link| link.original)
}

pub(super) fn is_shown(entity: EntityRef<'_>) -> bool {
    entity.get() != Some(&Visibility::Hidden) && !entity.contains::<Disabled>()
}

/// Joins a pair, which counts as having agreed on the original's values.
pub(super) fn join(engine: &mut engine::World, bevy: &mut World, twin: engine::Entity, link: Link) {
    let Ok(mut entity) = bevy.get_entity_mut(link.original) else { return };
    let visibility = entity.get().copied().filter(|it| *it != Visibility::Hidden);
    let transform = entity.get().unwrap_or(&Transform::IDENTITY).to_engine();
    let (is_active, visibility) = (is_shown(entity.as_readonly()), visibility.unwrap_or_default());
    entity.insert(Mirrored { twin, transform, is_active, visibility });
    engine.resource_or_default::<Twins>().0.insert(link.original, twin);
    engine.resource_or_default::<Originals>().by_id.clear();
    engine.insert(twin, link);
}
