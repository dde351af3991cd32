//! Taking an option with the keyboard.

use bevy_ecs::prelude::*;
use bevy_input::ButtonInput;
use bevy_input::keyboard::KeyCode::{self, *};

use crate::{Cueline, CuelineCommands};

const DIGITS: [KeyCode; 9] =
    [Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9];

pub(super) fn obey_keys(
    mut commands: Commands,
    keys: If<Res<ButtonInput<KeyCode>>>,
    cueline: Res<Cueline>,
) {
    for key in keys.get_just_pressed() {
        let Some((director, status)) = cueline.choice() else { return };
        let (count, selected) = (status.options.len(), status.selected_option);
        let mut director = commands.director(director);
        let mut select = |index| _ = director.with(move |it| _ = it.select_option(Some(index)));
        match key {
            ArrowDown => select(selected.map_or(0, |it| (it + 1) % count)),
            ArrowUp => select((selected.unwrap_or(0) + count - 1) % count),
            Enter | NumpadEnter => selected.into_iter().for_each(|it| _ = director.choose(it)),
            _ => DIGITS
                .iter()
                .position(|it| it == key)
                .into_iter()
                .for_each(|it| _ = director.choose(it)),
        }
    }
}
