//! Tracks that write one property at one time, with nothing but their order to choose between them.

use std::ops::Range;

use cueline_engine::properties::{ComponentMask, Kind, PropertyId};
use cueline_engine::{Entity, Time, World};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Context;
use super::conditions::can_all_hold;
use super::tree::{Playing, Tree, overlap};
use crate::compile::{Claim, CompiledTrack, Condition, Drives, Layer, Role, Span};
use crate::sequencer::claims_of;
use crate::stack::is_reserved;

/// How many earlier writers each is compared with, so that the work grows linearly.
pub(super) const MAX_RIVALS: usize = 64;

struct Write<'a> {
    claim: Claim,
    /// The target as written, where the entity is unknown.
    unbound: Option<&'a str>,
    span: &'a Span,
    track: &'a CompiledTrack,
    playing: &'a Playing,
}

impl Write<'_> {
    fn conditions(&self) -> impl Iterator<Item = &Condition> {
        self.playing.conditions.iter().chain(&self.track.condition)
    }

    /// Whether both write one part of their property, with the variables as they might be.
    fn meets(&self, other: &Self) -> bool {
        let (one, two) = (&self.claim.property, &other.claim.property);
        // An Euler angle claims the whole rotation, but leaves the other angles as they are.
        let are_axes =
            [one, two].iter().all(|it| !it.is_whole() && it.kind() == Some(Kind::Number));
        let share_components = (self.claim.mask & other.claim.mask) != ComponentMask::NONE;
        let is_same_part = if are_axes { one == two } else { share_components };
        is_same_part && can_all_hold(self.conditions().chain(other.conditions()))
    }

    fn subject(&self, world: &World) -> String {
        let property = &self.claim.property;
        let name = property.field_name().trim_start_matches('@');
        match self.unbound {
            _ if property.is_global() => format!("`{name}`"),
            Some("") => format!("`{name}` of the director"),
            Some(target) => format!("`{name}` of `{target}`"),
            None => format!("`{name}` of `{}`", world.path(self.claim.entity)),
        }
    }
}

/// A write by a director that runs from the scene's start, in that director's time.
struct Rival<'a> {
    write: Write<'a>,
    tree: &'a Tree,
    stretches: Vec<Range<Time>>,
}

pub(super) fn check(context: &mut Context<'_>) {
    let (stage, active) = (context.stage, context.world.active_property());
    let (mut rivals, mut switched) = (Vec::new(), FxHashSet::default());
    for tree in &stage.trees {
        for (index, playing) in tree.playings.iter().enumerate() {
            let writes = writes_of(context.world, tree, playing);
            check_priorities(context, &writes);
            let runs_at_once = tree.runs_at_once(context.world, playing);
            for write in writes.into_iter().filter(|write| write.unbound.is_none()) {
                if write.claim.property == active {
                    switched.insert(write.claim.entity);
                } else if runs_at_once && !is_reserved(&write.claim.property) {
                    let stretches = tree.outermost(index, write.span.start..write.span.end);
                    rivals.push(Rival { write, tree, stretches });
                }
            }
        }
    }
    // One that a timeline spawns or switches may never run beside the others.
    rivals.retain(|Rival { tree, .. }| {
        !stage.is_spawned(context.world, tree.director)
            && !context.world.lineage(tree.director).any(|above| switched.contains(&above))
    });
    check_directors(context, &rivals);
}

/// What a playing's tracks write.
fn writes_of<'a>(world: &mut World, tree: &Tree, playing: &'a Playing) -> Vec<Write<'a>> {
    let Playing { entity, timeline, cast, .. } = playing;
    let mut writes = Vec::new();
    for span in playing.distinct_spans().filter(|span| matches!(span.role, Role::Drive)) {
        let Some((track, target)) = playing.track(span.track) else { continue };
        let is_bound = target.is_some_and(|target| !tree.is_bare || target != tree.director);
        let claims = match &*track.type_name {
            _ if is_bound => claims_of(world, timeline, span, *entity, cast).0,
            // These two say what they write whatever their target has.
            "property" | "activation" => {
                let mut drives = Drives::new(world, *entity, cast, Entity::DANGLING);
                track.kind.drive(span.item as usize, &mut drives);
                drives.claims
            }
            _ => continue,
        };
        let unbound = (!is_bound).then(|| track.target.trim_matches(['/', '\\']));
        let write = |claim| Write { claim, unbound, span, track, playing };
        writes.extend(claims.into_iter().map(write));
    }
    writes
}

fn check_priorities(context: &mut Context<'_>, writes: &[Write<'_>]) {
    let mut peers = FxHashMap::<_, Vec<&Write<'_>>>::default();
    for write in writes {
        let (Claim { entity, property, layer, .. }, span) = (&write.claim, write.span);
        let Layer::Property { priority, additive: false, since } = *layer else { continue };
        // Placements and constraints take turns, or blend.
        if since > -Time::FOREVER || write.claim.property.kind() == Some(Kind::Constraints) {
            continue;
        }
        // An activation track hides another only if it also owns the time outside its spans.
        let is_flag = is_reserved(property);
        if is_flag && span.start > -Time::FOREVER {
            continue;
        }
        let earlier = peers.entry((*entity, write.unbound, property.id(), priority)).or_default();
        let clashes = |other: &&&Write<'_>| {
            other.span.track != span.track
                && overlap(&(other.span.start..other.span.end), &(span.start..span.end))
                && other.meets(write)
        };
        if let Some(other) = earlier.iter().rev().take(MAX_RIVALS).find(clashes) {
            let message = format!(
                "two tracks write {} at once, with equal priority; this later one wins",
                write.subject(context.world)
            );
            let fix = match is_flag {
                true => "put the spans of both on one track",
                false => "give one a higher `priority`, or keep them apart with `start` and `end`",
            };
            let help = format!("{fix}; the other is at {}", other.track.place);
            context.warn("equal-priority", &message, &write.track.place, &help);
        }
        earlier.push(write);
    }
}

fn check_directors(context: &mut Context<'_>, rivals: &[Rival<'_>]) {
    let mut peers = FxHashMap::<(Entity, PropertyId), Vec<&Rival<'_>>>::default();
    for rival in rivals {
        let Write { claim, track, .. } = &rival.write;
        let earlier = peers.entry((claim.entity, claim.property.id())).or_default();
        let clashes = |other: &&&Rival<'_>| {
            let is_shared = |own: &Range<Time>| other.stretches.iter().any(|it| overlap(it, own));
            // A director that refuses conflicts asks, as it starts, about all that it will write.
            let is_refused =
                rival.tree.settings.refuses_conflicts && is_shared(&(Time::ZERO..Time::FLICK));
            other.tree.director != rival.tree.director
                && (is_refused || rival.stretches.iter().any(is_shared))
                && other.write.meets(&rival.write)
        };
        if let Some(other) = earlier.iter().rev().take(MAX_RIVALS).find(clashes) {
            let world = &*context.world;
            let message = format!(
                "the directors `{}` and `{}` both play from the start, and both write {}",
                world.path(other.tree.director),
                world.path(rival.tree.director),
                rival.write.subject(world)
            );
            let help = format!(
                "nest one in the other, or start one later; the other track is at {}",
                other.write.track.place
            );
            context.warn("conflict", &message, &track.place, &help);
        }
        earlier.push(rival);
    }
}
