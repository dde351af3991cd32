//! Reading the keys, and doing what commands ask.

use cueline_engine::Time;
use egui::{Context, Event};

use super::Editor;
use super::commands::{Command, KEYS};
use super::desk::Desk;
use super::dialogs::{Dialog, Naming};
use crate::Workbench;
use crate::library::stem;

impl Editor {
    pub(super) fn read_keys(&mut self, ctx: &Context) {
        let is_typing = ctx.egui_wants_keyboard_input();
        ctx.input_mut(|input| {
            for &(command, held, key) in KEYS {
                if !is_typing || matches!(command, Command::Save | Command::Close) {
                    let presses = input.count_and_consume_key(held, key);
                    self.desk.commands.extend(std::iter::repeat_n(command, presses));
                }
            }
            // A real window sends these in place of the keys.
            for event in input.events.iter().filter(|_| !is_typing) {
                self.desk.commands.push(match event {
                    Event::Cut => Command::Cut,
                    Event::Copy => Command::Copy,
                    Event::Paste(text) => {
                        self.copied.clone_from(text);
                        Command::Paste
                    }
                    _ => continue,
                });
            }
        });
    }

    pub(super) fn run(&mut self, command: Command, ctx: &Context) {
        self.inspector.finish_typing(&mut self.desk);
        let desk = &mut self.desk;
        let Desk { bench, dialog, .. } = desk;
        let naming = |purpose, name| Some(Dialog::Name(purpose, name));
        match command {
            Command::Open => *dialog = Some(Dialog::Open(String::new())),
            Command::SaveAs => *dialog = naming(Naming::Scene, stem(bench.scene().path())),
            Command::SaveTimelineAs => {
                *dialog = bench.timeline().and_then(|it| naming(Naming::Timeline, stem(it.path())));
            }
            Command::RenameFile => *dialog = Some(Dialog::RenameFile(String::new())),
            Command::Group => {
                let tracks = bench.selected_tracks().into_iter().chain(bench.selection.track);
                *dialog = naming(Naming::Group(tracks.collect()), String::new());
            }
            Command::Record => bench.is_recording ^= true,
            Command::KeyShot => self.viewport.key_shot(desk),
            Command::Pilot => self.viewport.toggle_pilot(),
            Command::Guides => self.viewport.shows_guides ^= true,
            Command::Profile => self.viewport.shows_profile ^= true,
            Command::Roles => self.viewport.shows_roles ^= true,
            Command::Fit => _ = desk.attempt(Workbench::fit_selected),
            Command::Nest => _ = desk.attempt(Workbench::nest_selected),
            Command::Edit(mode) => desk.mode = mode,
            Command::LastCut | Command::NextCut => bench.go_to_cut(command == Command::NextCut),
            Command::LoopFrom | Command::LoopTo => {
                bench.loop_at_playhead(command == Command::LoopFrom)
            }
            Command::NoLoop => bench.loop_range = None,
            Command::Save => _ = desk.attempt(Workbench::save),
            Command::Close if bench.has_unsaved_work() => *dialog = Some(Dialog::Close),
            Command::Close => self.close(),
            Command::Undo => _ = desk.attempt(|bench| Ok(bench.undo())),
            Command::Redo => _ = desk.attempt(|bench| Ok(bench.redo())),
            Command::Cut | Command::Copy => {
                let Some(text) = bench.copy() else { return };
                ctx.copy_text(text.clone());
                self.copied = text;
                if command == Command::Cut {
                    desk.attempt(Workbench::remove_selected);
                }
            }
            Command::Paste => _ = desk.attempt(|bench| bench.paste(&self.copied)),
            Command::Duplicate => _ = desk.attempt(Workbench::duplicate),
            Command::Remove => _ = desk.attempt(Workbench::remove_selected),
            Command::SelectAll => bench.select_items(bench.all_items()),
            Command::Split => _ = desk.attempt(Workbench::split),
            Command::Key => _ = desk.attempt(Workbench::key_selected),
            Command::Shot => {
                let (view, distance) = self.viewport.aim(bench);
                desk.attempt(|bench| bench.add_shot(view, distance));
            }
            Command::Ripple => *dialog = Some(Dialog::Ripple(1.0)),
            Command::Retime => *dialog = Some(Dialog::Retime(bench.duration().as_seconds())),
            Command::Play if bench.is_playing() => bench.pause(),
            Command::Play => bench.play(),
            Command::ToStart => bench.scrub(Time::ZERO),
            Command::ToEnd => bench.scrub(bench.duration()),
            Command::FrameBack => bench.nudge(-bench.frame_length()),
            Command::FrameOn => bench.nudge(bench.frame_length()),
            Command::SecondBack => bench.nudge(-Time::SECOND),
            Command::SecondOn => bench.nudge(Time::SECOND),
            Command::FrameAll => self.lanes.frame_all(),
            Command::LookAt => self.viewport.look_at_selected(bench),
            Command::Use(tool) => self.viewport.tool = tool,
            Command::Help => *dialog = Some(Dialog::Help),
        }
    }
}
