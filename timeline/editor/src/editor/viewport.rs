//! The picture of the scene, and what is done in it.

mod gizmo;
mod grips;
mod guides;
mod lens;
mod orbit;
mod picking;
mod readouts;
mod roles;

use cueline_engine::glam::Vec3;
use cueline_engine::particles::Particles;
use cueline_engine::scene::View;
use egui::{
    Button, Color32, Frame, Label, PointerButton, Pos2, Rect, Response, RichText, Stroke,
    TextureId, Ui, pos2, vec2,
};

use self::gizmo::Handles;
pub use self::gizmo::Tool;
use self::grips::Grips;
use self::lens::Lens;
use self::orbit::Orbit;
use self::roles::Roles;
use super::commands::Command;
use super::desk::Desk;
use super::look;
use super::surface::surface;
use crate::Workbench;
use crate::outline::is_effect;

const ASPECT: f32 = 16.0 / 9.0;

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
    /// Whether each move of the view keys the shot.
    is_piloting: bool,
    /// Whether such a move is under way.
    is_steered: bool,
    pub shows_guides: bool,
    pub shows_roles: bool,
    pub shows_profile: bool,
    handles: Handles,
    grips: Grips,
    roles: Roles,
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
        let is_outside = self.is_free && !self.is_steered;
        if is_outside {
            // Cameras, lights and marks have no other way of being seen.
            let nodes = desk.bench.outline.nodes().iter();
            for point in nodes.filter_map(|it| picking::outline_of(it, &desk.bench, lens)) {
                painter.circle(point[0], 2.0, look::TEXT, Stroke::new(1.0, look::BACKDROP));
            }
            guides::frustum(&painter, lens, &desk.bench);
        }
        if self.shows_guides || self.is_piloting {
            guides::composition(&painter, rect, desk.bench.world());
        }
        let is_taken = self.shows_roles && self.roles.show(ui, &response, lens, desk)
            || !self.is_piloting && self.grips.show(ui, &response, lens, is_outside, desk)
            || !self.is_piloting
                && self.tool != Tool::Pick
                && self.handles.show(ui, &response, lens, self.tool, desk);
        if !is_taken {
            self.steer(ui, &response, lens, desk);
            picking::read(&painter, &response, lens, self.tool == Tool::Pick, desk);
        }
        if let Some(hint) = readouts::cover_hint(desk.bench.world())
            .filter(|_| !self.is_free && !desk.bench.is_playing())
        {
            let hint = RichText::new(hint).color(look::TEXT).background_color(look::BACKDROP);
            ui.place(rect, Label::new(hint).selectable(false));
        }
        if is_effect(desk.bench.scene()) {
            readouts::counters(&painter, &mut self.particles, desk.bench.world());
        }
        readouts::profile(&painter, desk.bench.stage.world_mut(), self.shows_profile);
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

    /// Whether a gesture has posed the world in a way that a scrub would undo.
    pub fn is_busy(&self) -> bool {
        self.handles.is_held()
    }

    pub fn toggle_pilot(&mut self) {
        (self.is_piloting, self.is_free) = (!self.is_piloting, false);
    }

    /// Keys the shot with the view that shows, and then shows the shot.
    pub fn key_shot(&mut self, desk: &mut Desk) {
        let (view, distance) = self.aim(&desk.bench);
        desk.attempt(|bench| bench.key_shot(view, distance));
        self.is_free = false;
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
            (self.is_free, self.is_piloting) = (free.clicked(), false);
        }
        Command::Pilot.button(ui, desk, Button::selectable(self.is_piloting, "Pilot"));
        ui.separator();
        for tool in [Tool::Move, Tool::Turn, Tool::Scale, Tool::Pick] {
            let command = Command::Use(tool);
            command.button(ui, desk, Button::selectable(self.tool == tool, command.label()));
        }
        ui.separator();
        for (command, is_on) in
            [(Command::Guides, self.shows_guides), (Command::Roles, self.shows_roles)]
        {
            command.button(ui, desk, Button::selectable(is_on, command.label()));
        }
        if desk.bench.stage.is_spent {
            ui.separator();
            ui.colored_label(look::PLAYHEAD, "Preview")
                .on_hover_text("A scrub puts the scene back as it was");
        }
    }

    fn steer(&mut self, ui: &Ui, response: &Response, lens: Lens, desk: &mut Desk) {
        let (wheel, is_shifted) =
            ui.input(|input| (input.smooth_scroll_delta.y, input.modifiers.shift));
        let (moved, bench) = (response.drag_delta(), &desk.bench);
        let (is_dragged, is_wheeled) =
            (moved != vec2(0.0, 0.0), response.hovered() && wheel != 0.0);
        if is_dragged && (is_shifted || response.dragged_by(PointerButton::Middle)) {
            self.free(bench).pan(moved / lens.rect.height().max(1.0));
        } else if is_dragged && response.dragged_by(PointerButton::Secondary) {
            self.free(bench).look_round(moved);
        } else if is_dragged {
            self.free(bench).turn(moved);
        }
        if is_wheeled {
            self.free(bench).approach(wheel);
        }
        self.is_steered |= self.is_piloting && (is_dragged || is_wheeled);
        if !response.dragged() && !is_wheeled && std::mem::take(&mut self.is_steered) {
            self.key_shot(desk);
        }
    }
}

fn middle_of_selected(bench: &Workbench) -> Option<Vec3> {
    let [foot, head] = picking::extent(bench, bench.selected_node()?.entity?);
    Some(foot.midpoint(head))
}
