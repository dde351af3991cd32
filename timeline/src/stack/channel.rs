//! One field of one entity, with its baseline and its writers.

use cueline_engine::properties::{ComponentMask, Property, PropertyId, Value};
use cueline_engine::{Entity, Time, World};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::steady::Steady;
use super::writer::{self, Carries, Writer, mask_of};
use crate::compile::{Claim, Sampling};
use crate::playback::{Id, Players};

/// The address of a curve, which its batch keeps alive, and the property that it is written to.
pub(super) type BatchKey = (usize, PropertyId);

/// Where a channel that changes with time is listed, to be written on every step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum SampleSlot {
    #[default]
    None,
    Single(u32),
    /// A property of the whole world, which is written on a grid of instants instead.
    Global(u32),
    Batch(BatchKey, u32),
    /// One of the three parts of a transform, and the player that it follows.
    Transform(u8, Id),
    /// A curve whose playhead stands still. It is on no list, so a step spends nothing on it.
    Standing,
}

/// What a channel keeps while it has ended writers.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct HeldValue {
    /// The baseline under the ended writers.
    pub folded: Value,
    /// What the entity held when they last wrote, to tell whether the game has changed it since.
    pub left: Value,
}

/// One field of one entity.
pub(super) struct Channel {
    pub entity: Entity,
    pub property: Property,
    pub baseline: Value,
    /// The ended ones, then the live ones, each lowest first.
    pub writers: SmallVec<[Writer; 1]>,
    pub ended: usize,
    pub remains: Option<Box<HeldValue>>,
    /// The components that timelines write. The game is free to change the others.
    pub held: ComponentMask,
    pub is_dirty: bool,
    pub slot: SampleSlot,
    pub steady: Option<Box<Steady>>,
}

impl Channel {
    pub fn new(world: &mut World, claim: &Claim) -> Self {
        let (entity, property) = (claim.entity, claim.property.whole());
        let baseline = property.get(world, entity).unwrap_or_default();
        Self {
            entity,
            property,
            baseline,
            writers: SmallVec::new(),
            ended: 0,
            remains: None,
            held: ComponentMask::NONE,
            is_dirty: false,
            slot: SampleSlot::None,
            steady: None,
        }
    }

    pub fn live(&self) -> &[Writer] {
        &self.writers[self.ended..]
    }

    pub fn origins(&self) -> impl Iterator<Item = Entity> {
        self.writers.iter().filter_map(|writer| writer.claim.origin)
    }

    /// Whether other channels must be up to date before it is.
    pub fn reads_others(&self) -> bool {
        self.origins().next().is_some() || self.has_root_motion() || self.property.follows_pose()
    }

    /// Takes over the components in `mask`. Values that the game gave them become their baseline.
    pub fn take_hold(&mut self, world: &mut World, mask: ComponentMask) {
        let fresh = mask & !self.held;
        self.held = self.held | mask;
        let Some(current) = self.read(world, fresh) else { return };
        let differing = |it: &HeldValue| ComponentMask::differing(&current, &it.left) & fresh;
        let changed = self.remains.as_deref().map_or(fresh, differing);
        changed.copy(&current, &mut self.baseline);
        for writer in &mut self.writers[..self.ended] {
            writer.claim.mask = writer.claim.mask & !changed;
        }
    }

    /// The entity's present value, unless `mask` is empty and none of it is needed.
    fn read(&self, world: &mut World, mask: ComponentMask) -> Option<Value> {
        (mask != ComponentMask::NONE).then(|| self.property.get(world, self.entity)).flatten()
    }

    pub fn insert(&mut self, players: &Players, writer: Writer) {
        if players[writer.owner.0].is_live() {
            let is_below = |other: &Writer| writer::compare_live(players, other, &writer).is_le();
            self.writers.insert(self.ended + self.live().partition_point(is_below), writer);
        } else {
            let ended = self.writers[..self.ended].iter().rev();
            let later = ended.take_while(|it| writer::ended_later(players, it, &writer)).count();
            self.writers.insert(self.ended - later, writer);
            self.ended += 1;
        }
    }

    pub fn take_out(
        &mut self,
        world: &mut World,
        chosen: impl Fn(&Writer) -> bool,
    ) -> SmallVec<[Writer; 1]> {
        self.take_hold(world, mask_of(self.writers.iter().filter(|writer| chosen(writer))));
        let mut taken = SmallVec::new();
        while let Some(at) = self.writers.iter().rposition(&chosen) {
            self.ended -= usize::from(at < self.ended);
            taken.insert(0, self.writers.remove(at));
        }
        taken
    }

    pub fn apply(
        &self,
        world: &World,
        live: Option<&Players>,
        writer: &Writer,
        time: Time,
        value: &mut Value,
    ) {
        let travel = match &writer.carries {
            Carries::Own => None,
            Carries::Nothing => return,
            Carries::Blend(_, travel) => Some(&**travel),
        };
        let player = live.map(|players| (players as _, writer.owner.0));
        let at = Sampling {
            time,
            entity: self.entity,
            origin: writer.claim.origin,
            world,
            player,
            heading: writer.claim.heading.followed(),
            travel,
        };
        let apply = |value: &mut Value| {
            writer.claim.property.change_within(value, |part| writer.claim.driver.apply(&at, part))
        };
        let Some(usual) = writer.while_unset.filter(|_| matches!(value, Value::Unset)) else {
            return apply(value);
        };
        let usual = Value::Number(usual.into());
        // A fade needs a number to start from, but a writer with nothing to say must leave it unset.
        let mut faded = usual.clone();
        apply(&mut faded);
        apply(value);
        if faded != usual || *value != Value::Unset {
            *value = faded;
        }
    }

    /// The baseline with the first `count` ended writers applied. It leaves out writers that
    /// restore, and the components that a restoring writer of a parent timeline covers.
    pub fn what_ended_writers_leave(
        &self,
        world: &World,
        players: &Players,
        count: usize,
    ) -> Value {
        let ended = &self.writers[..self.ended];
        let mut value = self.baseline.clone();
        let restorers: SmallVec<[&Writer; 4]> = ended
            .iter()
            .filter(|writer| writer.claim.restores && !players[writer.owner.0].children.is_empty())
            .collect();
        for writer in ended[..count].iter().filter(|writer| !writer.claim.restores) {
            let above = restorers.iter().filter(|it| players.is_within(writer.owner.0, it.owner.0));
            let mask = writer.claim.mask & !mask_of(above.copied());
            let mut written = value.clone();
            let (id, now) = (writer.clock(), world.clock().now());
            let live = Some(players).filter(|_| players[id].is_cancelled);
            self.apply(world, live, writer, players.sample_time(id, now), &mut written);
            mask.copy(&written, &mut value);
        }
        value
    }

    pub fn fold_ended(&mut self, world: &World, players: &Players) {
        if self.ended == 0 {
            self.remains = None;
            return;
        }
        let folded = self.what_ended_writers_leave(world, players, self.ended);
        let left = self.remains.take().map_or_else(|| folded.clone(), |remains| remains.left);
        self.remains = Some(Box::new(HeldValue { folded, left }));
    }

    pub fn bake(&mut self, world: &World, players: &Players) {
        self.baseline = self.what_ended_writers_leave(world, players, self.ended);
        self.writers.drain(..std::mem::take(&mut self.ended));
        self.remains = None;
    }

    pub fn evaluate(
        &self,
        world: &World,
        players: &Players,
        time_of: &impl Fn(Id) -> Time,
        value: &mut Value,
    ) {
        value.assign(self.remains.as_ref().map_or(&self.baseline, |remains| &remains.folded));
        let live = self.live();
        let replaces = |it: &Writer| it.claim.driver.replaces(time_of(it.clock()), value);
        let first = (1..live.len()).rfind(|&at| replaces(&live[at])).unwrap_or(0);
        live[first..].iter().for_each(|writer| {
            self.apply(world, Some(players), writer, time_of(writer.clock()), value)
        });
    }

    /// Writes its value at these times into `value` and the world, if it changes with time.
    #[inline]
    pub fn write_moving(
        &self,
        world: &mut World,
        players: &Players,
        time_of: &impl Fn(Id) -> Time,
        value: &mut Value,
    ) -> bool {
        let is_moving = self.slot != SampleSlot::None && !self.is_dirty;
        if is_moving {
            self.evaluate(world, players, time_of, value);
            self.write(world, value);
        }
        is_moving
    }

    pub fn write(&self, world: &mut World, value: &Value) {
        if self.held == ComponentMask::ALL {
            self.property.set(world, self.entity, value);
        } else if let Some(mut current) = self.read(world, self.held) {
            self.held.copy(value, &mut current);
            self.property.set(world, self.entity, &current);
        }
    }

    /// After a write, returns to the game the components that no live writer has.
    pub fn let_go(&mut self, world: &mut World) {
        if let Some(remains) = &mut self.remains
            && let Some(current) = self.property.get(world, self.entity)
        {
            self.held.copy(&current, &mut remains.left);
        }
        self.held = mask_of(self.live());
        self.is_dirty = false;
        if let Some(steady) = &mut self.steady {
            steady.between = None;
        }
    }
}
