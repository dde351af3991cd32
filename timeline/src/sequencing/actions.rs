//! The built-in actions that command a director.

use cueline_engine::actions::{Action, Call};
use cueline_engine::format::{self, Record};
use cueline_engine::{World, seconds};
use serde::Deserialize;
use serde_json::Value;

use crate::compile::format::DESTINATION;
use crate::director::{Command, Director, Position};

/// Moves the playhead of the target's director.
#[derive(Deserialize, Record)]
#[record(serde, name = "SeekParams")]
struct Seek {
    /// Where to.
    #[field(DESTINATION, as = Value)]
    to: Destination,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected seconds or a label")]
enum Destination {
    Seconds(f64),
    Word(String),
}

/// Lets go of a hold of the target's director.
#[derive(Deserialize, Record)]
#[record(serde, name = "ReleaseParams")]
struct Release {
    /// The hold. Without it, any.
    name: Option<String>,
    /// What the hold's variable is set to.
    value: Option<Value>,
}

fn give(call: &mut Call<'_>, command: Command) {
    let director = crate::sequencer::director_meant_by(call.world, call.target);
    if call.world.ecs().satisfies::<&Director>(director) {
        crate::sequencer::give(call.world, director, command);
    } else {
        call.fail(&format!("`{}` has no director", call.world.path(call.target)));
    }
}

pub(crate) fn install_actions(world: &mut World) {
    let plain = [
        ("play", Command::Play),
        ("pause", Command::Pause),
        ("stop", Command::Stop),
        ("restart", Command::Restart),
        ("skip", Command::Skip),
    ];
    let plain = plain.map(|(name, command)| {
        Action::new(&format!("director.{name}"), move |call| give(call, command.clone()))
    });
    let seek = Action::described("director.seek", |call, Seek { to }| {
        let to = match to {
            Destination::Seconds(time) => Position::Time(seconds(time)),
            Destination::Word(word) => {
                let director = crate::sequencer::director_meant_by(call.world, call.target);
                Position::from_word(&word, crate::sequencer::status(call.world, director).as_ref())
            }
        };
        give(call, Command::Seek(to));
    });
    let release = Action::described("director.release", |call, Release { name, value }| {
        give(call, Command::Release { name, value })
    });
    for action in plain.into_iter().chain([seek, release]) {
        // A skip that executed its own timeline's pause or seek would never arrive.
        world.add_action(action.needs_target().lasting_if(|_, aimed_at_caller| !aimed_at_caller));
    }
}
