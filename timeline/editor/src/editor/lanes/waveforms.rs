//! The outlines of sounds, worked out off the UI's thread.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use cueline_engine::Time;
use cueline_timeline::document::read_number;
use egui::{Color32, Mesh, Painter, Rect};
use serde_json::Value;

use super::axis::Axis;
use super::rows::Bar;
use crate::Workbench;

const PEAKS_PER_SECOND: f64 = 400.0;
const MOST_PEAKS: f64 = 200_000.0;

/// Which part of which sound an item plays.
#[derive(Clone)]
pub struct Excerpt {
    file: String,
    skipped: f64,
    pitch: f64,
    loops: bool,
}

impl Excerpt {
    pub fn of(kind: &str, item: &Value) -> Option<Self> {
        Some(Self {
            file: item[if kind == "audio" { "clip" } else { "voice" }].as_str()?.into(),
            skipped: read_number(&item["clipIn"]).unwrap_or(0.0),
            pitch: read_number(&item["pitch"]).unwrap_or(1.0),
            loops: item["loop"] == true,
        })
    }

    pub fn skip(&mut self, time: Time) {
        self.skipped += time.as_seconds() * self.pitch;
    }
}

/// By file and length, which tells most new versions of a file from the old.
#[derive(Default)]
pub struct Waveforms(HashMap<(PathBuf, Time), Arc<OnceLock<Vec<f32>>>>);

impl Waveforms {
    pub fn paint(
        &mut self,
        painter: &Painter,
        rect: Rect,
        axis: Axis,
        bar: &Bar,
        bench: &Workbench,
    ) -> Option<()> {
        let excerpt = bar.sound.as_ref()?;
        let (path, sound) = bench.stage.sound(bench.timeline()?.path(), &excerpt.file)?;
        let length = sound.length().as_seconds();
        let peaks = self.0.entry((path.into(), sound.length())).or_insert_with(|| {
            let peaks = Arc::new(OnceLock::new());
            let (result, ctx) = (peaks.clone(), painter.ctx().clone());
            std::thread::spawn(move || {
                let peaks =
                    sound.peaks((length * PEAKS_PER_SECOND).clamp(1.0, MOST_PEAKS) as usize);
                let loudest = peaks.iter().copied().fold(1e-3, f32::max);
                result.get_or_init(|| peaks.iter().map(|peak| peak / loudest).collect());
                ctx.request_repaint();
            });
            peaks
        });
        let peaks: &Vec<f32> = peaks.get()?;
        let place = |x: f32| {
            let time = excerpt.skipped + (axis.time(x) - bar.start).as_seconds() * excerpt.pitch;
            (time / length * peaks.len() as f64) as usize
        };
        let mut mesh = Mesh::default();
        for x in (rect.left() as i32..rect.right() as i32).map(|x| x as f32) {
            let places = (place(x)..=place(x + 1.0)).take(peaks.len());
            let heard = places
                .filter_map(|it| peaks.get(if excerpt.loops { it % peaks.len() } else { it }));
            let half = heard.copied().fold(0.0, f32::max) * rect.height() / 2.0;
            let column =
                Rect::from_x_y_ranges(x..=x + 1.0, rect.center().y - half..=rect.center().y + half);
            mesh.add_colored_rect(column, Color32::from_white_alpha(70));
        }
        painter.add(mesh);
        Some(())
    }
}
