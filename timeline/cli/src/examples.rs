//! Holds each `cueline` command in the manual and in `--help` to the real parser.

use std::path::Path;

use clap::error::ErrorKind;
use clap::{CommandFactory, Parser};
use pulldown_cmark::{Event, Options, Tag, TagEnd};

use crate::Cli;

/// Why `line` is not a whole command, if it starts as one.
fn fault_in_line(line: &str) -> Option<String> {
    let line = line.trim_start().trim_start_matches("$ ");
    let arguments =
        line.strip_prefix("cueline ").or(line.strip_prefix("cargo run -p cueline -- "))?;
    let Some(words) = shlex::split(arguments) else { return Some(format!("`{line}`: quotes")) };
    let words = words.iter().map(String::as_str).take_while(|word| !["|", ">"].contains(word));
    let fault = Cli::try_parse_from(["cueline"].into_iter().chain(words)).err()?;
    let is_help = matches!(fault.kind(), ErrorKind::DisplayHelp | ErrorKind::DisplayVersion);
    (!is_help).then(|| format!("`{line}`: {fault}"))
}

/// Running text may leave arguments out, so only the subcommand and its options are looked up.
fn fault_in_mention(text: &str) -> Option<String> {
    let Some(rest) = text.strip_prefix("cueline ") else { return fault_in_line(text) };
    let mut cli = Cli::command();
    cli.build();
    let mut command = &cli;
    for word in rest.split([' ', '[', ']']).filter(|word| !word.is_empty()) {
        let is_known = match word.strip_prefix("--") {
            Some(name) => command.get_arguments().any(|it| it.get_long() == Some(name)),
            None => {
                !command.has_subcommands()
                    || command.find_subcommand(word).map(|it| command = it).is_some()
            }
        };
        if !is_known {
            return Some(format!("`{text}`: there is no `{word}`"));
        }
    }
    None
}

fn faults_in_page(page: &str) -> Vec<String> {
    let (mut faults, mut is_in_block) = (Vec::new(), false);
    for event in pulldown_cmark::Parser::new_ext(page, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::CodeBlock(_)) => is_in_block = true,
            Event::End(TagEnd::CodeBlock) => is_in_block = false,
            Event::Text(text) if is_in_block => {
                faults.extend(text.lines().filter_map(fault_in_line))
            }
            Event::Code(text) => faults.extend(fault_in_mention(&text)),
            _ => {}
        }
    }
    faults
}

#[test]
fn every_command_in_the_manual_parses() {
    let top = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let files = top.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    let pages = files.filter(|path| path.extension().is_some_and(|it| it == "md"));
    // That page is the help, whose examples the test below parses.
    let pages = pages.filter(|path| !path.ends_with("cli.md"));
    for path in pages.chain([top.join("README.md")]) {
        let faults = faults_in_page(&std::fs::read_to_string(&path).unwrap());
        assert!(faults.is_empty(), "{}:\n{}", path.display(), faults.join("\n"));
    }
}

#[test]
fn a_wrong_command_in_a_page_is_found() {
    let page = "`cueline trace --json`, `cueline trase` and `cueline check --fps`\n\n```sh\n\
        cueline fmt # good\n$ cueline pack a.scene.json\ncueline trace a --fps fast\n```";
    assert_eq!(faults_in_page(page).len(), 4);
}

#[test]
fn every_help_fits_100_columns_and_has_examples_that_parse() {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    let mut pending = vec![cli];
    while let Some(mut command) = pending.pop() {
        let help = command.render_long_help().to_string();
        assert_eq!(help.lines().find(|line| line.chars().count() > 100), None);
        let examples = help.split_once("Example").map_or("", |(_, rest)| rest);
        assert!(examples.contains(command.get_bin_name().unwrap_or("cueline")), "{help}");
        assert_eq!(examples.lines().find_map(fault_in_line), None);
        pending.extend(command.get_subcommands().cloned());
    }
}
