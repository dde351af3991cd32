//! Putting lines and options on the overlay.

use std::sync::Arc;

use cueline_engine::World;
use cueline_engine::glam::Vec4;
use cueline_engine::overlay::{Column, Edge, Font, Spot, Text};
use cueline_engine::properties::Color;

use super::{Subtitle, Subtitles};
use crate::strings::Language;
use crate::{Sequencing, Status};

/// The resource that says how the engine draws subtitles and a hold's options, and whether it
/// does. Lengths are in overlay units, of which the picture is 720 high.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SubtitleStyle {
    /// Whether lines are drawn: true by default.
    pub draws_lines: bool,
    /// Whether a hold's options are drawn: true by default.
    pub draws_options: bool,
    /// Whether a line's speaker is named above it: true by default.
    pub draws_speakers: bool,
    /// Where it all hangs, in what a letterbox leaves of the picture: 28 above the bottom by default.
    pub spot: Spot,
    /// Whether it all sits in a letterbox's bar when it fits there: true by default.
    pub uses_bar: bool,
    /// The size of the text: 26 by default. Speakers and options are a little smaller.
    pub size: f32,
    /// The width at which text wraps: 800 by default.
    pub width: f32,
    /// White by default.
    pub color: Color,
    /// The colour of speakers' names and of the selected option's panel: amber by default.
    pub accent: Color,
    /// What lies behind the text: translucent black by default. With none, letters are outlined.
    pub panel: Option<Color>,
    /// By default, the game's first font.
    pub font: Option<Font>,
}

impl Default for SubtitleStyle {
    fn default() -> Self {
        Self {
            draws_lines: true,
            draws_options: true,
            draws_speakers: true,
            spot: Spot::BOTTOM.offset(0.0, -28.0),
            uses_bar: true,
            size: 26.0,
            width: 800.0,
            color: Color::WHITE,
            accent: Color::from_hex(0xffcf7d),
            panel: Some(Color::from_srgba(Vec4::new(0.0, 0.0, 0.0, 0.9))),
            font: None,
        }
    }
}

/// A style, and the language that it is applied to.
struct Pen {
    style: SubtitleStyle,
    language: Option<Arc<str>>,
}

impl Pen {
    fn text(&self, content: &str, scale: f32) -> Text {
        let mut text =
            Text::new(content).with_size(self.style.size * scale).with_width(self.style.width);
        (text.color, text.panel, text.font) =
            (self.style.color, self.style.panel, self.style.font.clone());
        text.edge = if self.style.panel.is_some() { Edge::None } else { Edge::Outline };
        text.language = self.language.clone();
        text
    }

    fn add_line(&self, column: &mut Column, line: &Subtitle) {
        let mut gap = 0.3 * self.style.size;
        // A name on a row of its own cannot turn round a line in a script that runs the other way.
        if let Some(speaker) = line.speaker.as_ref().filter(|_| self.style.draws_speakers) {
            column.push(gap, self.text(speaker, 0.72).with_color(self.style.accent));
            gap = 0.08 * self.style.size;
        }
        column.push(gap, self.text(&line.text, 1.0));
    }

    fn add_options(&self, column: &mut Column, status: &Status) {
        for (index, option) in status.options.iter().enumerate() {
            let mut text = self.text(&format!("{}.  {}", index + 1, option.text), 0.88);
            if status.selected_option == Some(index) {
                text = text
                    .with_panel(self.style.accent)
                    .with_color(Color::BLACK)
                    .with_edge(Edge::None);
            }
            column.push(self.style.size * if index == 0 { 0.6 } else { 0.18 }, text);
        }
    }
}

pub(super) fn draw(world: &mut World) {
    let (lines, held) = (world.subtitles(), crate::sequencer::held_directors(world));
    if lines.is_empty() && held.is_empty() {
        return;
    }
    let style = world.resource::<SubtitleStyle>().cloned().unwrap_or_default();
    let mut column = Column::new(style.spot).using_bar(style.uses_bar);
    let pen = Pen { style, language: Language::of(world).cloned() };
    for line in lines.iter().filter(|line| pen.style.draws_lines && !line.text.trim().is_empty()) {
        pen.add_line(&mut column, line);
    }
    for director in held.into_iter().filter(|_| pen.style.draws_options) {
        world.director_status(director).iter().for_each(|it| pen.add_options(&mut column, it));
    }
    if !column.rows().is_empty() {
        world.overlay_mut().column(column);
    }
}
