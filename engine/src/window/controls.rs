//! Pause, full screen, pointer capture and quitting.

use winit::window::{CursorGrabMode, Fullscreen};

/// What a game can ask of its window, once a frame.
#[derive(Debug, Default)]
pub struct Controls {
    pub(super) size: [u32; 2],
    pub(super) should_quit: bool,
    pub(super) has_focus: bool,
    is_paused: bool,
    wanted: Mode,
    applied: Mode,
}

#[derive(Clone, Copy, Debug, Default)]
struct Mode {
    fullscreen: bool,
    captures_pointer: bool,
}

impl Controls {
    /// Closes the window after this frame.
    pub fn quit(&mut self) {
        self.should_quit = true;
    }

    /// The picture's width and height in pixels. Either may be 0 while the window is minimised.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// Whether time stands still.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Stops every clock and all sound, or lets them go on. Paused frames are steps of no length,
    /// so input and the overlay still work.
    pub fn set_paused(&mut self, paused: bool) {
        self.is_paused = paused;
    }

    /// Whether it has been asked to fill the screen.
    pub fn is_fullscreen(&self) -> bool {
        self.wanted.fullscreen
    }

    /// Fills the screen, or goes back to a window.
    pub fn set_fullscreen(&mut self, fullscreen: bool) {
        self.wanted.fullscreen = fullscreen;
    }

    /// Hides the pointer and keeps it in the window while that has the focus, for looking around
    /// by [`motion`](crate::input::Input::motion).
    pub fn capture_pointer(&mut self, capture: bool) {
        self.wanted.captures_pointer = capture;
    }

    pub(super) fn capture_anew(&mut self) {
        self.applied.captures_pointer &= !self.wanted.captures_pointer;
    }

    pub(super) fn apply(&mut self, window: &winit::window::Window) {
        let Mode { fullscreen, captures_pointer } = self.wanted;
        let captures_pointer = captures_pointer && self.has_focus;
        if fullscreen != self.applied.fullscreen {
            window.set_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
        }
        if captures_pointer != self.applied.captures_pointer {
            window.set_cursor_visible(!captures_pointer);
            // Each platform has one of the two ways. With neither, motion is still reported.
            let modes: &[_] = match captures_pointer {
                true => &[CursorGrabMode::Locked, CursorGrabMode::Confined],
                false => &[CursorGrabMode::None],
            };
            _ = modes.iter().any(|&mode| window.set_cursor_grab(mode).is_ok());
        }
        self.applied = Mode { fullscreen, captures_pointer };
    }
}
