//! Where actors stand.

use std::collections::HashSet;

use cueline_engine::glam::{Quat, Vec3};
use serde_json::json;

use super::Blocking;
use crate::direction::{Direction, Verb};
use crate::script::{Beat, Role};
use crate::set::{Part, Stance};
use crate::sheet::Lane;

/// How far apart neighbours in a group stand, against the height of their eyes.
const SPACING: f32 = 0.8;
/// The same against half their width, for those with large heads.
const BERTH: f32 = 4.5;

impl Blocking<'_> {
    /// Actors who have no place of their own form a group: all in a previz, and in a scene those who
    /// stand on one spot. One whose first direction is to stand somewhere begins there.
    pub(super) fn take_marks(&mut self, beats: &[Beat]) {
        let (company, is_previz) = (self.scene.company.clone(), self.brief.is_previz);
        let before = Vec::from_iter(company.iter().map(|&it| self.set.stance(it)));
        let (mut stances, mut seen, mut marked) = (before.clone(), HashSet::new(), Vec::new());
        for beat in beats {
            let actors = beat
                .names()
                .into_iter()
                .filter(|it| it.1 == Role::Actor)
                .filter_map(|it| self.set.part(it.0));
            let first = Vec::from_iter(actors.filter(|&it| seen.insert(it)));
            if let (Some(Direction::Business { verb: Verb::Stand, object, .. }), [who]) =
                (&beat.direction, &first[..])
            {
                marked.extend(company.get_index_of(who).zip(self.set.part(object)));
                self.scene.hoisted.push(beat.id.clone());
            }
        }

        let is_free = |at: &usize| marked.iter().all(|it| it.0 != *at);
        let free = Vec::from_iter((0..company.len()).filter(is_free));
        let is_crowded = |&at: &usize| {
            free.iter()
                .any(|&it| it != at && before[it].position.distance(before[at].position) < 0.05)
        };
        let group = Vec::from_iter(free.iter().copied().filter(|it| is_previz || is_crowded(it)));
        let needs = |part: &Part| (SPACING * part.eyes.unwrap_or(1.6)).max(BERTH * part.radius);
        let spacing =
            group.iter().map(|&it| needs(&self.set.parts[company[it]])).fold(0.0, f32::max);
        let origin = Stance { position: Vec3::ZERO, facing: Vec3::Z };
        let middle = group.first().filter(|_| !is_previz).map_or(origin, |&it| before[it]);
        for (&at, stance) in group.iter().zip(horseshoe(group.len(), spacing, middle)) {
            stances[at] = stance;
        }
        self.scene.layouts.push(stances);
        for (at, place) in marked {
            self.scene.layouts[0][at] = self.mark(company[at], place);
        }
        for (at, (&part, &was)) in company.iter().zip(&before).enumerate() {
            if is_previz || self.scene.layouts[0][at] != was {
                self.put(&self.scene.id.clone(), part);
            }
        }
    }

    /// On a mark, facing as that does; or in front of a thing, facing the others.
    pub(super) fn mark(&self, who: usize, place: usize) -> Stance {
        let (own, there, room) = (self.stance(who), self.stance(place), self.room(who, place));
        let others = self.scene.company.iter().find(|&&it| it != who && it != place);
        let facing = there.toward(others.map_or(Vec3::ZERO, |&it| self.stance(it).position));
        match room > 0.0 {
            true => {
                Stance { position: there.position.with_y(own.position.y) + facing * room, facing }
            }
            false => there,
        }
    }

    /// Writes that an actor is at once where it now stands.
    pub(super) fn put(&mut self, id: &str, who: usize) {
        let Stance { position, facing } = self.stance(who);
        let (point, face) = (self.set.spot(position), self.set.spot(position + 10.0 * facing));
        let clip = json!({ "id": id, "start": self.now, "end": self.now, "points": [point], "face": face });
        self.sheet.add(&self.set.parts[who].target, Lane::Path, clip);
    }

    /// How far from a part an actor stops: at a distance for talk, in front of a thing, or on a mark.
    pub(super) fn room(&self, who: usize, part: usize) -> f32 {
        let (own, part) = (self.set.parts[who].eyes.unwrap_or(1.6), &self.set.parts[part]);
        match part.eyes {
            Some(eyes) => {
                (0.39 * (own + eyes)).max(BERTH * part.radius.max(self.set.parts[who].radius))
            }
            None if part.radius > 0.0 => part.radius + 0.4 * own,
            None => 0.0,
        }
    }

    pub(super) fn stance(&self, part: usize) -> Stance {
        let part = self.scene.holders.get(&part).map_or(part, |it| it.0);
        let own = self.scene.company.get_index_of(&part).zip(self.scene.layouts.last());
        own.map_or_else(|| self.set.stance(part), |(at, layout)| layout[at])
    }

    /// Notes where an actor will be, `length` seconds from now.
    pub(super) fn stand(&mut self, who: usize, stance: Stance, length: f64) {
        let before = self.scene.layouts.len() - 1;
        let mut layout = self.scene.layouts[before].clone();
        self.scene.company.get_index_of(&who).into_iter().for_each(|at| layout[at] = stance);
        self.scene.layouts.push(layout);
        self.scene.acting.of(who).gestures.stop(self.now);
        self.scene.movers.push((who, self.now + length - 0.4, before));
    }
}

/// Places round `middle`, with a gap where that faces, as actors leave one for the audience.
fn horseshoe(count: usize, spacing: f32, middle: Stance) -> impl Iterator<Item = Stance> {
    let gaps = count.saturating_sub(1) as f32;
    let step = (if count < 3 { 160.0 } else { 100f32.min(215.0 / gaps) }).to_radians();
    let radius = if count < 2 {
        0.0
    } else {
        spacing * (1.05 - 0.05 * gaps.min(5.0)) / 2.0 / libm::sinf(step / 2.0)
    };
    // The first two to speak take the two ends.
    let places = (0..count).map(move |it| if it % 2 == 0 { it / 2 } else { count - 1 - it / 2 });
    places.map(move |place| {
        let outward = Quat::from_rotation_y((gaps / 2.0 - place as f32) * step) * -middle.facing;
        let stance = Stance { position: middle.position + outward * radius, ..middle };
        Stance { facing: stance.toward(middle.position + middle.facing * 0.15 * spacing), ..stance }
    })
}
