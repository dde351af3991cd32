use std::fs;

use serde_json::Value;

use crate::tools::{copy_of, files_in};
use crate::{Project, Run, repository};

const TALK: &str = "INT. HALL - DAY\n\nANN\nWho goes there?\n\nBOB\nA friend.\n";

impl Project {
    fn lines(&self) -> Vec<Value> {
        let timeline: Value =
            fs::read_to_string(self.path("out/main.timeline.json")).unwrap().parse().unwrap();
        let tracks = timeline["tracks"].as_array().unwrap().iter();
        tracks.filter_map(|it| it["lines"].as_array()).flatten().cloned().collect()
    }

    #[track_caller]
    fn passes(&self, arguments: &str) -> Run {
        let run = self.run(arguments);
        assert_eq!((run.status, &*run.stderr), (Some(0), ""), "{arguments}: {}", run.stdout);
        run
    }
}

fn silence(seconds: u32) -> Vec<u8> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: 8000,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    (0..seconds * 8000).for_each(|_| writer.write_sample(0i16).unwrap());
    writer.finalize().unwrap();
    bytes.into_inner()
}

#[test]
fn the_sample_and_other_peoples_screenplays_become_projects_with_no_fault() {
    let sample = repository().join("assets/screenplays/ferry.fountain");
    for path in crate::foreign::corpus("fountain", ".fountain").into_iter().chain([sample]) {
        let project = Project::new().with("a.fountain", fs::read(path).unwrap());
        project.passes("stage a.fountain --out out");
        project.passes("check out --strict");
        project.passes("fmt out --check");
        assert!(project.lines().len() > 20);
        assert!(project.passes("stage a.fountain --out out").stdout.contains("up to date"));
    }
}

#[test]
fn a_new_character_joins_a_previz_whose_scene_has_been_edited() {
    let project = Project::new().with("talk.fountain", TALK);
    project.passes("new project out --from talk.fountain");
    assert_eq!(project.run("new project out --from talk.fountain").status, Some(2));
    let scene = fs::read_to_string(project.path("out/main.scene.json")).unwrap();
    let project = project
        .with("out/main.scene.json", scene.replace("a.glb", "f.glb"))
        .with("out/talk.fountain", format!("{TALK}\nCY\nAnd me."));
    project.passes("stage out/talk.fountain --out out");
    project.passes("check out");
    let scene = fs::read_to_string(project.path("out/main.scene.json")).unwrap();
    assert!(scene.contains("f.glb") && scene.contains("\"Cy\"") && project.lines().len() == 3);

    project.passes("new project game");
    assert!(project.run("stage talk.fountain --out game").stderr.contains("is not a previz"));
}

#[test]
fn voices_are_found_by_id_and_set_the_timing() {
    let project = Project::new()
        .with("talk.fountain", TALK)
        .with("takes/Talk-Ann-Who-Goes-There.WAV", silence(4));
    project.passes("stage talk.fountain --out out --voices takes");
    let project = project.with("talk.fountain", TALK.replace("goes", "is"));
    let project = project.with("takes/talk-bob-a-freind.wav", silence(1));
    for _ in 0..2 {
        let said = project.run("stage talk.fountain --out out").stderr;
        assert!(
            said.contains("is still its voice") && said.contains("is the voice of no line"),
            "{said}"
        );
    }
    let line = &project.lines()[0];
    assert_eq!(line["voice"], "../takes/Talk-Ann-Who-Goes-There.WAV");
    assert!((line["end"].as_f64().unwrap() - line["start"].as_f64().unwrap() - 4.0).abs() < 0.02);
    project.passes("check out");
}

#[cfg(unix)]
#[test]
fn a_speech_program_gets_each_line_as_data_and_only_once() {
    let text = r#"-v $(touch a) `touch b`; "{out}" > c"#;
    let program = r#"printf '%s|%s|%s\n' "$1" "$2" "$(cat)" >> heard; cp take.wav "$3""#;
    let project = Project::new()
        .with("talk.fountain", TALK.replace("A friend.", text))
        .with("say.sh", program)
        .with("take.wav", silence(2));
    let stage = |command: &str| {
        let mut stage = project.command("stage talk.fountain --out out --voices-from");
        stage.arg(command);
        Run::of(stage)
    };
    for _ in 0..2 {
        assert!(stage("sh say.sh {high|low} {text} {out}").stdout.contains("2 voiced"));
    }
    let heard = fs::read_to_string(project.path("heard")).unwrap();
    assert_eq!(heard, format!("high|Who goes there?|Who goes there?\nlow| {text}|{text}\n"));
    assert!(["a", "b", "c"].iter().all(|it| !project.path(it).exists()));
    for (command, cause) in
        [("no-such-program", "cannot run"), ("false", "failed"), ("echo {text}", "no sound")]
    {
        let run = stage(command);
        assert!(
            run.status == Some(2)
                && run.stderr.contains(cause)
                && run.stderr.contains("talk.fountain:3"),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn what_is_no_screenplay_is_refused_with_the_cause() {
    let crowd = String::from_iter((0..70).map(|it| format!("MAN {it}\nHo.\n\n")));
    for (bytes, cause) in [
        (&b""[..], "nothing here"),
        (b"%PDF-1.7", "not plain text"),
        (b"ANN\nCaf\xe9.", "a.fountain:2:4"),
        (crowd.as_bytes(), "at most 64"),
    ] {
        let project = Project::new().with("a.fountain", bytes);
        let run = project.run("stage a.fountain --out out");
        assert!(
            run.status == Some(2) && run.stderr.contains(cause) && !project.path("out").exists(),
            "{}",
            run.stderr
        );
    }
}

#[test]
fn a_stored_record_still_tells_an_edit_from_a_rewrite() {
    let project = copy_of(&repository().join("tests/stored/v2/staged"));
    let text = fs::read_to_string(project.path("gift.fountain")).unwrap();
    let project = project.with("gift.fountain", text.replace("Thank you.", "Thank you, Ann."));
    project.passes("stage gift.fountain --out .");
    let timeline = fs::read_to_string(project.path("main.timeline.json")).unwrap();
    assert!(timeline.contains("Thank you, Ann.") && timeline.contains("// Added by hand."));
}

#[test]
fn the_demos_conversations_are_up_to_date_with_their_screenplays() {
    let project = copy_of(&repository().join("assets"));
    let before = files_in(project.0.path());
    for (name, director) in [("keeper", "Cottage"), ("parley", "Gate/Parley")] {
        let scene = "--scene scenes/island.scene.json";
        project.passes(&format!("stage screenplays/{name}.fountain {scene} --director {director}"));
    }
    assert!(files_in(project.0.path()) == before);
}

#[test]
fn an_effect_does_not_count_as_a_second_director() {
    let scene = r#"{ "entities": [{ "name": "Fire", "effect": "fire" },
        { "name": "Talk", "director": { "timeline": "talk.timeline.json" } }] }"#;
    let project =
        Project::new().with("a.scene.json", scene).with("a.fountain", "ANN (V.O.)\nHello.\n");
    project.passes("stage a.fountain --scene a.scene.json");
    assert!(project.path("talk.timeline.json").is_file());
}
