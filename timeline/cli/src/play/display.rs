//! The time bar and the keys, over the picture.

use cueline_engine::glam::{Vec2, Vec4};
use cueline_engine::overlay::{Edge, HEIGHT, Spot, Text};
use cueline_engine::properties::Color;
use cueline_engine::{Entity, World};
use cueline_timeline::Sequencing;

const KEYS: &str = "Space pause  ·  ← → second  ·  , . frame  ·  R restart  ·  S skip  ·  \
    Tab director  ·  F full screen  ·  H hide  ·  Esc quit";
/// The share of the picture's width that is free on each side of the bar.
const INSET: f32 = 0.02;
/// How far the bar is above the bottom, in overlay units.
const RISE: f32 = 16.0;
const SHADE: Color = Color::from_srgba(Vec4::new(0.0, 0.0, 0.0, 0.8));

pub fn is_on_bar(pointer: Vec2) -> bool {
    pointer.y >= 1.0 - 2.0 * RISE / HEIGHT
}

pub fn share_of_bar(pointer: Vec2) -> f32 {
    ((pointer.x - INSET) / (1.0 - 2.0 * INSET)).clamp(0.0, 1.0)
}

fn on_bar(share: f32) -> Spot {
    Spot::fraction(INSET + share * (1.0 - 2.0 * INSET), 1.0).offset(0.0, -RISE)
}

fn note(content: impl AsRef<str>, spot: Spot) -> Text {
    Text::new(content.as_ref()).at(spot).with_size(16.0).with_edge(Edge::None).with_panel(SHADE)
}

pub fn draw(world: &mut World, director: Option<Entity>, is_paused: bool) {
    world.overlay_mut().text(note(KEYS, Spot::TOP.offset(0.0, 10.0)));
    let shown = director.and_then(|it| Some((world.path(it), world.director_status(it)?)));
    let Some((path, status)) = shown else { return };
    let (time, duration) = (status.time.as_seconds(), status.timeline.duration().as_seconds());
    let playhead = on_bar(if duration > 0.0 { (time / duration) as f32 } else { 1.0 });
    let overlay = world.overlay_mut();
    overlay.line(on_bar(0.0), on_bar(1.0), 8.0, SHADE);
    overlay.line(on_bar(0.0), playhead, 4.0, Color::from_hex(0xffb347));
    overlay.line(playhead, playhead, 14.0, Color::WHITE);
    let state = if is_paused { "paused" } else { status.state.name() };
    let caption = format!("{path}   {time:.2} / {duration:.2} s   {state}");
    overlay.text(note(caption, on_bar(0.0).offset(0.0, -14.0)));
    if status.hold.is_some() && !status.is_waiting_for_voice {
        let hint =
            if status.options.is_empty() { "Enter go on" } else { "1 to 9, or ↑ ↓ and Enter" };
        overlay.text(note(hint, on_bar(1.0).offset(0.0, -14.0)));
    }
}
