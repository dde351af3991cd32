//! Tells the tracks of open spans how their time runs, for whatever keeps a clock of its own.

use cueline_engine::time::Anchor;
use cueline_engine::{Entity, Time, World};

use super::moves::Policy;
use super::presenting::Shown;
use super::sequencer::{Following, Open, Sequencer};
use crate::playback::{DirectorClock, Id};
use crate::tracks::{ItemKey, Passage, Track, TrackContext};

type Hook = fn(&dyn Track, usize, &mut TrackContext<'_>);

impl Sequencer {
    /// How the move under way passes an item. Only play can do that in more than one way.
    pub(super) fn passage(&self, in_play: Passage) -> Passage {
        match self.mode.policy {
            Policy::Play => in_play,
            Policy::Deliver => Passage::Jumped,
            Policy::Seek | Policy::Scrub => Passage::Sought,
            Policy::Skip => Passage::Skipped,
        }
    }

    /// Notes that a director has been put somewhere, so that its spans lose any lead.
    pub(super) fn note_displacement(&mut self, root: Id) {
        let passage = Some(self.passage(Passage::Jumped));
        if passage == Some(Passage::Sought) {
            self.camera.forget(root);
        }
        let displaced = &mut self.directors[root].displaced;
        *displaced = passage.max(*displaced);
    }

    /// Has a director's open spans looked at before the present instant is over.
    #[inline]
    pub(super) fn follow_soon(&mut self, root: Id) {
        let transport = &self.players.transports[root];
        if transport.followers > 0 && self.unfollowed.last() != Some(&(root, transport.order)) {
            self.unfollowed.push((root, transport.order));
        }
    }

    /// A player's time and its rate, as if neither a hold nor its end had stopped it.
    fn pace(&self, world: &World, id: Id) -> (Time, f64) {
        let (player, scale) = (&self.players[id], world.clock().scale());
        let Some(link) = &player.link else {
            let transport = &self.players.transports[id];
            let rate = match (player.is_live(), transport.clock) {
                (true, DirectorClock::Manual) => 0.0,
                (true, DirectorClock::Game) => transport.unheld_rate(scale),
                // A correction of the `audio` clock reaches spans as a move, not as a change of pitch.
                (true, _) => transport.unheld_rate(1.0),
                (false, _) if crate::effects::is_frozen(world, self.runs[id].entity) => 0.0,
                (false, DirectorClock::Game | DirectorClock::Manual) => scale,
                (false, _) => 1.0,
            };
            return (self.players.time_at(id, world.clock().now()), rate);
        };
        let ((time, rate), speed) = (self.pace(world, link.parent), link.window.speed);
        match player.is_live() {
            true => (player.time_under(time), rate * speed),
            false => {
                (player.time + (time - link.parent_time).scaled(speed.abs()), rate * speed.abs())
            }
        }
    }

    /// How an item that starts at `start` stands, if it has no lead.
    pub(super) fn following(&mut self, world: &World, id: Id, start: Time) -> Following {
        let (time, rate) = self.pace(world, id);
        self.serial += 1;
        Following {
            key: ItemKey(self.serial),
            age: Anchor::new(world.clock().now(), time - start, rate),
            is_disabled: self.is_disabled_child(world, id),
        }
    }

    /// The latest time of a player's present lap that the timelines above it let it reach.
    fn last_time(&self, id: Id) -> Time {
        let player = &self.players[id];
        let cut = player.link.as_ref().map(|link| {
            let last = link.window.child_time(self.last_time(link.parent));
            last.max(link.window.first) - player.lap_start()
        });
        cut.unwrap_or(Time::FOREVER).min(player.timeline.duration())
    }

    /// Tells the track of an open span that it has begun, and from now on how its time runs.
    pub(super) fn begin_following(
        &mut self,
        world: &mut World,
        (id, index): (Id, u32),
        target: Option<Entity>,
        passage: Passage,
    ) {
        let span = &self.players[id].timeline.spans[index as usize];
        let (item, start, root) = ((id, span.track, span.item), span.start, self.players[id].root);
        let Ok(at) = self.runs[id].find_open(index) else { return };
        let following = self.following(world, id, start);
        if self.runs[id].open[at].following.replace(Box::new(following)).is_none() {
            self.players.transports[root].followers += 1;
        }
        self.follow_soon(root);
        self.note_presenter(id);
        self.check_shot(world, Shown { player: id, track: item.1, item: item.2 });
        self.call_track(world, item, target, following, passage, |track, item, context| {
            track.begin(item, context)
        });
    }

    /// Tells the track of an open span that it has ended, if it was told that it began.
    pub(super) fn end_following(
        &mut self,
        world: &mut World,
        id: Id,
        open: &mut Open,
        passage: Passage,
    ) {
        let Some(following) = open.following.take() else { return };
        let span = &self.players[id].timeline.spans[open.span as usize];
        let (item, root) = ((id, span.track, span.item), self.players[id].root);
        if self.players.transports[root].hold.is_some() {
            // It may have been waiting for this span's voice.
            self.follow_soon(root);
        }
        self.players.transports[root].followers -= 1;
        let target = open.instance.or(open.target);
        self.call_track(world, item, target, *following, passage, |track, item, context| {
            track.end(item, context)
        });
    }

    /// Moves an open span to its track's new target, if the track asks for that.
    pub(super) fn change_target(
        &mut self,
        world: &mut World,
        (id, index): (Id, u32),
        target: Option<Entity>,
    ) {
        let Ok(at) = self.runs[id].find_open(index) else { return };
        let (timeline, open) = (&self.players[id].timeline, &self.runs[id].open[at]);
        let kind = &timeline.tracks[timeline.spans[index as usize].track as usize].kind;
        if open.target == target || open.following.is_none() || !kind.follows_target() {
            return;
        }
        let mut open = self.runs[id].open.remove(at);
        self.end_following(world, id, &mut open, Passage::Stopped);
        open.target = target;
        self.runs[id].open.insert(at, open);
        self.begin_following(world, (id, index), target, Passage::Jumped);
    }

    pub(super) fn is_disabled_child(&self, world: &World, id: Id) -> bool {
        self.players[id].root != id && !world.is_enabled(self.runs[id].entity)
    }

    pub(super) fn call_track(
        &self,
        world: &mut World,
        (id, track, item): (Id, u32, u32),
        target: Option<Entity>,
        Following { key, age, is_disabled }: Following,
        passage: Passage,
        hook: Hook,
    ) {
        let (director, last_time) = (self.runs[id].entity, self.last_time(id));
        let strings = self.strings_of(id).cloned();
        let mut context = TrackContext {
            world,
            director,
            target,
            key,
            age,
            last_time,
            passage,
            is_disabled,
            strings,
        };
        hook(&*self.players[id].timeline.tracks[track as usize].kind, item as usize, &mut context);
    }

    /// Calls [`Track::follow`] for each open span of a director whose time now runs differently.
    pub(super) fn update_followers(&mut self, world: &mut World, root: Id) {
        let is_manual = self.players.transports[root].clock == DirectorClock::Manual;
        let is_audio = self.players.transports[root].clock == DirectorClock::Audio;
        let displaced = match self.directors[root].displaced.take() {
            // A skip that stopped at a hold has only been a seek.
            Some(Passage::Skipped) if self.players[root].is_live() => Some(Passage::Sought),
            None if is_manual && self.players[root].is_live() => Some(Passage::Sought),
            other => other,
        };
        let now = world.clock().now();
        for id in self.players.family(root) {
            let ((time, rate), is_disabled) =
                (self.pace(world, id), self.is_disabled_child(world, id));
            for at in 0..self.runs[id].open.len() {
                let open = &mut self.runs[id].open[at];
                let span = &self.players[id].timeline.spans[open.span as usize];
                let Some(following) = open.following.as_deref_mut() else { continue };
                let age = following.age.time_at(now);
                let stays = span.is_free && displaced == Some(Passage::Jumped) && age > Time::ZERO;
                let passage = displaced.filter(|_| !stays).unwrap_or(Passage::Played);
                // On the manual clock, the advance that ended a timeline has left this behind.
                let lags = is_manual && !span.rings_out && !span.is_free && age < time - span.start;
                let passage = if lags { passage.max(Passage::Sought) } else { passage };
                let gain = if is_audio {
                    world.clock().audio_gain_since(following.age.instant())
                } else {
                    Time::ZERO
                };
                let played = age + gain.scaled(following.age.rate());
                let wanted = if passage == Passage::Played { played } else { time - span.start };
                let is_same = (wanted, rate, is_disabled)
                    == (age, following.age.rate(), following.is_disabled);
                if is_same && passage != Passage::Skipped {
                    continue;
                }
                (following.age, following.is_disabled) =
                    (Anchor::new(now, wanted, rate), is_disabled);
                let (item, target, following) =
                    ((id, span.track, span.item), open.instance.or(open.target), *following);
                self.call_track(world, item, target, following, passage, |track, item, context| {
                    track.follow(item, context)
                });
            }
        }
    }

    /// Whether a free span is open with some of its own length still to run.
    pub(super) fn runs_free(&self, world: &World, id: Id, index: u32) -> bool {
        let (span, run) = (&self.players[id].timeline.spans[index as usize], &self.runs[id]);
        let following = run.find_open(index).ok().and_then(|at| run.open[at].following.as_ref());
        span.is_free
            && following
                .is_some_and(|open| open.age.time_at(world.clock().now()) < span.end - span.start)
    }
}
