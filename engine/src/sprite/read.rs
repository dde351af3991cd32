//! A sprite as a file describes it. A field with a fault is reported and keeps its value.

use std::ops::RangeInclusive;

use glam::{Vec2, Vec4};

use super::{Facing, Filter, Sprite};
use crate::Diagnostic;
use crate::assets::ranges::{grid, put, whole, within};
use crate::assets::{Fields, Json, Loader};
use crate::particles::Blend;

/// A number that files set and tracks animate: its key, its limits and its field.
type Number = (&'static str, RangeInclusive<f32>, fn(&mut Sprite) -> &mut f32);

pub(super) const NUMBERS: [Number; 7] = [
    ("scale", 0.0..=1e6, |sprite| &mut sprite.scale),
    ("opacity", 0.0..=1.0, |sprite| &mut sprite.opacity),
    ("glow", 0.0..=1000.0, |sprite| &mut sprite.glow),
    ("angle", -1e9..=1e9, |sprite| &mut sprite.angle),
    ("spin", -1e6..=1e6, |sprite| &mut sprite.spin),
    ("ring", 0.0..=1.0, |sprite| &mut sprite.ring),
    ("ragged", 0.0..=1.0, |sprite| &mut sprite.ragged),
];

const FACINGS: [(&str, Facing); 4] = [
    ("camera", Facing::Camera),
    ("upright", Facing::Upright),
    ("plane", Facing::Plane),
    ("ground", Facing::Ground),
];

impl Sprite {
    /// Sets the fields that a `sprite` object in a file gives, and leaves the others.
    pub(super) fn read_over(&mut self, fields: &mut Fields<'_>, loader: &mut Loader<'_>) {
        for (key, range, field) in NUMBERS {
            put(field(self), fields.lenient_with(key, within(range)));
        }
        put(&mut self.texture, fields.json("texture").map(|path| loader.refer(path)));
        put(&mut self.region, fields.lenient_with("region", read_region).map(Some));
        let frames = fields.lenient_with("flipbook", |json| json.object(grid));
        (self.columns, self.rows) = frames.unwrap_or((self.columns, self.rows));
        let last = self.columns.saturating_mul(self.rows).saturating_sub(1);
        put(&mut self.frame, fields.lenient_with("frame", |json| whole(json, 0..=last)));
        put(&mut self.size, fields.lenient_with("size", |json| read_pair(json, 0.0..=1e6)));
        put(&mut self.pivot, fields.lenient_with("pivot", |json| read_pair(json, -1e3..=1e3)));
        put(&mut self.flip_x, fields.lenient("flipX"));
        put(&mut self.flip_y, fields.lenient("flipY"));
        put(&mut self.color, fields.lenient("color"));

        let blends = [("alpha", Blend::Alpha), ("additive", Blend::Additive)];
        put(&mut self.blend, fields.lenient_with("blend", |json| json.word(&blends)));
        put(&mut self.facing, fields.lenient_with("facing", |json| json.word(&FACINGS)));
        let filters = [("smooth", Filter::Smooth), ("nearest", Filter::Nearest)];
        put(&mut self.filter, fields.lenient_with("filter", |json| json.word(&filters)));
    }
}

/// Two numbers, or one for both.
fn read_pair(json: Json<'_>, range: RangeInclusive<f32>) -> Result<Vec2, Diagnostic> {
    let number = within(range);
    let Ok(list) = json.list() else { return number(json).map(Vec2::splat) };
    match *list.collect::<Vec<_>>() {
        [x, y] => Ok(Vec2::new(number(x)?, number(y)?)),
        _ => Err(json.expected("a number, or a list of two")),
    }
}

fn read_region(json: Json<'_>) -> Result<Vec4, Diagnostic> {
    match *json.list()?.map(within(0.0..=65536.0)).collect::<Result<Vec<f32>, _>>()? {
        [x, y, width, height] if width.min(height) >= 1.0 => Ok(Vec4::new(x, y, width, height)),
        _ => Err(json.expected("`[left, top, width, height]`, at least a pixel each way")),
    }
}
