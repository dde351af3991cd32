//! Keeps the README and `docs/` true. Their `cueline` commands are parsed in `src/examples.rs`.

mod json;
mod page;

use self::page::Page;
use crate::{Project, repository};

/// Why a link in `page` leads nowhere, if it does.
fn broken(page: &Page, link: &str) -> Option<String> {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let path = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
    let is_found = path.exists()
        && (anchor.is_empty() || Page::read(path).anchors.iter().any(|it| it == anchor));
    (!is_found && !link.contains("://")).then(|| format!("{}: `{link}`", page.name()))
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let pages = Page::all();
    let links = pages.iter().flat_map(|page| page.links.iter().map(move |link| (page, link)));
    assert_eq!(links.filter_map(|(page, link)| broken(page, link)).collect::<Vec<_>>(), [""; 0]);

    let page = Page::named("cli.md");
    let is_broken = ["#cueline-trace", "#nothing", "rules.md#nothing", "nothing.md"]
        .map(|link| broken(&page, link).is_some());
    assert_eq!(is_broken, [false, true, true, true]);
}

#[test]
fn every_page_is_in_the_book_and_no_link_leaves_it() {
    let summary = Page::named("SUMMARY.md");
    for page in Page::all().iter().filter(|it| !["README.md", "SUMMARY.md"].contains(&it.name())) {
        assert!(summary.links.iter().any(|link| link == page.name()), "{}", page.name());
        assert_eq!(page.links.iter().find(|link| link.starts_with("..")), None, "{}", page.name());
    }
}

#[test]
fn every_rust_block_is_a_doctest_and_every_other_block_says_what_it_is() {
    let sources = ["tests/src/manual.rs", "timeline/bevy/game/src/manual.rs"];
    let listed = sources.map(|it| std::fs::read_to_string(repository().join(it)).unwrap()).concat();
    // The tutorial's Rust is a file of tests, which its own test compares with a copy that runs.
    for page in Page::all().iter().filter(|page| page.name() != "tutorial.md") {
        let name = page.name();
        for (language, _) in &page.blocks {
            match language.as_str() {
                "rust" | "rust,no_run" => {
                    assert!(listed.contains(&format!("/{name}\"")), "list {name} in {}", sources[0])
                }
                // The plugin's tests compare it with the doctest of `bevy.md`.
                "rust,ignore" if name == "README.md" => {}
                "json" | "jsonc" | "sh" | "text" | "toml" => {}
                "help" if name == "cli.md" => {}
                other => panic!("{name}: nothing checks a block of `{other}`"),
            }
        }
    }
}

#[test]
fn deps_prints_the_tree_that_is_shown() {
    let (project, command) = (Project::new(), "deps my-game/main.scene.json");
    project.run("new project my-game");
    let session =
        format!("$ cueline {command}\n{}", project.run(command).stdout.replace('\\', "/"));
    assert!(
        Page::named("commands.md").blocks.iter().any(|(_, text)| *text == session),
        "{session}"
    );
}
