//! Telling when a run is over.

use std::collections::HashSet;

use cueline_engine::journal::Entry;
use cueline_engine::{Entity, World};

use crate::{Director, Sequencing};

/// Tells when a scene has nothing new to show: each director has finished, cannot move, or has
/// gone round once, whether by a loop, a jump, a restart or a circle of `next`.
#[doc(hidden)]
#[derive(Default)]
pub struct Rest {
    /// Each start and jump seen, as director, timeline, playhead and label.
    seen: HashSet<[String; 4]>,
    /// Each director's path with a timeline that has started, or taken the same jump, twice there.
    /// A clip may play a timeline twice on its director's entity, and that is no loop.
    repeating: HashSet<[String; 2]>,
    /// Paths of directors that have turned more often than a step allows.
    stuck: HashSet<String>,
}

impl Rest {
    /// Call this with every journal entry, in order.
    pub fn note(&mut self, entry: &Entry) {
        let text = |key| entry.text(key).unwrap_or_default().to_owned();
        self.stuck.extend((entry.text("code") == Some("turn-limit")).then(|| text("director")));
        let is_turn = matches!(entry.text("phase"), Some("start" | "jump"))
            || entry.text("action").is_some_and(|action| action.starts_with("director."));
        let at = || format!("{:?} {}", entry.playhead(), text("action"));
        if is_turn && !self.seen.insert([text("director"), text("timeline"), at(), text("name")]) {
            self.repeating.insert([text("director"), text("timeline")]);
        }
    }

    /// Forgets who has gone round, since from here on the run may take another way.
    pub(super) fn forget_turns(&mut self) {
        self.seen.clear();
        self.repeating.clear();
    }

    /// Whether `world` has come to rest, given that the caller will resume those that `will_move`.
    pub(crate) fn is_reached(&self, world: &World, will_move: impl Fn(Entity) -> bool) -> bool {
        let is_resting = |entity| {
            let Some(status) = world.director_status(entity) else { return true };
            !(status.is_moving || will_move(entity))
                || status.has_gone_round
                || self.stuck.contains(&world.path(entity))
                || self.repeating.contains(&[world.path(entity), status.timeline.name().into()])
        };
        let mut directors = world.ecs().query::<(Entity, &Director)>();
        crate::effects::are_at_rest(world) && directors.iter().all(|(entity, _)| is_resting(entity))
    }
}
