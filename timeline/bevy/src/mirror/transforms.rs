//! Transforms and visibility.

use bevy_camera::visibility::Visibility;
use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

use super::{Link, Mirrored};
use crate::convert::Convert;
use crate::engine;
use crate::host::Mirror;

type Placed<'w, 's> = Query<'w, 's, (&'static mut Transform, &'static mut Mirrored)>;
type Shown<'w, 's> = Query<'w, 's, (&'static mut Visibility, &'static mut Mirrored)>;

pub(super) fn read(mut engine: Mirror, mut queries: ParamSet<(Placed, Shown)>) {
    for (transform, mut agreed) in &mut queries.p0() {
        let transform = transform.to_engine();
        if transform != agreed.transform {
            if let Some(own) = engine.get_mut::<engine::Transform>(agreed.twin) {
                own.take_changes(&agreed.transform, &transform);
            }
            agreed.transform = transform;
        }
    }
    level_visibility(&mut engine, queries.p1());
}

pub(super) fn write(mut engine: Mirror, mut queries: ParamSet<(Placed, Shown)>) {
    let mut placed = queries.p0();
    engine.each_local_transform(|link: &Link, own| {
        if let Ok((mut transform, mut agreed)) = placed.get_mut(link.original)
            && *own != agreed.transform
        {
            let mut merged = transform.to_engine();
            merged.take_changes(&agreed.transform, own);
            (*transform, agreed.transform) = (Transform::from_engine(merged), *own);
        }
    });
    level_visibility(&mut engine, queries.p1());
}

fn level_visibility(engine: &mut engine::World, mut shown: Shown) {
    for (mut visibility, mut agreed) in &mut shown {
        let is_shown = *visibility != Visibility::Hidden;
        if is_shown != agreed.is_active {
            engine.set_active(agreed.twin, is_shown);
        }
        if is_shown {
            agreed.visibility = *visibility;
        }
        agreed.is_active = engine.is_active(agreed.twin);
        visibility.set_if_neq(if agreed.is_active {
            agreed.visibility
        } else {
            Visibility::Hidden
        });
    }
}
