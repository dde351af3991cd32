//! How a track writes properties: drivers, and the claims that place them.

use std::any::Any;
use std::hash::{BuildHasher, Hash};
use std::ops::Range;
use std::sync::Arc;

use cueline_engine::animation::Curve;
use cueline_engine::assets::Place;
use cueline_engine::glam::{Affine3A, Quat};
use cueline_engine::properties::{ComponentMask, Property, Value};
use cueline_engine::{Diagnostic, Entity, Time, World};
use fnv::FnvBuildHasher;
use serde::{Deserialize, Serialize};

use super::Id;
use crate::binding::Cast;

/// What a player's past means for its drivers.
pub(crate) trait History {
    fn has_holds_elapsed(&self, id: Id) -> bool;
    /// The holds that still show in a live player at the world's instant `now`, oldest first. They
    /// show only at its playhead: any other `time` is as the timeline has it.
    fn holds_elapsed(&self, id: Id, now: Time, time: Time) -> HoldsElapsed;
    fn has_jumped(&self, id: Id) -> bool;
    fn has_left_out(&self, id: Id, stretch: Range<Time>) -> bool;
}

/// A hold that is on or was just released, at one instant and in one player's time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HoldElapsed {
    pub at: Time,
    pub run: Time,
    /// How far the blend back has come: 0 until the release, and then up to 1.
    pub returned: f64,
}

pub(crate) type HoldsElapsed = smallvec::SmallVec<[HoldElapsed; 2]>;

/// Gives a property its value, as a function of a timeline's time.
pub trait Driver: Any + Send + Sync {
    /// Changes `value`, which arrives holding what lies beneath this driver: the property's value
    /// from before the timeline, under any tracks of lower priority.
    fn apply(&self, at: &Sampling<'_>, value: &mut Value);

    /// Whether [`apply`](Self::apply) ignores the time, so that it need not run on every step.
    fn is_constant(&self) -> bool {
        false
    }

    /// The times on either side of `time`, strictly between which it does the same as at `time`.
    ///
    /// Not part of the stable API.
    #[doc(hidden)]
    fn steady_between(&self, _time: Time) -> Option<[Time; 2]> {
        None
    }

    /// Whether at `time` it leaves nothing of such a `value`, so that the drivers beneath need not run.
    ///
    /// Not part of the stable API.
    #[doc(hidden)]
    fn replaces(&self, _time: Time, _value: &Value) -> bool {
        false
    }

    /// The curve that it copies, if that is all it does. Such drivers are sampled in batches.
    ///
    /// Not part of the stable API.
    #[doc(hidden)]
    fn curve(&self) -> Option<&Arc<Curve>> {
        None
    }
}

/// A value drives a property by replacing it.
impl Driver for Value {
    fn apply(&self, _: &Sampling<'_>, value: &mut Value) {
        value.assign(self);
    }

    fn is_constant(&self) -> bool {
        true
    }
}

/// What a [`Driver`] may know.
#[non_exhaustive]
pub struct Sampling<'a> {
    /// The timeline's time.
    pub time: Time,
    /// The entity that is written.
    pub entity: Entity,
    /// The entity given to [`Claim::relative_to`]. Its transform and `entity`'s parent's are up to date.
    pub origin: Option<Entity>,
    /// The world. Apart from those transforms, what is animated in it may be a step old.
    pub world: &'a World,
    /// For root motion: the rotation that it sets out with.
    pub(crate) heading: Option<Quat>,
    /// For root motion: the travel of several layers, to give in place of its own.
    pub(crate) travel: Option<&'a (dyn Any + Send + Sync)>,
    /// The player whose track it is, while that is live.
    pub(crate) player: Option<(&'a dyn History, Id)>,
}

impl Sampling<'_> {
    /// Whether [`holds_elapsed`](Self::holds_elapsed) may give anything.
    #[inline]
    pub(crate) fn has_holds_elapsed(&self) -> bool {
        self.player.is_some_and(|(all, id)| all.has_holds_elapsed(id))
    }

    /// The holds that looping animation has run through, and has not yet come back from.
    #[inline]
    pub(crate) fn holds_elapsed(&self) -> HoldsElapsed {
        let now = self.world.clock().now();
        self.player
            .map(|(players, id)| players.holds_elapsed(id, now, self.time))
            .unwrap_or_default()
    }
}

/// Which of a timeline's writers of one property go first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Layer {
    Animation,
    /// `since` is when a placement begins, and otherwise before all time.
    Property {
        priority: i32,
        additive: bool,
        since: Time,
    },
}

/// A claim's part in root motion, where a position depends on a rotation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Heading {
    Unused,
    /// It turns the entity.
    Turns,
    /// It moves the entity, from the rotation beneath its owner's turn. The property stack fills that in.
    Follows(Option<Quat>),
}

impl Heading {
    pub fn followed(self) -> Option<Quat> {
        if let Self::Follows(heading) = self { heading } else { None }
    }
}

/// A driver's hold on one property of one entity.
#[derive(Clone)]
pub struct Claim {
    pub(crate) entity: Entity,
    pub(crate) property: Property,
    pub(crate) mask: ComponentMask,
    pub(crate) driver: Arc<dyn Driver>,
    pub(crate) layer: Layer,
    pub(crate) restores: bool,
    pub(crate) origin: Option<Entity>,
    pub(crate) heading: Heading,
    pub(crate) recipe: Option<u64>,
}

impl Claim {
    /// Orders it among its timeline's writers of the property: by rising `priority` (0 by default),
    /// those that are not [`additive`](Self::additive) first, then in track order.
    pub fn priority(&mut self, priority: i32) -> &mut Self {
        if let Layer::Property { priority: own, .. } = &mut self.layer {
            *own = priority;
        }
        self
    }

    /// Says that the driver adds to what lies beneath, so it goes after the others of its priority.
    pub fn additive(&mut self) -> &mut Self {
        if let Layer::Property { additive, .. } = &mut self.layer {
            *additive = true;
        }
        self
    }

    /// Puts it over the others of its priority, and over those that give an earlier time here.
    pub fn since(&mut self, time: Time) -> &mut Self {
        if let Layer::Property { since, .. } = &mut self.layer {
            *since = time;
        }
        self
    }

    /// For a driver that is made anew each time: says what it was made from. While that is the same,
    /// the sequencer keeps the one that it has.
    pub fn made_from(&mut self, parts: impl Hash) -> &mut Self {
        self.recipe = Some(FnvBuildHasher::default().hash_one(parts));
        self
    }

    /// Gives the property back when the timeline ends, whatever the track's `after` says.
    pub fn always_restore(&mut self) -> &mut Self {
        self.restores = true;
        self
    }

    /// Says that the driver reads where `origin` is.
    pub fn relative_to(&mut self, origin: Option<Entity>) -> &mut Self {
        self.origin = origin;
        self
    }

    pub(crate) fn is_same(&self, other: &Self) -> bool {
        (self.entity, &self.property, self.origin) == (other.entity, &other.property, other.origin)
            && (Arc::ptr_eq(&self.driver, &other.driver)
                || self.recipe.is_some() && self.recipe == other.recipe)
    }
}

/// What one span writes. Few write more, so opening one does not allocate.
pub(crate) type Claims = smallvec::SmallVec<[Claim; 4]>;

/// Where things were in the world at the start of an item of [`Schedule::drive_from`](super::Schedule::drive_from).
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Samples {
    /// The track's target.
    pub target: Affine3A,
    /// The parent of that.
    pub parent: Affine3A,
    /// The [`anchor`](World::anchor) of each other target that the item named, if it was there.
    pub others: Vec<Option<Affine3A>>,
}

impl Samples {
    pub(crate) fn take(world: &World, target: Entity, others: &[Option<Entity>]) -> Self {
        let finite = |matrix: Affine3A| matrix.is_finite().then_some(matrix);
        let place = |entity: Option<Entity>| finite(world.world_transform(entity?));
        Self {
            target: place(Some(target)).unwrap_or_default(),
            parent: place(world.parent(target)).unwrap_or_default(),
            others: others.iter().map(|&it| finite(world.anchor(it?).to_affine())).collect(),
        }
    }
}

/// In a player's time: when an instance that its director spawned comes and goes.
pub(crate) type Lifetimes<'a> = &'a dyn Fn(&World, Entity) -> Option<Range<Time>>;

/// Where [`Track::drive`](super::Track::drive) says what it writes.
pub struct Drives<'a> {
    pub(crate) world: &'a mut World,
    pub(crate) director: Entity,
    pub(crate) cast: &'a Cast,
    /// `None` for a timeline that is only being looked at.
    pub(crate) player: Option<(&'a dyn History, Id)>,
    pub(crate) target: Entity,
    pub(crate) restores: bool,
    pub(crate) claims: Claims,
    pub(crate) faults: Vec<Diagnostic>,
    pub(crate) samples: Option<&'a Samples>,
    pub(crate) lifetimes: Lifetimes<'a>,
    /// In a rehearsal: every item that starts before this is driving, and no earlier time is asked for.
    pub(crate) settled_until: Option<Time>,
    /// The targets that were needed and not found.
    pub(crate) lost: Vec<(Arc<str>, Place)>,
}

impl<'a> Drives<'a> {
    pub(crate) fn new(
        world: &'a mut World,
        director: Entity,
        cast: &'a Cast,
        target: Entity,
    ) -> Self {
        let (player, restores, claims, faults, samples, lost) = Default::default();
        Self {
            world,
            director,
            cast,
            player,
            target,
            restores,
            claims,
            faults,
            samples,
            lifetimes: &|_, _| None,
            settled_until: None,
            lost,
        }
    }

    /// The entity that the timeline plays on.
    pub fn director(&self) -> Entity {
        self.director
    }

    /// For an item of [`Schedule::drive_from`](super::Schedule::drive_from). `None` while the
    /// timeline is only being looked at.
    pub fn samples(&self) -> Option<&'a Samples> {
        self.samples
    }

    /// As [`find`](Self::find), with a warning at `place` if it is missing and no clip spawns it.
    pub fn need(&mut self, target: &Arc<str>, place: &Place) -> Option<Entity> {
        let found = self.find(target);
        self.lost.extend(found.is_none().then(|| (target.clone(), place.clone())));
        found
    }

    /// When an entity comes and goes, if it is part of what a clip of this director has spawned.
    pub fn lifetime(&self, entity: Entity) -> Option<Range<Time>> {
        (self.lifetimes)(self.world, entity)
    }

    /// The track's target. A track whose target cannot be found is not asked.
    pub fn target(&self) -> Entity {
        self.target
    }

    /// The world.
    pub fn world(&self) -> &World {
        self.world
    }

    /// The entity that another target of this timeline means, such as `"$hero/Hand"`.
    pub fn find(&mut self, target: &str) -> Option<Entity> {
        self.cast.resolve(self.world, self.director, target).ok()
    }

    /// The present value of a property on an entity.
    pub fn value(&mut self, entity: Entity, property: &Property) -> Option<Value> {
        property.get(self.world, entity)
    }

    /// Has `driver` write `property` of `entity`. If the entity lacks it, that is reported.
    ///
    /// Hand out the same `Arc` each time: the sequencer then knows that nothing has changed.
    pub fn add(
        &mut self,
        entity: Entity,
        property: &Property,
        driver: Arc<dyn Driver>,
    ) -> &mut Claim {
        let layer = Layer::Property { priority: 0, additive: false, since: -Time::FOREVER };
        // All the writers of a global property must meet in one place.
        let entity = if property.is_global() { Entity::DANGLING } else { entity };
        let (mask, restores) = (property.lanes(), self.restores);
        let at = self.claims.len();
        self.claims.push(Claim {
            entity,
            property: property.clone(),
            mask,
            driver,
            layer,
            restores,
            origin: None,
            heading: Heading::Unused,
            recipe: None,
        });
        &mut self.claims[at]
    }

    /// Reports, once, why something cannot be written.
    pub fn report(&mut self, fault: Diagnostic) {
        self.faults.push(fault);
    }

    /// Whether [`is_left_out`](Self::is_left_out) may hold for anything.
    pub(crate) fn has_jumped(&self) -> bool {
        self.player.is_some_and(|(all, id)| all.has_jumped(id))
    }

    /// Whether this stretch of the timeline lies wholly in what jumps have left out.
    pub fn is_left_out(&self, stretch: Range<Time>) -> bool {
        self.player.is_some_and(|(players, id)| players.has_left_out(id, stretch))
    }

    /// Takes out the claims on properties that their entities lack, and reports each.
    pub(crate) fn drop_unfit_claims(&mut self) {
        let Self { world, claims, faults, .. } = self;
        claims.retain(|Claim { entity, property, .. }| {
            let fits = property.whole().get(world, *entity).is_some();
            if !fits {
                faults.push(property.absence(world, *entity));
            }
            fits
        });
    }
}
