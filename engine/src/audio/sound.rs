use std::sync::Arc;

use crate::Diagnostic;
use crate::assets::{Asset, Loader};

/// A WAV, Ogg, MP3 or FLAC file.
#[derive(Debug)]
pub struct Sound {
    bytes: Arc<[u8]>,
}

impl Sound {
    /// The file as it was stored.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl Asset for Sound {
    const NOUN: &'static str = "sound";
    const SUFFIX: &'static str = ".wav";

    fn load(bytes: &[u8], _: &mut Loader<'_>) -> Result<Self, Diagnostic> {
        let signed = [&b"RIFF"[..], b"OggS", b"fLaC", b"ID3"]
            .iter()
            .any(|signature| bytes.starts_with(signature));
        if signed || matches!(bytes, [0xff, 0xe0..=0xff, ..]) {
            return Ok(Self { bytes: bytes.into() });
        }
        Err(Diagnostic::error("this is not a WAV, Ogg, MP3 or FLAC sound"))
    }
}
