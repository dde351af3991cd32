use crate::Project;

fn project() -> Project {
    let scene =
        r#"{ "entities": [{ "name": "Stage", "director": { "timeline": "a.timeline.json" } }] }"#;
    let timeline = r#"{ "strings": "a.strings.json", "tracks": [
        { "type": "dialogue", "lines": [{ "start": 1, "end": 2, "id": "hi", "text": "Hello" }] }] }"#;
    Project::new()
        .with("a.scene.json", scene)
        .with("a.timeline.json", timeline)
        .with(
            "a.strings.json",
            r#"{ "languages": { "fr": { "hi": "Bonjour" }, "de": { "hi": "Hallo" } } }"#,
        )
        .with("save.json", r#"[{ "at": 0.5, "op": "save", "value": "save.snapshot" }]"#)
}

#[test]
fn lang_chooses_the_language_even_over_a_snapshots() {
    let project = project();
    for (arguments, text) in [
        ("--lang fr --script save.json", "Bonjour"),
        ("--resume save.snapshot", "Bonjour"),
        ("--resume save.snapshot --lang de", "Hallo"),
    ] {
        let run = project.run(&format!("trace a.scene.json {arguments}"));
        assert!(run.stdout.contains(text) && run.stderr.is_empty(), "{}{}", run.stdout, run.stderr);
    }
}

#[test]
fn an_unknown_language_is_a_warning_that_names_those_there_are() {
    let run = project().run("trace a.scene.json --lang it");
    assert_eq!(run.status, Some(0));
    assert!(run.stdout.contains("Hello") && run.stderr.contains("`de`, `fr`"), "{}", run.stderr);
}
