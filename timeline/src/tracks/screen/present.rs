//! Fills in the engine's `Screen` from the scenes that are active.

use std::sync::Arc;

use cueline_engine::overlay::{Align, Edge, Spot, Text};
use cueline_engine::properties::Color;
use cueline_engine::screen::{Backdrop, Letterbox, Screen, Transition};
use cueline_engine::{Time, World};

use super::{Scene, ScreenTrack, old_picture};
use crate::strings::{Language, Wording};
use crate::tracks::{Playhead, Playheads, camera};

/// The resource that holds the title card.
#[derive(Default)]
struct Card(Option<Text>);

/// The title card that shows.
pub(crate) fn title(world: &World) -> Option<&Text> {
    world.resource::<Card>()?.0.as_ref()
}

pub(super) fn draw_title(world: &mut World) {
    if let Some(title) = title(world).cloned() {
        world.overlay_mut().text(title);
    }
}

pub(super) fn present(playheads: Playheads<'_>, world: &mut World) {
    let (mut screen, mut title) = (world.screen(), None);
    let scenes = playheads.active::<ScreenTrack>();
    let last = scenes
        .iter()
        .rev()
        .find_map(|it| transition(world, it.playhead, &it.track.scenes[it.item]));
    screen.transition = last.or(screen.transition);
    for active in scenes {
        let (scene, playhead) = (&active.track.scenes[active.item], active.playhead);
        let time = playhead.time(world);
        screen.is_input_locked |= scene.locks_input;
        let bars = scene.letterbox(time);
        let is_wider =
            bars.is_some_and(|bars| screen.letterbox.is_none_or(|it| it.amount <= bars.amount));
        screen.letterbox = if is_wider { bars } else { screen.letterbox };
        if let Some(written) = &scene.title {
            let (id, written) = (written.id.as_deref(), Wording::plain(written.text.clone()));
            let text = written.translated(world, playhead.strings(), id).text;
            let mut card = card(text.unwrap_or_default(), scene.title_opacity(time));
            card.language = Language::of(world).cloned();
            title = Some(card);
        }
    }
    *world.resource_or_default::<Screen>() = screen;
    *world.resource_or_default() = Card(title);
    if screen.letterbox.is_some() {
        camera::reframe(playheads, world);
    }
}

/// The bars that a director had at a time of its outermost timeline, or those that others have now.
pub(super) fn letterbox_at(world: &World, own: Playhead<'_>, at: Time) -> Option<Letterbox> {
    let others = own.all().active::<ScreenTrack>().into_iter();
    let others = others.filter(|it| it.playhead.director() != own.director());
    let others = others.map(|it| (Some(it.playhead.time(world)), it));
    let past = own.active_at(at).into_iter().map(|it| (it.playhead.local_time(at), it));
    let bars =
        others.chain(past).filter_map(|(time, it)| it.track.scenes[it.item].letterbox(time?));
    bars.max_by(|one, other| one.amount.total_cmp(&other.amount))
}

fn transition(world: &mut World, playhead: Playhead<'_>, scene: &Scene) -> Option<Transition> {
    let time = playhead.time(world);
    if let Some(exit) = scene.exit
        && let Some(progress) = exit.blend().progress(scene.end - time)
    {
        let to = Backdrop::Color(exit.color.unwrap_or(Color::BLACK));
        return Some(Transition::new(exit.pattern?, to, progress.clamp(0.0, 1.0)));
    }
    let entrance = scene.entrance?;
    let (pattern, progress) = (entrance.pattern?, entrance.blend().progress(time - scene.start)?);
    let from = entrance
        .color
        .map(Backdrop::Color)
        .or_else(|| old_picture::view(world, playhead, scene.start).map(Backdrop::View));
    Some(Transition::new(
        pattern,
        from.unwrap_or(Backdrop::Color(Color::BLACK)),
        progress.clamp(0.0, 1.0),
    ))
}

fn card(words: Arc<str>, opacity: f32) -> Text {
    let mut card = Text::new(words).at(Spot::fraction(0.5, 0.36));
    (card.size, card.width, card.opacity, card.edge) = (72.0, Some(1000.0), opacity, Edge::Shadow);
    card.align = Align::Center;
    card
}
