//! What particles add to every world: a component, properties, an action and a system.

use hecs::Entity;
use serde::Deserialize;

use super::births::Births;
use super::settings::{DRAG, GLOW, LIFETIME, MAX_BURST, RATE, SIGNED, SPREAD, STRETCH};
use super::{Burst, Emitter, EmitterSettings, ParticleBudget, Space};
use crate::actions::Action;
use crate::assets::Json;
use crate::format::{self, AMOUNT, Items, Record, SHARE};
use crate::scene::Blueprint;
use crate::{Diagnostic, World, seconds};

/// A source of particles.
#[derive(Record)]
struct EmitterFormat<'a> {
    #[field(flatten)]
    settings: EmitterSettings,
    /// Particles that are born together.
    bursts: Items<'a, Burst>,
    /// A PNG or JPEG.
    #[field(format::TEXTURE)]
    texture: Option<Json<'a>>,
}

/// Gives off particles from the target's emitter.
#[derive(Deserialize, Record)]
#[record(serde)]
struct BurstParams {
    /// How many.
    #[field(0..=MAX_BURST, as = u32)]
    count: Count,
}

#[derive(Deserialize)]
#[serde(try_from = "u32")]
struct Count(u32);

impl TryFrom<u32> for Count {
    type Error = String;

    fn try_from(count: u32) -> Result<Self, String> {
        let fault = || format!("expected a count of at most {MAX_BURST}, found `{count}`");
        (count <= MAX_BURST).then_some(Self(count)).ok_or_else(fault)
    }
}

/// Registers the `emitter` component, its properties and its action.
pub(crate) fn install(world: &mut World) {
    world.save_component::<Emitter>("@emitter");
    world.add_component_reader::<Emitter>("emitter", |json, loader| {
        let EmitterFormat { mut settings, bursts, texture } = json.read()?;
        settings.bursts = bursts.read(|burst, _| Ok(burst));
        settings.texture = texture.and_then(|path| loader.refer(path));
        Ok(Blueprint::new(move |entity, world| {
            entity.add(Emitter::new(settings.clone(), world.clock()));
        }))
    });
    let schema = format::schema_of::<EmitterFormat<'_>>;
    world.describe_component("emitter", "Gives off particles.", schema);

    let mut add = |name, field: fn(&mut EmitterSettings) -> &mut f32, range| {
        world.add_property(name, move |it: &mut Emitter| field(&mut it.settings)).range(range);
    };
    add("emitter.rate", |it| &mut it.rate, RATE);
    add("emitter.lifetime", |it| &mut it.lifetime, LIFETIME);
    add("emitter.spread", |it| &mut it.spread, SPREAD);
    add("emitter.outward", |it| &mut it.outward, SIGNED);
    add("emitter.drag", |it| &mut it.drag, DRAG);
    add("emitter.spin", |it| &mut it.spin, SIGNED);
    add("emitter.size", |it| &mut it.size, AMOUNT);
    add("emitter.opacity", |it| &mut it.opacity, SHARE);
    add("emitter.glow", |it| &mut it.glow, GLOW);
    add("emitter.stretch", |it| &mut it.stretch, STRETCH);
    add("emitter.ragged", |it| &mut it.ragged, SHARE);
    world.add_property("emitter.velocity", |emitter: &mut Emitter| &mut emitter.settings.velocity);
    world.add_property("emitter.gravity", |emitter: &mut Emitter| &mut emitter.settings.gravity);
    world.add_property("emitter.color", |emitter: &mut Emitter| &mut emitter.settings.color);

    let burst = Action::described("emitter.burst", |call, params: BurstParams| {
        let clock = call.world.clock().clone();
        match call.world.get_mut::<Emitter>(call.target) {
            Some(emitter) => emitter.burst(params.count.0, &clock),
            None => call.fail(&format!("`{}` has no emitter", call.world.path(call.target))),
        }
    });
    world.add_action(burst.needs_target());
}

/// Notes where each emitter is, for its particles to set out from, and says so the first time that
/// they are over their budget.
pub(crate) fn system() -> impl FnMut(&mut World) + Send {
    let mut has_warned = false;
    move |world| {
        let (mut wanted, mut busiest) = (0.0, (0.0, Entity::DANGLING));
        for (entity, emitter) in &mut world.ecs.query::<(Entity, &mut Emitter)>() {
            let (clock, settings) = (world.clock(), &emitter.settings);
            if settings.space == Space::World {
                let lifetime = seconds(settings.longest_life().into());
                let run = emitter.shown_mut(clock);
                run.trail.record(run.age(clock), world.world_transform(entity), lifetime);
            }
            if !has_warned && world.is_enabled(entity) {
                let count = Births::new(emitter, clock).count();
                wanted += count;
                busiest = if count > busiest.0 { (count, entity) } else { busiest };
            }
        }
        if wanted == 0.0 {
            return;
        }
        if let Some(fault) = over_budget(world, wanted, busiest.1) {
            has_warned = true;
            world.diagnostics.report(fault);
        }
    }
}

fn over_budget(world: &World, wanted: f64, busiest: Entity) -> Option<Diagnostic> {
    let ParticleBudget(budget) = world.resource().copied().unwrap_or_default();
    (wanted > budget.into()).then(|| {
        Diagnostic::warning(format!(
            "there are more particles than the budget of {budget}, most of all from `{}`",
            world.path(busiest)
        ))
        .with_code("particle-budget")
        .with_outcome("all are thinned")
        .with_help("lower its `rate` or `lifetime`, or raise the `ParticleBudget`")
    })
}

impl World {
    /// The warning that a step would give if there are too many particles already.
    #[doc(hidden)]
    pub fn particles_over_budget(&self) -> Option<Diagnostic> {
        let mut emitters = self.ecs.query::<(Entity, &Emitter)>();
        let enabled = emitters.iter().filter(|&(entity, _)| self.is_enabled(entity));
        let counts: Vec<_> =
            enabled.map(|(at, it)| (Births::new(it, self.clock()).count(), at)).collect();
        let &(_, busiest) = counts.iter().max_by(|one, other| one.0.total_cmp(&other.0))?;
        over_budget(self, counts.iter().map(|(count, _)| count).sum(), busiest)
    }
}
