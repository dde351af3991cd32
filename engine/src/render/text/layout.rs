//! Shaping text and breaking it into lines.

use std::sync::Arc;

use cosmic_text::{Attrs, Buffer, Family, FontSystem, LayoutGlyph, Metrics, Shaping, Wrap};
use glam::Vec2;
use rustc_hash::{FxHashMap, FxHashSet};

use super::fonts::{Choice, FIRST_FAMILY, FontLibrary};
use super::language;
use crate::overlay::{Align, Fonts, Text};
use crate::{Diagnostic, World};

/// Text is laid out at this size and scaled, so that lines break alike at every resolution.
const EM: f32 = 32.0;
const LINE_HEIGHT: f32 = 1.35;

/// Shaped and wrapped text. Lengths are in ems.
pub(crate) struct Layout {
    /// The set of the [`FontLibrary`] that the glyphs are from.
    pub font_set: usize,
    /// Each with where its pen stands, from the top left of the box.
    pub glyphs: Vec<(LayoutGlyph, Vec2)>,
    pub size: Vec2,
    /// The first character, with its marks, that no font has.
    missing: Option<String>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct Request {
    content: Arc<str>,
    fonts: Choice,
    /// In whole units at [`EM`].
    width: u32,
    align: Align,
    is_balanced: bool,
    is_right_to_left: bool,
}

/// The layouts of the latest picture, kept for the next.
#[derive(Default)]
pub(crate) struct Layouts {
    current: FxHashMap<Request, Arc<Layout>>,
    previous: FxHashMap<Request, Arc<Layout>>,
    reported: FxHashSet<String>,
}

impl Layouts {
    /// Forgets the layouts that the picture before did not use.
    pub fn begin_picture(&mut self) {
        std::mem::swap(&mut self.current, &mut self.previous);
        self.current.clear();
    }

    /// `text`, wrapped at `width` ems; if `is_balanced`, into lines of even length.
    pub fn get(
        &mut self,
        library: &mut FontLibrary,
        world: &World,
        text: &Text,
        width: f32,
        is_balanced: bool,
    ) -> Arc<Layout> {
        let game = world.resource::<Fonts>().map(|fonts| fonts.0.clone()).unwrap_or_default();
        let tag = text.language.as_deref().unwrap_or_default();
        let request = Request {
            content: text.content.clone(),
            fonts: Choice { own: text.font.clone(), game, locale: language::han_locale(tag) },
            width: (width * EM).clamp(EM, 1e6).round() as u32,
            align: text.align,
            is_balanced,
            is_right_to_left: language::is_right_to_left(tag),
        };
        let kept = self.current.get(&request).cloned().or_else(|| self.previous.remove(&request));
        let layout = kept.unwrap_or_else(|| {
            let mut layout = request.lay_out(library, world, false);
            if layout.missing.is_some() {
                layout = request.lay_out(library, world, true);
            }
            if let Some(missing) = &layout.missing
                && self.reported.insert(missing.clone())
            {
                let codes =
                    Vec::from_iter(missing.chars().map(|it| format!("U+{:04X}", u32::from(it))));
                let message = format!("no font has `{missing}` ({})", codes.join(" "));
                let help = "give the text a `font` file that covers its script";
                library.warnings.push(Diagnostic::warning(message).with_help(help));
            }
            Arc::new(layout)
        });
        self.current.insert(request, layout.clone());
        layout
    }
}

impl Request {
    fn lay_out(&self, library: &mut FontLibrary, world: &World, with_installed: bool) -> Layout {
        let font_set = library.find(world, &self.fonts, with_installed);
        let mut buffer = Buffer::new_empty(Metrics::relative(EM, LINE_HEIGHT));
        buffer.set_wrap(Wrap::WordOrGlyph);
        buffer.set_size(Some(self.width as f32), None);
        let attributes = Attrs::new().family(Family::Name(FIRST_FAMILY));
        buffer.set_text(&self.printable(), &attributes, Shaping::Advanced, None);
        buffer.shape_until_scroll(library.set(font_set), false);
        let width = match self.is_balanced {
            true => balance(&mut buffer, library.set(font_set), self.width as f32),
            false => self.width as f32,
        };

        let widest = buffer.layout_runs().map(|line| line.line_w).fold(0.0, f32::max);
        let (mut glyphs, mut height, mut missing) = (Vec::new(), 0.0, None);
        for line in buffer.layout_runs() {
            // The buffer aligns within the wrap width, but the box is only as wide as the words.
            let laid_at = if line.rtl { width - line.line_w } else { 0.0 };
            let share = match self.align {
                Align::Center => 0.5,
                Align::Start => f32::from(line.rtl),
                Align::Left => 0.0,
                Align::Right => 1.0,
            };
            let start = Vec2::new((widest - line.line_w) * share - laid_at, line.line_y);
            for glyph in line.glyphs {
                let mark_offset = Vec2::new(glyph.x_offset, -glyph.y_offset);
                let pen = (start + Vec2::new(glyph.x, glyph.y)) / EM + mark_offset;
                glyphs.push((glyph.clone(), pen));
                if glyph.glyph_id == 0 && missing.is_none() {
                    missing = line.text.get(glyph.start..glyph.end).map(str::to_owned);
                }
            }
            height = line.line_top + line.line_height;
        }
        Layout { font_set, glyphs, size: Vec2::new(widest, height) / EM, missing }
    }

    /// The shaper wants one paragraph a line, but ends lines only at CR and LF.
    fn printable(&self) -> String {
        let ends = ['\u{1c}', '\u{1d}', '\u{1e}', '\u{85}', '\u{2028}', '\u{2029}'];
        let text = language::with_word_breaks(self.content.replace(ends, "\n"));
        if self.is_right_to_left { language::marked_right_to_left(&text) } else { text }
    }
}

/// Narrows a buffer as far as it can go with no more lines, and gives the width that it is left at.
fn balance(buffer: &mut Buffer, fonts: &mut FontSystem, width: f32) -> f32 {
    let lines = buffer.layout_runs().count();
    if lines <= buffer.lines.len() {
        return width;
    }
    let mut lines_at = |width: f32| {
        buffer.set_size(Some(width), None);
        buffer.shape_until_scroll(fonts, false);
        buffer.layout_runs().count()
    };
    let (mut narrow, mut wide) = (width / 2.0, width);
    while wide - narrow > EM / 4.0 {
        let middle = narrow.midpoint(wide);
        *(if lines_at(middle) > lines { &mut narrow } else { &mut wide }) = middle;
    }
    lines_at(wide);
    wide
}
