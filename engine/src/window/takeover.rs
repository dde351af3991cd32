//! How the editor borrows a game's window.

use winit::event::WindowEvent;
use winit::window::Window;

use super::Controls;
use crate::render::Renderer;
use crate::{Diagnostic, Time};

/// A tool, such as the editor, that can take the window over. While it is open the game stands
/// still, is silent and gets no input. It is dropped when the window goes, even if the system ends
/// the process and `Window::run` never returns.
#[doc(hidden)]
pub trait Takeover {
    /// Sees each event first, open or not. True keeps the event from the game, and keeps a request
    /// to close the window from being obeyed.
    fn on_event(&mut self, window: &Window, event: &WindowEvent) -> bool;

    /// Whether it has the window.
    fn is_open(&self) -> bool;

    /// Does the work of a frame while it is open, even if the window is minimised.
    fn update(&mut self, window: &Window, passed: Time, controls: &mut Controls);

    /// Draws into `target`, which is `size` pixels wide and high. After a lost device, `renderer`
    /// is a new one.
    fn draw(
        &mut self,
        renderer: &mut Renderer,
        target: &wgpu::TextureView,
        size: [u32; 2],
    ) -> Result<(), Diagnostic>;
}
