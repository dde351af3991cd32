//! An animator entry that lists a sprite's frames. It becomes a keyframe clip on `sprite.frame`.

use std::sync::Arc;

use super::KeyframeClip;
use crate::sprite::Sprite;
use crate::{Diagnostic, Time, World, seconds};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct SpriteClip {
    /// Each frame, with when it is first shown.
    frames: Arc<[(Time, u32)]>,
    duration: Time,
}

impl SpriteClip {
    pub fn new(shown: &[u32], rate: f64) -> Self {
        let start = |index: usize| seconds(index as f64 / rate);
        let frames = shown.iter().enumerate().map(|(index, &frame)| (start(index), frame));
        Self { frames: frames.collect(), duration: start(shown.len()) }
    }

    pub fn to_keyframes(&self, world: &World) -> KeyframeClip {
        let steps = self.frames.iter().map(|&(time, frame)| (time, f64::from(frame)));
        KeyframeClip::of_steps(world.properties.reserved("sprite.frame"), steps, self.duration)
    }

    /// Says so if the clip called `name` has frames that `sprite` cannot show.
    pub fn check(&self, name: &str, sprite: Option<&Sprite>) -> Option<Diagnostic> {
        let Some(sprite) = sprite else {
            return Some(Diagnostic::warning(format!("the clip `{name}` needs a `sprite`")));
        };
        let count = sprite.columns.saturating_mul(sprite.rows);
        let (_, frame) = self.frames.iter().find(|(_, frame)| *frame >= count)?;
        let message =
            format!("the clip `{name}` shows frame {frame}, but the sprite has only {count}");
        let help = "frames count from 0, over the sprite's `flipbook`";
        Some(Diagnostic::warning(message).with_outcome("it wraps round").with_help(help))
    }
}
