//! The mixed sound, as a WAV file.

use std::fs::File;
use std::io::{self, BufWriter};
use std::ops::Range;
use std::path::Path;

use cueline_engine::audio::Recorder;
use cueline_engine::{Diagnostic, Time};

use super::Take;
use super::files::{cannot_write, publish};

/// A WAV file counts its bytes in 32 bits.
const MAX_SAMPLES: i64 = (u32::MAX as i64 - 64) / 4;

impl Take<'_> {
    pub(super) fn write_wav(&mut self, path: &Path) -> Result<(), Diagnostic> {
        let draft = self.begin_file(path)?;
        let Range { start, end } = self.export.frames()?;
        let mut wav = Wav::new(draft.file(), path, self.export.from..self.export.until)?;
        self.begin(true)?;
        // Whole frames even at the end, so that the steps are those of any longer stretch.
        for frame in 0..=end {
            self.advance_to(self.export.rate.frame_start(frame));
            wav.record(self)?;
            self.end_frame(frame.saturating_sub(start), end - start)?;
        }
        wav.finish()?;
        self.finish();
        publish(self.app.world(), draft, path)
    }
}

/// Writes one stretch of a take's sound.
pub(super) struct Wav<'a> {
    writer: hound::WavWriter<BufWriter<&'a File>>,
    /// The file to name in an error.
    path: &'a Path,
    wanted: Range<i64>,
    position: i64,
}

impl<'a> Wav<'a> {
    pub fn new(file: &'a File, path: &'a Path, stretch: Range<Time>) -> Result<Self, Diagnostic> {
        let period = Time::SECOND.flicks() / i64::from(Recorder::SAMPLE_RATE);
        let nearest = |instant: Time| (instant.flicks() + period / 2) / period;
        let wanted = nearest(stretch.start)..nearest(stretch.end);
        if wanted.end - wanted.start > MAX_SAMPLES {
            let error = io::Error::other("the sound is longer than the limit of 6.2 hours");
            return Err(cannot_write(path, &error).with_help("write it in shorter stretches"));
        }
        let spec = hound::WavSpec {
            channels: 2,
            sample_rate: Recorder::SAMPLE_RATE,
            bits_per_sample: 16,
            sample_format: hound::SampleFormat::Int,
        };
        let writer = hound::WavWriter::new(BufWriter::new(file), spec).map_err(failed(path))?;
        Ok(Self { writer, path, wanted, position: 0 })
    }

    /// Takes what has been mixed since the last call, and writes what lies within the stretch.
    pub fn record(&mut self, take: &mut Take<'_>) -> Result<(), Diagnostic> {
        for sample in take.recorder.iter_mut().flat_map(Recorder::take_samples) {
            if self.wanted.contains(&self.position) {
                for channel in sample {
                    // The cast saturates.
                    let level = (channel * 32_768.0).round() as i16;
                    self.writer.write_sample(level).map_err(failed(self.path))?;
                }
            }
            self.position += 1;
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(), Diagnostic> {
        self.writer.finalize().map_err(failed(self.path))
    }
}

fn failed(path: &Path) -> impl FnOnce(hound::Error) -> Diagnostic {
    move |error| cannot_write(path, &io::Error::other(error))
}
