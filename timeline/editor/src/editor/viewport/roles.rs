//! The selected entity's joints, with the role of each. A click on one gives it another.

use cueline_engine::animation::{Model, Skeleton};
use cueline_timeline::document::escape;
use egui::{Popup, PopupAnchor, Pos2, Response, ScrollArea, Stroke, Ui};

use super::lens::Lens;
use super::readouts::tag;
use crate::editor::desk::Desk;
use crate::editor::look;

const REACH: f32 = 8.0;

#[derive(Default)]
pub struct Roles {
    /// The joint whose menu is open, and where.
    asked: Option<(String, Pos2)>,
}

impl Roles {
    /// True while it has the pointer.
    pub fn show(&mut self, ui: &Ui, response: &Response, lens: Lens, desk: &mut Desk) -> bool {
        let pointed = paint(ui, lens, response.hover_pos(), desk);
        let is_new = response.clicked() && pointed.is_some();
        if is_new {
            self.asked.clone_from(&pointed);
        }
        let Some((joint, at)) = self.asked.clone() else {
            return pointed.is_some() && !response.dragged();
        };
        let popup = Popup::new(
            response.id.with("roles"),
            ui.ctx().clone(),
            PopupAnchor::Position(at),
            ui.layer_id(),
        );
        let chosen = popup.show(|ui| {
            ui.weak(format!("`{joint}` is the"));
            let list = ScrollArea::vertical().min_scrolled_height(300.0).max_height(300.0);
            list.show(ui, |ui| {
                Model::all_roles()
                    .into_iter()
                    .filter(|it| ui.selectable_label(false, it).clicked())
                    .last()
            })
            .inner
        });
        if let Some((role, entity)) =
            chosen.and_then(|it| it.inner).zip(desk.bench.selection.entity.clone())
        {
            desk.attempt(|bench| {
                bench.edit_scene(|it| it.put(&format!("{entity}/rig/{}", escape(&role)), joint))
            });
        }
        self.asked.take_if(|_| {
            !is_new && ui.input(|it| it.pointer.any_click() || it.key_pressed(egui::Key::Escape))
        });
        true
    }
}

/// Gives the name and the place of the joint that is under the pointer.
fn paint(ui: &Ui, lens: Lens, pointer: Option<Pos2>, desk: &Desk) -> Option<(String, Pos2)> {
    let (painter, world) = (ui.painter_at(lens.rect), desk.bench.world());
    let entity = desk.bench.selected_node().and_then(|it| it.entity);
    let Some((entity, skeleton)) = entity.and_then(|it| Some((it, world.get::<Skeleton>(it)?)))
    else {
        tag(&painter, lens.rect.left_top(), "Select an entity that has a model to see its roles");
        return None;
    };
    let (model, space) = (skeleton.model(), world.world_transform(entity));
    let place = |node| (space * skeleton.node_matrix(node)).translation.into();
    let mut joints = Vec::new();
    for (node, parent) in
        model.node_parents().into_iter().enumerate().filter(|it| model.is_bone(it.0))
    {
        let side = model
            .role(node)
            .map(|it| ["left", "right"].iter().position(|side| it.starts_with(side)));
        let color = side.map_or(look::FAINT, |side| look::AXES[side.map_or(1, |it| 2 - 2 * it)]);
        if let Some(parent) = parent.filter(|&it| model.is_bone(it)) {
            lens.line(&painter, &[place(parent), place(node)], Stroke::new(1.5, color));
        }
        let Some(at) = lens.project(place(node)) else { continue };
        painter.circle(at, 3.0, color, (1.0, look::BACKDROP));
        joints.push((pointer.map_or(f32::MAX, |it| it.distance(at)), node, at));
    }
    let found = if model.is_humanoid() { "A humanoid" } else { "Not a humanoid" };
    let key = format!(
        "{found}. Blue is left, red right, and grey has no role. Click a joint to give it one."
    );
    tag(&painter, lens.rect.left_top(), &key);
    let (_, node, at) =
        joints.into_iter().filter(|it| it.0 < REACH).min_by(|a, b| a.0.total_cmp(&b.0))?;
    let name = model.node_name(node)?;
    tag(&painter, at, &format!("{name}: {}", model.role(node).unwrap_or("no role")));
    Some((name.into(), at))
}
