//! Which shot has the camera, and what it shows.
//!
//! Nothing here is played: a view is worked out from the open spans and the playheads, so it is
//! the same however they got there. Only damping and a blend out have a memory.

use std::cmp::Ordering;

use cueline_engine::glam::{Affine3A, Vec3};
use cueline_engine::properties::Value;
use cueline_engine::scene::{Camera, View};
use cueline_engine::{Entity, Time, Transform, World};

use super::presenting::Shown;
use super::sequencer::Sequencer;
use crate::playback::{DirectorClock, Id};
use crate::tracks::camera::{Blend, CameraTrack, Framing, Set, Shot, Source};
use crate::tracks::{ItemKey, Passage};

/// Blends that begin within blends count this deep.
const MAX_DEPTH: usize = 8;

/// What the camera remembers. A scrub, a seek or a load forgets it, so the view then snaps.
#[derive(Default)]
pub(super) struct CameraMemory {
    blend_out: Option<BlendOut>,
    lagging: Vec<Lag>,
}

#[derive(Clone, Copy)]
struct BlendOut {
    from: Framing,
    blend: Blend,
    since: Time,
    is_on_game_time: bool,
    root: Id,
    /// Of the shot that ended, and the first key given out after it did.
    keys: (ItemKey, u64),
}

/// Where a damped rig takes a target to be.
struct Lag {
    owner: (Shown, Entity, Time),
    position: Vec3,
    /// In game time.
    updated: Time,
    is_used: bool,
}

impl CameraMemory {
    pub fn is_empty(&self) -> bool {
        self.blend_out.is_none() && self.lagging.is_empty()
    }

    pub fn forget(&mut self, root: Id) {
        self.lagging.clear();
        self.blend_out.take_if(|out| out.root == root);
    }
}

impl BlendOut {
    fn elapsed(&self, world: &World) -> Time {
        (if self.is_on_game_time { world.clock().game_time() } else { world.clock().now() })
            - self.since
    }
}

/// The scene as one shot sees it: now, or at an earlier time of its outermost timeline.
struct Scene<'a> {
    sequencer: &'a mut Sequencer,
    world: &'a mut World,
    shot: Shown,
    past: Option<Time>,
}

impl Scene<'_> {
    fn find(&mut self, target: &str) -> Option<Entity> {
        let run = &self.sequencer.runs[self.shot.player];
        run.cast.resolve(self.world, run.entity, target).ok()
    }

    /// What tracks gave a property at the earlier time, if they are writing it.
    fn past_value(&mut self, entity: Entity, property: &str) -> Option<Value> {
        let (outer, Sequencer { players, ledger, .. }) = (self.past?, &*self.sequencer);
        let (root, now) = (players[self.shot.player].root, self.world.clock().now());
        let time_of = |id: Id| {
            let earlier = players.local_time(id, outer).filter(|_| players[id].root == root);
            earlier.unwrap_or_else(|| players.sample_time(id, now))
        };
        let key = (entity, self.world.property(property).ok()?.id());
        ledger.peek(self.world, players, key, &time_of)
    }

    fn matrix(&mut self, entity: Entity) -> Affine3A {
        let Some(mut local) = self.world.get::<Transform>(entity).map(|it| *it) else {
            return Affine3A::IDENTITY;
        };
        for (name, part) in
            [("transform.position", &mut local.position), ("transform.scale", &mut local.scale)]
        {
            if let Some(Value::Vec3(earlier)) = self.past_value(entity, name) {
                *part = earlier;
            }
        }
        let rotation = self.past_value(entity, "transform.rotation").and_then(|it| it.rotation());
        local.rotation = rotation.unwrap_or(local.rotation);
        self.world.parent(entity).map_or(Affine3A::IDENTITY, |parent| self.matrix(parent))
            * local.to_affine()
    }

    fn view_of(&mut self, target: &str) -> Option<View> {
        let entity = self.find(target)?;
        let pose = Transform::from_affine(self.matrix(entity));
        let fov = match self.past_value(entity, "camera.fov") {
            Some(Value::Number(fov)) => Camera::clamp_fov(fov as f32),
            _ => {
                self.world.get::<Camera>(entity).map_or(Camera::default().fov, |camera| camera.fov)
            }
        };
        Some(View::new(pose.position, pose.rotation, fov))
    }
}

impl Set for Scene<'_> {
    fn space(&mut self) -> Affine3A {
        self.matrix(self.sequencer.runs[self.shot.player].entity)
    }

    fn locate(&mut self, target: &str, damping: Time) -> Option<Vec3> {
        let entity = self.find(target)?;
        let position = Vec3::from(self.matrix(entity).translation);
        if damping == Time::ZERO {
            return Some(position);
        }
        let (owner, now) = ((self.shot, entity, damping), self.world.clock().game_time());
        let lagging = &mut self.sequencer.camera.lagging;
        let lag = match lagging.iter().position(|lag| lag.owner == owner) {
            Some(known) => &mut lagging[known],
            None => lagging.push_mut(Lag { owner, position, updated: now, is_used: true }),
        };
        if self.past.is_none() {
            let left = (-(now - lag.updated).fraction_of(damping)).exp();
            (lag.position, lag.updated) = (position.lerp(lag.position, left as f32), now);
        }
        lag.is_used = true;
        Some(lag.position)
    }
}

impl Sequencer {
    fn shot(&self, shown: Shown) -> Option<&Shot> {
        self.track_of::<CameraTrack>(shown)?.shots.get(shown.item as usize)
    }

    /// Which of two shots goes over the other.
    fn compare_shots(&self, one: Shown, other: Shown) -> Ordering {
        let own = |shown: Shown| (self.shot(shown).map(|shot| shot.start), shown.track, shown.item);
        self.compare_players(one.player, other.player).then_with(|| own(one).cmp(&own(other)))
    }

    fn is_usable(&self, world: &mut World, shown: Shown) -> bool {
        let run = &self.runs[shown.player];
        let Some(shot) = self.shot(shown).filter(|_| !self.is_disabled_child(world, shown.player))
        else {
            return false;
        };
        shot.targets().all(|target| run.cast.resolve(world, run.entity, target).is_ok())
    }

    /// The topmost of the shots that are open, among those whose outermost director is wanted.
    fn live_shot(
        &self,
        world: &mut World,
        is_wanted: impl Fn(Id) -> bool,
    ) -> Option<(Shown, ItemKey)> {
        let open = self.open_items::<CameraTrack>().into_iter();
        let usable = open.filter(|&(shown, _)| {
            is_wanted(self.players[shown.player].root) && self.is_usable(world, shown)
        });
        usable.max_by(|one, other| self.compare_shots(one.0, other.0))
    }

    /// The shot that an outermost timeline showed at a time of its own.
    fn shot_at(&self, world: &mut World, root: Id, outer: Time) -> Option<Shown> {
        let mut best = None;
        for player in self.players.family(root) {
            let Some(time) = self.players.local_time(player, outer) else { continue };
            for (track, _) in (0..).zip(&self.runs[player].tracks).filter(|(_, state)| state.is_on)
            {
                let shots = self
                    .track_of::<CameraTrack>(Shown { player, track, item: 0 })
                    .map(|it| &it.shots);
                let covering = (0..)
                    .zip(shots.into_iter().flatten())
                    .filter(|(_, it)| (it.start..it.end).contains(&time));
                for shown in covering.map(|(item, _)| Shown { player, track, item }) {
                    if best.is_none_or(|best| self.compare_shots(shown, best).is_gt())
                        && self.is_usable(world, shown)
                    {
                        best = Some(shown);
                    }
                }
            }
        }
        best
    }

    /// What a shot shows at `time` of its own timeline, its blend included. `past` is the outermost
    /// timeline's time then, unless that is the present.
    fn frame(
        &mut self,
        world: &mut World,
        shown: Shown,
        time: Time,
        past: Option<Time>,
        depth: usize,
    ) -> Option<Framing> {
        let timeline = self.players[shown.player].timeline.clone();
        let shot = timeline.track::<CameraTrack>(shown.track)?.shots.get(shown.item as usize)?;
        let mut scene = Scene { sequencer: self, world, shot: shown, past };
        let mut framing = match &shot.camera {
            Source::Entity(target) => scene.view_of(target)?.into(),
            Source::Rig(rig) => rig.framing(time, &mut scene)?,
        };
        if let Some(weight) = shot.blend.progress(time - shot.start).filter(|_| depth < MAX_DEPTH)
            && let Some(from) = self.frame_before(world, shown.player, shot.start, past, depth + 1)
        {
            framing = from.blend(framing, weight);
        }
        if let Some(shake) = &shot.shake {
            framing.shake(|view| shake.apply(time, view));
        }
        Some(framing)
    }

    /// What showed just before `start` of a player's timeline, as it looks at `past` or now: the
    /// shot of that instant, held once it has ended; else another director's; else the game's view.
    pub(super) fn frame_before(
        &mut self,
        world: &mut World,
        id: Id,
        start: Time,
        past: Option<Time>,
        depth: usize,
    ) -> Option<Framing> {
        let (root, now) = (self.players[id].root, world.clock().now());
        let before = self.players.outermost_time(id, start) - Time::FLICK;
        let Some(shown) = self.shot_at(world, root, before) else {
            let Some((other, _)) =
                self.live_shot(world, |other| other != root).filter(|_| depth < MAX_DEPTH)
            else {
                return self.frame_of_game(world);
            };
            // Its own blend must not lead back here.
            return self.frame(
                world,
                other,
                self.players.sample_time(other.player, now),
                None,
                MAX_DEPTH,
            );
        };
        let (start, end) = self.shot(shown).map(|shot| (shot.start, shot.end))?;
        let (present, last) = (
            self.players.sample_time(root, now),
            self.players.outermost_time(shown.player, end) - Time::FLICK,
        );
        let local = |outer| {
            Some((
                outer,
                self.players
                    .local_time(shown.player, outer)
                    .filter(|it| (start..end).contains(it))?,
            ))
        };
        let (outer, time) =
            local(past.unwrap_or(present).min(last).max(before)).or_else(|| local(before))?;
        self.frame(world, shown, time, Some(outer).filter(|&outer| outer != present), depth)
    }

    /// The game's own view, under whatever is blending back to it.
    fn frame_of_game(&self, world: &World) -> Option<Framing> {
        world.main_view().map(|view| self.under_blend_out(world, view.into()))
    }

    fn under_blend_out(&self, world: &World, to: Framing) -> Framing {
        let blending = self
            .camera
            .blend_out
            .and_then(|out| Some((out.from, out.blend.progress(out.elapsed(world))?)));
        blending.map_or(to, |(from, weight)| from.blend(to, weight))
    }

    /// The view that takes the place of the game's own, if any.
    pub(super) fn present_view(&mut self, world: &mut World) -> Option<View> {
        self.camera.blend_out.take_if(|out| out.blend.progress(out.elapsed(world)).is_none());
        let framing = match (self.live_shot(world, |_| true), self.camera.blend_out) {
            (Some((shown, key)), out) => {
                let framing = self.frame(
                    world,
                    shown,
                    self.players.sample_time(shown.player, world.clock().now()),
                    None,
                    0,
                );
                // A shot that lay beneath the one that ended stands in for the game's view.
                let was_beneath = out.is_some_and(|out| u64::from(key) < out.keys.1);
                framing.map(|to| if was_beneath { self.under_blend_out(world, to) } else { to })
            }
            (None, Some(_)) => self.frame_of_game(world),
            (None, None) => None,
        };
        self.camera.lagging.retain_mut(|lag| std::mem::take(&mut lag.is_used));
        framing.map(|framing| framing.view)
    }

    /// Says which of a shot's targets cannot be found, as it begins.
    pub(super) fn check_shot(&mut self, world: &mut World, shown: Shown) {
        let timeline = self.players[shown.player].timeline.clone();
        let Some(shot) = timeline
            .track::<CameraTrack>(shown.track)
            .and_then(|it| it.shots.get(shown.item as usize))
        else {
            return;
        };
        for target in shot.targets() {
            if let Some(fault) = self.lost_target(world, shown.player, target) {
                let fault = fault.with_outcome("the shot is not shown").at(shot.place.clone());
                self.warn(world, shown.player, "lost-target", fault);
            }
        }
    }

    /// Begins a shot's blend out, if it has the camera as it ends.
    pub(super) fn leave_shot(&mut self, world: &mut World, shown: Shown, passage: Passage) {
        let Some(blend) = self.shot(shown).map(|shot| shot.blend_out) else { return };
        let Some((_, key)) = self.live_shot(world, |_| true).filter(|(live, _)| *live == shown)
        else {
            return;
        };
        let root = self.players[shown.player].root;
        // A shot that lay beneath one which has just ended was never seen.
        if self
            .camera
            .blend_out
            .is_some_and(|out| out.elapsed(world) == Time::ZERO && key < out.keys.0)
        {
            return;
        }
        let (now, is_seen) =
            (world.clock().now(), passage != Passage::Sought && blend.duration > Time::ZERO);
        let (time, outer) =
            (self.players.time_at(shown.player, now), self.players.time_at(root, now));
        let from = is_seen.then(|| self.frame(world, shown, time, Some(outer), 0)).flatten();
        let is_on_game_time = self.players.transports[root].clock == DirectorClock::Game;
        let since = if is_on_game_time { world.clock().game_time() } else { now };
        let keys = (key, self.serial + 1);
        self.camera.blend_out =
            from.map(|from| BlendOut { from, blend, since, is_on_game_time, root, keys });
    }
}
