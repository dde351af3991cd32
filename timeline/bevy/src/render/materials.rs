//! A `material`, as a change to a copy of each `StandardMaterial` that its entity is drawn with.

use bevy_asset::{Assets, Handle};
use bevy_color::{Alpha, Color, ColorToComponents, LinearRgba};
use bevy_ecs::prelude::*;
use bevy_light::NotShadowCaster;
use bevy_material::AlphaMode;
use bevy_math::Vec4;
use bevy_pbr::{MeshMaterial3d, StandardMaterial};

use crate::Cueline;
use crate::convert::Convert;
use crate::engine::visual::Material;
use crate::mirror::{Link, Mirrored};

/// On a mesh that is drawn with a copy.
#[derive(Component)]
pub(super) struct Tinted {
    own: Handle<StandardMaterial>,
    copy: Handle<StandardMaterial>,
    by: Material,
    owner: Entity,
}

type Meshes<'w, 's> =
    Query<'w, 's, (Entity, &'static mut MeshMaterial3d<StandardMaterial>, Option<&'static Tinted>)>;

pub(super) fn apply(
    mut commands: Commands,
    cueline: Res<Cueline>,
    mut meshes: Meshes,
    (children, mirrored): (Query<&Children>, Query<&Mirrored>),
    tinted: Query<(Entity, &Tinted)>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let world = cueline.world();
    let material_of = |owner| {
        let material = *world.get::<Material>(mirrored.get(owner).ok()?.twin)?;
        (material != Material::default()).then_some(material)
    };
    for (entity, tinted) in tinted.iter().filter(|(_, it)| material_of(it.owner).is_none()) {
        if let Ok((_, mut shown, _)) = meshes.get_mut(entity)
            && shown.0 == tinted.copy
        {
            shown.0 = tinted.own.clone();
        }
        commands.entity(entity).try_remove::<Tinted>();
    }

    let mut all = world.ecs().query::<(&Material, &Link)>();
    for (&by, link) in all.iter().filter(|(material, _)| **material != Material::default()) {
        let mut pending = vec![link.original];
        while let Some(entity) = pending.pop() {
            // One that is mirrored has a material of its own.
            pending.extend(
                children.get(entity).into_iter().flatten().filter(|it| !mirrored.contains(**it)),
            );
            let Ok((_, mut shown, tinted)) = meshes.get_mut(entity) else { continue };
            let tinted = tinted.filter(|it| it.copy == shown.0);
            let own = tinted.map_or(&shown.0, |it| &it.own).clone();
            let changed = materials.get(&own).filter(|_| tinted.is_none_or(|it| it.by != by));
            let Some(changed) = changed.map(|own| tint(own, &by)) else { continue };
            match tinted {
                Some(tinted) => _ = materials.insert(&tinted.copy, changed),
                None => shown.0 = materials.add(changed),
            }
            let mut mesh = commands.entity(entity);
            mesh.try_insert(Tinted { own, copy: shown.0.clone(), by, owner: link.original });
            mesh.try_insert_if(NotShadowCaster, || by.additive || !by.shadows);
        }
    }
}

fn tint(own: &StandardMaterial, by: &Material) -> StandardMaterial {
    let color = own.base_color.to_linear().to_vec4() * Vec4::from_engine(by.color.linear());
    let color = LinearRgba::from_vec4(color);
    let opacity = by.opacity * by.color.srgba().w;
    let emissive = (own.emissive + LinearRgba::from_engine(by.emissive)) * by.emissive_strength;
    StandardMaterial {
        base_color: Color::from(color).with_alpha(color.alpha * by.opacity),
        emissive: emissive.with_alpha(own.emissive.alpha),
        metallic: by.metallic.unwrap_or(own.metallic),
        perceptual_roughness: by.roughness.unwrap_or(own.perceptual_roughness),
        unlit: own.unlit || by.unlit,
        alpha_mode: match by.additive {
            true => AlphaMode::Add,
            false if opacity < 1.0 => AlphaMode::Blend,
            false => own.alpha_mode,
        },
        ..own.clone()
    }
}
