//! Choosing a playhead's time in a timeline whose items have moved.

use std::cmp::Reverse;

use cueline_engine::Time;

/// Something that should stay on its side of the playhead.
#[derive(Clone, Copy)]
pub(crate) struct Bound {
    /// Where it is now.
    pub time: Time,
    pub is_behind: bool,
    /// How bad it would be for it to change sides.
    pub weight: i64,
}

/// The time within `0..=duration` that keeps the most weight on its side, and of those the nearest
/// to `wish`. A bound at that very time can stay on either side.
pub(crate) fn keep_bounds(mut bounds: Vec<Bound>, wish: Time, duration: Time) -> Time {
    bounds.push(Bound { time: wish, is_behind: true, weight: 0 });
    bounds.iter_mut().for_each(|it| it.time = it.time.clamp(Time::ZERO, duration));
    bounds.sort_unstable_by_key(|it| it.time);
    let mut kept = 0;
    let scores = bounds.chunk_by(|one, next| one.time == next.time).map(|here| {
        let sum = |is_behind| {
            here.iter().filter(|it| it.is_behind == is_behind).map(|it| it.weight).sum::<i64>()
        };
        let score = kept + sum(true);
        kept = score - sum(false);
        (score, Reverse((here[0].time - wish).flicks().abs()), here[0].time)
    });
    scores.max().map_or(wish, |(.., time)| time)
}

#[cfg(test)]
mod tests {
    use cueline_engine::seconds;

    use super::*;

    fn chosen(bounds: &[(f64, bool, i64)], wish: f64) -> f64 {
        let bound = |&(time, is_behind, weight)| Bound { time: seconds(time), is_behind, weight };
        keep_bounds(bounds.iter().map(bound).collect(), seconds(wish), seconds(10.0)).as_seconds()
    }

    #[test]
    fn it_moves_no_further_than_it_must_and_sides_with_the_heavier() {
        let between = [(2.0, true, 1), (5.0, false, 1)];
        assert_eq!([1.0, 3.0, 12.0].map(|wish| chosen(&between, wish)), [2.0, 3.0, 5.0]);
        assert_eq!(chosen(&[(6.0, true, 1), (5.0, false, 9)], 7.0), 5.0);
        assert_eq!(chosen(&[(6.0, true, 9), (5.0, false, 1)], 4.0), 6.0);
    }
}
