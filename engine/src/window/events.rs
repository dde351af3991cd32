//! Turns winit's events into input.

use glam::{UVec2, Vec2};
use winit::dpi::PhysicalPosition;
use winit::event::{ElementState, MouseButton, MouseScrollDelta, TouchPhase, WindowEvent};
use winit::keyboard::PhysicalKey;

use crate::input::{Button, Input, Key, Switch};

/// A touchpad scrolls in pixels, of which this many count as a notch.
const NOTCH: f32 = 40.0;

/// Passes on what `event` says of the keyboard, the mouse or a finger, in a window of `size` pixels.
pub(super) fn feed(input: &mut Input, event: &WindowEvent, size: [u32; 2]) {
    let share = |pixel: &PhysicalPosition<f64>| {
        Vec2::new(pixel.x as f32, pixel.y as f32) / UVec2::from(size).max(UVec2::ONE).as_vec2()
    };
    match event {
        // Synthetic presses are of keys that were already down when the focus came, as Alt-Tab's are.
        WindowEvent::KeyboardInput { event, is_synthetic: false, .. } if !event.repeat => {
            if let PhysicalKey::Code(code) = event.physical_key {
                set(input, Key::from_code(code), event.state);
            }
        }
        WindowEvent::MouseInput { state, button, .. } => set(input, known(*button), *state),
        WindowEvent::CursorMoved { position, .. } => input.point_at(Some(share(position))),
        // A finger is a mouse whose left button is down.
        WindowEvent::Touch(touch) => {
            input.point_at(Some(share(&touch.location)));
            match touch.phase {
                TouchPhase::Started => input.press(Button::Left),
                TouchPhase::Ended | TouchPhase::Cancelled => input.release(Button::Left),
                TouchPhase::Moved => {}
            }
        }
        WindowEvent::CursorLeft { .. } => input.point_at(None),
        WindowEvent::MouseWheel { delta, .. } => input.turn_wheel(match *delta {
            MouseScrollDelta::LineDelta(x, y) => Vec2::new(x, y),
            MouseScrollDelta::PixelDelta(by) => Vec2::new(by.x as f32, by.y as f32) / NOTCH,
        }),
        WindowEvent::Focused(false) => input.release_all(),
        _ => {}
    }
}

fn set(input: &mut Input, switch: Option<impl Into<Switch>>, state: ElementState) {
    match (switch, state) {
        (Some(switch), ElementState::Pressed) => input.press(switch),
        (Some(switch), ElementState::Released) => input.release(switch),
        (None, _) => {}
    }
}

fn known(button: MouseButton) -> Option<Button> {
    match button {
        MouseButton::Left => Some(Button::Left),
        MouseButton::Right => Some(Button::Right),
        MouseButton::Middle => Some(Button::Middle),
        MouseButton::Back => Some(Button::Back),
        MouseButton::Forward => Some(Button::Forward),
        MouseButton::Other(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{App, Time};

    #[test]
    fn losing_the_focus_lets_go_of_a_held_key() {
        let mut app = App::new();
        app.world_mut().input_mut().press(Key::W);
        feed(app.world_mut().input_mut(), &WindowEvent::Focused(false), [640, 360]);
        app.step_simulation(Time::SECOND);
        assert!(!app.world().input().is_held(Key::W));
    }
}
