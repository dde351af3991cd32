//! The methods that the sequencer adds to a world.

mod actions;
mod handle;

use cueline_engine::{Entity, World};

pub(crate) use self::actions::install_actions;
pub use self::handle::DirectorHandle;
use crate::compile::{Playheads, Track, TrackKinds};
use crate::director::{Director, Status};
use crate::events::{Counters, Notice, Subscription, Topic};
use crate::sequencer::{counters, run, sequencer, status, subscribers};

/// What the sequencer adds to a [`World`], once it has been [installed](crate::install).
pub trait Sequencing: sealed::Sealed {
    /// The director on `entity`, to command; `None` if it has none.
    fn director(&mut self, entity: Entity) -> Option<DirectorHandle<'_>>;

    /// Plays a timeline from code, on `owner`: targets are found below that, and the director stops
    /// while it is inactive and is cancelled if it is despawned. With no owner, use slots.
    ///
    /// The handle's [`entity`](DirectorHandle::entity) is a new one, which is despawned when the
    /// play is over. From then on [`director`](Self::director) gives `None` for it.
    fn play(&mut self, director: Director, owner: Option<Entity>) -> DirectorHandle<'_>;

    /// Where the director on `entity` stood when the sequencer last looked at the world.
    fn director_status(&self, entity: Entity) -> Option<Status>;

    /// Makes the directors agree at once with what has changed in the world since the last step,
    /// as they would on the next one: a despawned director cancels, say.
    fn settle_directors(&mut self);

    /// Calls `subscriber` whenever a timeline starts, nested or not, before its `onStart` action.
    fn on_sequence_start(
        &mut self,
        subscriber: impl FnMut(&mut World, &Notice) + Send + 'static,
    ) -> Subscription;

    /// Calls `subscriber` for every marker, before the marker's action.
    fn on_marker(
        &mut self,
        subscriber: impl FnMut(&mut World, &Notice) + Send + 'static,
    ) -> Subscription;

    /// Calls `subscriber` for each marker that has this `action` or `id`.
    fn on_marker_named(
        &mut self,
        name: &str,
        subscriber: impl FnMut(&mut World, &Notice) + Send + 'static,
    ) -> Subscription;

    /// Calls `subscriber` whenever a timeline ends, watched or skipped, before its `onEnd` action.
    fn on_sequence_end(
        &mut self,
        subscriber: impl FnMut(&mut World, &Notice) + Send + 'static,
    ) -> Subscription;

    /// Drops a subscriber. Replacing the scene drops them all.
    fn unsubscribe(&mut self, subscription: Subscription);

    /// The timelines that are playing, as a kind of track sees them. Inside a track's own hook this
    /// is `None`: use its context's `playhead` there.
    fn playheads(&self) -> Option<Playheads<'_>>;

    /// What the sequencer has done so far.
    fn sequencer_counters(&self) -> Counters;

    /// Makes `T` the kind of track whose `type` is `name`, for timelines loaded from now on.
    fn add_track_kind<T: Track>(&mut self, name: &'static str);
}

mod sealed {
    pub trait Sealed {}
    impl Sealed for cueline_engine::World {}
}

impl Sequencing for World {
    fn director(&mut self, entity: Entity) -> Option<DirectorHandle<'_>> {
        self.settle_directors();
        self.ecs().satisfies::<&Director>(entity).then_some(DirectorHandle { world: self, entity })
    }

    fn play(&mut self, mut director: Director, owner: Option<Entity>) -> DirectorHandle<'_> {
        director.settings.is_passing = true;
        let timeline = self.assets().get(&director.settings.timeline);
        let name = timeline.map(|it| it.name().replace(['/', '\\'], " ")).unwrap_or_default();
        // The mark keeps it from hiding a child of the owner that has the timeline's name.
        let entity = self.spawn(&format!("@{name}"), owner, (director,));
        if owner.is_some_and(|owner| self.parent(entity) != Some(owner)) {
            self.despawn(entity);
        }
        self.settle_directors();
        DirectorHandle { world: self, entity }
    }

    fn director_status(&self, entity: Entity) -> Option<Status> {
        status(self, entity)
    }

    fn settle_directors(&mut self) {
        run(self, false);
    }

    fn on_sequence_start(
        &mut self,
        subscriber: impl FnMut(&mut World, &Notice) + Send + 'static,
    ) -> Subscription {
        subscribers(self).add(Topic::Start, Box::new(subscriber))
    }

    fn on_marker(
        &mut self,
        subscriber: impl FnMut(&mut World, &Notice) + Send + 'static,
    ) -> Subscription {
        subscribers(self).add(Topic::Marker, Box::new(subscriber))
    }

    fn on_sequence_end(
        &mut self,
        subscriber: impl FnMut(&mut World, &Notice) + Send + 'static,
    ) -> Subscription {
        subscribers(self).add(Topic::End, Box::new(subscriber))
    }

    fn on_marker_named(
        &mut self,
        name: &str,
        mut subscriber: impl FnMut(&mut World, &Notice) + Send + 'static,
    ) -> Subscription {
        let name = name.to_owned();
        self.on_marker(move |world, notice| {
            if notice.action() == name || notice.entry().text("item") == Some(&name) {
                subscriber(world, notice);
            }
        })
    }

    fn unsubscribe(&mut self, subscription: Subscription) {
        subscribers(self).remove(subscription);
    }

    fn playheads(&self) -> Option<Playheads<'_>> {
        sequencer(self).map(|sequencer| Playheads(sequencer))
    }

    fn sequencer_counters(&self) -> Counters {
        counters(self)
    }

    fn add_track_kind<T: Track>(&mut self, name: &'static str) {
        self.resource_or_default::<TrackKinds>().add::<T>(name);
    }
}
