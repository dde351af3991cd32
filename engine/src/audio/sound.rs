//! The asset that a sound file becomes.

use std::fmt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use kira::Frame;

use super::Mouth;
use super::container::Container;
use super::decode::{self, Decoded, Outline, Reader};
use super::rhubarb::MouthCues;
use super::speech::Analysis;
use super::stream::CHUNK;
use crate::assets::{Asset, Loader, Place, check_room};
use crate::{Diagnostic, Time};

/// A WAV, Ogg Vorbis, MP3 or FLAC file. Loading measures it; it is decoded when first heard, or
/// streamed if it is long.
pub struct Sound {
    path: PathBuf,
    file: Container,
    outline: Outline,
    /// An error if there was no memory for it.
    decoded: OnceLock<Result<Decoded, String>>,
    mouth_cues: Option<MouthCues>,
    analysis: OnceLock<Analysis>,
    is_analysed_ahead: AtomicBool,
}

impl Sound {
    /// How long it lasts.
    pub fn length(&self) -> Time {
        (Time::SECOND * self.outline.frames as i64).divided(f64::from(self.outline.rate))
    }

    /// Its samples a second.
    pub fn sample_rate(&self) -> u32 {
        self.outline.rate
    }

    /// Decodes it now, so that playing it need not. That takes 8 bytes a sample.
    pub fn decode(&self) {
        self.decoded.get_or_init(|| {
            check_room(self.outline.frames.saturating_mul(size_of::<Frame>()))?;
            Ok(decode::decode(&self.file, &self.outline))
        });
    }

    /// The loudest sample in each of `count` equal stretches, for drawing a waveform. It reads the
    /// whole sound, and keeps none of it.
    pub fn peaks(&self, count: usize) -> Vec<f32> {
        let (mut reader, frames) = (self.reader(), self.frame_count() as u64);
        let edge = |stretch: usize| (frames * stretch as u64 / count as u64) as usize;
        let peak = |stretch: usize| {
            let (start, end) = (edge(stretch), edge(stretch + 1));
            let chunks = (start..end).step_by(CHUNK).map(|at| reader.read(at, CHUNK.min(end - at)));
            chunks.flatten().map(|it| it.left.abs().max(it.right.abs())).fold(0.0, f32::max)
        };
        (0..count).map(peak).collect()
    }

    /// The mouth of someone who is `time` into saying it. Each second is analysed when first needed.
    pub fn mouth(&self, time: Time) -> Mouth {
        match &self.mouth_cues {
            Some(cues) => cues.mouth(time),
            None => self.analysis.get_or_init(|| Analysis::new(self.length())).mouth(
                time,
                self.outline.rate,
                || self.reader(),
            ),
        }
    }

    /// Has another thread do the analysis that [`mouth`](Self::mouth) would, unless that has begun.
    pub fn analyse_ahead(self: Arc<Self>) {
        let has_threads = cfg!(not(target_family = "wasm"));
        if has_threads
            && self.mouth_cues.is_none()
            && !self.is_analysed_ahead.swap(true, Ordering::Relaxed)
        {
            let seconds = self.length().flicks() / Time::SECOND.flicks();
            rayon::spawn(move || (0..=seconds).for_each(|it| _ = self.mouth(Time::SECOND * it)));
        }
    }

    /// Its samples, once it has been decoded.
    pub(super) fn frames(&self) -> Option<&[Frame]> {
        Some(self.decoded.get()?.as_ref().map_or(&[], |decoded| &decoded.frames))
    }

    pub(super) fn frame_count(&self) -> usize {
        self.outline.frames
    }

    pub(super) fn reader(&self) -> Reader {
        Reader::new(&self.file)
    }

    /// A warning for damage found while decoding the whole sound, or while streaming it.
    pub(super) fn late_fault(&self, in_stream: Option<String>) -> Option<Diagnostic> {
        if let Some(Err(why)) = self.decoded.get() {
            let fault = Diagnostic::warning(format!("this sound cannot be decoded: {why}"));
            return Some(fault.with_outcome("it is silent").at(Place::file(&self.path)));
        }
        let cause = in_stream.or_else(|| self.decoded.get()?.as_ref().ok()?.damage.clone());
        let cause = cause.filter(|_| self.outline.damage.is_none())?;
        let fault = Diagnostic::warning(format!("a part of this sound is damaged ({cause})"));
        Some(fault.with_outcome("that part is silent").at(Place::file(&self.path)))
    }
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} ({})", self.path.display(), self.length())
    }
}

impl Asset for Sound {
    const NOUN: &'static str = "sound";
    const SUFFIX: &'static str = ".wav";

    fn load(bytes: &[u8], loader: &mut Loader<'_>) -> Result<Self, Diagnostic> {
        let file = Container::new(bytes);
        let outline = decode::outline(&file)?;
        let (mouth_cues, (decoded, analysis, is_analysed_ahead)) =
            (MouthCues::beside(loader), Default::default());
        let sound = Self {
            path: loader.path().into(),
            file,
            outline,
            decoded,
            mouth_cues,
            analysis,
            is_analysed_ahead,
        };
        if let Some(cause) = &sound.outline.damage {
            let outcome = format!("the {:.3} s that can be read play", sound.length().as_seconds());
            let fault = Diagnostic::warning(format!("this sound is damaged ({cause})"));
            loader.warn(fault.with_outcome(&outcome));
        }
        Ok(sound)
    }
}
