//! Cmd+Q and Cmd+H. The Quit in winit's default menu ends the process with no close request, and
//! cannot be refused. So there is no menu, and its keys are read here.

use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopBuilder};
use winit::keyboard::{Key, KeyCode, ModifiersState, PhysicalKey};
#[cfg(target_os = "macos")]
use winit::platform::macos::{ActiveEventLoopExtMacOS, EventLoopBuilderExtMacOS};

pub(super) fn event_loop_builder() -> EventLoopBuilder<()> {
    #[cfg_attr(not(target_os = "macos"), expect(unused_mut))]
    let mut builder = EventLoop::builder();
    #[cfg(target_os = "macos")]
    builder.with_default_menu(false);
    builder
}

#[derive(Debug, PartialEq)]
enum Shortcut {
    Quit,
    Hide,
}

#[derive(Default)]
pub(super) struct Shortcuts {
    held: ModifiersState,
}

impl Shortcuts {
    /// The event that `event` stands for: Cmd+Q is a request to close. `None` if it is used up.
    #[cfg_attr(not(target_os = "macos"), expect(unused_variables))]
    pub fn translate(
        &mut self,
        event_loop: &ActiveEventLoop,
        event: WindowEvent,
    ) -> Option<WindowEvent> {
        let shortcut = match &event {
            WindowEvent::ModifiersChanged(modifiers) => {
                self.held = modifiers.state();
                None
            }
            WindowEvent::KeyboardInput { event, is_synthetic: false, .. }
                if cfg!(target_os = "macos") && event.state.is_pressed() =>
            {
                self.shortcut(&event.logical_key, event.physical_key)
            }
            _ => None,
        };
        match shortcut {
            Some(Shortcut::Quit) => Some(WindowEvent::CloseRequested),
            Some(Shortcut::Hide) => {
                #[cfg(target_os = "macos")]
                event_loop.hide_application();
                None
            }
            None => Some(event),
        }
    }

    /// It goes by the letter, or by the key's place in a layout that has no Latin letters.
    fn shortcut(&self, letter: &Key, place: PhysicalKey) -> Option<Shortcut> {
        let letter = letter.to_text().filter(|_| self.held == ModifiersState::SUPER)?;
        let is = |latin, code: KeyCode| match letter.is_ascii() {
            true => letter.eq_ignore_ascii_case(latin),
            false => place == code,
        };
        let quit = is("q", KeyCode::KeyQ).then_some(Shortcut::Quit);
        quit.or(is("h", KeyCode::KeyH).then_some(Shortcut::Hide))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn command_q_quits_in_any_layout_and_q_alone_does_not() {
        let press = |held, letter: &str, place: KeyCode| {
            Shortcuts { held }.shortcut(&Key::Character(letter.into()), place.into())
        };
        let command = ModifiersState::SUPER;
        for (letter, place) in [("q", KeyCode::KeyQ), ("q", KeyCode::KeyA), ("й", KeyCode::KeyQ)] {
            assert_eq!(press(command, letter, place), Some(Shortcut::Quit));
        }
        assert_eq!(press(command, "h", KeyCode::KeyH), Some(Shortcut::Hide));
        assert_eq!(press(command, "a", KeyCode::KeyQ), None);
        assert_eq!(press(ModifiersState::empty(), "q", KeyCode::KeyQ), None);
    }
}
