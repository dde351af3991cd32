//! A screenplay as it is staged: beats that have ids, in scenes.

use std::collections::HashSet;

use cueline_engine::Diagnostic;
use cueline_engine::assets::Place;

use crate::direction::{BAD_DIRECTION, Direction, Verb};
use crate::fountain::{Element, Kind, Line};
use crate::repertoire::words;

/// One thing that happens.
pub struct Beat {
    /// Empty until [`ids`](crate::ids) gives it one.
    pub id: String,
    pub place: Place,
    pub kind: Kind,
    pub text: String,
    /// What a note says.
    pub direction: Option<Direction>,
}

impl Beat {
    pub fn line(&self) -> Option<&Line> {
        if let Kind::Line(line) = &self.kind { Some(line) } else { None }
    }

    /// Whether it is a transition that hides the picture, and not one that brings the next.
    pub fn goes_to_black(&self) -> bool {
        let words = words(&self.text);
        let has = |word: &str| words.iter().any(|it| it == word);
        self.kind == Kind::Transition && (has("out") || has("black") && !has("from") && !has("in"))
    }

    /// All that it names in the scene.
    pub fn names(&self) -> Vec<(&str, Role)> {
        match (&self.direction, self.line()) {
            (Some(Direction::Business { who, verb, object, taker }), _) => {
                let role = if *verb == Verb::Give { Role::Prop } else { Role::Place };
                let object = (*verb != Verb::Play).then_some((&**object, role));
                [who]
                    .into_iter()
                    .chain(taker)
                    .map(|it| (&**it, Role::Actor))
                    .chain(object)
                    .collect()
            }
            (Some(Direction::Shot { on, over, .. }), _) => {
                on.iter().chain(over).map(|it| (&**it, Role::Place)).collect()
            }
            (_, Some(line)) if !line.is_off_screen => vec![(&line.character, Role::Actor)],
            _ => Vec::new(),
        }
    }
}

/// What a name must be. An actor can serve as any, and a prop as a place.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Actor,
    Prop,
    Place,
}

/// A name in capitals as prose writes it: `Old Man` for `OLD MAN`.
pub fn as_prose(name: &str) -> String {
    let mut begins_word = true;
    let letters = name.chars().flat_map(|letter| {
        let keeps = std::mem::replace(&mut begins_word, " -.".contains(letter));
        if keeps { vec![letter] } else { letter.to_lowercase().collect() }
    });
    if name.contains(char::is_lowercase) { name.to_owned() } else { letters.collect() }
}

/// What names are compared by, so that `OLD MAN` is `OldMan`.
pub fn key(name: &str) -> String {
    name.chars().filter(|it| it.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// `is_in_scene` tells the names of entities, which a direction may be about as well as speakers.
pub fn beats(
    elements: Vec<Element>,
    is_in_scene: impl Fn(&str) -> bool,
    faults: &mut Vec<Diagnostic>,
) -> Vec<Beat> {
    let lines = elements
        .iter()
        .filter_map(|it| if let Kind::Line(line) = &it.kind { Some(line) } else { None });
    let speakers = HashSet::<_>::from_iter(lines.map(|it| key(&it.character)));
    let is_known = |name: &str| speakers.contains(&key(name)) || is_in_scene(name);
    let (mut beats, mut given, mut taken) = (Vec::<Beat>::new(), None, HashSet::new());
    for Element { place, kind, text } in elements {
        let mut beat = Beat { id: String::new(), place, kind, text, direction: None };
        match beat.kind {
            Kind::Note { .. } => {
                let read = Direction::read(&beat.text, is_known);
                beat.direction = read.unwrap_or_else(|fault| {
                    faults.push(fault.with_code(BAD_DIRECTION).at(beat.place.clone()));
                    None
                });
                match (&mut beat.direction, beats.last_mut().and_then(|it| it.direction.as_mut())) {
                    (None, _) => continue,
                    (Some(Direction::Id(id)), _) => {
                        if !taken.insert(id.to_lowercase()) {
                            faults.push(
                                Diagnostic::error(format!("another line has the id `{id}`"))
                                    .at(beat.place),
                            );
                        }
                        given = Some(id.clone());
                        continue;
                    }
                    (
                        Some(Direction::Choice { options: more, .. }),
                        Some(Direction::Choice { options, .. }),
                    ) => {
                        options.append(more);
                        continue;
                    }
                    _ => {}
                }
            }
            Kind::Line(_) => beat.id = given.take().unwrap_or_default(),
            Kind::Action => {
                if let Some(name) = beat
                    .text
                    .lines()
                    .next()
                    .filter(|it| !it.ends_with(['.', '!', '?']) && is_known(it))
                {
                    let fault = Diagnostic::warning(format!(
                        "`{name}` is read as action, so nobody speaks here"
                    ));
                    let help = "write a name in capitals or after `@`, with its speech on the very next row";
                    faults.push(fault.at(beat.place.clone()).with_help(help));
                }
            }
            _ => {}
        }
        beats.push(beat);
    }
    // A choice or a jump that is written within a speech comes when that is over.
    for speech in beats
        .chunk_by_mut(|one, next| is_in_speech(one) || next.line().is_some_and(|it| it.continues))
    {
        let is_flow = |it: &Beat| {
            matches!(it.direction, Some(Direction::Choice { .. } | Direction::GoTo { .. }))
        };
        speech.sort_by_key(is_flow);
        speech
            .iter_mut()
            .filter(|it| is_flow(it))
            .for_each(|it| it.kind = Kind::Note { is_in_speech: false });
    }
    beats
}

pub fn is_in_speech(beat: &Beat) -> bool {
    beat.kind == Kind::Note { is_in_speech: true }
}

/// A heading begins a scene, with the sections and transitions that lead to it. What comes before
/// the first goes with that, unless someone speaks there.
pub fn scenes(beats: &[Beat]) -> Vec<&[Beat]> {
    let (mut scenes, mut start, mut has_begun) = (Vec::new(), 0, false);
    for (at, beat) in beats.iter().enumerate() {
        if beat.kind == Kind::Heading && has_begun {
            let leads_in = |it: &&Beat| {
                let is_shot = matches!(it.direction, Some(Direction::Shot { .. }));
                is_shot
                    || matches!(it.kind, Kind::Section | Kind::Transition) && !it.goes_to_black()
            };
            let end = at - beats[..at].iter().rev().take_while(leads_in).count();
            scenes.push(&beats[start..end]);
            start = end;
        }
        has_begun |= matches!(beat.kind, Kind::Heading | Kind::Line(_));
    }
    scenes.push(&beats[start..]);
    scenes
}
