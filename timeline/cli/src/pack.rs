//! `cueline pack`.

mod folder;
pub mod page;
mod plan;

use std::path::{Path, PathBuf};

use clap::Args;
use cueline_engine::Diagnostic;
use cueline_engine::assets::{Place, destination};

use self::folder::{Difference, Folder};
use self::plan::{Content, Plan};
use crate::arguments::assets_folder;
use crate::graph::{Graph, Kind, Reached};
use crate::interrupt::Interrupt;
use crate::paths::{has_suffix, identity, without_dots};
use crate::report::{self, Failure, count, shown};

/// Checks a scene, then copies what it reaches into a folder that plays anywhere.
#[derive(Args)]
#[command(
    after_help = "The exit status is 1 if the scene has faults, or with --check if the pack is stale.\n\n\
    Examples:\n  \
    cueline pack ruin.scene.json --out dist\n  \
    cueline pack ruin.scene.json --out dist --check"
)]
pub struct Options {
    /// A *.scene.json or *.effect.json
    scene: PathBuf,
    /// A new or empty folder, or a pack to bring up to date
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    /// The folder of actions.json and of asset ids [default: the scene's]
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
    /// Write nothing: say whether the pack is stale, and through which files
    #[arg(long)]
    check: bool,
    /// Pack even if `cueline check` finds faults
    #[arg(long, conflicts_with = "check")]
    allow_faults: bool,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let (scene, assets) = (without_dots(&options.scene), assets_folder(options.assets.as_deref())?);
    if Kind::by_suffix(&scene).is_some_and(|it| !it.is_scene())
        && !has_suffix(&scene, ".effect.json")
    {
        let fault = Diagnostic::error("only a scene or an effect can be packed");
        return Err(fault.at(Place::file(&scene)).with_help("pack a scene that uses it").into());
    }
    let mut graph = Graph::default();
    graph.explore_file(&scene, assets).map_or(Ok(()), Err)?;
    let out = destination(&options.out);
    let (plan, folder) = (Plan::new(&graph, &scene, assets)?, Folder::open(&out)?);
    if options.check {
        return check(&out, &folder, &plan, &graph.reached_from(&[&scene]));
    }
    lint(&scene, options)?;
    let interrupt = Interrupt::catch()?;
    let outcome = folder.update(&plan, &interrupt);
    interrupt.obey()?;
    let differences = outcome?;
    let removed = differences.iter().filter(|(_, how)| how.is_removal()).count();
    Ok(report::say([
        format!(
            "packed {}: {} written, {removed} removed",
            count(plan.files.len(), "file"),
            differences.len() - removed
        ),
        format!("the scene is {}", shown(&out.join(&plan.scene))),
    ])?)
}

fn lint(scene: &Path, options: &Options) -> Result<(), Failure> {
    let found = crate::check::lint(options.assets.as_deref()).check([scene]);
    found.findings().iter().for_each(report::print);
    if found.is_clean() || options.allow_faults {
        return Ok(());
    }
    let faults = count(found.findings().len(), "fault");
    let fault = Diagnostic::error(format!("nothing was packed, since the check found {faults}"));
    report::print(&fault.with_help("mend the scene, or give `--allow-faults`"));
    Err(Failure::Faults)
}

fn check(
    out: &Path,
    folder: &Folder<'_>,
    plan: &Plan,
    reached: &Reached<'_>,
) -> Result<(), Failure> {
    if !folder.is_pack() {
        report::say([format!("there is no pack in {} yet", shown(out))])?;
        return Err(Failure::Faults);
    }
    let differences = folder.compare(plan)?;
    if differences.is_empty() {
        let files = count(plan.files.len(), "file");
        return Ok(report::say([format!("{} is up to date: {files}", shown(out))])?);
    }
    let mut lines = Vec::new();
    for (name, how) in &differences {
        let source = match plan.files.get(name) {
            Some(Content::Copy(source)) => Some(source.as_path()),
            _ => None,
        };
        let label = match how {
            Difference::Absent => "not packed",
            Difference::Changed => "changed",
            Difference::Surplus => "no longer reached",
            Difference::Draft => "left by an interrupted run",
        };
        lines.push(format!("{label}: {}", shown(source.unwrap_or(&out.join(name)))));
        let link_to = |path: &Path| reached.get(&identity(path)).copied();
        let way = std::iter::successors(source.and_then(link_to), |link| link_to(link.source()));
        lines.extend(way.map(|link| format!("  through {}", link.place)));
    }
    lines.push(format!("{} is stale in {}", shown(out), count(differences.len(), "file")));
    report::say(lines)?;
    Err(Failure::Faults)
}
