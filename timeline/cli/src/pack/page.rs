//! `cueline render --web`: a pack, with a page that plays it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cueline_engine::Diagnostic;
use cueline_engine::assets::{Place, destination};
use cueline_timeline::schema::FileKind;
use serde_json::{Map, json};

use super::folder::Folder;
use super::plan::{Content, Plan};
use crate::graph::Graph;
use crate::interrupt::Interrupt;
use crate::paths::{with_slashes, without_dots};
use crate::report::{self, Failure, shown};
use crate::scene::SceneFiles;

/// What `scripts/web player` builds.
const PLAYER: [&str; 6] =
    ["index.html", "page.css", "page.js", "review.js", "player.js", "player_bg.wasm"];
const BUILT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/site/player");

pub fn write(files: &SceneFiles, player: Option<&Path>, out: &Path) -> Result<(), Failure> {
    let (scene, assets) = (without_dots(&files.scene), files.assets.as_deref());
    if !matches!(FileKind::of(&scene), Some(FileKind::Scene | FileKind::Effect)) {
        let fault =
            Diagnostic::error("a page plays only a scene or an effect").at(Place::file(&scene));
        return Err(fault
            .with_help("`cueline import` makes a scene of another system's file")
            .into());
    }
    files.load()?;
    let mut page = player_files(player.unwrap_or(Path::new(BUILT)))?;
    let mut graph = Graph::default();
    graph.explore_file(&scene, assets).map_or(Ok(()), Err)?;
    let pack = Plan::new(&graph, &scene, assets)?;

    let mut sizes = Map::new();
    for (name, content) in pack.files {
        sizes.insert(with_slashes(&name), content.bytes()?.len().into());
        page.insert(Path::new("files").join(name), content);
    }
    let list = json!({
        "scene": with_slashes(&pack.scene), "language": files.lang, "files": sizes,
        "playerBytes": page[Path::new("player_bg.wasm")].bytes()?.len(),
    });
    page.insert("review.json".into(), Content::Text(format!("{list:#}\n")));

    let plan =
        Plan { scene: Path::new("files").join(pack.scene), files: page, inputs: pack.inputs };
    let (out, interrupt) = (destination(out), Interrupt::catch()?);
    let outcome = Folder::open(&out)?.update(&plan, &interrupt);
    interrupt.obey()?;
    outcome?;
    Ok(report::say([
        format!("wrote a page to {}", shown(&out)),
        "put that folder on any HTTPS host, or in it run: python3 -m http.server --bind 127.0.0.1"
            .into(),
    ])?)
}

fn player_files(folder: &Path) -> Result<BTreeMap<PathBuf, Content>, Diagnostic> {
    let copy = |name: &str| match folder.join(name) {
        path if path.is_file() => Ok((name.into(), Content::Copy(path))),
        path => Err(Diagnostic::error(format!(
            "the web player is not built: there is no `{}`",
            shown(&path)
        ))
        .with_help(
            "run `scripts/web player` in a checkout of Cueline. If this command was not built \
                 from that checkout, add `--player CHECKOUT/target/site/player`",
        )),
    };
    PLAYER.into_iter().map(copy).collect()
}
