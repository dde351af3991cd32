//! The picture of the scene, and what is done in it.

mod gizmo;
mod lens;
mod orbit;
mod readouts;

use cueline_engine::Entity;
use cueline_engine::animation::Animator;
use cueline_engine::glam::Vec3;
use cueline_engine::particles::Particles;
use cueline_engine::scene::View;
use egui::{
    Button, Color32, Frame, PointerButton, Pos2, Rect, Response, Stroke, TextureId, Ui, pos2, vec2,
};

use self::gizmo::Handles;
pub use self::gizmo::Tool;
use self::lens::Lens;
use self::orbit::Orbit;
use super::commands::Command;
use super::desk::Desk;
use super::look;
use super::surface::surface;
use crate::Workbench;
use crate::outline::{Node, is_effect};

const ASPECT: f32 = 16.0 / 9.0;
/// How near to an entity a click has to be, in points.
const REACH: f32 = 28.0;

/// What to draw for the viewport. While it is equal to the last one, there is no need to draw again.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Picture {
    size: [u32; 2],
    view: Option<View>,
    stamp: u64,
}

impl Picture {
    /// Its width and height in pixels.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The free view to draw the scene from. With `None`, draw what the player would see.
    pub fn view(&self) -> Option<View> {
        self.view
    }
}

#[derive(Default)]
pub struct Viewport {
    pub texture: Option<TextureId>,
    pub tool: Tool,
    /// The free view. It is kept while the shot's shows.
    orbit: Option<Orbit>,
    is_free: bool,
    handles: Handles,
    particles: Particles,
    pixels: [u32; 2],
    #[cfg(test)]
    pub lens: Option<Lens>,
}

impl Viewport {
    pub fn show(&mut self, ui: &mut Ui, desk: &mut Desk) {
        ui.painter().rect_filled(ui.max_rect(), 0.0, look::BACKDROP);
        Frame::NONE.inner_margin(4).show(ui, |ui| ui.horizontal(|ui| self.bar(ui, desk)));
        let room = ui.available_rect_before_wrap();
        let height = room.height().min(room.width() / ASPECT).max(0.0);
        let rect = Rect::from_center_size(room.center(), vec2(height * ASPECT, height));
        self.pixels =
            <[f32; 2]>::from(rect.size() * ui.pixels_per_point()).map(|side| side.round() as u32);
        let response = surface(ui, room, "Viewport");
        let (painter, whole) =
            (ui.painter_at(rect), Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)));
        if let Some(texture) = self.texture {
            painter.image(texture, rect, whole, Color32::WHITE);
        }
        self.is_free |= desk.bench.world().view().is_none();
        let lens = Lens { view: self.aim(&desk.bench).0, rect };
        desk.view = Some(lens.view);
        #[cfg(test)]
        self.lens.replace(lens);
        if self.is_free {
            // Cameras, lights and marks have no other way of being seen.
            for point in
                desk.bench.outline.nodes().iter().filter_map(|it| outline_of(it, &desk.bench, lens))
            {
                painter.circle(point[0], 2.0, look::TEXT, Stroke::new(1.0, look::BACKDROP));
            }
        }
        if !self.handles.show(ui, &response, lens, self.tool, desk) {
            self.steer(ui, &response, lens, &mut desk.bench);
        }
        if is_effect(desk.bench.scene()) {
            readouts::counters(&painter, &mut self.particles, desk.bench.world());
        }
        readouts::hold(ui, room, &mut desk.bench);
    }

    pub fn picture(&self, bench: &Workbench) -> Option<Picture> {
        let view = self.is_free.then(|| self.aim(bench).0);
        let picture = Picture { size: self.pixels, view, stamp: bench.stage.stamp };
        (!self.pixels.contains(&0)).then_some(picture)
    }

    /// The view that shows, and how far away what it looks at is.
    pub fn aim(&self, bench: &Workbench) -> (View, f32) {
        let orbit = self.orbit_from_here(bench);
        (bench.world().view().filter(|_| !self.is_free).unwrap_or(orbit.view()), orbit.distance)
    }

    pub fn look_at_selected(&mut self, bench: &Workbench) {
        if let Some(point) = middle_of_selected(bench) {
            self.free(bench).look_at(point);
        }
    }

    fn orbit_from_here(&self, bench: &Workbench) -> Orbit {
        let shot =
            || bench.world().view().map(|view| Orbit::from_view(view, middle_of_selected(bench)));
        self.orbit.filter(|_| self.is_free).or_else(shot).unwrap_or_default()
    }

    fn free(&mut self, bench: &Workbench) -> &mut Orbit {
        let orbit = self.orbit_from_here(bench);
        self.is_free = true;
        self.orbit.insert(orbit)
    }

    fn bar(&mut self, ui: &mut Ui, desk: &mut Desk) {
        let shot =
            ui.selectable_label(!self.is_free, "Shot view").on_hover_text("What the player sees");
        let free = ui.selectable_label(self.is_free, "Free view").on_hover_text("Drag to orbit");
        if shot.clicked() || free.clicked() {
            self.orbit.get_or_insert(self.orbit_from_here(&desk.bench));
            self.is_free = free.clicked();
        }
        ui.separator();
        for tool in [Tool::Move, Tool::Turn, Tool::Scale] {
            let command = Command::Use(tool);
            command.button(ui, desk, Button::selectable(self.tool == tool, command.label()));
        }
        if desk.bench.stage.is_spent {
            ui.separator();
            ui.colored_label(look::PLAYHEAD, "Preview")
                .on_hover_text("A scrub puts the scene back as it was");
        }
    }

    fn steer(&mut self, ui: &Ui, response: &Response, lens: Lens, bench: &mut Workbench) {
        let (wheel, is_shifted) =
            ui.input(|input| (input.smooth_scroll_delta.y, input.modifiers.shift));
        let moved = response.drag_delta();
        if moved != vec2(0.0, 0.0) {
            match is_shifted || response.dragged_by(PointerButton::Middle) {
                true => self.free(bench).pan(moved / lens.rect.height().max(1.0)),
                false => self.free(bench).turn(moved),
            }
        }
        if response.hovered() && wheel != 0.0 {
            self.free(bench).approach(wheel);
        }
        if let Some(at) = response.interact_pointer_pos().filter(|_| response.clicked()) {
            match nearest(bench, lens, at) {
                Some(pointer) => bench.select_node(&pointer),
                None => bench.deselect_entity(),
            }
        }
    }
}

/// A character is picked anywhere from its feet to its head, and all else at its origin.
fn extent(bench: &Workbench, entity: Entity) -> [Vec3; 2] {
    let height = if bench.world().get::<Animator>(entity).is_some() { 1.6 } else { 0.0 };
    let space = bench.world().world_transform(entity);
    [Vec3::ZERO, Vec3::Y * height].map(|point| space.transform_point3(point))
}

fn middle_of_selected(bench: &Workbench) -> Option<Vec3> {
    let [foot, head] = extent(bench, bench.selected_node()?.entity?);
    Some(foot.midpoint(head))
}

fn outline_of(node: &Node, bench: &Workbench, lens: Lens) -> Option<[Pos2; 2]> {
    let [foot, head] = extent(bench, node.entity.filter(|&it| bench.world().is_enabled(it))?);
    Some([lens.project(foot)?, lens.project(head)?])
}

/// Of entities at one place, the last in the file is taken: a child, before its parent.
fn nearest(bench: &Workbench, lens: Lens, at: Pos2) -> Option<String> {
    let distance = |node: &Node| {
        let [foot, head] = outline_of(node, bench, lens)?;
        let along = (at - foot).dot(head - foot) / (head - foot).length_sq().max(1e-6);
        Some(at.distance(foot.lerp(head, along.clamp(0.0, 1.0)))).filter(|&it| it < REACH)
    };
    let near = bench.outline.nodes().iter().rev().filter_map(|node| Some((distance(node)?, node)));
    Some(near.min_by(|a, b| a.0.total_cmp(&b.0))?.1.pointer.clone())
}
