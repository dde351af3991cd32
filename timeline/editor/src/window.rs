//! The editor in the engine's window.

mod canvas;

use std::io::Write;
use std::sync::Arc;

use cueline_engine::audio::Speaker;
use cueline_engine::input::Key;
use cueline_engine::render::Renderer;
use cueline_engine::window::winit::event::{ElementState, KeyEvent, WindowEvent};
use cueline_engine::window::winit::keyboard::PhysicalKey;
use cueline_engine::window::winit::window::Window;
use cueline_engine::window::{Controls, Takeover};
use cueline_engine::{Diagnostic, Time};
use egui::{Context, Modal, Theme, Ui, ViewportId};
use egui_system_font_provider::SystemFontProvider;
use egui_wgpu::wgpu;

use self::canvas::Canvas;
use crate::{Editor, Workbench};

type Opener = Box<dyn FnMut() -> Result<Workbench, Diagnostic>>;

/// An [`Editor`] that takes over the engine's window. Give it to the window's settings.
pub struct EditorWindow {
    editor: Option<Editor>,
    /// With none, closing the editor closes the window.
    opener: Option<(Key, Opener)>,
    /// Why it did not open.
    failure: Option<Diagnostic>,
    is_open: bool,
    is_quitting: bool,
    ctx: Context,
    input: Option<egui_winit::State>,
    canvas: Canvas,
    /// There is one while a preview runs. It holds `None` if there is no sound device.
    speaker: Option<Option<Speaker>>,
}

impl EditorWindow {
    /// An editor that has the window to itself.
    pub fn new(bench: Workbench) -> Self {
        Self::with(Some(Editor::new(bench)), None)
    }

    /// An editor that `key` opens over a game, and closes again. `open` is called when it is first
    /// needed, and again after work was discarded.
    pub fn on_key(key: Key, open: impl FnMut() -> Result<Workbench, Diagnostic> + 'static) -> Self {
        Self::with(None, Some((key, Box::new(open))))
    }

    fn with(editor: Option<Editor>, opener: Option<(Key, Opener)>) -> Self {
        let ctx = Context::default();
        ctx.set_theme(Theme::Dark);
        // Names and dialogue can be in any script.
        ctx.add_font_provider(Arc::new(SystemFontProvider::new()));
        Self {
            is_open: editor.is_some(),
            editor,
            opener,
            failure: None,
            is_quitting: false,
            ctx,
            input: None,
            canvas: Canvas::default(),
            speaker: None,
        }
    }

    fn toggle(&mut self) {
        match (&mut self.editor, &mut self.opener) {
            (Some(editor), _) if self.is_open => return editor.ask_to_close(),
            (None, Some((_, open))) if !self.is_open => match open() {
                Ok(bench) => (self.editor, self.failure) = (Some(Editor::new(bench)), None),
                Err(fault) => self.failure = Some(fault),
            },
            _ => {}
        }
        self.is_open = !self.is_open;
    }

    fn is_toggle(&self, event: &WindowEvent) -> bool {
        let WindowEvent::KeyboardInput { event, is_synthetic: false, .. } = event else {
            return false;
        };
        let KeyEvent {
            physical_key: PhysicalKey::Code(code),
            state: ElementState::Pressed,
            repeat: false,
            ..
        } = *event
        else {
            return false;
        };
        self.opener.as_ref().is_some_and(|(key, _)| Key::from_code(code) == Some(*key))
    }

    fn sound(&mut self, passed: Time) {
        let Some(editor) = self.editor.as_mut().filter(|it| it.workbench().is_playing()) else {
            return self.speaker = None;
        };
        let open = || Speaker::open().map_err(|warning| editor.notify(warning)).ok();
        if let Some(speaker) = self.speaker.get_or_insert_with(open) {
            speaker.update(editor.workbench().world());
            speaker.keep_time(editor.workbench_mut().stage.world_mut(), passed);
            speaker.take_diagnostics().into_iter().for_each(|warning| editor.notify(warning));
        }
    }
}

/// The window can go with no close request: by Quit in the Dock, a logout or a lost display.
impl Drop for EditorWindow {
    fn drop(&mut self) {
        let Some(editor) = &mut self.editor else { return };
        // A panic may have cut an edit short, and that must not replace a good file.
        if std::thread::panicking() {
            editor.workbench_mut().set_autosaving(false);
        }
        for notice in editor.rescue() {
            _ = writeln!(std::io::stderr(), "{notice}");
        }
    }
}

impl Takeover for EditorWindow {
    fn on_event(&mut self, window: &Window, event: &WindowEvent) -> bool {
        if self.is_toggle(event) {
            self.toggle();
            return true;
        }
        // Else it would open with a key held that was let go while the game had the window.
        let is_lasting =
            matches!(event, WindowEvent::ModifiersChanged(_) | WindowEvent::Focused(_));
        if self.is_open || is_lasting {
            _ = input_of(&mut self.input, &self.ctx, window).on_window_event(window, event);
        }
        match (event, self.editor.as_mut().filter(|_| self.is_open)) {
            (WindowEvent::CloseRequested, Some(editor)) => {
                editor.ask_to_close();
                self.is_quitting = true;
                true
            }
            (WindowEvent::CloseRequested, None) => false,
            _ => self.is_open,
        }
    }

    fn is_open(&self) -> bool {
        self.is_open
    }

    fn update(&mut self, window: &Window, passed: Time, controls: &mut Controls) {
        let input = input_of(&mut self.input, &self.ctx, window);
        let mut is_closed = false;
        let output = self.ctx.run_ui(input.take_egui_input(window), |ui| {
            is_closed = match (&mut self.editor, &self.failure) {
                (Some(editor), _) => {
                    editor.ui(ui);
                    editor.is_closed()
                }
                (None, failure) => failure.as_ref().is_none_or(|fault| is_dismissed(ui, fault)),
            };
        });
        input.handle_platform_output(window, output.platform_output);
        let meshes = self.ctx.tessellate(output.shapes, output.pixels_per_point);
        self.canvas.take(meshes, output.textures_delta, output.pixels_per_point);
        self.sound(passed);
        if is_closed {
            self.is_open = false;
            self.editor.take_if(|editor| editor.workbench().has_unsaved_work());
            if self.is_quitting || self.opener.is_none() {
                controls.quit();
            }
        }
        self.is_quitting &= self.editor.as_ref().is_some_and(Editor::is_asking_to_close);
    }

    fn draw(
        &mut self,
        renderer: &mut Renderer,
        target: &wgpu::TextureView,
        size: [u32; 2],
    ) -> Result<(), Diagnostic> {
        self.canvas.draw(renderer, &self.ctx, self.editor.as_mut(), target, size)
    }
}

fn input_of<'a>(
    input: &'a mut Option<egui_winit::State>,
    ctx: &Context,
    window: &Window,
) -> &'a mut egui_winit::State {
    let scale = Some(window.scale_factor() as f32);
    input.get_or_insert_with(|| {
        egui_winit::State::new(ctx.clone(), ViewportId::ROOT, window, scale, None, None)
    })
}

fn is_dismissed(ui: &Ui, fault: &Diagnostic) -> bool {
    let modal = Modal::new(egui::Id::unique("failure")).show(ui.ctx(), |ui| {
        ui.heading("The editor cannot open");
        ui.monospace(fault.to_string());
        ui.button("Back to the game").clicked()
    });
    modal.inner || modal.should_close()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Setup;

    #[test]
    fn edits_are_saved_when_the_window_goes_with_no_close_request() {
        for is_embedded in [false, true] {
            let folder = tempfile::tempdir().unwrap();
            let scene = folder.path().join("a.scene.json");
            let open = move || {
                let mut bench = Workbench::open(&scene, Setup::new())?;
                bench.add_track("signal").map(|_| bench)
            };
            if is_embedded {
                EditorWindow::on_key(Key::F2, open).toggle();
            } else {
                drop(EditorWindow::new(open().unwrap()));
            }
            let saved = std::fs::read_to_string(folder.path().join("a.timeline.json")).unwrap();
            assert!(saved.contains("signal"));
        }
    }
}
