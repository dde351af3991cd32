//! Frames and sound, encoded by ffmpeg.

use std::path::Path;

use cueline_engine::render::Renderer;
use cueline_engine::{App, Diagnostic};

use super::ffmpeg::{Ffmpeg, MP4, WEBM};
use super::files::{cannot_write, new_draft, publish};
use super::pictures::FRAME_SIZE;
use super::sound::Wav;
use super::{Export, Kind, Progress};
use crate::unattended::Output;

impl Export {
    /// Encodes the frames as they are drawn, and adds the sound once it is all mixed.
    pub(super) fn write_video(
        &self,
        app: &mut App,
        path: &Path,
        kind: Kind,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<(), Diagnostic> {
        let frames = self.frames()?;
        let (first, total) = (frames.start, (frames.end - frames.start).max(1));
        let instant = |index| self.rate.frame_start(first + index);
        let draft = self.begin_file(app.world(), path)?;
        let ffmpeg = Ffmpeg::find(if kind == Kind::Webm { &WEBM } else { &MP4 })?;
        let size = self.video_size(kind, progress);
        let mut renderer = Renderer::offscreen()?;

        // Never published, so they are removed however this ends.
        let (silent, sound) = (new_draft(path)?, new_draft(path)?);
        let mut wav = Wav::new(sound.file(), path, instant(0)..instant(total))?;
        let mut take = self.begin(app, true, progress)?;
        let mut encoder = ffmpeg.encode(size, self.rate, silent.path())?;
        // One step past the last frame, for the sound that plays while it shows.
        for frame in 0..=first + total {
            take.advance_to(self.rate.frame_start(frame), &mut |it| progress(Progress::Output(it)));
            wav.hear(&mut take)?;
            if (first..first + total).contains(&frame) {
                encoder.feed(&renderer.capture(take.world(), size)?)?;
            }
            for warning in renderer.take_warnings() {
                progress(Progress::Output(Output::Diagnostic(warning)));
            }
            self.note_frame((frame + 1).saturating_sub(first).min(total), total, progress)?;
        }
        wav.finish()?;
        encoder.finish(&|| self.go_on())?;
        ffmpeg.join(silent.path(), sound.path(), draft.path())?.finish(&|| self.go_on())?;
        if draft.file().metadata().map_err(|error| cannot_write(path, &error))?.len() == 0 {
            return Err(cannot_write(path, &std::io::Error::other("ffmpeg wrote nothing")));
        }
        publish(take.finish(progress), draft, path)
    }

    /// The H.264 that every player knows has colour in blocks of two by two pixels.
    fn video_size(&self, kind: Kind, progress: &mut dyn FnMut(Progress)) -> [u32; 2] {
        let asked = self.size.unwrap_or(FRAME_SIZE);
        let even = asked.map(|side| side.saturating_add(side % 2));
        if kind != Kind::Mp4 || even == asked {
            return asked;
        }
        let message = format!("an MP4 needs even sides, so the frames are {}x{}", even[0], even[1]);
        progress(Progress::Output(Output::Diagnostic(Diagnostic::warning(message))));
        even
    }
}
