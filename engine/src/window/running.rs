//! What each frame does: step, sound and draw.

use std::sync::Arc;

use glam::Vec2;
use web_time::Instant;
use winit::application::ApplicationHandler;
use winit::event::{DeviceEvent, DeviceId, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::{Window, WindowId};

use super::host::{self, Graphics};
use super::macos::Shortcuts;
use super::pacing::Pacing;
use super::screen::Screen;
use super::{Controls, Settings, events};
use crate::audio::Speaker;
use crate::{App, Diagnostic, Time, World, seconds};

/// How often a frame that fails to draw is tried again, each time on a new surface and device.
const RETRIES: u32 = 4;
const IN_BROWSER: bool = cfg!(target_family = "wasm");

type EachFrame<'a> = Box<dyn FnMut(&mut World, &mut Controls) + 'a>;

/// The real-time loop.
pub(super) struct Running<'a> {
    settings: Settings,
    graphics: Graphics,
    app: &'a mut App,
    each_frame: EachFrame<'a>,
    controls: Controls,
    speaker: Option<Speaker>,
    screen: Option<Screen>,
    window: Option<Arc<Window>>,
    is_occluded: bool,
    pacing: Pacing,
    shortcuts: Shortcuts,
    failures: u32,
    on_fault: Option<Box<dyn FnOnce(Diagnostic) + 'a>>,
}

impl<'a> Running<'a> {
    pub fn new(
        settings: Settings,
        graphics: Graphics,
        app: &'a mut App,
        each_frame: impl FnMut(&mut World, &mut Controls) + 'a,
        on_fault: impl FnOnce(Diagnostic) + 'a,
    ) -> Self {
        let speaker = Speaker::open().map_err(|why| app.world_mut().diagnostics_mut().report(why));
        Self {
            speaker: speaker.ok(),
            settings,
            graphics,
            app,
            each_frame: Box::new(each_frame),
            controls: Controls::default(),
            screen: None,
            window: None,
            is_occluded: false,
            pacing: Pacing::default(),
            shortcuts: Shortcuts::default(),
            failures: 0,
            on_fault: Some(Box::new(on_fault)),
        }
    }

    /// Only a redraw may be drawn: at any other time, presenting can block.
    fn frame(&mut self, event_loop: &ActiveEventLoop, is_redraw: bool) {
        let Some(window) = self.window.clone().filter(|_| !event_loop.exiting()) else { return };
        let passed = self.pacing.start(Instant::now()).as_secs_f64();
        match self.settings.takeover.as_mut().filter(|tool| tool.is_open()) {
            Some(tool) => {
                self.app.world_mut().input_mut().release_all();
                self.controls.capture_pointer(false);
                tool.update(&window, seconds(passed), &mut self.controls);
            }
            None => self.step_game(seconds(passed)),
        }
        if self.controls.should_quit {
            return event_loop.exit();
        }
        if let Some(speaker) = &mut self.speaker {
            speaker.update(self.app.world());
            for warning in speaker.take_diagnostics() {
                self.app.world_mut().diagnostics_mut().report(warning);
            }
        }
        self.controls.apply(&window);
        if self.is_occluded || self.controls.size.contains(&0) {
            return;
        }
        if is_redraw {
            match self.draw(window.clone()) {
                Ok(()) => self.failures = 0,
                Err(_) if !IN_BROWSER && self.failures < RETRIES => self.failures += 1,
                Err(fault) => return self.fail(event_loop, fault),
            }
            let rest = self.pacing.end_drawn(Instant::now());
            if !IN_BROWSER {
                std::thread::sleep(rest);
            }
        }
        window.request_redraw();
    }

    fn step_game(&mut self, passed: Time) {
        let is_paused = self.controls.is_paused() || IN_BROWSER && self.is_occluded;
        let longest = if is_paused { Time::ZERO } else { self.settings.longest_step };
        // Even the first frame moves a little, since nothing starts in a step of no length.
        let step = passed.max(Time::FLICK).min(longest);
        if let Some(speaker) = &mut self.speaker {
            speaker.keep_time(self.app.world_mut(), step);
        }
        self.app.world_mut().set_picture_size(self.controls.size);
        self.app.step_simulation(step);
        (self.each_frame)(self.app.world_mut(), &mut self.controls);
    }

    /// A screen that fails is dropped, which mends a lost surface and a lost device alike.
    fn draw(&mut self, window: Arc<Window>) -> Result<(), Diagnostic> {
        let mut screen =
            self.screen.take().map_or_else(|| Screen::open(&self.graphics, window), Ok)?;
        let tool = self.settings.takeover.as_mut().filter(|tool| tool.is_open());
        let world = self.app.world_mut();
        screen.show(self.controls.size, |renderer, target, size| {
            match tool {
                Some(tool) => tool.draw(renderer, target, size)?,
                None => renderer.draw(world, target, size)?,
            }
            renderer.take_warnings().into_iter().for_each(|it| world.diagnostics_mut().report(it));
            Ok(())
        })?;
        self.screen = Some(screen);
        Ok(())
    }

    fn fail(&mut self, event_loop: &ActiveEventLoop, fault: Diagnostic) {
        if let Some(report) = self.on_fault.take() {
            report(fault);
        }
        event_loop.exit();
    }
}

impl ApplicationHandler for Running<'_> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.window.is_some() {
            return;
        }
        match event_loop.create_window(host::attributes(&self.settings)) {
            Ok(window) => {
                self.controls.size = window.inner_size().into();
                let window = self.window.insert(Arc::new(window)).clone();
                // Opened before the clock starts, as it is slow. The first frame meets any fault again.
                self.screen = Screen::open(&self.graphics, window).ok();
            }
            Err(fault) => {
                let fault = Diagnostic::error(format!("the window cannot open: {fault}"));
                self.fail(event_loop, fault);
            }
        }
    }

    fn suspended(&mut self, _: &ActiveEventLoop) {
        self.screen = None;
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let Some(event) = self.shortcuts.translate(event_loop, event) else { return };
        let tool = self.settings.takeover.as_mut().zip(self.window.as_ref());
        let is_kept = tool.is_some_and(|(tool, window)| tool.on_event(window, &event));
        if !is_kept {
            events::feed(self.app.world_mut().input_mut(), &event, self.controls.size);
        }
        match event {
            WindowEvent::CloseRequested if is_kept => {}
            WindowEvent::CloseRequested | WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::Resized(size) => self.controls.size = size.into(),
            WindowEvent::Focused(has_focus) => self.controls.has_focus = has_focus,
            WindowEvent::Occluded(is_occluded) => self.is_occluded = is_occluded,
            // A browser takes the pointer back on Escape, and gives it again only on a click.
            WindowEvent::MouseInput { .. } if IN_BROWSER => self.controls.capture_anew(),
            WindowEvent::RedrawRequested => self.frame(event_loop, true),
            _ => {}
        }
    }

    fn device_event(&mut self, _: &ActiveEventLoop, _: DeviceId, event: DeviceEvent) {
        let is_taken_over = self.settings.takeover.as_ref().is_some_and(|tool| tool.is_open());
        let is_for_game = self.controls.has_focus && !is_taken_over;
        if let (DeviceEvent::MouseMotion { delta: (x, y) }, true) = (event, is_for_game) {
            self.app.world_mut().input_mut().move_mouse(Vec2::new(x as f32, y as f32));
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if self.pacing.is_overdue(Instant::now()) {
            self.frame(event_loop, false);
        }
        let deadline = self.pacing.deadline();
        event_loop.set_control_flow(deadline.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
    }

    // A surface has to go while its display is still open. A tool gets no later chance to save.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.app.world_mut().input_mut().release_all();
        (self.settings.takeover, self.screen, self.window) = (None, None, None);
    }
}
