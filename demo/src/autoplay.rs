//! A player made of code, for `--autoplay`, recordings and tests.
//!
//! It reads what the screen shows, and presses keys and moves the mouse as a window would. The game
//! cannot tell it from a person. It finds its way by the points under `Route` in the scene.

use std::collections::VecDeque;
use std::f32::consts::FRAC_PI_4;

use cueline_engine::glam::{Vec2, Vec3, Vec3Swizzles};
use cueline_engine::input::Key;
use cueline_engine::{App, Diagnostic, Entity, Stage, Time, World, seconds};

use crate::cutscene::{self, is_choosing};
use crate::hud::Hints;
use crate::{camera, cast, choice, ground, hero, story};

/// In metres: how near a point counts as there, and how far off a goal is worth running to.
const NEAR: f32 = 0.45;
const FAR: f32 = 13.0;

/// How it plays. By default it watches everything, and takes the first option.
#[derive(Clone, Copy, Default)]
pub struct Autoplay {
    /// The option to take at a choice, from 0.
    pub option: usize,
    /// Whether it presses Enter in every cutscene.
    pub skips: bool,
}

impl Autoplay {
    /// Has it play `app`.
    pub fn install(self, app: &mut App) {
        let mut pilot = Pilot { style: self, ..Pilot::default() };
        // It looks at the finished step, and what it presses shows in the next.
        app.add_system(Stage::Late, move |world| match pilot.decide(world) {
            Ok(keys) => pilot.hold(world, keys),
            Err(fault) => world.diagnostics_mut().report(fault),
        });
    }
}

#[derive(Default)]
struct Pilot {
    style: Autoplay,
    held: Vec<Key>,
    /// How long it has looked at a choice.
    pondered: Time,
    goal: Option<Entity>,
    route: VecDeque<Vec3>,
}

impl Pilot {
    /// The keys to have down on the next step.
    fn decide(&mut self, world: &mut World) -> Result<Vec<Key>, Diagnostic> {
        if is_choosing(world) {
            self.pondered += world.clock().delta();
            let digit = choice::DIGITS.get(self.style.option).copied();
            return Ok(self.tap(digit.filter(|_| self.pondered > seconds(2.0))));
        }
        self.pondered = Time::ZERO;
        if cutscene::running(world).is_some() {
            return Ok(self.tap(self.style.skips.then_some(Key::Enter)));
        }
        let hints = world.resource::<Hints>().copied().unwrap_or_default();
        // At a low frame rate, one step may carry the hero further than `NEAR`.
        let near = NEAR.max(2.0 * world.clock().delta().as_seconds() as f32);
        if let Some((_, mark)) = hints.prompt
            && hero::distance_to(world, mark)? < near
            && hints.place == Some(mark)
        {
            return Ok(self.tap(Some(Key::E)));
        }
        hints.place.map_or(Ok(Vec::new()), |goal| self.head_for(world, goal, near))
    }

    fn head_for(
        &mut self,
        world: &mut World,
        goal: Entity,
        near: f32,
    ) -> Result<Vec<Key>, Diagnostic> {
        let here = ground::position(world, cast::hero(world)?);
        if self.goal.replace(goal) != Some(goal) {
            self.route = route(world, here, goal);
        }
        while self.route.pop_front_if(|point| point.xz().distance(here.xz()) < near).is_some() {}
        let way = self.route.front().copied().unwrap_or(ground::position(world, goal)) - here;

        // The keys give the nearest of eight directions, while the mouse brings the camera round.
        let ahead = camera::ahead(world);
        let turn = camera::turn_toward(libm::atan2f(ahead.x, ahead.z), way);
        let share = 1.0 - libm::expf(-2.5 * world.clock().delta().as_seconds() as f32);
        world.input_mut().move_mouse(Vec2::new(-turn * share / camera::MOUSE_TURN, 0.0));
        let (left, forward) = libm::sincosf((turn / FRAC_PI_4).round() * FRAC_PI_4);

        let is_chasing = world.name(goal) != "Mark";
        let keys = [
            (Key::W, forward > 0.5),
            (Key::S, forward < -0.5),
            (Key::A, left > 0.5),
            (Key::D, left < -0.5),
            (Key::ShiftLeft, is_chasing || hero::distance_to(world, goal)? > FAR),
        ];
        Ok(keys.into_iter().filter_map(|(key, is_down)| is_down.then_some(key)).collect())
    }

    /// A key has to come up before it can be pressed again.
    fn tap(&self, key: Option<Key>) -> Vec<Key> {
        key.into_iter().filter(|key| !self.held.contains(key)).collect()
    }

    fn hold(&mut self, world: &mut World, keys: Vec<Key>) {
        let input = world.input_mut();
        self.held.iter().filter(|key| !keys.contains(key)).for_each(|&key| input.release(key));
        keys.iter().for_each(|&key| input.press(key));
        self.held = keys;
    }
}

/// The present beat's points, from the one nearest the hero to the one nearest the goal.
fn route(world: &World, from: Vec3, goal: Entity) -> VecDeque<Vec3> {
    let beat = match story::present_beat(world).map_or("", |beat| beat.name) {
        "explore" => "keeper",
        beat => beat,
    };
    // Each brazier has a route of its own, and a wisp is chased in a straight line.
    let owner = world.parent(goal).map_or("", |owner| world.name(owner));
    let route = world
        .find(&format!("Route/{beat}/{owner}"))
        .or_else(|_| world.find(&format!("Route/{beat}")));
    let Some(route) = route.ok().filter(|_| world.name(goal) == "Mark") else {
        return VecDeque::new();
    };
    let points: Vec<_> =
        world.children(Some(route)).iter().map(|&point| ground::position(world, point)).collect();
    let nearest = |to: Vec3| {
        (0..points.len()).min_by(|&a, &b| points[a].distance(to).total_cmp(&points[b].distance(to)))
    };
    let to = ground::position(world, goal);
    let stretch = nearest(from).zip(nearest(to)).and_then(|(first, last)| points.get(first..last));
    match stretch.unwrap_or_default() {
        [behind] if from.distance(to) < behind.distance(to) => VecDeque::new(),
        ahead => ahead.iter().copied().collect(),
    }
}
