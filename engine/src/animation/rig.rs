//! An entity's `rig`, which corrects and adds to the roles of its model.

use std::sync::Arc;

use serde_json::json;

use super::Model;
use super::humanoid::all_roles;
use crate::Diagnostic;
use crate::format::{self, Custom};

/// Each role, with the names that it may have. The models that lend clips may each use another.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Rig(Vec<(String, Vec<String>)>);

pub(super) const RIG: Custom<Rig> = Custom {
    read: |json| {
        let roles = json.entries()?.map(|(role, names)| {
            let names = names.read().map(|name| vec![name]).or_else(|_: Diagnostic| names.read());
            Ok((role.to_owned(), names?))
        });
        roles.collect::<Result<_, _>>().map(Rig)
    },
    schema: |all| {
        format::map_of(
            json!({ "anyOf": [{ "type": "string" }, format::schema_of::<Vec<String>>(all)] }),
        )
    },
    write: |_| None,
};

impl Rig {
    /// `model`, with those of the roles that it has a joint or a morph target for.
    pub fn apply(&self, model: Arc<Model>) -> Arc<Model> {
        if self.0.is_empty() {
            return model;
        }
        let (mut model, known, mut given) = (Model::clone(&model), all_roles(), Vec::new());
        for (role, names) in &self.0 {
            if known.contains(role) {
                let node = names.iter().find_map(|name| model.node_named(name));
                given.extend(node.map(|node| (role.clone(), model.nodes[node].joint)));
            } else {
                names.iter().any(|name| model.morph_targets.add_alias(role, name));
            }
        }
        model.humanoid = model.humanoid.corrected(&model, &given);
        model.body.take();
        Arc::new(model)
    }

    /// A fault for each line that means nothing in any of `models`.
    pub fn check(&self, models: &[Arc<Model>]) -> Vec<Diagnostic> {
        let known = all_roles();
        let joints = || models.iter().flat_map(|model| model.node_names());
        let morphs = || models.iter().flat_map(|model| model.morph_names());
        let check = |role: &String, name: &str| {
            let fault =
                |why: &str| Diagnostic::warning(format!("`rig` gives `{role}` to `{name}`, {why}"));
            let is_joint = models.iter().any(|model| model.node_named(name).is_some());
            match (known.contains(role), is_joint) {
                (true, true) => None,
                (true, false) => {
                    Some(fault("which is no joint of the model").with_suggestion(name, joints()))
                }
                (false, _) if morphs().any(|morph| morph == name) => None,
                (false, true) => Some(
                    fault("but joints have no such role")
                        .with_suggestion(role, known.iter().map(|it| &**it)),
                ),
                (false, false) => Some(
                    fault("which is no morph target of the model").with_suggestion(name, morphs()),
                ),
            }
        };
        let lines =
            self.0.iter().flat_map(|(role, names)| names.iter().map(move |name| (role, name)));
        lines
            .filter_map(|(role, name)| check(role, name))
            .map(|it| it.with_outcome("it is ignored"))
            .take(100)
            .collect()
    }
}

/// The `rig` line that would make humanoids of these models.
#[doc(hidden)]
pub fn rig_line(models: &[&Model]) -> String {
    let rigs = Vec::from_iter(models.iter().map(|model| model.suggested_rig()));
    let roles = rigs.first().into_iter().flatten().enumerate().map(|(at, (role, name))| {
        let names = Vec::from_iter(rigs.iter().map(|rig| rig[at].1));
        format!(
            "\"{role}\": {}",
            if names.iter().all(|it| it == name) { json!(name) } else { json!(names) }
        )
    });
    format!("\"rig\": {{ {} }}", Vec::from_iter(roles).join(", "))
}
