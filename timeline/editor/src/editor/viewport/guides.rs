//! Lines that help to compose a shot, and that show one from outside.

use cueline_engine::World;
use cueline_engine::glam::Vec3;
use egui::{Color32, Painter, Rect, Stroke, StrokeKind, vec2};

use super::ASPECT;
use super::lens::Lens;
use crate::Workbench;
use crate::editor::look;

/// What a letterbox leaves of the picture.
pub fn within_bars(rect: Rect, world: &World) -> Rect {
    let bars =
        world.screen().letterbox.map_or(0.0, |it| it.amount * (1.0 - ASPECT / it.aspect).max(0.0));
    rect.shrink2(vec2(0.0, rect.height() * bars / 2.0))
}

/// The letterbox, the thirds of what it leaves, and the areas that are safe for action and for titles.
pub fn composition(painter: &Painter, rect: Rect, world: &World) {
    let (inner, stroke) =
        (within_bars(rect, world), Stroke::new(1.0, Color32::from_white_alpha(110)));
    for bar in [rect.with_max_y(inner.top()), rect.with_min_y(inner.bottom())] {
        painter.rect_filled(bar, 0.0, Color32::from_black_alpha(170));
    }
    for third in [1.0 / 3.0, 2.0 / 3.0] {
        let at = inner.lerp_inside(vec2(third, third));
        painter.vline(at.x, inner.y_range(), stroke);
        painter.hline(inner.x_range(), at.y, stroke);
    }
    for share in [0.93, 0.9] {
        let area = Rect::from_center_size(rect.center(), rect.size() * share);
        painter.rect_stroke(area, 0.0, (1.0, look::GUIDE.gamma_multiply(0.5)), StrokeKind::Inside);
    }
}

/// What the player's camera takes in, and where it is in focus.
pub fn frustum(painter: &Painter, lens: Lens, bench: &Workbench) {
    let Some(view) = bench.world().view() else { return };
    let half = (view.fov.to_radians() / 2.0).tan();
    let frame = |depth: f32| {
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0]];
        corners.map(|[x, y]| {
            view.position + view.rotation * Vec3::new(x * half * ASPECT, y * half, -1.0) * depth
        })
    };
    let stroke = Stroke::new(1.5, look::PLAYHEAD);
    lens.line(painter, &frame(1.0), stroke);
    frame(1.0).into_iter().for_each(|corner| lens.line(painter, &[view.position, corner], stroke));
    view.focus
        .into_iter()
        .for_each(|focus| lens.line(painter, &frame(focus), Stroke::new(1.0, look::WARNING)));
}
