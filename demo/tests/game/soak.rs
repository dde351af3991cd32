//! A long run of random keys and commands, after which the game holds no more than it did.
//!
//! `CUELINE_SOAK_MINUTES` sets the simulated length, and `CUELINE_SOAK_SEED` picks another run.

use cueline_demo::{Setup, is_paused};
use cueline_engine::glam::Vec2;
use cueline_engine::input::Key;
use cueline_engine::scene::Variables;
use cueline_engine::snapshot::Snapshot;
use cueline_engine::{App, Entity, Time, Transform, seconds};
use cueline_timeline::{Director, DirectorState, Sequencing, Subtitles};
use fastrand::Rng;

/// A round is a minute: random play, and then long enough for fades and effects to die away.
const PLAY: f64 = 52.0;
const REST: f64 = 8.0;

/// Buffers keep the size of their busiest moment, and a later round may be a little busier.
const SLACK_BYTES: i64 = 128 << 10;

const KEYS: [Key; 16] = {
    use Key::*;
    [W, W, A, S, D, ShiftLeft, E, E, Enter, Digit1, Digit2, Down, Tab, L, T, Space]
};

/// What the game holds at the end of a round.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Held {
    bytes: i64,
    entities: u32,
    voices: usize,
}

/// The game, with what it takes to put its story back at the start.
struct Game {
    app: App,
    variables: Variables,
    /// The scene's directors, and whether each plays from the start.
    directors: Vec<(Entity, bool)>,
    /// Where something can be set off. The hero starts at the first.
    places: Vec<Transform>,
}

impl Game {
    fn new() -> Self {
        let mut app = cueline_demo::load(&Setup::default()).unwrap();
        let world = app.world_mut();
        // The ring is bounded, but at its usual size it would take many rounds to fill.
        world.journal_mut().set_capacity(64);
        let plays = |entity| Some(world.director_status(entity)?.state == DirectorState::Playing);
        let directors = world.entities().filter_map(|it| Some((it, plays(it)?))).collect();
        let marks = world.entities().filter(|&entity| world.name(entity) == "Mark");
        let places = (world.find("Player").into_iter().chain(marks))
            .map(|entity| Transform::from_affine(world.world_transform(entity)))
            .collect();
        let variables = world.variables().clone();
        Self { app, variables, directors, places }
    }

    fn step(&mut self, dt: Time) {
        self.app.step_simulation(dt);
        while rayon::yield_now() == Some(rayon::Yield::Executed) {}
        // As a window does. Random commands earn warnings, but never an error.
        let faults = self.app.world_mut().diagnostics_mut().take();
        assert!(!faults.iter().any(|fault| fault.is_error()), "{faults:?}");
    }

    fn put_hero_at(&mut self, place: usize) {
        let world = self.app.world_mut();
        world.insert(world.find("Player").unwrap(), self.places[place]);
    }

    /// Plays every director once, since some entities and buffers are made only when first needed.
    fn warm_up(&mut self) {
        for (entity, _) in self.directors.clone() {
            self.app.world_mut().director(entity).unwrap().restart();
            for _ in 0..60 {
                self.step(Time::SECOND);
                // With no answer, a choice runs on through all its branches.
                self.app.world_mut().director(entity).unwrap().release(None, None);
            }
        }
        self.come_to_rest();
    }

    /// Ends all that has been set going, by ordinary commands, so that any two rounds end alike.
    fn come_to_rest(&mut self) {
        let world = self.app.world_mut();
        world.input_mut().release_all();
        if is_paused(world) {
            world.input_mut().tap(Key::Space);
        }
        self.step(Time::FLICK);
        let world = self.app.world_mut();
        if world.clock().scale() != 1.0 {
            world.input_mut().tap(Key::T);
        }
        for &(entity, plays) in &self.directors {
            let mut director = world.director(entity).unwrap();
            director.set_speed(1.0).restart();
            if !plays {
                director.stop();
            }
        }
        world.set_language("");
        let names: Vec<_> = world.variables().iter().map(|(name, _)| name.to_owned()).collect();
        for name in names {
            world.set_variable(&name, self.variables.get(&name).cloned());
        }
        // The story would play it again.
        world.director(world.find("Opening").unwrap()).unwrap().play().skip();
        self.put_hero_at(0);
        (0..16).for_each(|_| self.step(seconds(REST / 16.0)));
    }
}

struct Monkey {
    game: Game,
    dice: Rng,
    /// Whether it takes and restores snapshots, and restarts the game.
    rewinds: bool,
    /// The game restarts from this, since a new `App` would hide what the old one had kept.
    start: Snapshot,
    saved: Option<Snapshot>,
    steps: u64,
    commands: u64,
    most_entities: u32,
    most_voices: usize,
}

impl Monkey {
    fn new(seed: u64, rewinds: bool) -> Self {
        let (saved, steps, commands, most_entities, most_voices) = Default::default();
        let (mut game, dice) = (Game::new(), Rng::with_seed(seed));
        game.warm_up();
        let start = game.app.world_mut().snapshot().unwrap();
        Self { game, dice, rewinds, start, saved, steps, commands, most_entities, most_voices }
    }

    fn play_round(&mut self) {
        let mut left = seconds(PLAY);
        while left > Time::ZERO {
            match self.dice.u32(..100) {
                0..20 => self.touch_controls(),
                20..30 => self.command(),
                30 => self.game.put_hero_at(self.dice.usize(..self.game.places.len())),
                31 if self.rewinds => self.rewind(),
                _ => {}
            }
            let dt = seconds(self.dice.f64() * 0.1).min(left);
            self.game.step(dt);
            (left, self.steps) = (left - dt, self.steps + 1);

            let world = self.game.app.world();
            self.most_entities = self.most_entities.max(world.ecs().len());
            self.most_voices = self.most_voices.max(world.voices().count());
        }
        self.saved = None;
        self.game.come_to_rest();
        if self.rewinds {
            // A restore shrinks buffers, so every round ends as soon after one.
            let world = self.game.app.world_mut();
            let here = world.snapshot().unwrap();
            world.restore(&here).unwrap();
        }
    }

    fn touch_controls(&mut self) {
        let (dice, world) = (&mut self.dice, self.game.app.world_mut());
        // Left to chance, the game would be paused half of the time.
        let key = if is_paused(world) { Key::Space } else { KEYS[dice.usize(..KEYS.len())] };
        let input = world.input_mut();
        match dice.u32(..4) {
            0 => input.press(key),
            1 => input.release_all(),
            _ => input.tap(key),
        }
        input.move_mouse(Vec2::new(dice.f32() - 0.5, dice.f32() - 0.5) * 200.0);
    }

    /// Commands any director, nested and spawned ones included.
    fn command(&mut self) {
        let (dice, world) = (&mut self.dice, self.game.app.world_mut());
        let all = world.entities().filter(|&entity| world.get::<Director>(entity).is_some());
        let entity = dice.choice(all.collect::<Vec<_>>()).unwrap();
        let Some(mut director) = world.director(entity) else { return };
        let Some(status) = director.status() else { return };
        let time = status.timeline.duration().scaled(dice.f64());
        match dice.u32(..12) {
            0 | 1 => director.play(),
            2 => director.pause(),
            3 | 4 => director.seek(time),
            5 => director.scrub(time),
            6 => director.skip(),
            7 => director.set_speed(-status.speed),
            8 => director.set_speed(0.5 + 4.0 * dice.f64()),
            9 => director.stop(),
            _ => director.restart(),
        };
        self.commands += 1;
    }

    fn rewind(&mut self) {
        let world = self.game.app.world_mut();
        match (self.dice.u32(..40), &self.saved) {
            (0..3, _) => world.restore(&self.start).unwrap(),
            (3..20, Some(saved)) => world.restore(saved).unwrap(),
            _ => self.saved = Some(world.snapshot().unwrap()),
        }
    }
}

fn setting(name: &str, default: u64) -> u64 {
    let parse = |text: String| text.parse().unwrap_or_else(|_| panic!("{name} is a whole number"));
    std::env::var(name).map_or(default, parse)
}

/// The heap is counted on one thread, so voices have to be analysed there too.
fn soak(rewinds: bool) {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).stack_size(8 << 20).build();
    pool.unwrap().install(|| play_rounds(rewinds));
}

fn play_rounds(rewinds: bool) {
    let (minutes, seed) = (setting("CUELINE_SOAK_MINUTES", 8), setting("CUELINE_SOAK_SEED", 1));
    assert!(minutes >= 2, "it takes two rounds to compare");
    let (mut monkey, mut rounds) = (None, Vec::with_capacity(minutes as usize));
    let mut bytes = 0;
    for _ in 0..minutes {
        let round = || monkey.get_or_insert_with(|| Monkey::new(seed, rewinds)).play_round();
        bytes += allocation_counter::measure(round).bytes_current;
        let world = monkey.as_ref().unwrap().game.app.world();
        rounds.push(Held { bytes, entities: world.ecs().len(), voices: world.voices().count() });
    }
    let &Monkey { steps, commands, most_entities, most_voices, .. } = monkey.as_ref().unwrap();
    let left = bytes + allocation_counter::measure(|| monkey = None).bytes_current;
    println!("{steps} steps, {commands} commands");
    println!("at most {most_entities} entities and {most_voices} voices");
    println!("{left} bytes outlive the game");
    for (minute, held) in (1..).zip(&rounds) {
        println!("{minute:4} min: {held:?}");
    }

    let most = |rounds: &[Held]| Held {
        bytes: rounds.iter().map(|held| held.bytes).max().unwrap(),
        entities: rounds.iter().map(|held| held.entities).max().unwrap(),
        voices: rounds.iter().map(|held| held.voices).max().unwrap(),
    };
    let (early, late) = rounds.split_at(rounds.len() / 2);
    let (early, late) = (most(early), most(late));
    assert!(most_entities > early.entities && most_voices > early.voices, "nothing was set going");
    assert!(late.entities <= early.entities && late.voices <= early.voices, "{early:?}, {late:?}");
    assert!(late.bytes <= early.bytes + SLACK_BYTES, "{early:?}, {late:?}");
    assert!(left <= SLACK_BYTES, "{left} bytes outlive the game");
}

/// A restore rebuilds much of the world, and would hide whatever had piled up there.
#[test]
fn nothing_grows_in_one_unbroken_game() {
    soak(false);
}

#[test]
fn nothing_grows_through_snapshots_and_restarts() {
    soak(true);
}
