//! Font files, and choosing among fonts.

use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::assets::{Asset, Handle, Loader};
use crate::{Diagnostic, World};

/// A TrueType or OpenType file. Of a collection, the first font is used.
pub struct FontFile {
    bytes: Vec<u8>,
}

impl AsRef<[u8]> for FontFile {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Asset for FontFile {
    const NOUN: &'static str = "font";
    const SUFFIX: &'static str = ".ttf";

    fn load(bytes: &[u8], _: &mut Loader<'_>) -> Result<Self, Diagnostic> {
        match bytes.get(..4) {
            Some(b"\0\x01\0\0" | b"OTTO" | b"true" | b"ttcf") => Ok(Self { bytes: bytes.to_vec() }),
            Some(b"wOFF" | b"wOF2") => {
                Err(Diagnostic::error("this is a WOFF font, made for the web")
                    .with_help("use its .ttf or .otf version"))
            }
            _ => Err(Diagnostic::error("this is not a TrueType or OpenType font")),
        }
    }
}

/// A choice of font. Characters that it lacks are taken from others.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Font(pub(crate) FontSource);

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(crate) enum FontSource {
    File(Arc<Path>),
    Family(Arc<str>),
}

impl Font {
    /// The file of Inter, by the Inter Project Authors, under the licence beside it.
    #[doc(hidden)]
    pub const BUILT_IN: &[u8] = include_bytes!("Inter-Regular.ttf");

    /// A file that the game has [loaded](World::load). It looks the same on every machine.
    pub fn file(file: &Handle<FontFile>) -> Self {
        Self(FontSource::File(file.path().into()))
    }

    /// A family that is installed on the player's machine, such as `"Georgia"`.
    pub fn family(name: &str) -> Self {
        Self(FontSource::Family(name.into()))
    }
}

/// The resource behind [`World::set_fonts`].
#[cfg_attr(not(feature = "render"), expect(dead_code))]
pub(crate) struct Fonts(pub Arc<[Font]>);

impl World {
    /// Sets the game's fonts. The first is for text that names none, and the files among the rest
    /// supply the characters that a text's own font lacks.
    pub fn set_fonts(&mut self, fonts: impl IntoIterator<Item = Font>) {
        self.insert_resource(Fonts(fonts.into_iter().collect()));
    }
}
