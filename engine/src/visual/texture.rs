//! The asset that a picture becomes, for sprites and particles.

use std::path::PathBuf;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Diagnostic;
use crate::assets::{Asset, Handle, Loader};

/// A PNG or JPEG file. It is decoded only by a renderer that draws it.
#[derive(Debug)]
pub struct Texture {
    bytes: Box<[u8]>,
}

impl Texture {
    /// The file as it was stored.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

impl Asset for Texture {
    const NOUN: &'static str = "texture";
    const SUFFIX: &'static str = ".png";

    fn load(bytes: &[u8], _: &mut Loader<'_>) -> Result<Self, Diagnostic> {
        match bytes {
            [0x89, b'P', b'N', b'G', ..] | [0xff, 0xd8, 0xff, ..] => {
                Ok(Self { bytes: bytes.into() })
            }
            _ => Err(Diagnostic::error("this is not a PNG or JPEG picture")),
        }
    }
}

type Reference = Option<Handle<Texture>>;

pub(crate) fn serialize<S: Serializer>(texture: &Reference, to: S) -> Result<S::Ok, S::Error> {
    texture.as_ref().map(Handle::path).serialize(to)
}

pub(crate) fn deserialize<'a, D: Deserializer<'a>>(from: D) -> Result<Reference, D::Error> {
    Ok(Option::<PathBuf>::deserialize(from)?.as_deref().map(Handle::new))
}
