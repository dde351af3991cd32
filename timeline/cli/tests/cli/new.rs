use crate::Project;
use crate::tools::{files_in, read};

#[test]
fn everything_new_plays_at_once_and_is_clean_and_tidy() {
    for (arguments, entry) in [
        ("project game", "setVariable"),
        ("project .", "setVariable"),
        ("scene scenes/harbour.scene.json", "setVariable"),
        ("timeline intro", "And so it begins"),
        ("effect blast --preset impact", "end"),
    ] {
        let project = Project::new();
        let made = project.run(&format!("new {arguments}")).stdout;
        let (_, file) = made.trim().split_once("cueline play ").unwrap();
        let run = project.run(&format!("trace {file}"));
        assert_eq!((run.status, run.stderr.as_str()), (Some(0), ""), "{arguments}");
        assert!(run.stdout.contains(entry) && !run.stdout.contains("warning"), "{}", run.stdout);
        for check in ["check .", "fmt --check"] {
            let run = project.run(check);
            assert_eq!(run.status, Some(0), "{arguments}: {}{}", run.stdout, run.stderr);
        }
    }
}

#[test]
fn a_new_project_is_translated_and_has_nothing_unused() {
    let project = Project::new();
    project.run("new project .");
    assert!(project.run("trace main.scene.json --lang fr").stdout.contains("Ouvrez"));
    assert_eq!(project.run("deps").stdout, "0 missing, 0 unused\n");
}

#[test]
fn nothing_is_written_if_any_file_is_there_already() {
    let project = Project::new().with("a.timeline.json", "mine");
    let run = project.run("new scene a");
    assert!(
        run.status == Some(2) && run.stderr.contains("`a.timeline.json` exists"),
        "{}",
        run.stderr
    );
    assert_eq!(files_in(project.0.path()), [("a.timeline.json".into(), b"mine".into())].into());
}

#[test]
fn a_new_timeline_leaves_a_scene_of_its_name_alone() {
    let project = Project::new().with("a.scene.json", "mine");
    assert_eq!(project.run("new timeline a").status, Some(0));
    assert_eq!(read(&project, "a.scene.json"), "mine");
    assert!(read(&project, "a.timeline.json").contains("tracks"));
}

#[cfg(unix)]
#[test]
fn a_name_stays_text() {
    let project = Project::new();
    project.run(r#"new scene "é%effect%"#);
    let run = project.run(r#"trace "é%effect%.scene.json --json"#);
    assert!(run.stdout.contains(r#""timeline":"\"é%effect%""#), "{}{}", run.stdout, run.stderr);
}
