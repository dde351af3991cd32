//! What an actor can do, as the names of its clips and morph targets tell.

use cueline_engine::animation::{Animator, Skeleton};
use cueline_engine::{Entity, World};
use heck::ToSnakeCase;

/// A way of saying a line.
pub struct Mood {
    /// How the words of a parenthetical that asks for it begin.
    cues: &'static [&'static str],
    /// How the names of clips that show it begin.
    pub clips: &'static [&'static str],
    pub morph: Option<&'static str>,
}

pub const TALK: &[&str] = &["talk", "gestur", "explain", "speak"];
pub const NOD: &[&str] = &["nod", "yes", "agree"];
pub const SHAKE: &[&str] = &["shak", "no", "disagree"];

#[rustfmt::skip]
const MOODS: [Mood; 11] = [
    Mood { cues: &["angr", "anger", "furious", "shout", "yell", "snap", "agitat", "annoy"], clips: &["angr"], morph: Some("angry") },
    Mood { cues: &["sad", "cry", "cries", "weep", "sigh", "tear", "griev"], clips: &["sad", "cry"], morph: Some("sad") },
    Mood { cues: &["laugh", "chuckl", "giggl", "amuse"], clips: &["laugh"], morph: Some("happy") },
    Mood { cues: &["happ", "cheer", "delight", "excit"], clips: &["cheer", "happy"], morph: Some("happy") },
    Mood { cues: &["smil", "grin", "warm", "fond", "reliev"], clips: &[], morph: Some("happy") },
    Mood { cues: &["surpris", "shock", "startl", "gasp", "afraid", "scare", "alarm"], clips: &["surpris"], morph: Some("surprised") },
    Mood { cues: &["think", "thought", "consider", "ponder", "hesita"], clips: &["think"], morph: None },
    Mood { cues: &["shrug", "unsure"], clips: &["shrug"], morph: None },
    Mood { cues: &["nod", "agree"], clips: NOD, morph: None },
    Mood { cues: &["shak", "refus"], clips: SHAKE, morph: None },
    Mood { cues: &["wav", "greet"], clips: &["wav"], morph: None },
];

/// Words in a clip's name that say nothing of what it shows.
const FILLER: [&str; 7] = ["loop", "anim", "armature", "idle", "standing", "head", "fwd"];
/// Words of clips that do not suit someone who stands and talks.
const POSTURES: [&str; 10] =
    ["sit", "lie", "crouch", "swim", "jump", "back", "death", "pose", "left", "right"];

pub struct Clip {
    pub name: String,
    pub length: f64,
    /// Its metres a second and the seconds of one step, if it is a gait.
    pub gait: Option<(f32, f64)>,
    words: Vec<String>,
}

#[derive(Default)]
pub struct Repertoire {
    pub clips: Vec<Clip>,
    pub morphs: Vec<String>,
    /// Whether gestures can be kept to the upper body.
    pub has_spine: bool,
    /// Whether its animator has a clip to play while no track drives it.
    pub plays_alone: bool,
}

pub fn words(text: &str) -> Vec<String> {
    text.to_snake_case().split('_').filter(|it| !it.is_empty()).map(String::from).collect()
}

/// Short stems are whole words: `no` is not in `nod`.
fn begins(word: &str, stem: &str) -> bool {
    word == stem || stem.len() > 2 && word.starts_with(stem)
}

pub fn mood(parenthetical: &str) -> Option<&'static Mood> {
    words(parenthetical)
        .iter()
        .find_map(|word| MOODS.iter().find(|it| it.cues.iter().any(|cue| begins(word, cue))))
}

impl Repertoire {
    pub fn of(world: &World, entity: Entity) -> Self {
        let model = world.get::<Skeleton>(entity).map(|it| it.model().clone());
        let set = world.get::<Animator>(entity).map(|it| it.clips().clone());
        let scale = world.world_transform(entity).matrix3.z_axis.length();
        let clips = set.iter().flat_map(|it| it.clips()).map(|clip| {
            let mut words = words(clip.name().rsplit('|').next().unwrap_or_default());
            words.retain(|it| it.trim_end_matches(char::is_numeric).len() > 1);
            let walks =
                words.iter().any(|it| ["walk", "run", "jog"].iter().any(|stem| begins(it, stem)));
            let gait = model.as_ref().filter(|_| walks).and_then(|it| it.gait(clip));
            Clip {
                name: clip.name().to_owned(),
                length: clip.duration().as_seconds(),
                gait: gait.map(|it| (it.speed * scale, it.period.as_seconds() / it.steps as f64)),
                words,
            }
        });
        Self {
            clips: clips.collect(),
            morphs: model.iter().flat_map(|it| it.morph_names()).map(String::from).collect(),
            has_spine: model.as_ref().is_some_and(|it| it.roles().any(|(role, _)| role == "spine")),
            plays_alone: world.get::<Animator>(entity).is_some_and(|it| it.playing().is_some()),
        }
    }

    /// The clips whose names say one of `stems`, and least else.
    pub fn named(&self, stems: &[&str]) -> Vec<&Clip> {
        let fits = |word: &String| stems.iter().any(|stem| begins(word, stem));
        let extras = |clip: &Clip| {
            let mut others =
                clip.words.iter().filter(|it| !fits(it) && !FILLER.contains(&it.as_str()));
            let count = others.clone().count();
            let suits = clip.words.iter().any(fits)
                && !others.any(|it| POSTURES.iter().any(|stem| begins(it, stem)));
            Some(count).filter(|_| suits && count < 2)
        };
        let least = self.clips.iter().filter_map(extras).min();
        self.clips.iter().filter(|it| least.is_some() && extras(it) == least).collect()
    }

    /// The clips that a parenthetical names, as `(bowing)` does `bow`.
    pub fn asked_for(&self, parenthetical: &str) -> Vec<&Clip> {
        let asked = words(parenthetical);
        let stems = asked
            .iter()
            .filter_map(|it| ["ing", "es", "s", ""].iter().find_map(|end| it.strip_suffix(end)));
        let mut clips = self.named(&Vec::from_iter(stems.filter(|it| it.len() > 2)));
        clips.retain(|it| it.gait.is_none() && it.words.len() == 1);
        clips
    }

    pub fn idles(&self) -> Vec<&Clip> {
        self.named(&["idle", "breath"])
    }

    pub fn gait(&self, runs: bool) -> Option<&Clip> {
        let fast = if runs { self.named(&["run", "jog"]) } else { Vec::new() };
        fast.into_iter()
            .chain(self.named(&["walk"]))
            .find(|it| it.gait.is_some_and(|it| it.0 > 0.0))
    }
}
