//! The panel: a [`Workbench`], drawn with egui.

mod commands;
mod desk;
mod dialogs;
mod inspector;
mod lanes;
mod look;
mod menus;
mod obeying;
mod problems;
mod story;
mod surface;
#[cfg(test)]
mod tests;
mod transport;
mod tree;
mod viewport;

use std::path::PathBuf;
use std::time::Duration;

use cueline_engine::{Diagnostic, World, seconds};
use egui::{CentralPanel, Frame, Panel, TextureId, Ui};

use self::commands::Command;
use self::desk::Desk;
use self::inspector::Inspector;
use self::lanes::Lanes;
use self::tree::Tree;
pub use self::viewport::Picture;
use self::viewport::Viewport;
use crate::Workbench;
use crate::outline::is_effect;

/// The most time that one frame previews, so that a hitch does not skip what was to be watched.
const LONGEST_FRAME: f32 = 0.25;

/// The editor's panel, for any program that has egui. It fills the `Ui` that it is given.
///
/// It draws no 3D itself: after [`ui`](Self::ui), render the [`picture`](Self::picture) that it asks
/// for into a texture, and [hand that over](Self::set_picture_texture).
pub struct Editor {
    desk: Desk,
    tree: Tree,
    viewport: Viewport,
    lanes: Lanes,
    inspector: Inspector,
    /// What was copied last, for a Paste from a menu, which cannot ask the system.
    copied: String,
    /// The file that the parts above last showed.
    scene: PathBuf,
    is_closed: bool,
}

impl Editor {
    /// An editor for `bench`. An effect begins to preview at once.
    pub fn new(mut bench: Workbench) -> Self {
        bench.allow_lag();
        if is_effect(bench.scene()) {
            bench.play();
        }
        Self {
            desk: Desk::new(bench),
            tree: Tree::default(),
            viewport: Viewport::default(),
            lanes: Lanes::default(),
            inspector: Inspector::default(),
            copied: String::new(),
            scene: PathBuf::new(),
            is_closed: false,
        }
    }

    /// What it edits.
    pub fn workbench(&self) -> &Workbench {
        &self.desk.bench
    }

    /// What it edits, for edits of your own.
    pub fn workbench_mut(&mut self) -> &mut Workbench {
        &mut self.desk.bench
    }

    /// Runs and draws one frame.
    pub fn ui(&mut self, ui: &mut Ui) {
        if ui.ctx().current_pass_index() == 0 {
            self.is_closed = false;
            let passed = ui.input(|input| input.unstable_dt).min(LONGEST_FRAME);
            self.desk.keep_running(seconds(passed.into()));
        }
        if self.desk.dialog.is_none()
            && self.desk.bench.conflict().is_none()
            && !self.lanes.is_dragging()
        {
            self.read_keys(ui.ctx());
        }
        if self.scene != self.desk.bench.scene().path() {
            self.scene = self.desk.bench.scene().path().into();
            self.inspector = Inspector::default();
            self.lanes.forget();
        }
        let Self { desk, tree, viewport, lanes, inspector, .. } = self;
        let size = ui.available_size();
        Panel::top("menus").show(ui, |ui| menus::show(ui, desk));
        Panel::bottom("problems").show(ui, |ui| problems::show(ui, desk));
        let side = |panel: Panel, width| panel.resizable(true).default_size(width).min_size(120.0);
        side(Panel::right("inspector"), 320.0).show(ui, |ui| inspector.show(ui, desk));
        let bare = Frame::side_top_panel(ui.style()).inner_margin(0);
        side(Panel::bottom("lanes"), size.y * 0.45).frame(bare).show(ui, |ui| {
            Frame::NONE.inner_margin(4).show(ui, |ui| transport::show(ui, desk));
            lanes.show(ui, desk);
        });
        side(Panel::left("tree"), 230.0).show(ui, |ui| tree.show(ui, desk));
        CentralPanel::no_frame().show(ui, |ui| viewport.show(ui, desk));
        self.show_dialog(ui.ctx());
        for command in std::mem::take(&mut self.desk.commands) {
            self.run(command, ui.ctx());
            ui.ctx().request_repaint();
        }
        // Even a still editor has an autosave and a watch on the disk to see to.
        let is_busy = self.desk.bench.is_playing() || self.desk.bench.lags();
        let rest = if is_busy { 0 } else { 200 };
        ui.ctx().request_repaint_after(Duration::from_millis(rest));
    }

    /// What the viewport wants drawn of the workbench's world. `None` while it has no room.
    pub fn picture(&self) -> Option<Picture> {
        self.viewport.picture(&self.desk.bench)
    }

    /// Sets the texture that the viewport shows.
    pub fn set_picture_texture(&mut self, texture: TextureId) {
        self.viewport.texture = Some(texture);
    }

    /// Has `draw` make one thumbnail of a shot, if the lanes want any; call it once a frame. It gets
    /// the world at that shot, a size in pixels, and a texture of its own to use again, if there is one.
    pub fn draw_thumbnail(
        &mut self,
        draw: impl FnOnce(&World, [u32; 2], Option<TextureId>) -> Result<TextureId, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let is_still = !self.viewport.is_busy() && !self.desk.bench.lags();
        if is_still { self.lanes.thumbnails.draw_next(&mut self.desk.bench, draw) } else { Ok(()) }
    }

    /// Closes it in the next frame, or if there is unsaved work, asks the user first.
    pub fn ask_to_close(&mut self) {
        self.desk.commands.push(Command::Close);
    }

    /// Keeps unsaved work when the program is ending and cannot [ask](Self::ask_to_close).
    ///
    /// It saves if the autosave is on. If that is off, or the save fails, each edited file is
    /// written beside its own as `NAME.unsaved`. It returns a warning for each such copy, and an
    /// error for each that could not be written.
    pub fn rescue(&mut self) -> Vec<Diagnostic> {
        self.inspector.finish_typing(&mut self.desk);
        self.desk.bench.rescue()
    }

    /// Whether the last frame closed it. Stop showing it then.
    pub fn is_closed(&self) -> bool {
        self.is_closed
    }

    #[cfg(feature = "window")]
    pub(crate) fn is_asking_to_close(&self) -> bool {
        matches!(self.desk.dialog, Some(dialogs::Dialog::Close))
    }

    /// Shows a fault in the status bar.
    #[cfg(feature = "window")]
    pub(crate) fn notify(&mut self, fault: cueline_engine::Diagnostic) {
        self.desk.notice = Some(fault);
    }

    fn close(&mut self) {
        self.desk.bench.scrub(self.desk.bench.playhead());
        self.desk.bench.remove_copies(|_| true);
        self.is_closed = true;
    }
}
