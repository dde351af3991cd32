//! What every part of the panel works on.

use cueline_engine::scene::View;
use cueline_engine::{Diagnostic, Time};

use super::commands::Command;
use super::dialogs::Dialog;
use crate::Workbench;
use crate::workbench::Mode;

pub struct Desk {
    pub bench: Workbench,
    /// Why the last thing that was tried did not work.
    pub notice: Option<Diagnostic>,
    /// What the viewport shows.
    pub view: Option<View>,
    /// These run at the end of the frame.
    pub commands: Vec<Command>,
    pub dialog: Option<Dialog>,
    pub mode: Mode,
}

impl Desk {
    pub fn new(bench: Workbench) -> Self {
        let (view, commands, dialog, mode) = Default::default();
        Self { notice: bench.find_rescued(), bench, view, commands, dialog, mode }
    }

    /// Does something for the user, and tells them if it fails.
    pub fn attempt<T>(
        &mut self,
        work: impl FnOnce(&mut Workbench) -> Result<T, Diagnostic>,
    ) -> Option<T> {
        self.notice = None;
        work(&mut self.bench).map_err(|fault| self.notice = Some(fault)).ok()
    }

    pub fn keep_running(&mut self, passed: Time) {
        if let Err(fault) = self.bench.advance(passed) {
            self.notice = Some(fault);
        }
    }
}
