//! The tools. A fault is a tool's result, so that the agent can read it and try again.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cueline_engine::animation::Model;
use cueline_engine::{Diagnostic, World};
use cueline_timeline::document::{Document, ItemAt, Timing};
use cueline_timeline::schema::{FileKind, track_styles};
use rmcp::handler::server::tool::{Extension, ToolCallContext};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, tool, tool_handler, tool_router};
use serde_json::{Value, json};

use super::directing;
use super::params::{self, time};
use super::playing::Run;
use super::project::Project;
use crate::arguments::parse_size;

const INSTRUCTIONS: &str = "Edits Cueline cutscenes. A *.scene.json has entities; one with a \
    `director` plays a *.timeline.json, whose tracks name that entity's children as `target`. \
    Times are in seconds. Each edit is saved at once, keeps the file's comments and layout, and can \
    be undone. Call `schema` for a file's fields, and `check` after editing.";

/// Set when the call is cancelled.
type Stop = Arc<AtomicBool>;

#[derive(Clone)]
pub struct Server(Arc<Mutex<Project>>);

impl Server {
    pub fn new(project: Project) -> Self {
        Self(Arc::new(Mutex::new(project)))
    }

    fn answer(
        &self,
        work: impl FnOnce(&mut Project) -> Result<Value, Diagnostic>,
    ) -> CallToolResult {
        let mut project = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let outcome = work(&mut project);
        let text = |text: String| vec![ContentBlock::text(project.shorten(&text))];
        match outcome {
            Ok(Value::String(plain)) => CallToolResult::success(vec![ContentBlock::text(plain)]),
            Ok(value) => CallToolResult::success(text(value.to_string())),
            Err(fault) => CallToolResult::error(text(fault.to_string())),
        }
    }

    /// Answers with a PNG and its warnings.
    fn show(
        &self,
        draw: impl FnOnce(&mut Project) -> Result<(Vec<u8>, Vec<String>), Diagnostic>,
    ) -> CallToolResult {
        let mut picture = None;
        let mut result = self.answer(|project| {
            let (png, warnings) = draw(project)?;
            picture = Some(ContentBlock::image(STANDARD.encode(png), "image/png"));
            Ok(json!({ "warnings": warnings }))
        });
        result.content.splice(..0, picture);
        result
    }

    fn edit(
        &self,
        path: &str,
        edits: impl FnOnce(&mut Document) -> Result<Value, Diagnostic>,
    ) -> CallToolResult {
        self.answer(|project| project.edit(path, edits))
    }
}

/// Where an item is now, and what it says.
fn describe(document: &Document, at: ItemAt) -> Result<Value, Diagnostic> {
    let (pointer, value) = (document.item_pointer(at)?, document.item(at)?);
    Ok(json!({ "track": at.track, "item": at.index, "pointer": pointer, "value": value }))
}

fn empty_file(path: &str) -> Value {
    match FileKind::of(path) {
        Some(FileKind::Timeline) => json!({ "duration": 5, "tracks": [] }),
        Some(FileKind::Scene) => json!({ "entities": [] }),
        Some(FileKind::Prefab) => json!({ "root": { "name": "Root" } }),
        Some(FileKind::Effect) => json!({ "layers": [] }),
        _ => json!({}),
    }
}

#[tool_router]
impl Server {
    /// Lists the project's files.
    #[tool(annotations(read_only_hint = true))]
    fn list_files(&self) -> CallToolResult {
        self.answer(|project| Ok(project.files().into()))
    }

    /// Gives the JSON Schema for a file's kind, which its name tells. The file need not exist.
    #[tool(annotations(read_only_hint = true))]
    fn schema(&self, Parameters(it): Parameters<params::File>) -> CallToolResult {
        let unknown = || Diagnostic::error(format!("`{}` is no kind of Cueline file", it.path));
        self.answer(|project| {
            let kind = FileKind::of(&it.path).ok_or_else(unknown)?;
            Ok(project.game()?.map_or_else(|| kind.schema(), |game| kind.schema_for(game.world())))
        })
    }

    /// Creates a timeline, scene, prefab or effect. It never overwrites.
    #[tool]
    fn create(&self, Parameters(it): Parameters<params::Create>) -> CallToolResult {
        let content = it.content.map_or_else(|| empty_file(&it.path), Value::Object);
        self.answer(|project| project.create(&it.path, &content).map(|()| "created".into()))
    }

    /// Reads a JSON file as it is on disk now, or one value in it.
    #[tool(annotations(read_only_hint = true))]
    fn read(&self, Parameters(it): Parameters<params::Read>) -> CallToolResult {
        self.answer(|project| {
            let document = project.read(&it.path)?;
            let Some(pointer) = it.pointer else { return Ok(document.text().into()) };
            let missing = || Diagnostic::error(format!("`{}` has no `{pointer}`", it.path));
            Ok(document.get(&pointer).ok_or_else(missing)?.to_string().into())
        })
    }

    /// Sets any field or element of a JSON file, or adds to a list.
    #[tool]
    fn set(&self, Parameters(it): Parameters<params::Set>) -> CallToolResult {
        self.edit(&it.path, |document| match it.pointer.strip_suffix("/-") {
            Some(list) => {
                Ok(json!({ "pointer": format!("{list}/{}", document.push(list, it.value)?) }))
            }
            None => document.put(&it.pointer, it.value).map(|()| json!({ "pointer": it.pointer })),
        })
    }

    /// Adds a track after the others. `schema` has each `type`. It may come with its items.
    #[tool]
    fn add_track(&self, Parameters(it): Parameters<params::AddTrack>) -> CallToolResult {
        let mut track = it.track;
        self.answer(|project| {
            let styles = project.game()?.map(|game| track_styles(game.world())).unwrap_or_default();
            let style = styles
                .into_iter()
                .find(|style| track.get("type").is_some_and(|it| *it == style.kind));
            if let Some(list) = style.and_then(|style| style.list) {
                track.entry(list).or_insert(json!([]));
            }
            project.edit(&it.path, |document| {
                let track = document.add_track(track.into())?;
                Ok(json!({ "track": track, "pointer": document.track_pointer(track) }))
            })
        })
    }

    /// Adds a clip, key, marker, cue, shot, span or line to a track, in order of time. Later items'
    /// indices go up by one.
    #[tool]
    fn add_item(&self, Parameters(it): Parameters<params::AddItem>) -> CallToolResult {
        self.edit(&it.path, |document| {
            let at = document.add_item(it.track, it.item.into())?;
            describe(document, at)
        })
    }

    /// Moves an item to another time. It keeps its length and its index.
    #[tool]
    fn move_item(&self, Parameters(it): Parameters<params::Move>) -> CallToolResult {
        self.edit(&it.path, |document| {
            let (at, to) = (ItemAt { track: it.track, index: it.item }, time(it.to)?);
            let from = Timing::of(document.item(at)?).map_or(to, |timing| timing.start);
            document.move_items(&[at], to - from)?;
            describe(document, at)
        })
    }

    /// Gives a clip, cue, shot, span or line a new start or end. What it plays stays in its place.
    #[tool]
    fn trim_item(&self, Parameters(it): Parameters<params::Trim>) -> CallToolResult {
        self.edit(&it.path, |document| {
            let at = ItemAt { track: it.track, index: it.item };
            document.trim_item(
                at,
                it.start.map(time).transpose()?,
                it.end.map(time).transpose()?,
            )?;
            describe(document, at)
        })
    }

    /// Removes a track, an item or any field.
    #[tool]
    fn remove(&self, Parameters(it): Parameters<params::Remove>) -> CallToolResult {
        self.edit(&it.path, |document| document.remove(&it.pointer).map(|()| "removed".into()))
    }

    /// Inserts time on every track of a timeline, and in the timelines that it is playing there.
    #[tool]
    fn insert_time(&self, Parameters(it): Parameters<params::Ripple>) -> CallToolResult {
        self.answer(|project| directing::ripple(project, &it, 1.0))
    }

    /// Removes time in the same way, with all that lies wholly within it.
    #[tool]
    fn remove_time(&self, Parameters(it): Parameters<params::Ripple>) -> CallToolResult {
        self.answer(|project| directing::ripple(project, &it, -1.0))
    }

    /// Writes a director's timeline from a screenplay: lines, acting and shots. Run again, it keeps
    /// edits of that timeline. To take it back, undo every file that it lists.
    #[tool]
    fn stage(&self, Parameters(it): Parameters<params::Stage>) -> CallToolResult {
        self.answer(|project| directing::stage(project, it))
    }

    /// Gives a model's roles, height, joints, clips and morph targets.
    #[tool(annotations(read_only_hint = true))]
    fn rig(&self, Parameters(it): Parameters<params::File>) -> CallToolResult {
        self.answer(|project| {
            let mut world = World::new();
            let model = world.load::<Model>(project.resolve(&it.path)?)?;
            Ok(crate::rig::as_json(&world.assets().get(&model).unwrap_or_default()))
        })
    }

    /// Takes back the last edit of a file, or its creation.
    #[tool]
    fn undo(&self, Parameters(it): Parameters<params::File>) -> CallToolResult {
        self.answer(|project| project.undo(&it.path).map(|()| "undone".into()))
    }

    /// Makes again the last edit of a file that was undone.
    #[tool]
    fn redo(&self, Parameters(it): Parameters<params::File>) -> CallToolResult {
        self.answer(|project| project.redo(&it.path).map(|()| "redone".into()))
    }

    /// Finds faults without playing: each with its file, line, pointer and likely mend.
    #[tool(annotations(read_only_hint = true))]
    fn check(
        &self,
        Parameters(it): Parameters<params::Check>,
        Extension(stop): Extension<Stop>,
    ) -> CallToolResult {
        self.answer(|project| {
            let path = project.resolve(it.path.as_deref().unwrap_or_default())?;
            Ok(crate::check::lint(None).with_stop_flag(stop).check([path]).to_json())
        })
    }

    /// Plays a scene with no window, and gives its journal and its state at the end.
    #[tool(annotations(read_only_hint = true))]
    fn trace(
        &self,
        Parameters(it): Parameters<params::Trace>,
        Extension(stop): Extension<Stop>,
    ) -> CallToolResult {
        self.answer(|project| {
            Run::load(project.resolve(&it.path)?, it.script, stop)?.trace(it.until)
        })
    }

    /// Plays a scene up to an instant, and gives the picture that the player would see.
    #[tool(annotations(read_only_hint = true))]
    fn render_frame(
        &self,
        Parameters(it): Parameters<params::Frame>,
        Extension(stop): Extension<Stop>,
    ) -> CallToolResult {
        self.show(|project| {
            let size = parse_size(it.size.as_deref().unwrap_or("640x360"));
            Run::load(project.resolve(&it.path)?, it.script, stop)?
                .frame(it.at, size.map_err(Diagnostic::error)?)
        })
    }

    /// Plays a scene, and gives one picture with a frame for each shot, its time, size and line.
    #[tool(annotations(read_only_hint = true))]
    fn storyboard(
        &self,
        Parameters(it): Parameters<params::Storyboard>,
        Extension(stop): Extension<Stop>,
    ) -> CallToolResult {
        self.show(|project| {
            let size = parse_size(it.size.as_deref().unwrap_or("320x180"));
            Run::load(project.resolve(&it.path)?, it.script, stop)?.storyboard(
                it.from.unwrap_or(0.0),
                it.until,
                size.map_err(Diagnostic::error)?,
            )
        })
    }
}

#[tool_handler]
impl ServerHandler for Server {
    /// Runs the tool on another thread, so that pings and cancellations are heard meanwhile.
    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        mut context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let (server, token, stop) = (self.clone(), context.ct.clone(), Stop::default());
        context.extensions.insert(stop.clone());
        let cancelled = || ErrorData::internal_error("the call was cancelled", None);
        let work = tokio::task::spawn_blocking(move || {
            if context.ct.is_cancelled() {
                return Err(cancelled());
            }
            let call = ToolCallContext::new(&server, request, context);
            tokio::runtime::Handle::current().block_on(Self::tool_router().call(call))
        });
        let Some(outcome) = token.run_until_cancelled(work).await else {
            stop.store(true, Ordering::Relaxed);
            return Err(cancelled());
        };
        outcome.map_err(|why| ErrorData::internal_error(why.to_string(), None))?
    }

    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("cueline", env!("CARGO_PKG_VERSION")))
            .with_instructions(INSTRUCTIONS)
    }
}
