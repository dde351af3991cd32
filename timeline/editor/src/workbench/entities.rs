//! Adding to the scene, and bringing its entities within a timeline's reach.

use std::path::PathBuf;

use cueline_engine::scene::View;
use cueline_engine::{Diagnostic, Entity, Transform};
use cueline_timeline::document::{Document, escape};
use cueline_timeline::effects::preset_source;
use serde_json::{Value, json};

use super::keying::{angles, triple};
use super::{Workbench, blank};
use crate::files::Files;
use crate::library::{reference, stem};
use crate::outline::top_list;

/// What [`Workbench::add_entity`] adds.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum NewEntity {
    /// A name and a place: a mark, or a parent for others.
    Empty,
    /// A camera that has this view.
    Camera(View),
    /// A director, with a new timeline in a file beside the scene.
    Director,
    /// An entity with one component, as its field and what a scene would write there.
    With(&'static str, Value),
}

/// How a track reaches an entity.
pub(super) struct Aim {
    pub target: String,
    timeline: PathBuf,
    /// The slot to add, where its binding goes in the scene, and the entity's path.
    slot: Option<(String, String, String)>,
}

impl Aim {
    /// Adds the slot if there needs to be one, and gives the timeline.
    pub fn prepare<'a>(&self, files: &'a mut Files) -> Result<&'a mut Document, Diagnostic> {
        if let Some((slot, binding, path)) = &self.slot {
            files.scene_mut().put(binding, path.as_str())?;
            files.open(&self.timeline)?.push("/slots", json!({ "name": slot }))?;
        }
        files.open(&self.timeline)
    }
}

impl Workbench {
    /// Adds and selects an entity, below the one at the path `parent` or at the top of the scene.
    pub fn add_entity(&mut self, parent: Option<&str>, new: NewEntity) -> Result<(), Diagnostic> {
        let parent = parent.map(|path| self.node_at(path)).transpose()?;
        let list =
            parent.map_or(top_list(self.scene()).into(), |it| format!("{}/children", it.pointer));
        let siblings = self.scene().get(&list).unwrap_or_default();
        let is_taken =
            |name: &str| siblings.as_array().into_iter().flatten().any(|it| it["name"] == name);
        let name = blank::free_name(&new.name(), " ", is_taken);
        let (mut entity, mut timeline) = (json!({ "name": name }), None);
        match new {
            NewEntity::Empty => {}
            NewEntity::Camera(view) => {
                let space =
                    parent.and_then(|it| it.entity).map(|it| self.world().world_transform(it));
                let pose = Transform {
                    position: view.position,
                    rotation: view.rotation,
                    ..Transform::IDENTITY
                };
                let pose =
                    Transform::from_affine(space.unwrap_or_default().inverse() * pose.to_affine());
                entity["transform"] =
                    json!({ "position": triple(pose.position), "rotation": angles(pose.rotation) });
                entity["camera"] = json!({ "fov": view.fov.round() as u32 });
            }
            NewEntity::Director => {
                let (scene, file) = (self.scene().path(), name.to_lowercase().replace(' ', "-"));
                let new = blank::timeline(scene, &file, |path| self.files.get(path).is_some())?;
                entity["director"] = json!({ "timeline": reference(new.path(), scene) });
                timeline = Some(new);
            }
            NewEntity::With(component, value) => entity[component] = value,
        }
        let index = self.change(|files| {
            timeline.into_iter().for_each(|timeline| files.add(timeline));
            files.scene_mut().push(&list, entity)
        })?;
        self.select_node(&format!("{list}/{index}"));
        Ok(())
    }

    /// Replaces an effect's layers and timeline with those of a preset.
    pub(crate) fn use_preset(&mut self, name: &str) -> Result<(), Diagnostic> {
        let preset = Document::from_text(name, preset_source(name).unwrap_or_default())?;
        self.edit_scene(|effect| {
            for field in ["/layers", "/timeline", "/loop"] {
                if effect.value().pointer(field).is_some() {
                    effect.remove(field)?;
                }
                preset.get(field).map_or(Ok(()), |value| effect.set(field, value))?;
            }
            Ok(())
        })
    }

    pub(super) fn aim_at(&self, entity: Entity) -> Result<Aim, Diagnostic> {
        let (level, world) = (self.level()?, self.world());
        if let Some(target) = level.target_of(world, entity) {
            return Ok(Aim { target, timeline: level.file.clone(), slot: None });
        }
        let path = world.path(entity);
        let out_of_reach = || Diagnostic::error(format!("this timeline cannot reach `{path}`"));
        let director = level.director.as_ref().ok_or_else(out_of_reach)?;
        let declared = self.document()?.timeline()["slots"].as_array().into_iter().flatten();
        let is_taken = |name: &str| {
            level.slots.contains_key(name) || declared.clone().any(|it| it["name"] == name)
        };
        let word: String = world.name(entity).chars().filter(|it| it.is_alphanumeric()).collect();
        let slot =
            blank::free_name(&word.to_lowercase(), "", |name| name.is_empty() || is_taken(name));
        let binding = format!("{director}/director/bindings/{}", escape(&slot));
        Ok(Aim {
            target: format!("${slot}"),
            timeline: level.file.clone(),
            slot: Some((slot, binding, path)),
        })
    }
}

impl NewEntity {
    fn name(&self) -> String {
        let mut name = match self {
            Self::Empty => "Entity".into(),
            Self::Camera(_) => "Camera".into(),
            Self::Director => "Director".into(),
            Self::With(component, value) => value.as_str().map_or((*component).into(), stem),
        };
        name.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        name
    }
}
