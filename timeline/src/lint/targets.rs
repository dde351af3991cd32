//! Targets that lead nowhere, to one of several, or to something that does not fit; and empty slots.

use cueline_engine::assets::{Place, closest};
use cueline_engine::particles::Emitter;
use cueline_engine::{Entity, World};
use rustc_hash::{FxHashMap, FxHashSet};

use super::setup::place_of;
use super::tree::{Playing, Tree};
use super::{Context, Extent, fault};
use crate::binding::{Bindings, Lost};
use crate::compile::Role;
use crate::effects::Effect;
use crate::sequencer::{Instance, claims_of};

const SLASHES: [char; 2] = ['/', '\\'];

/// The names that several children of each entity have, found when first asked for.
type DuplicateNames = FxHashMap<Option<Entity>, FxHashSet<String>>;

struct Check<'a, 'b> {
    context: &'a mut Context<'b>,
    duplicates: &'a mut DuplicateNames,
    tree: &'a Tree,
    playing: &'a Playing,
}

pub(super) fn check(context: &mut Context<'_>) {
    let mut duplicates = DuplicateNames::default();
    for (tree, playing) in context.stage.playings() {
        let mut check = Check { context, duplicates: &mut duplicates, tree, playing };
        check.slots();
        check.targets();
        check.fit();
    }
}

/// Whether a particle clip or a burst has anything to act on.
pub(super) fn emits(world: &World, entity: Entity) -> bool {
    world.get::<Emitter>(entity).is_some() || world.get::<Effect>(entity).is_some()
}

impl Context<'_> {
    /// Whether what `entity` has is what a timeline would find there. A director that only stands in
    /// has nothing, and of instances with one name, each is there at another time.
    pub(super) fn is_certain(&self, tree: &Tree, entity: Entity) -> bool {
        let world = &*self.world;
        let has_twin = |instance: Entity| {
            let siblings = world.children(world.parent(instance)).iter();
            siblings.filter(|&&it| world.name(it) == world.name(instance)).nth(1).is_some()
        };
        let mut instances =
            world.lineage(entity).filter(|it| self.stage.instances.contains_key(it));
        !(tree.is_bare && entity == tree.director || instances.any(has_twin))
    }
}

impl Check<'_, '_> {
    fn knows_surroundings(&self) -> bool {
        !self.tree.is_bare && self.context.extent == Extent::Scene
    }

    fn slots(&mut self) {
        let (tree, playing) = (self.tree, self.playing);
        let clips = playing.clips.iter().map(|clip| (&clip.bindings, &clip.place));
        if let Some(parent) = playing.parent.map(|parent| &tree.playings[parent]) {
            clips.for_each(|(bindings, place)| self.bindings(parent, bindings, place));
        }
        let written =
            place_of(self.context.world, playing.entity).filter(|_| playing.own.is_some());
        if let Some(own) = &playing.own {
            self.bindings(playing, own, written.as_ref().unwrap_or(&playing.timeline.place));
        }
        let written = written.or_else(|| Some(playing.clips.first()?.place.clone()));
        for slot in playing.timeline.slots.iter().filter(|slot| slot.required) {
            let target = format!("${}", slot.name);
            let is_filled =
                playing.cast.resolve(self.context.world, playing.entity, &target).is_ok();
            if is_filled || !self.knows_surroundings() {
                continue;
            }
            let place = written.clone();
            let place =
                place.unwrap_or_else(|| self.context.places.slot(&playing.timeline, &slot.name));
            let message = format!(
                "`{}` cannot start: its required slot `{}` is not filled",
                self.context.world.path(playing.entity),
                slot.name
            );
            let help = slot.help(self.binder_of(&slot.name).or(playing.own.as_ref()));
            self.context.warn("unbound-slot", &message, &place, &help);
        }
    }

    /// The bindings that were meant to fill a slot, if any are.
    fn binder_of(&self, slot: &str) -> Option<&Bindings> {
        let lineage =
            std::iter::successors(Some(self.playing), |it| self.tree.playings.get(it.parent?));
        let mut all =
            lineage.flat_map(|it| it.clips.iter().map(|clip| &clip.bindings).chain(&it.own));
        all.find(|bindings| bindings.paths().any(|(name, _)| name == slot))
    }

    /// Checks `bindings`, whose paths set out from the entity of `reader`.
    fn bindings(&mut self, reader: &Playing, bindings: &Bindings, place: &Place) {
        for (_, path) in bindings.paths() {
            self.ambiguity(path, place, |world, path| {
                reader.cast.follow_path(world, reader.entity, path)
            });
        }
    }

    fn targets(&mut self) {
        let (playing, timeline) = (self.playing, &self.playing.timeline);
        for index in 0..timeline.tracks.len() as u32 {
            let Some((track, _)) = playing.track(index) else { continue };
            // To hide a mesh is the one use for its node.
            self.target(&track.target, &track.place, &*track.type_name != "activation");
            let mut declared =
                crate::compile::Check { time_map: timeline.time_map(), ..Default::default() };
            track.kind.check(&mut declared);
            self.context.faults.append(&mut declared.faults);
            declared.targets.iter().for_each(|(target, place)| self.target(target, place, true));
        }
        let markers = timeline.points.iter().filter(|it| playing.track(it.track).is_some());
        for params in markers.filter_map(|marker| marker.linked.as_ref()) {
            params.targets().for_each(|(target, place)| self.target(target, place, true));
        }
    }

    fn target(&mut self, target: &str, place: &Place, must_move: bool) {
        let Playing { entity, cast, timeline, .. } = self.playing;
        let found = cast.resolve(self.context.world, *entity, target);
        let still = found
            .as_ref()
            .ok()
            .filter(|_| must_move)
            .and_then(|&it| self.context.world.check_socket(it));
        self.context.faults.extend(still.map(|fault| fault.at(place.clone())));
        let Err(lost) = found else {
            let find = |world: &mut World, path: &str| cast.resolve(world, *entity, path).ok();
            return self.ambiguity(target, place, find);
        };
        let (declared, is_whole) = (&timeline.slots, self.knows_surroundings());
        let is_fault = match lost {
            Lost::Slot(name) => match declared.iter().find(|slot| *slot.name == *name) {
                Some(slot) if !is_whole || slot.required => false,
                // The game may fill an optional slot of the outermost timeline, or leave it empty.
                Some(_) => self.playing.parent.is_some() || self.is_meant(name),
                None => is_whole || closest(name, declared.iter().map(|it| &*it.name)).is_some(),
            },
            Lost::Entity(_) => {
                let stays_inside = !self.tree.is_bare && !target.contains("..");
                (is_whole || stays_inside) && !self.is_in_hidden_instance(target)
            }
        };
        if !is_fault {
            return;
        }
        let world = &*self.context.world;
        let binder = if let Lost::Slot(name) = lost { self.binder_of(name) } else { None };
        let own = binder.or(self.playing.own.as_ref());
        let fault = lost.explain(world, *entity, target, declared, own).at(place.clone());
        let help = match lost {
            _ if fault.help().is_some() => None,
            Lost::Slot(name) => {
                Some(format!("in the director's `bindings`, give `{name}` an entity"))
            }
            Lost::Entity(missing) => {
                let mut below = world.subtree(*entity).skip(1).take(10_000);
                let moved = below.find(|&it| world.name(it) == missing.name());
                moved.map(|moved| format!("there is one at `{}`", world.path(moved)))
            }
        };
        self.context.faults.push(if let Some(help) = help { fault.with_help(help) } else { fault });
    }

    /// Whether a binding names this slot, or misspells it.
    fn is_meant(&self, slot: &str) -> bool {
        let declared = &self.playing.timeline.slots;
        let given = self.playing.own.iter().flat_map(Bindings::paths).map(|(name, _)| name);
        let spare = given.filter(|name| declared.iter().all(|slot| *slot.name != **name));
        self.binder_of(slot).is_some() || closest(slot, spare).is_some()
    }

    /// Whether `target` leads through an instance hidden by another of the same name.
    fn is_in_hidden_instance(&mut self, target: &str) -> bool {
        let (Playing { entity, cast, .. }, world) = (self.playing, &mut *self.context.world);
        target.match_indices(SLASHES).any(|(end, _)| {
            let Ok(last) = cast.resolve(world, *entity, &target[..end]) else { return false };
            let mut twins = world.children(world.parent(last)).to_vec();
            twins.retain(|&it| world.name(it) == world.name(last));
            twins.iter().any(|it| self.context.stage.instances.contains_key(it))
                && twins.into_iter().any(|it| world.resolve(Some(it), &target[end..]).is_ok())
        })
    }

    /// Reports the first name in `path` that several siblings have.
    fn ambiguity(
        &mut self,
        path: &str,
        place: &Place,
        find: impl Fn(&mut World, &str) -> Option<Entity>,
    ) {
        let Context { world, stage, faults, .. } = &mut *self.context;
        for end in path.match_indices(SLASHES).map(|(end, _)| end).chain([path.len()]) {
            let name = path[..end].rsplit(SLASHES).next().unwrap_or_default();
            let Some(entity) = find(world, &path[..end]) else { continue };
            let parent = world.parent(entity);
            let doubled = self.duplicates.entry(parent).or_insert_with(|| {
                // Instances take turns, so all those of one name count as one.
                let is_spawned =
                    |it| stage.instances.contains_key(&it) || world.get::<Instance>(it).is_some();
                let (mut seen, mut spawned) = (FxHashSet::default(), FxHashSet::default());
                let children = world.children(parent).iter().map(|&it| (it, world.name(it)));
                let distinct =
                    children.filter(|&(it, name)| !is_spawned(it) || spawned.insert(name));
                let names = distinct.map(|(_, name)| name);
                names.filter(|&name| !seen.insert(name)).map(str::to_owned).collect()
            });
            if !name.is_empty() && name == world.name(entity) && doubled.contains(name) {
                let holder = match parent {
                    Some(parent) => format!("`{}`", world.path(parent)),
                    None => "the top of the scene".to_owned(),
                };
                let message = format!(
                    "`{path}` is ambiguous: {holder} has more than one `{name}`; the last is taken"
                );
                let help = "give each of these siblings a name of its own";
                return faults.push(fault("ambiguous-target", message, place).with_help(help));
            }
        }
    }

    fn fit(&mut self) {
        let Playing { entity, cast, timeline, .. } = self.playing;
        for span in self.playing.distinct_spans() {
            if matches!(span.role, Role::Drive) && self.certain_target(span.track).is_some() {
                let (_, faults) = claims_of(self.context.world, timeline, span, *entity, cast);
                // An origin may lie in the part of the scene that is not here.
                let is_whole = self.knows_surroundings();
                let faults =
                    faults.into_iter().filter(|it| is_whole || it.code() != Some("lost-target"));
                self.context.faults.extend(faults);
            }
        }
        for span in &timeline.spans {
            let phase = span.begin_event.as_ref().and_then(|event| event.get("phase"));
            if phase.is_some_and(|phase| phase == "particle")
                && let Some(target) = self.certain_target(span.track)
                && !emits(self.context.world, target)
            {
                let message =
                    format!("`{}` has no emitter to restart", self.context.world.path(target));
                let place = self.context.places.item(timeline, span.track, span.start, None);
                let help = "give it an `emitter` or an `effect`";
                self.context.warn("unfit-track", &message, &place, help);
            }
        }
    }

    fn certain_target(&self, track: u32) -> Option<Entity> {
        self.playing.target(track).filter(|&target| self.context.is_certain(self.tree, target))
    }
}
