//! Fits the clips of one model to another: by role between humanoids, and otherwise by name.

mod by_name;
mod by_role;

use std::convert::Infallible;
use std::fmt;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use self::by_name::ByName;
use self::by_role::ByRole;
use super::Model;
use super::joints::Part;
use super::skeletal_clip::{SkeletalClip, Target};

/// The most numbers that a fitted clip may hold.
const BUDGET: usize = 1 << 26;

/// One pair of rigs, with the clips that have been fitted so far.
pub(super) struct Retargeter {
    pub source: Arc<Model>,
    pub target: Arc<Model>,
    by_name: ByName,
    /// For two humanoids whose rigs differ. Then only morph weights go by name.
    by_role: Option<ByRole>,
    fitted: Vec<OnceLock<SkeletalClip>>,
}

impl Retargeter {
    pub fn new(source: Arc<Model>, target: Arc<Model>) -> Self {
        Self {
            by_name: ByName::new(&source, &target),
            by_role: ByRole::new(&source, &target).filter(|it| !it.is_one_rig()),
            fitted: source.clips.iter().map(|_| OnceLock::new()).collect(),
            source,
            target,
        }
    }

    /// What one of the source's clips will move in the target, or why it does not fit.
    /// This is quick, since it fits nothing.
    pub fn check(&self, index: usize) -> Result<Arc<[Target]>, String> {
        let (clip, target) = (&self.source.clips[index], &self.target);
        let numbers =
            10 * (self.source.parents.len() + target.parents.len()) + target.rest.curves.len();
        let keys = by_role::spans(clip.channels.iter())
            .fold(0usize, |sum, (.., count)| sum.saturating_add(count));
        if keys.saturating_mul(numbers) > BUDGET {
            return Err("it would be too large".to_owned());
        }
        let by_role = self.by_role.as_ref().filter(|_| moves_joints(clip));
        let by_name = self
            .by_name
            .targets(clip, &self.source)
            .filter(|it| by_role.is_none() || it.joint().is_none());
        let targets = Arc::<[_]>::from_iter(
            by_name.chain(by_role.map(|it| Target::Joint(it.hips, Part::Translation))),
        );
        let moved =
            FxHashSet::from_iter(clip.channels.iter().filter_map(|it| it.target.joint())).len();
        let paired = FxHashSet::from_iter(targets.iter().filter_map(Target::joint)).len();
        let bones = target.bones.iter().filter(|&&is_bone| is_bone).count();
        if targets.is_empty() && !clip.channels.is_empty() {
            Err("none of the joints that it moves has a namesake there".to_owned())
        } else if by_role.is_none() && 2 * paired < moved.min(bones) {
            Err(format!("of the {moved} joints that it moves, only {paired} can be paired by name"))
        } else {
            Ok(targets)
        }
    }

    /// A clip that has passed the [`check`](Self::check), fitted when it is first asked for.
    #[inline]
    pub fn clip(&self, index: usize) -> &SkeletalClip {
        self.fitted[index].get_or_init(|| self.fit(&self.source.clips[index]))
    }

    fn fit(&self, clip: &SkeletalClip) -> SkeletalClip {
        let by_role = self.by_role.as_ref().filter(|_| moves_joints(clip));
        let mut channels = by_role.map(|it| it.bake(clip)).unwrap_or_default();
        let left =
            clip.channels.iter().filter(|it| by_role.is_none() || it.target.joint().is_none());
        channels.extend(
            left.filter_map(|channel| self.by_name.channel(channel, &self.source, &self.target)),
        );
        let Ok(mut fitted) = SkeletalClip::new(clip.name.clone(), channels, &self.target, |_| {
            Ok::<_, Infallible>(())
        });
        fitted.duration = clip.duration;
        fitted
    }
}

fn moves_joints(clip: &SkeletalClip) -> bool {
    clip.channels.iter().any(|channel| channel.target.joint().is_some())
}

impl fmt::Debug for Retargeter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Retargeter").finish_non_exhaustive()
    }
}
