//! Entities that follow a node of a model.

use std::sync::Arc;

use glam::Vec3;
use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::{Model, Skeleton};
use crate::assets::closest;
use crate::scene::Camera;
use crate::{Diagnostic, Transform, World};

/// Makes an entity follow a node of the model on its parent.
#[derive(Serialize, Deserialize)]
pub(super) struct Socket {
    name: Arc<str>,
    /// Found by its name after a restore, since the model may have been exported anew.
    #[serde(skip)]
    node: usize,
    /// What its node's scale is divided by, so that what hangs from it keeps its own size. `None`
    /// under an uneven scale, which no division undoes as the joint turns.
    #[serde(skip)]
    rest_scale: Option<Vec3>,
}

impl Socket {
    fn new(model: &Model, name: Arc<str>, node: usize) -> Self {
        let scale =
            Transform::from_affine(model.matrix(&model.rest, model.nodes[node].joint)).scale;
        let is_even = scale.abs().max_element() <= 1.01 * scale.abs().min_element();
        let rest_scale =
            if scale.recip().is_finite() { is_even.then_some(scale) } else { Some(Vec3::ONE) };
        Self { name, node, rest_scale }
    }
}

/// Finds the node of each socket that has been restored.
pub(super) fn find_nodes(world: &mut World) {
    let mut lost = Vec::new();
    for (entity, socket) in &mut world.ecs.query::<(Entity, &mut Socket)>() {
        let skeleton = world.parent(entity).and_then(|owner| world.get::<Skeleton>(owner));
        let node = skeleton.as_ref().and_then(|it| it.model().node_named(&socket.name));
        lost.extend((skeleton.is_some() && node.is_none()).then_some(entity));
        match skeleton.zip(node) {
            Some((skeleton, node)) => {
                *socket = Socket::new(skeleton.model(), socket.name.clone(), node)
            }
            None => socket.node = usize::MAX,
        }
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

    /// The entity for the node with this name or role in the model of `entity`, made if there is none yet.
    /// If `entity` itself follows a node, its model is searched, so a path may name several nodes.
    pub fn socket(&mut self, entity: Entity, name: &str) -> Option<Entity> {
        let owner = self.socket_owner(entity)?;
        let model = self.get::<Skeleton>(owner)?.model().clone();
        let node = model.node_named(name)?;
        let follows = |child: &Entity| self.get::<Socket>(*child).is_some_and(|it| it.node == node);
        self.children(Some(owner)).iter().copied().find(follows).or_else(|| {
            let socket = self.spawn(name, Some(owner), (Socket::new(&model, name.into(), node),));
            follow(self, owner);
            Some(socket)
        })
    }

    /// The node that `name` was likely meant to be, among those that [`socket`](Self::socket) finds.
    pub(crate) fn likely_node(&self, entity: Entity, name: &str) -> Option<String> {
        let skeleton = self.get::<Skeleton>(self.socket_owner(entity)?)?;
        let (model, roles) =
            (skeleton.model(), skeleton.model().humanoid.0.iter().map(|it| &*it.0));
        model
            .humanoid
            .role_like(name)
            .or(closest(name, model.node_names().chain(roles)))
            .map(str::to_owned)
    }

    /// A warning if `entity` follows the node of a skinned mesh, which stays put while the skin moves.
    #[doc(hidden)]
    pub fn check_socket(&self, entity: Entity) -> Option<Diagnostic> {
        let (socket, skeleton) =
            (self.get::<Socket>(entity)?, self.get::<Skeleton>(self.parent(entity)?)?);
        let (model, name) = (skeleton.model(), &socket.name);
        model.nodes.get(socket.node).filter(|node| node.has_skin && !model.bones[node.joint])?;
        let bones = (0..model.node_count())
            .filter(|&it| model.is_bone(it))
            .filter_map(|it| model.node_name(it));
        let help = match model
            .humanoid
            .role_like(name)
            .or(closest(name, bones.filter(|it| *it != &**name)))
        {
            Some(joint) => format!("name the joint `{joint}`"),
            None => "name a joint; `cueline rig` lists them".to_owned(),
        };
        let message = format!(
            "`{name}` is a skinned mesh and not a joint, so it does not move with the skin"
        );
        Some(Diagnostic::warning(message).with_code("still-socket").with_help(help))
    }

    /// The vertical field of view of an entity's [`Camera`], or of the camera node that it follows.
    pub fn field_of_view(&self, entity: Entity) -> Option<f32> {
        let of_node = || {
            self.get::<Skeleton>(self.parent(entity)?)?
                .field_of_view(self.get::<Socket>(entity)?.node)
        };
        self.get::<Camera>(entity).map(|camera| camera.fov).or_else(of_node)
    }

    /// The nodes of an entity's model that do not show, in order: those that the file or a clip
    /// hides, those whose entities are inactive, and all below them.
    pub fn hidden_nodes(&self, entity: Entity) -> Vec<usize> {
        let Some(skeleton) = self.get::<Skeleton>(entity) else { return Vec::new() };
        let inactive = self.children(Some(entity)).iter().filter(|&&child| !self.is_active(child));
        let inactive = inactive.filter_map(|&child| Some(self.get::<Socket>(child)?.node));
        let (model, mut tops) =
            (skeleton.model(), skeleton.invisible_nodes().chain(inactive).peekable());
        if tops.peek().is_none() {
            return Vec::new();
        }
        let mut is_hidden = vec![false; model.node_count()];
        tops.filter_map(|node| model.nodes.get(node)).for_each(|node| is_hidden[node.joint] = true);
        for (joint, parent) in model.parents.iter().enumerate() {
            is_hidden[joint] |= parent.is_some_and(|parent| is_hidden[parent as usize]);
        }
        (0..model.node_count()).filter(|&node| is_hidden[model.nodes[node].joint]).collect()
    }

    /// The entity whose model's node `entity` follows, and that node.
    #[doc(hidden)]
    pub fn socket_node(&self, entity: Entity) -> Option<(Entity, usize)> {
        let node = Some(self.get::<Socket>(entity)?.node).filter(|&node| node != usize::MAX)?;
        Some((self.parent(entity)?, node))
    }

    fn socket_owner(&self, entity: Entity) -> Option<Entity> {
        if self.is_socket(entity) { self.parent(entity) } else { Some(entity) }
    }
}

fn node_transform(world: &World, entity: Entity, socket: &Socket) -> Option<Transform> {
    let skeleton = world.get::<Skeleton>(world.parent(entity)?)?;
    let node = Some(socket.node).filter(|&node| node < skeleton.model().node_count())?;
    let placed = Transform::from_affine(skeleton.node_matrix(node));
    Some(Transform {
        scale: socket.rest_scale.map_or(Vec3::ONE, |rest| placed.scale / rest),
        ..placed
    })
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
