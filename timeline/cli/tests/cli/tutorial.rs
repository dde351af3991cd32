//! Follows the tutorial as its reader would: writes its files, makes its edits, runs its commands.

use std::fs;
use std::path::PathBuf;

use crate::{Project, repository};

/// Each file of the tutorial, and the copy that `tests/` runs or loads.
const COPIES: [(&str, &str); 3] = [
    ("tests/gate.rs", "tests/tests/headless/tutorial.rs"),
    ("cutscenes/gate.scene.json", "tests/cutscenes/gate.scene.json"),
    ("cutscenes/gate.timeline.json", "tests/cutscenes/gate.timeline.json"),
];

fn read(path: PathBuf) -> String {
    fs::read_to_string(path).unwrap().replace("\r\n", "\n")
}

impl Project {
    /// A block whose first line is a comment with its path.
    fn write_block(&self, block: &str) {
        let name = block.split_whitespace().nth(1).unwrap();
        let path = self.0.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, block).unwrap();
    }

    fn apply_diff(&self, block: &str) {
        let (name, lines) = block.strip_prefix("--- ").and_then(|it| it.split_once('\n')).unwrap();
        let without = |sign| -> String {
            let kept = lines.split_inclusive('\n').filter(|line| !line.starts_with(sign));
            kept.map(|line| &line[1..]).collect()
        };
        let path = self.0.path().join(name);
        let (text, old) = (read(path.clone()), without('+'));
        assert_eq!(text.matches(&old).count(), 1, "this edit must fit one place:\n{block}");
        fs::write(path, text.replace(&old, &without('-'))).unwrap();
    }

    /// A command, and all that it prints.
    fn check_session(&self, block: &str) {
        let session = block.strip_prefix("$ cueline ").and_then(|it| it.split_once('\n'));
        let (arguments, shown) = session.unwrap();
        let draws = arguments.starts_with("render");
        if draws && !cfg!(feature = "window") {
            return;
        }
        let run = self.run(arguments);
        #[cfg(feature = "window")]
        if run.stderr.contains("there is no GPU") {
            return super::skip(&run.stderr);
        }
        assert_eq!(run.status, Some(0), "cueline {arguments}: {}", run.stderr);
        let printed = run.stderr + &run.stdout;
        // A graphics driver may have its say first.
        let agrees = if draws { printed.ends_with(shown) } else { printed == shown };
        assert!(agrees, "cueline {arguments} printed:\n{printed}");
    }
}

#[test]
fn the_tutorial_prints_what_it_shows_and_ends_with_the_files_that_are_tested() {
    let (page, project) = (read(repository().join("docs/tutorial.md")), Project::new());
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("jsonc" | "rust" | "fountain", block) => project.write_block(block),
            ("diff", block) => project.apply_diff(block),
            ("console", block) => project.check_session(block),
            // These install Cueline, open a window, or take minutes.
            ("sh", _) => {}
            (language, _) => panic!("nothing checks a block of `{language}`"),
        }
    }
    for (written, copy) in COPIES {
        assert_eq!(read(project.0.path().join(written)), read(repository().join(copy)), "{copy}");
    }
}
