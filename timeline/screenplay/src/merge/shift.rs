//! Carrying a time from one version of a timeline to another, by the beats that both have.

use cueline_engine::{Time, seconds};

/// A start and an end.
pub type Span = [Time; 2];

/// Each beat's span before and after, by rising start before.
#[derive(Default)]
pub struct Shift(Vec<(Span, Span)>);

impl FromIterator<(Span, Span)> for Shift {
    fn from_iter<I: IntoIterator<Item = (Span, Span)>>(pairs: I) -> Self {
        let mut pairs = Vec::from_iter(pairs);
        pairs.sort();
        Self(pairs)
    }
}

impl Shift {
    /// A time within a beat keeps its share of it. One between two keeps its distance from the nearer.
    pub fn of(&self, time: Time) -> Time {
        let at = self.0.partition_point(|it| it.0[0] <= time);
        let (before, next) = (at.checked_sub(1).map(|it| self.0[it]), self.0.get(at));
        let past = before.map(|(from, to)| (time - from[1], to[1]));
        let ahead = next.map(|(from, to)| (time - from[0], to[0]));
        match (before, past, ahead) {
            (Some((from, to)), ..) if time < from[1] && from[1] - from[0] != to[1] - to[0] => {
                let into =
                    (to[1] - to[0]).as_seconds() * (time - from[0]).fraction_of(from[1] - from[0]);
                to[0] + seconds((into * 1000.0).round() / 1000.0)
            }
            (_, Some((past, end)), _) if past <= Time::ZERO => end + past,
            (_, Some((past, end)), Some((ahead, start))) => {
                let moved = if past <= -ahead { end + past } else { start + ahead };
                if end <= start { moved.clamp(end, start) } else { moved }
            }
            (_, Some((past, end)), None) => end + past,
            // What is at the very start stays there.
            (_, None, Some((ahead, start))) if time > -ahead => (start + ahead).max(Time::ZERO),
            (_, None, Some((_, start))) => time.min(start),
            (_, None, None) => time,
        }
    }
}
