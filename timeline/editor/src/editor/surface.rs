//! An area that the panel paints itself.

use egui::accesskit::Role;
use egui::{Rect, Response, Sense, Ui, WidgetInfo};

/// It takes clicks and drags but never the keyboard, so the shortcuts work on after it is used.
pub fn surface(ui: &Ui, rect: Rect, name: &str) -> Response {
    let response = ui.interact(rect, ui.scope_id().with(name), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(Role::Canvas, true, name));
    response
}
