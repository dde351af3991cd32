//! The handles that move, turn and scale the selected entity.

use cueline_engine::glam::{Affine3A, Quat, Vec3};
use cueline_engine::{Entity, Transform};
use egui::{Mesh, Response, Rgba, Ui};
use transform_gizmo::math::{self, DMat4, DQuat, DVec3};
use transform_gizmo::{
    Gizmo, GizmoConfig, GizmoInteraction, GizmoMode, GizmoOrientation, enum_set,
};

use super::lens::Lens;
use crate::editor::desk::Desk;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Move,
    Turn,
    Scale,
    /// A click aims the selected item, or adds to its points.
    Pick,
}

#[derive(Default)]
pub struct Handles {
    gizmo: Gizmo,
    /// The entity that is being dragged, and its transform before that.
    held: Option<(Entity, Transform)>,
}

impl Handles {
    pub fn is_held(&self) -> bool {
        self.held.is_some()
    }

    /// True while they have the pointer. A drag moves the entity in the world alone, and is written
    /// to a file when it ends.
    pub fn show(
        &mut self,
        ui: &Ui,
        response: &Response,
        lens: Lens,
        tool: Tool,
        desk: &mut Desk,
    ) -> bool {
        let selected = desk.bench.selected_pose().ok().filter(|_| !desk.bench.is_playing());
        let space = selected.map(|(entity, _)| desk.bench.world().world_transform(entity));
        let is_seen = |space: &Affine3A| lens.project(space.translation.into()).is_some();
        let (Some((entity, pose)), Some(space)) = (selected, space.filter(is_seen)) else {
            self.held = None;
            return false;
        };
        self.gizmo.update_config(config(lens, tool, ui));
        let interaction = ui.input(|input| GizmoInteraction {
            cursor_pos: input.pointer.latest_pos().unwrap_or_default().into(),
            hovered: response.hovered(),
            drag_started: input.pointer.primary_pressed(),
            dragging: input.pointer.primary_down(),
        });
        let moved = self.gizmo.update(interaction, &[to_gizmo(Transform::from_affine(space))]);
        self.paint(ui, lens);
        if let Some(&moved) = moved.as_ref().and_then(|(_, moved)| moved.first()) {
            self.held.get_or_insert((entity, pose));
            let world = desk.bench.world();
            let parent =
                world.parent(entity).map(|it| world.world_transform(it)).unwrap_or_default();
            let new = Transform::from_affine(parent.inverse() * from_gizmo(moved).to_affine());
            let new = match tool {
                Tool::Move | Tool::Pick => Transform { position: new.position, ..pose },
                Tool::Turn => Transform { rotation: new.rotation, ..pose },
                Tool::Scale => Transform { scale: new.scale, ..pose },
            };
            if new.to_affine().is_finite() {
                desk.bench.stage.place(entity, new);
            }
        }
        let is_held = self.held.is_some();
        if let Some((entity, before)) = self.held.take_if(|_| !interaction.dragging) {
            desk.bench.stage.place(entity, before);
            desk.attempt(|bench| bench.place_selected(pose));
        }
        is_held
    }

    fn paint(&self, ui: &Ui, lens: Lens) {
        let (drawing, mut mesh) = (self.gizmo.draw(), Mesh::default());
        for (at, [red, green, blue, alpha]) in drawing.vertices.into_iter().zip(drawing.colors) {
            mesh.colored_vertex(
                at.into(),
                Rgba::from_rgba_premultiplied(red, green, blue, alpha).into(),
            );
        }
        mesh.indices = drawing.indices;
        ui.painter_at(lens.rect).add(mesh);
    }
}

fn config(Lens { view, rect }: Lens, tool: Tool, ui: &Ui) -> GizmoConfig {
    use GizmoMode::*;
    let eye = to_gizmo(Transform {
        position: view.position,
        rotation: view.rotation,
        ..Transform::IDENTITY
    });
    let eye = DMat4::from_rotation_translation(eye.rotation.into(), eye.translation.into());
    let (fov, aspect) = (view.fov.to_radians().into(), rect.aspect_ratio().into());
    GizmoConfig {
        view_matrix: eye.inverse().into(),
        projection_matrix: DMat4::perspective_rh_gl(fov, aspect, 0.05, 10_000.0).into(),
        viewport: math::Rect::from_min_max(
            [rect.min.x, rect.min.y].into(),
            [rect.max.x, rect.max.y].into(),
        ),
        modes: match tool {
            Tool::Move | Tool::Pick => {
                enum_set!(TranslateX | TranslateY | TranslateZ | TranslateXZ)
            }
            Tool::Turn => enum_set!(RotateX | RotateY | RotateZ),
            Tool::Scale => enum_set!(ScaleX | ScaleY | ScaleZ | ScaleUniform),
        },
        orientation: if tool == Tool::Scale {
            GizmoOrientation::Local
        } else {
            GizmoOrientation::Global
        },
        snapping: ui.input(|input| input.modifiers.command),
        snap_angle: 15_f32.to_radians(),
        pixels_per_point: ui.pixels_per_point(),
        ..GizmoConfig::default()
    }
}

// The gizmo has a version of glam of its own, so values cross as arrays.
fn to_gizmo(pose: Transform) -> math::Transform {
    let [scale, position] =
        [pose.scale, pose.position].map(|it| DVec3::from(it.as_dvec3().to_array()));
    let rotation = DQuat::from_array(pose.rotation.as_dquat().to_array());
    math::Transform::from_scale_rotation_translation(scale, rotation, position)
}

fn from_gizmo(pose: math::Transform) -> Transform {
    let [scale, position] =
        [pose.scale, pose.translation].map(|it| Vec3::from(DVec3::from(it).as_vec3().to_array()));
    let rotation = Quat::from_array(DQuat::from(pose.rotation).as_quat().to_array()).normalize();
    Transform { position, rotation, scale }
}
