//! An animator's clips.

use std::sync::Arc;

use super::animator_spec::AnimatorSpec;
use super::retarget::Retargeter;
use super::skeletal_clip::{SkeletalClip, Target};
use super::{JointMask, KeyframeClip, Model};
use crate::assets::{Place, first_few};
use crate::{Diagnostic, Time};

/// A clip as an animator knows it.
#[derive(Clone, Debug)]
pub struct Clip {
    pub(super) name: Arc<str>,
    source: ClipSource,
    loop_start: Time,
    duration: Time,
    pub(super) looping: Option<bool>,
    pub(super) fade: Time,
    /// What it has keys for.
    targets: Arc<[Target]>,
}

#[derive(Clone, Debug)]
enum ClipSource {
    Keyframes(Arc<KeyframeClip>),
    /// By its index among the model's clips.
    Skeletal(usize),
    /// By its index among another model's.
    Borrowed(Arc<Retargeter>, usize),
}

impl Clip {
    pub(super) fn of_keyframes(clip: Arc<KeyframeClip>) -> Self {
        let (name, loop_start, looping, fade, targets) = Default::default();
        Self {
            name,
            duration: clip.duration(),
            source: ClipSource::Keyframes(clip),
            loop_start,
            looping,
            fade,
            targets,
        }
    }

    pub(super) fn of_model(model: &Model, index: usize) -> Self {
        let clip = &model.clips[index];
        Self::new(
            clip,
            ClipSource::Skeletal(index),
            clip.channels.iter().map(|it| it.target.clone()).collect(),
        )
    }

    /// Fails with the reason why it does not fit.
    pub(super) fn borrowed(pair: &Arc<Retargeter>, index: usize) -> Result<Self, String> {
        let source = ClipSource::Borrowed(pair.clone(), index);
        Ok(Self::new(&pair.source.clips[index], source, pair.check(index)?))
    }

    fn new(clip: &SkeletalClip, source: ClipSource, targets: Arc<[Target]>) -> Self {
        let (name, loop_start, duration) = (clip.name.clone(), clip.first_key, clip.duration);
        Self { name, source, loop_start, duration, looping: None, fade: Time::ZERO, targets }
    }

    /// The name that it is played by.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// How long it lasts.
    pub fn duration(&self) -> Time {
        self.duration
    }

    /// Where each lap after the first begins: at a model's earliest key, so that it does not stall.
    pub fn loop_start(&self) -> Time {
        self.loop_start
    }

    /// The time within it after looping for `time`.
    pub(super) fn looped(&self, time: Time) -> Time {
        match (Time::ZERO..self.duration).contains(&time) {
            true => time,
            false => {
                self.loop_start + (time - self.loop_start).wrapped(self.duration - self.loop_start)
            }
        }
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
            ClipSource::Skeletal(_) | ClipSource::Borrowed(..) => None,
        }
    }

    /// Its joints' keys, for the model of the animator that it belongs to.
    #[inline]
    pub(super) fn skeletal<'a>(&'a self, model: &'a Model) -> Option<&'a SkeletalClip> {
        match &self.source {
            ClipSource::Skeletal(index) => model.clips.get(*index),
            ClipSource::Borrowed(pair, index) => Some(pair.clip(*index)),
            ClipSource::Keyframes(_) => None,
        }
    }
}

/// The clips of an animator: its model's, then its own. Animators that are alike share one.
#[derive(Debug, Default)]
pub struct ClipSet {
    pub(super) clips: Vec<Clip>,
    pub(super) from_model: usize,
    /// What it was made from, to make it again when a clip is reloaded.
    pub(super) recipe: Option<(AnimatorSpec, Place)>,
}

impl ClipSet {
    /// The clips, which go by their index here.
    pub fn clips(&self) -> &[Clip] {
        &self.clips
    }

    /// Narrows the mask of a layer that plays these clips, so that it leaves alone the armatures,
    /// nodes and curves that only other clips move. They are fitted and laid out now.
    #[doc(hidden)]
    pub fn prepare_layer(
        &self,
        model: &Model,
        played: &[usize],
        mask: Option<JointMask>,
    ) -> Option<JointMask> {
        let played = || {
            played
                .iter()
                .map(|&clip| &self.clips[clip])
                .filter(|clip| clip.skeletal(model).map(|it| it.prepare(&model.rest)).is_some())
        };
        let (mut armatures, mut curves) =
            (vec![false; model.parents.len()], vec![false; model.rest.curves.len()]);
        let mut mark = |clip: &Clip, is_left_out| {
            clip.targets.iter().for_each(|target| match target {
                Target::Joint(joint, _) => armatures[model.armatures[*joint]] = is_left_out,
                Target::Curves(range) => curves[range.clone()].fill(is_left_out),
            })
        };
        self.clips.iter().for_each(|clip| mark(clip, true));
        played().for_each(|clip| mark(clip, false));
        // A clip with no keys stands for the rest pose.
        if !armatures.iter().chain(&curves).any(|&it| it)
            || played().all(|clip| clip.targets.is_empty())
        {
            return mask;
        }
        Some(JointMask::without(mask.as_ref(), model, &armatures, &curves))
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
