//! The rectangles of particles and sprites.

use bevy_asset::RenderAssetUsages;
use bevy_mesh::{Indices, Mesh, PrimitiveTopology};

use crate::engine::Time;
use crate::engine::glam::{Affine3A, Vec2, Vec2Swizzles, Vec3, Vec4, Vec4Swizzles};
use crate::engine::particles::{Blend, EmitterSettings, Particle};
use crate::engine::properties::Color;
use crate::engine::scene::View;
use crate::engine::sprite::Sprite;

#[derive(Default)]
pub(super) struct Quads {
    /// Where in the world their positions are measured from.
    pub origin: Vec3,
    positions: Vec<[f32; 3]>,
    uvs: Vec<[f32; 2]>,
    colors: Vec<[f32; 4]>,
}

/// The left, top, width and height of one frame within `sheet`.
fn cell(sheet: Vec4, [columns, rows]: [u32; 2], frame: u32) -> Vec4 {
    let (columns, rows) = (columns.max(1), rows.max(1));
    let size = sheet.zw() / Vec2::new(columns as f32, rows as f32);
    let at = Vec2::new((frame % columns) as f32, (frame / columns % rows) as f32);
    (sheet.xy() + at * size).extend(size.x).extend(size.y)
}

const WHOLE: Vec4 = Vec4::new(0.0, 0.0, 1.0, 1.0);

impl Quads {
    pub fn of_particles(
        all: &[Particle],
        settings: &EmitterSettings,
        origin: Vec3,
        view: &View,
    ) -> Self {
        let mut quads = Self { origin, ..Self::default() };
        let (right, up, book) =
            (view.rotation * Vec3::X, view.rotation * Vec3::Y, settings.flipbook);
        let mut all = Vec::from_iter(all);
        if settings.blend == Blend::Alpha {
            let range = |it: &Particle| it.position.distance_squared(view.position);
            all.sort_by(|one, other| range(other).total_cmp(&range(one)));
        }
        for particle in all {
            let (radius, ray) = (particle.size / 2.0, particle.position - view.position);
            let (sin, cos) = particle.angle.sin_cos();
            let path = (particle.velocity * settings.stretch).reject_from(ray);
            let sides = match path.try_normalize() {
                Some(way) => [ray.normalize().cross(way) * radius, way * radius + path / 2.0],
                None => [(right * cos + up * sin) * radius, (up * cos - right * sin) * radius],
            };
            let phase =
                if book.cycles == 0.0 { particle.variant } else { particle.progress * book.cycles };
            let frame = (phase.fract() * (book.columns * book.rows) as f32) as u32;
            let uv = settings
                .texture
                .as_ref()
                .map_or(WHOLE, |_| cell(WHOLE, [book.columns, book.rows], frame));
            // One that reaches the eye would otherwise fill the picture and then vanish.
            let fade = (ray.length() / radius.max(1e-6) - 0.5).clamp(0.0, 1.0);
            let color = Color::from_srgba(particle.color.into()).linear();
            quads.push(
                particle.position,
                sides,
                uv,
                color * Vec3::splat(settings.glow).extend(fade),
            );
        }
        quads
    }

    /// `pixels` is the size of its picture.
    pub fn of_sprite(
        sprite: &Sprite,
        pixels: Option<[f32; 2]>,
        place: Affine3A,
        now: Time,
        view: &View,
    ) -> Self {
        let mut quads = Self { origin: place.translation.into(), ..Self::default() };
        let (middle, sides) = sprite.rectangle(place, now, view.rotation);
        let region =
            sprite.region.zip(pixels).map(|(region, size)| region / Vec2::from(size).xyxy());
        let grid = [sprite.columns, sprite.rows];
        let uv = sprite
            .texture
            .as_ref()
            .map_or(WHOLE, |_| cell(region.unwrap_or(WHOLE), grid, sprite.frame));
        let color = sprite.color.linear() * Vec3::splat(sprite.glow).extend(sprite.opacity);
        quads.push(middle, sides, uv, color);
        quads
    }

    /// `across` and `along` reach from the middle to the right side and to the top.
    fn push(&mut self, middle: Vec3, [across, along]: [Vec3; 2], uv: Vec4, color: Vec4) {
        for [x, y] in [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]] {
            self.positions.push((middle - self.origin + across * x + along * y).into());
            self.uvs.push((uv.xy() + uv.zw() * (Vec2::new(x, -y) + 1.0) / 2.0).into());
            self.colors.push(color.into());
        }
    }

    pub fn into_mesh(self) -> Mesh {
        let firsts = (0..self.positions.len() as u32).step_by(4);
        let indices = firsts.flat_map(|first| [0, 1, 2, 2, 1, 3].map(|corner| first + corner));
        Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_indices(Indices::U32(indices.collect()))
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, self.positions)
            .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, self.uvs)
            .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, self.colors)
    }
}
