//! All that one director may ever play, with whom, and when.

use std::ops::Range;
use std::sync::Arc;

use cueline_engine::assets::Place;
use cueline_engine::{Diagnostic, Entity, Time, World};
use indexmap::IndexMap;

use super::fault;
use super::setup::settings_of;
use crate::binding::{Bindings, Cast, Driving};
use crate::compile::{CompiledTrack, Condition, Nest, Role, Span, Timeline};
use crate::director::Settings;
use crate::playback::Window;
use crate::sequencer::MAX_DEPTH;

/// Timelines that each play several others can double at each level.
const MAX_PLAYINGS: usize = 10_000;
/// So can the stretches of the outermost timeline in which one of them shows.
const MAX_STRETCHES: usize = 256;

/// A director, with the timelines that it reaches through `next` and sub-director clips.
pub(super) struct Tree {
    pub director: Entity,
    pub settings: Settings,
    /// Whether the director is a placeholder, for a timeline that no director plays.
    pub is_bare: bool,
    /// Each comes after the one that plays it. The first is the director's own timeline.
    pub playings: Vec<Playing>,
    /// The clips that can play nothing.
    pub faults: Vec<Diagnostic>,
}

/// A timeline on an entity.
pub(super) struct Playing {
    pub entity: Entity,
    pub timeline: Arc<Timeline>,
    pub cast: Cast,
    /// The bindings of the entity's director, if the timeline is that one's.
    pub own: Option<Bindings>,
    /// By track.
    pub targets: Vec<Option<Entity>>,
    pub parent: Option<usize>,
    /// The outermost playing, which may be this one.
    pub top: usize,
    /// The parent's clips that play it, all of one track and with one cast.
    pub clips: Vec<Clip>,
    /// The `if`s of the tracks that lead to it.
    pub conditions: Vec<Condition>,
}

pub(super) struct Clip {
    pub window: Window,
    pub bindings: Bindings,
    pub place: Place,
}

impl Playing {
    fn new(world: &mut World, entity: Entity, timeline: Arc<Timeline>, cast: Cast) -> Self {
        let tracks = timeline.tracks.iter();
        let targets = tracks.map(|it| cast.resolve(world, entity, &it.target).ok()).collect();
        let (own, parent, top, clips, conditions) = Default::default();
        Self { entity, timeline, cast, own, targets, parent, top, clips, conditions }
    }

    /// A track and its target, unless it is muted.
    pub fn track(&self, index: u32) -> Option<(&CompiledTrack, Option<Entity>)> {
        let (track, target) = (&self.timeline.tracks[index as usize], self.targets[index as usize]);
        (!track.muted).then_some((track, target))
    }

    /// The target of a track, unless it is muted or unbound.
    pub fn target(&self, track: u32) -> Option<Entity> {
        self.track(track)?.1
    }

    pub fn distinct_spans(&self) -> impl Iterator<Item = &Span> {
        self.timeline.distinct_spans.iter().map(|&index| &self.timeline.spans[index as usize])
    }
}

impl Tree {
    /// `None` if the director's timeline failed to load.
    pub fn grow(
        world: &mut World,
        director: Entity,
        settings: Settings,
        is_bare: bool,
    ) -> Option<Self> {
        let mut chain = vec![world.assets().get(&settings.timeline)?];
        let mut tree =
            Self { director, settings, is_bare, playings: Vec::new(), faults: Vec::new() };
        while let Some(timeline) = chain.get(tree.playings.len()).cloned() {
            for next in timeline.next.iter().filter_map(|(handle, _)| world.assets().get(handle)) {
                if !chain.iter().any(|known| Arc::ptr_eq(known, &next)) {
                    chain.push(next);
                }
            }
            let own = Some(tree.settings.bindings.clone());
            let cast = Cast::assemble(world, director, &timeline.slots, own.as_ref(), None);
            let playing = Playing::new(world, director, timeline, cast);
            tree.playings.push(Playing { own, top: tree.playings.len(), ..playing });
        }
        let mut index = 0;
        while index < tree.playings.len() {
            if tree.playings.len() > MAX_PLAYINGS {
                let message = format!(
                    "only the first {MAX_PLAYINGS} timelines nested in this one are checked in place"
                );
                let fault = fault("too-many", message, &chain[0].place);
                tree.faults.push(fault.with_help("split it among several directors"));
                break;
            }
            let (children, faults) = tree.children_of(world, index);
            tree.playings.extend(children);
            tree.faults.extend(faults);
            index += 1;
        }
        Some(tree)
    }

    fn children_of(&self, world: &mut World, index: usize) -> (Vec<Playing>, Vec<Diagnostic>) {
        let parent = &self.playings[index];
        let (mut children, mut faults) =
            (IndexMap::<_, Playing, rustc_hash::FxBuildHasher>::default(), Vec::new());
        for span in &parent.timeline.spans {
            let Role::Child(nest) = &span.role else { continue };
            let Some((track, Some(entity))) = parent.track(span.track) else { continue };
            let (timeline, own) = match self.child_of(world, index, nest, entity) {
                Ok(Some(child)) => child,
                Ok(None) => continue,
                Err(fault) => {
                    faults.push(fault.with_outcome("the clip is ignored"));
                    continue;
                }
            };
            let driver =
                Driving { entity: parent.entity, cast: &parent.cast, clip: &nest.bindings };
            let cast = Cast::assemble(world, entity, &timeline.slots, own.as_ref(), Some(driver));
            let window = Window::new(span, nest, timeline.duration());
            let key = (span.track, Arc::as_ptr(&timeline), own.is_some(), cast.clone());
            let child = children.entry(key).or_insert_with(|| Playing {
                own,
                parent: Some(index),
                top: parent.top,
                conditions: parent.conditions.iter().chain(&track.condition).cloned().collect(),
                ..Playing::new(world, entity, timeline, cast)
            });
            let (bindings, place) = (nest.bindings.clone(), nest.place.clone());
            child.clips.push(Clip { window, bindings, place });
        }
        (children.into_values().collect(), faults)
    }

    /// What a clip plays on `entity`, unless that is unknown or has failed to load.
    fn child_of(
        &self,
        world: &World,
        index: usize,
        nest: &Nest,
        entity: Entity,
    ) -> Result<Option<Child>, Diagnostic> {
        let (handle, own) = match (&nest.timeline, settings_of(world, entity)) {
            (Some(handle), _) => (handle.clone(), None),
            (None, Some(own)) => (own.timeline, Some(own.bindings)),
            (None, None) if entity == self.director => {
                (self.settings.timeline.clone(), Some(Bindings::default()))
            }
            (None, None) => {
                let path = world.path(entity);
                let message = format!("`{path}` has no director, and the clip names no `timeline`");
                return Err(fault("no-director", message, &nest.place)
                    .with_help("give the entity a `director`, or the clip a `timeline`"));
            }
        };
        let Some(timeline) = world.assets().get(&handle) else { return Ok(None) };
        let is_same = |outer: &Playing| {
            let is_same_director = own.is_some() && outer.own.is_some();
            outer.entity == entity && (is_same_director || Arc::ptr_eq(&outer.timeline, &timeline))
        };
        if self.lineage(index).any(is_same) {
            let (name, path) = (timeline.name(), world.path(entity));
            let message = format!("playing `{name}` on `{path}` would close a cycle");
            return Err(fault("cycle", message, &nest.place)
                .with_help("remove the clip; to repeat a timeline, use `loop` or a jump"));
        }
        if self.lineage(index).count() > MAX_DEPTH {
            let message = format!("directors are nested deeper than the limit of {MAX_DEPTH}");
            return Err(fault("depth-limit", message, &nest.place)
                .with_help("play some of them side by side, from one timeline"));
        }
        Ok(Some((timeline, own)))
    }

    /// A playing, and then each that it is nested in.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = &Playing> {
        std::iter::successors(Some(&self.playings[index]), |it| Some(&self.playings[it.parent?]))
    }

    /// The directors that its sub-director clips drive.
    pub fn driven(&self) -> impl Iterator<Item = Entity> {
        let nested = self.playings.iter().filter(|it| it.parent.is_some());
        nested.filter(|it| it.own.is_some()).map(|it| it.entity)
    }

    /// The outermost time at which a stretch first plays. After a choice, or in a `next` timeline,
    /// who stands where is not known.
    pub fn known_time(&self, index: usize, stretch: Range<Time>) -> Option<Range<Time>> {
        let jump = self.playings[0].timeline.forward_jumps.first();
        let is_known = |it: &Range<Time>| {
            self.playings[index].top == 0 && jump.is_none_or(|jump| it.start <= jump.from.0)
        };
        self.outermost(index, stretch).into_iter().next().filter(is_known)
    }

    /// Where a stretch of a playing's time shows in the outermost timeline. Both its ends count.
    /// Within a clip that loops, it is taken to fill the clip.
    pub fn outermost(&self, index: usize, stretch: Range<Time>) -> Vec<Range<Time>> {
        let mut stretches = vec![stretch];
        for playing in self.lineage(index) {
            let duration = playing.timeline.duration();
            let own = stretches.iter().filter_map(|it| within(it, Time::ZERO, duration));
            let in_parent =
                |it| playing.clips.iter().filter_map(move |clip| clip.show(&it, duration));
            stretches = match playing.parent {
                None => own.collect(),
                Some(_) => own.flat_map(in_parent).take(MAX_STRETCHES).collect(),
            };
        }
        stretches
    }
}

/// A timeline, and the bindings of the director that owns it.
type Child = (Arc<Timeline>, Option<Bindings>);

impl Clip {
    /// The parent's time in which it shows a stretch of a child that lasts `duration`.
    pub fn show(&self, stretch: &Range<Time>, duration: Time) -> Option<Range<Time>> {
        let window = &self.window;
        let (low, high) = (window.first.min(window.last), window.first.max(window.last));
        if low < Time::ZERO || high > duration {
            return Some(window.start..window.end);
        }
        let shown = within(stretch, low, high)?;
        if window.speed == 0.0 {
            return Some(window.start..window.end);
        }
        let (one, other) = (window.parent_time(shown.start), window.parent_time(shown.end));
        Some(one.min(other)..one.max(other))
    }
}

fn within(stretch: &Range<Time>, low: Time, high: Time) -> Option<Range<Time>> {
    (stretch.start <= high && stretch.end >= low)
        .then(|| stretch.start.max(low)..stretch.end.min(high))
}

pub(super) fn overlap(one: &Range<Time>, other: &Range<Time>) -> bool {
    one.start.max(other.start) < one.end.min(other.end)
}
