//! Telling from a path what to write.

use std::path::Path;

use cueline_engine::Diagnostic;

/// What an export writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// A contact sheet, or one frame.
    Png,
    /// A folder with a PNG of each frame.
    Frames,
    /// The mixed sound.
    Wav,
    /// H.264 video with AAC sound.
    Mp4,
    /// VP9 video with Opus sound.
    Webm,
    /// SubRip subtitles.
    Srt,
    /// WebVTT subtitles.
    Vtt,
}

impl Kind {
    /// The kind that the suffix of `path` names, in any case. A folder, a path that ends in a
    /// separator and one with no suffix are for [`Frames`](Self::Frames).
    pub fn of(path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        let path = path.as_ref();
        let is_folder = path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator);
        let Some(suffix) = path.extension().filter(|_| !is_folder) else { return Ok(Self::Frames) };
        match &*suffix.to_string_lossy().to_ascii_lowercase() {
            "png" => Ok(Self::Png),
            "wav" => Ok(Self::Wav),
            "mp4" => Ok(Self::Mp4),
            "webm" => Ok(Self::Webm),
            "srt" => Ok(Self::Srt),
            "vtt" => Ok(Self::Vtt),
            other => Err(Diagnostic::error(format!("cannot write a `.{other}` file")).with_help(
                "give a `.png`, `.wav`, `.mp4`, `.webm`, `.srt` or `.vtt`, or a folder; \
                 end a folder's name with `/` if it has a dot",
            )),
        }
    }

    /// Whether it holds the mixed sound.
    pub fn has_sound(self) -> bool {
        matches!(self, Self::Wav | Self::Mp4 | Self::Webm)
    }

    /// Whether it needs a GPU, and the `render` feature.
    pub fn has_pictures(self) -> bool {
        !matches!(self, Self::Wav | Self::Srt | Self::Vtt)
    }
}
