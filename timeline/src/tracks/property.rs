//! `property` tracks: keys for one field.

mod driver;
pub(super) mod format;
mod rate;

use std::sync::{Arc, Mutex, PoisonError};

use cueline_engine::animation::{ConstraintLayer, Curve, Ease, Key};
use cueline_engine::assets::{Fields, Json, Loader, Place};
use cueline_engine::format::{Definitions, Record};
use cueline_engine::properties::{Kind, Property, Value};
use cueline_engine::{Diagnostic, Time};
use rustc_hash::FxHashMap;

use self::driver::{Envelope, JointDriver, PropertyDriver};
use self::format::{KeyFormat, PropertyTrackFormat};
use super::{BuiltIn, Driver, Drives, Schedule, Track, TrackContext};
use crate::compile::Item;

pub(super) const KIND: BuiltIn = BuiltIn::new::<PropertyTrack>("property");

/// Keys for one property of its target.
pub(super) struct PropertyTrack {
    property: Property,
    /// The property, as written.
    name: Arc<str>,
    envelope: Envelope,
    priority: i32,
    origin: Option<(Arc<str>, Place)>,
    /// Kept only where the target decides the kind, as for `values.<name>`.
    written: Vec<WrittenKey>,
    key_times: Vec<Time>,
    by_kind: Mutex<FxHashMap<Kind, Compiled>>,
    rate: Option<rate::Rate>,
}

struct WrittenKey {
    time: Time,
    value: serde_json::Value,
    ease: Ease,
    place: Place,
}

/// The keys that are of one kind, and a fault for each that is not.
#[derive(Clone, Default)]
struct Compiled {
    driver: Option<Arc<PropertyDriver>>,
    faults: Vec<Diagnostic>,
}

impl Track for PropertyTrack {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        loader: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        let format = PropertyTrackFormat::from_fields(track)?;
        let PropertyTrackFormat { property: name, start, ease_in, ease_out, additive, .. } = format;
        let property =
            loader.world().property(name.read()?).map_err(|fault| fault.at(name.place()))?;
        let duration = schedule.duration();
        let end = format.end.unwrap_or(duration);
        let envelope = Envelope { start, end, ease_in, ease_out, additive };
        if let Some(end) = track.json("end").filter(|_| envelope.end < envelope.start) {
            return Err(end.fault("the track ends before it starts"));
        }
        let origin = format.origin.map(|origin| read_origin(origin, &property)).transpose()?;
        let written = format.keys.read(|KeyFormat { at, value, ease }, _| {
            Ok(WrittenKey { time: at.t, value: value.to_value(), ease, place: value.place() })
        });
        let mut this = Self {
            priority: format.priority,
            property,
            name: name.read()?,
            envelope,
            origin,
            key_times: written.iter().map(|key| key.time).collect(),
            written,
            by_kind: Mutex::default(),
            rate: None,
        };
        if let Some(kind) = this.property.kind() {
            let Compiled { driver, faults } = this.compile(kind);
            faults.into_iter().for_each(|fault| name.report(fault));
            if let Some(curve) = driver.as_ref().and_then(|driver| driver.curve())
                && this.property.field_name() == "emitter.rate"
            {
                let times = this.written.iter().map(|key| key.time);
                this.rate = Some(rate::Rate::new(curve, times, envelope, schedule));
            }
            this.by_kind =
                Mutex::new([(kind, Compiled { driver, faults: Vec::new() })].into_iter().collect());
            this.written = Vec::new();
        }
        // A range that reaches an end of the timeline counts there too, so its last value can be kept.
        let start = if envelope.start <= Time::ZERO { -Time::FOREVER } else { envelope.start };
        schedule
            .drive(start..if envelope.end >= duration { Time::FOREVER } else { envelope.end }, 0);
        Ok(this)
    }

    fn describe(definitions: &mut Definitions) -> serde_json::Value {
        PropertyTrackFormat::describe(definitions)
    }

    fn items(&self) -> Option<Vec<Item>> {
        let Envelope { start, end, .. } = self.envelope;
        let (whole, unnamed) =
            (Item::stretch(start, end, self.name.clone()), Arc::<str>::default());
        let keys = self.key_times.iter().map(|&time| Item::instant(time, unnamed.clone()));
        Some(std::iter::once(whole).chain(keys).collect())
    }

    fn follows_target(&self) -> bool {
        true
    }

    fn begin(&self, _: usize, context: &mut TrackContext<'_>) {
        self.rate.iter().for_each(|rate| rate.begin(context));
    }

    fn follow(&self, _: usize, context: &mut TrackContext<'_>) {
        self.rate.iter().for_each(|rate| rate.follow(context));
    }

    fn end(&self, _: usize, context: &mut TrackContext<'_>) {
        self.rate.iter().for_each(|rate| rate.end(context));
    }

    fn drive(&self, _: usize, drives: &mut Drives<'_>) {
        let target = drives.target();
        let held = || drives.value(target, &self.property)?.kind();
        let kind = self
            .property
            .kind()
            .or_else(held)
            .or_else(|| self.guess_kind())
            .unwrap_or(Kind::Number);
        let mut by_kind = self.by_kind.lock().unwrap_or_else(PoisonError::into_inner);
        let Compiled { driver, faults } =
            by_kind.entry(kind).or_insert_with(|| self.compile(kind)).clone();
        faults.into_iter().for_each(|fault| drives.report(fault));
        let origin = match &self.origin {
            Some((name, place)) => match drives.find(name) {
                None => {
                    return drives.report(
                        Diagnostic::warning(format!("cannot find the origin `{name}`"))
                            .with_code("lost-target")
                            .at(place.clone()),
                    );
                }
                found => found,
            },
            None => None,
        };
        if let Some(driver) = driver {
            let claim = match self
                .joint_part()
                .zip(drives.world().parent(target))
                .filter(|_| drives.world().is_socket(target))
            {
                Some(((part, lane), model)) => {
                    let (property, recipe) = (
                        drives.world().constraint_property(ConstraintLayer::Joints),
                        (Arc::as_ptr(&driver), target),
                    );
                    drives
                        .add(
                            model,
                            &property,
                            Arc::new(JointDriver { keys: driver, socket: target, part, lane }),
                        )
                        .made_from(recipe)
                }
                None => drives.add(target, &self.property, driver),
            };
            claim.priority(self.priority).relative_to(origin);
            if self.envelope.additive {
                claim.additive();
            }
        }
    }
}

impl PropertyTrack {
    /// Its property as [`Constraint::Joint`](cueline_engine::animation::Constraint) has it, if that is of a transform.
    fn joint_part(&self) -> Option<(u8, Option<u8>)> {
        let (is_euler, lane) = self.property.selection();
        match self.property.field_name() {
            "transform.position" => Some((0, lane)),
            "transform.rotation" => Some((1 + u8::from(is_euler), lane)),
            "transform.scale" => Some((3, lane)),
            _ => None,
        }
    }

    /// The kind that the keys look like. Only a key with no quotes settles it for certain, since
    /// `"0"` is a number among numbers.
    fn guess_kind(&self) -> Option<Kind> {
        let mut values = self.written.iter().map(|key| &key.value);
        let first = values.clone().find(|value| Value::guess(value).is_some())?;
        let bare =
            values.find(|value| !value.is_string()).and_then(|value| Value::guess(value)?.kind());
        bare.filter(|&kind| Value::parse(kind, first).is_some())
            .or_else(|| Value::guess(first)?.kind())
    }

    fn compile(&self, kind: Kind) -> Compiled {
        let (mut keys, mut faults) = (Vec::new(), Vec::new());
        for key in &self.written {
            match Value::parse(kind, &key.value) {
                Some(value) => keys.push(Key::new(key.time, value, key.ease)),
                None if faults.len() < 100 => {
                    let written = key.value.to_string();
                    let written = &written[..written.floor_char_boundary(40)];
                    let message = format!(
                        "this key of `{}` should be {}, but is `{written}`; it is left out",
                        self.property.field_name(),
                        kind.describe()
                    );
                    let fault = Diagnostic::warning(message).with_code("wrong-type");
                    faults.push(fault.at(key.place.clone()));
                }
                None => {}
            }
        }
        let driver = Curve::new(keys).map(|curve| {
            Arc::new(PropertyDriver::new(curve, self.envelope, self.origin.is_some()))
        });
        Compiled { driver, faults }
    }
}

fn read_origin(origin: Json<'_>, property: &Property) -> Result<(Arc<str>, Place), Diagnostic> {
    if property.is_whole()
        && matches!(property.field_name(), "transform.position" | "transform.rotation")
    {
        return Ok((origin.read()?, origin.place()));
    }
    Err(origin.fault("only `transform.position` and `transform.rotation` can have an `origin`"))
}
