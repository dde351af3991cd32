//! Between times and places on the screen.

use cueline_engine::{Time, seconds};
use egui::Rangef;

/// Room beside the ends, in points, so that an item at 0 can be seen and grabbed.
const MARGIN: f64 = 14.0;
const SCALES: (f64, f64) = (1e-4, 2e4);

#[derive(Clone, Copy)]
pub struct Axis {
    span: Rangef,
    /// The time at the left edge, in seconds.
    start: f64,
    /// Points for each second.
    scale: f64,
}

impl Default for Axis {
    fn default() -> Self {
        Self { span: Rangef::new(0.0, 1.0), start: 0.0, scale: 100.0 }
    }
}

impl Axis {
    /// What shows stays the same when the panel is resized.
    pub fn place(&mut self, span: Rangef) {
        self.scale *= f64::from(span.span() / self.span.span());
        self.span = span;
    }

    /// Times far off the screen are brought near it, where an `f32` is still exact.
    pub fn x(self, time: Time) -> f32 {
        self.span.min + ((time.as_seconds() - self.start) * self.scale).clamp(-1e6, 1e6) as f32
    }

    pub fn time(self, x: f32) -> Time {
        seconds(self.start + f64::from(x - self.span.min) / self.scale)
    }

    pub fn length(self, points: f32) -> Time {
        seconds(f64::from(points) / self.scale)
    }

    pub fn frame(&mut self, end: Time) {
        let room = f64::from(self.span.span()) - 3.0 * MARGIN;
        self.scale = (room / end.as_seconds().max(0.1)).clamp(SCALES.0, SCALES.1);
        self.start = -MARGIN / self.scale;
    }

    pub fn zoom(&mut self, about: f32, factor: f64) {
        let offset = f64::from(about - self.span.min);
        let scale = (self.scale * factor).clamp(SCALES.0, SCALES.1);
        self.start += offset / self.scale - offset / scale;
        self.scale = scale;
        self.pan(0.0);
    }

    pub fn pan(&mut self, points: f32) {
        self.start = (self.start - f64::from(points) / self.scale).max(-MARGIN / self.scale);
    }

    pub fn reveal(&mut self, time: Time) {
        if !self.span.contains(self.x(time)) {
            self.start = time.as_seconds();
            self.pan(self.span.span() * 0.1);
        }
    }

    /// Round times that lie at least `gap` points apart, from just before the screen to its end.
    pub fn ticks(self, gap: f32) -> impl Iterator<Item = f64> {
        let least = f64::from(gap) / self.scale;
        let power = 10f64.powf(least.log10().floor());
        let mut steps = [1.0, 2.0, 5.0].into_iter().map(|it| it * power);
        let step = steps.find(|&step| step >= least).unwrap_or(10.0 * power);
        let [first, last] =
            [self.span.min, self.span.max].map(|x| self.time(x).as_seconds() / step);
        (first.max(0.0) as u64..=last.max(0.0) as u64).map(move |tick| tick as f64 * step)
    }
}
