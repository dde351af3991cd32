//! Pieces of timeline that many tests are made from.

use cueline_timeline::testing::Headless;

use crate::scene;

/// A property track that moves its target along x at ten metres a second, for ten seconds.
pub const SLIDE: &str = r#"{ "type": "property", "property": "transform.position.x",
    "keys": [{ "t": 0, "value": 0 }, { "t": 10, "value": 100 }] }"#;

/// A timeline with these tracks.
pub fn timeline(duration: f64, tracks: &[&str]) -> String {
    format!(r#"{{ "duration": {duration}, "tracks": [{}] }}"#, tracks.join(", "))
}

/// A signal track with these markers.
pub fn signal(markers: &str) -> String {
    format!(r#"{{ "type": "signal", "markers": [{markers}] }}"#)
}

/// A flow track with these items.
pub fn flow(items: &str) -> String {
    format!(r#"{{ "type": "flow", "items": [{items}] }}"#)
}

/// A control track, named `boxes`, whose one clip spawns `Box`, with these further fields.
pub fn spawning(fields: &str) -> String {
    format!(
        r#"{{ "type": "control", "name": "boxes", "clips": [{{ "prefab": "box.prefab.json", {fields} }}] }}"#
    )
}

/// A control track whose one clip plays `kid.timeline.json` on `Kid`, with these further fields.
pub fn nesting(fields: &str) -> String {
    format!(
        r#"{{ "type": "control", "target": "Kid", "clips": [
            {{ "subdirector": true, "timeline": "kid.timeline.json", {fields} }}] }}"#
    )
}

/// The prefab that [`spawning`] refers to.
pub const BOX: (&str, &str) = ("box.prefab.json", r#"{ "root": { "name": "Box" } }"#);

/// A world in which `Stage` plays `main`, with these further `settings` on its director. It has one
/// child, `Kid`, and `kid` is the text of `kid.timeline.json`.
#[track_caller]
pub fn play(settings: &str, main: &str, kid: &str) -> Headless {
    let entities = format!(
        r#"[{{ "name": "Stage", "children": [{{ "name": "Kid" }}],
            "director": {{ "timeline": "main.timeline.json", {settings} }} }}]"#
    );
    scene(&entities, &[("main.timeline.json", main), ("kid.timeline.json", kid), BOX])
}

/// The journal's [lines](cueline_timeline::testing::JournalView::lines) from `since` seconds on, as
/// one text, with `Stage` left unsaid: `0 start, 1 Kid start, 2 marker bell`.
pub fn story(game: &Headless, since: f64) -> String {
    let lines = game.journal().since(cueline_engine::seconds(since)).lines();
    lines.join(", ").replace(" Stage ", " ").replace(" Stage/", " ")
}
