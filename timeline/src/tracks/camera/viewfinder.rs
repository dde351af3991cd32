//! Trying rigs on a scene that stands still, for a tool that chooses shots.

use std::ops::Range;
use std::path::Path;

use cueline_engine::assets::{Encoding, Source as Text, parse_json};
use cueline_engine::glam::Vec3;
use cueline_engine::scene::View;
use cueline_engine::{Entity, Time, World};
use serde_json::Value;

use super::rig::Rig;
use super::sight::Sight;
use super::{Source, supervisor};
use crate::binding::{Binding, Bindings, Cast};
use crate::director::Director;
use crate::tracks::Drives;

/// Looks through rigs as a director's shots would, and judges them as `check` does.
pub struct Viewfinder {
    director: Entity,
    cast: Cast,
}

/// What one rig sees.
pub struct Framed(Sight);

impl Viewfinder {
    /// For the director on an entity, with its slots filled as its `bindings` say.
    pub fn new(world: &mut World, director: Entity) -> Self {
        let bindings = world.get::<Director>(director).map(|it| it.settings.bindings.clone());
        Self { director, cast: Cast::assemble(world, director, &[], bindings.as_ref(), None) }
    }

    /// The slots that are filled.
    pub fn slots(&self) -> impl Iterator<Item = (&str, Entity)> {
        self.cast.filled()
    }

    /// `None` if `rig` is malformed, or one of its targets is missing.
    pub fn look(&self, world: &mut World, rig: &Value) -> Option<Framed> {
        let (rig, director) = (read(rig, Time::ZERO..Time::SECOND)?, self.director);
        let mut drives = Drives::new(world, director, &self.cast, director);
        Sight::new(&rig, Time::ZERO, &mut drives, &[]).map(Framed)
    }

    /// For a timeline that plays on `director`, with these entities in its slots.
    pub fn with_slots<'a>(
        world: &mut World,
        director: Entity,
        slots: impl IntoIterator<Item = (&'a str, Entity)>,
    ) -> Self {
        let mut bindings = Bindings::default();
        slots.into_iter().for_each(|(slot, it)| bindings.set(slot, Some(Binding::Entity(it))));
        Self { director, cast: Cast::assemble(world, director, &[], Some(&bindings), None) }
    }

    /// Where `rig` is at `count` times, evenly apart, of a shot that lasts for `range`.
    pub fn way(&self, world: &mut World, rig: &Value, range: Range<Time>, count: u32) -> Vec<Vec3> {
        let Some(rig) = read(rig, range.clone()) else { return Vec::new() };
        let mut drives = Drives::new(world, self.director, &self.cast, self.director);
        let step = (range.end - range.start).divided(f64::from(count.max(2) - 1));
        let times = (0..count).map(|at| range.start + step * i64::from(at));
        times
            .filter_map(|time| Some(Sight::new(&rig, time, &mut drives, &[])?.view.position))
            .collect()
    }
}

fn read(rig: &Value, range: Range<Time>) -> Option<Source> {
    let text = Text::new(Path::new(""), rig.to_string(), Encoding::Utf8);
    let rig = parse_json(&text, &mut Vec::new(), |json| json.object(|it| Rig::read(it, range)));
    Some(Source::Rig(Box::new(rig.ok()?)))
}

impl Framed {
    /// Where the camera is, in the world.
    pub fn view(&self) -> View {
        self.0.view
    }

    /// Whether it misses a subject, or is inside something.
    pub fn is_blocked(&self) -> bool {
        supervisor::obstruction([&self.0; 3]).is_some()
    }

    /// Whether a cut from it to `next` crosses the line, or is a jump cut.
    pub fn jars_with(&self, next: &Self) -> bool {
        supervisor::jolt(&self.0, &next.0).is_some()
    }
}
