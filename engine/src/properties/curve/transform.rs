//! The fast path that writes three curves to many transforms in one pass.

use std::sync::Arc;

use super::{Curve, from_midway, sine_and_cosine};
use crate::properties::{BatchTarget, Kind, with_view};
use crate::{Time, Transform, World};

/// How many entities are taken through each pass at a time.
const RUN: usize = 64;

/// Curves for the position, rotation and scale of a [`Transform`], written in one pass.
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct TransformCurves {
    parts: [Option<Arc<Curve>>; 3],
    /// Whether they are linear and have keys at the same times, so that one search serves all.
    is_aligned: bool,
}

impl TransformCurves {
    /// Position, rotation and scale. A part with no curve, or one of another kind, is left alone.
    pub fn new(mut parts: [Option<Arc<Curve>>; 3]) -> Self {
        for (part, kind) in parts.iter_mut().zip([Kind::Vec3, Kind::Rotation, Kind::Vec3]) {
            part.take_if(|curve| curve.kind != kind);
        }
        let mut curves = parts.iter().flatten();
        let first = curves.clone().next();
        let is_aligned = curves.all(|curve| {
            let times = curve.keys.iter().map(|key| key.time);
            curve.is_linear
                && first.is_some_and(|first| first.keys.iter().map(|key| key.time).eq(times))
        });
        Self { parts, is_aligned }
    }

    /// The three curves.
    pub fn parts(&self) -> &[Option<Arc<Curve>>; 3] {
        &self.parts
    }

    /// Sets each follower's transform to what the curves give at that follower's time.
    ///
    /// # Panics
    /// If a follower's index lies outside `times`.
    pub fn follow(&self, world: &mut World, followers: &mut [BatchTarget], times: &[Time]) {
        let [position, rotation, scale] = self.parts.each_ref().map(Option::as_deref);
        let Some(leader) = position.or(rotation).or(scale) else { return };
        if !self.is_aligned {
            return self.follow_apart(world, followers, times);
        }
        let stretches = |curve: Option<&'_ Curve>| curve.map_or(0, |curve| curve.stretches.len());
        let [position, rotation, scale] = [position, rotation, scale]
            .map(|curve| &curve.unwrap_or(leader).stretches[..stretches(curve)]);
        let (mut weights, mut halves) = ([0.0; RUN], [0.0; RUN]);
        let (mut sines, mut cosines) = ([0.0; RUN], [0.0; RUN]);
        with_view::<Transform>(&mut world.ecs, |mut view| {
            // In three short passes, since in one each entity would wait for its own series.
            for run in followers.chunks_mut(RUN) {
                for ((follower, weight), half) in run.iter_mut().zip(&mut weights).zip(&mut halves)
                {
                    let cursor = &mut follower.cursors[0];
                    *weight = leader.locate_evenly(cursor, times[follower.time as usize]).1;
                    *half = rotation.get(*cursor as usize).map_or(0.0, |it| it.half_angle);
                }
                for at in 0..run.len().next_multiple_of(8).min(RUN) {
                    (sines[at], cosines[at]) =
                        sine_and_cosine(from_midway(halves[at], weights[at]));
                }
                for (follower, at) in run.iter().zip(0..RUN) {
                    let Some(transform) = view.get_mut(follower.entity) else { continue };
                    let cursor = follower.cursors[0] as usize;
                    if let Some(stretch) = position.get(cursor) {
                        transform.position = stretch.straight(weights[at]).truncate();
                    }
                    if let Some(stretch) = rotation.get(cursor) {
                        transform.rotation = stretch.turned_by(sines[at], cosines[at]);
                    }
                    if let Some(stretch) = scale.get(cursor) {
                        transform.scale = stretch.straight(weights[at]).truncate();
                    }
                }
            }
        });
    }

    fn follow_apart(&self, world: &mut World, followers: &mut [BatchTarget], times: &[Time]) {
        let [position, rotation, scale] = &self.parts;
        with_view::<Transform>(&mut world.ecs, |mut view| {
            for follower in followers {
                let Some(transform) = view.get_mut(follower.entity) else { continue };
                let (time, [first, second, third]) =
                    (times[follower.time as usize], &mut follower.cursors);
                if let Some((stretch, weight)) =
                    position.as_ref().map(|curve| curve.locate(first, time))
                {
                    transform.position = stretch.straight(weight).truncate();
                }
                if let Some((stretch, weight)) =
                    rotation.as_ref().map(|curve| curve.locate(second, time))
                {
                    transform.rotation = stretch.turned(weight);
                }
                if let Some((stretch, weight)) =
                    scale.as_ref().map(|curve| curve.locate(third, time))
                {
                    transform.scale = stretch.straight(weight).truncate();
                }
            }
        });
    }
}
