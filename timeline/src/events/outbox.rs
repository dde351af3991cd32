//! Events on their way from the sequencer to the game's code.

use std::collections::VecDeque;
use std::sync::Arc;

use cueline_engine::actions::ActionId;
use cueline_engine::journal::Details;
use cueline_engine::{Entity, World};
use serde_json::Value;

use super::notice::{Notice, Topic};
use super::subscribers::Subscribers;
use crate::playback::Id;

/// An event that has been journaled, and has yet to reach the game's code.
pub(crate) struct Pending {
    pub topic: Topic,
    /// Only if somebody subscribes to the topic.
    pub notice: Option<Box<Notice>>,
    pub action: Option<ActionId>,
    pub director: Entity,
    pub target: Option<Entity>,
    /// Only if it has params.
    pub event: Option<Arc<Details>>,
    pub player: Id,
    /// Its outermost director, with that one's order of creation.
    pub root: (Id, u64),
}

impl Pending {
    /// A marker that has yet to be filled in, and that nobody subscribes to.
    pub fn blank_marker() -> Self {
        let (notice, action, target, event) = Default::default();
        let (director, player) = (Entity::DANGLING, Id(0));
        Self {
            topic: Topic::Marker,
            notice,
            action,
            director,
            target,
            event,
            player,
            root: (player, 0),
        }
    }

    /// Tells the subscribers, and then runs the action.
    #[inline(always)]
    pub fn deliver(
        &self,
        world: &mut World,
        subscribers: fn(&mut World) -> &mut Subscribers,
    ) -> Result<(), String> {
        if let Some(notice) = &self.notice {
            Subscribers::tell(world, subscribers, self.topic, notice);
        }
        let params = self.event.as_ref().and_then(|it| it.get("params")).unwrap_or(&Value::Null);
        self.action.map_or(Ok(()), |it| world.run_action(it, self.director, self.target, params))
    }
}

#[derive(Default)]
pub(crate) struct Outbox {
    pending: VecDeque<Pending>,
    /// By topic: whether anybody subscribes.
    is_subscribed: [bool; 3],
    /// The director, with its order, of the last event delivered since the sequencer was idle.
    delivered: Option<(Id, u64)>,
}

impl Outbox {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.pending.is_empty()
    }

    pub fn push(&mut self, event: Pending) {
        self.pending.push_back(event);
    }

    pub fn pop(&mut self) -> Option<Pending> {
        self.pending.pop_front()
    }

    pub fn put_back(&mut self, event: Pending) {
        self.pending.push_front(event);
    }

    pub fn newest_mut(&mut self) -> Option<&mut Pending> {
        self.pending.back_mut()
    }

    #[inline]
    pub fn note_subscribers(&mut self, subscribers: &Subscribers) {
        self.is_subscribed = subscribers.topics();
    }

    #[inline]
    pub fn is_subscribed(&self, topic: Topic) -> bool {
        self.is_subscribed[topic as usize]
    }

    /// Notes the event that the game's code is about to get, or with `None` that all are done.
    #[inline]
    pub fn note_delivery(&mut self, event: Option<&Pending>) {
        self.delivered = event.map(|it| it.root);
    }

    /// The director whose event the game's code is being told of, or has just been.
    pub fn delivered(&self) -> Option<(Id, u64)> {
        self.delivered
    }
}
