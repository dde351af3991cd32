//! What is drawn flat over the scene: [`Text`] components, and the [`Overlay`] of this step.
//!
//! Lengths are in overlay units. The picture is always [`HEIGHT`] of them high, whatever its size
//! in pixels, and as wide as its shape makes it. X runs right and Y down.
//!
//! ```
//! use cueline_engine::overlay::{Spot, Text};
//! use cueline_engine::{App, Stage, properties::Color};
//!
//! let mut app = App::new();
//! app.add_system(Stage::Late, |world| {
//!     let hint = Text::new("Press E to open").at(Spot::BOTTOM.offset(0.0, -40.0));
//!     world.overlay_mut().text(hint.with_panel(Color::BLACK));
//! });
//! ```

mod column;
mod font;
mod reading;
mod spot;
mod text;

pub use self::column::Column;
pub use self::font::{Font, FontFile};
#[cfg(feature = "render")]
pub(crate) use self::font::{FontSource, Fonts};
pub use self::spot::Spot;
pub use self::text::{Align, Edge, Text};
use crate::World;
use crate::properties::Color;

/// The height of the picture, in overlay units.
pub const HEIGHT: f32 = 720.0;

/// The resource that holds what to draw over this step's picture, later marks on top.
///
/// Each step begins by emptying it, so draw again on every step what should stay.
#[derive(Clone, Debug, Default)]
pub struct Overlay {
    marks: Vec<Mark>,
}

/// One thing in an [`Overlay`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Mark {
    /// A filled rectangle, by two opposite corners.
    Rectangle([Spot; 2], Color),
    /// A line, by its ends and its width.
    Line([Spot; 2], f32, Color),
    /// Text, with its panel if it has one.
    Text(Text),
    /// Texts, one below another.
    Column(Column),
}

impl Overlay {
    /// Fills the rectangle that has these opposite corners.
    pub fn rectangle(&mut self, from: Spot, to: Spot, color: Color) {
        self.marks.push(Mark::Rectangle([from, to], color));
    }

    /// Draws a line that is `width` units wide, with round ends.
    pub fn line(&mut self, from: Spot, to: Spot, width: f32, color: Color) {
        self.marks.push(Mark::Line([from, to], width, color));
    }

    /// Draws text.
    pub fn text(&mut self, text: Text) {
        self.marks.push(Mark::Text(text));
    }

    /// Draws texts one below another, clear of the letterbox.
    pub fn column(&mut self, column: Column) {
        self.marks.push(Mark::Column(column));
    }

    /// What has been drawn, in order, for a renderer or a test.
    pub fn marks(&self) -> &[Mark] {
        &self.marks
    }

    /// Empties it.
    pub fn clear(&mut self) {
        self.marks.clear();
    }
}

impl World {
    /// What is drawn over this step's picture.
    pub fn overlay(&self) -> &Overlay {
        static EMPTY: Overlay = Overlay { marks: Vec::new() };
        self.resource().unwrap_or(&EMPTY)
    }

    /// The overlay, to draw on.
    pub fn overlay_mut(&mut self) -> &mut Overlay {
        self.resource_or_default()
    }
}

pub(crate) fn install(world: &mut World) {
    world.assets.add_kind::<font::FontFile>();
    world.save_component::<Text>("text");
    world.add_component_reader::<Text>("text", reading::read_text);
    let schema = crate::format::schema_of::<reading::TextFormat<'_>>;
    world.describe_component("text", "Words on the screen or in the world.", schema);
    world.add_property("text.content", |text: &mut Text| &mut text.content);
    world.add_property("text.color", |text: &mut Text| &mut text.color);
    world.add_property("text.opacity", |text: &mut Text| &mut text.opacity).range(0.0..=1.0);
    world.add_property("text.size", |text: &mut Text| &mut text.size).range(0.0..=HEIGHT.into());
    world.add_property("text.offset", |text: &mut Text| &mut text.spot.offset);
}
