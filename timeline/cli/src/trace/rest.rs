use std::collections::HashSet;

use cueline_engine::journal::Entry;
use cueline_engine::{Entity, World};
use cueline_timeline::{Director, Sequencing};

/// Tells when a scene has nothing new to show: each director has finished, cannot move, or has
/// gone round once, whether by a loop, a jump, a restart or a circle of `next`.
#[derive(Default)]
pub struct Rest {
    /// Each start and jump seen, as director, timeline, playhead and label.
    seen: HashSet<[String; 4]>,
    /// Paths of directors that have started the same timeline, or taken the same jump, twice.
    repeating: HashSet<String>,
}

impl Rest {
    pub fn note(&mut self, entry: &Entry) {
        let text = |key| entry.text(key).unwrap_or_default().to_owned();
        let is_stuck = entry.text("code") == Some("turn-limit");
        let is_turn = matches!(entry.text("phase"), Some("start" | "jump"))
            || entry.text("action").is_some_and(|action| action.starts_with("director."));
        let at = || format!("{:?} {}", entry.playhead(), text("action"));
        if is_stuck
            || is_turn
                && !self.seen.insert([text("director"), text("timeline"), at(), text("name")])
        {
            self.repeating.insert(text("director"));
        }
    }

    pub fn is_reached(&self, world: &World) -> bool {
        let mut directors = world.ecs().query::<(Entity, &Director)>();
        directors.iter().all(|(entity, _)| {
            world.director_status(entity).is_none_or(|status| {
                !status.is_moving
                    || status.has_gone_round
                    || self.repeating.contains(&world.path(entity))
            })
        })
    }
}
