//! Headings, transitions and titles, and the captions of a previz.

use serde_json::{Value, json};

use super::speech::reading_time;
use super::{Blocking, OPENING};
use crate::coverage::Want;
use crate::previz::CAPTION;
use crate::script::Beat;
use crate::sheet::{Lane, Sheet, number};

/// The seconds of a transition.
const FADE: f64 = 1.0;

#[derive(Default)]
pub struct Screen {
    cards: Vec<Card>,
    /// The id, the time and the words of each.
    captions: Vec<(String, f64, String)>,
}

/// An item of the screen track, which lasts until the next.
#[derive(Default)]
struct Card {
    id: String,
    start: f64,
    name: Option<String>,
    title: Option<String>,
    transition: Option<Value>,
    transition_out: Option<Value>,
    is_black: bool,
}

fn through_black() -> Option<Value> {
    Some(json!({ "type": "fade", "color": "#000000" }))
}

impl Screen {
    /// The card that begins at `start`.
    fn card(&mut self, id: &str, start: f64) -> &mut Card {
        if self.cards.last().is_none_or(|it| it.start < start) {
            let (name, is_black) =
                self.cards.last().map_or((None, false), |it| (it.name.clone(), it.is_black));
            self.cards.push(Card { id: id.into(), start, name, is_black, ..Card::default() });
        }
        let last = self.cards.len() - 1;
        &mut self.cards[last]
    }

    fn caption(&mut self, id: &str, time: f64, words: &str) {
        self.captions.pop_if(|it| it.1 == time);
        self.captions.push((id.into(), time, words.trim().replace('\n', " ")));
    }

    pub fn finish(self, end: f64, sheet: &mut Sheet) {
        let ends = Vec::from_iter(self.cards.iter().skip(1).map(|it| it.start).chain([end]));
        for (card, end) in self.cards.into_iter().zip(ends) {
            let length = number(end - card.start);
            let black = || json!({ "type": "fade", "color": "#000000", "duration": length, "ease": "step" });
            let item = json!({
                "id": card.id, "start": card.start, "end": end, "name": card.name, "title": card.title,
                "transition": card.is_black.then(black).or(card.transition),
                "transitionOut": card.transition_out,
            });
            sheet.add("", Lane::Screen, item);
        }
        let blank = self
            .captions
            .first()
            .filter(|it| it.1 > 0.0)
            .map(|_| ("opening".into(), 0.0, String::new()));
        for (id, time, words) in blank.into_iter().chain(self.captions) {
            sheet.add(CAPTION, Lane::Captions, json!({ "id": id, "t": time, "value": words }));
        }
    }
}

impl Blocking<'_> {
    pub(super) fn heading(&mut self, beat: &Beat) {
        let card = self.screen.card(&beat.id, self.now);
        (card.id, card.name) = (beat.id.clone(), Some(beat.text.clone()));
        if std::mem::take(&mut card.is_black) {
            card.transition = through_black();
            self.cut(&format!("{}+in", beat.id), Vec::new());
        }
        if self.brief.is_previz {
            self.caption(beat, OPENING);
        }
    }

    /// Shows a beat's words for so many seconds.
    pub(super) fn caption(&mut self, beat: &Beat, seconds: f64) {
        self.screen.caption(&beat.id, self.now, &beat.text);
        self.wait(seconds);
        self.screen.caption(&format!("{}+end", beat.id), self.now, "");
    }

    pub(super) fn transition(&mut self, beat: &Beat) {
        let words = beat.text.to_lowercase();
        if beat.goes_to_black() {
            if !words.contains("cut") {
                self.screen
                    .card(
                        &format!("{}+out", beat.id),
                        self.screen.cards.last().map_or(0.0, |it| it.start),
                    )
                    .transition_out = through_black();
                self.wait(FADE);
            }
            self.screen.card(&beat.id, self.now).is_black = true;
            return;
        }
        self.cut(&beat.id, vec![self.now]);
        let card = self.screen.card(&beat.id, self.now);
        let is_from_black =
            std::mem::take(&mut card.is_black) || words.contains("fade in") || card.start == 0.0;
        let kinds = [("fade", "fade"), ("dissolve", "fade"), ("wipe", "wipe"), ("iris", "radial")];
        card.transition =
            kinds.iter().find(|it| words.contains(it.0)).map(|(_, kind)| match is_from_black {
                true => json!({ "type": kind, "color": "#000000" }),
                false => json!({ "type": kind }),
            });
    }

    pub(super) fn title(&mut self, beat: &Beat) {
        let card = self.screen.card(&beat.id, self.now);
        (card.id, card.title) = (beat.id.clone(), Some(beat.text.clone()));
        self.moment(&beat.id, Want::Group);
        self.wait(2.0 + reading_time(&beat.text, 20.0));
        self.screen.card(&format!("{}+end", beat.id), self.now);
    }
}
