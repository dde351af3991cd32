//! The kira sound that plays every voice.
//!
//! kira's own sounds start on a buffer's edge, fade in decibels and number 128 to a track. Here each
//! sample is a function of its instant instead, so the mix cannot depend on how it was cut up.

mod part;
mod seam;

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use kira::Frame;
use kira::info::Info;

use self::part::Desk;
pub(super) use self::part::Part;
use super::pacing::Odometer;
use super::score::{Mailbox, Pace, Score};
use crate::Time;

/// How far a voice may be from the world's clock before it is pulled back into step.
pub(super) const TOLERANCE: Time = Time::from_flicks(Time::SECOND.flicks() / 20);

/// Numbers the output's samples from the instant the world began.
#[derive(Clone, Copy, PartialEq)]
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

    /// What is left after one sample of something that falls to a third in about `seconds`.
    fn decay(self, seconds: f64) -> f32 {
        (-self.flicks_per_frame / (seconds * Time::SECOND.flicks() as f64)).exp() as f32
    }
}

pub(super) struct Mixer {
    odometer: Arc<Odometer>,
    /// The flicks of sound made so far, and by the start of the device's present buffer.
    run: f64,
    run_before_buffer: f64,
    mailbox: Arc<Mutex<Mailbox>>,
    pace: Pace,
    score: Score,
    /// The next sample to be made. `None` until the first score.
    cursor: Option<(Grid, i64)>,
}

impl Mixer {
    pub fn new(mailbox: Arc<Mutex<Mailbox>>, odometer: Arc<Odometer>, pace: Pace) -> Self {
        Self {
            odometer,
            run: 0.0,
            run_before_buffer: 0.0,
            mailbox,
            pace,
            score: Score::default(),
            cursor: None,
        }
    }

    /// Takes a fresh score, if there is one.
    ///
    /// A device runs by its own clock. When that is ahead, the cursor goes back so that nothing new
    /// loses its beginning, and the voices that are sounding take up the difference as a lead.
    fn receive(&mut self, grid: Grid) {
        let mut mailbox = self.mailbox.try_lock();
        let Some(mailbox) = mailbox.as_mut().ok().filter(|mailbox| mailbox.is_fresh) else {
            return;
        };
        mailbox.is_fresh = false;
        std::mem::swap(&mut mailbox.score, &mut self.score);
        let (old, new) = (&mailbox.score, &mut self.score);
        let start = grid.frame_of(new.from);
        let Some((_, before)) =
            self.cursor.filter(|&(other, _)| other == grid && self.pace == Pace::RealTime)
        else {
            self.cursor = Some((grid, start));
            return;
        };
        // The picture shows the step's end, so that much of the tolerance is spent already.
        let spare = TOLERANCE.scaled(0.9) - (new.until - new.from);
        let most_behind = spare.max(TOLERANCE.scaled(0.5));
        let is_near = (start - grid.frame_of(most_behind)..=start).contains(&before);
        let after = if is_near || new.until == old.until { before } else { start };
        self.cursor = Some((grid, after));
        for part in &mut new.parts {
            if let Ok(at) = old.parts.binary_search_by_key(&part.id, |earlier| earlier.id) {
                part.continue_from(&old.parts[at], grid, before, after);
                part.pull_into_step(grid, (start - after).max(0), most_behind);
            }
        }
    }
}

impl kira::sound::Sound for Mixer {
    fn on_start_processing(&mut self) {
        let buffer = self.run - std::mem::replace(&mut self.run_before_buffer, self.run);
        if buffer > 0.0 {
            self.odometer.buffer.store(buffer as i64, Relaxed);
        }
    }

    fn process(&mut self, out: &mut [Frame], dt: f64, _: &Info) {
        let grid = Grid::new(dt.recip().round());
        self.receive(grid);
        out.fill(Frame::ZERO);
        let Some((_, first)) = self.cursor.as_mut().filter(|(other, _)| *other == grid) else {
            return;
        };
        let Score { from, until, parts, buses, ducks } = &mut self.score;
        // A world that is read but not stepped is frozen, and its sound stops with it.
        if from == until && *first >= grid.frame_of(*until + TOLERANCE) {
            return;
        }
        let step = grid.frame_of(*from)..grid.frame_of(*until);
        let desk = Desk { grid, pace: self.pace, step, buses, ducks };
        for part in parts {
            part.add_to(out, *first, &desk);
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
