//! What each verb of a direction comes to.

use cueline_engine::Diagnostic;
use cueline_engine::glam::Vec3;
use cueline_timeline::room_between;
use serde_json::{Value, json};

use super::Blocking;
use crate::coverage::Want;
use crate::direction::Verb;
use crate::script::key;
use crate::sheet::Lane;

/// Where a thing lies in a hand: out of the palm, and toward the fingers.
const GRIP: [f64; 3] = [0.0, -0.03, 0.08];

impl Blocking<'_> {
    /// Names have been checked, so one that is missing has been reported.
    pub(super) fn business(
        &mut self,
        id: &str,
        who: &str,
        verb: Verb,
        object: &str,
        taker: Option<&str>,
    ) -> Result<(), Diagnostic> {
        let (who, other) = match (self.set.part(who), self.set.part(object)) {
            (Some(who), _) if verb == Verb::Play => return self.play(id, who, object),
            (Some(who), Some(other)) => (who, other),
            _ => return Ok(()),
        };
        let taker = taker.and_then(|it| self.set.part(it));
        if who == other || taker.is_some_and(|it| it == who || it == other) {
            return Err(Diagnostic::error("this direction names one character or thing twice"));
        }
        match (verb, taker) {
            (Verb::Stand, _) if self.scene.hoisted.iter().any(|it| it == id) => {}
            (Verb::Stand, _) => {
                self.finish_passage();
                self.stand(who, self.mark(who, other), 0.0);
                self.put(id, who);
                self.cut(id, Vec::new());
            }
            (Verb::Walk | Verb::Run, _) => {
                let length =
                    self.walk(id, who, other, Some(self.room(who, other)), verb == Verb::Run);
                self.watch(id, who, other);
                self.moment(id, Want::Group);
                self.wait(length);
                let part = &self.set.parts[who];
                if part.eyes.is_some() && part.repertoire.gait(verb == Verb::Run).is_none() {
                    return Err(Diagnostic::warning(format!(
                        "`{}` has no clip called walk, so it glides",
                        part.name
                    )));
                }
            }
            (Verb::Turn | Verb::Look, _) => {
                let length = if verb == Verb::Turn {
                    self.turn(id, who, other)
                } else {
                    self.turn_if_behind(id, who, other)
                };
                self.scene.acting.of(who).gazes.stare(id, self.now, other);
                self.moment(id, Want::Face { who, toward: other });
                self.wait(length.max(1.2));
            }
            (Verb::Give, Some(taker)) => self.give(id, [who, taker], other)?,
            _ => {}
        }
        let met = taker.or(Some(other).filter(|it| self.scene.company.contains(it)));
        self.scene.turn.iter_mut().zip(met).for_each(|(turn, met)| turn.pass(who, met));
        Ok(())
    }

    fn play(&mut self, id: &str, who: usize, name: &str) -> Result<(), Diagnostic> {
        let part = &self.set.parts[who];
        let clips = &part.repertoire.clips;
        let clip = clips
            .iter()
            .find(|it| it.name == name)
            .or_else(|| clips.iter().find(|it| key(&it.name) == key(name)));
        let clip = clip.ok_or_else(|| {
            Diagnostic::error(format!("`{}` has no clip `{name}`", part.name))
                .with_help("`cueline rig` lists a model's clips")
                .with_suggestion(name, clips.iter().map(|it| &*it.name))
        })?;
        let length = clip.length.max(1.0);
        self.scene.acting.of(who).gestures.play(id, self.now, clip, length);
        self.moment(id, Want::Figure(who));
        self.wait(length);
        Ok(())
    }

    fn give(
        &mut self,
        id: &str,
        [giver, taker]: [usize; 2],
        prop: usize,
    ) -> Result<(), Diagnostic> {
        let pair = [giver, taker].map(|it| self.set.parts[it].entity);
        let reach = room_between(self.set.world(), pair);
        let reach =
            reach.ok_or_else(|| Diagnostic::error("only a humanoid can give or take a thing"))?;
        let [from, to, thing] = [giver, taker, prop].map(|it| self.set.parts[it].target.clone());
        let hand = match self.scene.holders.insert(prop, (taker, "left")).filter(|it| it.0 == giver)
        {
            Some((_, hand)) => hand,
            None => {
                let (id, hand) = (format!("{id}+held"), format!("{from}/rightHand"));
                let key = json!({ "id": id, "t": self.now, "to": hand, "offset": GRIP });
                self.sheet.add(&thing, Lane::Attach, key);
                "right"
            }
        };
        let is_far =
            self.stance(giver).position.distance(self.stance(taker).position) > 1.1 * reach;
        let comes = if is_far {
            self.walk(id, giver, taker, None, false)
        } else {
            self.turn(id, giver, taker)
        };
        let turns = self.turn(id, taker, giver);
        self.watch(id, giver, taker);
        self.moment(id, Want::Pair([giver, taker]));
        self.wait((comes.max(turns) - 0.3).max(0.0));

        let (start, held) = (self.now, format!("{from}/{hand}Hand"));
        // A reach brings a wrist, so each stops a hand's length short.
        let across = self.stance(giver).toward(self.stance(taker).position) * reach;
        let clip = |delay: f64, to: Value, offset: Vec3| {
            json!({
                "id": id, "start": start + delay, "end": start + 2.6, "to": to, "offset": self.set.way(offset),
                "easeIn": 0.7, "easeOut": 0.8,
            })
        };
        let between = json!([format!("{from}/{hand}UpperArm"), format!("{to}/leftUpperArm")]);
        let offer = clip(0.0, between, Vec3::NEG_Y * 0.3 * reach - 0.12 * across);
        let limb = if hand == "left" { "leftHand" } else { "rightHand" };
        self.sheet.add(&from, Lane::Reach(limb), offer);
        self.sheet.add(&to, Lane::Reach("leftHand"), clip(0.5, held.into(), 0.24 * across));
        let hand = format!("{to}/leftHand");
        let key = json!({ "id": id, "t": start + 1.4, "to": hand, "offset": GRIP, "blend": 0.3 });
        self.sheet.add(&thing, Lane::Attach, key);
        let (gazes, down) =
            (&mut self.scene.acting.of(taker).gazes, self.set.way(Vec3::NEG_Y * 0.6 * reach));
        gazes.look(&format!("{id}+thing"), start + 0.4, Some(giver), Some(down));
        gazes.look(&format!("{id}+back"), start + 1.7, Some(giver), None);
        self.moment(&format!("{id}+thing"), Want::Pair([giver, taker]));
        self.wait(2.5);
        Ok(())
    }

    /// Everyone looks at someone who sets off, who looks where that leads.
    fn watch(&mut self, id: &str, who: usize, goal: usize) {
        for &part in &self.scene.company {
            self.scene.acting.of(part).gazes.look(
                id,
                self.now,
                Some(if part == who { goal } else { who }),
                None,
            );
        }
    }
}
