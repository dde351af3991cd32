//! The clips that one actor plays over its idle.

use serde_json::json;

use super::Speech;
use crate::repertoire::{Clip, NOD, SHAKE, TALK, mood, words};
use crate::set::Part;
use crate::sheet::{Lane, Sheet};

/// The seconds in which one clip gives way to the next.
const EASE: f64 = 0.3;

#[derive(Default)]
pub struct Gestures(Vec<Block>);

struct Block {
    id: String,
    start: f64,
    length: f64,
    clip: String,
    /// That for the upper body, or that for the whole.
    lane: Lane,
}

impl Gestures {
    /// A clip for the whole body, which cuts short what is playing.
    pub fn play(&mut self, id: &str, start: f64, clip: &Clip, length: f64) {
        self.0.push(Block {
            id: id.into(),
            start,
            length,
            clip: clip.name.clone(),
            lane: Lane::Clips,
        });
    }

    pub fn stop(&mut self, time: f64) {
        self.0
            .last_mut()
            .into_iter()
            .for_each(|it| it.length = it.length.min(time + EASE - it.start));
    }

    pub(super) fn speech(&mut self, speech: &Speech<'_>, part: usize, actor: &Part) {
        let (&Speech { beat, line, start, end, .. }, repertoire) = (speech, &actor.repertoire);
        let (luck, speaks) = (|what: &str| speech.luck(actor, what), part == speech.speaker);
        let is_told =
            Some(part) == speech.listener && speech.length() > 3.0 && !beat.text.ends_with('?');
        let ((clips, from), lane) = match () {
            _ if speaks => (suited(speech, actor), Lane::Gestures),
            _ if is_told && luck("nods") < 0.3 => {
                ((repertoire.named(NOD), start + 0.6 * speech.length()), Lane::Gestures)
            }
            _ if luck("shifts") < 0.2 => {
                ((repertoire.idles().into_iter().skip(1).collect(), start), Lane::Clips)
            }
            _ => return,
        };
        let is_gesture = lane == Lane::Gestures;
        let gives_way = |it: &Block| {
            it.start + it.length < from
                || speaks && (it.lane == Lane::Clips || !line.parenthetical.is_empty())
        };
        if clips.is_empty()
            || !self.0.last().is_none_or(gives_way)
            || is_gesture && !repertoire.has_spine
        {
            return;
        }
        let before = self.0.iter().rfind(|it| it.lane == Lane::Gestures).map(|it| &it.clip);
        let fresh = |clips: Vec<_>| {
            let others = clips.into_iter().filter(|it: &&Clip| Some(&it.name) != before);
            others.min_by(|one, other| luck(&one.name).total_cmp(&luck(&other.name)))
        };
        if let Some(clip) =
            fresh(clips).or_else(|| fresh(repertoire.named(TALK)).filter(|_| speaks))
        {
            let length =
                if is_gesture { clip.length.min((end + 1.0 - from).max(1.6)) } else { clip.length };
            self.0.push(Block {
                id: beat.id.clone(),
                start: from,
                length,
                clip: clip.name.clone(),
                lane,
            });
        }
    }

    /// None runs over one of `cuts`, since a jump may land there.
    pub(super) fn finish(self, actor: &Part, cuts: &[f64], sheet: &mut Sheet) {
        let mut before = None;
        for (at, Block { id, start, length, clip, lane }) in self.0.iter().enumerate() {
            let cut = cuts.get(cuts.partition_point(|it| it <= start)).unwrap_or(start);
            let end = self.0.get(at + 1).map_or(*cut, |next| cut.min(next.start + EASE));
            let length = length.min(end - start);
            if length < 0.7 || *lane == Lane::Gestures && before.replace(clip) == Some(clip) {
                continue;
            }
            let block = json!({
                "id": id, "start": start, "duration": length, "clip": clip, "easeIn": EASE, "easeOut": 0.4,
            });
            sheet.add(&actor.target, lane.clone(), block);
        }
    }
}

/// The clips that would suit a line, and when to begin.
fn suited<'a>(speech: &Speech<'_>, actor: &'a Part) -> (Vec<&'a Clip>, f64) {
    let (&Speech { beat, line, cue, start, .. }, repertoire) = (speech, &actor.repertoire);
    let (length, luck) = (speech.length(), speech.luck(actor, "gestures"));
    let asked =
        mood(&line.parenthetical).map(|it| repertoire.named(it.clips)).filter(|it| !it.is_empty());
    let asked = asked.unwrap_or_else(|| repertoire.asked_for(&line.parenthetical));
    let first = words(beat.text.split([',', '.', '!']).next().unwrap_or_default()).join(" ");
    let answer = match &*first {
        "yes" | "yeah" | "of course" | "agreed" => repertoire.named(NOD),
        "no" | "never" | "nope" => repertoire.named(SHAKE),
        _ => Vec::new(),
    };
    let is_lively = beat.text.contains('!') || luck < (length - 1.0) / 2.5;
    match line.stress {
        _ if !asked.is_empty() => (asked, cue),
        // The stroke of a gesture comes a little way into it.
        Some(stress) => (repertoire.named(TALK), (start + stress * length - 0.6).max(cue)),
        _ if !answer.is_empty() => (answer, cue),
        _ if is_lively => (repertoire.named(TALK), start + 0.2 * luck * length),
        _ => (Vec::new(), start),
    }
}
