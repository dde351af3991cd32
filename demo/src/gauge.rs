//! A kind of track of the game's own: a bar on the screen that burns down.
//!
//! ```json
//! { "type": "gauge", "bars": [{ "start": 0, "end": 20, "label": "Flame" }] }
//! ```
//!
//! The track only says what two properties are at each time. Pausing, scrubbing, stopping, saving
//! and reloading then work with no code here.

use std::sync::Arc;

use cueline_engine::assets::{Fields, Loader};
use cueline_engine::overlay::{Spot, Text};
use cueline_engine::properties::{Property, Value};
use cueline_engine::{Diagnostic, Time, World};
use cueline_timeline::Sequencing;
use cueline_timeline::tracks::{Driver, Drives, Sampling, Schedule, Track};
use serde::{Deserialize, Serialize};

use crate::hud;

/// The component that the track writes to, on its target.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Gauge {
    /// From 1 down to 0, at which it is hidden.
    level: f32,
    label: String,
}

pub fn register(world: &mut World) {
    world.add_component::<Gauge>("gauge");
    world.save_component::<Gauge>("gauge");
    world.add_property("gauge.level", |gauge: &mut Gauge| &mut gauge.level);
    world.add_property("gauge.label", |gauge: &mut Gauge| &mut gauge.label);
    world.add_track_kind::<GaugeTrack>("gauge");
}

struct Burn {
    start: Time,
    end: Time,
}

impl Driver for Burn {
    fn apply(&self, at: &Sampling<'_>, level: &mut Value) {
        let left = (self.end - at.time).fraction_of(self.end - self.start);
        *level = Value::Number(left.clamp(0.0, 1.0));
    }
}

/// One track of one timeline. Every director that plays it shares it, so it holds no state.
struct GaugeTrack {
    level: Property,
    label: Property,
    bars: Vec<(Arc<Burn>, Arc<Value>)>,
}

impl Track for GaugeTrack {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        loader: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        let mut bars = Vec::new();
        // A bar that fails is reported with its place in the file, and the others still play.
        track.items("bars", |bar| {
            let (start, end) = (bar.need("start")?, bar.need("end")?);
            if end <= start {
                return Err(bar.whole().fault("a bar's `end` must be after its `start`"));
            }
            let label = Value::Word(bar.get("label")?.unwrap_or_default());
            schedule.drive(start..end, bars.len());
            bars.push((Arc::new(Burn { start, end }), Arc::new(label)));
            Ok(())
        });
        let world = loader.world();
        let (level, label) = (world.property("gauge.level")?, world.property("gauge.label")?);
        Ok(Self { level, label, bars })
    }

    fn drive(&self, item: usize, drives: &mut Drives<'_>) {
        let (burn, label) = &self.bars[item];
        // However the timeline ends, the gauge goes back to empty.
        drives.add(drives.target(), &self.level, burn.clone()).always_restore();
        drives.add(drives.target(), &self.label, label.clone()).always_restore();
    }
}

pub fn draw(world: &mut World) -> Result<(), Diagnostic> {
    let gauges: Vec<_> = world.ecs().query::<&Gauge>().iter().cloned().collect();
    for Gauge { level, label } in gauges.into_iter().filter(|gauge| gauge.level > 0.0) {
        let (label, at) = (hud::translate(world, &label), |x, y| Spot::TOP.offset(x, y));
        let overlay = world.overlay_mut();
        overlay.line(at(-160.0, 110.0), at(160.0, 110.0), 18.0, hud::PANEL);
        overlay.line(at(-160.0, 110.0), at(320.0 * level - 160.0, 110.0), 12.0, hud::AMBER);
        overlay.text(Text::new(label).at(at(0.0, 74.0)).with_size(20.0));
    }
    Ok(())
}
