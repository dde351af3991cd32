//! The components that play a timeline and spawn a scene, once their files have loaded.

use bevy_app::App;
use bevy_asset::{AssetServer, Handle};
use bevy_ecs::entity::{EntityHashMap, EntityHashSet};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;

use crate::assets::Files;
use crate::engine::{self, Diagnostic, Time};
use crate::mirror::Link;
use crate::timeline::{self, DirectorClock, Looping};
use crate::{Cueline, CuelineAsset, DirectorFailed, assets, host, mirror};

/// Plays a timeline on its entity, whose descendants the tracks find by [`Name`].
///
/// It holds how the play begins; after that, [command](crate::CuelineCommands::director) it.
/// Inserting another starts anew. Removing it, or despawning its entity, cancels the play.
#[derive(Component, Clone, Debug)]
#[component(immutable)]
pub struct Director {
    /// What it plays.
    pub timeline: Handle<CuelineAsset>,
    /// The entity for each slot of the timeline.
    pub bindings: Vec<(String, Entity)>,
    /// Where it starts.
    pub time: Time,
    /// Its speed. A negative one plays backward.
    pub speed: f64,
    /// Whether it sets off by itself.
    pub playing: bool,
    /// What it does at the end.
    pub looping: Looping,
    /// After how many laps a loop ends.
    pub laps: Option<u32>,
    /// What moves its playhead.
    pub clock: DirectorClock,
}

impl Director {
    /// A director that plays `timeline` once, as soon as that and its actors have loaded.
    pub fn new(timeline: Handle<CuelineAsset>) -> Self {
        let (bindings, time, looping, laps, clock) = Default::default();
        Self { timeline, bindings, time, speed: 1.0, playing: true, looping, laps, clock }
    }

    /// Fills a slot of its timeline with `entity`.
    #[must_use]
    pub fn with_binding(mut self, slot: &str, entity: Entity) -> Self {
        self.bindings.push((slot.to_owned(), entity));
        self
    }

    /// Makes it wait for [`play`](crate::DirectorCommands::play).
    #[must_use]
    pub fn paused(self) -> Self {
        Self { playing: false, ..self }
    }

    fn build(
        &self,
        engine: &mut engine::World,
        bevy: &World,
    ) -> Result<timeline::Director, Diagnostic> {
        let timeline = engine.load(assets::path(bevy, &self.timeline)?)?;
        let mut director = timeline::Director::new(timeline)
            .starting_at(self.time)
            .with_speed(self.speed)
            .looping(self.looping)
            .with_clock(self.clock);
        for (slot, entity) in &self.bindings {
            if let Some(twin) = mirror::twin(engine, *entity) {
                director = director.with_binding(slot, twin);
            }
        }
        director = self.laps.into_iter().fold(director, timeline::Director::with_laps);
        Ok(if self.playing { director } else { director.paused() })
    }
}

/// Spawns a `.scene.json`, with its models, lights and directors. Its entities stand at the top of
/// the hierarchy, and are despawned with this one.
#[derive(Component, Clone, Debug)]
#[component(immutable)]
pub struct CuelineScene(pub Handle<CuelineAsset>);

/// The entities whose component has changed, and has yet to be obeyed.
#[derive(Resource, Default)]
struct Waiting {
    scenes: Vec<Entity>,
    /// Those whose cast has not been looked at.
    new_directors: Vec<Entity>,
    directors: Vec<Entity>,
    /// Those whose file is faulty. They start if it is mended.
    failed: EntityHashSet,
    /// How often each has started in this frame.
    starts: EntityHashMap<u32>,
}

/// An empty timeline that an observer starts anew at each end would otherwise hang the frame.
const MAX_STARTS: u32 = 64;

pub(crate) fn plugin(app: &mut App) {
    type Notes<'w> = (ResMut<'w, Waiting>, ResMut<'w, Cueline>);
    fn note(entity: Entity, (mut waiting, mut cueline): Notes) {
        waiting.new_directors.push(entity);
        cueline.has_news = true;
    }
    app.init_resource::<Waiting>()
        .add_observer(|it: On<Insert<Director>>, notes: Notes| note(it.entity, notes))
        .add_observer(|it: On<Remove<Director>>, notes: Notes| note(it.entity, notes))
        .add_observer(|it: On<Insert<CuelineScene>>, mut waiting: ResMut<Waiting>| {
            waiting.scenes.push(it.entity);
        });
}

/// The directors and scenes that will start once something has loaded.
pub(crate) fn loading(bevy: &World) -> impl Iterator<Item = Entity> {
    let Waiting { scenes, new_directors, directors, failed, .. } = bevy.resource();
    let sound = scenes.iter().chain(directors).filter(|it| !failed.contains(*it));
    sound.chain(new_directors).copied()
}

/// Whether the file of any of those is still on its way.
pub(crate) fn is_fetching(bevy: &World) -> bool {
    loading(bevy).any(|entity| {
        let scene = bevy.get::<CuelineScene>(entity).map(|it| &it.0);
        let timeline = bevy.get::<Director>(entity).map(|it| &it.timeline);
        scene.into_iter().chain(timeline).any(|it| assets::is_loading(bevy, it))
    })
}

/// Leaves each director as a restored save has it. One that the save has not is removed.
pub(crate) fn keep_to_save(engine: &engine::World, bevy: &mut World) {
    let mut all = bevy.query_filtered::<Entity, (With<Director>, Allow<Disabled>)>();
    for entity in Vec::from_iter(all.iter(bevy)) {
        if mirror::twin(engine, entity)
            .is_none_or(|it| engine.get::<timeline::Director>(it).is_none())
        {
            bevy.entity_mut(entity).remove::<Director>();
        }
    }
    // The game finds, skips and cancels a director by its component.
    let mut all = engine.ecs().query::<(&timeline::Director, &Link)>();
    for (director, link) in all.iter().filter(|it| it.1.is_adopted) {
        let file = bevy.resource::<Files>().asset_path(director.timeline().path());
        let timeline = bevy.resource::<AssetServer>().load(file);
        if let Ok(mut entity) = bevy.get_entity_mut(link.original)
            && entity.get::<Director>().is_none_or(|it| it.timeline != timeline)
        {
            entity.insert(Director::new(timeline));
        }
    }
    let mut waiting = bevy.resource_mut::<Waiting>();
    *waiting = Waiting { scenes: std::mem::take(&mut waiting.scenes), ..Waiting::default() };
}

/// Mirrors what each new director can reach, and cancels the one that it replaces.
pub(crate) fn adopt_casts(engine: &mut engine::World, bevy: &mut World) {
    let new = std::mem::take(&mut bevy.resource_mut::<Waiting>().new_directors);
    if new.is_empty() {
        return;
    }
    let (mut seen, mut present) = (EntityHashSet::new(), Vec::new());
    for entity in new.into_iter().filter(|&it| seen.insert(it)) {
        if let Some(twin) = mirror::twin(engine, entity) {
            engine.ecs_mut().remove_one::<timeline::Director>(twin).ok();
        }
        let Some(director) = bevy.get::<Director>(entity) else { continue };
        for member in Vec::from_iter(cast(entity, director)) {
            mirror::adopt_tree(engine, bevy, member);
        }
        present.push(entity);
    }
    let mut waiting = bevy.resource_mut::<Waiting>();
    waiting.failed.retain(|it| !seen.contains(it));
    waiting.directors.retain(|it| !seen.contains(it));
    waiting.directors.append(&mut present);
}

fn cast(entity: Entity, director: &Director) -> impl Iterator<Item = Entity> {
    std::iter::once(entity).chain(director.bindings.iter().map(|it| it.1))
}

/// Starts each director whose timeline and actors have loaded.
pub(crate) fn start(engine: &mut engine::World, bevy: &mut World) {
    adopt_casts(engine, bevy);
    let unready = mirror::dress_actors(engine, bevy);
    let mut directors = std::mem::take(&mut bevy.resource_mut::<Waiting>().directors);
    directors.retain(|&entity| {
        let Some((director, twin)) = bevy.get::<Director>(entity).zip(mirror::twin(engine, entity))
        else {
            return false;
        };
        let mut twins = cast(entity, director).filter_map(|it| mirror::twin(engine, it));
        if assets::is_loading(bevy, &director.timeline) || twins.any(|it| unready.contains(&it)) {
            return true;
        }
        drop(twins);
        if bevy.resource::<Waiting>().starts.get(&entity) == Some(&MAX_STARTS) {
            return true;
        }
        let built = director.build(engine, bevy).map(|it| engine.insert(twin, it));
        *bevy.resource_mut::<Waiting>().starts.entry(entity).or_default() += 1;
        keeps_waiting(engine, bevy, entity, built.err())
    });
    bevy.resource_mut::<Waiting>().directors = directors;
}

pub(crate) fn end_frame(bevy: &mut World) {
    bevy.resource_mut::<Waiting>().starts.clear();
}

pub(crate) fn spawn_scenes(engine: &mut engine::World, bevy: &mut World) {
    let mut scenes = std::mem::take(&mut bevy.resource_mut::<Waiting>().scenes);
    scenes.retain(|&entity| {
        let Some(CuelineScene(scene)) = bevy.get(entity) else { return false };
        if assets::is_loading(bevy, scene) {
            return true;
        }
        let spawned = assets::path(bevy, scene).and_then(|path| engine.spawn_scene(path));
        if spawned.is_ok() {
            mirror::give_to_scene(engine, bevy, entity);
        }
        keeps_waiting(engine, bevy, entity, spawned.err())
    });
    bevy.resource_mut::<Waiting>().scenes.splice(..0, scenes);
}

/// Tells the game of a fault, once.
fn keeps_waiting(
    engine: &mut engine::World,
    bevy: &mut World,
    entity: Entity,
    fault: Option<Diagnostic>,
) -> bool {
    let failed = &mut bevy.resource_mut::<Waiting>().into_inner().failed;
    let Some(fault) = fault else {
        failed.remove(&entity);
        return false;
    };
    if failed.insert(entity) {
        engine.diagnostics_mut().report(fault.clone());
        host::visit(engine, bevy, |bevy| bevy.trigger(DirectorFailed { entity, fault }));
    }
    true
}
