//! From a version 1 snapshot to version 2. A part reads its own old form.

use serde_json::{Value, json};

/// Version 1 lists no scenes, and knows a socket's joint by number.
pub(super) fn upgrade(state: &mut Value) {
    let mut scenes = Vec::new();
    for entity in state["entities"].as_array_mut().into_iter().flatten() {
        let (scene, name) = (entity["origin"]["scene"].clone(), entity["node"]["name"].clone());
        if !scene.is_null() && !scenes.contains(&scene) {
            scenes.push(scene);
        }
        if let Some(socket) = entity.pointer_mut("/components/@socket") {
            *socket = json!({ "name": name });
        }
    }
    // A variable that a saved timeline names is not new, so if it has no value the game unset it.
    let timelines = state.pointer("/parts/@sequencer/timelines").and_then(Value::as_array);
    let texts = timelines.into_iter().flatten().filter_map(|it| it["text"].as_str());
    let mut unset: Vec<_> = texts.flat_map(|text| text.split('"')).collect();
    unset.sort_unstable();
    unset.dedup();
    let scene = |file| json!({ "file": file, "digest": "", "removed": null, "unset": unset });
    state["scenes"] = scenes.into_iter().map(scene).collect();
}
