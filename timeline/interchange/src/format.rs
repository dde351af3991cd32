//! Which system a file comes from, told by its content.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use cueline_engine::Diagnostic;
use cueline_engine::assets::{Json, Source, parse_json, read_file};

use crate::Import;

/// Every format, in the order in which a file is tried. Those with the surest signs come first.
const FORMATS: &[Format] = &[
    crate::otio::FORMAT,
    crate::epok::EFFECT,
    crate::epok::TIMELINE,
    crate::modoki::PREFAB,
    crate::modoki::SCENE,
    crate::modoki::PARTICLES,
    crate::zylem::FORMAT,
    crate::scenegod::FORMAT,
    crate::playcanvas::FORMAT,
    // Last: Cueline's own timelines and clips look like these.
    crate::modoki::CLIP,
    crate::modoki::TIMELINE,
];

type Convert = fn(Json<'_>, &mut Import) -> Result<(), Diagnostic>;

/// A kind of file that can be imported. It prints as its name, such as `Zylem cutscene`.
#[derive(Clone, Copy)]
pub struct Format {
    name: &'static str,
    recognises: fn(Json<'_>) -> bool,
    pub(crate) convert: Convert,
    repair: fn(&str) -> Option<String>,
    is_foreign: bool,
}

impl Format {
    pub(crate) const fn new(
        name: &'static str,
        recognises: fn(Json<'_>) -> bool,
        convert: Convert,
    ) -> Self {
        Self { name, recognises, convert, repair: |_| None, is_foreign: true }
    }

    /// For a system that writes what is not quite JSON: `repair` is given the text of a file that
    /// does not parse, and should keep every line where it is.
    pub(crate) const fn with_repair(self, repair: fn(&str) -> Option<String>) -> Self {
        Self { repair, ..self }
    }

    /// For a format that Cueline reads as it is, and imports only to give it a scene.
    pub(crate) const fn also_native(self) -> Self {
        Self { is_foreign: false, ..self }
    }

    /// The format of the file at `path`, if Cueline can use that file only by importing it. It is
    /// `None` for Cueline's own files, for Modoki's timelines and clips, which open as they are, and
    /// for a file that is unreadable or of no known format.
    pub fn of_foreign(path: impl AsRef<Path>) -> Option<Self> {
        Self::of(path).filter(|format| format.is_foreign)
    }

    /// The format in which [`Import::read`] would take the file at `path`, if any.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        let path = path.as_ref();
        let source = Source::decode(path, &read_file(path).ok()?).ok()?;
        Self::detect(source).ok().map(|(format, _)| format)
    }

    /// The format of `source`, and the text to convert, which may have been repaired.
    pub(crate) fn detect(source: Arc<Source>) -> Result<(Self, Arc<Source>), Diagnostic> {
        let among = |formats: &[Self], source: &Arc<Source>| {
            parse_json(source, &mut Vec::new(), |root| {
                let found = formats.iter().find(|format| (format.recognises)(root));
                found.copied().ok_or_else(|| unknown(root))
            })
        };
        let fault = match among(FORMATS, &source) {
            Ok(format) => return Ok((format, source)),
            Err(fault) => fault,
        };
        let once_repaired = |format: &Self| {
            let text = (format.repair)(source.text())?;
            let repaired = Source::new(source.path(), text, source.encoding());
            Some((among(&[*format], &repaired).ok()?, repaired))
        };
        FORMATS.iter().find_map(once_repaired).ok_or(fault)
    }
}

fn unknown(root: Json<'_>) -> Diagnostic {
    let names: Vec<_> = FORMATS.iter().map(|format| format.name).collect();
    root.fault("this is not a file that can be imported")
        .with_help(format!("these can: {}", names.join(", ")))
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl fmt::Debug for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
