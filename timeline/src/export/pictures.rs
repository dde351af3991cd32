//! Single frames, folders of frames and contact sheets.

use std::io;
use std::ops::Range;
use std::path::Path;

use cueline_engine::assets::Draft;
use cueline_engine::glam::Vec4;
use cueline_engine::overlay::{Align, Edge, HEIGHT, Spot, Text};
use cueline_engine::properties::Color;
use cueline_engine::render::Renderer;
use cueline_engine::render::image::{ImageFormat, Rgba, RgbaImage, imageops};
use cueline_engine::{App, Diagnostic, Time, World};

use super::files::{new_draft, write_whole};
use super::{Export, Kind, Panel, Progress, Take, frames};
use crate::strings::Language;

pub(super) const FRAME_SIZE: [u32; 2] = [1280, 720];
const CELL_SIZE: [u32; 2] = [480, 270];
const CELLS: u64 = 12;
const COLUMNS: u32 = 4;
/// Between the cells of a sheet, in pixels.
const GAP: u32 = 4;
/// The most pixels that a sheet's cell may have, which keeps the sheet under half a gigabyte.
const LARGEST_CELL: u64 = 3840 * 2160;

/// As [`write`](Export::write), with a renderer that you keep.
impl Export {
    /// The picture of the stretch's last instant, which need not be on a frame.
    #[doc(hidden)]
    pub fn capture(
        &self,
        app: &mut App,
        renderer: &mut Renderer,
        mut progress: impl FnMut(Progress),
    ) -> Result<RgbaImage, Diagnostic> {
        Take::new(self, app, &mut progress).capture(renderer)
    }

    /// Writes a PNG of up to twelve frames, spread evenly from the first to the stretch's end,
    /// each labelled with its time.
    pub fn write_sheet(
        &self,
        app: &mut App,
        renderer: &mut Renderer,
        path: impl AsRef<Path>,
        mut progress: impl FnMut(Progress),
    ) -> Result<(), Diagnostic> {
        Take::new(self, app, &mut progress).write_sheet(renderer, path.as_ref())
    }
}

impl Take<'_> {
    pub(super) fn write_pictures(&mut self, path: &Path, kind: Kind) -> Result<(), Diagnostic> {
        match kind {
            Kind::Mp4 | Kind::Webm => self.write_video(path, kind),
            Kind::Png if self.export.is_still => {
                let (mut renderer, draft) = (Renderer::offscreen()?, self.begin_file(path)?);
                let picture = self.capture(&mut renderer)?;
                save(self.app.world(), &picture, draft, path)
            }
            Kind::Png if let Some(panels) = &self.export.panels => {
                self.write_board(&mut Renderer::offscreen()?, panels, path)
            }
            Kind::Png => self.write_sheet(&mut Renderer::offscreen()?, path),
            _ => self.write_frames(&mut Renderer::offscreen()?, path),
        }
    }

    fn capture(&mut self, renderer: &mut Renderer) -> Result<RgbaImage, Diagnostic> {
        let (export, mut picture) = (self.export, RgbaImage::default());
        let draw = |renderer: &mut Renderer, world: &mut World, _| {
            renderer.capture(world, export.size.unwrap_or(FRAME_SIZE)).map(|drawn| picture = drawn)
        };
        self.shoot(renderer, 1, |_| export.until, draw).map(|()| picture)
    }

    fn write_sheet(&mut self, renderer: &mut Renderer, path: &Path) -> Result<(), Diagnostic> {
        let (export, Range { start, end }) = (self.export, self.export.frames()?);
        let [width, height] = export.size.unwrap_or(CELL_SIZE);
        if u64::from(width) * u64::from(height) > LARGEST_CELL {
            let message = format!("frames of {width}x{height} are too large for a contact sheet");
            return Err(Diagnostic::error(message).with_help("the limit is 3840x2160 a frame"));
        }
        let draft = self.begin_file(path)?;
        let cells = (end - start + 1).min(CELLS);
        let instant = |cell| {
            let frame = start + (end - start) * cell / (cells - 1).max(1);
            export.rate.frame_start(frame).min(export.until)
        };
        let mut pictures = Vec::new();
        self.shoot(renderer, cells, instant, |renderer, world, _| {
            let label = label(world.clock().now());
            world.overlay_mut().text(label);
            renderer.capture(world, [width, height]).map(|picture| pictures.push(picture))
        })?;
        save(self.app.world(), &tile(&pictures, [width, height]), draft, path)
    }

    fn write_board(
        &mut self,
        renderer: &mut Renderer,
        panels: &[Panel],
        path: &Path,
    ) -> Result<(), Diagnostic> {
        let ([width, height], count) = (self.export.size.unwrap_or(CELL_SIZE), panels.len() as u64);
        if (u64::from(width) * u64::from(height)).saturating_mul(count) > CELLS * LARGEST_CELL {
            let message = format!("a storyboard cannot hold {count} frames of {width}x{height}");
            return Err(Diagnostic::error(message).with_help("give a smaller size or stretch"));
        }
        let (draft, mut cells) = (self.begin_file(path)?, Vec::new());
        let (strip, instant) = ([width, height.div_ceil(3)], |at| panels[at as usize].instant);
        self.shoot(renderer, count, instant, |renderer, world, index| {
            let picture = renderer.capture(world, [width, height])?;
            caption(world, &panels[index as usize], strip);
            let mut cell = RgbaImage::new(width, height + strip[1]);
            imageops::replace(&mut cell, &picture, 0, 0);
            imageops::replace(&mut cell, &renderer.capture(world, strip)?, 0, height.into());
            cells.push(cell);
            Ok(())
        })?;
        save(self.app.world(), &tile(&cells, [width, height + strip[1]]), draft, path)
    }

    /// Writes each frame that starts within the stretch, its end left out, as `frame-00000.png`
    /// and so on. Frames are numbered from the world's start.
    fn write_frames(&mut self, renderer: &mut Renderer, folder: &Path) -> Result<(), Diagnostic> {
        let (export, Range { start, end }) = (self.export, self.export.frames()?);
        let written = start..end.max(start + 1);
        let path = |index| folder.join(frames::name(start + index));
        self.begin_file(&path(0))?;
        let mut replaced =
            frames::existing(folder).into_iter().filter(|it| written.contains(&it.0));
        replaced.try_for_each(|(_, path)| self.app.world().assets().check_output(path))?;
        let (size, count) = (export.size.unwrap_or(FRAME_SIZE), written.end - start);
        let instant = |index| export.rate.frame_start(start + index);
        self.shoot(renderer, count, instant, |renderer, world, index| {
            let (picture, path) = (renderer.capture(world, size)?, path(index));
            save(world, &picture, new_draft(&path)?, &path)
        })?;
        self.warn(frames::clear_older(self.app.world(), folder, written, export.is_the_end));
        Ok(())
    }

    /// Steps through every frame, and stops to `draw` at `total` instants, which must rise.
    fn shoot(
        &mut self,
        renderer: &mut Renderer,
        total: u64,
        instant: impl Fn(u64) -> Time,
        mut draw: impl FnMut(&mut Renderer, &mut World, u64) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        self.begin(false)?;
        let (mut frame, mut done) = (0, 0);
        while done < total {
            let (next, wanted) = (self.export.rate.frame_start(frame), instant(done));
            self.advance_to(next.min(wanted));
            frame += u64::from(next <= wanted);
            if next >= wanted {
                draw(renderer, self.app.world_mut(), done)?;
                done += 1;
            }
            self.warn(renderer.take_warnings());
            self.end_frame(done, total)?;
        }
        self.finish();
        Ok(())
    }
}

fn label(instant: Time) -> Text {
    Text::new(format!("{:.2} s", instant.as_seconds()))
        .at(Spot::TOP_LEFT.offset(12.0, 12.0))
        .with_size(40.0)
        .with_edge(Edge::None)
        .with_panel(Color::from_srgba(Vec4::W * 0.85))
}

/// Covers the picture with the words that go under a storyboard's frame.
fn caption(world: &mut World, panel: &Panel, [width, height]: [u32; 2]) {
    const MARGIN: f32 = 50.0;
    let room = (HEIGHT * width as f32 / height as f32 - 2.0 * MARGIN).max(MARGIN);
    // A long line shrinks, so that it keeps to the strip.
    let size = (700.0 * room / panel.line.chars().count().max(1) as f32).sqrt().min(125.0);
    let text = |words: &str, top, size| {
        Text::new(words)
            .at(Spot::TOP_LEFT.offset(MARGIN, top))
            .with_size(size)
            .with_edge(Edge::None)
    };
    let (mut heading, mut line) =
        (text(&panel.heading, 30.0, 125.0), text(&panel.line, 210.0, size));
    heading.color = Color::from_hex(0xf0c674);
    line.align = Align::Start;
    (line.width, line.language) = (Some(room), Language::of(world).cloned());
    let overlay = world.overlay_mut();
    overlay.clear();
    overlay.rectangle(Spot::TOP_LEFT, Spot::BOTTOM_RIGHT, Color::from_hex(0x181818));
    overlay.text(heading);
    overlay.text(line);
}

fn tile(pictures: &[RgbaImage], [width, height]: [u32; 2]) -> RgbaImage {
    let count = pictures.len() as u32;
    let (across, down) = (width + GAP, height + GAP);
    let size = [count.min(COLUMNS) * across + GAP, count.div_ceil(COLUMNS) * down + GAP];
    let mut sheet = RgbaImage::from_pixel(size[0], size[1], Rgba([24, 24, 24, 255]));
    for (cell, picture) in (0..).zip(pictures) {
        let (x, y) = (GAP + cell % COLUMNS * across, GAP + cell / COLUMNS * down);
        imageops::replace(&mut sheet, picture, x.into(), y.into());
    }
    sheet
}

fn save(world: &World, picture: &RgbaImage, draft: Draft, path: &Path) -> Result<(), Diagnostic> {
    write_whole(world, draft, path, |file| {
        picture.write_to(file, ImageFormat::Png).map_err(io::Error::other)
    })
}
