//! An emitter as a file describes it. A field with a fault is reported and keeps its default.

use std::ops::RangeInclusive;

use super::settings::{MAX_BURST, NUMBERS};
use super::{Blend, Burst, EmitterSettings, EmitterShape, Flipbook, OverLife, Space, Variation};
use crate::Diagnostic;
use crate::assets::ranges::{grid, put, whole, within};
use crate::assets::{Fields, Json, Length, Loader};

/// Every key costs every particle some time.
const MAX_KEYS: usize = 32;
const LENGTHS: RangeInclusive<f32> = 0.0..=1e6;

impl EmitterSettings {
    /// Sets the fields that an `emitter` object in a file gives, and leaves the others.
    pub(super) fn read_over(&mut self, fields: &mut Fields<'_>, loader: &mut Loader<'_>) {
        for (key, range, field) in NUMBERS {
            put(field(self), fields.lenient_with(key, within(range)));
        }
        put(&mut self.autoplay, fields.lenient("autoplay"));
        put(&mut self.prewarm, fields.lenient("prewarm"));
        put(&mut self.seed, fields.lenient("seed"));
        put(&mut self.velocity, fields.lenient("velocity"));
        put(&mut self.gravity, fields.lenient("gravity"));
        put(&mut self.color, fields.lenient("color"));
        put(&mut self.duration, fields.lenient("duration").map(|Length(length)| Some(length)));
        put(&mut self.shape, fields.lenient_with("shape", read_shape));
        put(&mut self.flipbook, fields.lenient_with("flipbook", read_flipbook));
        put(&mut self.texture, fields.json("texture").map(|path| loader.refer(path)));
        put(&mut self.bursts, fields.lenient_with("bursts", read_bursts));

        let spaces = [("world", Space::World), ("local", Space::Local)];
        put(&mut self.space, fields.lenient_with("space", |json| json.word(&spaces)));
        let blends = [("additive", Blend::Additive), ("alpha", Blend::Alpha)];
        put(&mut self.blend, fields.lenient_with("blend", |json| json.word(&blends)));
        let vary = fields.lenient_with("vary", |json| read_variation(json, self.vary));
        put(&mut self.vary, vary);
        let sizes = fields.lenient_with("sizeOverLife", |json| read_keys(json, within(LENGTHS)));
        put(&mut self.size_over_life, sizes);
        let colors = fields.lenient_with("colorOverLife", |json| read_keys(json, Json::read));
        put(&mut self.color_over_life, colors);
    }
}

fn read_bursts(json: Json<'_>) -> Result<Vec<Burst>, Diagnostic> {
    let read = |fields: &mut Fields<'_>| {
        let Length(time) = fields.get_or("t", Length::default())?;
        Ok(Burst::new(time, whole(fields.need("count")?, 0..=MAX_BURST)?))
    };
    let leave_out = |fault: Diagnostic| json.report(fault.with_outcome("this burst is left out"));
    Ok(json.list()?.filter_map(|burst| burst.object(read).map_err(leave_out).ok()).collect())
}

fn read_shape(json: Json<'_>) -> Result<EmitterShape, Diagnostic> {
    type Read = fn(&mut Fields<'_>) -> Result<EmitterShape, Diagnostic>;
    fn radius(fields: &mut Fields<'_>) -> Result<f32, Diagnostic> {
        within(LENGTHS)(fields.need("radius")?)
    }
    let kinds: [(_, Read); 5] = [
        ("point", |_| Ok(EmitterShape::Point)),
        ("sphere", |fields| radius(fields).map(EmitterShape::Sphere)),
        ("disc", |fields| radius(fields).map(EmitterShape::Disc)),
        ("ring", |fields| radius(fields).map(EmitterShape::Ring)),
        ("box", |fields| fields.need("size").map(EmitterShape::Box)),
    ];
    json.object(|fields| fields.need::<Json<'_>>("type")?.word(&kinds)?(fields))
}

fn read_variation(json: Json<'_>, usual: Variation) -> Result<Variation, Diagnostic> {
    json.object(|fields| {
        let mut share = |key, usual| fields.lenient_with(key, within(0.0..=1.0)).unwrap_or(usual);
        Ok(Variation {
            lifetime: share("lifetime", usual.lifetime),
            speed: share("speed", usual.speed),
            size: share("size", usual.size),
        })
    })
}

fn read_flipbook(json: Json<'_>) -> Result<Flipbook, Diagnostic> {
    json.object(|fields| {
        let (columns, rows) = grid(fields)?;
        let cycles = fields.json("cycles").map_or(Ok(1.0), within(0.0..=1000.0))?;
        Ok(Flipbook::new(columns, rows, cycles))
    })
}

/// A list of `{t, value}` keys or of bare values, which are spread evenly over the life.
fn read_keys<'a, T>(
    json: Json<'a>,
    read: impl Fn(Json<'a>) -> Result<T, Diagnostic>,
) -> Result<OverLife<T>, Diagnostic> {
    let list = json.list()?;
    if !(1..=MAX_KEYS).contains(&list.len()) {
        return Err(json.expected(&format!("a list of 1 to {MAX_KEYS} keys")));
    }
    let gaps = (list.len() - 1).max(1) as f32;
    let keys = list.enumerate().map(|(index, key)| match key.entries() {
        Ok(_) => key.object(|fields| {
            Ok((within(0.0..=1.0)(fields.need("t")?)?, read(fields.need("value")?)?))
        }),
        Err(_) => Ok((index as f32 / gaps, read(key)?)),
    });
    keys.collect::<Result<Vec<_>, _>>().map(OverLife::new)
}
