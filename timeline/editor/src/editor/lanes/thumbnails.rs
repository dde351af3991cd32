//! A small picture of each shot in view. One is drawn in each frame, until all are up to date.

use std::collections::HashMap;

use cueline_engine::{Diagnostic, Time, World};
use cueline_timeline::document::ItemAt;
use egui::{Color32, Painter, Pos2, Rect, TextureId, pos2, vec2};

use super::rows::Bar;
use crate::Workbench;

const PIXELS: [u32; 2] = [128, 72];
/// More than fit on a screen.
const MOST: usize = 128;

#[derive(Default)]
pub struct Thumbnails {
    /// Each with the edition of the stage that it shows, and when it was last painted.
    known: HashMap<ItemAt, (TextureId, Option<u64>, u64)>,
    painted: u64,
    wanted: Option<(ItemAt, Time)>,
}

impl Thumbnails {
    /// Draws a shot's at the left of its `rect`, and says where that ends.
    pub fn paint(
        &mut self,
        painter: &Painter,
        rect: Rect,
        bar: &Bar,
        bench: &Workbench,
    ) -> Option<f32> {
        let height = rect.height() - 4.0;
        let place =
            Rect::from_min_size(rect.min + vec2(2.0, 2.0), vec2(height * 16.0 / 9.0, height));
        let shown = Some(place.intersect(rect.shrink(2.0))).filter(|it| it.width() > 16.0)?;
        let known = self.known.get_mut(&bar.at);
        if known.as_ref().is_none_or(|it| it.1 != Some(bench.stage.edition)) {
            self.wanted.get_or_insert((bar.at, bar.start + (bar.end - bar.start).scaled(0.5)));
        }
        let (texture, _, painted) = known?;
        self.painted += 1;
        *painted = self.painted;
        let spare = (1.0 - shown.width() / place.width()) / 2.0;
        painter.image(
            *texture,
            shown,
            Rect::from_min_max(Pos2::new(spare, 0.0), pos2(1.0 - spare, 1.0)),
            Color32::WHITE,
        );
        Some(shown.right())
    }

    pub fn draw_next(
        &mut self,
        bench: &mut Workbench,
        draw: impl FnOnce(&World, [u32; 2], Option<TextureId>) -> Result<TextureId, Diagnostic>,
    ) -> Result<(), Diagnostic> {
        let Some((shot, time)) = self.wanted.take() else { return Ok(()) };
        let oldest = || {
            self.known
                .iter()
                .min_by_key(|it| it.1.2)
                .filter(|_| self.known.len() >= MOST)
                .map(|it| *it.0)
        };
        let giver = self.known.contains_key(&shot).then_some(shot).or_else(oldest);
        let old = giver.and_then(|it| self.known.get(&it)).map(|it| it.0);
        if let Some(texture) = bench.glimpse(time, |world| draw(world, PIXELS, old)).transpose()? {
            self.known.retain(|it, _| Some(*it) != giver);
            self.known.insert(shot, (texture, Some(bench.stage.edition), self.painted));
        }
        Ok(())
    }

    pub fn forget(&mut self) {
        self.known.values_mut().for_each(|it| it.1 = None);
    }
}
