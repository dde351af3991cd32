//! Gathering an animator's clips, and sharing them between entities.

use std::sync::Arc;

use hecs::Entity;
use rustc_hash::{FxHashMap, FxHashSet};

use super::retarget::Retargeter;
use super::rig::{Rig, rig_line};
use super::sprite_clip::SpriteClip;
use super::{Animator, Clip, ClipSet, KeyframeClip, Model, PlayOptions, Skeleton};
use crate::assets::{Handle, Place};
use crate::scene::Blueprint;
use crate::sprite::Sprite;
use crate::{Diagnostic, Time, World};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) enum EntrySource {
    File(Handle<KeyframeClip>),
    /// By its name in the entity's model.
    Model(Arc<str>),
    /// By its name in another model.
    OtherModel(Handle<Model>, Arc<str>),
    Frames(SpriteClip),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Entry {
    pub name: Arc<str>,
    pub source: EntrySource,
    pub looping: Option<bool>,
    pub fade: Option<Time>,
}

/// What an entity's `model`, `rig` and `animator` say, from which its clip set is made.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct AnimatorSpec {
    pub model: Option<Handle<Model>>,
    pub rig: Rig,
    /// The other models whose clips it takes.
    pub lenders: Vec<Handle<Model>>,
    pub entries: Vec<Entry>,
    pub fade: Time,
}

/// What animators that are alike have in common.
#[derive(Default)]
struct Shared {
    sets: FxHashMap<AnimatorSpec, Arc<ClipSet>>,
    rigged: FxHashMap<(Handle<Model>, Rig), Arc<Model>>,
    /// By the addresses of the two models, which each keeps alive.
    retargeters: FxHashMap<[usize; 2], Arc<Retargeter>>,
}

/// Makes each animator's clips anew from the assets as they now are, and forgets all other sets.
pub(crate) fn refresh_clip_sets(world: &mut World) {
    world.insert_resource(Shared::default());
    let animators = world.ecs.query_mut::<(Entity, &Animator)>().into_iter();
    let old: Vec<_> =
        animators.map(|(entity, animator)| (entity, animator.clips().clone())).collect();
    for (entity, old) in old {
        let Some((spec, place)) = &old.recipe else { continue };
        let clips = spec.shared_clips(world, place);
        if let Some(animator) = world.get_mut::<Animator>(entity) {
            animator.replace_clips(clips);
        }
    }
}

impl AnimatorSpec {
    /// Gives each entity its animator and its skeleton, and starts the clip to `play`.
    pub fn blueprint(self, play: Option<Arc<str>>, place: Place) -> Blueprint {
        Blueprint::new(move |builder, world| {
            let mut animator = Animator::new(self.shared_clips(world, &place));
            let cut = PlayOptions::default().fade(Time::ZERO);
            if let Some(Err(fault)) = play.as_ref().map(|it| animator.play(it, cut, &world.clock)) {
                world.diagnostics.report(fault.at(place.clone()));
            }
            for entry in &self.entries {
                if let EntrySource::Frames(clip) = &entry.source
                    && let Some(fault) = clip.check(&entry.name, builder.get::<&Sprite>())
                {
                    world.diagnostics.report(fault.at(place.clone()));
                }
            }
            builder.add(animator);
            if let Some(model) = self.model.as_ref().and_then(|model| self.rigged(world, model)) {
                builder.add(Skeleton::new(model));
            }
        })
    }

    fn shared_clips(&self, world: &mut World, place: &Place) -> Arc<ClipSet> {
        if let Some(clips) = world.resource::<Shared>().and_then(|shared| shared.sets.get(self)) {
            return clips.clone();
        }
        let clips = Arc::new(self.clips(world, place));
        world.resource_or_default::<Shared>().sets.insert(self.clone(), clips.clone());
        clips
    }

    /// `None` for a model that did not load, which has been reported.
    fn rigged(&self, world: &mut World, handle: &Handle<Model>) -> Option<Arc<Model>> {
        let model = world.assets.get(handle)?;
        // The `rig` is for a lender only if that needs it.
        if Some(handle) != self.model.as_ref() && model.is_humanoid() {
            return Some(model);
        }
        let known =
            world.resource_or_default::<Shared>().rigged.entry((handle.clone(), self.rig.clone()));
        Some(known.or_insert_with(|| self.rig.apply(model)).clone())
    }

    fn clips(&self, world: &mut World, place: &Place) -> ClipSet {
        let model = self.model.as_ref().and_then(|model| self.rigged(world, model));
        let own = model
            .iter()
            .flat_map(|model| (0..model.clips.len()).map(|at| Clip::of_model(model, at)));
        let clips = Vec::from_iter(own);
        let mut set =
            ClipSet { from_model: clips.len(), clips, recipe: Some((self.clone(), place.clone())) };
        let mut faults = self.check_rig(world);
        for lender in &self.lenders {
            let taken: FxHashSet<_> = set.clips.iter().map(Clip::name).collect();
            let new = |model: &Model| {
                Ok((0..model.clips.len())
                    .filter(|&at| !taken.contains(&*model.clips[at].name))
                    .collect())
            };
            let borrowed = self.borrow(world, lender, new, &mut faults);
            set.clips.extend(borrowed);
        }
        set.clips.iter_mut().for_each(|clip| clip.fade = self.fade);
        for entry in &self.entries {
            let found = match &entry.source {
                EntrySource::OtherModel(lender, take) => self
                    .borrow(world, lender, |model| Ok(vec![clip_named(model, take)?]), &mut faults)
                    .pop(),
                EntrySource::Frames(frames) => {
                    Some(Clip::of_keyframes(Arc::new(frames.to_keyframes(world))))
                }
                EntrySource::File(handle) => world.assets.get(handle).map(Clip::of_keyframes),
                EntrySource::Model(name) => set
                    .find(name)
                    .map_err(|it| faults.push(it))
                    .ok()
                    .map(|at| set.clips[at].clone()),
            };
            let Some(mut clip) = found else { continue };
            (clip.name, clip.looping, clip.fade) =
                (entry.name.clone(), entry.looping, entry.fade.unwrap_or(self.fade));
            // An entry for one of the model's clips replaces it, so that it applies by number too.
            let is_same = |other: &&mut Clip| other.name == clip.name && clip.keyframes().is_none();
            match set.clips[..set.from_model].iter_mut().find(is_same) {
                Some(same) => *same = clip,
                None => set.clips.push(clip),
            }
        }
        // Mixamo gives every clip the same name, so a file's only clip also goes by the file's.
        for lender in &self.lenders {
            let name = lender.path().file_stem().unwrap_or_default().to_string_lossy();
            let only = |model: &Model| {
                let moving =
                    (0..model.clips.len()).filter(|&at| !model.clips[at].channels.is_empty());
                Ok(Some(Vec::from_iter(moving)).filter(|it| it.len() == 1).unwrap_or_default())
            };
            if set.clips.iter().all(|clip| *clip.name != *name)
                && let Some(mut clip) = self.borrow(world, lender, only, &mut faults).pop()
            {
                (clip.name, clip.fade) = (name.into(), self.fade);
                set.clips.push(clip);
            }
        }
        faults.into_iter().for_each(|fault| world.diagnostics.report(fault.at(place.clone())));
        set
    }

    fn check_rig(&self, world: &World) -> Vec<Diagnostic> {
        let others = self.entries.iter().filter_map(|entry| match &entry.source {
            EntrySource::OtherModel(lender, _) => Some(lender),
            _ => None,
        });
        let models =
            self.model.iter().chain(&self.lenders).chain(others).map(|it| world.assets.get(it));
        models.collect::<Option<Vec<_>>>().map(|models| self.rig.check(&models)).unwrap_or_default()
    }

    /// Those clips of `lender` that `choose` picks by index. Faults are left in `faults`.
    fn borrow(
        &self,
        world: &mut World,
        lender: &Handle<Model>,
        choose: impl FnOnce(&Model) -> Result<Vec<usize>, Diagnostic>,
        faults: &mut Vec<Diagnostic>,
    ) -> Vec<Clip> {
        let Some(own) = &self.model else {
            faults
                .push(Diagnostic::warning(format!("the clips of {} need a `model`", file(lender))));
            return Vec::new();
        };
        let Some((source, target)) = self.rigged(world, lender).zip(self.rigged(world, own)) else {
            return Vec::new();
        };
        let chosen = choose(&source).map_err(|fault| faults.push(fault)).unwrap_or_default();
        let known = world
            .resource_or_default::<Shared>()
            .retargeters
            .entry([&source, &target].map(|it| Arc::as_ptr(it).addr()));
        let pair = known.or_insert_with(|| Arc::new(Retargeter::new(source, target)));
        let mut first_fault = None;
        let fitting = chosen.iter().filter_map(|&at| {
            Clip::borrowed(pair, at).map_err(|why| _ = first_fault.get_or_insert((at, why))).ok()
        });
        let clips = Vec::from_iter(fitting);
        let Some((at, why)) = first_fault else { return clips };
        let message = format!(
            "`{}` of {} does not fit {}: {why}",
            pair.source.clips[at].name,
            file(lender),
            file(own)
        );
        let fault = Diagnostic::warning(message).with_outcome(&match chosen.len() - clips.len() {
            1 => "it is left out".to_owned(),
            count => format!("it and {} more are left out", count - 1),
        });
        let both = [(file(own), &*pair.target), (file(lender), &*pair.source)];
        let (names, models): (Vec<_>, Vec<_>) =
            both.into_iter().filter(|it| !it.1.is_humanoid()).unzip();
        faults.push(match &*names.join(" and ") {
            "" => fault,
            names => fault.with_help(format!(
                "no humanoid was found in {names}; if there is one, check and give the entity {}",
                rig_line(&models)
            )),
        });
        clips
    }
}

fn file(model: &Handle<Model>) -> String {
    format!("`{}`", model.path().file_name().unwrap_or_default().display())
}

/// The index of the last clip of that name. `#2` is the third clip.
fn clip_named(model: &Model, name: &str) -> Result<usize, Diagnostic> {
    let names = || model.clips.iter().map(|clip| &*clip.name);
    let numbered = || name.strip_prefix('#')?.parse().ok().filter(|&at| at < model.clips.len());
    names().rposition(|other| other == name).or_else(numbered).ok_or_else(|| {
        Diagnostic::warning(format!("the model that `clip` refers to has no clip `{name}`"))
            .with_suggestion(name, names())
    })
}
