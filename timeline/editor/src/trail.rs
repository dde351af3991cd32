//! The way from an outermost director down to the timeline that is being edited.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cueline_engine::assets::Handle;
use cueline_engine::{Entity, Time, World, seconds};
use cueline_timeline::document::{Document, ItemAt, Timing, read_number};
use cueline_timeline::{Director, Sequencing, Timeline};
use serde_json::Value;

use crate::files::Files;
use crate::outline::{EFFECT_ROOT, Node, Outline, is_effect};
use crate::stage::Stage;

/// How many timelines are searched for the one that drives a director.
const MOST_SEARCHED: usize = 2000;

/// One timeline, as it plays on one entity.
#[derive(Clone)]
pub struct Level {
    pub file: PathBuf,
    pub entity: Entity,
    pub slots: BTreeMap<String, Entity>,
    /// The pointer of the nearest director in the scene, which is where slots are bound.
    pub director: Option<String>,
    /// The outermost time at which its own is 0.
    origin: Time,
    /// Its seconds for each outermost one.
    rate: f64,
}

impl Level {
    pub fn to_outer(&self, time: Time) -> Time {
        self.origin + time.divided(self.rate)
    }

    pub fn to_own(&self, outer: Time) -> Time {
        (outer - self.origin).scaled(self.rate)
    }

    /// The entity that a track's `target` means.
    pub fn find(&self, world: &World, target: &str) -> Option<Entity> {
        let (from, path) = match target.strip_prefix('$') {
            Some(rest) => {
                let (slot, path) = rest.split_once('/').unwrap_or((rest, ""));
                (*self.slots.get(slot)?, path)
            }
            None => (self.entity, target),
        };
        path.split(['/', '\\']).try_fold(from, |at, name| match name {
            "" | "." => Some(at),
            ".." => world.parent(at),
            _ => world.child_named(Some(at), name),
        })
    }

    /// The `target` that means `entity`, unless that would need a new slot.
    pub fn target_of(&self, world: &World, entity: Entity) -> Option<String> {
        let below = |top: Entity, prefix: Option<String>| {
            let steps = world.lineage(entity).position(|it| it == top)?;
            let names = world.lineage(entity).take(steps).map(|it| world.name(it).to_owned());
            let mut names: Vec<_> = names.chain(prefix).collect();
            names.reverse();
            Some(names.join("/"))
        };
        let in_slot = |(name, &top): (&String, &Entity)| below(top, Some(format!("${name}")));
        below(self.entity, None).or_else(|| self.slots.iter().find_map(in_slot))
    }

    fn bindings(&self, world: &World, written: &Value) -> Vec<(String, Entity)> {
        let entity = |path: &str| match path.starts_with(['.', '$']) {
            true => self.find(world, path),
            false => world.find(path).ok(),
        };
        let bindings = written.as_object().into_iter().flatten();
        bindings.filter_map(|(slot, path)| Some((slot.clone(), entity(path.as_str()?)?))).collect()
    }
}

/// What a trail is worked out from.
#[derive(Clone, Copy)]
pub struct Ground<'a> {
    pub stage: &'a Stage,
    pub outline: &'a Outline,
    pub scene: &'a Document,
}

impl Ground<'_> {
    fn outermost(self, director: Option<&str>) -> Option<Level> {
        let world = self.stage.world();
        let (entity, file) = match is_effect(self.scene) {
            true => (world.find(EFFECT_ROOT).ok()?, self.scene.path().into()),
            false => {
                let entity = self.outline.at(director?)?.entity?;
                (entity, self.stage.own_timeline(entity)?)
            }
        };
        let slots = BTreeMap::new();
        let level = Level { file, entity, slots, director: None, origin: Time::ZERO, rate: 1.0 };
        Some(self.with_own_bindings(level))
    }

    fn with_own_bindings(self, mut level: Level) -> Level {
        if let Some(node) = self.outline.of_entity(level.entity).filter(|it| it.has_director) {
            let written = self.scene.get(&format!("{}/director/bindings", node.pointer));
            level.slots.extend(level.bindings(self.stage.world(), &written.unwrap_or_default()));
            level.director = Some(node.pointer.clone());
        }
        level
    }

    /// The timeline that a sub-director clip plays, and what it plays on.
    pub fn nested(
        self,
        parent: &Level,
        track: &Value,
        clip: &Value,
    ) -> Option<(Handle<Timeline>, Entity)> {
        let world = self.stage.world();
        (clip["subdirector"] == true).then_some(())?;
        let entity = parent.find(world, track["target"].as_str().unwrap_or_default())?;
        let timeline = match clip["timeline"].as_str() {
            Some(written) => self.stage.timeline(&parent.file, written)?.clone(),
            None => world.get::<Director>(entity)?.timeline().clone(),
        };
        Some((timeline, entity))
    }

    fn enter(self, parent: &Level, timeline: &Document, at: ItemAt) -> Option<Level> {
        let clip = timeline.item(at).ok()?;
        let (file, entity) = self.nested(parent, timeline.track(at.track).ok()?.value(), clip)?;
        let speed = read_number(&clip["speed"]).filter(|&it| it != 0.0).unwrap_or(1.0);
        let skipped = seconds(read_number(&clip["clipIn"]).unwrap_or(0.0));
        let mut level = self.with_own_bindings(Level {
            file: file.path().into(),
            entity,
            origin: parent.to_outer(Timing::of(clip)?.start - skipped.divided(speed)),
            rate: parent.rate * speed,
            ..parent.clone()
        });
        level.slots.extend(parent.bindings(self.stage.world(), &clip["bindings"]));
        Some(level)
    }
}

/// It is kept as places in the files, so that it outlives edits and new worlds.
#[derive(Clone, Default, PartialEq)]
pub struct Trail {
    /// The pointer of the outermost director's entity. An effect has none.
    pub director: Option<String>,
    /// A timeline that `next` leads to, which that director is to play in place of its own.
    pub sequel: Option<PathBuf>,
    /// The sub-director clips that were entered from there.
    pub entered: Vec<ItemAt>,
}

impl Trail {
    fn from(node: &Node) -> Self {
        Self { director: Some(node.pointer.clone()), ..Self::default() }
    }

    /// The trail to a director. One that another timeline drives is reached through that timeline.
    pub fn to(node: &Node, stage: &Stage, outline: &Outline, files: &mut Files) -> Self {
        let found = is_driven(node, stage)
            .then(|| Self::search(stage, outline, files, |it| Some(it.entity) == node.entity));
        found.flatten().unwrap_or_else(|| Self::from(node))
    }

    /// The shortest trail that ends at a level which `is_wanted`.
    pub fn search(
        stage: &Stage,
        outline: &Outline,
        files: &mut Files,
        is_wanted: impl Fn(&Level) -> bool,
    ) -> Option<Self> {
        let drivers = outline.nodes().iter().filter(|it| it.has_director && !is_driven(it, stage));
        let mut trails: Vec<_> = drivers.map(Self::from).collect();
        for next in 0..MOST_SEARCHED {
            let mut trail = trails.get(next)?.clone();
            let depth = trail.entered.len();
            let Some(level) = trail.levels(stage, outline, files).into_iter().nth(depth) else {
                continue;
            };
            if is_wanted(&level) {
                return Some(trail);
            }
            if depth == 0 && trail.sequel.is_none() {
                let sequels = sequels(&level.file, stage, files).into_iter().skip(1);
                trails.extend(sequels.map(|it| Self { sequel: Some(it), ..trail.clone() }));
            }
            for (track, written) in
                files.get(&level.file).into_iter().flat_map(Document::tracks).enumerate()
            {
                let clips = written.items().iter().enumerate();
                for (index, _) in clips.filter(|(_, clip)| clip["subdirector"] == true) {
                    trails.push_mut(trail.clone()).entered.push(ItemAt { track, index });
                }
            }
        }
        None
    }

    /// Opens each timeline on the way. The trail is cut where it no longer leads anywhere.
    pub fn levels(&mut self, stage: &Stage, outline: &Outline, files: &mut Files) -> Vec<Level> {
        let mut levels = Vec::new();
        let mut next =
            Ground { stage, outline, scene: files.scene() }.outermost(self.director.as_deref());
        if let Some((level, sequel)) = next.as_mut().zip(self.sequel.as_ref()) {
            level.file.clone_from(sequel);
        }
        while let Some(level) = next.filter(|level| files.open(&level.file).is_ok()) {
            let ground = Ground { stage, outline, scene: files.scene() };
            let clip = self.entered.get(levels.len()).zip(files.get(&level.file));
            next = clip.and_then(|(&at, timeline)| ground.enter(&level, timeline, at));
            levels.push(level);
        }
        self.entered.truncate(levels.len().saturating_sub(1));
        levels
    }
}

fn is_driven(node: &Node, stage: &Stage) -> bool {
    node.entity.and_then(|it| stage.world().director_status(it)).is_some_and(|it| it.is_driven)
}

/// `first`, and then each timeline that `next` can lead to from it.
pub fn sequels(first: &Path, stage: &Stage, files: &mut Files) -> Vec<PathBuf> {
    let (mut all, mut done) = (vec![first.to_owned()], 0);
    while let Some(file) = all.get(done).cloned() {
        let next = files.open(&file).map(|it| it.timeline()["next"].clone()).unwrap_or_default();
        let choices =
            next.as_array().into_iter().flatten().map(|it| &it["timeline"]).chain([&next]);
        for sequel in choices.filter_map(|it| stage.timeline(&file, it.as_str()?)) {
            if all.iter().all(|known| known != sequel.path()) {
                all.push(sequel.path().into());
            }
        }
        done += 1;
    }
    all
}
