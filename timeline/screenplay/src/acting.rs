//! What actors do unasked: where they look, and their idles, gestures and faces.

mod gazes;
mod gestures;

use std::collections::BTreeMap;

use cueline_engine::Diagnostic;
use indexmap::IndexSet;
use serde_json::json;

use self::gazes::Gazes;
use self::gestures::Gestures;
use crate::chance::Chance;
use crate::fountain::Line;
use crate::repertoire::mood;
use crate::script::Beat;
use crate::set::{Part, Set, Stance};
use crate::sheet::{Lane, Sheet, number};

/// How much of an expression shows. A whole one would hide the shapes of speech.
const EXPRESSION: f64 = 0.7;

/// One line, as it is timed.
pub struct Speech<'a> {
    pub beat: &'a Beat,
    pub line: &'a Line,
    pub speaker: usize,
    pub listener: Option<usize>,
    /// When the pause before it begins.
    pub cue: f64,
    pub start: f64,
    pub end: f64,
    pub chance: Chance,
}

impl Speech<'_> {
    fn length(&self) -> f64 {
        self.end - self.start
    }

    /// From 0 to 1, for one thing that one actor may do during it.
    fn luck(&self, actor: &Part, what: &str) -> f64 {
        self.chance.of(&[&self.beat.id, &actor.name, what])
    }
}

/// One scene's acting, by part.
#[derive(Default)]
pub struct Acting(BTreeMap<usize, Actor>);

#[derive(Default)]
pub struct Actor {
    pub gazes: Gazes,
    pub gestures: Gestures,
}

impl Acting {
    pub fn of(&mut self, part: usize) -> &mut Actor {
        self.0.entry(part).or_default()
    }

    /// `layout` is how the `company` stands.
    pub fn speech(
        &mut self,
        speech: &Speech<'_>,
        set: &Set,
        company: &IndexSet<usize>,
        layout: &[Stance],
    ) {
        for (&part, &stance) in company.iter().zip(layout) {
            let other = if part == speech.speaker { speech.listener } else { Some(speech.speaker) };
            let other = other.and_then(|it| Some((it, layout[company.get_index_of(&it)?])));
            self.of(part).gazes.speech(speech, set, (part, stance), other);
            self.of(part).gestures.speech(speech, part, &set.parts[part]);
        }
    }

    /// `cuts` are the times at which passages begin, and then the scene's end.
    pub fn finish(self, set: &Set, cuts: &[f64], sheet: &mut Sheet) {
        for (part, Actor { gazes, gestures }) in self.0 {
            gazes.finish(set, &set.parts[part], cuts.last().copied().unwrap_or_default(), sheet);
            gestures.finish(&set.parts[part], cuts, sheet);
        }
    }
}

/// Gives a speaker the face that the parenthetical asks for, if its model has that.
pub fn express(&Speech { beat, line, cue, end, .. }: &Speech<'_>, actor: &Part, sheet: &mut Sheet) {
    let Some(wanted) = mood(&line.parenthetical).and_then(|it| it.morph) else { return };
    let Some(morph) = actor.repertoire.morphs.iter().find(|it| it.eq_ignore_ascii_case(wanted))
    else {
        return;
    };
    let keys = [(cue, 0.0), (cue + 0.3, EXPRESSION), (end - 0.25, EXPRESSION), (end, 0.0)];
    for (at, (time, value)) in keys.into_iter().enumerate() {
        let id = format!("{}+{at}", beat.id);
        let key = json!({ "id": id, "t": time, "value": number(value), "ease": "smoothstep" });
        sheet.add(&actor.target, Lane::Face(morph.clone()), key);
    }
}

/// Gives an actor its idle for the whole timeline, out of step with the others'.
pub fn idle(actor: &Part, chance: Chance, sheet: &mut Sheet) -> Result<(), Diagnostic> {
    let (name, luck) = (&actor.name, |what| chance.of(&[&actor.name, what]));
    if let Some(clip) = actor.repertoire.idles().first() {
        let block = json!({
            "id": "idle", "start": 0, "clip": clip.name, "loop": true,
            "clipIn": number(clip.length * luck("skip")), "speed": number(0.9 + 0.2 * luck("speed")),
        });
        sheet.add(&actor.target, Lane::Idle, block);
    } else if actor.eyes.is_some() && !actor.repertoire.plays_alone {
        let message = format!("`{name}` has no clip called idle, so it stands as it was modelled");
        let help = "lend it clips with `clipsFrom`, such as `stand-ins/moves.glb` of any previz";
        return Err(Diagnostic::warning(message).with_help(help));
    }
    Ok(())
}
