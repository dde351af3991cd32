//! Answering a hold's options, by keyboard or mouse.
//!
//! The engine can draw options below the subtitles, but it reads no input. The game draws its own,
//! so that it knows which one the pointer is on.

use cueline_engine::input::{Button, Input, Key};
use cueline_engine::overlay::{Edge, HEIGHT, Spot, Text};
use cueline_engine::properties::Color;
use cueline_engine::{Diagnostic, World};
use cueline_timeline::{Sequencing, SubtitleStyle};

use crate::cutscene::question;
use crate::hud;
use crate::pace::is_paused;

pub const DIGITS: [Key; 4] = [Key::Digit1, Key::Digit2, Key::Digit3, Key::Digit4];

/// In overlay units: how far down the middle of the first option is, and the height of each.
const TOP: f32 = 400.0;
const ROW: f32 = 44.0;

/// Where the pointer was on the step before. One that lies still must not fight the arrow keys.
#[derive(Default)]
struct Hover(Option<usize>);

pub(crate) fn obey_keys(world: &mut World) -> Result<(), Diagnostic> {
    world.resource_or_default::<SubtitleStyle>().draws_options = false;
    let Some((entity, status)) = question(world).filter(|_| !is_paused(world)) else {
        return Ok(());
    };
    let (input, count) = (world.input().clone(), status.options.len());
    let any = |keys: &[Key]| keys.iter().any(|&key| input.was_pressed(key));
    let hovered = row_under_pointer(&input).filter(|&row| row < count);
    let has_moved =
        std::mem::replace(&mut world.resource_or_default::<Hover>().0, hovered) != hovered;

    let selected = match status.selected_option {
        _ if has_moved && hovered.is_some() => hovered,
        row if any(&[Key::Down, Key::S]) => Some(row.map_or(0, |row| (row + 1) % count)),
        row if any(&[Key::Up, Key::W]) => Some((row.unwrap_or(0) + count - 1) % count),
        row => row,
    };
    let chosen = (DIGITS.iter().position(|&digit| input.was_pressed(digit)))
        .or(hovered.filter(|_| input.was_pressed(Button::Left)))
        .or(status.selected_option.filter(|_| any(&[Key::E, Key::Enter])));

    let Some(mut director) = world.director(entity) else { return Ok(()) };
    match chosen.and_then(|row| status.options.get(row)) {
        // The hold puts the value in its variable, and the timeline's jumps do the rest.
        Some(option) => director.release(None, Some(option.value.clone())),
        None => director.select_option(selected),
    };
    Ok(())
}

fn row_under_pointer(input: &Input) -> Option<usize> {
    let pointer = input.pointer().filter(|pointer| (0.3..0.7).contains(&pointer.x))?;
    let row = ((pointer.y * HEIGHT - TOP) / ROW).round();
    (row >= 0.0).then_some(row as usize)
}

pub(crate) fn draw(world: &mut World) -> Result<(), Diagnostic> {
    let Some((_, status)) = question(world) else { return Ok(()) };
    // The options are already in the world's language.
    for (row, option) in status.options.iter().enumerate() {
        let is_selected = status.selected_option == Some(row);
        let (color, panel) =
            if is_selected { (Color::BLACK, hud::AMBER) } else { (Color::WHITE, hud::PANEL) };
        let spot = Spot::CENTER.offset(0.0, TOP + ROW * row as f32 - HEIGHT / 2.0);
        let text = Text::new(format!("{}.  {}", row + 1, option.text)).at(spot).with_size(24.0);
        world.overlay_mut().text(text.with_color(color).with_panel(panel).with_edge(Edge::None));
    }
    Ok(())
}
