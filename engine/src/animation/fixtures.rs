//! What a model animates besides joints and morphs: lenses, lights, visibility and colours. Their
//! numbers lie among a pose's curves, so they fade and layer as morph weights do.

use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;

use super::Skeleton;
use crate::properties::Color;
use crate::scene::Camera;
use crate::visual::{Light, LightKind};

/// Where the numbers of each fixture begin.
#[derive(Clone, Debug, Default)]
pub(super) struct Fixtures {
    /// By node: the vertical field of view, in radians.
    pub lenses: FxHashMap<usize, usize>,
    /// With its node: the colour, the intensity, the range, and half of each cone's width.
    pub lights: Vec<(usize, LightKind, usize)>,
    /// How many of the file's candela or lux make an intensity of 1.
    pub light_unit: f32,
    /// With its node: 1 for visible.
    pub visibility: Vec<(usize, usize)>,
    /// By material, if it is animated: the base colour, the emissive colour and its strength.
    pub materials: FxHashMap<usize, usize>,
}

impl Skeleton {
    /// The vertical field of view of a node's camera, in degrees, if it has one.
    pub fn field_of_view(&self, node: usize) -> Option<f32> {
        let at = *self.model().fixtures.lenses.get(&node)?;
        Some(Camera::clamp_fov(self.curves[at].to_degrees()))
    }

    /// The model's lights, each with the node that it shines from.
    pub fn lights(&self) -> impl Iterator<Item = (usize, Light)> {
        let Fixtures { lights, light_unit, .. } = &self.model().fixtures;
        lights.iter().map(move |&(node, kind, at)| {
            let [red, green, blue, intensity, range, inner, outer] =
                std::array::from_fn(|offset| self.curves[at + offset].max(0.0));
            let intensity = intensity / light_unit;
            let light = Light {
                color: Color::from_linear(Vec4::new(red, green, blue, 1.0)),
                intensity,
                // With no range, it reaches as far as it can be seen.
                range: if range > 0.0 { range } else { (1000.0 * intensity).sqrt() },
                angle: (2.0 * outer).to_degrees().clamp(1.0, 179.0),
                inner_angle: Some((2.0 * inner).to_degrees()),
                ..Light::new(kind)
            };
            (node, light)
        })
    }

    /// The linear base colour and emissive colour of a material, if clips animate it.
    pub fn material_colors(&self, material: usize) -> Option<(Vec4, Vec3)> {
        let numbers = &self.curves[*self.model().fixtures.materials.get(&material)?..];
        Some((Vec4::from_slice(numbers), Vec3::from_slice(&numbers[4..]) * numbers[7]))
    }

    /// The nodes whose own visibility is off.
    pub(super) fn invisible_nodes(&self) -> impl Iterator<Item = usize> {
        let all = self.model().fixtures.visibility.iter();
        all.filter(|&&(_, at)| self.curves[at] < 0.5).map(|&(node, _)| node)
    }
}
