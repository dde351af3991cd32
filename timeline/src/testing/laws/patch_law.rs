//! Law 4 across a patch: saves of the old content go on in the new.

use std::collections::{BTreeMap, VecDeque};

use cueline_engine::assets::Place;
use cueline_engine::{Diagnostic, Time, World};
use serde_json::Value;

use super::playthrough::{Beat, Ending, Playthrough, Story};
use super::viewing::{Viewing, outermost};
use super::world_laws::through_text;
use super::{Breach, Law, Picks, Trial, with_pick};
use crate::lint::Places;
use crate::testing::Script;

/// How many ways through the new content's choices a resumed game is compared with.
const MAX_ENDINGS: usize = 256;

/// Something that a player who resumes would be worse off for.
struct Loss {
    what: String,
    field: String,
    expected: Value,
    found: Value,
    beat: Option<Beat>,
}

impl Trial<'_> {
    /// The script's commands without its answers, which were timed for the old content.
    fn commands(&self) -> Script {
        self.rules.script.clone().unwrap_or_default().without_releases()
    }

    fn play_new_content(&mut self) -> Result<Ending, Diagnostic> {
        let game = Playthrough::new((self.make_new)()?, self.commands(), Story::default());
        game.finish(|status| self.answer(status))
    }

    /// How the new content ends, for each way of answering its choices.
    pub(super) fn endings(&mut self) -> Result<Vec<Ending>, Diagnostic> {
        let (mut endings, mut untried) = (Vec::new(), VecDeque::from([Picks::new()]));
        while let Some(picks) = untried.pop_front().filter(|_| endings.len() < MAX_ENDINGS) {
            self.picks = picks.clone();
            endings.push(self.play_new_content()?);
            let mut settled = picks;
            for (question, count) in std::mem::take(&mut self.offered) {
                if !settled.contains_key(&question) {
                    untried.extend((1..count).map(|pick| with_pick(&settled, &question, pick)));
                    settled.insert(question, 0);
                }
            }
        }
        Ok(endings)
    }

    pub(super) fn try_patch(&mut self, endings: &[Ending]) -> Result<(), Diagnostic> {
        let (script, instants) = Viewing::scout(self)?;
        let offered = self.offered.clone();
        let alike = self.play_new_content()?;
        let mut old = Playthrough::new(self.make()?, script, Story::default());
        for instant in instants {
            old.step(instant - old.game.now());
            let (waited, mut so_far) = (Beat::waiting(old.game.world()), old.story().clone());
            so_far.choices.retain(|choice| waited.iter().all(|it| it.name != choice.name));

            let mut new =
                Playthrough::new((self.make_new)()?, self.commands().after(instant), so_far);
            new.game.world_mut().restore(&through_text(&old.game.world_mut().snapshot()?)?)?;
            let resumed_at = place_of_playhead(new.game.world());
            let ending = new.finish(|status| self.answer(status))?;

            self.verdict.trials[Law::SaveAnywhere as usize] += 1;
            let each = [&alike].into_iter().chain(endings).map(|it| losses(&ending, it, &waited));
            for loss in each.min_by_key(Vec::len).unwrap_or_default() {
                self.report(loss, instant, &resumed_at);
            }
        }
        // Only the old content's choices lead to other saves.
        self.offered = offered;
        Ok(())
    }

    /// Each loss is reported once, for the first save that has it.
    fn report(&mut self, loss: Loss, saved_at: Time, resumed_at: &Option<Place>) {
        let Loss { what, field, expected, found, beat } = loss;
        if self.verdict.breaches.iter().all(|it| it.field != field) {
            let trial =
                format!("a player who saved at {saved_at} {what}{}", self.answers_in_words());
            let place = beat.and_then(|it| it.place()).or(resumed_at.clone());
            let law = Law::SaveAnywhere;
            self.verdict.breaches.push(Breach { law, trial, field, expected, found, place });
        }
    }
}

/// What a resumed game, in which `waited` were unanswered, lacks of a playthrough of the new content.
fn losses(resumed: &Ending, whole: &Ending, waited: &[Beat]) -> Vec<Loss> {
    let counts = |beat: &&Beat| resumed.counts(beat) && whole.counts(beat);
    let is_met = |choice: &&Beat| resumed.story.choices.iter().any(|it| it.is_same_choice(choice));
    let choices = whole.story.choices.iter().filter(counts).chain(waited).filter(|it| !is_met(it));
    let mut losses = Vec::from_iter(choices.map(|choice| Loss {
        what: format!("loses the choice `{}`", choice.name),
        field: format!("choices.{}", choice.name),
        expected: true.into(),
        found: false.into(),
        beat: Some(choice.clone()),
    }));

    let mut times = BTreeMap::<_, (&Beat, [usize; 2])>::new();
    for (side, ending) in [whole, resumed].into_iter().enumerate() {
        for marker in ending.story.markers.iter().filter(counts) {
            times.entry(&marker.key).or_insert((marker, [0, 0])).1[side] += 1;
        }
    }
    // One that the patch has removed counts only by what it did to the state.
    let wrong = times.into_values().filter(|&(_, [due, given])| due != given && due > 0);
    losses.extend(wrong.map(|(marker, [due, given])| {
        let verb = if given < due { "loses" } else { "repeats" };
        Loss {
            what: format!("{verb} the lasting marker `{}`", marker.name),
            field: format!("lastingMarkers.{}", marker.key),
            expected: due.into(),
            found: given.into(),
            beat: Some(marker.clone()),
        }
    }));
    // A lost choice or marker already explains any difference in state.
    if !losses.is_empty() {
        return losses;
    }
    let what = "ends in a state that no playthrough of the new content reaches";
    let loss =
        |(field, expected, found)| Loss { what: what.into(), field, expected, found, beat: None };
    resumed.differences(whole).into_iter().map(loss).collect()
}

/// The last item that the latest cutscene has passed.
fn place_of_playhead(world: &World) -> Option<Place> {
    let directors = outermost(world).into_iter().map(|it| it.1);
    let status = directors
        .max_by_key(|it| (it.has_started, !it.has_gone_round, it.is_moving || it.hold.is_some()))?;
    let timeline = &status.timeline;
    let spans = timeline.spans.iter().map(|it| (it.start, it.track));
    let points = timeline.points.iter().map(|it| (it.time, it.track));
    let items = spans.chain(points).chain(timeline.flow.iter().map(|it| (it.time, it.track)));
    let last = items.filter(|it| it.0 <= status.time).max();
    Some(last.map_or(timeline.place.clone(), |(time, track)| {
        Places::default().item(timeline, track, time, None)
    }))
}
