//! Runs an [`App`] in real time, in a window.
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
mod macos;
mod pacing;
mod running;
mod screen;
mod takeover;

#[doc(hidden)]
pub use winit;
use winit::event_loop::EventLoop;

pub use self::controls::Controls;
use self::running::Running;
pub use self::takeover::Takeover;
use crate::render::Gpu;
use crate::{App, Diagnostic, Time, World};

/// A window that is ready to open. A process can make only one, on its main thread.
pub struct Window {
    event_loop: EventLoop<()>,
    instance: wgpu::Instance,
    settings: Settings,
}

struct Settings {
    title: String,
    size: [u32; 2],
    longest_step: Time,
    takeover: Option<Box<dyn Takeover>>,
}

impl Window {
    /// Fails if there is no display or no GPU, so that the caller can go on without a window.
    pub fn new(title: &str) -> Result<Self, Diagnostic> {
        #[cfg(target_os = "linux")]
        check_display()?;
        let event_loop = macos::event_loop_builder().build().map_err(|fault| {
            // winit's message starts with a place in its own source.
            let fault = fault.to_string();
            let cause = fault.rsplit(": ").next().unwrap_or_default();
            Diagnostic::error(format!("there is no display to open a window on: {cause}"))
        })?;
        let display = Box::new(event_loop.owned_display_handle());
        let wanted = wgpu::InstanceDescriptor::new_with_display_handle_from_env(display);
        let instance = wgpu::Instance::new(wanted);
        Gpu::adapter(&instance, None)?;
        let longest_step = Time::SECOND.divided(10.0);
        let settings =
            Settings { title: title.to_owned(), size: [1280, 720], longest_step, takeover: None };
        Ok(Self { event_loop, instance, settings })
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

    /// Opens the window, and runs until it is closed or told to [`quit`](Controls::quit).
    ///
    /// A frame steps `app` by the time that has passed, calls `each_frame`, plays sound and draws.
    /// Frames go on while the window is minimised. What is amiss with sound or drawing is added to
    /// the world's diagnostics; an error is returned only when drawing keeps failing.
    pub fn run(
        self,
        app: &mut App,
        mut each_frame: impl FnMut(&mut World, &mut Controls),
    ) -> Result<(), Diagnostic> {
        let mut running = Running::new(self.settings, self.instance, app, &mut each_frame);
        let ended = self.event_loop.run_app(&mut running);
        running.finish()?;
        ended.map_err(|fault| Diagnostic::error(format!("the display failed: {fault}")))
    }
}

/// winit panics when it cannot load the keyboard's libraries, so they are tried first.
#[cfg(target_os = "linux")]
fn check_display() -> Result<(), Diagnostic> {
    let is_set = |name| std::env::var_os(name).is_some_and(|value| !value.is_empty());
    let is_wayland = is_set("WAYLAND_DISPLAY") || is_set("WAYLAND_SOCKET");
    if !is_wayland && !is_set("DISPLAY") {
        return Err(Diagnostic::error(
            "there is no display to open a window on: neither DISPLAY nor WAYLAND_DISPLAY is set",
        ));
    }
    let missing = if xkbcommon_dl::xkbcommon_option().is_none() {
        "libxkbcommon"
    } else if !is_wayland && xkbcommon_dl::x11::xkbcommon_x11_option().is_none() {
        "libxkbcommon-x11"
    } else {
        return Ok(());
    };
    let message = format!("a window needs the library `{missing}`, which is not installed");
    Err(Diagnostic::error(message))
}
