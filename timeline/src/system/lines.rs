//! Lines: their words in the world's language, and the holds that wait for their voices.

use std::sync::Arc;

use cueline_engine::assets::Handle;
use cueline_engine::journal::Details;
use cueline_engine::{Entity, Time, World};

use super::moves::Mode;
use super::sequencer::Sequencer;
use crate::compile::Span;
use crate::playback::Id;
use crate::strings::{Strings, Wording};
use crate::subtitles::Subtitle;
use crate::tracks::{Line, OpenLines, Passage};

impl Sequencer {
    /// A player's string table, else that of the nearest driver which has one.
    pub(super) fn strings_of(&self, id: Id) -> Option<&Handle<Strings>> {
        self.players.lineage(id).find_map(|id| self.players[id].timeline.strings.as_ref())
    }

    fn wording(&self, world: &World, id: Id, line: &Line) -> Wording {
        line.wording(world, self.strings_of(id))
    }

    /// What the journal is told when a span begins or ends.
    pub(super) fn span_event(
        &self,
        world: &World,
        id: Id,
        span: &Span,
        begins: bool,
    ) -> Option<Arc<Details>> {
        let (phase, event) =
            if begins { ("begin", &span.begin_event) } else { ("end", &span.end_event) };
        match &span.line {
            Some(line) => Some(Arc::new(line.event(phase, &self.wording(world, id, line)))),
            None => event.clone(),
        }
    }

    /// Each open line, by its player and its place among that one's open spans, in order of showing.
    fn open_lines(&self, world: &World) -> Vec<(Id, usize, &Line)> {
        let mut lines = Vec::new();
        if !OpenLines::any(world) {
            return Vec::new();
        }
        for (root, transport) in self.players.transports.iter().filter(|(_, it)| it.followers > 0) {
            for id in self.players.family(root) {
                for (at, open) in self.runs[id].open.iter().enumerate() {
                    if let Some(line) = &self.players[id].timeline.spans[open.span as usize].line {
                        let start = self.players.outermost_time(id, line.start);
                        let order = (transport.order, start, self.players.route(id, open.span));
                        lines.push((order, (id, at, &**line)));
                    }
                }
            }
        }
        lines.sort_unstable_by(|one, other| one.0.cmp(&other.0));
        lines.into_iter().map(|(_, line)| line).collect()
    }

    pub(super) fn subtitles(&self, world: &World) -> Vec<Subtitle> {
        let subtitle = |(id, _, line): (Id, usize, &Line)| {
            let Wording { text, speaker, .. } = self.wording(world, id, line);
            Subtitle {
                id: line.id.clone(),
                speaker: speaker.filter(|speaker| !speaker.is_empty()),
                text: text.unwrap_or_default(),
                director: self.runs[id].entity,
                start: line.start,
                end: line.end,
            }
        };
        self.open_lines(world).into_iter().map(subtitle).collect()
    }

    /// The directors that wait at a hold, oldest first.
    pub(super) fn held_directors(&self) -> impl Iterator<Item = Entity> {
        let held = self.held.iter().filter(|&&(order, root)| self.is_held(root, order));
        held.map(|&(_, root)| self.directors[root].carrier)
    }

    fn is_held(&self, root: Id, order: u64) -> bool {
        self.exists(root, order) && self.players.transports[root].hold.is_some()
    }

    /// Lists a held director, so that finding the options on show takes no search.
    pub(super) fn note_held(&mut self, root: Id) {
        self.held.insert((self.players.transports[root].order, root));
    }

    pub(super) fn forget_released(&mut self) {
        let mut held = std::mem::take(&mut self.held);
        held.retain(|&(order, root)| self.is_held(root, order));
        self.held = held;
    }

    /// Gives each open line the voice that it now has, after a change of language or of a table.
    pub(super) fn revoice(&mut self, world: &mut World) {
        let lines: Vec<_> = self.open_lines(world).into_iter().map(|it| (it.0, it.1)).collect();
        for (id, at) in lines {
            self.call_follow(world, id, at, Passage::Played);
            self.follow_soon(self.players[id].root);
        }
    }

    /// The length of a line's voice, if the line has to wait for it. On a manual clock no voice runs.
    pub(super) fn overrun(&self, world: &World, id: Id, span: u32) -> Option<Time> {
        let player = &self.players[id];
        let line = player.timeline.spans[span as usize].line.as_ref()?;
        let is_heard = !self.is_manual(player.root);
        line.overrun(&self.wording(world, id, line)).filter(|_| is_heard)
    }

    /// The instant at which an open line's overlong voice ends, unless there is none left to wait
    /// for. It is `FOREVER` while the voice stands still.
    pub(super) fn voice_end(&self, world: &World, id: Id, span: u32) -> Option<Time> {
        let (length, run) = (self.overrun(world, id, span)?, &self.runs[id]);
        let age = run.open[run.find_open(span).ok()?].following.as_ref()?.age;
        let now = world.clock().now();
        match age.rate() {
            0.0 => (age.time_at(now) < length).then_some(Time::FOREVER),
            rate if rate < 0.0 => None,
            _ => Some(age.instant_of(length)).filter(|&end| end > now),
        }
    }

    /// The player and the span of the line whose voice a director waits for.
    pub(super) fn awaited_line(&self, root: Id) -> Option<(Id, u32)> {
        let (id, index) = self.players.transports[root].hold?;
        Some((id, self.players[id].timeline.flow[index as usize].hold()?.line?))
    }

    /// The instant at which a director that waits for a voice will be let go, as things stand.
    pub(super) fn release_instant(&self, world: &World, root: Id) -> Option<Time> {
        let (id, span) = self.awaited_line(root)?;
        self.voice_end(world, id, span).filter(|&end| end < Time::FOREVER)
    }

    /// Lets go of a hold whose voice has ended, or puts that end on the agenda.
    pub(super) fn mind_voice_hold(&mut self, world: &mut World, root: Id) {
        let Some((id, span)) = self.awaited_line(root) else { return };
        let Some(end) = self.voice_end(world, id, span) else {
            self.mode = Mode::default();
            self.let_go(world, root);
            return self.retime(world, root);
        };
        let order = self.players.transports[root].order;
        self.agenda.set(root, order, (end < Time::FOREVER).then_some((end, false)));
    }
}
