//! Folds a file's channels into stereo, each by the place of its speaker.

use std::f32::consts::FRAC_1_SQRT_2;

use kira::Frame;

const fn gains(left: f32, right: f32) -> Frame {
    Frame { left, right }
}

const LEFT: Frame = gains(1.0, 0.0);
const RIGHT: Frame = gains(0.0, 1.0);
const CENTRE: Frame = gains(FRAC_1_SQRT_2, FRAC_1_SQRT_2);
const SURROUND_LEFT: Frame = gains(FRAC_1_SQRT_2, 0.0);
const SURROUND_RIGHT: Frame = gains(0.0, FRAC_1_SQRT_2);
const SURROUND_CENTRE: Frame = gains(0.5, 0.5);

/// The gains of the speaker that each bit of a WAV channel mask stands for.
const SPEAKERS: [Frame; 18] = [
    LEFT,
    RIGHT,
    CENTRE,
    Frame::ZERO,     // low-frequency effects
    SURROUND_LEFT,   // back
    SURROUND_RIGHT,  // back
    LEFT,            // front, left of centre
    RIGHT,           // front, right of centre
    SURROUND_CENTRE, // back
    SURROUND_LEFT,   // side
    SURROUND_RIGHT,  // side
    SURROUND_CENTRE, // top
    SURROUND_LEFT,   // top front
    SURROUND_CENTRE, // top front
    SURROUND_RIGHT,  // top front
    SURROUND_LEFT,   // top back
    SURROUND_CENTRE, // top back
    SURROUND_RIGHT,  // top back
];

/// Mono, stereo, 3.0, quad, 5.0, 5.1, 6.1 and 7.1: the layouts that FLAC and Vorbis define.
/// symphonia puts a Vorbis file's channels in this order.
const USUAL_MASKS: [u32; 8] = [0x4, 0x3, 0x7, 0x33, 0x37, 0x3f, 0x70f, 0x63f];

/// What a file says that its channels are.
#[derive(Clone, Copy)]
pub(super) enum Layout {
    /// A channel mask, or 0 if it has none.
    Speakers(u32),
    /// Ambisonic B-format.
    Ambisonic,
}

impl Layout {
    /// What each of `count` channels adds to the left and the right.
    pub fn gains(self, count: usize) -> Vec<Frame> {
        let mut gains: Vec<_> = match (self, count) {
            (_, 0 | 1) => vec![CENTRE],
            // Two cardioids that face left and right, from W and Y.
            (Self::Ambisonic, _) => (0..count)
                .map(|channel| match channel {
                    0 => CENTRE,
                    _ if channel == 2.min(count - 1) => gains(0.5, -0.5),
                    _ => Frame::ZERO,
                })
                .collect(),
            (Self::Speakers(mask), _) => {
                let is_complete = speakers(mask).count() >= count;
                let mask = if is_complete { mask } else { USUAL_MASKS[count.min(8) - 1] };
                let unassigned = [SURROUND_LEFT, SURROUND_RIGHT].into_iter().cycle();
                speakers(mask).chain(unassigned).take(count).collect()
            }
        };
        // A file with no front pair, such as a mono one, keeps its level.
        let loudest = gains.iter().map(|gain| gain.left.max(gain.right)).fold(0.5, f32::max);
        gains.iter_mut().for_each(|gain| *gain /= loudest);
        gains
    }
}

fn speakers(mask: u32) -> impl Iterator<Item = Frame> {
    (0..SPEAKERS.len()).filter(move |bit| mask >> bit & 1 == 1).map(|bit| SPEAKERS[bit])
}

/// Mixes one sample of each channel.
#[inline]
pub(super) fn fold(channels: &[f32], gains: &[Frame]) -> Frame {
    // A float file can hold anything, and one NaN would spoil the whole mix.
    let heard = channels.iter().zip(gains).filter(|(sample, _)| sample.is_finite());
    heard.fold(Frame::ZERO, |sum, (sample, &gain)| sum + gain * sample.clamp(-1e3, 1e3))
}
