//! Playing a script through, beat by beat, to find when each thing happens and where everyone is.

mod business;
mod flow;
mod marks;
mod scenery;
mod screen;
mod speech;
mod walks;

use std::collections::{HashMap, HashSet};

use cueline_engine::Diagnostic;
use indexmap::IndexSet;
use serde_json::{Value, json};

use self::flow::Flow;
use self::screen::Screen;
use self::speech::{Turn, reading_time};
use crate::acting::{self, Acting};
use crate::brief::Brief;
use crate::coverage::{self, Moment, Setup, Want};
use crate::direction::{BAD_DIRECTION, Direction};
use crate::fountain::Kind;
use crate::previz;
use crate::script::{self, Beat, Role, is_in_speech};
use crate::set::{Set, Stance};
use crate::sheet::{Lane, Sheet, round};
use crate::voices;

/// Seconds that a scene shows before anyone speaks, and after all is done.
const OPENING: f64 = 2.2;
const TAIL: f64 = 0.9;
/// Seconds for a paragraph of action that is not shown.
const ACTION: f64 = 0.8;

pub struct Blocked {
    pub duration: f64,
    pub tracks: Value,
    /// When each beat that is no line takes time, by its id.
    pub spans: HashMap<String, [f64; 2]>,
}

struct Blocking<'a> {
    set: &'a mut Set,
    brief: &'a Brief<'a>,
    faults: &'a mut Vec<Diagnostic>,
    sheet: Sheet,
    /// The target of each speaker.
    speakers: Value,
    /// The parts that have been given their idles.
    idling: HashSet<usize>,
    screen: Screen,
    flow: Flow,
    scene: Scene,
    now: f64,
    /// When all that goes on beside the present speech is over.
    settled: f64,
}

#[derive(Default)]
struct Scene {
    id: String,
    /// The parts that act in it. Stances are in this order.
    company: IndexSet<usize>,
    /// How they stand, as it changes. The last is now.
    layouts: Vec<Vec<Stance>>,
    moments: Vec<Moment>,
    acting: Acting,
    /// Who is on the move, until when, and the layout before.
    movers: Vec<(usize, f64, usize)>,
    /// The shot that the next beat is to have.
    chosen: Option<Setup>,
    turn: Option<Turn>,
    /// Who holds each prop, and in which hand.
    holders: HashMap<usize, (usize, &'static str)>,
    /// The ids of the directions that were carried out as it opened.
    hoisted: Vec<String>,
}

pub fn block(
    beats: &[Beat],
    set: &mut Set,
    brief: &Brief<'_>,
    faults: &mut Vec<Diagnostic>,
) -> Blocked {
    let (sheet, idling, screen, scene) = Default::default();
    let flow = Flow::new(beats, faults);
    let mut blocking = Blocking {
        set,
        brief,
        faults,
        sheet,
        speakers: json!({}),
        idling,
        screen,
        flow,
        scene,
        now: 0.0,
        settled: 0.0,
    };
    let (scenes, mut spans) = (script::scenes(beats), HashMap::new());
    for (number, beats) in scenes.iter().enumerate() {
        let (start, shown) = (blocking.now, blocking.open_scene(beats));
        for (at, beat) in beats.iter().enumerate() {
            let goes_on = beat.line().is_some_and(|it| it.continues)
                || at > 0 && is_in_speech(&beats[at - 1]);
            if !goes_on {
                blocking.now = blocking.now.max(blocking.settled);
            }
            if blocking.scene.turn.is_none() && (beat.line().is_some() || is_in_speech(beat)) {
                blocking.now = blocking.now.max(round(blocking.flow.passage + OPENING));
            }
            let start = blocking.now;
            blocking.beat(beat, &beats[at + 1..]);
            if blocking.now > start && !is_in_speech(beat) {
                blocking
                    .scene
                    .chosen
                    .take_if(|_| !matches!(beat.kind, Kind::Heading | Kind::Section));
                spans.extend(
                    beat.line().is_none().then(|| (beat.id.clone(), [start, blocking.now])),
                );
            }
        }
        blocking.close_scene();
        // The last picture stays when the timeline has ended.
        let end = blocking.now + f64::from(number + 1 == scenes.len());
        for target in shown {
            blocking.sheet.add(
                &target,
                Lane::Presence,
                json!({ "id": blocking.scene.id, "start": start, "end": end }),
            );
        }
    }
    let Blocking { mut sheet, screen, flow, speakers, now, .. } = blocking;
    screen.finish(now, &mut sheet);
    flow.finish(now, &mut sheet);
    Blocked { duration: now, tracks: sheet.tracks(&speakers), spans }
}

impl Blocking<'_> {
    /// Gives the targets that a previz is to show in it.
    fn open_scene(&mut self, beats: &[Beat]) -> Vec<String> {
        let heading = beats.iter().find(|it| it.kind == Kind::Heading);
        let named = beats
            .iter()
            .flat_map(Beat::names)
            .filter_map(|(name, role)| Some((self.set.part(name)?, role)));
        let mut named = Vec::from_iter(named);
        if self.brief.is_previz {
            named
                .extend(previz::mentioned(beats, self.set).into_iter().map(|it| (it, Role::Actor)));
        }
        let acts = |it: &&(usize, Role)| it.1 == Role::Actor || self.set.parts[it.0].eyes.is_some();
        let mut company = IndexSet::from_iter(named.iter().filter(acts).map(|it| it.0));
        if company.is_empty() && !self.brief.is_previz {
            company = std::mem::take(&mut self.scene.company);
        }
        let id = heading.map_or("opening", |it| &it.id).to_owned();
        self.scene = Scene { id: id.clone(), company, ..Scene::default() };
        let shown = match self.brief.is_previz {
            true => previz::dress(
                self.set,
                heading.map_or("", |it| &it.text),
                named.iter().map(|it| it.0),
            ),
            false => Vec::new(),
        };
        self.take_marks(beats);
        self.cut(&id, Vec::new());
        for &part in self.scene.company.iter().filter(|&&it| self.idling.insert(it)) {
            self.faults.extend(
                acting::idle(&self.set.parts[part], self.brief.chance, &mut self.sheet).err(),
            );
        }
        shown
    }

    fn close_scene(&mut self) {
        (self.now, self.scene.chosen) = (self.now.max(self.settled), None);
        self.moment(&format!("{}+end", self.scene.id), Want::Anything);
        self.wait(TAIL);
        self.finish_passage();
        let Scene { company, layouts, moments, acting, .. } = &mut self.scene;
        let cuts = Vec::from_iter(
            moments.iter().filter(|it| it.opens.is_some()).map(|it| it.start).chain([self.now]),
        );
        std::mem::take(acting).finish(self.set, &cuts, &mut self.sheet);
        for shot in coverage::cover(self.set, self.brief, company, layouts, moments, self.now) {
            self.sheet.add("", Lane::Camera, shot);
        }
        self.set.arrange(company, &layouts[layouts.len() - 1]);
    }

    fn beat(&mut self, beat: &Beat, later: &[Beat]) {
        self.faults.extend(self.flow.reach(beat));
        match (&beat.kind, &beat.direction) {
            (Kind::Line(line), _) => self.line(beat, line, later),
            (Kind::Section, _) => self.section(beat),
            (Kind::Heading, _) => self.heading(beat),
            (Kind::Transition, _) => self.transition(beat),
            (Kind::Centered, _) => self.title(beat),
            (Kind::Action, _) if self.brief.is_previz => {
                self.moment(&beat.id, Want::Group);
                self.caption(beat, reading_time(&beat.text, 22.0).max(OPENING));
            }
            (Kind::Action, _)
                if !later
                    .first()
                    .is_some_and(|it| matches!(it.direction, Some(Direction::Business { .. }))) =>
            {
                self.moment(&beat.id, Want::Anything);
                self.wait(ACTION);
            }
            (_, Some(direction)) => {
                let (start, moments) = (self.now, self.scene.moments.len());
                if let Err(fault) = self.direction(&beat.id, direction) {
                    self.faults.push(fault.with_code(BAD_DIRECTION).at(beat.place.clone()));
                }
                if is_in_speech(beat) && !matches!(direction, Direction::Pause(_)) {
                    (self.settled, self.now) = (self.settled.max(self.now), start);
                    self.scene.moments.truncate(moments);
                }
            }
            _ => {}
        }
    }

    fn direction(&mut self, id: &str, direction: &Direction) -> Result<(), Diagnostic> {
        match direction {
            Direction::Business { who, verb, object, taker } => {
                self.business(id, who, *verb, object, taker.as_deref())?
            }
            Direction::Choice { variable, options } => self.choice(id, variable, options),
            Direction::GoTo { section, condition } => self.go_to(id, section, condition.clone())?,
            Direction::Marker { action, params } => {
                self.sheet.add(
                    "",
                    Lane::Markers,
                    json!({ "id": id, "t": self.now, "action": action, "params": params }),
                );
            }
            Direction::Pause(length) => {
                self.moment(id, Want::Anything);
                self.wait(*length);
            }
            Direction::Shot { size, on, over } => {
                let frame = on.iter().filter_map(|it| self.set.part(it)).collect();
                let over = over.as_ref().and_then(|it| self.set.part(it));
                self.scene.chosen = Some(Setup { frame, over, size: *size, ..Setup::default() });
            }
            Direction::Sound(file) => {
                let path = voices::sound(&self.brief.folder.join(file))?;
                let clip = crate::reference(&path, &self.set.timeline);
                self.sheet.add("", Lane::Sounds, json!({ "id": id, "t": self.now, "clip": clip }));
            }
            Direction::Id(_) => {}
        }
        if matches!(direction, Direction::Marker { .. } | Direction::Sound(_)) {
            self.flow.markers_done = self.now + 0.05;
        }
        Ok(())
    }

    fn wait(&mut self, seconds: f64) {
        self.now = round(self.now + seconds);
    }

    /// Begins a stretch at which the camera may cut.
    fn moment(&mut self, id: &str, want: Want) {
        self.moment_at(id, self.now, want);
    }

    fn moment_at(&mut self, id: &str, start: f64, mut want: Want) {
        let Scene { moments, movers, layouts, chosen, .. } = &mut self.scene;
        if moments.last().is_some_and(|it| it.start > start) {
            return;
        }
        movers.retain(|it| it.1 > start);
        let replaced = moments.pop_if(|it| it.start == start);
        if replaced.as_ref().is_some_and(|it| it.want == Want::Opening) {
            want = Want::Opening;
        }
        let layout = layouts.len() - 1;
        moments.push(Moment {
            id: id.to_owned(),
            start,
            want,
            layouts: [movers.first().map_or(layout, |it| it.2), layout],
            movers: movers.iter().map(|it| it.0).collect(),
            chosen: chosen.clone(),
            whims: coverage::whims(self.brief.chance, id),
            opens: replaced.and_then(|it| it.opens),
        });
    }

    /// Begins a passage, which no shot runs into. The playhead may come to it from the times `after`.
    fn cut(&mut self, id: &str, after: Vec<f64>) {
        self.finish_passage();
        self.moment(id, if self.scene.turn.is_none() { Want::Opening } else { Want::Anything });
        if let Some(moment) = self.scene.moments.last_mut() {
            moment.opens.get_or_insert_default().extend(after);
        }
        self.flow.passage = self.now;
    }

    /// Makes the passage long enough for a shot, and for its markers: a jump or a label comes before
    /// those of its own instant.
    fn finish_passage(&mut self) {
        self.now = self.now.max(round(self.flow.markers_done));
        if self.now > self.flow.passage && !self.scene.moments.is_empty() {
            self.now = self.now.max(round(self.flow.passage + coverage::SHORTEST_SHOT));
        }
    }
}
