//! Giving a twin the skeleton and clips of its original's glTF file.

use bevy_asset::{AssetServer, Assets, Handle};
use bevy_ecs::prelude::*;
use bevy_world_serialization::{WorldAsset, WorldAssetRoot, WorldInstance, WorldInstanceSpawner};
use rustc_hash::FxHashSet;

use super::{Link, joints};
use crate::CuelineAsset;
use crate::assets::{self, Files};
use crate::engine::animation::{Animator, Model};
use crate::engine::serde_json::{Map, Value, json};
use crate::engine::{self, Diagnostic};

/// The model and clips that tracks use for an entity. One whose `WorldAssetRoot` is a glTF scene
/// needs this only to borrow clips or to name its joints.
#[derive(Component, Clone, Debug, PartialEq)]
#[component(immutable)]
pub struct Actor {
    /// The glTF file whose nodes stand below the entity.
    pub model: Handle<CuelineAsset>,
    /// Other glTF files, whose clips are retargeted to it.
    pub clips_from: Vec<Handle<CuelineAsset>>,
    /// For a role such as `leftHand`, the joint or morph target that plays it.
    pub rig: Vec<(String, String)>,
}

impl Actor {
    /// An actor with its model's own clips.
    pub fn new(model: Handle<CuelineAsset>) -> Self {
        Self { model, clips_from: Vec::new(), rig: Vec::new() }
    }

    /// Lets it play the clips of another glTF file too.
    #[must_use]
    pub fn with_clips_from(mut self, model: Handle<CuelineAsset>) -> Self {
        self.clips_from.push(model);
        self
    }

    fn of(bevy: &World, entity: EntityRef<'_>) -> Option<Self> {
        entity.get().cloned().or_else(|| {
            let file = entity.get::<WorldAssetRoot>()?.path()?.without_label().into_owned();
            let is_gltf = ["glb", "gltf", "vrm"].contains(&&*file.get_extension()?.to_lowercase());
            is_gltf.then(|| Self::new(bevy.resource::<AssetServer>().load(file)))
        })
    }

    fn is_loading(&self, bevy: &World, entity: Entity) -> bool {
        let mut files = self.clips_from.iter().chain([&self.model]);
        files.any(|file| assets::is_loading(bevy, file))
            || bevy.get::<WorldAssetRoot>(entity).is_some_and(|it| assets::is_loading(bevy, &it.0))
    }

    fn dress(
        &self,
        engine: &mut engine::World,
        bevy: &World,
        twin: engine::Entity,
    ) -> Result<(), Diagnostic> {
        let mut load = |handle| {
            let model = engine.load::<Model>(assets::path(bevy, handle)?)?;
            Ok::<_, Diagnostic>(Value::from(model.path().to_string_lossy()))
        };
        let (model, lenders) = (load(&self.model)?, self.clips_from.iter().map(load));
        let lenders = lenders.collect::<Result<Vec<_>, _>>()?;
        let rig =
            Map::from_iter(self.rig.iter().map(|(role, it)| (role.clone(), it.as_str().into())));
        let described = json!({ "model": model, "rig": rig, "animator": { "clipsFrom": lenders } });
        let place = format!("the Actor of {}", engine.name(twin).replace(['/', '\\'], " "));
        engine.insert_described(twin, &place, &described)
    }
}

/// On the twin of an [`Actor`] whose files it has not been given yet.
struct Undressed;

/// Notes the actor that `entity` now is.
pub(super) fn cast(
    engine: &mut engine::World,
    bevy: &World,
    entity: EntityRef<'_>,
    twin: engine::Entity,
) {
    let actor = Actor::of(bevy, entity);
    if let Some(actor) = actor.filter(|it| engine.get::<Actor>(twin).as_deref() != Some(it)) {
        engine.ecs_mut().insert(twin, (actor, Undressed)).ok();
    }
}

fn undressed(engine: &engine::World) -> Vec<(engine::Entity, Actor, Entity)> {
    let mut all = engine.ecs().query::<(engine::Entity, &Actor, &Link)>().with::<&Undressed>();
    all.iter().map(|(twin, actor, link)| (twin, actor.clone(), link.original)).collect()
}

pub(crate) fn are_loading(engine: &engine::World, bevy: &World) -> bool {
    undressed(engine).iter().any(|(_, actor, entity)| actor.is_loading(bevy, *entity))
}

/// Dresses each actor whose files have come. Gives those that still wait, with all above them.
pub(crate) fn dress(engine: &mut engine::World, bevy: &mut World) -> FxHashSet<engine::Entity> {
    let mut unready = FxHashSet::default();
    for (twin, actor, entity) in undressed(engine) {
        if actor.is_loading(bevy, entity) {
            unready.extend(engine.lineage(twin));
            continue;
        }
        engine.ecs_mut().remove_one::<Undressed>(twin).ok();
        if let Err(fault) = actor.dress(engine, bevy, twin) {
            let outcome = format!("`{}` has no model for tracks to animate", engine.path(twin));
            engine.diagnostics_mut().report(fault.with_outcome(&outcome));
        }
        joints::bind(engine, bevy, twin);
    }
    unready
}

/// Whether a child of `owner` is a part of its model, which paths reach through the skeleton.
pub(super) fn is_node(bevy: &World, owner: Entity, child: Entity) -> bool {
    let Ok(owner) = bevy.get_entity(owner) else { return false };
    match owner.contains::<WorldAssetRoot>() {
        true => Actor::of(bevy, owner).is_some() && is_in_instance(bevy, owner, child),
        false => owner.contains::<Actor>(),
    }
}

pub(super) fn is_in_instance(bevy: &World, owner: EntityRef<'_>, entity: Entity) -> bool {
    let instance = owner.get::<WorldInstance>().zip(bevy.get_resource::<WorldInstanceSpawner>());
    instance
        .is_some_and(|(id, spawner)| spawner.iter_instance_entities(**id).any(|it| it == entity))
}

/// What has Bevy spawn the model that a file gave to `twin`.
pub(super) fn model_of(
    engine: &engine::World,
    bevy: &World,
    twin: engine::Entity,
) -> Option<WorldAssetRoot> {
    bevy.get_resource::<Assets<WorldAsset>>()?;
    let file = bevy.resource::<Files>().asset_path(engine.get::<Animator>(twin)?.model()?.path());
    Some(WorldAssetRoot(bevy.resource::<AssetServer>().load(file.with_label("Scene0"))))
}
