//! A window on a desktop, where a program may wait.

use winit::dpi::LogicalSize;
use winit::window::WindowAttributes;

use super::running::Running;
use super::{Controls, Settings, Window, macos};
use crate::render::Gpu;
use crate::{App, Diagnostic, World};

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
        pollster::block_on(Gpu::adapter(&instance, None))?;
        Ok(Self::on(event_loop, Graphics { instance }, title))
    }

    /// Opens the window, and runs until it is closed or told to [`quit`](Controls::quit).
    ///
    /// A frame steps `app` by the time that has passed, calls `each_frame`, plays sound and draws.
    /// Frames go on while the window is minimised. What is amiss with sound or drawing is added to
    /// the world's diagnostics; an error is returned only when drawing keeps failing.
    pub fn run(
        self,
        app: &mut App,
        each_frame: impl FnMut(&mut World, &mut Controls),
    ) -> Result<(), Diagnostic> {
        let mut outcome = Ok(());
        let on_fault = |fault| outcome = Err(fault);
        let ended = self.event_loop.run_app(&mut Running::new(
            self.settings,
            self.graphics,
            app,
            each_frame,
            on_fault,
        ));
        outcome?;
        ended.map_err(|fault| Diagnostic::error(format!("the display failed: {fault}")))
    }
}

pub(super) struct Graphics {
    pub instance: wgpu::Instance,
}

impl Graphics {
    pub fn gpu_for(&self, surface: &wgpu::Surface<'_>) -> Result<Gpu, Diagnostic> {
        pollster::block_on(Gpu::open(&self.instance, Some(surface)))
    }
}

pub(super) fn attributes(settings: &Settings) -> WindowAttributes {
    WindowAttributes::default()
        .with_title(settings.title.replace('\0', ""))
        .with_inner_size(LogicalSize::<u32>::from(settings.size))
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
