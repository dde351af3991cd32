//! Moving a live director onto changed timelines, at the same place in the story.
//!
//! A live reload and a snapshot of other content both come here. Each player is
//! [paired](pairs) with its new timeline, the [playhead](place) is found, the open items are
//! [moved over](items), and the [markers](markers) that have changed sides are dealt with.

mod items;
mod markers;
mod pairs;
mod place;

use std::sync::Arc;

use cueline_engine::{Diagnostic, Time, World};

use self::pairs::Pairs;
use super::Sequencer;
use super::records::Renewal;
use super::task::{Goal, Scope, Task};
use crate::compile::Timeline;
use crate::director::Command;
use crate::playback::{Id, Mode, Policy};

impl Sequencer {
    pub(super) fn patch(
        &mut self,
        world: &mut World,
        root: Id,
        timeline: Arc<Timeline>,
        renewal: Renewal,
    ) {
        let silent = Mode { policy: Policy::Scrub, cause: None };
        let outer = std::mem::replace(&mut self.mode, silent);
        let (was_at, commands) = (self.players[root].time, self.inbox.len());
        let mut pairs = Pairs::new(self, world, root, timeline.clone());
        // A tool that scrubs means a time, and has no story to keep.
        let follows_story = self.players.transports[root].started && renewal != Renewal::Revival;
        let hold = self.new_hold(world, &pairs);
        let (time, lost) = match follows_story {
            true => self.find_place(&mut pairs, hold),
            false => (timeline.clamp(was_at), None),
        };
        let done = follows_story.then(|| self.list_done(world, &mut pairs));
        self.aim_seeks_at(root, &timeline, time);

        self.players.transports[root].moves += 1;
        let kept = self.move_items_over(world, &pairs);
        self.move_playheads(world, &pairs, time, hold);
        self.begin_again(world, kept);
        self.open_active(world, root, Scope::ALL);
        if follows_story {
            self.leave_pending_items(world, &pairs);
        }
        self.announce(world, root);
        let transport = &mut self.players.transports[root];
        transport.moves -= 1;
        (transport.anchor, transport.horizon) = (transport.anchor.shifted(time - was_at), time);
        self.active.forget(world, self.directors[root].carrier);
        self.show(world, root);

        let delivers = renewal == Renewal::Restore;
        self.mode =
            if delivers { Mode { policy: Policy::Seek, cause: Some("restore") } } else { silent };
        done.into_iter().for_each(|done| self.settle_markers(world, &pairs, done));
        // These go before the silent ones that new instances have been given.
        let carriers =
            self.directors[root].clip_directors.iter().map(|&it| self.directors[it].carrier);
        let follow = Command::FollowClip { mode: self.mode, rewinds: !follows_story };
        self.inbox.splice(commands..commands, carriers.map(|carrier| (carrier, follow.clone())));
        self.mode = outer;
        if delivers {
            world.diagnostics_mut().report(changed(&pairs, lost, time));
        }
    }

    /// Gives the seeks under way a goal that exists in `new`, where the playhead will be at `from`.
    fn aim_seeks_at(&mut self, root: Id, new: &Timeline, from: Time) {
        let old = &self.players[root].timeline;
        for work in &mut self.tasks {
            if let Task::Move(current) = work
                && let Goal::Time(time, label) = current.goal
                && current.root == root
            {
                let label = label.and_then(|it| new.find_label(&old.flow[it as usize].name).ok());
                current.goal = match label.filter(|&(time, _)| time >= from) {
                    Some((time, label)) => Goal::Time(time, Some(label)),
                    None => Goal::Time(new.clamp(time), None),
                };
            }
        }
    }
}

/// The warning for a snapshot whose timelines have changed, and in which the playhead was at `lost`.
fn changed(pairs: &Pairs, lost: Option<String>, time: Time) -> Diagnostic {
    let timeline = &pairs.all.iter().find(|pair| pair.is_changed()).unwrap_or(&pairs.all[0]).new;
    let message =
        format!("the timeline `{}` has changed since the snapshot was taken", timeline.name());
    let (code, outcome) = match lost {
        Some(lost) => ("lost-place", format!("{lost} is gone, so it goes on from {time}")),
        None => ("changed-timeline", format!("it goes on from the same place, at {time}")),
    };
    Diagnostic::warning(message).with_code(code).with_outcome(&outcome).at(timeline.place.clone())
}
