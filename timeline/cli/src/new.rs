//! `cueline new`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use clap::{Args, Subcommand};
use cueline_engine::Diagnostic;
use cueline_engine::assets::read_file;
use cueline_screenplay::Staging;
use cueline_timeline::document::tidy;
use cueline_timeline::effects::{preset_names, preset_source};
use serde_json::Value;

use crate::paths::{flattened, folder_of, identity};
use crate::report::{self, Failure, shown};

// Each `%word%` in these is a blank to fill.
const GATE_SCENE: &str = include_str!("new/gate.scene.template");
const GATE_TIMELINE: &str = include_str!("new/gate.timeline.template");
const GATE_STRINGS: &str = include_str!("new/gate.strings.template");
const PLAIN_SCENE: &str = include_str!("new/plain.scene.template");
const PLAIN_TIMELINE: &str = include_str!("new/plain.timeline.template");

/// Starts a project, a scene, a timeline or an effect that plays at once.
#[derive(Args)]
#[command(after_help = "It never overwrites a file.\n\n\
    Examples:\n  \
    cueline new project my-game\n  \
    cueline new effect blast --preset impact")]
pub struct Options {
    #[command(subcommand)]
    what: What,
}

#[derive(Subcommand)]
enum What {
    /// A folder with a scene, a timeline, an effect and a translation
    #[command(
        after_help = "Examples:\n  cueline new project my-game\n  cueline new project my-film --from film.fountain"
    )]
    Project {
        /// The folder, which is made if need be
        #[arg(value_name = "DIR")]
        folder: PathBuf,
        /// Start from a screenplay: it is copied there, and staged with stand-ins
        #[arg(long, value_name = "FILE")]
        from: Option<PathBuf>,
    },
    /// A scene, and the timeline that it plays
    #[command(after_help = "Example:\n  cueline new scene scenes/harbour")]
    Scene {
        /// Its path, with or without .scene.json
        path: PathBuf,
    },
    /// A timeline that any director can play, and a scene to try it in
    #[command(after_help = "Example:\n  cueline new timeline timelines/intro")]
    Timeline {
        /// Its path, with or without .timeline.json
        path: PathBuf,
    },
    /// A copy of a preset effect, to change
    #[command(after_help = format!(
        "The presets are {}.\n\nExample:\n  cueline new effect blast --preset impact",
        preset_names().collect::<Vec<_>>().join(", ")
    ))]
    Effect {
        /// Its path, with or without .effect.json
        path: PathBuf,
        /// The preset to copy [default: the one of that name, or else fire]
        #[arg(long, value_name = "NAME", hide_possible_values = true, value_parser = PossibleValuesParser::new(preset_names()))]
        preset: Option<String>,
    },
}

/// The files to write, and their text. The first is the one to play.
type Files = Vec<(PathBuf, String)>;

pub fn run(options: &Options) -> Result<(), Failure> {
    let files = match &options.what {
        What::Project { folder, from: Some(screenplay) } => return staged(folder, screenplay),
        What::Project { folder, .. } => project(folder),
        What::Scene { path } => scene(&Name::of(path, "scene")?),
        What::Timeline { path } => timeline(&Name::of(path, "timeline")?),
        What::Effect { path, preset } => effect(&Name::of(path, "effect")?, preset.as_deref()),
    };
    create_all(&files)?;
    let mut lines: Vec<_> = files.iter().map(|(path, _)| format!("made {}", shown(path))).collect();
    lines.push(match (&options.what, &files[..]) {
        (What::Timeline { .. }, [_]) => {
            "to play it, name it as a `director`'s `timeline`".to_owned()
        }
        _ => report::how_to_play(&files[0].0),
    });
    Ok(report::say(lines)?)
}

fn project(folder: &Path) -> Files {
    let name = flattened(folder).file_name().unwrap_or_default().to_string_lossy().into_owned();
    let (timeline, effect) = ("timelines/intro.timeline.json", "effects/brazier.effect.json");
    let strings = "strings/intro.strings.json";
    let scene =
        [("name", quoted(&name)), ("timeline", quoted(timeline)), ("effect", quoted(effect))];
    let intro = [("name", quoted("Intro")), ("strings", format!(r#""strings": "../{strings}","#))];
    vec![
        (folder.join("main.scene.json"), fill(GATE_SCENE, &scene)),
        (folder.join(timeline), fill(GATE_TIMELINE, &intro)),
        (folder.join(effect), preset_text(None)),
        (folder.join(strings), tidy(GATE_STRINGS)),
    ]
}

fn staged(folder: &Path, screenplay: &Path) -> Result<(), Failure> {
    let staging = Staging::previz(screenplay, folder);
    let copy = folder.join(screenplay.file_name().unwrap_or_default());
    let is_there = identity(&copy) == identity(screenplay);
    refuse_taken([&staging.scene].into_iter().chain((!is_there).then_some(&copy)))?;
    let mut staged = staging.run(report::print)?;
    if !is_there {
        staged.files.push((copy, read_file(screenplay)?));
    }
    staged.save()?;
    let lines = staged.files.iter().map(|(path, _)| format!("made {}", shown(path)));
    Ok(report::say(lines.chain([report::how_to_play(&staging.scene)]))?)
}

fn scene(name: &Name<'_>) -> Files {
    let blanks = [name.blanks().as_slice(), &[("effect", quoted("fire"))]].concat();
    vec![
        (name.path("scene"), fill(GATE_SCENE, &blanks)),
        (name.path("timeline"), fill(&GATE_TIMELINE.replace("  %strings%\n", ""), &blanks)),
    ]
}

fn timeline(name: &Name<'_>) -> Files {
    let stage = Some(name.path("scene")).filter(|path| !is_taken(path));
    let stage = stage.map(|path| (path, fill(PLAIN_SCENE, &name.blanks())));
    let timeline = (name.path("timeline"), fill(PLAIN_TIMELINE, &name.blanks()));
    stage.into_iter().chain([timeline]).collect()
}

fn effect(name: &Name<'_>, preset: Option<&str>) -> Files {
    vec![(name.path("effect"), preset_text(preset.or(Some(name.stem))))]
}

fn preset_text(name: Option<&str>) -> String {
    tidy(name.and_then(preset_source).or(preset_source("fire")).unwrap_or_default())
}

/// A path without its suffix.
struct Name<'a> {
    folder: &'a Path,
    stem: &'a str,
}

impl<'a> Name<'a> {
    fn of(path: &'a Path, kind: &str) -> Result<Self, Diagnostic> {
        let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let name = name.strip_suffix(".json").unwrap_or(name);
        let stem = name.strip_suffix(&format!(".{kind}")).unwrap_or(name);
        let is_folder = path.to_string_lossy().ends_with(std::path::is_separator);
        // A reference reads `\` as a slash, so it could not name such a file.
        if stem.is_empty() || is_folder || stem.contains('\\') {
            let message = format!("`{}` does not end in a name for the {kind}", path.display());
            return Err(Diagnostic::error(message).with_help("give a path such as `scenes/intro`"));
        }
        Ok(Self { folder: folder_of(path), stem })
    }

    fn path(&self, kind: &str) -> PathBuf {
        self.folder.join(format!("{}.{kind}.json", self.stem))
    }

    fn blanks(&self) -> [(&'static str, String); 2] {
        [("name", quoted(self.stem)), ("timeline", quoted(&format!("{}.timeline.json", self.stem)))]
    }
}

fn quoted(text: &str) -> String {
    Value::from(text).to_string()
}

fn fill(template: &str, blanks: &[(&str, String)]) -> String {
    let mut text = String::new();
    for piece in template.split('%') {
        let blank = blanks.iter().find(|(word, _)| *word == piece);
        text.push_str(blank.map_or(piece, |(_, filling)| filling));
    }
    tidy(&text)
}

fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

fn refuse_taken<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> Result<(), Diagnostic> {
    paths.into_iter().find(|path| is_taken(path)).map_or(Ok(()), |path| {
        let message = format!("`{}` exists already; nothing was written", path.display());
        Err(Diagnostic::error(message).with_help("choose another name"))
    })
}

/// Writes all of `files`, or none.
fn create_all(files: &Files) -> Result<(), Diagnostic> {
    refuse_taken(files.iter().map(|it| &it.0))?;
    let mut made = Vec::new();
    for (path, text) in files {
        let mut create = || -> io::Result<()> {
            fs::create_dir_all(folder_of(path))?;
            let mut file = File::create_new(path)?;
            made.push(path);
            file.write_all(text.as_bytes())
        };
        if let Err(why) = create() {
            made.iter().for_each(|path| drop(fs::remove_file(path)));
            return Err(Diagnostic::error(format!("cannot make `{}`: {why}", path.display())));
        }
    }
    Ok(())
}
