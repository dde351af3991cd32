//! Entities that follow a node of a model.

use std::sync::Arc;

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::Skeleton;
use crate::{Diagnostic, Transform, World};

/// Makes an entity follow a node of the model on its parent.
#[derive(Serialize, Deserialize)]
pub(super) struct Socket {
    name: Arc<str>,
    /// Found by its name after a restore, since the model may have been exported anew.
    #[serde(skip)]
    node: usize,
}

/// Finds the node of each socket that has been restored.
pub(super) fn find_nodes(world: &mut World) {
    let mut lost = Vec::new();
    for (entity, socket) in &mut world.ecs.query::<(Entity, &mut Socket)>() {
        let skeleton = world.parent(entity).and_then(|owner| world.get::<Skeleton>(owner));
        let node = skeleton.as_ref().and_then(|it| it.model().node_named(&socket.name));
        lost.extend((skeleton.is_some() && node.is_none()).then_some(entity));
        socket.node = node.unwrap_or(usize::MAX);
    }
    for entity in lost {
        let fault = format!("the model no longer has the joint `{}`", world.path(entity));
        let fault =
            Diagnostic::warning(fault).with_outcome("what hangs from it stays where it was");
        world.diagnostics.report(fault);
    }
}

impl World {
    /// Whether `entity` stands for a node of its parent's model. Such an entity is made when a path
    /// or a `joint` first names the node, and lasts as long as its parent.
    #[doc(hidden)]
    pub fn is_socket(&self, entity: Entity) -> bool {
        self.ecs.satisfies::<&Socket>(entity)
    }

    /// The entity for the node called `name` in the model of `entity`, made if there is none yet.
    /// If `entity` itself follows a node, its model is searched, so a path may name several nodes.
    pub(crate) fn socket(&mut self, entity: Entity, name: &str) -> Option<Entity> {
        let owner = self.socket_owner(entity)?;
        let node = self.get::<Skeleton>(owner)?.model().node_named(name)?;
        let follows = |child: &Entity| self.get::<Socket>(*child).is_some_and(|it| it.node == node);
        self.children(Some(owner)).iter().copied().find(follows).or_else(|| {
            let socket = self.spawn(name, Some(owner), (Socket { name: name.into(), node },));
            follow(self, owner);
            Some(socket)
        })
    }

    /// The node that `name` was likely meant to be, among those that [`socket`](Self::socket) finds.
    pub(crate) fn likely_node(&self, entity: Entity, name: &str) -> Option<String> {
        let skeleton = self.get::<Skeleton>(self.socket_owner(entity)?)?;
        crate::assets::closest(name, skeleton.model().node_names()).map(str::to_owned)
    }

    fn socket_owner(&self, entity: Entity) -> Option<Entity> {
        if self.is_socket(entity) { self.parent(entity) } else { Some(entity) }
    }
}

fn node_transform(world: &World, entity: Entity, socket: &Socket) -> Option<Transform> {
    let skeleton = world.get::<Skeleton>(world.parent(entity)?)?;
    (socket.node < skeleton.model().node_count())
        .then(|| Transform::from_affine(skeleton.node_matrix(socket.node)))
}

pub(super) fn follow_all(world: &World) {
    for (entity, socket, transform) in &mut world.ecs.query::<(Entity, &Socket, &mut Transform)>() {
        *transform = node_transform(world, entity, socket).unwrap_or(*transform);
    }
}

pub(super) fn follow(world: &World, owner: Entity) {
    for &child in world.children(Some(owner)) {
        if let Ok((socket, transform)) =
            world.ecs.query_one::<(&Socket, &mut Transform)>(child).get()
        {
            *transform = node_transform(world, child, socket).unwrap_or(*transform);
        }
    }
}
