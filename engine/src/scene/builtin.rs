//! What scenes add to every world: transforms, cameras, values and two actions.

use serde::Deserialize;

use super::{Blueprint, Camera, Transform, Values};
use crate::World;
use crate::actions::Action;
use crate::format::{self, AMOUNT, Codec, Plain, Record};

/// Sets a world variable.
#[derive(Deserialize, Record)]
#[record(serde)]
struct SetVariableParams {
    /// The variable to set.
    #[field(format::VARIABLE)]
    name: String,
    /// Its new value.
    #[serde(default)]
    #[field(default)]
    value: serde_json::Value,
}

/// Switches the target on or off.
#[derive(Deserialize, Record)]
#[record(serde)]
struct SetActiveParams {
    /// Whether it is active.
    value: bool,
}

/// Registers the components, properties and actions that every scene has.
pub(crate) fn install(world: &mut World) {
    world.assets.add_kind::<super::Scene>();
    world.assets.add_kind::<super::Prefab>();
    world.add_plain_component::<Transform>("transform", "Its place, from its parent's.");
    world.save_component::<Camera>("camera");
    world.add_component_reader::<Camera>("camera", |json, _| {
        Plain.read(json).map(Camera::with_lens_as_fov).map(Blueprint::of)
    });
    world.describe_component("camera", "Makes it a point of view.", format::schema_of::<Camera>);
    world.add_plain_component::<Values>(
        "values",
        "Named values, which tracks reach as `values.<name>`.",
    );

    world.add_property("transform.position", |transform: &mut Transform| &mut transform.position);
    world.add_property("transform.rotation", |transform: &mut Transform| &mut transform.rotation);
    world.add_property("transform.scale", |transform: &mut Transform| &mut transform.scale);
    world.add_property("camera.fov", |camera: &mut Camera| &mut camera.fov).range(Camera::FOV);
    world.add_property("camera.fStop", |camera: &mut Camera| &mut camera.f_stop).range(AMOUNT);
    world.add_property("camera.focus", |camera: &mut Camera| &mut camera.focus).range(AMOUNT);

    let set_variable = Action::described("setVariable", |call, set: SetVariableParams| {
        call.world.set_variable(&set.name, set.value)
    });
    world.add_action(set_variable.lasting());
    let set_active = Action::described("setActive", |call, set: SetActiveParams| {
        call.world.set_active(call.target, set.value)
    });
    world.add_action(set_active.lasting().needs_target());
}
