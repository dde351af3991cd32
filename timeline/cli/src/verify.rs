//! `cueline verify`.

use std::path::PathBuf;

use clap::Args;
use cueline_engine::Time;
use cueline_engine::animation::Model;
use cueline_engine::assets::Printable;
use cueline_engine::audio::Sound;
use cueline_timeline::testing::{Headless, Law, Laws, Verdict};

use crate::arguments::{load_script, parse_time};
use crate::report::{self, Failure, count};
use crate::scene::SceneFiles;

/// Tries whether play, scrub, skip, save and stop all agree in a scene.
#[derive(Args)]
#[command(
    after_help = "The five laws are: any step size, scrub is play, skip is watching, save anywhere, and nothing is\n\
    left behind. The exit status is 1 if one does not hold. Without --script, each hold is released\n\
    after a second, with each option in turn.\n\n\
    With --against it tries a patch instead: it saves all through the old content, resumes each save\n\
    on the new, and says where a player would lose something.\n\n\
    Examples:\n  cueline verify ruin.scene.json --until 20\n  \
    cueline verify assets/ruin.scene.json --against ../released/assets"
)]
pub struct Options {
    #[command(flatten)]
    files: SceneFiles,
    /// A JSON list of commands to give on the way
    #[arg(long, value_name = "FILE")]
    script: Option<PathBuf>,
    /// Stop at so many seconds [default: when nothing new is left to show]
    #[arg(long, value_name = "S", value_parser = parse_time, allow_negative_numbers = true)]
    until: Option<Time>,
    /// Try saves made with the content in this folder, or with this scene
    #[arg(long, value_name = "OLD_FOLDER")]
    against: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    // Loaded once aloud, so that its warnings are printed once.
    let first = options.files.load()?;
    let (models, sounds) =
        (first.world().assets().share::<Model>(), first.world().assets().share::<Sound>());
    let make = || {
        let mut game = Headless::new();
        models(game.world_mut().assets_mut());
        sounds(game.world_mut().assets_mut());
        options.files.load_into(game, |_| {})
    };
    let old = options.against.as_deref().map(|folder| options.files.as_in(folder)).transpose()?;
    let bar = report::progress_bar("{pos} of {len} jobs, {elapsed}");
    bar.enable_steady_tick(std::time::Duration::from_millis(250));
    let mut laws = Laws::in_parallel(make).with_progress(|done, known| {
        bar.update(|state| {
            state.set_len(known as u64);
            state.set_pos(done as u64);
        });
    });
    if let Some(old) = &old {
        laws = laws.against(|| old.load_with(|_| {}));
    }
    if let Some(script) = load_script(options.script.as_deref())? {
        laws = laws.with_script(script);
    }
    if let Some(until) = options.until {
        laws = laws.until(until);
    }
    let verdict = laws.check();
    bar.finish_and_clear();
    let verdict = verdict?;
    let laws = if old.is_some() { &[Law::SaveAnywhere] } else { Law::ALL };
    let notes = verdict.notes().map(|note| format!("note: {}", Printable(note)));
    report::say(laws.iter().map(|&law| describe(&verdict, law)).chain(notes))?;
    if verdict.breaches().is_empty() { Ok(()) } else { Err(Failure::Faults) }
}

fn describe(verdict: &Verdict, law: Law) -> String {
    let breaches = verdict.breaches().iter().filter(|it| it.law == law);
    let reports: Vec<_> = breaches.map(ToString::to_string).collect();
    match verdict.trials(law) {
        _ if !reports.is_empty() => reports.join("\n"),
        0 => format!("{law} has nothing to be tried on"),
        trials => format!("{law} holds in {}", count(trials, "trial")),
    }
}
