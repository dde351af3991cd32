//! What can be seen of one entity. It is kept as numbers, which compare much faster than JSON.

use std::sync::Arc;

use cueline_engine::animation::{Model, Skeleton};
use cueline_engine::glam::{Affine3A, Mat4};
use cueline_engine::properties::Value;
use cueline_engine::scene::Values;
use cueline_engine::{Entity, Transform, World};
use serde_json::{Map, Value as Json, json};

use super::number;
use crate::Sequencing;
use crate::effects::Effect;

#[derive(PartialEq)]
pub(crate) struct EntityState {
    pub path: String,
    is_active: bool,
    local: Transform,
    world: Affine3A,
    values: Option<Values>,
    /// What few entities have, by key.
    rest: Vec<(&'static str, Json)>,
    nodes: Option<Nodes>,
}

struct Nodes {
    model: Arc<Model>,
    /// Each one's matrix and morph weights.
    poses: Vec<(Affine3A, Vec<f32>)>,
    hidden: Vec<usize>,
}

impl PartialEq for Nodes {
    fn eq(&self, other: &Self) -> bool {
        (&self.poses, &self.hidden) == (&other.poses, &other.hidden)
    }
}

impl EntityState {
    pub fn of(world: &World, entity: Entity) -> Self {
        let status = world.director_status(entity);
        let director =
            status.map(|it| json!({ "time": it.time.as_seconds(), "state": it.state.name() }));
        let rest = [
            ("director", director),
            ("attachedTo", world.attached_to(entity).map(|holder| world.path(holder).into())),
            ("effect", world.get::<Effect>(entity).map(|it| json!({ "state": it.state(world) }))),
        ];
        let nodes = world.get::<Skeleton>(entity).map(|skeleton| {
            let pose = |node| (skeleton.node_matrix(node), skeleton.morph_weights(node).to_vec());
            let poses = (0..skeleton.model().node_count()).map(pose).collect();
            Nodes { model: skeleton.model().clone(), poses, hidden: world.hidden_nodes(entity) }
        });
        Self {
            path: world.path(entity),
            is_active: world.is_active(entity),
            local: world.local_transform(entity).unwrap_or_default(),
            world: world.world_transform(entity),
            values: world.get::<Values>(entity).as_deref().cloned(),
            rest: rest.into_iter().filter_map(|(key, json)| Some((key, json?))).collect(),
            nodes,
        }
    }

    pub fn to_json(&self) -> Json {
        let values = self.values.iter().flat_map(Values::iter);
        let values: Map<_, _> = values.map(|(name, it)| (name.to_owned(), it.to_json())).collect();
        let mut json = json!({
            "path": self.path,
            "active": self.is_active,
            "position": Value::Vec3(self.local.position).to_json(),
            "rotation": Value::Rotation(self.local.rotation).to_json(),
            "scale": Value::Vec3(self.local.scale).to_json(),
            "world": matrix(self.world),
            "values": values,
        });
        self.rest.iter().for_each(|(key, value)| json[key] = value.clone());
        if let Some(nodes) = &self.nodes {
            json["nodes"] = (0..nodes.poses.len()).map(|node| nodes.describe(node)).collect();
            nodes.hidden.iter().for_each(|&node| json["nodes"][node]["hidden"] = true.into());
        }
        json
    }
}

impl Nodes {
    fn describe(&self, node: usize) -> Json {
        let (world, weights) = &self.poses[node];
        let mut json = json!({ "index": node, "world": matrix(*world) });
        for (key, word) in [("name", self.model.node_name(node)), ("role", self.model.role(node))] {
            word.into_iter().for_each(|word| json[key] = word.into());
        }
        if !weights.is_empty() {
            json["weights"] = weights.iter().copied().map(number).collect();
        }
        json
    }
}

fn matrix(matrix: Affine3A) -> Json {
    Mat4::from(matrix).to_cols_array().into_iter().map(number).collect()
}
