//! An animator's clips: gathering them, and sharing them between entities.

use std::sync::Arc;

use hecs::Entity;
use rustc_hash::{FxHashMap, FxHashSet};

use super::retarget::{self, Fitted};
use super::skeletal_clip::SkeletalClip;
use super::sprite_clip::SpriteClip;
use super::{Animator, KeyframeClip, Model, PlayOptions, Skeleton};
use crate::assets::{Handle, Place, first_few};
use crate::scene::Blueprint;
use crate::sprite::Sprite;
use crate::{Diagnostic, Time, World};

/// A clip as an animator knows it.
#[derive(Clone, Debug)]
pub struct Clip {
    name: Arc<str>,
    pub(super) source: ClipSource,
    duration: Time,
    looping: Option<bool>,
    fade: Time,
}

#[derive(Clone, Debug)]
pub(super) enum ClipSource {
    Keyframes(Arc<KeyframeClip>),
    /// By its index among the model's clips.
    Skeletal(usize),
    /// From another model, and fitted to this one.
    Borrowed(Arc<SkeletalClip>),
}

impl Clip {
    /// The name that it is played by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How long it lasts.
    pub fn duration(&self) -> Time {
        self.duration
    }

    /// Whether it loops, if its entry says.
    pub fn looping(&self) -> Option<bool> {
        self.looping
    }

    /// How long it takes to fade in: its entry's `fadeDuration`, else the animator's.
    pub fn fade(&self) -> Time {
        self.fade
    }

    /// Its curves, unless it is a skeletal clip.
    #[doc(hidden)]
    pub fn keyframes(&self) -> Option<&Arc<KeyframeClip>> {
        match &self.source {
            ClipSource::Keyframes(clip) => Some(clip),
            ClipSource::Skeletal(_) | ClipSource::Borrowed(_) => None,
        }
    }

    /// Its joints' keys, for the model of the animator that it belongs to.
    #[inline]
    pub(super) fn skeletal<'a>(&'a self, model: &'a Model) -> Option<&'a SkeletalClip> {
        match &self.source {
            ClipSource::Skeletal(index) => model.clips.get(*index),
            ClipSource::Borrowed(clip) => Some(clip),
            ClipSource::Keyframes(_) => None,
        }
    }
}

/// The clips of an animator: its model's, then its own. Animators that are alike share one.
#[derive(Debug, Default)]
pub struct ClipSet {
    clips: Vec<Clip>,
    from_model: usize,
    /// What it was made from, to make it again when a clip is reloaded.
    recipe: Option<(AnimatorSpec, Place)>,
}

impl ClipSet {
    /// The clips, which go by their index here.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// The index of the last clip of that name. `#2` is the model's third clip.
    pub fn find(&self, name: &str) -> Result<usize, Diagnostic> {
        let numbered =
            || name.strip_prefix('#')?.parse().ok().filter(|&index| index < self.from_model);
        self.clips.iter().rposition(|clip| *clip.name == *name).or_else(numbered).ok_or_else(|| {
            let names = || self.clips.iter().map(Clip::name);
            let help = format!("it has {}", first_few(names()).as_deref().unwrap_or("no clips"));
            Diagnostic::warning(format!("the animator has no clip `{name}`"))
                .with_code("missing-clip")
                .with_help(help)
                .with_suggestion(name, names())
        })
    }
}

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

/// What an entity's `model` and `animator` say, from which its clip set is made.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct AnimatorSpec {
    pub model: Option<Handle<Model>>,
    /// The other models whose clips it takes.
    pub lenders: Vec<Handle<Model>>,
    pub entries: Vec<Entry>,
    pub fade: Time,
}

#[derive(Default)]
struct SharedClipSets(FxHashMap<AnimatorSpec, Arc<ClipSet>>);

/// Makes each animator's clips anew from the assets as they now are, and forgets all other sets.
pub(crate) fn refresh_clip_sets(world: &mut World) {
    world.insert_resource(SharedClipSets::default());
    world.insert_resource(Fitted::default());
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
            if let Some(model) = self.model.as_ref().and_then(|model| world.assets.get(model)) {
                builder.add(Skeleton::new(model));
            }
        })
    }

    fn shared_clips(&self, world: &mut World, place: &Place) -> Arc<ClipSet> {
        if let Some(clips) =
            world.resource::<SharedClipSets>().and_then(|shared| shared.0.get(self))
        {
            return clips.clone();
        }
        let clips = Arc::new(self.clips(world, place));
        world.resource_or_default::<SharedClipSets>().0.insert(self.clone(), clips.clone());
        clips
    }

    fn clips(&self, world: &mut World, place: &Place) -> ClipSet {
        let model = self.model.as_ref().and_then(|model| world.assets.get(model));
        let skeletal = model.iter().flat_map(|model| &model.clips).enumerate();
        // A model's clip that has no entry of its own.
        let unlisted = |clip: &SkeletalClip, source| {
            let (name, duration) = (clip.name.clone(), clip.duration);
            Clip { name, source, duration, looping: None, fade: self.fade }
        };
        let clips: Vec<_> =
            skeletal.map(|(index, clip)| unlisted(clip, ClipSource::Skeletal(index))).collect();
        let mut set =
            ClipSet { from_model: clips.len(), clips, recipe: Some((self.clone(), place.clone())) };
        let (own, mut faults) = (self.model.as_ref(), Vec::new());
        for lender in &self.lenders {
            let taken: FxHashSet<_> = set.clips.iter().map(Clip::name).collect();
            let new = |model: &Model| {
                let is_new = |&at: &usize| !taken.contains(&*model.clips[at].name);
                Ok((0..model.clips.len()).filter(is_new).collect())
            };
            let borrowed = retarget::borrow(world, lender, own, new, &mut faults);
            set.clips
                .extend(borrowed.iter().map(|it| unlisted(it, ClipSource::Borrowed(it.clone()))));
        }
        for entry in &self.entries {
            let found = match &entry.source {
                EntrySource::OtherModel(lender, take) => {
                    let named = |model: &Model| Ok(vec![retarget::clip_named(model, take)?]);
                    let clip = retarget::borrow(world, lender, own, named, &mut faults).pop();
                    clip.map(|clip| (clip.duration, ClipSource::Borrowed(clip)))
                }
                EntrySource::Frames(frames) => {
                    let clip = frames.to_keyframes(world);
                    Some((clip.duration(), ClipSource::Keyframes(Arc::new(clip))))
                }
                EntrySource::File(handle) => {
                    let clip = world.assets.get(handle);
                    clip.map(|clip| (clip.duration(), ClipSource::Keyframes(clip)))
                }
                EntrySource::Model(name) => {
                    let report =
                        |fault: Diagnostic| world.diagnostics.report(fault.at(place.clone()));
                    let index = set.find(name).map_err(report).ok();
                    index.map(|index| (set.clips[index].duration, set.clips[index].source.clone()))
                }
            };
            let Some((duration, source)) = found else { continue };
            let fade = entry.fade.unwrap_or(self.fade);
            let clip =
                Clip { name: entry.name.clone(), source, duration, looping: entry.looping, fade };
            // An entry for one of the model's clips replaces it, so that it applies by number too.
            let is_same = |other: &&mut Clip| other.name == clip.name && clip.keyframes().is_none();
            match set.clips[..set.from_model].iter_mut().find(is_same) {
                Some(same) => *same = clip,
                None => set.clips.push(clip),
            }
        }
        // Mixamo gives every clip the same name, so a file's only clip also goes by the file's.
        for lender in self.lenders.iter().filter(|_| own.is_some()) {
            let name = lender.path().file_stem().unwrap_or_default().to_string_lossy();
            let only = |model: &Model| {
                let moving =
                    (0..model.clips.len()).filter(|&at| !model.clips[at].channels.is_empty());
                Ok(Some(Vec::from_iter(moving)).filter(|it| it.len() == 1).unwrap_or_default())
            };
            if set.clips.iter().all(|clip| *clip.name != *name)
                && let Some(clip) = retarget::borrow(world, lender, own, only, &mut faults).pop()
            {
                let source = ClipSource::Borrowed(clip.clone());
                set.clips.push(Clip { name: name.into(), ..unlisted(&clip, source) });
            }
        }
        faults.into_iter().for_each(|fault| world.diagnostics.report(fault.at(place.clone())));
        set
    }
}
