//! What the player is told: the goal, what E would do, the keys, and passing messages.
//!
//! The present beat says these afresh on each step, so none of it needs saving.

use std::path::Path;
use std::sync::Arc;

use cueline_engine::assets::Handle;
use cueline_engine::glam::{Vec3, Vec4};
use cueline_engine::input::Key;
use cueline_engine::overlay::{Align, Edge, Spot, Text};
use cueline_engine::properties::Color;
use cueline_engine::{Diagnostic, Entity, Time, World, seconds};
use cueline_timeline::{Strings, Subtitles};

use crate::cutscene::{self, is_choosing};
use crate::pace::{is_paused, is_slow};
use crate::{ground, hero};

pub const AMBER: Color = Color::from_srgba(Vec4::new(1.0, 0.81, 0.49, 1.0));
pub const PANEL: Color = Color::from_srgba(Vec4::new(0.03, 0.03, 0.08, 0.72));

/// How near a mark the hero must be to use it, in metres.
const REACH: f32 = 1.5;

const MOVING_KEYS: &str =
    "WASD walk  ·  Shift run  ·  Mouse look  ·  E use  ·  Space pause and keys";
const OTHER_KEYS: &str = "Space  go on\nEnter  skip a cutscene\nT  slow motion\nL  language\nH  another hero\n\
    F5  quick save\nF9  quick load\nTab  see the timelines\nF  full screen";
/// A browser has nothing to quit to.
const QUIT_KEY: Option<&str> = if cfg!(target_family = "wasm") { None } else { Some("Esc  quit") };

/// What the present beat has said on this step.
#[derive(Clone, Copy, Default)]
pub struct Hints {
    goal: Option<&'static str>,
    tally: Option<(usize, usize)>,
    /// Where the goal is.
    pub place: Option<Entity>,
    /// What E would do, and where.
    pub prompt: Option<(&'static str, Entity)>,
}

#[derive(Default)]
struct Message {
    words: String,
    time_left: Time,
}

/// A table of the same kind as the cutscenes', in which each English text is its own id.
struct Translations(Handle<Strings>);

pub fn load(world: &mut World, assets: &Path) -> Result<(), Diagnostic> {
    let table = world.load(assets.join("strings/hints.strings.json"))?;
    world.insert_resource(Translations(table));
    Ok(())
}

pub fn translate(world: &World, english: &str) -> Arc<str> {
    let table = world.resource::<Translations>();
    table.and_then(|table| world.translate(&table.0, english)).unwrap_or_else(|| english.into())
}

pub fn clear_hints(world: &mut World) {
    world.insert_resource(Hints::default());
}

pub fn set_goal(world: &mut World, goal: &'static str, place: Option<Entity>) {
    let hints = world.resource_or_default::<Hints>();
    (hints.goal, hints.place) = (Some(goal), place);
}

pub fn set_tally(world: &mut World, done: usize, of: usize) {
    world.resource_or_default::<Hints>().tally = Some((done, of));
}

/// Offers a deed while the hero is at `mark`, and says whether the player has just taken it up.
pub fn offer(world: &mut World, deed: &'static str, mark: Entity) -> Result<bool, Diagnostic> {
    let is_offered = hero::is_free(world) && hero::distance_to(world, mark)? < REACH;
    if is_offered {
        world.resource_or_default::<Hints>().prompt = Some((deed, mark));
    }
    Ok(is_offered && world.input().was_pressed(Key::E))
}

/// Shows a message for a few seconds, with `detail` below it untranslated.
pub fn tell(world: &mut World, english: &str, detail: Option<&str>) {
    let words = translate(world, english);
    world.insert_resource(match detail {
        Some(detail) => Message { words: format!("{words}\n{detail}"), time_left: seconds(6.0) },
        None => Message { words: words.to_string(), time_left: seconds(2.0) },
    });
}

/// Each step empties the overlay, so all that should stay is drawn again.
pub fn draw(world: &mut World) -> Result<(), Diagnostic> {
    let mut texts = Vec::new();
    let corner = Spot::BOTTOM_RIGHT.offset(-16.0, -12.0);
    let faint = |english| Text::new(translate(world, english)).with_size(16.0).with_opacity(0.75);
    if is_paused(world) {
        texts.push(boxed(translate(world, "Paused"), 40.0).at(Spot::CENTER.offset(0.0, -190.0)));
        let keys = [OTHER_KEYS].into_iter().chain(QUIT_KEY).map(|it| translate(world, it));
        texts.push(boxed(Vec::from_iter(keys).join("\n"), 24.0).with_align(Align::Left));
    } else if cutscene::running(world).is_none() {
        texts.push(faint(MOVING_KEYS).at(corner));
        texts.extend(hints(world));
    } else if !is_choosing(world) {
        texts.push(faint("Enter skip").at(corner));
    }
    if is_slow(world) {
        texts.push(faint("Slow motion").at(Spot::BOTTOM_LEFT.offset(16.0, -12.0)));
    }
    texts.extend(message(world));
    texts.into_iter().for_each(|text| world.overlay_mut().text(text));
    Ok(())
}

fn hints(world: &World) -> Vec<Text> {
    let hints = world.resource::<Hints>().copied().unwrap_or_default();
    let mut texts = Vec::new();
    if let Some(goal) = hints.goal {
        let tally = hints.tally.map(|(done, of)| format!("   {done}/{of}")).unwrap_or_default();
        let words = format!("{}{tally}", translate(world, goal));
        texts.push(boxed(words, 22.0).at(Spot::TOP.offset(0.0, 24.0)));
    }
    if let Some((deed, _)) = hints.prompt {
        let words = format!("E   {}", translate(world, deed));
        texts.push(boxed(words, 26.0).with_color(AMBER).at(Spot::BOTTOM.offset(0.0, -90.0)));
    } else if let Some(place) = hints.place {
        let above = Spot::world(ground::position(world, place) + Vec3::Y * 1.2);
        texts.push(Text::new("▼").at(above).with_size(22.0).with_color(AMBER));
    }
    texts
}

fn message(world: &mut World) -> Option<Text> {
    let dt = world.clock().unscaled_delta();
    let message = world.resource_mut::<Message>().filter(|it| it.time_left > Time::ZERO)?;
    message.time_left -= dt;
    Some(
        boxed(message.words.as_str(), 20.0)
            .with_width(520.0)
            .at(Spot::TOP_RIGHT.offset(-24.0, 76.0)),
    )
}

fn boxed(words: impl Into<Arc<str>>, size: f32) -> Text {
    Text::new(words).with_size(size).with_panel(PANEL).with_edge(Edge::None)
}
