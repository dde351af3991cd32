//! From the names in a timeline to entities: slots, bindings and targets.

use std::sync::Arc;

use cueline_engine::assets::{Json, closest};
use cueline_engine::format::{self, Codec, Definitions, Plain};
use cueline_engine::scene::MissingEntity;
use cueline_engine::{Diagnostic, Entity, World};
use serde::{Deserialize, Serialize};
use thin_vec::ThinVec;

/// A named role in a timeline, to which an entity is bound.
pub(crate) struct Slot {
    pub name: Arc<str>,
    pub required: bool,
    /// The keys of the components that the entity must have.
    pub components: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Binding {
    Entity(Entity),
    /// From the top of the scene; or, after `./`, `../` or `$slot`, from the director.
    Path(Arc<str>),
}

/// Who is to fill which slot, as a director or a clip says.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Bindings(ThinVec<(Arc<str>, Binding)>);

impl Bindings {
    pub fn set(&mut self, slot: &str, binding: Option<Binding>) {
        let slot = slot.trim_start_matches('$');
        self.0.retain(|(other, _)| **other != *slot);
        self.0.extend(binding.map(|binding| (slot.into(), binding)));
    }

    /// Takes the paths of `written`, for each slot that the game has not bound to an entity.
    pub fn update(&mut self, written: &Self) {
        for (slot, binding) in &written.0 {
            if !self.0.iter().any(|(own, it)| own == slot && matches!(it, Binding::Entity(_))) {
                self.set(slot, Some(binding.clone()));
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Each slot that is bound by a path, with that path.
    pub fn paths(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0.iter().filter_map(|(slot, binding)| match binding {
            Binding::Path(path) => Some((&**slot, &**path)),
            Binding::Entity(_) => None,
        })
    }

    /// Whether one may lead outside the director's own subtree.
    pub fn reach_outside(&self) -> bool {
        let stays_inside = |path: &str| {
            (path == "." || path.starts_with("./") || path.starts_with('$')) && !path.contains("..")
        };
        !self.0.iter().all(|(_, it)| matches!(it, Binding::Path(path) if stays_inside(path)))
    }
}

impl Codec<'_, Bindings> for Plain {
    fn schema(&self, _: &mut Definitions) -> serde_json::Value {
        format::map_of(format::name("entity"))
    }

    fn read(&self, json: Json<'_>) -> Result<Bindings, Diagnostic> {
        let mut bindings = Bindings::default();
        for (slot, path) in json.entries()? {
            bindings.set(slot, Some(Binding::Path(path.read::<&str>()?.replace('\\', "/").into())));
        }
        Ok(bindings)
    }
}

/// Why a target cannot be found.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Lost<'a> {
    Slot(&'a str),
    Entity(MissingEntity<'a>),
}

impl Lost<'_> {
    /// The warning for a `target` of a timeline with these `slots`, whose director has `own` bindings.
    pub fn explain(
        self,
        world: &World,
        director: Entity,
        target: &str,
        slots: &[Slot],
        own: Option<&Bindings>,
    ) -> Diagnostic {
        let director = world.path(director);
        let fault = match self {
            Self::Entity(missing) => {
                let fault = Diagnostic::warning(format!("no entity `{target}` under `{director}`"));
                missing.explain(world, fault)
            }
            Self::Slot(name) => {
                let fault =
                    Diagnostic::warning(format!("the slot `{name}` of `{director}` is not filled"));
                match slots.iter().find(|slot| *slot.name == *name) {
                    Some(slot) => fault.with_help(slot.help(own)),
                    None => fault.with_suggestion(name, slots.iter().map(|slot| &*slot.name)),
                }
            }
        };
        fault.with_code("lost-target")
    }
}

/// The entities that fill a playing timeline's slots.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) struct Cast(ThinVec<(Arc<str>, Entity)>);

impl Cast {
    pub fn filled(&self) -> impl Iterator<Item = (&str, Entity)> {
        self.0.iter().map(|(slot, entity)| (&**slot, *entity))
    }

    fn get(&self, slot: &str) -> Option<Entity> {
        self.0.iter().find(|(name, _)| **name == *slot).map(|(_, entity)| *entity)
    }

    fn set(&mut self, slot: &Arc<str>, entity: Entity) {
        self.0.retain(|(other, _)| other != slot);
        self.0.push((slot.clone(), entity));
    }

    /// The entity that `target` means to a timeline that plays on `director` with this cast.
    pub fn resolve<'a>(
        &self,
        world: &mut World,
        director: Entity,
        target: &'a str,
    ) -> Result<Entity, Lost<'a>> {
        let (from, path) = match target.trim_start_matches(['/', '\\']).strip_prefix('$') {
            Some(rest) => {
                let (slot, path) = rest.split_once(['/', '\\']).unwrap_or((rest, ""));
                (self.get(slot).ok_or(Lost::Slot(slot))?, path)
            }
            None => (director, target),
        };
        world.resolve(Some(from), path).map_err(Lost::Entity)
    }

    fn follow(&self, world: &mut World, director: Entity, binding: &Binding) -> Option<Entity> {
        match binding {
            Binding::Entity(entity) => {
                world.seek_entity(*entity);
                Some(*entity).filter(|&entity| world.ecs().contains(entity))
            }
            Binding::Path(path) => self.follow_path(world, director, path),
        }
    }

    /// The entity that the path of a binding means.
    pub fn follow_path(&self, world: &mut World, director: Entity, path: &str) -> Option<Entity> {
        match path.split('/').next() {
            Some(first) if first.starts_with('$') || first == "." || first == ".." => {
                self.resolve(world, director, path).ok()
            }
            _ => world.resolve(None, path).ok(),
        }
    }

    /// The cast of a timeline on `entity`: its driver's, then its director's `own` bindings, then
    /// those of the clip that plays it. Whoever lacks a component that a slot demands is left out.
    pub fn assemble(
        world: &mut World,
        entity: Entity,
        slots: &[Slot],
        own: Option<&Bindings>,
        driver: Option<Driving<'_>>,
    ) -> Self {
        let mut cast = driver.map(|driver| driver.cast.clone()).unwrap_or_default();
        // Those that go through another slot come last, so that the order in the file is free.
        for through_slot in [false, true] {
            let this_pass = |binding: &Binding| {
                matches!(binding, Binding::Path(path) if path.starts_with('$')) == through_slot
            };
            for (slot, binding) in
                own.iter().flat_map(|own| &own.0).filter(|(_, binding)| this_pass(binding))
            {
                if let Some(found) = cast.follow(world, entity, binding) {
                    cast.set(slot, found);
                }
            }
        }
        if let Some(driver) = driver {
            for (slot, binding) in &driver.clip.0 {
                if let Some(found) = driver.cast.follow(world, driver.entity, binding) {
                    cast.set(slot, found);
                }
            }
        }
        cast.0.retain(|(name, entity)| {
            let demands =
                slots.iter().filter(|slot| slot.name == *name).flat_map(|slot| &slot.components);
            demands.into_iter().all(|key| world.has_component(*entity, key) == Some(true))
        });
        cast
    }

    /// The first required slot that nobody fills.
    pub fn lacks<'a>(&self, slots: &'a [Slot]) -> Option<&'a Slot> {
        slots.iter().find(|slot| slot.required && self.get(&slot.name).is_none())
    }
}

/// What a nested timeline takes from the one that plays it.
#[derive(Clone, Copy)]
pub(crate) struct Driving<'a> {
    pub entity: Entity,
    pub cast: &'a Cast,
    pub clip: &'a Bindings,
}

impl Slot {
    /// Help for an empty slot: why the director's `own` bindings do not fill it, or how they could.
    pub fn help(&self, own: Option<&Bindings>) -> String {
        let (name, given) = (&self.name, own.map_or(&[][..], |own| &own.0));
        let needs = match &self.components[..] {
            [] => String::new(),
            keys => format!(" that has `{}`", keys.join("`, `")),
        };
        if let Some((_, Binding::Path(path))) = given.iter().find(|(slot, _)| slot == name) {
            return format!("`{name}` is bound to `{path}`, where there is no entity{needs}");
        }
        let how = format!("in the director's `bindings`, give `{name}` an entity{needs}");
        match closest(name, given.iter().map(|(slot, _)| &**slot)) {
            Some(written) if *written != **name => format!("{how}; is `{written}` meant for it?"),
            _ => how,
        }
    }
}
