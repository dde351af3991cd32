//! What each optional pass of the renderer adds to a frame of a close-up.

use cueline_benches::report;
use cueline_benches::timing::{best_of, timed};
use cueline_engine::render::Renderer;
use cueline_timeline::testing::Headless;
use cueline_timeline::{Diagnostic, seconds};
use serde_json::{Value, json};

const SIZE: [u32; 2] = [1280, 720];
const FRAMES: usize = 6;
const ROUNDS: u32 = 20;

/// The close-up with no optional pass, but for `changes`: an object's pointer, a field and its value.
fn close_up(changes: &[(&str, &str, Value)]) -> Result<Headless, Diagnostic> {
    let camera = json!({ "frame": "A", "toward": "B", "size": "close" });
    let shots = json!([{ "start": 0, "end": 2, "camera": camera }]);
    let mut files = json!({
        "timeline": { "duration": 2, "tracks": [{ "type": "camera", "shots": shots }] },
        "scene": { "entities": [
            { "name": "Sun", "environment": {},
              "light": { "type": "sun", "direction": [1, -1, -1], "shadows": false } },
            { "name": "Spot", "transform": { "position": [1, 3, 2] },
              "light": { "type": "spot", "direction": [-1, -2, -2], "shadows": false } },
            { "name": "Ground", "shape": { "type": "plane", "size": 100 } },
            { "name": "Stage", "director": { "timeline": "shot.timeline.json" }, "children": [
                { "name": "A", "model": "keeper.glb" },
                { "name": "B", "model": "keeper.glb", "transform": { "position": [0, 0, 3] } },
            ] },
        ] },
    });
    for (object, field, value) in changes {
        files.pointer_mut(object).expect("the pointer names an object")[*field] = value.clone();
    }
    let mut game = Headless::new();
    game.add_file("keeper.glb", include_bytes!("../../assets/models/keeper.glb"));
    game.add_file("shot.timeline.json", files["timeline"].to_string());
    game.add_file("main.scene.json", files["scene"].to_string());
    game.spawn_scene("main.scene.json")?;
    game.run_for(seconds(1.0));
    Ok(game)
}

fn main() -> Result<(), Diagnostic> {
    let rig = "/timeline/tracks/0/shots/0/camera";
    let frames: [_; FRAMES] = [
        ("none", close_up(&[])?),
        ("sun shadows", close_up(&[("/scene/entities/0/light", "shadows", json!(true))])?),
        ("spot shadows", close_up(&[("/scene/entities/1/light", "shadows", json!(true))])?),
        ("occlusion", close_up(&[("/scene/entities/0/environment", "occlusion", json!(1))])?),
        ("key and rim", close_up(&[(rig, "keyLight", json!(1)), (rig, "rimLight", json!(1))])?),
        ("depth of field", close_up(&[(rig, "fStop", json!(1.4))])?),
    ];
    let mut renderers = Vec::new();
    for _ in &frames {
        renderers.push(Renderer::offscreen()?);
    }
    let best: [f64; FRAMES] = best_of(ROUNDS, |side| {
        let (time, picture) = timed(|| renderers[side].capture(frames[side].1.world(), SIZE));
        picture.map(|_| time)
    })?;
    for (((name, _), renderer), time) in frames.iter().zip(&renderers).zip(best) {
        let (ratio, draws) = (time / best[0], renderer.stats().draw_calls);
        println!("{name:<18} {:>9} {ratio:>5.2}x {draws:>3} draw calls", report::time(time));
    }
    Ok(())
}
