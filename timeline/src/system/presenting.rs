//! Fills in the engine's `Screen` from the shots and scenes that are open.

use std::cmp::Ordering;
use std::sync::Arc;

use cueline_engine::World;
use cueline_engine::overlay::{Align, Edge, Spot, Text};
use cueline_engine::properties::Color;
use cueline_engine::screen::{Backdrop, Screen, Transition};
use smallvec::SmallVec;

use super::sequencer::Sequencer;
use crate::playback::Id;
use crate::strings::look_up;
use crate::tracks::screen::{Scene, ScreenTrack};
use crate::tracks::{ItemKey, Track};

/// An item of a track of a player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Shown {
    pub player: Id,
    pub track: u32,
    pub item: u32,
}

/// The resource that holds what is on show beside the `Screen`.
#[derive(Default)]
pub(crate) struct Presented {
    pub title: Option<Text>,
    /// Whether the view depends on more than the playheads: on damping, or on a blend out.
    pub is_lagging: bool,
}

/// The system that draws the title card.
pub(super) fn draw_title(world: &mut World) {
    if let Some(title) = world.resource::<Presented>().and_then(|it| it.title.clone()) {
        world.overlay_mut().text(title);
    }
}

impl Sequencer {
    pub(super) fn track_of<T: Track>(&self, shown: Shown) -> Option<&T> {
        self.players[shown.player].timeline.track(shown.track)
    }

    /// The open items of every track of one kind.
    pub(super) fn open_items<T: Track>(&self) -> SmallVec<[(Shown, ItemKey); 4]> {
        let mut items = SmallVec::new();
        for &player in &self.presenters {
            let open = self.runs[player].open.iter().filter_map(|open| {
                let span = &self.players[player].timeline.spans[open.span as usize];
                Some((
                    Shown { player, track: span.track, item: span.item },
                    open.following.as_ref()?.key,
                ))
            });
            items.extend(open.filter(|&(shown, _)| self.track_of::<T>(shown).is_some()));
        }
        items
    }

    /// Which of two players goes over the other: by the order of starting, then as layers.
    pub(super) fn compare_players(&self, one: Id, other: Id) -> Ordering {
        let started = |id: Id| self.players.transports[self.players[id].root].start_order;
        started(one).cmp(&started(other)).then_with(|| self.players.compare_layers(one, other))
    }

    /// Has the player of a span that begins looked at for shots and scenes, if its timeline has any.
    pub(super) fn begin_presenting(&mut self, world: &mut World, shown: Shown) {
        if !self.players[shown.player].timeline.is_presented {
            return;
        }
        if !self.presenters.contains(&shown.player) {
            self.presenters.push(shown.player);
        }
        self.check_shot(world, shown);
    }

    pub(super) fn present(&mut self, world: &mut World) {
        let is_clear = || {
            world.screen() == Screen::default()
                && world
                    .resource()
                    .is_none_or(|it: &Presented| it.title.is_none() && !it.is_lagging)
        };
        if self.presenters.is_empty() && self.camera.is_empty() && is_clear() {
            return;
        }
        self.presenters.retain(|&id| !self.runs[id].open.is_empty());
        let (mut screen, mut title) = (Screen::default(), None);
        screen.shot = self.present_view(world);
        let mut open = self.open_items::<ScreenTrack>();
        open.sort_unstable_by(|(one, _), (other, _)| {
            let own = |shown: Shown| {
                (self.scene(shown).map(|scene| scene.start), shown.track, shown.item)
            };
            self.compare_players(one.player, other.player).then_with(|| own(*one).cmp(&own(*other)))
        });
        for (shown, _) in open {
            let timeline = self.players[shown.player].timeline.clone();
            let Some(scene) = timeline
                .track::<ScreenTrack>(shown.track)
                .map(|it| &it.scenes[shown.item as usize])
            else {
                continue;
            };
            let time = self.players.sample_time(shown.player, world.clock().now());
            screen.is_input_locked |= scene.locks_input;
            screen.transition =
                self.transition(world, shown.player, scene, &screen).or(screen.transition);
            let bars = scene.letterbox(time);
            screen.letterbox = bars
                .filter(|bars| screen.letterbox.is_none_or(|it| it.amount <= bars.amount))
                .or(screen.letterbox);
            if let Some(written) = &scene.title {
                let text =
                    look_up(world, self.strings_of(shown.player), written.id.as_deref()).text;
                title = Some(card(
                    text.unwrap_or_else(|| written.text.clone()),
                    scene.title_opacity(time),
                ));
            }
        }
        *world.resource_or_default() = screen;
        *world.resource_or_default() = Presented { title, is_lagging: !self.camera.is_empty() };
    }

    fn scene(&self, shown: Shown) -> Option<&Scene> {
        self.track_of::<ScreenTrack>(shown)?.scenes.get(shown.item as usize)
    }

    fn transition(
        &mut self,
        world: &mut World,
        id: Id,
        scene: &Scene,
        screen: &Screen,
    ) -> Option<Transition> {
        let time = self.players.sample_time(id, world.clock().now());
        if let Some(exit) = scene.exit
            && let Some(progress) = exit.blend.progress(scene.end - time)
        {
            return Some(Transition::new(
                exit.pattern?,
                Backdrop::Color(exit.color.unwrap_or(Color::BLACK)),
                progress.clamp(0.0, 1.0),
            ));
        }
        let entrance = scene.entrance?;
        let (pattern, progress) = (entrance.pattern?, entrance.blend.progress(time - scene.start)?);
        // With no shot on either side the two pictures would be one, and nothing would be seen to change.
        let before = entrance
            .color
            .is_none()
            .then(|| self.frame_before(world, id, scene.start, None, 1))
            .flatten();
        let before = before
            .map(|framing| framing.view)
            .filter(|&view| screen.shot.is_some() || Some(view) != world.main_view());
        let from =
            before.map_or(Backdrop::Color(entrance.color.unwrap_or(Color::BLACK)), Backdrop::View);
        Some(Transition::new(pattern, from, progress.clamp(0.0, 1.0)))
    }
}

fn card(words: Arc<str>, opacity: f32) -> Text {
    let mut card = Text::new(words).at(Spot::fraction(0.5, 0.36));
    (card.size, card.width, card.opacity, card.edge) = (72.0, Some(1000.0), opacity, Edge::Shadow);
    card.align = Align::Center;
    card
}
