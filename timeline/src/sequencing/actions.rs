//! The built-in actions that command a director.

use cueline_engine::actions::{Action, Call};
use cueline_engine::{World, seconds};
use serde::Deserialize;
use serde_json::Value;

use crate::director::{Command, Director, Position};

#[derive(Deserialize)]
struct Seek {
    to: Destination,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected seconds or a label")]
enum Destination {
    Seconds(f64),
    Word(String),
}

#[derive(Deserialize)]
struct Release {
    name: Option<String>,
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
    let seek = Action::typed("director.seek", |call, Seek { to }| {
        let to = match to {
            Destination::Seconds(time) => Position::Time(seconds(time)),
            Destination::Word(word) => {
                let director = crate::sequencer::director_meant_by(call.world, call.target);
                Position::from_word(&word, crate::sequencer::status(call.world, director).as_ref())
            }
        };
        give(call, Command::Seek(to));
    });
    let release = Action::typed("director.release", |call, Release { name, value }| {
        give(call, Command::Release { name, value })
    });
    for action in plain.into_iter().chain([seek, release]) {
        // A skip that obeyed its own timeline's pause or seek would never arrive.
        world.add_action(action.needs_target().lasting_if(|_, aimed_at_caller| !aimed_at_caller));
    }
}
