//! What keys, menus and buttons can ask for.

use egui::{Button, Context, Key, KeyboardShortcut, Modifiers, Ui};

use super::desk::Desk;
use super::viewport::Tool;
use crate::Workbench;
use crate::workbench::{Mode, Subject};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Command {
    Open,
    Save,
    SaveAs,
    SaveTimelineAs,
    RenameFile,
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
    Record,
    Shot,
    KeyShot,
    Pilot,
    Fit,
    Nest,
    Group,
    Edit(Mode),
    Ripple,
    Retime,
    Play,
    ToStart,
    ToEnd,
    FrameBack,
    FrameOn,
    SecondBack,
    SecondOn,
    LastCut,
    NextCut,
    LoopFrom,
    LoopTo,
    NoLoop,
    Guides,
    Roles,
    Profile,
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
    (Command::Open, CONTROL, Key::O),
    (Command::SaveAs, CONTROL.plus(SHIFT), Key::S),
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
    (Command::Nest, CONTROL, Key::N),
    (Command::Group, CONTROL, Key::G),
    (Command::Fit, SHIFT, Key::F),
    (Command::KeyShot, SHIFT, Key::K),
    (Command::Key, PLAIN, Key::K),
    (Command::Record, SHIFT, Key::R),
    (Command::Pilot, PLAIN, Key::P),
    (Command::Edit(Mode::Trim), PLAIN, Key::Num1),
    (Command::Edit(Mode::Roll), PLAIN, Key::Num2),
    (Command::Edit(Mode::Ripple), PLAIN, Key::Num3),
    (Command::Edit(Mode::Slip), PLAIN, Key::Num4),
    (Command::Shot, PLAIN, Key::C),
    (Command::Play, PLAIN, Key::Space),
    (Command::ToStart, PLAIN, Key::Home),
    (Command::ToEnd, PLAIN, Key::End),
    (Command::SecondBack, SHIFT, Key::ArrowLeft),
    (Command::SecondOn, SHIFT, Key::ArrowRight),
    (Command::FrameBack, PLAIN, Key::ArrowLeft),
    (Command::FrameOn, PLAIN, Key::ArrowRight),
    (Command::LastCut, PLAIN, Key::ArrowUp),
    (Command::NextCut, PLAIN, Key::ArrowDown),
    (Command::LoopFrom, PLAIN, Key::I),
    (Command::LoopTo, PLAIN, Key::O),
    (Command::NoLoop, PLAIN, Key::L),
    (Command::Guides, PLAIN, Key::G),
    (Command::Roles, PLAIN, Key::J),
    (Command::FrameAll, PLAIN, Key::A),
    (Command::LookAt, PLAIN, Key::F),
    (Command::Use(Tool::Move), PLAIN, Key::W),
    (Command::Use(Tool::Turn), PLAIN, Key::E),
    (Command::Use(Tool::Scale), PLAIN, Key::R),
    (Command::Use(Tool::Pick), PLAIN, Key::T),
    (Command::Profile, PLAIN, Key::F3),
    (Command::Help, PLAIN, Key::F1),
];

impl Command {
    pub fn label(self) -> &'static str {
        match self {
            Self::Open => "Open…",
            Self::Save => "Save",
            Self::SaveAs => "Save the scene as…",
            Self::SaveTimelineAs => "Save the timeline as…",
            Self::RenameFile => "Rename a file…",
            Self::Record => "Record every change as a key",
            Self::KeyShot => "Key the shot from the view",
            Self::Pilot => "Pilot",
            Self::Fit => "Fit to the voice or source",
            Self::Nest => "Nest in a new timeline",
            Self::Group => "Group the tracks…",
            Self::Edit(Mode::Trim) => "Trim",
            Self::Edit(Mode::Roll) => "Roll",
            Self::Edit(Mode::Ripple) => "Ripple",
            Self::Edit(Mode::Slip) => "Slip",
            Self::LastCut => "Back to a cut",
            Self::NextCut => "On to a cut",
            Self::LoopFrom => "Loop from the playhead",
            Self::LoopTo => "Loop to the playhead",
            Self::NoLoop => "Stop looping",
            Self::Guides => "Guides",
            Self::Roles => "Roles",
            Self::Profile => "What the tracks cost",
            Self::Use(Tool::Pick) => "Pick",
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
            Self::Cut | Self::Copy | Self::Fit | Self::Nest => !bench.selection.items.is_empty(),
            Self::Duplicate => matches!(bench.selection.subject, Subject::Items | Subject::Entity),
            Self::Group => bench.selection.track.is_some(),
            Self::NoLoop => bench.loop_range.is_some(),
            Self::Key | Self::LookAt => bench.selection.entity.is_some(),
            _ => true,
        }
    }
}
