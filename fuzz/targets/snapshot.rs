//! A project and a `snapshot` of it, either of which may have changed: restored, then played.
#![no_main]

use cueline_fuzz::{Project, play, target};
use serde_json::{Value, json};

target!(run);

fn run(head: &[u8], moves: &[u8]) -> Option<()> {
    let project = Project::parse(head)?;
    let (mut game, state) = (project.load(&["files"])?, &project.0["snapshot"]);
    let stored = json!({ "checksum": format!("{:016x}", checksum(state)), "snapshot": state });
    let snapshot = serde_json::from_value(stored);
    assert!(snapshot.is_ok() || !state.is_object(), "the checksum here is out of date");
    game.world_mut().restore(&snapshot.ok()?).ok()?;
    play(&mut game, moves);
    Some(())
}

/// The checksum of a stored snapshot, without which a changed one would get no further.
fn checksum(json: &Value) -> u64 {
    let mix = |hash: u64, bytes: &[u8]| {
        bytes.iter().fold(hash, |hash, &it| (hash ^ u64::from(it)).wrapping_mul(0x100_0000_01b3))
    };
    let start = |tag: u8| mix(0xcbf2_9ce4_8422_2325, &[tag]);
    match json {
        Value::Null => start(b'n'),
        Value::Bool(flag) => start((*flag).into()),
        Value::Number(number) => {
            let exact = number.as_i128().filter(|it| it.unsigned_abs() > 1 << 53).unwrap_or(0);
            let rounded = number.as_f64().unwrap_or_default() + 0.0;
            mix(mix(start(b'0'), &rounded.to_le_bytes()), &exact.to_le_bytes())
        }
        Value::String(text) => mix(start(b'"'), text.as_bytes()),
        Value::Array(list) => {
            list.iter().fold(start(b'['), |all, value| mix(all, &checksum(value).to_le_bytes()))
        }
        Value::Object(fields) => {
            let each = fields.iter().map(|(key, value)| mix(checksum(value), key.as_bytes()));
            each.fold(start(b'{'), u64::wrapping_add)
        }
    }
}
