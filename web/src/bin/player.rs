//! Plays a user's scene for the page of `cueline render --web`, which has the controls.

use std::path::Path;

use cueline_engine::snapshot::Snapshot;
use cueline_engine::window::{Controls, Window};
use cueline_engine::{App, Diagnostic, Entity, World, seconds};
use cueline_timeline::effects::add_preview_scene;
use cueline_timeline::schema::FileKind;
use cueline_timeline::{Sequencing, SubtitleStyle, Subtitles, manifest};
use js_sys::{Function, Uint8Array};
use serde::Deserialize;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

fn main() {
    console_error_panic_hook::set_once();
}

#[derive(Deserialize)]
#[serde(tag = "op", rename_all = "camelCase")]
enum Command {
    Pause,
    Play {
        director: Option<String>,
    },
    Scrub {
        director: String,
        time: f64,
    },
    Release {
        director: String,
        option: Option<usize>,
    },
    Language {
        name: String,
    },
    /// The whole scene from its start, with no choice made.
    Restart,
}

/// Plays `scene` out of the fetched files. Each frame `exchange` is given the [`status`] as JSON,
/// and answers with a JSON list of [`Command`]s.
#[wasm_bindgen]
pub async fn play(
    scene: String,
    paths: Vec<String>,
    contents: Vec<Uint8Array>,
    exchange: Function,
) -> Result<(), JsError> {
    let mut app = App::new();
    cueline_timeline::install(&mut app);
    let world = app.world_mut();
    paths
        .iter()
        .zip(contents)
        .for_each(|(path, it)| world.assets_mut().add_file(path, it.to_vec()));
    load(world, Path::new(&scene))?;
    let start = world.snapshot()?;

    let running = Window::new(&scene).await?.run(app, move |world, controls| {
        let answer = exchange.call1(&JsValue::NULL, &status(world, controls).to_string().into());
        let answer = answer.ok().and_then(|it| serde_json::from_str(&it.as_string()?).ok());
        for command in answer.unwrap_or(Vec::new()) {
            if let Err(fault) = obey(world, controls, command, &start) {
                world.diagnostics_mut().report(fault);
            }
        }
    });
    Ok(running.await?)
}

fn load(world: &mut World, scene: &Path) -> Result<(), Diagnostic> {
    // The page shows these itself, since the browser has fonts for every script.
    let style = world.resource_or_default::<SubtitleStyle>();
    (style.draws_lines, style.draws_options) = (false, false);
    manifest::read(world, scene.with_file_name(""))?;
    let scene = match FileKind::of(scene) {
        Some(FileKind::Effect) => add_preview_scene(world, scene)?,
        _ => scene.into(),
    };
    world.spawn_scene(scene).map(drop)
}

fn status(world: &mut World, controls: &Controls) -> Value {
    let director = |entity: Entity| {
        let it = world.director_status(entity)?;
        let options = Value::from_iter(it.options.iter().map(|option| option.text.as_str()));
        Some(json!({
            "id": entity.to_bits().to_string(), "path": world.path(entity), "isDriven": it.is_driven,
            "time": it.time.as_seconds(), "duration": it.timeline.duration().as_seconds(),
            "state": it.state.name(), "waits": it.hold.is_some() && !it.is_waiting_for_voice,
            "options": options,
        }))
    };
    let directors = Value::from_iter(world.entities().filter_map(director));
    let lines = world.subtitles().into_iter().map(|it| json!([it.speaker, it.text]));
    let warnings = world.diagnostics_mut().take().into_iter().map(|it| it.to_string());
    json!({
        "isPaused": controls.is_paused(), "directors": directors, "lines": Value::from_iter(lines),
        "language": world.language(), "languages": world.languages(),
        "warnings": Value::from_iter(warnings),
    })
}

fn obey(
    world: &mut World,
    controls: &mut Controls,
    command: Command,
    start: &Snapshot,
) -> Result<(), Diagnostic> {
    let entity = |id: &str| id.parse().ok().and_then(Entity::from_bits).unwrap_or(Entity::DANGLING);
    match command {
        Command::Pause => controls.set_paused(true),
        Command::Play { director } => {
            controls.set_paused(false);
            if let Some(mut director) = director.and_then(|it| world.director(entity(&it))) {
                director.play();
            }
        }
        Command::Scrub { director, time } => {
            controls.set_paused(true);
            if let Some(mut director) = world.director(entity(&director)) {
                director.scrub(seconds(time));
            }
        }
        Command::Release { director, option } => {
            controls.set_paused(false);
            if let Some(mut director) = world.director(entity(&director)) {
                let chosen = || Some(director.status()?.options.get(option?)?.value.clone());
                let value = chosen();
                director.release(None, value);
            }
        }
        Command::Language { name } => world.set_language(&name),
        Command::Restart => {
            let language = world.language().unwrap_or_default().to_owned();
            world.restore(start)?;
            world.set_language(&language);
            controls.set_paused(false);
        }
    }
    Ok(())
}
