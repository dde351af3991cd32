//! Particles and sprites, as one unlit mesh of rectangles for each entity.

mod quads;

use std::path::PathBuf;

use bevy_asset::{AssetServer, Assets, Handle, RenderAssetUsages};
use bevy_camera::visibility::NoFrustumCulling;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_image::Image;
use bevy_light::NotShadowCaster;
use bevy_material::AlphaMode;
use bevy_math::Vec3;
use bevy_mesh::{Mesh, Mesh3d};
use bevy_pbr::{MeshMaterial3d, StandardMaterial};
use bevy_transform::components::Transform;
use rustc_hash::FxHashMap;
use wgpu_types::{Extent3d, TextureDimension, TextureFormat};

use self::quads::Quads;
use crate::assets::Files;
use crate::convert::Convert;
use crate::engine::particles::{Blend, Emitter, Particles};
use crate::engine::sprite::Sprite;
use crate::engine::visual::Texture;
use crate::{Cueline, engine};

/// What decides the material.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Look {
    texture: Option<PathBuf>,
    is_additive: bool,
    /// With no texture: from a dot at 0 to a thin ring at [`RINGS`].
    ring: u8,
}

const RINGS: f32 = 32.0;

impl Look {
    fn new(texture: Option<&engine::assets::Handle<Texture>>, blend: Blend, ring: f32) -> Self {
        let texture = texture.map(|it| it.path().to_owned());
        Self { texture, is_additive: blend == Blend::Additive, ring: (ring * RINGS).round() as u8 }
    }

    /// Light has a bright core and a wide halo, and what covers is more even.
    fn dot(&self) -> Image {
        const SIDE: u32 = 128;
        let circle = 0.94 * f32::from(self.ring) / RINGS;
        let pixels = (0..SIDE * SIDE).flat_map(|at| {
            let [x, y] = [at % SIDE, at / SIDE].map(|it| (2 * it + 1) as f32 / SIDE as f32 - 1.0);
            let away = ((x.hypot(y) - circle) / (1.0 - circle)).powi(2);
            let dome = (1.0 - away).max(0.0);
            let soft =
                dome * dome * if self.is_additive { 1.0 / (1.0 + 14.0 * away) } else { dome };
            [255, 255, 255, (soft * 255.0).round() as u8]
        });
        let size = Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 };
        let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default());
        Image::new(size, TextureDimension::D2, pixels.collect(), format, usage)
    }
}

type Coat = (Handle<StandardMaterial>, Handle<Image>);

#[derive(SystemParam)]
pub(super) struct Materials<'w, 's> {
    known: Local<'s, FxHashMap<Look, Coat>>,
    materials: ResMut<'w, Assets<StandardMaterial>>,
    images: ResMut<'w, Assets<Image>>,
    server: Res<'w, AssetServer>,
    files: Res<'w, Files>,
}

impl Materials<'_, '_> {
    /// With the size of its picture, once that has loaded.
    fn of(&mut self, look: Look) -> (Handle<StandardMaterial>, Option<[f32; 2]>) {
        let (material, image) = self.known.entry(look).or_insert_with_key(|look| {
            let image = match &look.texture {
                Some(path) => self.server.load(self.files.asset_path(path)),
                None => self.images.add(look.dot()),
            };
            let material = StandardMaterial {
                base_color_texture: Some(image.clone()),
                alpha_mode: if look.is_additive { AlphaMode::Add } else { AlphaMode::Blend },
                unlit: true,
                cull_mode: None,
                ..Default::default()
            };
            (self.materials.add(material), image)
        });
        (material.clone(), self.images.get(&*image).map(|it| it.size_f32().into()))
    }
}

/// The entity and mesh that draw a twin's particles or, with `true`, its sprite.
type Drawn = FxHashMap<(engine::Entity, bool), (Entity, Handle<Mesh>)>;

pub(super) fn draw(
    mut commands: Commands,
    cueline: Res<Cueline>,
    mut materials: Materials,
    mut meshes: ResMut<Assets<Mesh>>,
    mut particles: Local<Particles>,
    mut drawn: Local<Drawn>,
) {
    let (world, mut old) = (cueline.world(), std::mem::take(&mut *drawn));
    let mut show = |key, material, quads: Quads| {
        let (entity, mesh) = old.remove(&key).unwrap_or_else(|| {
            let mesh = meshes.reserve_handle();
            (commands.spawn((Mesh3d(mesh.clone()), NoFrustumCulling, NotShadowCaster)).id(), mesh)
        });
        let place = Transform::from_translation(Vec3::from_engine(quads.origin));
        commands.entity(entity).try_insert((place, MeshMaterial3d::<StandardMaterial>(material)));
        meshes.insert(&mesh, quads.into_mesh()).ok();
        drawn.insert(key, (entity, mesh));
    };
    if let Some(view) = world.view() {
        particles.gather(&world);
        for (twin, particles) in particles.by_emitter() {
            let Some(emitter) = world.get::<Emitter>(twin) else { continue };
            let settings = &emitter.settings;
            let (material, _) =
                materials.of(Look::new(settings.texture.as_ref(), settings.blend, 0.0));
            let origin = world.world_transform(twin).translation.into();
            show((twin, false), material, Quads::of_particles(particles, settings, origin, &view));
        }
        let mut sprites = world.ecs().query::<(engine::Entity, &Sprite)>();
        for (twin, sprite) in sprites.iter().filter(|it| world.is_enabled(it.0)) {
            let (material, size) =
                materials.of(Look::new(sprite.texture.as_ref(), sprite.blend, sprite.ring));
            let (place, now) = (world.world_transform(twin), world.clock().game_time());
            show((twin, true), material, Quads::of_sprite(sprite, size, place, now, &view));
        }
    }
    old.into_values().for_each(|(entity, _)| commands.entity(entity).try_despawn());
}
