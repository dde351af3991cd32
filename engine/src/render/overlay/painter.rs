//! Turns the overlay's marks and texts into quads.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use cosmic_text::{CacheKey, CacheKeyFlags};
use glam::{UVec2, Vec2, Vec4, Vec4Swizzles};

use super::OverlayPass;
use crate::overlay::{Column, Edge, HEIGHT, Mark, Spot, Text};
use crate::properties::Color;
use crate::render::Gpu;
use crate::render::frame::Frame;
use crate::render::text::{Layout, Sprite};
use crate::{Entity, World};

/// Glyphs with a larger em, in pixels, are stretched from this size.
const LARGEST_EM: f32 = 384.0;
/// How far an outline or a shadow reaches, in ems, and at most in texels.
const EDGE: f32 = 0.06;
const WIDEST_EDGE: f32 = 8.0;
/// Between text and the rim of its panel, in ems.
const PADDING: Vec2 = Vec2::new(0.5, 0.2);
/// What wrapped text leaves free at the sides of the picture, in overlay units.
const MARGIN: f32 = 16.0;

/// One instance of `quads.wgsl`, in pixels.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Quad {
    color: [f32; 4],
    texels: [f32; 4],
    center: Vec2,
    half_size: Vec2,
    direction: Vec2,
    radius: f32,
}

impl Quad {
    pub const LAYOUT: wgpu::VertexBufferLayout<'static> = wgpu::VertexBufferLayout {
        array_stride: size_of::<Self>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![
            0 => Float32x4, 1 => Float32x4, 2 => Float32x2, 3 => Float32x2, 4 => Float32x2, 5 => Float32,
        ],
    };

    fn between(from: Vec2, to: Vec2, color: Vec4) -> Self {
        let (center, half_size) = (from.midpoint(to), (to - from).abs() / 2.0);
        Self { color: color.into(), center, half_size, direction: Vec2::X, ..Self::zeroed() }
    }

    fn glyph(sprite: Sprite, pen: Vec2, stretch: f32, color: Vec4) -> Self {
        let from = pen + sprite.bearing.as_vec2() * stretch;
        let (corner, size) = (sprite.corner.as_vec2(), sprite.size.as_vec2());
        let texels = [corner.x, corner.y, size.x, size.y];
        Self { texels, ..Self::between(from, from + size * stretch, color) }
    }
}

/// Turns one picture's text and marks into quads, back to front.
pub(super) struct Painter<'a> {
    pass: &'a mut OverlayPass,
    gpu: &'a Gpu,
    world: &'a World,
    frame: &'a Frame,
    /// Of the picture, in pixels.
    size: Vec2,
    /// Pixels to an overlay unit.
    scale: f32,
    quads: Vec<Quad>,
}

impl<'a> Painter<'a> {
    pub fn new(
        pass: &'a mut OverlayPass,
        gpu: &'a Gpu,
        world: &'a World,
        frame: &'a Frame,
    ) -> Self {
        let size = UVec2::from(frame.size).as_vec2();
        Self { pass, gpu, world, frame, size, scale: size.y / HEIGHT, quads: Vec::new() }
    }

    pub fn paint(mut self) -> Vec<Quad> {
        for text in self.components() {
            self.text(&text);
        }
        for mark in self.world.overlay().marks() {
            match mark {
                Mark::Rectangle(corners, color) => self.rectangle(*corners, *color),
                Mark::Line(ends, width, color) => self.line(*ends, *width, *color),
                Mark::Text(text) => self.text(text),
                Mark::Column(column) => self.column(column),
            };
        }
        self.quads
    }

    /// Those in the world from far to near, then those on the screen in the order of spawning.
    fn components(&self) -> Vec<Text> {
        let mut texts = Vec::new();
        for (entity, text) in &mut self.world.ecs().query::<(Entity, &Text)>() {
            if self.world.is_enabled(entity) {
                let mut text = text.clone();
                if let Some(point) = &mut text.spot.world {
                    *point = self.world.world_transform(entity).transform_point3(*point);
                }
                texts.push((self.depth(text.spot), self.world.spawn_order(entity), text));
            }
        }
        texts.sort_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        texts.into_iter().map(|(.., text)| text).collect()
    }

    /// In metres ahead of the eye; 0 for a spot on the screen.
    fn depth(&self, spot: Spot) -> f32 {
        let view = self.frame.view;
        spot.world.map_or(0.0, |point| (point - view.position).dot(view.forward()))
    }

    /// `None` behind the camera.
    fn pixel(&self, spot: Spot) -> Option<Vec2> {
        let fraction = match spot.world {
            Some(_) if self.depth(spot) < Frame::NEAR / 2.0 => return None,
            Some(point) => {
                let clip = self.frame.world_to_clip * point.extend(1.0);
                clip.xy() / clip.w * Vec2::new(0.5, -0.5) + 0.5
            }
            None => spot.fraction,
        };
        Some(fraction * self.size + spot.offset * self.scale).filter(|pixel| pixel.is_finite())
    }

    fn rectangle(&mut self, [from, to]: [Spot; 2], color: Color) -> Option<()> {
        self.quads.push(Quad::between(self.pixel(from)?, self.pixel(to)?, color.srgba()));
        Some(())
    }

    fn line(&mut self, mut ends: [Spot; 2], width: f32, color: Color) -> Option<()> {
        // A line that passes beside the camera is cut where it leaves the view.
        if let [Some(from), Some(to)] = ends.map(|end| end.world) {
            let ahead = ends.map(|end| self.depth(end) - Frame::NEAR);
            if (ahead[0] < 0.0) != (ahead[1] < 0.0) {
                let crossing = from.lerp(to, ahead[0] / (ahead[0] - ahead[1]));
                ends[usize::from(ahead[1] < 0.0)].world = Some(crossing);
            }
        }
        let (from, to) = (self.pixel(ends[0])?, self.pixel(ends[1])?);
        let radius = width.max(0.0) * self.scale / 2.0;
        self.quads.push(Quad {
            half_size: Vec2::new(from.distance(to) / 2.0, 0.0) + radius,
            direction: (to - from).normalize_or(Vec2::X),
            radius,
            ..Quad::between(from, to, color.srgba())
        });
        Some(())
    }

    fn text(&mut self, text: &Text) -> Option<()> {
        let anchor = self.pixel(text.spot)?;
        let block = self.measure(text, text.spot, false)?;
        self.block(text, &block, anchor - text.spot.fraction * block.extent);
        Some(())
    }

    fn column(&mut self, column: &Column) -> Option<()> {
        let spot = column.spot();
        let anchor = self.pixel(spot)?;
        let rows = column.rows().iter();
        let rows: Vec<_> = rows
            .filter_map(|(gap, text)| {
                Some((gap * self.scale, text, self.measure(text, spot, true)?))
            })
            .collect();
        let height: f32 = rows.iter().map(|(gap, _, block)| gap + block.extent.y).sum();
        let mut top = anchor.y - spot.fraction.y * height;
        if let Some(letterbox) = self.world.screen().letterbox.filter(|_| spot.world.is_none()) {
            let bar = (self.size.y - self.size.x / letterbox.aspect) / 2.0;
            // The whole bar is measured, so that text does not leap into it while it slides.
            if column.uses_bar() && height <= bar && [0.0, 1.0].contains(&spot.fraction.y) {
                let in_bar = spot.fraction.y * (self.size.y - bar) + (bar - height) / 2.0;
                top += (in_bar - top) * letterbox.amount.clamp(0.0, 1.0);
            } else {
                let shown = (bar * letterbox.amount).max(0.0).min(self.size.y / 2.0);
                top += shown * (1.0 - 2.0 * spot.fraction.y);
            }
        }
        for (gap, text, block) in rows {
            let left = anchor.x - spot.fraction.x * block.extent.x;
            self.block(text, &block, Vec2::new(left, top + gap));
            top += gap + block.extent.y;
        }
        Some(())
    }

    /// `None` if there is nothing to see.
    fn measure(&mut self, text: &Text, spot: Spot, is_balanced: bool) -> Option<Block> {
        let distance = spot.world.and(text.distance);
        let em = text.size * self.scale * distance.map_or(1.0, |it| it / self.depth(spot));
        if !(em.is_finite() && em > 0.5 && text.opacity > 0.0) || text.content.is_empty() {
            return None;
        }
        let padding = if text.panel.is_some() { PADDING } else { Vec2::ZERO };
        let width = self.room(spot) / text.size - 2.0 * padding.x;
        let width = text.width.map_or(width, |own| width.min(own / text.size));
        let OverlayPass { layouts, fonts, .. } = self.pass;
        let layout = layouts.get(fonts, self.world, text, width, is_balanced);
        let extent = (layout.size + 2.0 * padding) * em;
        Some(Block { layout, em, padding, extent, is_scaled: distance.is_some() })
    }

    fn block(&mut self, text: &Text, block: &Block, corner: Vec2) {
        let &Block { ref layout, em, padding, extent, is_scaled } = block;
        let faded = |color: Color| color.srgba() * Vec4::ONE.with_w(text.opacity.min(1.0));
        if let Some(color) = text.panel {
            let panel = Quad::between(corner, corner + extent, faded(color));
            self.quads.push(Quad { radius: 0.3 * em, ..panel });
        }
        // Text that changes size on every frame is stretched from a few sizes, to spare the atlas.
        let is_stretched = is_scaled || em > LARGEST_EM;
        let stepped = ((em.log2() * 4.0).ceil() / 4.0).exp2();
        let drawn_em = if is_stretched { stepped.min(LARGEST_EM) } else { em };
        let reach = (EDGE * drawn_em).clamp(0.75, WIDEST_EDGE);
        let origin = corner + padding * em;
        let fill =
            Layer { origin, em, drawn_em, outline: 0.0, color: faded(text.color), is_edge: false };
        // The edge fades sooner than the letters, or it would darken them from behind.
        let color = faded(text.edge_color) * Vec4::ONE.with_w(fill.color.w * text.color.srgba().w);
        let edge = Layer { color, is_edge: true, ..fill };
        match text.edge {
            Edge::Shadow => {
                let origin = origin + (reach * em / drawn_em).round();
                self.glyphs(layout, Layer { origin, ..edge });
            }
            Edge::Outline => self.glyphs(layout, Layer { outline: reach, ..edge }),
            Edge::None => {}
        }
        self.glyphs(layout, fill);
    }

    /// How wide text hung at `spot` can be and stay in the picture, in overlay units.
    fn room(&self, spot: Spot) -> f32 {
        let whole = self.size.x / self.scale;
        if spot.world.is_some() {
            return whole - 2.0 * MARGIN;
        }
        let (share, at) = (spot.fraction.x, spot.fraction.x * whole + spot.offset.x);
        let fits =
            |space: f32, share: f32| if share > 0.0 { (space - MARGIN) / share } else { whole };
        // Text that slides off the picture must not be squeezed into a column on its way.
        fits(at, share).min(fits(whole - at, 1.0 - share)).max(whole / 2.0)
    }

    fn glyphs(&mut self, layout: &Layout, layer: Layer) {
        let Layer { origin, em, drawn_em, outline, color, is_edge } = layer;
        for (glyph, pen) in &layout.glyphs {
            let pen = origin + *pen * em;
            if pen.cmplt(Vec2::splat(-4.0 * em)).any() || pen.cmpgt(self.size + 4.0 * em).any() {
                continue;
            }
            // At its own size a glyph sits on whole pixels, with the fraction drawn into it.
            let is_exact = em == drawn_em;
            let at = if is_exact { (pen.x, pen.y.round()) } else { (0.0, 0.0) };
            let flags = glyph.cache_key_flags | CacheKeyFlags::DISABLE_HINTING;
            let (key, x, y) = CacheKey::new(
                glyph.font_id,
                glyph.glyph_id,
                drawn_em,
                at,
                glyph.font_weight,
                flags,
            );
            let pen = if is_exact { Vec2::new(x as f32, y as f32) } else { pen };
            let OverlayPass { atlas, fonts, .. } = self.pass;
            if let Some(sprite) = atlas.sprite(self.gpu, fonts, (layout.font_set, key), outline) {
                let keeps_colors = sprite.is_colored && !is_edge;
                let color = if keeps_colors { Vec4::ONE.with_w(color.w) } else { color };
                self.quads.push(Quad::glyph(sprite, pen, em / drawn_em, color));
            }
        }
    }
}

/// A text that has been laid out. `padding` is in ems, and the other lengths in pixels.
struct Block {
    layout: Arc<Layout>,
    em: f32,
    padding: Vec2,
    extent: Vec2,
    /// Whether its size goes by its distance.
    is_scaled: bool,
}

/// One drawing pass over a text: its letters, or their edge. Lengths are in pixels.
#[derive(Clone, Copy)]
struct Layer {
    origin: Vec2,
    em: f32,
    /// The em at which the atlas holds the glyphs.
    drawn_em: f32,
    outline: f32,
    color: Vec4,
    is_edge: bool,
}
