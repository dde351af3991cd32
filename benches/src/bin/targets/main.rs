//! Measures each target for speed as a ratio within one run, and prints it beside its limit.
//!
//! A target that is not met is a result, not a failure. The status is 1 only if a workload did not
//! do its work.

mod directors;
mod files;
mod length;
mod screenplay;
mod workloads;

use std::process::ExitCode;

use cueline_benches::{Workload, report, timing};
use cueline_engine::Diagnostic;

type Section = (&'static str, fn(&Options) -> Result<(), Diagnostic>);

const SECTIONS: [Section; 14] = [
    ("props", |options| workloads::against_bare_loop(Workload::Props, options)),
    ("events", |options| workloads::against_bare_loop(Workload::Events, options)),
    ("crowd", |options| workloads::against_bare_loop(Workload::Crowd, options)),
    ("cast", workloads::acting),
    ("retarget", workloads::retargeting),
    ("hitch", workloads::worst_steps),
    ("threads", workloads::on_two_threads),
    ("length", length::steps),
    ("seek", length::moves),
    ("idle", directors::idle),
    ("growth", directors::growth),
    ("load", files::load),
    ("lips", files::lips),
    ("stage", screenplay::staging),
];

struct Options {
    sections: Vec<Section>,
    scale: f64,
    rounds: Option<u32>,
    model: Option<String>,
}

impl Options {
    fn parse(mut words: impl Iterator<Item = String>) -> Option<Self> {
        let mut options = Self { sections: Vec::new(), scale: 1.0, rounds: None, model: None };
        while let Some(word) = words.next() {
            match word.as_str() {
                "--scale" => options.scale = words.next()?.parse().ok()?,
                "--rounds" => options.rounds = Some(words.next()?.parse().ok()?),
                "--model" => options.model = Some(words.next()?),
                name => options.sections.push(SECTIONS.into_iter().find(|it| it.0 == name)?),
            }
        }
        if options.sections.is_empty() {
            options.sections = SECTIONS.into();
        }
        let is_sound = options.scale > 0.0 && options.scale.is_finite();
        (is_sound && options.rounds != Some(0)).then_some(options)
    }

    fn rounds_or(&self, usual: u32) -> u32 {
        self.rounds.unwrap_or(usual)
    }

    fn size_of(&self, workload: Workload) -> usize {
        (workload.usual_size() as f64 * self.scale).ceil() as usize
    }
}

fn main() -> ExitCode {
    let Some(options) = Options::parse(std::env::args().skip(1)) else {
        let names = SECTIONS.map(|(name, _)| name).join("|");
        eprintln!("usage: targets [{names}]... [--scale FACTOR] [--rounds COUNT] [--model FILE]");
        eprintln!("--scale multiplies the instances of props, events, crowd, cast and threads");
        eprintln!("--model gives cast a humanoid and its clips, in place of the usual one");
        return ExitCode::from(2);
    };
    if cfg!(debug_assertions) {
        eprintln!("warning: these figures mean little without --release");
    }
    if let Err(fault) = timing::keep_to_one_thread() {
        eprintln!("{fault}");
        return ExitCode::FAILURE;
    }
    report::heading();
    let mut status = ExitCode::SUCCESS;
    for (name, measure) in &options.sections {
        if let Err(fault) = measure(&options) {
            eprintln!("{name}: {fault}");
            status = ExitCode::FAILURE;
        }
    }
    status
}
