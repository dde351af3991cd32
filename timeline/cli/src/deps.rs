//! `cueline deps`.

mod tree;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use clap::Args;
use cueline_engine::Diagnostic;
use cueline_engine::assets::{Printable, Reference, read_file};
use serde_json::{Value, json};

use self::tree::Direction;
use crate::arguments::assets_folder;
use crate::graph::{Graph, Kind, Link};
use crate::paths::{files_under, folder_of, has_suffix, identity, without_dots};
use crate::report::{self, Failure, count, shown};

/// The assets that name no others.
const MEDIA: [&str; 13] = [
    ".wav", ".ogg", ".mp3", ".flac", ".png", ".jpg", ".jpeg", ".webp", ".ktx2", ".ttf", ".otf",
    ".ttc", ".bin",
];

/// Lists what uses what, and which assets are missing or unused.
#[derive(Args)]
#[command(after_help = "The exit status is 1 if a file is missing or cannot be read.\n\n\
    Examples:\n  \
    cueline deps ruin.scene.json\n  \
    cueline deps assets\n  \
    cueline deps assets --users-of assets/sounds/bell.ogg")]
pub struct Options {
    /// A file, for all that it reaches; or a folder, for missing and unused assets
    #[arg(default_value = ".")]
    path: PathBuf,
    /// List instead what uses this file, up to the scenes
    #[arg(long, value_name = "FILE")]
    users_of: Option<PathBuf>,
    /// The folder of actions.json and of asset ids [default: the scene's]
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// One answer, for people and for programs.
struct Answer {
    lines: Vec<String>,
    json: Value,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let assets = assets_folder(options.assets.as_deref())?;
    let (mut path, mut asset) = (options.path.as_path(), options.users_of.as_deref());
    // A sound or a picture uses nothing, so the question must be what uses it.
    if asset.is_none() && is_media(path) && !path.is_dir() {
        (path, asset) = (assets.unwrap_or(Path::new(".")), Some(path));
    }
    let mut graph = Graph::default();
    let mut unused = None;
    if path.is_dir() {
        unused = Some(explore_folder(&mut graph, path, assets));
    } else {
        read_file(path)?;
        let refusal = graph.explore_file(path, assets);
        let has_read = graph.links().iter().any(|link| link.reference.is_some());
        refusal.filter(|_| !has_read).map_or(Ok(()), Err)?;
    }
    let mut answer = match (asset, unused) {
        (Some(asset), _) => users(&graph, &without_dots(asset))?,
        (None, Some(unused)) => survey(&graph, &unused),
        (None, None) => uses(&graph, &without_dots(path)),
    };
    graph.faults.iter().for_each(report::print);
    answer.json["unreadable"] = graph.faults.iter().map(fault_json).collect();
    report::say(if options.json { vec![format!("{:#}", answer.json)] } else { answer.lines })?;
    let has_missing = asset.is_none() && graph.missing().next().is_some();
    if has_missing || !graph.faults.is_empty() { Err(Failure::Faults) } else { Ok(()) }
}

fn is_media(path: &Path) -> bool {
    MEDIA.iter().any(|suffix| has_suffix(path, suffix))
}

/// Reads every asset under `folder`, and gives those that no scene there reaches.
fn explore_folder(graph: &mut Graph, folder: &Path, assets: Option<&Path>) -> Vec<PathBuf> {
    let mut files = files_under(folder, &mut graph.faults);
    files.retain(|path| is_media(path) || Kind::by_suffix(path).is_some());
    let (scenes, mut others): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|path| Kind::by_suffix(path).is_some_and(Kind::is_scene));
    let project_of = |path: &Path| {
        let around = scenes.iter().map(|it| folder_of(it)).filter(|it| path.starts_with(it));
        assets.or(around.max_by_key(|it| it.iter().count())).unwrap_or(folder).to_owned()
    };
    let explore = |graph: &mut Graph, files: &[PathBuf]| {
        let mut projects = BTreeMap::<_, Vec<_>>::new();
        for path in files {
            let root = Kind::by_suffix(path).map(|kind| (path.clone(), kind));
            projects.entry(project_of(path)).or_default().extend(root);
        }
        projects.iter().for_each(|(project, roots)| drop(graph.explore(roots, project)));
    };
    explore(graph, &scenes);
    let reached = graph.reached_from(&scenes.iter().map(PathBuf::as_path).collect::<Vec<_>>());
    others.retain(|path| !reached.contains_key(&identity(path)));
    explore(graph, &others);
    others
}

fn uses(graph: &Graph, root: &Path) -> Answer {
    let branches = Direction::Uses.walk(graph, root);
    let reached = graph.reached_from(&[root]);
    let files: BTreeSet<_> =
        reached.values().filter(|it| !it.is_missing).map(|it| it.path.to_string_lossy()).collect();
    let mut lines = Direction::Uses.draw(root, &branches);
    lines.extend(graph.missing().map(missing_line));
    lines.push(format!(
        "{} used, {} missing",
        count(files.len(), "file"),
        reached.len() - files.len()
    ));
    let json = json!({
        "file": root.to_string_lossy(),
        "uses": files,
        "references": branches.iter().map(|it| link_json(it.link)).collect::<Value>(),
        "missing": graph.missing().map(link_json).collect::<Value>(),
    });
    Answer { lines, json }
}

fn users(graph: &Graph, asset: &Path) -> Result<Answer, Diagnostic> {
    let branches = Direction::Users.walk(graph, asset);
    // A file that is gone may still be named, which is worth knowing; otherwise this is a slip.
    if branches.is_empty() && !asset.is_file() {
        read_file(asset)?;
    }
    let files: BTreeSet<_> = branches.iter().map(|it| it.link.source().to_string_lossy()).collect();
    let mut lines = Direction::Users.draw(asset, &branches);
    lines.push(format!("used by {}", count(files.len(), "file")));
    let json = json!({
        "file": asset.to_string_lossy(),
        "users": files,
        "references": branches.iter().map(|it| link_json(it.link)).collect::<Value>(),
    });
    Ok(Answer { lines, json })
}

fn survey(graph: &Graph, unused: &[PathBuf]) -> Answer {
    let mut lines: Vec<_> = graph.missing().map(missing_line).collect();
    let missing: BTreeSet<_> = graph.missing().map(|link| identity(&link.path)).collect();
    lines.extend(unused.iter().map(|path| format!("unused  {}", shown(path))));
    lines.push(format!("{} missing, {} unused", missing.len(), unused.len()));
    if !graph.faults.is_empty() && !unused.is_empty() {
        lines.push("note: a file that cannot be read may use some of these".to_owned());
    }
    let json = json!({
        "missing": graph.missing().map(link_json).collect::<Value>(),
        "unused": unused.iter().map(|path| path.to_string_lossy()).collect::<Value>(),
    });
    Answer { lines, json }
}

fn missing_line(link: &Link) -> String {
    let written = link.reference.as_ref().map_or("", Reference::written);
    format!("missing {} `{}` at {}", Printable(&link.noun), Printable(written), link.place)
}

fn link_json(link: &Link) -> Value {
    let (line, column) = link.place.line_and_column().unzip();
    json!({
        "file": link.source().to_string_lossy(), "line": line, "column": column,
        "written": link.reference.as_ref().map(Reference::written),
        "kind": link.noun, "path": link.path.to_string_lossy(),
    })
}

fn fault_json(fault: &Diagnostic) -> Value {
    let (line, column) = fault.place().and_then(|place| place.line_and_column()).unzip();
    let file = fault.place().map(|place| place.path().to_string_lossy());
    json!({ "file": file, "line": line, "column": column, "message": fault.message() })
}
