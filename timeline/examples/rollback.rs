//! Rollback: two peers watch one cutscene, and each hears of the other's input late.
//! Run it with `cargo run --example rollback`.

use std::collections::BTreeMap;

use cueline_timeline::engine::actions::Action;
use cueline_timeline::engine::snapshot::Snapshot;
use cueline_timeline::testing::{Headless, state};
use cueline_timeline::{Diagnostic, seconds};
use serde::{Deserialize, Serialize};

const STORM: &str = r#"{ "duration": 3, "tracks": [
    { "type": "property", "property": "transform.position.x", "keys": [{ "t": 0, "value": 0 }, { "t": 3, "value": 9 }] },
    { "type": "signal", "markers": [{ "t": 1, "action": "thunder" }, { "t": 2, "action": "thunder" }] }] }"#;
const SCENE: &str =
    r#"{ "entities": [{ "name": "Ship", "director": { "timeline": "storm.timeline.json" } }] }"#;

/// How many frames an input takes to reach the other peer.
const LAG: usize = 4;

#[derive(Clone, Copy)]
enum Input {
    Pause,
    Play,
}

/// A marker only counts. The count is saved, so a rollback takes it back.
#[derive(Default, Serialize, Deserialize)]
struct Claps(usize);

struct Peer {
    game: Headless,
    /// By frame. A frame whose input has not come is played as if it had none.
    inputs: BTreeMap<usize, Input>,
    /// The world before each frame. A real game keeps only those that input can still reach.
    history: Vec<Snapshot>,
    /// The frames in which the player heard thunder. A rollback cannot take these back.
    heard: Vec<usize>,
}

impl Peer {
    fn new() -> Result<Self, Diagnostic> {
        let mut game = Headless::new();
        game.world_mut().save_resource::<Claps>("claps");
        game.world_mut().add_action(Action::new("thunder", |call| {
            call.world.resource_or_default::<Claps>().0 += 1;
        }));
        game.add_file("storm.timeline.json", STORM);
        game.add_file("sea.scene.json", SCENE);
        game.spawn_scene("sea.scene.json")?;
        Ok(Self { game, inputs: BTreeMap::new(), history: Vec::new(), heard: Vec::new() })
    }

    /// Input for a frame that has been played winds the world back to that frame.
    fn receive(&mut self, frame: usize, input: Input) -> Result<(), Diagnostic> {
        self.inputs.insert(frame, input);
        if let Some(before) = self.history.get(frame) {
            self.game.world_mut().restore(before)?;
            self.history.truncate(frame);
        }
        Ok(())
    }

    /// Plays up to the end of frame `now`, then shows whatever is new.
    fn advance(&mut self, now: usize) -> Result<(), Diagnostic> {
        for frame in self.history.len()..=now {
            self.history.push(self.game.world_mut().snapshot()?);
            match self.inputs.get(&frame) {
                Some(Input::Pause) => _ = self.game.director("Ship")?.pause(),
                Some(Input::Play) => _ = self.game.director("Ship")?.play(),
                None => {}
            }
            self.game.run_for(seconds(0.1));
        }
        let claps = self.game.world_mut().resource_or_default::<Claps>().0;
        self.heard.resize(claps.max(self.heard.len()), now);
        Ok(())
    }
}

#[cfg_attr(test, test)]
fn main() -> Result<(), Diagnostic> {
    // The first peer pauses just before a clap, and the second plays on a second later.
    let presses = [(0, 8, Input::Pause), (1, 18, Input::Play)];
    let mut peers = [Peer::new()?, Peer::new()?];
    for now in 0..36 {
        for (own, peer) in peers.iter_mut().enumerate() {
            for (sender, frame, input) in presses {
                if now == frame + if sender == own { 0 } else { LAG } {
                    peer.receive(frame, input)?;
                }
            }
            peer.advance(now)?;
        }
    }

    let [first, second] = &peers;
    println!("thunder was heard in frames {:?} and {:?}", first.heard, second.heard);
    assert_eq!(state(first.game.world()), state(second.game.world()));
    // The second peer passed the first clap twice, once too early, and heard it once.
    assert_eq!(second.game.journal().markers().len(), 3);
    assert_eq!((&first.heard[..], &second.heard[..]), (&[22, 29][..], &[9, 29][..]));
    Ok(())
}
