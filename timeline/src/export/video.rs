//! Frames and sound, encoded by ffmpeg.

use std::path::Path;

use cueline_engine::Diagnostic;
use cueline_engine::render::Renderer;

use super::ffmpeg::{Ffmpeg, MP4, WEBM};
use super::files::{cannot_write, new_draft, publish};
use super::pictures::FRAME_SIZE;
use super::sound::Wav;
use super::{Kind, Take};

impl Take<'_> {
    /// Encodes the frames as they are drawn, and adds the sound once it is all mixed.
    pub(super) fn write_video(&mut self, path: &Path, kind: Kind) -> Result<(), Diagnostic> {
        let (export, frames) = (self.export, self.export.frames()?);
        let (first, total) = (frames.start, (frames.end - frames.start).max(1));
        let instant = |index| export.rate.frame_start(first + index);
        let draft = self.begin_file(path)?;
        let ffmpeg = Ffmpeg::find(if kind == Kind::Webm { &WEBM } else { &MP4 })?;
        let size = self.video_size(kind);
        let mut renderer = Renderer::offscreen()?;

        // Never published, so they are removed however this ends.
        let (silent, sound) = (new_draft(path)?, new_draft(path)?);
        let mut wav = Wav::new(sound.file(), path, instant(0)..instant(total))?;
        self.begin(true)?;
        let mut encoder = ffmpeg.encode(size, export.rate, silent.path())?;
        // One step past the last frame, for the sound that plays while it shows.
        for frame in 0..=first + total {
            self.advance_to(export.rate.frame_start(frame));
            wav.record(self)?;
            if (first..first + total).contains(&frame) {
                encoder.feed(&renderer.capture(self.app.world_mut(), size)?)?;
            }
            self.warn(renderer.take_warnings());
            self.end_frame((frame + 1).saturating_sub(first).min(total), total)?;
        }
        wav.finish()?;
        encoder.finish(export)?;
        ffmpeg.join(silent.path(), sound.path(), draft.path())?.finish(export)?;
        if draft.file().metadata().map_err(|error| cannot_write(path, &error))?.len() == 0 {
            return Err(cannot_write(path, &std::io::Error::other("ffmpeg wrote nothing")));
        }
        self.finish();
        publish(self.app.world(), draft, path)
    }

    /// The H.264 profile that every player supports stores colour in blocks of two by two pixels.
    fn video_size(&mut self, kind: Kind) -> [u32; 2] {
        let asked = self.export.size.unwrap_or(FRAME_SIZE);
        let even = asked.map(|side| side.saturating_add(side % 2));
        if kind != Kind::Mp4 || even == asked {
            return asked;
        }
        let message = format!("an MP4 needs even sides, so the frames are {}x{}", even[0], even[1]);
        self.warn([Diagnostic::warning(message)]);
        even
    }
}
