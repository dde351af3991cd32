//! `--choose`, which `trace` and `render` share.

use clap::Args;
use cueline_engine::{Diagnostic, World};
use cueline_timeline::testing::Script;

/// The answers that are given on the command line.
#[derive(Args)]
pub struct Choices {
    /// Answer the hold or variable NAME with that option, after a second. May be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = parse_choice)]
    choose: Vec<(String, String)>,
}

impl Choices {
    /// Fails for a hold or an option that the scene in `world` does not have.
    pub fn add_to(&self, script: Script, world: &World) -> Result<Script, Diagnostic> {
        self.choose.iter().try_fold(script, |script, (name, value)| {
            script.choosing(world, name, value).map_err(|fault| {
                let message = format!("`--choose {name}={value}`: {}", fault.message());
                fault.help().into_iter().fold(Diagnostic::error(message), Diagnostic::with_help)
            })
        })
    }
}

fn parse_choice(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("expected NAME=VALUE, such as toll=pay")?;
    Ok((name.to_owned(), value.to_owned()))
}

/// Adds the way to answer it to a warning about a hold.
pub fn advise(fault: Diagnostic) -> Diagnostic {
    match fault.code() {
        Some("unanswered-hold") => fault.with_help(
            "give `--choose NAME=VALUE`, or `--choose NAME=` for a hold with no options",
        ),
        _ => fault,
    }
}
