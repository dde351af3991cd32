//! What is shown over the picture.

use cueline_engine::World;
use cueline_engine::particles::Particles;
use cueline_engine::profile::Profiler;
use cueline_engine::screen::{Backdrop, Transition};
use egui::{Align, Color32, FontId, Frame, Layout, Painter, Pos2, Rect, Ui, UiBuilder, vec2};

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
    write(painter, painter.clip_rect().min, &lines.join("\n"), FontId::monospace(11.0));
}

/// What the steps of this preview have cost. The world has a profiler only while that `is_shown`.
pub fn profile(painter: &Painter, world: &mut World, is_shown: bool) {
    if world.profiler().is_some() != is_shown {
        world.set_profiler(is_shown.then(Profiler::new));
    }
    if let Some(lines) = world.profiler().map(|it| it.summary(8)) {
        let corner = painter.clip_rect().left_bottom() - vec2(0.0, 150.0);
        write(painter, corner, &lines.join("\n"), FontId::monospace(11.0));
    }
}

/// A few words, just below and to the right of a place.
pub fn tag(painter: &Painter, at: Pos2, words: &str) {
    write(painter, at, words, FontId::proportional(12.0));
}

fn write(painter: &Painter, at: Pos2, words: &str, font: FontId) {
    let (text, corner) =
        (painter.layout_no_wrap(words.into(), font, look::TEXT), at + vec2(12.0, 12.0));
    painter.rect_filled(
        Rect::from_min_size(corner, text.size()).expand(4.0),
        3.0,
        Color32::from_black_alpha(170),
    );
    painter.galley(corner, text, look::TEXT);
}

/// Says why the picture is one colour, where a screen track has made it so.
pub fn cover_hint(world: &World) -> Option<&'static str> {
    let is_covered = |it: &Transition| matches!(it.from, Backdrop::Color(_)) && it.progress < 0.25;
    let hint = "A screen track fades from or to a colour here. Scrub on, or use the free view.";
    world.screen().transition.filter(is_covered).map(|_| hint)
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
