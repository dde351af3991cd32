//! When lines are said, and to whom.

use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::{Blocking, Scene};
use crate::acting::{Speech, express};
use crate::coverage::Want;
use crate::fountain::Line;
use crate::repertoire::{mood, words};
use crate::script::{Beat, as_prose};
use crate::sheet::{Lane, round};

/// Characters a second at which a line with no voice is timed, and the most that can be read.
const SPEAKING: f64 = 17.0;
const READING: f64 = 24.0;
/// Seconds from where the camera may cut to a speaker until the first word.
const LEAD: f64 = 0.2;
/// About how many seconds apart the camera may cut within a line.
const PHRASE: f64 = 1.5;

/// One character's speech.
#[derive(Clone, Copy)]
pub struct Turn {
    speaker: Option<usize>,
    listener: Option<usize>,
    start: f64,
    /// When it began, or took a new turn with a parenthetical.
    since: f64,
    /// When its latest line ends.
    end: f64,
    is_dual: bool,
    /// Who is speaking at the same time.
    beside: Option<usize>,
}

impl Turn {
    /// Has the next line go between two who have just had to do with each other.
    pub fn pass(&mut self, from: usize, to: usize) {
        (self.speaker, self.listener) = (Some(from), Some(to));
    }
}

/// A wide character, as in Chinese, counts as two.
pub fn reading_time(text: &str, pace: f64) -> f64 {
    text.width() as f64 / pace
}

/// The seconds of silence that the end of some words asks for.
fn pause_after(words: &str) -> f64 {
    let words = words.trim_end_matches(['"', '”', '\'', '’', '」', ' ']);
    match words.chars().last() {
        _ if words.ends_with("...") || words.ends_with('…') => 0.7,
        Some('.' | '。') => 0.35,
        Some('?' | '？' | '!' | '！') => 0.25,
        Some(',' | ';' | ':' | '、') => 0.1,
        _ => 0.0,
    }
}

fn pause_for(parenthetical: &str) -> f64 {
    let words = words(parenthetical);
    let has = |any: &[&str]| words.iter().any(|it| any.contains(&it.as_str()));
    match has(&["beat", "pause", "pauses", "silence", "moment"]) {
        true if has(&["long"]) => 2.0,
        true => 1.0,
        false => 0.0,
    }
}

impl Blocking<'_> {
    pub(super) fn line(&mut self, beat: &Beat, line: &Line, later: &[Beat]) {
        let speaker = self.set.part(&line.character).filter(|_| !line.is_off_screen);
        let listener = speaker.and_then(|it| self.listener(it, beat, line, later));
        let mut turn = self.take_turn(line, speaker, listener);
        let (cue, pair) = (self.now, speaker.zip(listener).filter(|_| !turn.is_dual));
        let turning =
            0.6 * f64::from(pair.is_some_and(|it| self.face_each_other(&beat.id, it.into())));
        let start = round(cue + LEAD + pause_for(&line.parenthetical).max(turning));
        let end = round(start + self.length(beat) + 0.005);
        turn.end = end;
        self.phrases(beat, line, turn);
        if let Some(speaker) = speaker {
            let speech = Speech {
                beat,
                line,
                speaker,
                listener,
                cue,
                start,
                end,
                chance: self.brief.chance,
            };
            let Scene { acting, company, layouts, .. } = &mut self.scene;
            acting.speech(&speech, self.set, company, &layouts[layouts.len() - 1]);
            express(&speech, &self.set.parts[speaker], &mut self.sheet);
        }
        if !beat.text.is_empty() {
            self.write_line(beat, line, [start, end]);
        }
        (self.now, self.scene.turn) = (round(end + pause_after(&beat.text)), Some(turn));
        self.flow.last_word = Some([end, self.now]);
    }

    /// The speech that a line begins or goes on with. For dual dialogue, the time goes back.
    fn take_turn(&mut self, line: &Line, speaker: Option<usize>, listener: Option<usize>) -> Turn {
        let (before, mut start) = (self.scene.turn, self.now);
        let beside = before.filter(|it| line.is_dual && it.start >= self.flow.passage);
        if let Some(other) = beside {
            start = round(other.start + LEAD);
            (self.settled, self.now) = (self.settled.max(self.now), start);
        }
        match before.filter(|_| line.continues) {
            Some(turn) if line.parenthetical.is_empty() => Turn { listener, ..turn },
            Some(turn) => Turn { listener, since: start, ..turn },
            None => {
                let (is_dual, beside) = (beside.is_some(), beside.and_then(|it| it.speaker));
                Turn { speaker, listener, start, since: start, end: start, is_dual, beside }
            }
        }
    }

    fn length(&self, Beat { id, text, .. }: &Beat) -> f64 {
        let pauses = text.split_inclusive(' ').map(pause_after).sum::<f64>() - pause_after(text);
        match self.brief.voices.get(id) {
            _ if text.is_empty() => 0.4,
            Some(voice) => voice.length.max(reading_time(text, READING)).max(0.7),
            None => (reading_time(text, SPEAKING) + pauses + 0.3).max(1.1),
        }
    }

    /// Adds the moments of a line that begins now.
    fn phrases(&mut self, Beat { id, text, .. }: &Beat, line: &Line, turn: Turn) {
        let Turn { speaker, listener, since, end, .. } = turn;
        let is_charged =
            text.contains('!') || mood(&line.parenthetical).is_some_and(|it| it.morph.is_some());
        let patience = 0.8 + 0.5 * self.brief.chance.of(&["patience"]);
        let count = ((end - self.now) / PHRASE).round().max(1.0);
        for phrase in 0..count as u32 {
            let at = round(self.now + (end - self.now) * f64::from(phrase) / count);
            let spoken = (at - since) * patience;
            let want = speaker.map_or(Want::Anything, |speaker| Want::Speech {
                speaker,
                listener,
                spoken,
                is_charged,
            });
            let id = if phrase == 0 { id.clone() } else { format!("{id}+{phrase}") };
            self.moment_at(&id, at, want);
        }
        if turn.is_dual {
            let pair = speaker.zip(turn.beside).filter(|it| it.0 != it.1);
            let (want, from) =
                (pair.map_or(Want::Group, |it| Want::Pair(it.into())), round(turn.start - LEAD));
            let moments = self.scene.moments.iter_mut().rev();
            moments.take_while(|it| it.start >= from).for_each(|it| it.want = want);
        }
    }

    fn write_line(&mut self, Beat { id, text, .. }: &Beat, line: &Line, [start, end]: [f64; 2]) {
        let part = self.set.part(&line.character).map(|it| &self.set.parts[it]);
        // An entity's spelling knows more than capitals do: `McKay`.
        let spells_it = |name: &&String| {
            name.to_uppercase() == line.character && name.starts_with(char::is_uppercase)
        };
        let name = part
            .map(|it| &it.name)
            .filter(spells_it)
            .cloned()
            .unwrap_or_else(|| as_prose(&line.character));
        let seen = part.filter(|_| !line.is_off_screen);
        seen.into_iter().for_each(|it| self.speakers[&name] = it.target.as_str().into());
        let voice =
            self.brief.voices.get(id).map(|it| crate::reference(&it.path, &self.set.timeline));
        let item = json!({
            "id": id, "start": start, "end": end, "speaker": name, "text": text, "voice": voice,
        });
        self.sheet.add("", if seen.is_some() { Lane::Lines } else { Lane::VoiceOver }, item);
    }

    /// Whom a line is for: who is named, else who answers a question, else who spoke before.
    fn listener(&self, speaker: usize, beat: &Beat, line: &Line, later: &[Beat]) -> Option<usize> {
        let is_other = |it: &usize| *it != speaker && self.scene.company.contains(it);
        let named =
            |words: &str| self.set.part(words.trim().trim_start_matches("the ")).filter(is_other);
        let aimed = line
            .parenthetical
            .split([',', ';'])
            .find_map(|it| named(format!(" {it}").split_once(" to ")?.1));
        let called = || beat.text.split([',', '.', '?', '!', '—']).find_map(named);
        let next = later.iter().take(8).filter_map(Beat::line).find_map(|it| named(&it.character));
        let before = self
            .scene
            .turn
            .and_then(|it| it.speaker.filter(is_other).or(it.listener.filter(is_other)));
        let usual = if beat.text.ends_with('?') && !line.continues {
            next.or(before)
        } else {
            before.or(next)
        };
        aimed
            .or_else(called)
            .or(usual)
            .or_else(|| self.scene.company.iter().copied().find(is_other))
    }
}
