//! When frames happen.
//!
//! Each drawn frame asks for the next redraw, because Windows sends nothing else, not even a timer,
//! while the title bar is held. A hidden window may get no redraw, so a timer then runs frames
//! undrawn. Wayland says that a window is hidden only by holding its redraw back.

use std::time::Duration;

use web_time::Instant;

/// Frames are at least this far apart, for when the display does not pace them.
const SHORTEST_FRAME: Duration = Duration::from_millis(4);
const HIDDEN_FRAME: Duration = Duration::from_millis(16);
/// How long a redraw is waited for: more than a frame of a 24 Hz display.
const PATIENCE: Duration = Duration::from_millis(45);

#[derive(Default)]
pub(super) struct Pacing {
    started: Option<Instant>,
    /// When a frame is to run undrawn, if no redraw has come.
    deadline: Option<Instant>,
}

impl Pacing {
    /// Starts a frame, and gives the time since the last one started.
    pub fn start(&mut self, now: Instant) -> Duration {
        self.deadline = Some(now + HIDDEN_FRAME);
        self.started.replace(now).map_or(Duration::ZERO, |last| now - last)
    }

    /// Ends a frame that was drawn, and gives how long to sleep before asking for the next.
    pub fn end_drawn(&mut self, now: Instant) -> Duration {
        // From the frame's end, or a slow one would make the window seem hidden.
        self.deadline = Some(now + PATIENCE);
        self.started.map_or(Duration::ZERO, |it| SHORTEST_FRAME.saturating_sub(now - it))
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    pub fn is_overdue(&self, now: Instant) -> bool {
        self.deadline.is_none_or(|deadline| deadline <= now)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    #[test]
    fn frames_go_on_undrawn_while_no_redraw_comes() {
        let (mut pacing, zero) = (Pacing::default(), Instant::now());
        pacing.start(zero);
        pacing.end_drawn(zero + ms(5));
        let mut undrawn = Vec::new();
        for now in (5..100).map(|it| zero + ms(it)) {
            if pacing.is_overdue(now) {
                undrawn.push(pacing.start(now));
            }
        }
        assert_eq!(undrawn, [50, 16, 16, 16].map(ms));
    }

    #[test]
    fn a_fast_frame_sleeps_and_a_slow_one_still_waits_for_its_redraw() {
        let (mut pacing, zero) = (Pacing::default(), Instant::now());
        pacing.start(zero);
        assert_eq!(pacing.end_drawn(zero + ms(1)), ms(3));
        pacing.start(zero + ms(4));
        assert_eq!(pacing.end_drawn(zero + ms(500)), ms(0));
        assert!(!pacing.is_overdue(zero + ms(540)));
    }
}
