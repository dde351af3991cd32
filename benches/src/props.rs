//! Props: position, rotation and scale tracks, written to each entity's own transform.

use std::ops::Range;

use cueline_engine::glam::{Quat, Vec3A, Vec4};
use cueline_engine::{Diagnostic, Transform};
use serde_json::{Value, json};

use crate::Simulation;
use crate::inputs::{Key, STEP, TICKS_PER_SECOND, in_seconds, key, numbers, phase};
use crate::stage::Stage;

/// The length of the loop, in ticks.
pub const PERIOD: u32 = 10 * TICKS_PER_SECOND;
const KEYS: usize = 32;

fn key_time(index: usize) -> u32 {
    PERIOD * index as u32 / (KEYS as u32 - 1)
}

/// The keys that the three tracks share.
pub fn keys() -> impl Iterator<Item = Key> {
    (0..KEYS).map(|index| (key_time(index), numbers(key(0, index))))
}

fn results(transforms: impl Iterator<Item = Transform>) -> Vec<f64> {
    transforms.flat_map(numbers).map(f64::from).collect()
}

/// The position, rotation and scale tracks.
pub fn tracks() -> [Value; 3] {
    let track = |property: &str, part: Range<usize>| {
        let written =
            |(time, value): Key| json!({ "t": in_seconds(time), "value": value[part.clone()] });
        let keys: Vec<_> = keys().map(written).collect();
        json!({ "type": "property", "property": property, "keys": keys })
    };
    [
        track("transform.position", 0..3),
        track("transform.rotation", 3..7),
        track("transform.scale", 7..10),
    ]
}

pub(crate) fn empty_stage() -> Stage {
    Stage::new(|world, props| {
        results(props.iter().filter_map(|&prop| world.get::<Transform>(prop).map(|found| *found)))
    })
}

pub(crate) fn stage(size: usize) -> Result<Stage, Diagnostic> {
    empty_stage().fill(size, &json!({ "name": "Prop" }), &json!(tracks()), PERIOD)
}

/// From one key to the next: each part's first value, and how much it changes.
struct Stretch {
    start: u32,
    end: u32,
    per_tick: f32,
    position: [Vec3A; 2],
    rotation: [Vec4; 2],
    scale: [Vec3A; 2],
}

struct Prop {
    time: u32,
    cursor: u32,
}

/// One cached cursor for all three tracks, and a plain nlerp.
pub(crate) struct Bare {
    stretches: Vec<Stretch>,
    props: Vec<Prop>,
    transforms: Vec<Transform>,
}

impl Bare {
    pub fn new(size: usize) -> Self {
        let stretch = |index| {
            let (from, to) = (key(0, index), key(0, index + 1));
            let (start, end) = (key_time(index), key_time(index + 1));
            Stretch {
                start,
                end,
                per_tick: 1.0 / (end - start) as f32,
                position: [from.position, to.position - from.position].map(Vec3A::from),
                rotation: [from.rotation, to.rotation - from.rotation].map(Vec4::from),
                scale: [from.scale, to.scale - from.scale].map(Vec3A::from),
            }
        };
        Self {
            stretches: (0..KEYS - 1).map(stretch).collect(),
            props: (0..size).map(|index| Prop { time: phase(index, PERIOD), cursor: 0 }).collect(),
            transforms: vec![Transform::IDENTITY; size],
        }
    }
}

impl Simulation for Bare {
    fn step(&mut self) {
        let stretches = self.stretches.as_slice();
        for (prop, transform) in self.props.iter_mut().zip(&mut self.transforms) {
            prop.time += STEP;
            while prop.time >= stretches[prop.cursor as usize].end {
                prop.cursor += 1;
                if prop.cursor as usize == stretches.len() {
                    (prop.time, prop.cursor) = (prop.time - PERIOD, 0);
                }
            }
            let Stretch { start, per_tick, position, rotation, scale, .. } =
                &stretches[prop.cursor as usize];
            let weight = (prop.time - start) as f32 * per_tick;
            *transform = Transform {
                position: (position[0] + position[1] * weight).into(),
                rotation: Quat::from_vec4((rotation[0] + rotation[1] * weight).normalize()),
                scale: (scale[0] + scale[1] * weight).into(),
            };
        }
    }

    fn results(&self) -> Vec<f64> {
        results(self.transforms.iter().copied())
    }
}
