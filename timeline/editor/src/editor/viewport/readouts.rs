//! What is shown over the picture.

use cueline_engine::World;
use cueline_engine::particles::Particles;
use egui::{Align, Color32, FontId, Frame, Layout, Painter, Rect, Ui, UiBuilder, vec2};

use crate::Workbench;
use crate::editor::look;

/// How many particles an effect has alive, in all and by layer.
pub fn counters(painter: &Painter, particles: &mut Particles, world: &World) {
    particles.gather(world);
    let mut lines = vec![format!("{:>6} particles", particles.all().len())];
    lines.extend(
        particles
            .by_emitter()
            .map(|(layer, own)| format!("{:>6} {}", own.len(), world.name(layer))),
    );
    if particles.dropped() > 0 {
        lines.push(format!("{:>6} over the budget", particles.dropped()));
    }
    let text = painter.layout_no_wrap(lines.join("\n"), FontId::monospace(11.0), look::TEXT);
    let corner = painter.clip_rect().min + vec2(10.0, 10.0);
    painter.rect_filled(
        Rect::from_min_size(corner, text.size()).expand(4.0),
        3.0,
        Color32::from_black_alpha(150),
    );
    painter.galley(corner, text, look::TEXT);
}

/// The game is not there to release a hold in a preview, so the user does.
pub fn hold(ui: &mut Ui, room: Rect, bench: &mut Workbench) {
    let status = bench.status().filter(|it| bench.is_playing() && !it.is_waiting_for_voice);
    let Some((name, options)) = status.and_then(|it| Some((it.hold?, it.options))) else { return };
    let place = UiBuilder::new().max_rect(room.shrink(10.0)).layout(Layout::top_down(Align::Min));
    Frame::popup(ui.style()).show(&mut ui.new_child(place), |ui| {
        ui.label(format!("Held at `{name}`"));
        if options.is_empty() && ui.button("Release").clicked() {
            bench.release(None);
        }
        for option in options.into_iter().filter(|option| ui.button(&option.text).clicked()) {
            bench.release(Some(option.value));
        }
    });
}
