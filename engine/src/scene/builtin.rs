//! What scenes add to every world: transforms, cameras, values and two actions.

use serde::Deserialize;

use super::{Blueprint, Camera, Transform, Values};
use crate::World;
use crate::actions::Action;

#[derive(Deserialize)]
struct SetVariable {
    name: String,
    #[serde(default)]
    value: serde_json::Value,
}

#[derive(Deserialize)]
struct SetActive {
    value: bool,
}

/// Registers the components, properties and actions that every scene has.
pub(crate) fn install(world: &mut World) {
    world.assets.add_kind::<super::Scene>();
    world.assets.add_kind::<super::Prefab>();
    world.save_component::<Transform>("transform");
    world.save_component::<Camera>("camera");
    world.save_component::<Values>("values");

    world.add_component_reader::<Transform>("transform", |json, _| {
        json.read::<Transform>().map(Blueprint::of)
    });
    world.add_component_reader::<Camera>("camera", |json, _| {
        json.read::<Camera>().map(Blueprint::of)
    });
    world.add_component_reader::<Values>("values", |json, _| {
        json.read::<Values>().map(Blueprint::of)
    });

    world.add_property("transform.position", |transform: &mut Transform| &mut transform.position);
    world.add_property("transform.rotation", |transform: &mut Transform| &mut transform.rotation);
    world.add_property("transform.scale", |transform: &mut Transform| &mut transform.scale);
    let (least, most) = Camera::FOV_RANGE.into_inner();
    world
        .add_property("camera.fov", |camera: &mut Camera| &mut camera.fov)
        .range(least.into()..=most.into());

    let set_variable = Action::typed("setVariable", |call, set: SetVariable| {
        call.world.set_variable(&set.name, set.value)
    });
    world.add_action(set_variable.lasting());
    let set_active = Action::typed("setActive", |call, set: SetActive| {
        call.world.set_active(call.target, set.value)
    });
    world.add_action(set_active.lasting().needs_target());
}
