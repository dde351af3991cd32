//! Finding how a looping clip walks: how fast, and when each foot is on the ground.

use std::f32::consts::FRAC_PI_2;
use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use glam::Vec3;

use super::joints::Joints;
use super::skeletal_clip::SkeletalClip;
use super::{Clip, Model};
use crate::Time;

const SAMPLES_A_SECOND: f64 = 60.0;

/// A clip as a way of walking. *Laps* of it are counted from a landing of its first foot.
#[doc(hidden)]
#[derive(Debug)]
pub struct Gait {
    /// In the model's units a second.
    pub speed: f32,
    /// The turn about Y from +Z to the way that it goes.
    pub heading: f32,
    pub period: Time,
    /// How many steps a lap has.
    pub steps: usize,
    /// How fast its root motion carries the body.
    pub(super) drift: Vec3,
    pub(super) start: Time,
    landing: f32,
    feet: [Foot; 2],
}

#[derive(Debug, Default)]
struct Foot {
    /// The middle of each time on the ground, as a share of the lap, and where the foot is then.
    plants: Vec<(f32, Vec3)>,
    /// How far it has come at each sample, and at the lap's end.
    progress: Vec<f32>,
}

impl Gait {
    /// `None` if it goes nowhere.
    fn find(clip: &SkeletalClip, model: &Model) -> Option<Self> {
        let (start, period) = (clip.first_key, clip.duration - clip.first_key);
        let count = ((period.as_seconds() * SAMPLES_A_SECOND) as usize).clamp(24, 2048);
        let (tips, seconds) = (feet(model)?, period.as_seconds() as f32);
        let (mut joints, level) = (Joints::default(), Level::new());
        let mut paths = [Vec::new(), Vec::new()];
        for at in 0..=count {
            dispatch!(level, simd => clip.sample(simd, start + period.scaled(at as f64 / count as f64), &model.rest, &mut joints));
            paths.iter_mut().zip(tips).for_each(|(path, tip)| {
                path.push(Vec3::from(model.matrix(&joints, tip).translation))
            });
        }
        let travel =
            paths.iter().map(|path| (path[count] - path[0]).with_y(0.0) / 2.0).sum::<Vec3>();
        let size = model
            .build()
            .map(|it| it.leg)
            .filter(|&it| it > 0.0)
            .unwrap_or(model.bounds().half_size().y);
        let travels = travel.length() > 0.1 * size && clip.root.is_some();
        let drift = if travels { travel / seconds } else { Vec3::ZERO };
        let tick = seconds / count as f32;
        for path in &mut paths {
            path.iter_mut().zip(0..).for_each(|(place, at)| *place -= drift * tick * at as f32);
        }

        let is_low = |path: &[Vec3], share: f32| {
            let (low, high) = path
                .iter()
                .fold((f32::MAX, f32::MIN), |(low, high), it| (low.min(it.y), high.max(it.y)));
            Vec::from_iter(path.iter().map(|place| place.y <= low + share * (high - low)))
        };
        // On the spot, the ground goes by under whichever foot is on it.
        let slides =
            paths.iter().flat_map(|path| path.windows(2).zip(is_low(path, 0.25)).filter(|it| it.1));
        let mut slides = Vec::from_iter(slides.map(|(pair, _)| (pair[0] - pair[1]) / tick));
        let median = |slides: &mut Vec<Vec3>, lane: usize| {
            slides.sort_by(|one, other| one[lane].total_cmp(&other[lane]));
            slides.get(slides.len() / 2).map_or(0.0, |it| it[lane])
        };
        let velocity = if travels {
            drift
        } else {
            Vec3::new(median(&mut slides, 0), 0.0, median(&mut slides, 2))
        };
        let speed = Some(velocity.length()).filter(|&speed| speed * seconds > 0.1 * size)?;

        let mut landing = None;
        let feet = paths.each_ref().map(|path| {
            let gains = path
                .windows(2)
                .map(|pair| ((pair[1] - pair[0]).dot(velocity) / speed + speed * tick).max(0.0));
            let gains = gains
                .zip(is_low(path, 0.4))
                .map(|(gain, is_low)| if is_low && gain < 0.6 * speed * tick { 0.0 } else { gain });
            Foot::new(path, gains.collect(), 0.15 * size, &mut landing)
        });
        let heading = (libm::atan2f(velocity.x, velocity.z) / FRAC_PI_2).round() * FRAC_PI_2;
        let steps = feet.iter().map(|foot| foot.plants.len()).sum();
        Some(Self { speed, heading, period, steps, drift, start, landing: landing?, feet })
    }

    /// The clip's time after so many laps.
    pub fn time(&self, laps: f32) -> Time {
        self.start + self.period.scaled((laps + self.landing).rem_euclid(1.0).into())
    }

    /// When a foot was last under the body and when it next is, in laps, with its place each time.
    pub fn plants(&self, foot: usize, laps: f32) -> [(f32, Vec3); 2] {
        let (plants, phase) = (&self.feet[foot].plants, laps + self.landing);
        let next = plants.partition_point(|plant| plant.0 <= phase.rem_euclid(1.0)) as isize;
        [next - 1, next].map(|at| {
            let (share, place) = plants[at.rem_euclid(plants.len() as isize) as usize];
            (
                phase.floor() + at.div_euclid(plants.len() as isize) as f32 + share - self.landing,
                place,
            )
        })
    }

    /// How far a foot has come over the ground. It stands still while the foot is planted.
    pub fn progress(&self, foot: usize, laps: f32) -> f32 {
        let (table, phase) = (&self.feet[foot].progress, laps + self.landing);
        let place = phase.rem_euclid(1.0) * (table.len() - 1) as f32;
        let at = (place as usize).min(table.len() - 2);
        phase.floor() * table[table.len() - 1]
            + table[at]
            + (table[at + 1] - table[at]) * (place - at as f32)
    }
}

impl Foot {
    /// `gains` is how far it goes after each sample. Going less than `least` is a shuffle and no step.
    fn new(path: &[Vec3], mut gains: Vec<f32>, least: f32, landing: &mut Option<f32>) -> Self {
        let count = gains.len();
        let by_gain = |one: &usize, other: &usize| gains[*one].total_cmp(&gains[*other]);
        let (slowest, fastest) =
            ((0..count).min_by(by_gain).unwrap_or(0), (0..count).max_by(by_gain).unwrap_or(0));
        gains[slowest] = 0.0;
        // From the middle of a step, no time on the ground is cut in two by the lap's end.
        let lap =
            Vec::from_iter((fastest..fastest + count).map(|at| (at % count, gains[at % count])));
        let runs = Vec::from_iter(lap.chunk_by(|one, other| (one.1 > 0.0) == (other.1 > 0.0)));
        for run in runs
            .iter()
            .skip(1)
            .take(runs.len().saturating_sub(2))
            .filter(|run| run.iter().map(|it| it.1).sum::<f32>() < least)
        {
            run.iter().for_each(|&(at, _)| gains[at] = 0.0);
        }
        let lap = Vec::from_iter(lap.iter().map(|&(at, _)| at));
        let mut plants = Vec::new();
        for run in lap
            .chunk_by(|&one, &other| (gains[one] > 0.0) == (gains[other] > 0.0))
            .filter(|run| gains[run[0]] == 0.0)
        {
            landing.get_or_insert(run[0] as f32 / count as f32);
            plants.push((run[run.len() / 2] as f32 / count as f32, path[run[run.len() / 2]]));
        }
        plants.sort_by(|one, other| one.0.total_cmp(&other.0));
        let sums = gains.iter().scan(0.0, |sum, gain| {
            *sum += gain;
            Some(*sum)
        });
        Self { plants, progress: [0.0].into_iter().chain(sums).collect() }
    }
}

/// A humanoid's, or else the lowest bone on each side.
fn feet(model: &Model) -> Option<[usize; 2]> {
    model.humanoid.pair("Foot").or_else(|| {
        let place = |joint| model.matrix(&model.rest, joint).translation;
        let [left, right] = [1.0, -1.0].map(|side| {
            let bones = (0..model.parents.len())
                .filter(|&it| model.bones[it] && model.lineage(it).nth(2).is_some());
            bones
                .map(|it| (it, place(it)))
                .filter(|it| it.1.x * side > 0.0)
                .min_by(|one, other| one.1.y.total_cmp(&other.1.y))
        });
        Some([left?.0, right?.0])
    })
}

impl Model {
    /// How a clip of this model's animator walks, if it does.
    #[doc(hidden)]
    pub fn gait<'a>(&'a self, clip: &'a Clip) -> Option<&'a Arc<Gait>> {
        let clip = clip.skeletal(self)?;
        clip.gait.get_or_init(|| Gait::find(clip, self).map(Arc::new)).as_ref()
    }
}
