//! Walks and turns: their ways, and how long they take.

use cueline_engine::glam::{Quat, Vec3};
use cueline_timeline::room_between;
use serde_json::json;

use super::Blocking;
use super::scenery::Scenery;
use crate::set::Stance;
use crate::sheet::{Lane, number};

/// The degrees that a head turns, before the body does too.
const NECK: f32 = 72.0;
/// The radians that a body turns in a step.
const TURN_A_STEP: f64 = 1.05;

/// Someone whom a walker keeps clear of, and by how much.
struct Bystander {
    position: Vec3,
    room: f32,
}

impl Blocking<'_> {
    /// Gives the seconds that it takes. With no `stop`, it goes near enough for hands to meet.
    pub(super) fn walk(
        &mut self,
        id: &str,
        who: usize,
        goal: usize,
        stop: Option<f32>,
        runs: bool,
    ) -> f64 {
        let (from, there, part) = (self.stance(who), self.stance(goal), &self.set.parts[goal]);
        let pair = [self.set.parts[who].entity, part.entity];
        let room = stop.or_else(|| room_between(self.set.world(), pair)).unwrap_or(0.0);
        // The middle of a thing is not on the ground.
        let is_thing = part.eyes.is_none() && part.radius > 0.0;
        let centre = if is_thing { there.position.with_y(from.position.y) } else { there.position };
        let others = self.scene.company.iter().filter(|&&it| it != who && it != goal);
        let others =
            Vec::from_iter(others.map(|&it| Bystander {
                position: self.stance(it).position,
                room: self.room(who, it),
            }));
        let short = -from.toward(centre) * room.min(from.position.distance(centre));
        let end = centre + arrival(centre, short, &others, !is_thing);
        let legs = Scenery::new(self.set, who, goal, [from.position, end]).way(from.position, end);
        let mut way = vec![from.position];
        for leg in legs.windows(2) {
            way.extend(others.iter().find_map(|it| it.detour(leg[0], leg[1])));
            way.push(leg[1]);
        }
        let detours = &way[1..way.len() - 1];

        // A name serves any cast, but only for the straight way.
        let is_named = !is_thing && end == centre + short && detours.is_empty() || room == 0.0;
        let last = if is_named { part.target.as_str().into() } else { self.set.spot(end) };
        let points = Vec::from_iter(detours.iter().map(|&it| self.set.spot(it)).chain([last]));
        let gait = self.set.parts[who].repertoire.gait(runs);
        let clip = json!({
            "id": id, "start": self.now, "points": points, "gait": gait.map(|it| &it.name),
            "stop": stop.filter(|&it| is_named && it > 0.0).map(|it| number(it.into())),
            "face": (room > 0.0).then_some(&part.target),
        });
        self.sheet.add(&self.set.parts[who].target, Lane::Path, clip);

        let came = Stance { position: way[detours.len()], ..from }.toward(end);
        let facing = Stance { position: end, facing: came }.toward(centre);
        let metres = 1.03 * way.windows(2).map(|leg| leg[0].distance(leg[1])).sum::<f32>();
        let turns = from.facing.angle_between(from.toward(way[1])) + came.angle_between(facing);
        let (speed, step) = gait.and_then(|it| it.gait).unwrap_or((1.0, 0.0));
        let turning = step * (f64::from(turns) / TURN_A_STEP - 0.7).max(0.0);
        let length = f64::from(metres / speed).max(step) + step + turning + 0.1;
        self.stand(who, Stance { position: end, facing }, length);
        length
    }

    /// Gives the seconds that it takes, which are none if `who` faces that way already.
    pub(super) fn turn(&mut self, id: &str, who: usize, goal: usize) -> f64 {
        let own = self.stance(who);
        let facing = own.toward(self.stance(goal).position);
        let angle = f64::from(own.facing.angle_between(facing));
        if angle < 0.4 {
            return 0.0;
        }
        let gait = self.set.parts[who].repertoire.gait(false);
        let length = gait
            .and_then(|it| it.gait)
            .map_or(0.8, |(_, step)| step * (1.3 + (angle / TURN_A_STEP).max(0.7)));
        let clip = json!({
            "id": id, "start": self.now, "end": gait.is_none().then_some(self.now + length),
            "gait": gait.map(|it| &it.name), "face": self.set.parts[goal].target,
        });
        self.sheet.add(&self.set.parts[who].target, Lane::Path, clip);
        self.stand(who, Stance { facing, ..own }, length);
        length
    }

    pub(super) fn turn_if_behind(&mut self, id: &str, who: usize, goal: usize) -> f64 {
        let own = self.stance(who);
        let is_behind =
            own.facing.angle_between(own.toward(self.stance(goal).position)) > NECK.to_radians();
        let is_moving =
            self.scene.movers.iter().any(|it| (it.0 == who || it.0 == goal) && it.1 > self.now);
        if is_behind && !is_moving && self.set.parts[who].eyes.is_some() {
            self.turn(id, who, goal)
        } else {
            0.0
        }
    }

    /// Says whether either has to turn. One who has been told to look elsewhere does not.
    pub(super) fn face_each_other(&mut self, id: &str, [one, other]: [usize; 2]) -> bool {
        let lengths = [(one, other), (other, one)].map(|(who, goal)| {
            if self.now < self.scene.acting.of(who).gazes.stares_until {
                0.0
            } else {
                self.turn_if_behind(id, who, goal)
            }
        });
        lengths != [0.0; 2]
    }
}

/// Where to stop from `centre`: as far as `short`, but round it where that treads on nobody. One who
/// `joins` a character joins those beside it too.
fn arrival(centre: Vec3, short: Vec3, others: &[Bystander], joins: bool) -> Vec3 {
    let awkwardness = |way: &Vec3| {
        let misfits = others.iter().map(|it| match it.position.distance(centre + *way) / it.room {
            near if near < 0.9 => 6.0 * (0.9 - near),
            far if joins && it.position.distance(centre) < 1.7 * it.room => (far - 1.15).max(0.0),
            _ => 0.0,
        });
        misfits.sum::<f32>() + 0.3 * way.distance(short)
    };
    let turned = [25f32, -25.0, 50.0, -50.0, 75.0, -75.0, 100.0, -100.0]
        .map(|it| Quat::from_rotation_y(it.to_radians()) * short);
    turned
        .into_iter()
        .fold(short, |best, way| if awkwardness(&way) < awkwardness(&best) { way } else { best })
}

impl Bystander {
    /// A point to go by, if it is in the way.
    fn detour(&self, from: Vec3, to: Vec3) -> Option<Vec3> {
        let way = (to - from).try_normalize()?;
        let along = (self.position - from).dot(way);
        let aside = from + way * along - self.position;
        let is_in_the_way =
            (0.0..from.distance(to)).contains(&along) && aside.length() < 0.55 * self.room;
        is_in_the_way
            .then(|| self.position + aside.normalize_or(way.cross(Vec3::Y)) * 0.7 * self.room)
    }
}
