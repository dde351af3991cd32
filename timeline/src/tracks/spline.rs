//! The curve that a dolly or a path follows.

use cueline_engine::glam::{DVec3, Vec3};

/// How many chords measure the path: this many, or more for a path with many points.
const CHORDS: usize = 200;
const LEAST_CHORDS_A_SEGMENT: usize = 16;
/// The tension that means a centripetal curve, which makes no loop or cusp between close points.
pub(super) const CENTRIPETAL: f64 = 0.5;

/// `count` places, evenly apart, on the curve that a path through `points` takes.
pub fn curve_through(points: &[Vec3], count: usize) -> Vec<Vec3> {
    if points.len() < 2 {
        return points.into();
    }
    let curve = Spline::new(points.iter().map(|it| it.as_dvec3()).collect(), false, CENTRIPETAL);
    (0..count).map(|at| curve.at(at as f64 / (count - 1).max(1) as f64)).collect()
}

/// A Catmull-Rom curve, travelled at an even speed.
pub(super) struct Spline {
    points: Vec<DVec3>,
    is_closed: bool,
    tension: f64,
    /// The distance along it at each end of a chord.
    distances: Vec<f64>,
}

impl Spline {
    pub fn new(points: Vec<DVec3>, is_closed: bool, tension: f64) -> Self {
        let chords = CHORDS.max(points.len() * LEAST_CHORDS_A_SEGMENT);
        let mut path = Self { points, is_closed, tension, distances: Vec::new() };
        let (mut last, mut total) = (path.points[0], 0.0);
        let distances = (0..=chords).map(|chord| {
            let point = path.at_parameter(chord as f64 / chords as f64);
            total += point.distance(std::mem::replace(&mut last, point));
            total
        });
        path.distances = distances.collect();
        path
    }

    pub fn length(&self) -> f64 {
        self.distances[self.distances.len() - 1]
    }

    /// The point this share of the way along.
    pub fn at(&self, share: f64) -> Vec3 {
        self.at_parameter(self.parameter(share)).as_vec3()
    }

    /// As [`at`](Self::at) on an open curve, at the height of straight ramps between its points.
    pub fn on_ground(&self, share: f64) -> Vec3 {
        let parameter = self.parameter(share);
        let place = parameter * (self.points.len() - 1) as f64;
        let [from, to] = [0, 1].map(|step| self.point(place as isize + step).y);
        self.at_parameter(parameter).with_y(from + (to - from) * place.fract()).as_vec3()
    }

    fn parameter(&self, share: f64) -> f64 {
        let (distances, chords) = (&self.distances, self.distances.len() - 1);
        let wanted = distances[chords] * share.clamp(0.0, 1.0);
        let chord = distances.partition_point(|&distance| distance <= wanted).clamp(1, chords) - 1;
        let length = distances[chord + 1] - distances[chord];
        let within = if length > 0.0 { (wanted - distances[chord]) / length } else { 0.0 };
        (chord as f64 + within) / chords as f64
    }

    fn at_parameter(&self, parameter: f64) -> DVec3 {
        let segments = self.points.len() - usize::from(!self.is_closed);
        let segment = ((parameter * segments as f64) as usize).min(segments - 1);
        let w = parameter * segments as f64 - segment as f64;
        let [before, from, to, after] =
            [-1, 0, 1, 2].map(|step| self.point(segment as isize + step));
        let (leaving, arriving) = match self.tension {
            CENTRIPETAL => {
                let spacing = |one: DVec3, other: DVec3| {
                    Some(one.distance(other).sqrt()).filter(|&it| it >= 1e-4)
                };
                let middle = spacing(from, to).unwrap_or(1.0);
                let tangent = |[a, b, c]: [DVec3; 3], first: f64, second: f64| {
                    ((b - a) / first - (c - a) / (first + second) + (c - b) / second) * middle
                };
                (
                    tangent([before, from, to], spacing(before, from).unwrap_or(middle), middle),
                    tangent([from, to, after], middle, spacing(to, after).unwrap_or(middle)),
                )
            }
            tension => ((to - before) * tension, (after - from) * tension),
        };
        from + (to - from) * w * w * (3.0 - 2.0 * w)
            + (leaving * (1.0 - w) - arriving * w) * w * (1.0 - w)
    }

    /// Beyond an end of an open path lies its neighbour's mirror image.
    fn point(&self, index: isize) -> DVec3 {
        let (points, count) = (&self.points, self.points.len());
        match usize::try_from(index) {
            _ if self.is_closed => points[index.rem_euclid(count as isize) as usize],
            Ok(index) if index < count => points[index],
            Ok(_) => points[count - 1] * 2.0 - points[count - 2],
            Err(_) => points[0] * 2.0 - points[1],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_is_travelled_at_an_even_speed_however_its_points_are_spaced() {
        let points =
            [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [9.0, 2.0, 4.0], [0.0, 0.0, 12.0]].map(DVec3::from);
        for (is_closed, tension) in [(false, 0.5), (true, 0.5), (false, 0.4), (true, 1.0)] {
            let path = Spline::new(points.into(), is_closed, tension);
            let usual = (path.distances[CHORDS] / 100.0) as f32;
            let mut strides: Vec<_> = (0..100)
                .map(|at| {
                    path.at(f64::from(at) / 100.0).distance(path.at(f64::from(at + 1) / 100.0))
                })
                .collect();
            strides.sort_by(f32::total_cmp);
            // A stride that cuts a sharp corner is shorter than the way round it.
            assert!(
                strides[5] > usual * 0.98 && strides[99] < usual * 1.02,
                "{is_closed} {tension}: {strides:?}"
            );
            assert!(
                path.at(1.0).abs_diff_eq(points[if is_closed { 0 } else { 3 }].as_vec3(), 1e-5)
            );
        }
    }

    #[test]
    fn tension_scales_the_tangents() {
        let points = [[0.0, 0.0, 0.0], [4.0, 0.0, 0.0], [4.0, 0.0, 4.0]].map(DVec3::from);
        // Half way along the first segment: its middle, plus an eighth of the tangents' difference.
        assert_eq!(
            Spline::new(points.into(), false, 1.0).at_parameter(0.25),
            DVec3::new(2.5, 0.0, -0.5)
        );
        assert_eq!(
            Spline::new(points.into(), false, 0.0).at_parameter(0.25),
            DVec3::new(2.0, 0.0, 0.0)
        );
    }

    #[test]
    fn a_path_that_goes_nowhere_stays_there() {
        assert_eq!(Spline::new(vec![DVec3::ONE; 3], false, 0.5).at(0.3), Vec3::ONE);
    }
}
