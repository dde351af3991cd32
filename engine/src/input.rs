//! The keyboard and the mouse, as the simulation sees them.
//!
//! A window feeds [`Input`] through the same calls that a test makes, so a game cannot tell them
//! apart. What is fed between two steps shows in the second.
//!
//! ```
//! use cueline_engine::{App, input::Key, seconds};
//!
//! let mut app = App::new();
//! app.world_mut().input_mut().press(Key::Space);
//! app.step_simulation(seconds(0.1));
//! assert!(app.world().input().was_pressed(Key::Space));
//! app.step_simulation(seconds(0.1));
//! assert!(!app.world().input().was_pressed(Key::Space));
//! assert!(app.world().input().is_held(Key::Space));
//! ```

mod keys;

use glam::Vec2;

pub use self::keys::{Button, Key, Switch};
use crate::World;

/// The resource that holds the keyboard and the mouse as they were when this step began.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    current: State,
    /// What the next step will see.
    coming: State,
}

/// Each set has a bit for each [`Switch`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct State {
    held: u128,
    pressed: u128,
    released: u128,
    pointer: Option<Vec2>,
    motion: Vec2,
    wheel: Vec2,
}

impl State {
    const IDLE: Self = Self {
        held: 0,
        pressed: 0,
        released: 0,
        pointer: None,
        motion: Vec2::ZERO,
        wheel: Vec2::ZERO,
    };

    fn forget_changes(&mut self) {
        *self = Self { held: self.held, pointer: self.pointer, ..Self::IDLE };
    }
}

impl Input {
    /// Whether a key or button is down.
    pub fn is_held(&self, switch: impl Into<Switch>) -> bool {
        self.current.held & switch.into().bit() != 0
    }

    /// Whether it went down since the last step, even if it is up again. Key repeat does not count.
    pub fn was_pressed(&self, switch: impl Into<Switch>) -> bool {
        self.current.pressed & switch.into().bit() != 0
    }

    /// Whether it came up since the last step.
    pub fn was_released(&self, switch: impl Into<Switch>) -> bool {
        self.current.released & switch.into().bit() != 0
    }

    /// −1 while only `negative` is held, 1 while only `positive` is, and otherwise 0.
    pub fn axis(&self, negative: impl Into<Switch>, positive: impl Into<Switch>) -> f32 {
        f32::from(self.is_held(positive)) - f32::from(self.is_held(negative))
    }

    /// Where the pointer is, from (0, 0) at the window's top left to (1, 1) at its bottom right.
    /// A drag can take it beyond those; otherwise it is `None` outside the window.
    pub fn pointer(&self) -> Option<Vec2> {
        self.current.pointer
    }

    /// How far the mouse moved since the last step, right and down, in its own counts (about a
    /// pixel each). It does not stop at the edge of the screen.
    pub fn motion(&self) -> Vec2 {
        self.current.motion
    }

    /// How far the wheel turned since the last step, in notches. `y` is positive away from the user.
    pub fn wheel(&self) -> Vec2 {
        self.current.wheel
    }

    /// Puts a key or button down, until it is released.
    pub fn press(&mut self, switch: impl Into<Switch>) {
        let bit = switch.into().bit();
        self.coming.pressed |= bit & !self.coming.held;
        self.coming.held |= bit;
    }

    /// Lets a key or button up.
    pub fn release(&mut self, switch: impl Into<Switch>) {
        self.release_bits(switch.into().bit());
    }

    /// Presses and releases it within one step.
    pub fn tap(&mut self, switch: impl Into<Switch>) {
        let switch = switch.into();
        self.press(switch);
        self.release(switch);
    }

    /// Lets everything up, as a window does when it loses the focus and would miss the releases.
    pub fn release_all(&mut self) {
        self.release_bits(u128::MAX);
    }

    /// Sets the [`pointer`](Self::pointer).
    pub fn point_at(&mut self, pointer: Option<Vec2>) {
        self.coming.pointer = pointer;
    }

    /// Adds to the [`motion`](Self::motion).
    pub fn move_mouse(&mut self, counts: Vec2) {
        self.coming.motion += counts;
    }

    /// Adds to the [`wheel`](Self::wheel).
    pub fn turn_wheel(&mut self, notches: Vec2) {
        self.coming.wheel += notches;
    }

    fn release_bits(&mut self, bits: u128) {
        self.coming.released |= bits & self.coming.held;
        self.coming.held &= !bits;
    }

    /// A continued step runs the game's systems again, and they must not see one press twice.
    pub(crate) fn begin_step(&mut self, is_new_tick: bool) {
        if is_new_tick {
            self.current = self.coming;
            self.coming.forget_changes();
        } else {
            self.current.forget_changes();
        }
    }
}

impl World {
    /// The keyboard and the mouse.
    pub fn input(&self) -> &Input {
        self.resource().unwrap_or(&Input { current: State::IDLE, coming: State::IDLE })
    }

    /// The keyboard and the mouse, to feed for the next step.
    pub fn input_mut(&mut self) -> &mut Input {
        self.resource_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{App, Time};

    fn step(app: &mut App, feed: impl FnOnce(&mut Input)) -> &Input {
        feed(app.world_mut().input_mut());
        app.step_simulation(Time::SECOND);
        app.world().input()
    }

    /// Pressed, held, released.
    fn flags(input: &Input, switch: impl Into<Switch> + Copy) -> [bool; 3] {
        [input.was_pressed(switch), input.is_held(switch), input.was_released(switch)]
    }

    #[test]
    fn a_press_shows_once_however_often_the_key_repeats() {
        let app = &mut App::new();
        assert_eq!(flags(step(app, |input| input.press(Key::W)), Key::W), [true, true, false]);
        assert_eq!(flags(step(app, |input| input.press(Key::W)), Key::W), [false, true, false]);
        assert_eq!(flags(step(app, |input| input.release(Key::W)), Key::W), [false, false, true]);
        assert_eq!(flags(step(app, |input| input.release(Key::W)), Key::W), [false; 3]);
    }

    #[test]
    fn a_tap_between_steps_is_not_lost_nor_seen_again_in_a_continued_step() {
        let app = &mut App::new();
        assert_eq!(flags(step(app, |input| input.tap(Key::E)), Key::E), [true, false, true]);
        app.continue_step(Time::SECOND);
        assert_eq!(flags(app.world().input(), Key::E), [false; 3]);
    }

    #[test]
    fn releasing_all_lets_go_of_keys_and_buttons() {
        let app = &mut App::new();
        step(app, |input| input.press(Key::A));
        assert_eq!(step(app, |input| input.press(Button::Right)).axis(Key::A, Key::D), -1.0);
        let input = step(app, Input::release_all);
        assert_eq!([flags(input, Key::A), flags(input, Button::Right)], [[false, false, true]; 2]);
        assert_eq!(flags(input, Button::Left), [false; 3]);
    }

    #[test]
    fn motion_and_wheel_add_up_for_one_step_and_the_pointer_stays() {
        let app = &mut App::new();
        let input = step(app, |input| {
            input.move_mouse(Vec2::X);
            input.move_mouse(Vec2::ONE);
            input.turn_wheel(Vec2::Y);
            input.point_at(Some(Vec2::ONE));
        });
        assert_eq!((input.motion(), input.wheel()), (Vec2::new(2.0, 1.0), Vec2::Y));
        let input = step(app, |_| {});
        assert_eq!((input.motion(), input.wheel()), (Vec2::ZERO, Vec2::ZERO));
        assert_eq!(input.pointer(), Some(Vec2::ONE));
    }
}
