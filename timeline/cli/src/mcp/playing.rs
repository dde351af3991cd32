//! The tools that play a scene.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use cueline_engine::assets::read_file;
use cueline_engine::time::FrameRate;
use cueline_engine::{Diagnostic, Stage, Time, seconds};
use cueline_timeline::export::{Export, Progress, rehearse};
use cueline_timeline::testing::{Headless, Output, Script, Trace, state};
use serde_json::{Map, Value, json};

use crate::scene::SceneFiles;
use crate::stepping::{self, End, Grid};

/// The most seconds that are played, so that the agent is not kept waiting.
const LONGEST: f64 = 3600.0;
/// The most lines of a trace, so that the answer stays readable.
const MOST_LINES: usize = 1000;

/// A scene that is ready to play.
pub struct Run {
    files: SceneFiles,
    game: Headless,
    script: Option<Script>,
    warnings: Vec<String>,
    /// Once set, playing ends with an error after the step that is under way.
    stop: Arc<AtomicBool>,
}

impl Run {
    pub fn load(
        scene: PathBuf,
        commands: Option<Vec<Map<String, Value>>>,
        stop: Arc<AtomicBool>,
    ) -> Result<Self, Diagnostic> {
        let script = commands.map(|it| Script::parse(&json!(it).to_string())).transpose()?;
        if script.as_ref().is_some_and(Script::writes_files) {
            return Err(Diagnostic::error("a script may not `save` here"));
        }
        let mut warnings: Vec<_> =
            script.iter().flat_map(Script::warnings).map(Diagnostic::to_string).collect();
        let files = SceneFiles::of(scene, None);
        let game = files.load_with(|fault| warnings.push(fault.to_string()))?;
        Ok(Self { files, game, script, warnings, stop })
    }

    /// The journal with any dumps, the state at the end, and the warnings.
    pub fn trace(mut self, until: Option<f64>) -> Result<Value, Diagnostic> {
        let end = until.map(span).transpose()?.map_or(End::AtRestOr(seconds(LONGEST)), End::At);
        let (trace, grid) =
            (Trace::new(self.script.unwrap_or_default()), Grid::Rate(FrameRate::SIXTY));
        let (mut lines, mut left_out) = (Vec::new(), 0u64);
        let (stop, cancelled) =
            (self.stop.clone(), || Diagnostic::error("the trace was cancelled"));
        // Stepping can be ended only from an output, and a quiet scene would give none.
        self.game.app_mut().add_system(Stage::Late, move |world| {
            if stop.load(Ordering::Relaxed) {
                world.diagnostics_mut().report(cancelled());
            }
        });
        stepping::run(&mut self.game, trace, grid, end, |output| {
            if self.stop.load(Ordering::Relaxed) {
                return Err(cancelled());
            }
            match output {
                Output::Diagnostic(fault) if self.warnings.len() < MOST_LINES => {
                    self.warnings.push(fault.to_string())
                }
                _ if lines.len() == MOST_LINES => left_out += 1,
                Output::Entry(entry) => lines.push(entry.to_json().into()),
                Output::State(state) => lines.push(state),
                _ => left_out += 1,
            }
            Ok(())
        })?;
        let state = state(self.game.world());
        Ok(
            json!({ "journal": lines, "leftOut": left_out, "state": state, "warnings": self.warnings }),
        )
    }

    /// A PNG, and the warnings.
    #[cfg(feature = "window")]
    pub fn frame(mut self, at: f64, size: [u32; 2]) -> Result<(Vec<u8>, Vec<String>), Diagnostic> {
        use cueline_engine::render::Renderer;
        use cueline_engine::render::image::ImageFormat;

        let export = Export::at(span(at)?).with_size(size).with_stop_flag(self.stop);
        let export = self.script.into_iter().fold(export, Export::with_script);
        let picture =
            export.capture(self.game.app_mut(), &mut Renderer::offscreen()?, |progress| {
                if let Progress::Output(Output::Diagnostic(fault)) = progress {
                    self.warnings.push(fault.to_string());
                }
            })?;
        let mut png = std::io::Cursor::new(Vec::new());
        let encoded = picture.write_to(&mut png, ImageFormat::Png);
        encoded.map_err(|why| Diagnostic::error(format!("cannot encode the frame: {why}")))?;
        Ok((png.into_inner(), self.warnings))
    }

    /// A PNG with a frame for each shot, and the warnings.
    pub fn storyboard(
        mut self,
        from: f64,
        until: Option<f64>,
        size: [u32; 2],
    ) -> Result<(Vec<u8>, Vec<String>), Diagnostic> {
        let script = self.script.unwrap_or_else(Script::releasing_every_hold);
        let fresh = || self.files.load_with(|_| {});
        let until = match until {
            Some(until) => span(until)?,
            None => rehearse(fresh()?.app_mut(), Some(script.clone()), FrameRate::THIRTY, false)?,
        };
        let export =
            Export::until(until).starting_at(span(from)?).with_size(size).with_stop_flag(self.stop);
        let export = export.with_script(script).with_shots_of(fresh()?.app_mut())?;
        let folder = tempfile::tempdir()
            .map_err(|why| Diagnostic::error(format!("cannot make a folder to draw in: {why}")))?;
        let path = folder.path().join("board.png");
        export.write(self.game.app_mut(), &path, |progress| {
            if let Progress::Output(Output::Diagnostic(fault)) = progress {
                self.warnings.push(fault.to_string());
            }
        })?;
        Ok((read_file(&path)?, self.warnings))
    }

    #[cfg(not(feature = "window"))]
    pub fn frame(self, _: f64, _: [u32; 2]) -> Result<(Vec<u8>, Vec<String>), Diagnostic> {
        Err(crate::report::no_graphics("mcp render_frame"))
    }
}

fn span(length: f64) -> Result<Time, Diagnostic> {
    match (0.0..=LONGEST).contains(&length) {
        true => Ok(seconds(length)),
        false => Err(Diagnostic::error(format!("expected from 0 to {LONGEST} s, found {length}"))),
    }
}
