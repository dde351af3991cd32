//! `cueline rename`.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::PathBuf;

use clap::Args;
use cueline_engine::Diagnostic;
use cueline_engine::assets::{Place, read_file, write_files};
use cueline_timeline::document::Document;
use cueline_timeline::lint::{Rename, Retext, entity_pointer, project_of};

use crate::arguments::assets_folder;
use crate::report::{self, Failure, count, shown};

/// Renames a file, an entity or a label, and all that refers to it.
#[derive(Args)]
#[command(
    after_help = "Nothing is changed if a timeline is also played where the old name is needed.\n\n\
    Examples:\n  \
    cueline rename intro.timeline.json act1/opening.timeline.json\n  \
    cueline rename main.scene.json --entity Gate/Guard Warden\n  \
    cueline rename intro.timeline.json --label yes agree"
)]
pub struct Options {
    /// The file to rename, or the scene or timeline that has the entity or the label
    file: PathBuf,
    /// The new path of the file, or the new name
    new: String,
    /// Rename the entity at this path of the scene
    #[arg(long, value_name = "PATH")]
    entity: Option<String>,
    /// Rename this label of the timeline
    #[arg(long, value_name = "NAME", conflicts_with = "entity")]
    label: Option<String>,
    /// The folder of all that may refer to it [default: the nearest that has a scene]
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
}

pub fn run(Options { file, new, entity, label, assets }: &Options) -> Result<(), Failure> {
    read_file(file)?;
    let project = assets_folder(assets.as_deref())?.map_or_else(|| project_of(file), Into::into);
    let rename = match (entity, label) {
        (Some(from), _) => Rename::of_entity(file, from, new)?,
        (_, Some(from)) => {
            Rename::Label { timeline: file.clone(), from: from.clone(), to: new.clone() }
        }
        _ => Rename::File { from: file.clone(), to: new.into() },
    };
    let mut texts = crate::check::lint(None).renames(&project, &rename)?;
    let said = format!(
        "renamed it, and changed {}",
        count(texts.len() - usize::from(label.is_some()), "reference")
    );
    if let Some(from) = entity {
        let pointer = entity_pointer(&Document::open(file)?, from).unwrap_or_default() + "/name";
        texts.push(Retext { file: file.clone(), pointer, text: new.clone() });
    }

    let mut edited = edited(texts)?;
    let moved = matches!(rename, Rename::File { .. }).then(|| (real(file), PathBuf::from(new)));
    let lines = Vec::from_iter(edited.keys().map(|it| format!("  {}", shown(it))));
    if let Some((from, to)) = &moved {
        let bytes = edited.remove(from).map_or_else(|| read_file(from), Ok)?;
        edited.insert(to.clone(), bytes);
    }
    write_files(&Vec::from_iter(edited))?;
    // The old file goes last, so that nothing ever refers to one that is not there.
    if let Some(why) = moved.and_then(|_| std::fs::remove_file(file).err()) {
        let message =
            format!("the file has its new name, but the old one cannot be removed: {why}");
        return Err(Diagnostic::error(message).at(Place::file(file)).into());
    }
    Ok(report::say([said].into_iter().chain(lines))?)
}

fn real(path: &std::path::Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

/// What each file is to hold.
fn edited(texts: Vec<Retext>) -> Result<BTreeMap<PathBuf, Vec<u8>>, Diagnostic> {
    let mut files = BTreeMap::new();
    for Retext { file, pointer, text } in texts {
        let document = match files.entry(real(&file)) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(free) => free.insert(Document::open(&file)?),
        };
        document.set(&pointer, text)?;
    }
    Ok(files.into_iter().map(|(path, document)| (path, document.bytes())).collect())
}
