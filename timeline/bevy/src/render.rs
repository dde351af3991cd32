//! What only shows in a picture: shapes, materials, particles and depth of field.

mod billboards;
mod focus;
mod materials;
mod shapes;

use bevy_app::{App, PostUpdate};
use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_pbr::StandardMaterial;

use crate::{CuelineSystems, frame};

pub(crate) fn plugin(app: &mut App) {
    let before = focus::read.before(frame::step);
    app.add_systems(PostUpdate, (before, focus::write.after(frame::step)).in_set(CuelineSystems));
    if app.world().contains_resource::<Assets<StandardMaterial>>() {
        let systems = ((shapes::draw, materials::apply).chain(), billboards::draw);
        app.add_systems(PostUpdate, systems.after(frame::step).in_set(CuelineSystems));
    }
}
