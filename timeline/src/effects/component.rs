//! The component that plays an effect, and how a scene's file gives one.

use cueline_engine::assets::{Handle, Json, Loader};
use cueline_engine::format::{self, Record, Schema, map_of};
use cueline_engine::particles::{Emitter, EmitterSettings};
use cueline_engine::properties::{Property, VALUE, Value};
use cueline_engine::scene::Blueprint;
use cueline_engine::time::Clock;
use cueline_engine::{Diagnostic, Entity, Time, World};
use serde::{Deserialize, Serialize};

use super::file::{EffectFile, load_preset, preset_names};
use crate::compile::ItemKey;

/// A component that plays an effect where its entity is. The layers are spawned below a child
/// called `Effect`, which has the [`Director`](crate::Director) of the effect's timeline.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Effect {
    pub(super) file: Handle<EffectFile>,
    /// Layer, property and value.
    pub(super) overrides: Vec<(String, String, serde_json::Value)>,
    /// Emits nothing. It keeps the time as any emitter does, and the layers copy that.
    pub(crate) timekeeper: Emitter,
    /// The entity with the director and the layers, once it is spawned.
    pub(super) root: Option<Entity>,
    /// When it completes; `None` for a loop.
    pub(super) length: Option<Time>,
    /// Whether its director follows its time, in place of keeping it.
    pub(super) is_led: bool,
    /// The clip that its director has been told to follow, and the age at which that clip stops
    /// it. `None` for a director that has to catch up in silence.
    #[serde(default)]
    pub(super) told: Option<(Option<ItemKey>, Option<Time>)>,
    /// Whether a clip's run has just been taken back, and not left to go on.
    #[serde(skip)]
    pub(crate) is_taken_back: bool,
    pub(super) is_paused: bool,
    /// Paused or disabled.
    pub(super) is_frozen: bool,
    /// Whether its entity is despawned when it ends.
    pub(super) is_passing: bool,
    /// The layers with no emitter that were switched off because it is not playing.
    pub(super) hidden: Option<Vec<Entity>>,
}

/// One instance of an effect.
#[derive(Record)]
#[record(lenient, short = "source")]
pub(super) struct EffectFormat<'a> {
    /// A preset's name, or an effect file.
    #[field(SOURCE)]
    source: Json<'a>,
    /// Instances with the same seed look alike.
    #[field(default)]
    seed: u32,
    /// Starts when it is spawned. Turn it off for one that a clip starts.
    #[field(default = true)]
    autoplay: bool,
    /// For each layer, the properties to set and their values.
    #[field(Schema(|all| map_of(map_of(VALUE.0(all)))))]
    overrides: Option<Json<'a>>,
}

const SOURCE: Schema = Schema(|_| {
    let mut schema = format::reference("effect");
    schema["examples"] = preset_names().collect();
    schema
});

/// How far an effect has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum EffectState {
    /// It has not been started, or has been stopped.
    Idle,
    /// Its layers are emitting. It may be paused.
    Playing,
    /// It has completed, and particles may still be in the air.
    Draining,
    /// It has completed, and they have all died.
    Drained,
}

impl Effect {
    /// An effect that starts at once, with a seed of 0.
    pub fn new(file: Handle<EffectFile>) -> Self {
        let mut timekeeper = Emitter::new(EmitterSettings::default(), &Clock::default());
        timekeeper.clear(&Clock::default());
        Self {
            file,
            overrides: Vec::new(),
            timekeeper,
            root: None,
            length: None,
            is_led: false,
            told: Some((None, None)),
            is_taken_back: false,
            is_paused: false,
            is_frozen: false,
            is_passing: false,
            hidden: None,
        }
    }

    /// Sets the seed. Instances of one effect look alike if they have the same.
    #[must_use]
    pub fn with_seed(mut self, seed: u32) -> Self {
        self.timekeeper.settings.seed = seed;
        self
    }

    /// Makes it wait for a particle clip, or for [`restart`](super::EffectHandle::restart).
    #[must_use]
    pub fn waiting(mut self) -> Self {
        (self.timekeeper.settings.autoplay, self.is_led) = (false, true);
        self
    }

    /// Gives a layer of this instance its own value of a property, such as `emitter.color`, written
    /// as a key of a track would be. One that does not fit is reported when the effect starts.
    #[must_use]
    pub fn with_override(
        mut self,
        layer: &str,
        property: &str,
        value: impl Into<serde_json::Value>,
    ) -> Self {
        self.overrides.push((layer.to_owned(), property.to_owned(), value.into()));
        self
    }

    /// The time since it started, laps included.
    pub fn age(&self, world: &World) -> Time {
        let clock = world.clock();
        if self.timekeeper.has_started(clock) { self.timekeeper.age(clock) } else { Time::ZERO }
    }

    /// How far it has come.
    pub fn state(&self, world: &World) -> EffectState {
        let clock = world.clock();
        let end = self.timekeeper.stop(clock).into_iter().chain(self.length).min();
        let is_drained = |layer| world.get::<Emitter>(layer).is_none_or(|it| it.is_drained(clock));
        match self.root {
            Some(root) if self.timekeeper.has_started(clock) => match end {
                Some(end) if end <= self.age(world) => match world.subtree(root).all(is_drained) {
                    true => EffectState::Drained,
                    false => EffectState::Draining,
                },
                _ => EffectState::Playing,
            },
            _ => EffectState::Idle,
        }
    }

    pub(super) fn read(json: Json<'_>, loader: &mut Loader<'_>) -> Result<Blueprint, Diagnostic> {
        let EffectFormat { source, seed, autoplay, overrides } = json.read()?;
        let Some((file, layers)) = find(source, loader)? else {
            return Ok(Blueprint::new(|_, _| {}));
        };
        let mut effect = Self::new(file).with_seed(seed);
        let left_out =
            |fault: Diagnostic| json.report(fault.with_outcome("these overrides are left out"));
        for (layer, values) in
            overrides.and_then(|it| it.entries().map_err(left_out).ok()).into_iter().flatten()
        {
            effect.read_overrides(layer, values, &layers, loader).unwrap_or_else(left_out);
        }
        Ok(Blueprint::of(if autoplay { effect } else { effect.waiting() }))
    }

    fn read_overrides(
        &mut self,
        layer: &str,
        values: Json<'_>,
        layers: &[String],
        loader: &mut Loader<'_>,
    ) -> Result<(), Diagnostic> {
        if layers.iter().all(|name| layer.split('/').next() != Some(name)) {
            return Err(no_layer(layer, layers).at(values.place()));
        }
        for (name, json) in values.entries()? {
            let value = json.to_value();
            match parse_override(loader.world(), name, &value) {
                Ok(_) => self.overrides.push((layer.to_owned(), name.to_owned(), value)),
                Err(fault) => json.report(fault.at(json.place()).with_outcome("it is left out")),
            }
        }
        Ok(())
    }
}

pub(super) fn no_layer(layer: &str, layers: &[String]) -> Diagnostic {
    Diagnostic::warning(format!("the effect has no layer `{layer}`"))
        .with_help(format!("its layers are `{}`", layers.join("`, `")))
}

pub(super) fn parse_override(
    world: &mut World,
    name: &str,
    json: &serde_json::Value,
) -> Result<(Property, Value), Diagnostic> {
    let property = world.property(name)?;
    let value = property.kind().map_or_else(|| Value::guess(json), |kind| Value::parse(kind, json));
    let fault = || Diagnostic::warning(format!("`{json}` is not a value for `{name}`"));
    Ok((property, value.ok_or_else(fault)?))
}

/// An effect's file, and the names of its layers.
type Found = (Handle<EffectFile>, Vec<String>);

/// `None` if the file could not be used, which has been reported.
fn find(reference: Json<'_>, loader: &mut Loader<'_>) -> Result<Option<Found>, Diagnostic> {
    let name: &str = reference.read()?;
    let found = match load_preset(loader.world(), name).transpose()? {
        Some(handle) => loader.world().assets().get(&handle).map(|file| (handle, file)),
        None => {
            if let Some(meant) = cueline_engine::assets::closest(name, preset_names())
                && !loader.can_find::<EffectFile>(reference)
            {
                let fault = reference.fault(format!("cannot find the effect `{name}`"));
                let help = format!("did you mean the preset `{meant}`?");
                return Err(fault.with_code("missing-asset").with_help(help));
            }
            loader.load_now::<EffectFile>(reference)
        }
    };
    Ok(found.map(|(handle, file)| (handle, file.layer_names.clone())))
}
