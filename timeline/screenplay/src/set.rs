//! The scene that a screenplay is staged in: who and what is there.

use std::collections::{HashMap, HashSet, VecDeque};
use std::path::{Path, PathBuf};

use cueline_engine::animation::Skeleton;
use cueline_engine::assets::Place;
use cueline_engine::glam::{Affine3A, Vec3};
use cueline_engine::{Diagnostic, Entity, Transform, World};
use cueline_timeline::document::Document;
use cueline_timeline::schema::FileKind;
use cueline_timeline::testing::Headless;
use cueline_timeline::{Director, Viewfinder, manifest};
use indexmap::IndexSet;
use serde_json::{Value, json};

use crate::repertoire::Repertoire;
use crate::script::{Beat, key};

pub struct Set {
    pub game: Headless,
    pub director: Entity,
    pub timeline: PathBuf,
    pub viewfinder: Viewfinder,
    /// Slots first, and then entities, the nearest to the director first.
    pub parts: Vec<Part>,
    /// The targets that a previz has switched on.
    pub shown: Vec<String>,
    by_name: HashMap<String, usize>,
}

/// An actor, a prop or a mark.
pub struct Part {
    pub name: String,
    /// How the timeline names it.
    pub target: String,
    pub entity: Entity,
    pub repertoire: Repertoire,
    /// How high its eyes are above its feet, if it has a head.
    pub eyes: Option<f32>,
    /// Half its width. A mere mark has none.
    pub radius: f32,
}

/// Where something stands in the world, and the level way that it faces.
#[derive(Clone, Copy, PartialEq)]
pub struct Stance {
    pub position: Vec3,
    pub facing: Vec3,
}

impl Stance {
    /// The level way to a point.
    pub fn toward(self, point: Vec3) -> Vec3 {
        (point - self.position).with_y(0.0).normalize_or(self.facing)
    }
}

impl Set {
    /// `files` stand for ones that are yet to be written.
    pub fn load(
        scene: &Document,
        director: Option<&str>,
        assets: Option<&Path>,
        files: &[(PathBuf, Vec<u8>)],
    ) -> Result<Self, Diagnostic> {
        let (mut game, folder) = (Headless::new(), scene.path().parent().unwrap_or(Path::new("")));
        files.iter().for_each(|(path, bytes)| game.add_file(path, bytes.clone()));
        game.add_file(scene.path(), scene.text());
        // Only the set matters, and its timelines may not be there yet.
        let mut entities =
            Vec::from_iter(scene.value()["entities"].as_array().into_iter().flatten());
        while let Some(entity) = entities.pop() {
            entities.extend(entity["children"].as_array().into_iter().flatten());
            let timeline = entity["director"]["timeline"]
                .as_str()
                .filter(|it| it.to_lowercase().ends_with(".json"));
            timeline
                .into_iter()
                .for_each(|it| game.add_file(folder.join(it.replace('\\', "/")), "{}"));
        }
        assets.into_iter().for_each(|it| game.world_mut().assets_mut().set_project_folder(it));
        manifest::read(game.world_mut(), assets.unwrap_or(folder))?;
        game.spawn_scene(scene.path())?;
        let world = game.world_mut();
        let (director, timeline) =
            find_director(world, director).map_err(|it| it.at(Place::file(scene.path())))?;
        let viewfinder = Viewfinder::new(world, director);

        let slots =
            viewfinder.slots().map(|(slot, entity)| (slot.to_owned(), format!("${slot}"), entity));
        let children = |parent: Entity, path: &str| {
            let named =
                world.children(Some(parent)).iter().rev().filter(|&&it| !world.name(it).is_empty());
            Vec::from_iter(
                named.map(|&it| {
                    (world.name(it).to_owned(), format!("{path}{}", world.name(it)), it)
                }),
            )
        };
        let mut pending = VecDeque::from_iter(slots.chain(children(director, "")));
        let (mut parts, mut by_name) = (Vec::new(), HashMap::new());
        let mut by_entity = HashMap::from([(director, None)]);
        while let Some((name, target, entity)) = pending.pop_front() {
            let index = *by_entity.entry(entity).or_insert_with(|| {
                pending.extend(children(entity, &format!("{target}/")));
                parts.push(Part::new(world, name.clone(), target, entity));
                Some(parts.len() - 1)
            });
            index.into_iter().for_each(|index| _ = by_name.entry(key(&name)).or_insert(index));
        }
        // Whoever fills a slot also goes by its own name.
        for (index, part) in parts.iter().enumerate() {
            by_name.entry(key(world.name(part.entity))).or_insert(index);
        }
        Ok(Self { game, director, timeline, viewfinder, parts, shown: Vec::new(), by_name })
    }

    pub fn world(&self) -> &World {
        self.game.world()
    }

    pub fn part(&self, name: &str) -> Option<usize> {
        self.by_name.get(&key(name)).copied()
    }

    /// An error for each name that no part has, where it first comes.
    pub fn lacks(&self, beats: &[Beat]) -> Vec<Diagnostic> {
        let names =
            beats.iter().flat_map(|beat| beat.names().into_iter().map(move |it| (it.0, beat)));
        let mut missed = HashSet::new();
        let lacking = names.filter(|it| self.part(it.0).is_none() && missed.insert(key(it.0)));
        lacking.map(|(name, beat)| self.missing(name).at(beat.place.clone())).collect()
    }

    fn missing(&self, name: &str) -> Diagnostic {
        let (world, director) = (self.world(), self.world().path(self.director));
        let fault = Diagnostic::error(format!("`{director}` has no slot or entity `{name}`"));
        match world.entities().find(|&it| it != self.director && key(world.name(it)) == key(name)) {
            Some(outside) => fault.with_help(format!(
                "give the director `\"bindings\": {}`",
                json!({ world.name(outside): world.path(outside) })
            )),
            None => fault
                .with_help(format!(
                    "add it to the scene below `{director}`, or mark an unseen speaker `(V.O.)`"
                ))
                .with_suggestion(name, self.parts.iter().map(|it| &*it.name)),
        }
    }

    pub fn stance(&self, part: usize) -> Stance {
        let (world, entity) = (self.world(), self.parts[part].entity);
        let matrix = world.world_transform(entity);
        let facing =
            matrix.transform_vector3(world.forward(entity)).with_y(0.0).normalize_or(Vec3::Z);
        Stance { position: matrix.translation.into(), facing }
    }

    /// Puts each of `company` where `layout` has it.
    pub fn arrange(&mut self, company: &IndexSet<usize>, layout: &[Stance]) {
        company.iter().zip(layout).for_each(|(&part, &it)| self.place(part, it));
    }

    fn place(&mut self, part: usize, to: Stance) {
        let (from, entity, world) =
            (self.stance(part), self.parts[part].entity, self.game.world_mut());
        let yaw = |it: Stance| libm::atan2f(it.facing.x, it.facing.z);
        let mut placed =
            Affine3A::from_rotation_y(yaw(to) - yaw(from)) * world.world_transform(entity);
        placed.translation = to.position.into();
        let parent = world.parent(entity).map(|it| world.world_transform(it)).unwrap_or_default();
        world.insert(entity, Transform::from_affine(parent.inverse() * placed));
    }

    /// A point of the world as the timeline writes it.
    pub fn spot(&self, point: Vec3) -> Value {
        rounded(self.world().world_transform(self.director).inverse().transform_point3(point))
    }

    /// The same for a way, such as an offset.
    pub fn way(&self, vector: Vec3) -> Value {
        rounded(self.world().world_transform(self.director).inverse().transform_vector3(vector))
    }
}

fn rounded(vector: Vec3) -> Value {
    vector.to_array().into_iter().map(|it| crate::sheet::number(it.into())).collect()
}

impl Part {
    fn new(world: &World, name: String, target: String, entity: Entity) -> Self {
        let matrix = world.world_transform(entity);
        let eyes = world.eyes(entity).map(|it| it.y - matrix.translation.y).filter(|&it| it > 0.0);
        let head = world.get::<Skeleton>(entity).and_then(|it| Some(it.model().build()?.head));
        let body =
            eyes.map(|eyes| (0.15 * eyes).max(0.5 * head.unwrap_or(0.0) * matrix.y_axis.length()));
        let thing = world
            .own_bounds(entity)
            .map(|it| it.transformed(&matrix).half_size())
            .map(|it| it.x.min(it.z));
        let radius = body.or(thing).unwrap_or(0.0);
        Self { name, target, entity, repertoire: Repertoire::of(world, entity), eyes, radius }
    }
}

/// The director that has this path or name, or else the scene's only one; and its timeline's file.
fn find_director(world: &World, name: Option<&str>) -> Result<(Entity, PathBuf), Diagnostic> {
    let all = world
        .entities()
        .filter_map(|it| Some((it, world.get::<Director>(it)?.timeline().path().to_owned())));
    // An effect has a director too, but no timeline file to write.
    let mut all = Vec::from_iter(all.filter(|it| FileKind::of(&it.1) != Some(FileKind::Effect)));
    let paths = Vec::from_iter(all.iter().map(|it| world.path(it.0)));
    match name {
        Some(name) if paths.iter().any(|it| it == name) => {
            all.retain(|it| world.path(it.0) == name)
        }
        Some(name) => all.retain(|it| key(world.name(it.0)) == key(name)),
        None => {}
    }
    let message = match (all.len(), name) {
        (1, _) => return Ok(all.remove(0)),
        (0, Some(name)) => format!("the scene has no director `{name}`"),
        (0, None) => "the scene has no director".to_owned(),
        _ => "say which director is meant, by its path".to_owned(),
    };
    let help = match paths.is_empty() {
        true => r#"give the actors' parent `"director": { "timeline": "talk.timeline.json" }`"#
            .to_owned(),
        false => format!("it has `{}`", paths[..paths.len().min(8)].join("`, `")),
    };
    Err(Diagnostic::error(message)
        .with_help(help)
        .with_suggestion(name.unwrap_or_default(), paths.iter().map(String::as_str)))
}
