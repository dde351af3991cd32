//! The kira sound that plays every voice.
//!
//! kira's own sounds start on a buffer's edge, fade in decibels and number 128 to a track. Here each
//! sample is a function of its instant instead, so the mix cannot depend on how it was cut up.

mod leeway;
mod part;
mod samples;
mod score;
mod seam;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use kira::Frame;
use kira::info::Info;

use self::leeway::Leeway;
use self::part::Desk;
pub(super) use self::part::Part;
pub(super) use self::score::{Mailbox, Score};
use super::pacing::{Odometer, Pace, TOLERANCE};
use super::resample::Resampler;
use crate::Time;

/// Numbers the output's samples from the instant the world began.
#[derive(Clone, Copy)]
pub(super) struct Grid {
    flicks_per_frame: f64,
}

impl Grid {
    pub fn new(sample_rate: f64) -> Self {
        Self { flicks_per_frame: Time::SECOND.flicks() as f64 / sample_rate }
    }

    /// The sample nearest to `instant`.
    pub fn frame_of(self, instant: Time) -> i64 {
        instant.divided(self.flicks_per_frame).flicks()
    }

    /// How long `count` samples last.
    fn length_of(self, count: i64) -> Time {
        Time::from_flicks(count).scaled(self.flicks_per_frame)
    }

    /// What is left after one sample of something that falls to a third in about `seconds`.
    fn decay(self, seconds: f64) -> f32 {
        libm::exp(-self.flicks_per_frame / (seconds * Time::SECOND.flicks() as f64)) as f32
    }
}

pub(super) struct Mixer {
    odometer: Arc<Odometer>,
    /// The flicks of sound made so far, and by the start of the device's present buffer.
    run: f64,
    run_before_buffer: f64,
    mailbox: Arc<Mutex<Mailbox>>,
    pace: Pace,
    grid: Grid,
    score: Score,
    /// The next sample to be made. `None` until the first score.
    cursor: Option<i64>,
    leeway: Leeway,
    resampler: Resampler,
}

impl Mixer {
    pub fn new(
        mailbox: Arc<Mutex<Mailbox>>,
        odometer: Arc<Odometer>,
        pace: Pace,
        grid: Grid,
    ) -> Self {
        Self {
            odometer,
            run: 0.0,
            run_before_buffer: 0.0,
            mailbox,
            pace,
            grid,
            score: Score::default(),
            cursor: None,
            leeway: Leeway::default(),
            resampler: Resampler::new(),
        }
    }

    /// Takes a fresh score, if there is one. It does not wait for one that is being posted.
    ///
    /// A device runs by its own clock. When that is ahead, the cursor goes back so that nothing new
    /// loses its beginning, and the voices that are sounding take up the difference as a lead.
    fn receive(&mut self) {
        let mut mailbox = self.mailbox.try_lock();
        let Some(mailbox) = mailbox.as_mut().ok().filter(|mailbox| mailbox.is_fresh) else {
            return;
        };
        mailbox.is_fresh = false;
        std::mem::swap(&mut mailbox.score, &mut self.score);
        let (old, new, grid) = (&mailbox.score, &mut self.score, self.grid);
        let start = grid.frame_of(new.from);
        let before = self.cursor.filter(|_| self.pace == Pace::RealTime).unwrap_or(start);
        let is_near =
            (grid.frame_of(new.from - self.leeway.cursor_behind())..=start).contains(&before);
        let is_frozen = new.until == old.until;
        let after = *self.cursor.insert(if is_near || is_frozen { before } else { start });
        if self.pace == Pace::Offline {
            return;
        }
        let latency = grid.length_of(grid.frame_of(new.until) - after);
        let target = Leeway::TARGET.min(new.until - new.from);
        for part in &mut new.parts {
            part.latency = latency;
            if let Ok(at) = old.parts.binary_search_by_key(&part.id, |earlier| earlier.id) {
                part.continue_from(&old.parts[at], grid, before, after);
                if !is_frozen {
                    part.pull_into_step(latency, target, self.leeway);
                }
            }
        }
    }
}

impl kira::sound::Sound for Mixer {
    fn on_start_processing(&mut self) {
        let buffer = self.run - std::mem::replace(&mut self.run_before_buffer, self.run);
        if buffer > 0.0 {
            self.odometer.buffer.store(buffer as i64, Relaxed);
            self.leeway.note_buffer(Time::from_flicks(buffer as i64));
        }
    }

    fn process(&mut self, out: &mut [Frame], _: f64, _: &Info) {
        self.receive();
        out.fill(Frame::ZERO);
        let (grid, Some(first)) = (self.grid, &mut self.cursor) else { return };
        let Score { from, until, parts, buses, ducks } = &mut self.score;
        // A world that is read but not stepped is frozen, and its sound stops with it.
        if from == until && *first >= grid.frame_of(*until + TOLERANCE) {
            return;
        }
        let step = grid.frame_of(*from)..grid.frame_of(*until);
        let desk = Desk { grid, pace: self.pace, step, buses, ducks };
        for part in parts {
            part.add_to(out, *first, &desk, &mut self.resampler);
        }
        self.run += out.len() as f64 * grid.flicks_per_frame;
        self.odometer.run.store(self.run as i64, Relaxed);
        *first += out.len() as i64;
    }

    fn finished(&self) -> bool {
        false
    }
}

#[cfg(test)]
mod tests;
