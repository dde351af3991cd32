//! A voice's file as an endless row of samples.

use std::ops::Range;

use kira::Frame;

use crate::audio::Sound;
use crate::audio::pacing::Pace;
use crate::audio::resample::Source;
use crate::audio::stream::{CHUNK, Stream};

/// The first sample is repeated before the file. After it comes the last, or the next lap of a loop.
pub(super) struct Samples<'a> {
    pub sound: &'a Sound,
    pub stream: Option<&'a Stream>,
    pub looping: bool,
    pub pace: Pace,
}

impl Samples<'_> {
    /// Passes `read` at least one sample, from `index` on.
    fn read_from<T>(&self, index: usize, read: impl FnOnce(&[Frame]) -> T) -> Option<T> {
        if let Some(whole) = self.sound.frames() {
            return whole.get(index..).filter(|frames| !frames.is_empty()).map(read);
        }
        let stream = self.stream?;
        if self.pace == Pace::Offline {
            stream.fetch(index / CHUNK);
        }
        stream.try_read(index, read)
    }
}

impl Source for Samples<'_> {
    fn read(&self, mut range: Range<i64>, mut take: impl FnMut(&[Frame])) -> Option<()> {
        let length = Some(self.sound.frame_count() as i64).filter(|&length| length > 0)?;
        while !range.is_empty() {
            let Range { start, end } = range;
            if start < 0 || start >= length && !self.looping {
                let edge = self.read_from(start.clamp(0, length - 1) as usize, |it| it[0])?;
                range.start = if start < 0 { end.min(0) } else { end };
                (start..range.start).for_each(|_| take(&[edge]));
            } else {
                range.start += self.read_from((start % length) as usize, |frames| {
                    let count = frames.len().min((end - start) as usize);
                    take(&frames[..count]);
                    count as i64
                })?;
            }
        }
        Some(())
    }
}
