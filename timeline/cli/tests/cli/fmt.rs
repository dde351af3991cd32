use std::fs;

use crate::Project;
use crate::tools::{ASSETS, copy_of, files_in, project, read};

fn formatted(text: &str) -> String {
    let project = Project::new().with("a.timeline.json", text);
    let run = project.run("fmt");
    assert_eq!(run.status, Some(0), "{text}\n{}", run.stderr);
    let after = read(&project, "a.timeline.json");
    assert_eq!(project.run("fmt --check").status, Some(0), "not settled:\n{text}\n{after}");
    after
}

/// All that is written, but for space and commas.
fn marks(text: &str) -> String {
    text.chars().filter(|c| !c.is_whitespace() && *c != ',').collect()
}

#[test]
fn items_get_a_line_each() {
    let text = r#"{"duration":2,"slots":[{"name":"hero"}],"tracks":[{"type":"property","keys":[{"t":0,
        "value":[0,1,2]},{"t":1,"value":{}},]},{"type":"signal","markers":[]}]}"#;
    let wanted = r#"{
  "duration": 2,
  "slots": [{ "name": "hero" }],
  "tracks": [
    { "type": "property", "keys": [
      { "t": 0, "value": [0, 1, 2] },
      { "t": 1, "value": {} }
    ] },
    { "type": "signal", "markers": [] }
  ]
}
"#;
    assert_eq!(formatted(text), wanted);
}

#[test]
fn nothing_is_lost_or_respelled() {
    let text = r#"// top
{ "zeta": 123456789012345678901234567890, "alpha": 1.50E+400, "zeta": -0.0, // twice

  /* a block
     of two lines */ "tracks": [ { "type": "odd", "x": null }, 7, { "t": "soon" } /* last */ ],
  "text": "\u00e9 \/ // no comment \" , ]", "empty": { // nothing
  } } // end"#;
    let after = formatted(text);
    assert_eq!(marks(&after), marks(text));
    assert!(
        after.contains("\"zeta\": -0.0, // twice\n\n  /* a block\n     of two lines */\n"),
        "{after}"
    );
    assert!(after.contains(r#""\u00e9 \/ // no comment \" , ]""#), "{after}");
}

#[test]
fn a_comment_survives_between_any_two_tokens() {
    let tokens: Vec<_> =
        r#"{ "a" : [ 1 , { "b" : { } , } , [ ] , ] , "c" : 2 }"#.split(' ').collect();
    let comments = ["/* x */", "// x\n", "\n\n/* x\n*/ // y\n\n", "/* x */ /* y */"];
    let mut project = Project::new();
    for (kind, comment) in comments.iter().enumerate() {
        for at in 0..=tokens.len() {
            let text = [&tokens[..at], &[*comment], &tokens[at..]].concat().join(" ");
            project = project.with(&format!("{kind}-{at}.scene.json"), text);
        }
        project = project.with(&format!("{kind}-all.scene.json"), tokens.join(comment));
    }
    let before = files_in(project.0.path());
    assert_eq!(project.run("fmt").status, Some(0));
    for (name, text) in before {
        let (text, after) = (String::from_utf8(text).unwrap(), read(&project, &name));
        for mark in ['x', 'y'] {
            assert_eq!(after.matches(mark).count(), text.matches(mark).count(), "{after}");
        }
    }
    let again = project.run("fmt --check");
    assert_eq!(again.status, Some(0), "{}", again.stdout);
}

#[test]
fn encoding_and_line_ends_stay() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let project = Project::new().with("a.scene.json", utf16("\u{feff}{\"name\":\r\n\"é\"}"));
    assert_eq!(project.run("fmt a.scene.json").status, Some(0));
    let after = fs::read(project.0.path().join("a.scene.json")).unwrap();
    assert_eq!(after, utf16("\u{feff}{\r\n  \"name\": \"é\"\r\n}\r\n"));
}

#[test]
fn check_names_the_files_and_changes_none() {
    let project =
        project(&[("a/b.scene.json", "{ }"), ("c.scene.json", "{}\n"), ("package.json", "{ }")]);
    let run = project.run("fmt --check");
    assert_eq!(run.stdout, "would change a/b.scene.json\n1 of 2 files would change\n");
    assert_eq!((run.status, read(&project, "a/b.scene.json").as_str()), (Some(1), "{ }"));
}

#[test]
fn broken_and_newer_files_are_left_alone_and_do_not_stop_the_rest() {
    let (broken, newer) = ("{\n\"a\": }", r#"{"version":2}"#);
    let project =
        project(&[("a.scene.json", broken), ("b.scene.json", newer), ("c.scene.json", "{ }")]);
    let run = project.run("fmt");
    assert_eq!(run.status, Some(2));
    assert!(
        run.stderr.contains("a.scene.json:2:6") && run.stderr.contains("version 2"),
        "{}",
        run.stderr
    );
    let after = ["a", "b", "c"].map(|name| read(&project, &format!("{name}.scene.json")));
    assert_eq!(after, [broken, newer, "{}\n"]);
}

#[test]
fn the_deepest_file_that_can_be_read_is_formatted() {
    let text = format!("{}1{}", "[".repeat(500), "]".repeat(500));
    assert_eq!(marks(&formatted(&text)), text);
}

#[test]
fn the_demo_s_files_keep_every_mark_and_settle() {
    let project = copy_of(ASSETS.as_ref());
    assert_eq!(project.run("fmt").status, Some(0));
    for (name, text) in files_in(ASSETS.as_ref()).into_iter().filter(|it| it.0.ends_with(".json")) {
        assert_eq!(
            marks(&read(&project, &name)),
            marks(&String::from_utf8(text).unwrap()),
            "{name}"
        );
    }
    assert_eq!(project.run("fmt --check").status, Some(0));
}
