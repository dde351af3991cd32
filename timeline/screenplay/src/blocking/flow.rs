//! Sections, choices and jumps.

use std::collections::{HashMap, HashSet};

use cueline_engine::Diagnostic;
use heck::ToKebabCase;
use serde_json::{Value, json};

use super::Blocking;
use crate::direction::{BAD_DIRECTION, Direction};
use crate::fountain::Kind;
use crate::script::{Beat, key};
use crate::sheet::{Lane, Sheet};

/// Where `go to end` leads, unless a section has this name.
const END: &str = "end";

#[derive(Default)]
pub struct Flow {
    /// When the present passage began.
    pub passage: f64,
    /// When the last line ended, and the pause after it.
    pub last_word: Option<[f64; 2]>,
    /// Just after the last marker or sound.
    pub markers_done: f64,
    /// By their keys.
    sections: HashMap<String, Section>,
    /// The variables that choices set.
    choices: HashSet<String>,
    /// Whether only a jump can bring the playhead here.
    is_cut_off: bool,
}

#[derive(Default)]
struct Section {
    label: String,
    /// The id of its beat. The end has none.
    id: Option<String>,
    is_repeated: bool,
    is_aimed_at: bool,
    /// Each jump to it so far: its time, its scene and its layout.
    jumps: Vec<(f64, String, usize)>,
}

impl Flow {
    pub fn new(beats: &[Beat], faults: &mut Vec<Diagnostic>) -> Self {
        let mut sections = HashMap::<_, Section>::new();
        for beat in beats.iter().filter(|it| it.kind == Kind::Section && !it.text.is_empty()) {
            let first = Section {
                label: beat.text.clone(),
                id: Some(beat.id.clone()),
                ..Section::default()
            };
            sections.entry(key(&beat.text)).and_modify(|it| it.is_repeated = true).or_insert(first);
        }
        sections.entry(END.into()).or_insert(Section { label: END.into(), ..Section::default() });
        let mut flow = Self { sections, ..Self::default() };
        for beat in beats {
            let (aims, code) = match &beat.direction {
                Some(Direction::GoTo { section, .. }) => (vec![section], BAD_DIRECTION),
                Some(Direction::Choice { variable, options }) => {
                    flow.choices.insert(variable.clone());
                    (options.iter().map(|it| &it.1).collect(), "bad-choice")
                }
                _ => continue,
            };
            for name in aims {
                let fault = match flow.sections.get_mut(&key(name)) {
                    Some(section) if !section.is_repeated => {
                        section.is_aimed_at = true;
                        continue;
                    }
                    Some(_) => Diagnostic::error(format!("several sections are called `{name}`"))
                        .with_help("give each a name of its own"),
                    None => flow.missing(name),
                };
                faults.push(fault.with_code(code).at(beat.place.clone()));
            }
        }
        flow
    }

    fn missing(&self, section: &str) -> Diagnostic {
        Diagnostic::error(format!("there is no section `{section}`"))
            .with_help(format!("begin it with a row `# {section}`"))
            .with_suggestion(section, self.sections.values().map(|it| &*it.label))
    }

    /// A warning for the first beat of a stretch that can never play.
    pub fn reach(&mut self, beat: &Beat) -> Option<Diagnostic> {
        let is_lost = matches!(beat.kind, Kind::Line(_)) && std::mem::take(&mut self.is_cut_off);
        is_lost.then(|| {
            let message = "this never plays, since the choice or the jump before it always leaves";
            Diagnostic::warning(message)
                .at(beat.place.clone())
                .with_help("begin a section here, and go to it")
        })
    }

    pub fn finish(self, end: f64, sheet: &mut Sheet) {
        if self.sections.get(END).is_some_and(|it| it.id.is_none() && it.is_aimed_at) {
            sheet.add("", Lane::Flow, json!({ "id": END, "t": end, "label": END }));
        }
    }
}

impl Blocking<'_> {
    pub(super) fn section(&mut self, beat: &Beat) {
        let section =
            self.flow.sections.get(&key(&beat.text)).filter(|it| it.id.as_ref() == Some(&beat.id));
        let Some(&Section { is_aimed_at, ref jumps, .. }) = section else { return };
        let (near, far): (Vec<_>, Vec<_>) =
            jumps.iter().cloned().partition(|it| it.1 == self.scene.id);
        if is_aimed_at {
            self.finish_passage();
            let was_cut_off = std::mem::take(&mut self.flow.is_cut_off);
            // The branch before this one has not played, so nobody has moved as it says.
            if let Some(jump) = near.first().filter(|_| was_cut_off) {
                self.scene.layouts.push(self.scene.layouts[jump.2].clone());
            }
            self.scene.holders.retain(|_, _| near.is_empty());
            let after = near.iter().map(|it| it.0).chain((!was_cut_off).then_some(self.now));
            self.cut(&beat.id, after.collect());
            // Whoever may have been left elsewhere on the way here takes its place at the cut.
            let is_from_afar =
                self.brief.is_previz && !far.is_empty() && self.scene.moments.len() > 1;
            for (at, who) in self.scene.company.clone().into_iter().enumerate() {
                if is_from_afar
                    || near.iter().any(|it| self.scene.layouts[it.2][at] != self.stance(who))
                {
                    self.put(&beat.id, who);
                }
            }
        }
        self.sheet.add("", Lane::Flow, json!({ "id": beat.id, "t": self.now, "label": beat.text }));
    }

    pub(super) fn choice(&mut self, id: &str, variable: &str, options: &[(String, String)]) {
        // The question stays up while the player chooses.
        let asked = self
            .flow
            .last_word
            .filter(|it| it[1] == self.now && self.settled <= it[0] && self.flow.passage < it[0]);
        self.now = asked.map_or(self.now, |it| it[0]);
        self.finish_passage();
        let mut ids = HashSet::new();
        let written = options.iter().enumerate().map(|(at, (text, section))| {
            let own = Some(format!("{id}-{}", section.to_kebab_case()))
                .filter(|it| ids.insert(it.clone()));
            let id = own.unwrap_or_else(|| format!("{id}-{}", at + 1));
            json!({ "id": id, "text": text, "value": self.label(section) })
        });
        let hold = json!({
            "id": id, "t": self.now, "hold": variable, "variable": variable,
            "options": Vec::from_iter(written),
        });
        self.sheet.add("", Lane::Flow, hold);
        let mut seen = HashSet::new();
        for (_, section) in options.iter().filter(|it| seen.insert(key(&it.1))) {
            let condition = json!({ "variable": variable, "equals": self.label(section) });
            self.jump(&format!("{id}+{}", key(section)), section, Some(condition));
        }
        self.flow.is_cut_off = true;
    }

    pub(super) fn go_to(
        &mut self,
        id: &str,
        section: &str,
        mut condition: Option<Value>,
    ) -> Result<(), Diagnostic> {
        let test =
            condition.as_mut().map(|it| if it["not"].is_null() { it } else { &mut it["not"] });
        if let Some((answer, test)) =
            test.and_then(|it| Some((it["equals"].as_str()?.to_owned(), it)))
        {
            if self.flow.choices.iter().any(|it| test["variable"] == *it) {
                test["equals"] =
                    self.label(&answer).ok_or_else(|| self.flow.missing(&answer))?.into();
            } else if [" and ", " or "].iter().any(|it| answer.contains(it)) {
                return Err(Diagnostic::error("a jump has one condition")
                    .with_help("write a jump for each"));
            }
        }
        self.finish_passage();
        self.flow.is_cut_off |= condition.is_none() && self.label(section).is_some();
        self.jump(id, section, condition);
        Ok(())
    }

    fn label(&self, section: &str) -> Option<&str> {
        self.flow.sections.get(&key(section)).map(|it| &*it.label)
    }

    fn jump(&mut self, id: &str, section: &str, condition: Option<Value>) {
        let Some(section) = self.flow.sections.get_mut(&key(section)) else { return };
        section.jumps.push((self.now, self.scene.id.clone(), self.scene.layouts.len() - 1));
        self.sheet.add(
            "",
            Lane::Flow,
            json!({ "id": id, "t": self.now, "jump": section.label, "if": condition }),
        );
    }
}
