//! Finding faults in scenes and timelines without playing them.
//!
//! [`check_paths`] takes files and folders, and [`Lint`] does the same with options.
//! [`check_world`] takes a scene that has been spawned.
//!
//! ```
//! use cueline_timeline::lint::Lint;
//!
//! let report = Lint::new()
//!     .with_file("gate.timeline.json", r#"{ "tracks": [
//!         { "type": "activation", "target": "Dor", "spans": [{ "start": 0, "end": 1 }] }] }"#)
//!     .with_file("ruin.scene.json", r#"{ "entities": [{ "name": "Ruin",
//!         "director": { "timeline": "gate.timeline.json" }, "children": [{ "name": "Door" }] }] }"#)
//!     .check(["ruin.scene.json"]);
//!
//! let finding = &report.findings()[0];
//! assert_eq!((finding.code(), finding.pointer()), ("lost-target", Some("/tracks/0/target")));
//! assert_eq!(finding.diagnostic().help(), Some("`Ruin` has a child `Door`"));
//! ```

mod advice;
mod bounds;
mod conditions;
mod files;
mod flow;
mod limits;
mod listing;
mod loops;
mod markers;
mod nesting;
mod places;
mod reading;
mod renames;
mod report;
mod reviews;
mod ripples;
mod setup;
mod skips;
mod stage;
mod targets;
mod texts;
mod translations;
mod tree;
mod writes;

use std::path::Path;

use cueline_engine::assets::Place;
use cueline_engine::{Diagnostic, World};
use rustc_hash::FxHashSet;

pub use self::files::Lint;
pub(crate) use self::places::Places;
#[doc(hidden)]
pub use self::renames::{Rename, Retext, entity_pointer, project_of};
pub use self::report::{Finding, Report};
pub use self::ripples::Ripple;
use self::stage::Stage;
pub use self::texts::{Phrase, Texts};
use crate::{manifest, strings};

/// Checks files, and all those under folders, with all that they reach. See [`Lint::check`].
pub fn check_paths<P: AsRef<Path>>(paths: impl IntoIterator<Item = P>) -> Report {
    Lint::new().check(paths)
}

/// Checks every director in `world`, and every timeline that it has loaded. The report also has
/// the world's [diagnostics](World::diagnostics), which are left there.
///
/// Nothing is played, but the prefabs of control clips are spawned for the length of the call.
/// Actions count as unknown only if the project folder has an `actions.json`.
pub fn check_world(world: &mut World) -> Report {
    let faults = faults_in(world, Extent::Scene);
    let files: FxHashSet<_> = world.assets().paths().filter(|it| !is_built_in(it)).collect();
    let report = Report::new(faults, files.len(), false);
    strings::read_voices_in_use(world);
    report
}

/// How much of what a timeline may name is in the world.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Extent {
    Scene,
    /// A prefab or an effect by itself: what lies around it is unknown.
    Part,
}

/// What every check is given.
struct Context<'a> {
    world: &'a mut World,
    stage: &'a Stage,
    extent: Extent,
    places: Places,
    faults: Vec<Diagnostic>,
}

impl Context<'_> {
    fn warn(&mut self, code: &'static str, message: &str, place: &Place, help: &str) {
        self.faults.push(fault(code, message, place).with_help(help));
    }
}

fn fault(code: &'static str, message: impl Into<String>, place: &Place) -> Diagnostic {
    Diagnostic::warning(message).with_code(code).at(place.clone())
}

fn is_built_in(path: &Path) -> bool {
    path.starts_with("/<presets>")
}

fn faults_in(world: &mut World, extent: Extent) -> Vec<Diagnostic> {
    strings::read_all_voices(world);
    let assets = world.assets();
    let lists_actions =
        assets.project_folder().is_some_and(|it| assets.has_file(it.join(manifest::FILE_NAME)));
    let stage = Stage::spawn_all(world);
    let mut context =
        Context { world, stage: &stage, extent, places: Places::default(), faults: Vec::new() };
    for timeline in &stage.timelines {
        bounds::check(&mut context, timeline);
        flow::check(&mut context, timeline);
    }
    if lists_actions {
        markers::check_names(&mut context);
    }
    targets::check(&mut context);
    markers::check_aims(&mut context);
    nesting::check(&mut context);
    limits::check(&mut context);
    loops::check(&mut context);
    skips::check(&mut context);
    writes::check(&mut context);
    reviews::check(&mut context);
    advice::check(&mut context);
    translations::check(&mut context);
    let mut found = context.faults;
    stage.despawn_all(world);
    found.extend(world.particles_over_budget());
    // Those found here come first, since they have the better help where both have one fault.
    found.into_iter().chain(world.diagnostics().iter().cloned()).collect()
}
