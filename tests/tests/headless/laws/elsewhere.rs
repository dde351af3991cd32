//! Generated scenes for `tests/bits`, which plays them on other machines.

use base64::prelude::*;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;
use serde_json::{Map, Value, json};

use super::scenes::{media, scene};

#[test]
fn the_scenes_for_other_machines_have_every_kind_of_track() {
    let mut runner = TestRunner::new(super::config(48));
    let scenes = Value::from_iter((0..runner.config().cases).map(|_| {
        let scene = scene().new_tree(&mut runner).unwrap().current();
        json!({ "files": scene.files, "script": scene.script })
    }));
    let media =
        Map::from_iter(media().map(|it| (it.0.into(), BASE64_STANDARD.encode(it.1).into())));
    let text = json!({ "media": media, "scenes": scenes }).to_string();

    let kinds = "signal property activation animation look reach attach path audio control camera \
        screen dialogue time flow";
    kinds.split(' ').for_each(|it| assert!(text.contains(&format!(r#""type":"{it}""#)), "{it}"));
    std::fs::write(concat!(env!("CARGO_TARGET_TMPDIR"), "/generated.json"), text).unwrap();
}
