//! The sequencer in a snapshot.
//!
//! Each timeline in play is saved with its text. A snapshot is therefore always restored against
//! the timelines that it was taken of, and one that has changed since is then simply reloaded.

mod consistency;

use std::sync::Arc;

use cueline_engine::assets::Handle;
use cueline_engine::hecs::Or;
use cueline_engine::snapshot::{Commit, Part};
use cueline_engine::{Diagnostic, Entity, Time, World};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::adoption::Adopted;
use super::director::Director;
use super::host;
use super::records::{DirectorRecord, Run};
use super::sequencer::Sequencer;
use crate::compile::{Role, Timeline};
use crate::ledger::SavedChannel;
use crate::playback::{Id, Life, Link, Passed, Player, Players, Side, Slots, Transport};

#[derive(Default, Deserialize)]
struct Saved {
    timelines: Vec<SavedTimeline>,
    players: Vec<(SavedPlayer, Run)>,
    directors: Vec<(Id, Transport, DirectorRecord)>,
    ledger: Vec<SavedChannel>,
    contested: Vec<Id>,
    serial: u64,
}

#[derive(Serialize, Deserialize)]
struct SavedTimeline {
    file: Handle<Timeline>,
    text: String,
    /// How many tracks, spans, points and flow items it had.
    counts: [usize; 4],
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
struct SavedPlayer {
    id: Id,
    root: Id,
    timeline: usize,
    time: Time,
    /// How many edges of its present instant it has met.
    met: u32,
    side: Side,
    life: Life,
    backward: bool,
    passed: Option<Passed>,
    passed_before_turn: Option<Passed>,
    link: Option<Box<Link>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    ousted: Vec<(u32, Time)>,
}

fn counts(timeline: &Timeline) -> [usize; 4] {
    [timeline.tracks.len(), timeline.spans.len(), timeline.points.len(), timeline.flow.len()]
}

pub(super) struct SequencerPart;

impl Part for SequencerPart {
    fn save(&self, world: &mut World) -> Result<Value, String> {
        host::at_rest(world).map(Sequencer::save)
    }

    fn load(&self, world: &mut World, saved: &Value) -> Result<Commit, String> {
        host::check_is_idle(world)?;
        let saved =
            Option::<Saved>::deserialize(saved).map_err(|why| why.to_string())?.unwrap_or_default();
        let timelines: Vec<_> =
            saved.timelines.iter().map(|it| it.open(world)).collect::<Result<_, _>>()?;
        saved.check(&timelines)?;
        Ok(Box::new(move |world| {
            let sequencer = Sequencer::restored(world, saved, &timelines);
            host::replace_sequencer(world, sequencer);
        }))
    }

    fn settle(&self, world: &mut World) {
        host::run(world, false);
    }
}

impl SavedTimeline {
    fn open(&self, world: &mut World) -> Result<Arc<Timeline>, String> {
        let timeline = match world.assets().get(&self.file) {
            Some(current) if current.place.text() == self.text => current,
            _ => world
                .load_apart(&self.file, self.text.as_bytes())
                .map_err(|it| it.message().to_owned())?,
        };
        if counts(&timeline) == self.counts {
            return Ok(timeline);
        }
        Err(format!(
            "`{}` no longer reads as it did: a timeline, property or kind of track that it uses is missing",
            self.file.path().display()
        ))
    }
}

impl Sequencer {
    fn save(&self) -> Value {
        let (mut timelines, mut numbers) = (Vec::new(), FxHashMap::default());
        let mut players = Vec::new();
        for (id, player) in self.players.iter() {
            let timeline = *numbers.entry(Arc::as_ptr(&player.timeline)).or_insert_with(|| {
                let (file, text) =
                    (player.timeline.handle.clone(), player.timeline.place.text().to_owned());
                timelines.push(SavedTimeline { file, text, counts: counts(&player.timeline) });
                timelines.len() - 1
            });
            let &Player { root, time, side, life, backward, passed, passed_before_turn, .. } =
                player;
            let (met, link) = (player.edges_here().0.len() as u32, player.link.clone());
            let saved = SavedPlayer {
                id,
                root,
                timeline,
                time,
                met,
                side,
                life,
                backward,
                passed,
                passed_before_turn,
                link,
                ousted: player.children.ousted().clone().into_iter().collect(),
            };
            players.push((saved, &self.runs[id]));
        }
        let directors =
            self.directors.iter().map(|(id, record)| (id, &self.players.transports[id], record));
        json!({
            "timelines": timelines,
            "players": players,
            "directors": directors.collect::<Vec<_>>(),
            "ledger": self.ledger.save(),
            "contested": self.contested,
            "serial": self.serial,
        })
    }

    /// The sequencer of a snapshot whose entities are in place.
    fn restored(world: &mut World, saved: Saved, timelines: &[Arc<Timeline>]) -> Self {
        let mut this =
            Self { contested: saved.contested, serial: saved.serial, ..Self::new(world) };
        // The tree has just been rebuilt, but it is the one that these players know.
        this.changes.scene.clear();
        let (mut players, mut transports) = (Vec::new(), Slots::default());
        for (player, mut run) in saved.players {
            let timeline = timelines[player.timeline].clone();
            run.sign(world, &timeline);
            this.runs.insert(player.id, run);
            players.push((player.id, player.into_player(timeline)));
        }
        for (root, transport, record) in saved.directors {
            transports.insert(root, transport);
            this.waits += record.waits.len();
            this.changes.watch(root, &record.reach);
            this.directors.insert(root, Box::new(record));
        }
        this.players = Players::restored(players, transports);
        let roots: Vec<_> = this.directors.iter().map(|(root, _)| root).collect();
        roots.into_iter().for_each(|root| this.list_clip_director(root));
        this.presenters = this
            .players
            .iter()
            .filter(|(_, it)| it.timeline.is_presented)
            .map(|(id, _)| id)
            .collect();
        this.restore_ledger(world, saved.ledger);
        this.restore_components(world);
        this.report_changed_timelines(world);
        this
    }

    fn restore_ledger(&mut self, world: &mut World, saved: Vec<SavedChannel>) {
        let mut claims = FxHashMap::default();
        for (id, run) in self.runs.iter() {
            let timeline = &self.players[id].timeline;
            for open in &run.open {
                if let Role::Drive = timeline.spans[open.span as usize].role {
                    claims.insert((id, open.span), self.claims(world, id, open.span).0);
                }
            }
        }
        for ((id, span), key) in self.ledger.restore(world, &self.players, saved, claims) {
            if let Ok(at) = self.runs[id].find_open(span) {
                self.runs[id].open[at].keys.push(key);
            }
        }
    }

    /// Leaves a `Director` on just those entities that had one.
    fn restore_components(&mut self, world: &mut World) {
        let roots: Vec<_> = self.directors.iter().map(|(root, _)| root).collect();
        for root in roots {
            world.insert(
                self.directors[root].carrier,
                Director::new(self.directors[root].first.clone()),
            );
            self.tie_to_component(world, root);
            self.retime(world, root);
        }
        let mut strays: Vec<_> = world
            .ecs()
            .query::<(Entity, Or<&Director, &Adopted>)>()
            .iter()
            .map(|it| it.0)
            .collect();
        strays.retain(|entity| !self.by_entity.contains_key(entity));
        for entity in strays {
            world.ecs_mut().remove_one::<Director>(entity).ok();
            world.ecs_mut().remove_one::<Adopted>(entity).ok();
        }
    }

    fn report_changed_timelines(&mut self, world: &mut World) {
        let mut changed = Vec::new();
        for (_, Player { timeline, root, life, .. }) in self.players.iter() {
            let Some(new) =
                world.assets().get(&timeline.handle).filter(|new| !Arc::ptr_eq(new, timeline))
            else {
                continue;
            };
            changed.push(*root);
            if *life != Life::Idle {
                let message = format!(
                    "the timeline `{}` has changed since the snapshot was taken",
                    new.name()
                );
                let fault =
                    Diagnostic::warning(message).with_outcome("it goes on from the same time");
                world.diagnostics_mut().report(fault.at(new.place.clone()));
            }
        }
        for root in changed {
            self.changes.mark_stale(&mut self.directors, root);
            if self.players[root].life == Life::Idle {
                self.renew(world, root);
            }
        }
    }
}

impl SavedPlayer {
    fn into_player(self, timeline: Arc<Timeline>) -> Player {
        let Self {
            root, time, met, side, life, backward, passed, passed_before_turn, link, ..
        } = self;
        let mut player = Player { life, backward, link, ..Player::new(timeline, root, time) };
        player.relocate(time, side);
        for (span, end) in self.ousted {
            if player.timeline.spans.get(span as usize).is_some() {
                player.children.note_ousted(span, end);
            }
        }
        let cursor = player.cursor + met.min(player.edges_here().1.len() as u32);
        Player { cursor, passed, passed_before_turn, ..player }
    }
}
