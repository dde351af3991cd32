//! Setting the volumes of buses: from code, as properties, and by ducking.

use std::sync::Arc;

use hecs::Entity;

use super::bus::{Bus, usual_spelling};
use super::ducking::{Duck, Ducking, Turn};
use super::playback::sane_volume;
use super::state::Audio;
use crate::properties::{Storage, Value};
use crate::{Time, World};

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

    /// Has one bus lower another from this instant on, in place of any rule for the same two buses.
    /// A depth of 0 turns that off. There is no ducking until this or a scene asks for it.
    pub fn set_ducking(&mut self, rule: Ducking) {
        let now = self.clock.now();
        let rule = Ducking {
            bus: usual_spelling(&rule.bus).into(),
            by: usual_spelling(&rule.by).into(),
            depth: if rule.depth.is_nan() { 0.0 } else { rule.depth.clamp(0.0, 1.0) },
            attack: rule.attack.clamp(Time::ZERO, Time::LIMIT),
            release: rule.release.clamp(Time::ZERO, Time::LIMIT),
        };
        let ducks = &mut self.resource_or_default::<Audio>().ducks;
        let earlier = ducks.iter_mut().find(|duck| {
            duck.replaced.is_none() && (&duck.rule.bus, &duck.rule.by) == (&rule.bus, &rule.by)
        });
        match earlier {
            Some(earlier) if earlier.rule == rule => return,
            Some(earlier) => earlier.replaced = Some(now),
            None => {}
        }
        if rule.depth > 0.0 {
            let turn = Turn { instant: now, amount: 0.0, is_down: false };
            ducks.push(Duck { rule, turn, settled: now, replaced: None });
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
pub(super) fn volume_property(name: &str) -> Option<(String, Arc<dyn Storage>)> {
    let (owner, rest) = name.split_once('.')?;
    let (bus, field) = rest.rsplit_once('.')?;
    let fits = owner.eq_ignore_ascii_case("bus")
        && !bus.is_empty()
        && field.eq_ignore_ascii_case("volume");
    let bus = usual_spelling(bus);
    fits.then(|| (format!("bus.{bus}.volume"), Arc::new(Volume(bus.into())) as _))
}
