//! An entity and its children as a file describes them.

use std::sync::Arc;

use hecs::{Entity, EntityBuilder};
use rustc_hash::FxHashMap;
use serde_json::json;

use super::origin::{Origin, OriginFile};
use super::readers::{Blueprint, ComponentReaders};
use crate::assets::{Fields, Loader, Place};
use crate::format::{self, Definitions, Items, Record, Schema};
use crate::{Diagnostic, World};

#[derive(Default)]
pub(crate) struct Template {
    pub name: Arc<str>,
    active: bool,
    /// The node of its parent's model that it hangs from.
    joint: Option<(Arc<str>, Place)>,
    components: Vec<Blueprint>,
    pub(super) children: Vec<Template>,
    pub(super) origin: Option<Origin>,
}

/// A named thing, with components and children.
#[derive(Record)]
#[record(lenient)]
pub(super) struct EntityFormat<'a> {
    /// Identifies it to tools.
    _id: Option<String>,
    /// Its part of a path, which may not have a slash.
    #[field(Schema(|_| json!({ "type": "string", "pattern": r"^[^/\\]*$" })), default)]
    name: Arc<str>,
    /// An inactive entity is hidden, and disables the directors on and below it.
    #[field(default = true)]
    active: bool,
    /// The entities below it.
    children: Items<'a, ChildEntityFormat<'a>>,
}

/// An entity below another.
#[derive(Record)]
#[record(lenient)]
struct ChildEntityFormat<'a> {
    #[field(flatten)]
    entity: EntityFormat<'a>,
    /// The node of its parent's model that it hangs from.
    joint: Option<Arc<str>>,
}

impl World {
    /// Defines `Entity` and `ChildEntity`, with the components that have been described.
    #[doc(hidden)]
    pub fn describe_entities(&self, definitions: &mut Definitions) {
        format::schema_of::<EntityFormat<'_>>(definitions);
        for describe in &self.component_readers.described {
            let component = describe(definitions);
            for name in [EntityFormat::NAME, ChildEntityFormat::NAME] {
                let fields = json!({ "properties": component["properties"] });
                definitions[name] = format::derive::merge(definitions[name].take(), fields);
            }
        }
    }
}

impl Template {
    pub(super) fn read(
        EntityFormat { name, active, children, .. }: EntityFormat<'_>,
        fields: &mut Fields<'_>,
        loader: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        fields.advise("a game lists its own components in `actions.json`");
        if name.contains(['/', '\\']) {
            let message = format!("no path can lead to `{name}`, since its name has a slash");
            fields.whole().report(fields.whole().fault(message));
        }
        let components = ComponentReaders::read(fields, loader);
        let children = children.read(|child, fields| {
            let joint = child.joint.map(|joint| (joint, fields.at("joint").place()));
            Ok(Self { joint, ..Self::read(child.entity, fields, loader)? })
        });
        Ok(Self { name, active, joint: None, components, children, origin: None })
    }

    /// An entity with nothing but children.
    pub fn group(children: Vec<Self>) -> Self {
        Self { active: true, children, ..Self::default() }
    }

    /// Tells these siblings, and all below them, where in `file` they stand.
    pub fn locate(siblings: &mut [Self], file: &OriginFile, above: &[(Arc<str>, u32)]) {
        let mut namesakes = FxHashMap::<Arc<str>, u32>::default();
        for template in siblings {
            let earlier = namesakes.entry(template.name.clone()).or_default();
            let route: Vec<_> =
                above.iter().cloned().chain([(template.name.clone(), *earlier)]).collect();
            *earlier += 1;
            Self::locate(&mut template.children, file, &route);
            template.origin = Some(Origin::new(file.clone(), route));
        }
    }

    /// Notes these siblings, and all below them, by their origins.
    pub fn index<'a>(siblings: &'a [Self], index: &mut FxHashMap<&'a Origin, &'a Self>) {
        for template in siblings {
            index.extend(template.origin.iter().map(|origin| (origin, template)));
            Self::index(&template.children, index);
        }
    }

    /// Its own components, without its children.
    pub fn build(&self, world: &mut World) -> EntityBuilder {
        let mut builder = EntityBuilder::new();
        self.components.iter().for_each(|blueprint| (blueprint.0)(&mut builder, world));
        if let Some(origin) = &self.origin {
            builder.add(origin.clone());
        }
        builder
    }

    pub fn spawn(&self, world: &mut World, name: &str, parent: Option<Entity>) -> Entity {
        let entity = self.spawn_alone(world, name, parent);
        for child in &self.children {
            let holder = child.holder(world, entity);
            child.spawn(world, &child.name, Some(holder));
        }
        entity
    }

    /// As [`spawn`](Self::spawn), without its children.
    pub(super) fn spawn_alone(
        &self,
        world: &mut World,
        name: &str,
        parent: Option<Entity>,
    ) -> Entity {
        let mut builder = self.build(world);
        let entity = world.spawn(name, parent, builder.build());
        world.set_active(entity, self.active);
        entity
    }

    /// The entity to spawn it under: the one that follows its joint, or else `parent`.
    pub(super) fn holder(&self, world: &mut World, parent: Entity) -> Entity {
        let Some((joint, place)) = &self.joint else { return parent };
        let socket = world.socket(parent, joint);
        if let Some(fault) = socket.and_then(|socket| world.check_socket(socket)) {
            world.diagnostics.report(fault.at(place.clone()));
        }
        socket.unwrap_or_else(|| {
            let message = format!("`{}` has no model with a node `{joint}`", world.name(parent));
            let mut fault = Diagnostic::warning(message).with_outcome("`joint` is ignored");
            if let Some(meant) = world.likely_node(parent, joint) {
                fault = fault.with_help(format!("did you mean `{meant}`?"));
            }
            world.diagnostics.report(fault.at(place.clone()));
            parent
        })
    }
}
