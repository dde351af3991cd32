//! What keys, menus and buttons can ask for.

use cueline_engine::Time;
use egui::{Button, Context, Event, Key, KeyboardShortcut, Modifiers, Ui};

use super::Editor;
use super::desk::Desk;
use super::dialogs::Dialog;
use super::viewport::Tool;
use crate::Workbench;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Save,
    Close,
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Remove,
    SelectAll,
    Split,
    Key,
    Shot,
    Ripple,
    Retime,
    Play,
    ToStart,
    ToEnd,
    FrameBack,
    FrameOn,
    SecondBack,
    SecondOn,
    FrameAll,
    LookAt,
    Use(Tool),
    Help,
}

const PLAIN: Modifiers = Modifiers::NONE;
const CONTROL: Modifiers = Modifiers::COMMAND;
const SHIFT: Modifiers = Modifiers::SHIFT;

/// egui lets a key match with Shift held, so the shifted forms come first.
pub const KEYS: &[(Command, Modifiers, Key)] = &[
    (Command::Save, CONTROL, Key::S),
    (Command::Close, CONTROL, Key::W),
    (Command::Redo, CONTROL.plus(SHIFT), Key::Z),
    (Command::Redo, CONTROL, Key::Y),
    (Command::Undo, CONTROL, Key::Z),
    (Command::Cut, CONTROL, Key::X),
    (Command::Copy, CONTROL, Key::C),
    (Command::Paste, CONTROL, Key::V),
    (Command::Duplicate, CONTROL, Key::D),
    (Command::SelectAll, CONTROL, Key::A),
    (Command::Remove, PLAIN, Key::Delete),
    (Command::Remove, PLAIN, Key::Backspace),
    (Command::Split, PLAIN, Key::S),
    (Command::Key, PLAIN, Key::K),
    (Command::Shot, PLAIN, Key::C),
    (Command::Play, PLAIN, Key::Space),
    (Command::ToStart, PLAIN, Key::Home),
    (Command::ToEnd, PLAIN, Key::End),
    (Command::SecondBack, SHIFT, Key::ArrowLeft),
    (Command::SecondOn, SHIFT, Key::ArrowRight),
    (Command::FrameBack, PLAIN, Key::ArrowLeft),
    (Command::FrameOn, PLAIN, Key::ArrowRight),
    (Command::FrameAll, PLAIN, Key::A),
    (Command::LookAt, PLAIN, Key::F),
    (Command::Use(Tool::Move), PLAIN, Key::W),
    (Command::Use(Tool::Turn), PLAIN, Key::E),
    (Command::Use(Tool::Scale), PLAIN, Key::R),
    (Command::Help, PLAIN, Key::F1),
];

impl Command {
    pub fn label(self) -> &'static str {
        match self {
            Self::Save => "Save",
            Self::Close => "Close",
            Self::Undo => "Undo",
            Self::Redo => "Redo",
            Self::Cut => "Cut",
            Self::Copy => "Copy",
            Self::Paste => "Paste at the playhead",
            Self::Duplicate => "Duplicate",
            Self::Remove => "Delete",
            Self::SelectAll => "Select all",
            Self::Split => "Split at the playhead",
            Self::Key => "Key the selected entity",
            Self::Shot => "Make a shot from the view",
            Self::Ripple => "Insert or remove time…",
            Self::Retime => "Retime the timeline…",
            Self::Play => "Play or pause",
            Self::ToStart => "Go to the start",
            Self::ToEnd => "Go to the end",
            Self::FrameBack => "Back a frame",
            Self::FrameOn => "On a frame",
            Self::SecondBack => "Back a second",
            Self::SecondOn => "On a second",
            Self::FrameAll => "Show the whole timeline",
            Self::LookAt => "Look at the selected entity",
            Self::Use(Tool::Move) => "Move",
            Self::Use(Tool::Turn) => "Turn",
            Self::Use(Tool::Scale) => "Scale",
            Self::Help => "Keys and gestures",
        }
    }

    /// Its first key, as a menu shows it.
    pub fn key(self, ctx: &Context) -> String {
        let key = KEYS.iter().find(|it| it.0 == self);
        key.map(|&(_, held, key)| ctx.format_shortcut(&KeyboardShortcut::new(held, key)))
            .unwrap_or_default()
    }

    pub fn menu_item(self, ui: &mut Ui, desk: &mut Desk) {
        let button = Button::new(self.label()).shortcut_text(self.key(ui.ctx()));
        let item = ui.add_enabled(self.is_possible(&desk.bench), button);
        if item.accessible_name(self.label()).clicked() {
            desk.commands.push(self);
        }
    }

    /// A button that shows `face`, and says on hover what it does.
    pub fn button(self, ui: &mut Ui, desk: &mut Desk, face: Button<'_>) {
        let hint = format!("{} ({})", self.label(), self.key(ui.ctx()));
        let button = ui.add_enabled(self.is_possible(&desk.bench), face);
        if button.accessible_name(self.label()).on_hover_text(hint).clicked() {
            desk.commands.push(self);
        }
    }

    fn is_possible(self, bench: &Workbench) -> bool {
        match self {
            Self::Undo => bench.files.undo_steps() > 0,
            Self::Redo => bench.files.can_redo(),
            Self::Cut | Self::Copy | Self::Duplicate => !bench.selection.items.is_empty(),
            Self::Key | Self::LookAt => bench.selection.entity.is_some(),
            _ => true,
        }
    }
}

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
        let Self { desk, dialog, .. } = self;
        let bench = &mut desk.bench;
        match command {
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
