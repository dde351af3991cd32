//! Runs an [`App`](crate::App) in real time, in a window.
//!
//! ```no_run
//! use cueline_engine::{App, input::Key, window::Window};
//!
//! let mut app = App::new();
//! app.world_mut().spawn_scene("ruin.scene.json")?;
//! Window::new("Ruin")?.run(&mut app, |world, controls| {
//!     if world.input().was_pressed(Key::Escape) {
//!         controls.quit();
//!     }
//! })?;
//! # Ok::<(), cueline_engine::Diagnostic>(())
//! ```

mod controls;
mod events;
#[cfg_attr(target_family = "wasm", path = "window/browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "window/desktop.rs")]
mod host;
mod macos;
mod pacing;
mod running;
mod screen;
mod takeover;

#[doc(hidden)]
pub use winit;
use winit::event_loop::EventLoop;

pub use self::controls::Controls;
use self::host::Graphics;
pub use self::takeover::Takeover;
use crate::Time;

/// A window that is ready to open. A process can make only one, on its main thread.
///
/// In a browser it is the page's `<canvas>`. There `new` and `run` are `async`, and `run` takes the
/// app by value.
pub struct Window {
    event_loop: EventLoop<()>,
    graphics: Graphics,
    settings: Settings,
}

struct Settings {
    title: String,
    size: [u32; 2],
    longest_step: Time,
    takeover: Option<Box<dyn Takeover>>,
}

impl Window {
    fn on(event_loop: EventLoop<()>, graphics: Graphics, title: &str) -> Self {
        let longest_step = Time::SECOND.divided(10.0);
        let settings =
            Settings { title: title.to_owned(), size: [1280, 720], longest_step, takeover: None };
        Self { event_loop, graphics, settings }
    }

    /// Sets the size at which it opens, in points, which high DPI multiplies. 1280x720 by default.
    #[must_use]
    pub fn with_size(mut self, size: [u32; 2]) -> Self {
        self.settings.size = size.map(|side| side.clamp(1, 16_384));
        self
    }

    /// Sets the most time that one frame steps: a tenth of a second by default. When a frame takes
    /// longer, the game slows down instead of jumping, and sound skips back to stay with it.
    #[must_use]
    pub fn with_longest_step(mut self, step: Time) -> Self {
        self.settings.longest_step = step.max(Time::FLICK);
        self
    }

    /// Lets the editor's `EditorWindow` have the window whenever it is open.
    #[must_use]
    pub fn with_takeover(mut self, tool: impl Takeover + 'static) -> Self {
        self.settings.takeover = Some(Box::new(tool));
        self
    }
}
