//! The built-in font, the game's and the machine's, in the order that they are tried.

use std::sync::Arc;

use cosmic_text::fontdb::{Database, Source};
use cosmic_text::{FontSystem, Stretch, Style, Weight};

use crate::assets::{Handle, Place};
use crate::overlay::{Font, FontFile, FontSource};
use crate::{Diagnostic, World};

/// The family name given to the font that a set tries first.
pub(super) const FIRST_FAMILY: &str = "cueline-first";

/// The fonts that one text may use, best first.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Choice {
    pub own: Option<Font>,
    pub game: Arc<[Font]>,
    /// Picks among the machine's fonts for Han characters.
    pub locale: &'static str,
}

/// Sets of fonts to shape with.
///
/// Each choice has a set to itself, so how a text looks never depends on what was drawn before it.
#[derive(Default)]
pub(crate) struct FontLibrary {
    sets: Vec<(Choice, bool, FontSystem)>,
    /// Slow to list, so left until a text needs it.
    installed: Option<Database>,
    pub warnings: Vec<Diagnostic>,
}

impl FontLibrary {
    pub(super) fn set(&mut self, index: usize) -> &mut FontSystem {
        &mut self.sets[index].2
    }

    /// The index of the set for `choice`, with or without the machine's fonts behind it.
    pub(super) fn find(&mut self, world: &World, choice: &Choice, with_installed: bool) -> usize {
        let known = self.sets.iter().position(|set| (&set.0, set.1) == (choice, with_installed));
        known.unwrap_or_else(|| {
            let mut fonts = if with_installed { self.installed().clone() } else { Database::new() };
            let mut is_first = true;
            for font in choice.own.iter().chain(&*choice.game) {
                match self.add(&mut fonts, world, font, is_first) {
                    Ok(()) => is_first = false,
                    Err(_) if with_installed => {}
                    Err(fault) => self.warnings.push(fault.with_outcome("another font is used")),
                }
            }
            add_first_face(&mut fonts, Source::Binary(Arc::new(Font::BUILT_IN)), is_first);
            let system = FontSystem::new_with_locale_and_db(choice.locale.to_owned(), fonts);
            self.sets.push((choice.clone(), with_installed, system));
            self.sets.len() - 1
        })
    }

    fn installed(&mut self) -> &Database {
        self.installed.get_or_insert_with(|| {
            let mut fonts = Database::new();
            fonts.load_system_fonts();
            fonts
        })
    }

    fn add(
        &mut self,
        fonts: &mut Database,
        world: &World,
        font: &Font,
        is_first: bool,
    ) -> Result<(), Diagnostic> {
        match &font.0 {
            FontSource::File(path) => {
                let file = world.assets().get(&Handle::<FontFile>::new(path));
                file.is_some_and(|file| add_first_face(fonts, Source::Binary(file), is_first))
                    .then_some(())
                    .ok_or_else(|| {
                        Diagnostic::warning("this font cannot be read").at(Place::file(path))
                    })
            }
            FontSource::Family(name) => {
                let installed = self.installed();
                let plainest = installed
                    .faces()
                    .filter(|face| face.families.iter().any(|it| it.0.eq_ignore_ascii_case(name)))
                    .min_by_key(|face| {
                        let boldness = face.weight.0.abs_diff(Weight::NORMAL.0);
                        (face.style != Style::Normal, face.stretch != Stretch::Normal, boldness)
                    });
                let face = plainest.ok_or_else(|| {
                    let known = installed.faces().flat_map(|face| &face.families);
                    Diagnostic::warning(format!("the font family `{name}` is not installed"))
                        .with_suggestion(name, known.map(|family| family.0.as_str()))
                })?;
                add_face(fonts, face.clone(), is_first);
                Ok(())
            }
        }
    }
}

/// False if `source` holds no font that can be used.
fn add_first_face(fonts: &mut Database, source: Source, is_first: bool) -> bool {
    let mut file = Database::new();
    file.load_font_source(source);
    let Some(face) = file.faces().next() else { return false };
    // Outside the range that OpenType allows, glyphs come out endless in size.
    let is_sound = cosmic_text::Font::new(&file, face.id, face.weight)
        .is_some_and(|font| (16..=16_384).contains(&font.metrics().units_per_em));
    if is_sound {
        add_face(fonts, face.clone(), is_first);
    }
    is_sound
}

/// The face is listed as plain, since a bold or italic one that was chosen must still match.
fn add_face(fonts: &mut Database, mut face: cosmic_text::fontdb::FaceInfo, is_first: bool) {
    (face.weight, face.style, face.stretch) = (Weight::NORMAL, Style::Normal, Stretch::Normal);
    if is_first {
        face.families.iter_mut().for_each(|family| family.0 = FIRST_FAMILY.to_owned());
    }
    fonts.push_face_info(face);
}
