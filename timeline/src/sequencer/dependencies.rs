//! Finds, without playing a director, which directors it drives and what it depends on.

use std::sync::Arc;

use cueline_engine::{Diagnostic, Entity, World};
use rustc_hash::FxHashSet;

use super::Sequencer;
use super::limits::MAX_DEPTH;
use super::records::{Dependencies, is_muted};
use super::spans::claims_of;
use crate::binding::{Bindings, Cast, Driving};
use crate::compile::{Claim, Condition, Role, Timeline};
use crate::playback::{Id, Life};

/// A search visits no more timelines than this, however they multiply.
const MAX_VISITS: usize = 10_000;

struct DependencySearch {
    /// The director being searched, with its order of creation.
    root: (Id, u64),
    dependencies: Dependencies,
    seen: FxHashSet<(Entity, *const Timeline, Cast)>,
    /// The timelines being visited, outermost first.
    path: Vec<(Entity, *const Timeline)>,
    /// Whether to report tracks that cannot write their targets, before anything plays.
    checks: bool,
    /// What the tracks that are on would write, if that is wanted.
    claims: Option<Vec<Claim>>,
}

impl DependencySearch {
    fn new(root: (Id, u64), checks: bool) -> Self {
        let dependencies = Dependencies { are_known: true, ..Dependencies::default() };
        Self {
            root,
            dependencies,
            seen: FxHashSet::default(),
            path: Vec::new(),
            checks,
            claims: None,
        }
    }
}

impl Sequencer {
    /// Finds a director's dependencies anew, and tells those that it drives or has ceased to.
    pub fn find_dependencies(&mut self, world: &mut World, root: Id) {
        let (entity, record) = (self.states[root].entity, &self.directors[root]);
        let root_key = (root, self.players.order(root));
        let mut search = DependencySearch::new(root_key, !record.dependencies.are_known);
        if record.carrier != entity {
            search.dependencies.leaves_subtree = true;
            world.seek_entity(entity);
        }
        let first = world.assets().get(&record.first);
        for timeline in first.unwrap_or_else(|| self.players[root].timeline.clone()).chain(world) {
            self.visit(world, &mut search, entity, &timeline, Some(root), None);
        }
        search.dependencies.driven.sort_unstable();
        search.dependencies.driven.dedup();
        search.dependencies.spawned.sort_unstable();
        search.dependencies.spawned.dedup();
        self.set_dependencies(world, root, search.dependencies);
    }

    /// All that a director's timeline and those within it would write, with the variables as they are.
    pub(super) fn claims_within(&self, world: &mut World, root: Id) -> Vec<Claim> {
        let mut search = DependencySearch::new((root, self.players.order(root)), false);
        search.claims = Some(Vec::new());
        let (entity, timeline) = (self.states[root].entity, &self.players[root].timeline);
        self.visit(world, &mut search, entity, timeline, Some(root), None);
        search.claims.unwrap_or_default()
    }

    pub(super) fn set_dependencies(
        &mut self,
        world: &mut World,
        root: Id,
        dependencies: Dependencies,
    ) {
        self.changes.watch(root, dependencies.leaves_subtree, dependencies.reads_variables);
        let old = std::mem::replace(&mut self.directors[root].dependencies, dependencies);
        let new = &self.directors[root].dependencies;
        let gained = new.driven.iter().filter(|&&it| !old.drives(it)).map(|&it| (it, true));
        let lost = old.driven.iter().filter(|&&it| !new.drives(it)).map(|&it| (it, false));
        for ((director, order), is_gained) in gained.chain(lost).collect::<Vec<_>>() {
            if !self.exists(director, order) {
                continue;
            }
            let drivers = &mut self.directors[director].drivers;
            *drivers = if is_gained { *drivers + 1 } else { *drivers - 1 };
            self.players.transports[director].driven = *drivers > 0;
            if is_gained && self.players[director].life != Life::Idle {
                self.cancel(world, director);
            }
            self.retime(world, director);
        }
    }

    fn visit(
        &self,
        world: &mut World,
        search: &mut DependencySearch,
        entity: Entity,
        timeline: &Arc<Timeline>,
        director: Option<Id>,
        driver: Option<Driving<'_>>,
    ) {
        let record = director.map(|director| &*self.directors[director]);
        let bindings = record.map(|record| &record.bindings);
        let cast = Cast::assemble(world, entity, &timeline.slots, bindings, driver);
        let here = (entity, Arc::as_ptr(timeline));
        if search.path.contains(&here)
            || search.seen.len() >= MAX_VISITS
            || !search.seen.insert((here.0, here.1, cast.clone()))
        {
            return;
        }
        let dependencies = &mut search.dependencies;
        dependencies.leaves_subtree |= bindings.is_some_and(Bindings::reach_outside)
            || driver.is_some_and(|driver| driver.clip.reach_outside())
            || timeline.tracks.iter().any(|track| track.target.contains(".."));
        dependencies.reads_variables |=
            timeline.tracks.iter().any(|track| track.condition.is_some());
        dependencies.has_nested_holds |=
            driver.is_some() && timeline.flow.iter().any(|item| item.hold().is_some());
        dependencies.paced.extend(timeline.is_paced().then_some(entity));
        search.path.push(here);
        // A joint gets an entity when first named. Naming it now keeps that apart from the playhead.
        for track in timeline.tracks.iter().filter(|_| search.checks) {
            cast.resolve(world, entity, &track.target).ok();
        }
        let spans = timeline.distinct_spans.iter().map(|&index| &timeline.spans[index as usize]);
        for span in spans.filter(|span| !is_muted(record, timeline, span.track as usize)) {
            let track = &timeline.tracks[span.track as usize];
            if let Some(claims) = &mut search.claims {
                if !Condition::allows(&track.condition, world.variables()) {
                    continue;
                }
                if matches!(span.role, Role::Drive) {
                    claims.extend(claims_of(world, timeline, span, entity, &cast).0);
                }
            }
            match &span.role {
                Role::Drive if search.checks => {
                    let (_, faults) = claims_of(world, timeline, span, entity, &cast);
                    faults.into_iter().for_each(|fault| world.diagnostics_mut().report(fault));
                }
                Role::Spawn(spawn) => {
                    let prefab =
                        spawn.prefab.as_ref().and_then(|prefab| world.assets().get(prefab));
                    let name = spawn.name.clone().or_else(|| prefab.map(|it| it.name().into()));
                    search.dependencies.spawned.extend(name);
                }
                Role::Child(nest) => {
                    let Ok(target) = cast.resolve(world, entity, &track.target) else { continue };
                    let child = match &nest.timeline {
                        Some(handle) => world.assets().get(handle).map(|timeline| (timeline, None)),
                        None => self.drivable(search, target).map(|director| {
                            (self.players[director].timeline.clone(), Some(director))
                        }),
                    };
                    let Some((child, director)) = child else { continue };
                    let driven = director.map(|director| (director, self.players.order(director)));
                    search.dependencies.driven.extend(driven);
                    if search.path.len() > MAX_DEPTH {
                        let fault = Diagnostic::error(format!(
                            "directors are nested deeper than the limit of {MAX_DEPTH}"
                        ));
                        world.diagnostics_mut().report(fault.at(nest.place.clone()));
                    } else {
                        let driver = Driving { entity, cast: &cast, clip: &nest.bindings };
                        self.visit(world, search, target, &child, director, Some(driver));
                    }
                }
                _ => {}
            }
        }
        search.path.pop();
    }

    /// The director on `entity`, unless driving it would close a cycle.
    fn drivable(&self, search: &DependencySearch, entity: Entity) -> Option<Id> {
        let (root, director) = (search.root, *self.by_entity.get(&entity)?);
        (director != root.0 && !self.directors[director].dependencies.drives(root))
            .then_some(director)
    }
}
