//! The keys and the mouse.

use cueline_engine::input::{Button, Input, Key};
use cueline_engine::window::Controls;
use cueline_engine::{Entity, Time, World};
use cueline_timeline::{DirectorHandle, DirectorState, Sequencing, Status};

use super::display;

const OPTION_KEYS: [Key; 9] = {
    use Key::*;
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9]
};

/// Turns keys and clicks into commands for one director at a time.
#[derive(Default)]
pub struct Transport {
    selected: Option<Entity>,
    is_dragging: bool,
    is_hidden: bool,
}

impl Transport {
    pub fn update(&mut self, world: &mut World, controls: &mut Controls) {
        let input = world.input().clone();
        if input.was_pressed(Key::Escape) {
            controls.quit();
        }
        if input.was_pressed(Key::F) {
            controls.set_fullscreen(!controls.is_fullscreen());
        }
        self.is_hidden ^= input.was_pressed(Key::H);
        self.select(world, input.was_pressed(Key::Tab));
        match self.selected.and_then(|entity| world.director(entity)) {
            Some(mut director) => _ = self.command(&mut director, &input, controls),
            None => controls.set_paused(controls.is_paused() ^ input.was_pressed(Key::Space)),
        }
        if !self.is_hidden {
            display::draw(world, self.selected, controls.is_paused());
        }
    }

    /// At first the director with the longest timeline, and a playing one before any other.
    fn select(&mut self, world: &World, next: bool) {
        let status = |entity| world.director_status(entity).filter(|status| !status.is_driven);
        let directors = || world.entities().filter_map(|entity| Some((entity, status(entity)?)));
        if self.selected.and_then(status).is_none() {
            let rank = |status: &Status| {
                (status.state == DirectorState::Paused, -status.timeline.duration())
            };
            self.selected = directors().min_by_key(|(_, status)| rank(status)).map(|it| it.0);
        } else if next {
            let after = directors().skip_while(|it| Some(it.0) != self.selected).skip(1);
            self.selected = after.chain(directors()).next().map(|it| it.0);
        }
    }

    fn command(
        &mut self,
        director: &mut DirectorHandle<'_>,
        input: &Input,
        controls: &mut Controls,
    ) -> Option<()> {
        let status = director.status()?;
        let is_finished = status.state == DirectorState::Finished;
        let pressed = |key| input.was_pressed(key);
        if pressed(Key::R) || pressed(Key::Home) || pressed(Key::Space) && is_finished {
            director.restart();
            controls.set_paused(false);
        } else if pressed(Key::Space) && status.state == DirectorState::Paused {
            director.play();
            controls.set_paused(false);
        } else if pressed(Key::Space) {
            controls.set_paused(!controls.is_paused());
        } else if pressed(Key::S) || pressed(Key::End) {
            director.skip();
        } else if status.hold.is_some() {
            let number = OPTION_KEYS.iter().position(|&key| pressed(key));
            let chosen = number.and_then(|index| status.options.get(index));
            let (count, selected) = (status.options.len(), status.selected_option.unwrap_or(0));
            if count > 0 {
                let step =
                    usize::from(pressed(Key::Down)) + (count - 1) * usize::from(pressed(Key::Up));
                director.select_option(Some((selected + step) % count));
            }
            if chosen.is_some() || pressed(Key::Enter) {
                director.release(
                    None,
                    chosen.or(status.options.get(selected)).map(|it| it.value.clone()),
                );
            }
        }

        let nudge = |back, on| i64::from(pressed(on)) - i64::from(pressed(back));
        let frames = nudge(Key::Comma, Key::Period);
        let by = Time::SECOND * nudge(Key::Left, Key::Right)
            + status.timeline.frame_rate().frame_start(1) * frames;
        controls.set_paused(controls.is_paused() || frames != 0);
        if by != Time::ZERO {
            director.seek((status.time + by).clamp(Time::ZERO, status.timeline.duration()));
        }
        self.drag(director, input, controls, &status)
    }

    fn drag(
        &mut self,
        director: &mut DirectorHandle<'_>,
        input: &Input,
        controls: &mut Controls,
        status: &Status,
    ) -> Option<()> {
        let is_clicked = input.was_pressed(Button::Left) && !self.is_hidden;
        self.is_dragging &= input.is_held(Button::Left);
        let pointer = input.pointer()?;
        self.is_dragging |= is_clicked && display::is_on_bar(pointer);
        if self.is_dragging {
            controls.set_paused(true);
            director
                .scrub(status.timeline.duration().scaled(display::share_of_bar(pointer).into()));
        }
        Some(())
    }
}
