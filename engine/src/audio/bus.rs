//! Buses, and their volumes as properties.

use std::sync::Arc;

use hecs::Entity;
use serde::{Deserialize, Serialize};

use super::playback::sane_volume;
use super::state::Audio;
use crate::properties::{Storage, Value};
use crate::{Time, World};

/// The bus that all the others go through.
pub(super) const MASTER: &str = "master";

/// The built-in buses may be named in any case.
pub(super) fn usual_spelling(name: &str) -> &str {
    let built_in = ["sfx", "music", "voice", "ui", MASTER];
    built_in.into_iter().find(|usual| usual.eq_ignore_ascii_case(name)).unwrap_or(name)
}

/// A bus's volume, and how it has changed lately.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Bus {
    /// Each volume with the instant at which it was set. Before the first, it is 1.
    pub volumes: Vec<(Time, f32)>,
}

impl Bus {
    fn volume(&self) -> f32 {
        self.volumes.last().map_or(1.0, |&(_, volume)| volume)
    }

    /// The volumes that count from `instant` on.
    pub fn since(&self, instant: Time) -> &[(Time, f32)] {
        let later = self.volumes.partition_point(|&(set, _)| set <= instant);
        &self.volumes[later.saturating_sub(1)..]
    }
}

impl World {
    /// What a bus multiplies its voices by: 1 until it is set.
    pub fn bus_volume(&self, bus: &str) -> f32 {
        let bus = self.resource::<Audio>().and_then(|audio| audio.buses.get(usual_spelling(bus)));
        bus.map_or(1.0, Bus::volume)
    }

    /// Sets a bus's volume from this instant on. It is kept within 0 and 1,000.
    pub fn set_bus_volume(&mut self, bus: &str, volume: f32) {
        let (now, name, volume) = (self.clock.now(), usual_spelling(bus), sane_volume(volume));
        let buses = &mut self.resource_or_default::<Audio>().buses;
        match buses.get_mut(name) {
            Some(bus) if bus.volume() == volume => {}
            Some(bus) => {
                bus.volumes.pop_if(|(set, _)| *set >= now);
                bus.volumes.push((now, volume));
            }
            None => drop(buses.insert(name.into(), Bus { volumes: vec![(now, volume)] })),
        }
    }
}

struct Volume(Arc<str>);

impl Storage for Volume {
    fn get(&self, world: &mut World, _: Entity) -> Option<Value> {
        Some(Value::Number(world.bus_volume(&self.0).into()))
    }

    fn set(&self, world: &mut World, _: Entity, value: &Value) {
        if let Value::Number(volume) = value {
            world.set_bus_volume(&self.0, *volume as f32);
        }
    }

    fn is_global(&self) -> bool {
        true
    }
}

/// If `name` is `bus.<name>.volume`, its usual spelling and where its value is kept.
pub(crate) fn volume_property(name: &str) -> Option<(String, Arc<dyn Storage>)> {
    let (owner, rest) = name.split_once('.')?;
    let (bus, field) = rest.rsplit_once('.')?;
    let fits = owner.eq_ignore_ascii_case("bus")
        && !bus.is_empty()
        && field.eq_ignore_ascii_case("volume");
    let bus = usual_spelling(bus);
    fits.then(|| (format!("bus.{bus}.volume"), Arc::new(Volume(bus.into())) as _))
}
