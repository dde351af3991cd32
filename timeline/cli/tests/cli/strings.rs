//! `cueline strings`, and what `check` finds in translations.

use cueline_engine::assets::{Encoding, parse_value};
use serde_json::{Value, json};

use crate::Project;

const TIMELINE: &str = r#"{ "duration": 9, "strings": "s.strings.json", "tracks": [
  { "type": "dialogue", "lines": [
    { "start": 0, "end": 2, "id": "halt", "speaker": "Keeper", "text": "Who goes there?" },
    { "start": 2, "end": 4.5, "id": "me", "text": "- Me, \"Ann\";\nalone." } ] } ] }"#;
const TABLE: &str = r#"{ "languages": {
  // Formal throughout.
  "fr": {
    "halt": "Qui va là ?", // Not "qui vive".
    "menu": "Menu"
  } } }"#;

fn gate() -> Project {
    Project::new().with("a.timeline.json", TIMELINE).with("s.strings.json", TABLE)
}

fn text(project: &Project, name: &str) -> String {
    std::fs::read_to_string(project.path(name)).unwrap()
}

fn edit(project: Project, name: &str, from: &str, to: &str) -> Project {
    let old = text(&project, name);
    assert!(old.contains(from), "{from} is not in {old}");
    project.with(name, old.replacen(from, to, 1))
}

fn entries(project: &Project, language: &str) -> Value {
    parse_value(&text(project, "s.strings.json")).unwrap()["languages"][language].take()
}

#[track_caller]
fn done(project: &Project, arguments: &str) -> String {
    let run = project.run(arguments);
    assert_eq!((run.status, &*run.stderr), (Some(0), ""), "{}", run.stdout);
    run.stdout
}

fn findings(project: &Project) -> Vec<String> {
    let report = parse_value(&project.run("check . --json").stdout).unwrap();
    let line = |it: &Value| format!("{}: {}", it["code"], it["message"]).replace('"', "");
    report["findings"].as_array().unwrap().iter().map(line).collect()
}

fn silence(seconds: u32) -> Vec<u8> {
    let sample_format = hound::SampleFormat::Int;
    let spec =
        hound::WavSpec { channels: 1, sample_rate: 1000, bits_per_sample: 16, sample_format };
    let mut bytes = std::io::Cursor::new(Vec::new());
    let mut writer = hound::WavWriter::new(&mut bytes, spec).unwrap();
    (0..seconds * 1000).for_each(|_| writer.write_sample(0_i16).unwrap());
    writer.finalize().unwrap();
    bytes.into_inner()
}

fn voiced() -> Project {
    let project = gate().with("1.wav", silence(1)).with("3.wav", silence(3));
    edit(project, "a.timeline.json", r#""speaker""#, r#""voice": "1.wav", "speaker""#)
}

#[test]
fn a_sheet_has_each_line_with_its_context_and_comes_back_unchanged() {
    let project = voiced();
    done(&project, "strings export . --lang fr --out fr.csv");
    let me = "\"'- Me, \"\"Ann\"\";\nalone.\"";
    let rows = [
        format!(
            "halt,line,Keeper,Who goes there?,Qui va là ?,,,,2.00,1.wav,,{me},a.timeline.json,fr"
        ),
        format!("me,line,,{me},,,,,2.50,,Keeper: Who goes there?,,a.timeline.json,fr"),
    ];
    let sheet = text(&project, "fr.csv");
    assert!(sheet.starts_with("\u{feff}id,"), "{sheet}");
    assert_eq!(sheet.split_terminator("\r\n").skip(1).collect::<Vec<_>>(), rows);

    for (name, words) in ["=1+1", "'=1", "- Moi", "007", "'Tis", " a\\\"\n\tb "].iter().enumerate()
    {
        let expected = json!({ "text": words, "source": "- Me, \"Ann\";\nalone." });
        for file in [format!("{name}.csv"), format!("{name}.po")] {
            let table = json!({ "languages": { "fr": { "me": words } } });
            let project = gate().with("s.strings.json", table.to_string());
            done(&project, &format!("strings export . --lang fr --out {file}"));
            done(&project, &format!("strings import {file} . --lang de"));
            assert_eq!(entries(&project, "de")["me"], expected, "{file}");
        }
    }
}

#[test]
fn a_sheet_is_read_as_spreadsheets_save_it_and_the_table_keeps_its_comments() {
    let sheet = "Act one\r\nNotes|Translation |ID|Translated speaker\r\n|||\r\nok|\"Halte,\r\nlà\"|halt|Gardien\r\n||me\r\n";
    let wide = Encoding::Utf16 { big_endian: false, mark: true };
    for (separator, encoding) in
        [(",", Encoding::Utf8), (";", Encoding::Utf8WithMark), ("\t", wide)]
    {
        let project = gate().with("fr.csv", encoding.encode(&sheet.replace('|', separator)));
        done(&project, "strings import fr.csv . --lang FR");
        let halt = r#"{ "text": "Halte,\nlà", "speaker": "Gardien", "source": "Who goes there?" }"#;
        assert_eq!(text(&project, "s.strings.json"), TABLE.replace("\"Qui va là ?\"", halt));
    }
}

#[test]
fn fuzzy_and_obsolete_entries_are_left_out_and_wrapped_ones_are_joined() {
    let po = r#"msgid ""
msgstr "Language: pt_BR\n"

msgctxt "@speaker"
msgid "Keeper"
msgstr "Guarda"

# A note.
msgctxt "halt"
msgid "Who goes there?"
msgstr ""
"Quem "
"vem lá?"

#, fuzzy
#| msgid "Me."
msgctxt "me"
msgid "Me"
msgstr "Eu"

#~| msgid "Older"
#~ msgctxt "halt"
#~ msgid "Old"
#~ msgstr "Velho"
"#;
    let project = gate().with("a.po", po.replace('\n', "\r\n"));
    assert!(done(&project, "strings import a.po .").contains("1 translation into `pt_BR`; 1 left"));
    let halt = json!({ "text": "Quem vem lá?", "source": "Who goes there?", "speaker": "Guarda" });
    assert_eq!(entries(&project, "pt-BR"), json!({ "halt": halt }));
}

#[test]
fn a_faulty_file_is_refused_with_its_place_and_changes_nothing() {
    for (name, content, fault) in [
        ("a.po", "", "has no entries"),
        ("a.csv", "id,words\nhalt,a", "no row names the columns"),
        ("a.csv", "id,translation\r\nhalt,a\r\nme,\"b\r\nc,d", "never closed\n  --> a.csv:3:1"),
        ("a.csv", "id,translation\nhalt,a, b", "more cells than the header\n  --> a.csv:2:1"),
        ("a.csv", "id,translation\nhalt,a\nhalt,b", "another translation at a.csv:2:1"),
        ("a.csv", "id,translation\nhalt,#NAME?", "taken for a formula"),
        ("a.csv", "id,translation,language\nhalt,a,fr\nme,b,de", "this row is in `de`"),
        ("a.po", "msgctxt \"halt\"\nmsgid \"a\"\nnonsense", "a.po:3:"),
        ("a.po", "msgctxt \"halt\"\nmsgid \"a\"\nmsgstr \"Qui va", "a.po:3:"),
        ("a.po", "msgctxt \"halt\"\nmsgid \"a\"\nmsgstr \"a\"\n\"Qui va\n", "a.po:4:"),
        ("a.po", "msgctxt \"halt\"\nmsgid \"a\"\nmsgstr Qui va\n", "a.po:3:"),
    ] {
        let project = gate().with(name, content);
        let run = project.run(&format!("strings import {name} . --lang fr"));
        assert!(run.status == Some(2) && run.stderr.contains(fault), "{content}: {}", run.stderr);
        assert_eq!(text(&project, "s.strings.json"), TABLE);
    }
    let run =
        gate().with("a.csv", "id,translation\nhlat,a").run("strings import a.csv . --lang fr");
    assert!(
        run.stderr.contains("the id `hlat`") && run.stderr.contains("a.csv:2"),
        "{}",
        run.stderr
    );
}

#[test]
fn an_export_replaces_a_file_only_when_told_to_and_leaves_out_no_broken_timeline() {
    let project = gate().with("fr.po", "mine");
    assert_eq!(project.run("strings export . --out fr.po").status, Some(2));
    assert_eq!(text(&project, "fr.po"), "mine");
    done(&project, "strings export . --out fr.po --force");
    assert!(text(&project, "fr.po").contains("#. Seconds: 2.50\n#. Before: Keeper: Who goes"));
    for broken in ["b.timeline.json", "s.strings.json"] {
        let run = gate().with(broken, "{ oops").run("strings export . --out a.csv");
        assert!(run.status == Some(2) && run.stderr.contains(broken), "{}", run.stderr);
    }
}

#[test]
fn a_project_with_no_ids_and_no_table_gets_both_and_its_options_keep_their_values() {
    let timeline = r#"{ "duration": 4, "tracks": [ // Act one.
      { "type": "dialogue", "lines": [{ "start": 0, "end": 2, "text": "A" },
        { "start": 0, "end": 2, "text": "B" }, { "start": 2, "end": 3, "id": "a-line-1", "text": "C" }] },
      { "type": "flow", "items": [{ "t": 3, "hold": "h", "variable": "v", "options": [{ "text": "Yes" }] }] },
      { "type": "screen", "scenes": [{ "start": 0, "end": 1, "title": "Dusk" }, { "start": 1, "end": 2 }] }] }"#;
    let project = Project::new().with("acts/a.timeline.json", timeline);
    assert!(done(&project, "strings export . --lang de --out de.po").contains("added 4 ids"));
    let expected = (timeline.replace(r#""A""#, r#""A", "id": "a-line-2""#))
        .replace(r#""B""#, r#""B", "id": "a-line-3""#)
        .replace(r#""Yes""#, r#""Yes", "value": "Yes", "id": "a-option-4""#)
        .replace(r#""Dusk""#, r#""Dusk", "id": "a-title-5""#);
    assert_eq!(text(&project, "acts/a.timeline.json"), expected);
    assert!(!done(&project, "strings export . --out again.po").contains("added"));

    let filled = text(&project, "de.po").replace("msgstr \"\"\n\n", "msgstr \"Ja\"\n\n");
    let project = project.with("de.po", filled);
    assert!(project.run("strings import de.po .").stderr.contains("`--table`"));
    done(&project, "strings import de.po . --table s.strings.json");
    assert_eq!(entries(&project, "de")["a-title-5"], json!({ "text": "Ja", "source": "Dusk" }));
    assert!(text(&project, "acts/a.timeline.json").contains(r#""strings": "../s.strings.json""#));
    assert!(text(&project, "s.strings.json").lines().all(|line| line.len() < 100));
}

#[test]
fn an_empty_language_is_filled_one_entry_to_a_line() {
    let project = gate().with("s.strings.json", r#"{ "languages": { "fr": {} } }"#);
    let project = project.with("a.csv", "id,translation\nhalt,Qui va là ?\nme,Moi");
    done(&project, "strings import a.csv . --lang fr");
    assert_eq!(text(&project, "s.strings.json").lines().count(), 4);
}

#[test]
fn a_nested_timeline_goes_into_its_drivers_table() {
    let driver = r#"{ "duration": 9, "strings": "s.strings.json", "tracks": [{ "type": "control",
        "clips": [{ "start": 0, "duration": 9, "subdirector": true, "timeline": "a.timeline.json" }] }] }"#;
    let project = edit(gate(), "a.timeline.json", r#""strings": "s.strings.json","#, "");
    let project = project.with("z.timeline.json", driver).with("a.csv", "id,translation\nme,Moi");
    done(&project, "strings import a.csv . --lang fr");
    assert_eq!(entries(&project, "fr")["me"]["text"], "Moi");
}

#[test]
fn a_translation_of_older_words_is_found_until_a_translator_has_seen_it() {
    for (file, mark) in [("fr.csv", "outdated"), ("fr.po", "#, fuzzy\n")] {
        let project = gate().with("a.csv", "id,translation\nhalt,Qui ?\nme,Moi");
        done(&project, "strings import a.csv . --lang fr");
        assert_eq!(findings(&project), [""; 0]);
        let project = edit(project, "a.timeline.json", "Who goes", "Who is");
        let stale = ["stale-translation: the line `halt` has changed since it was put into `fr`"];
        assert_eq!(findings(&project), stale);
        done(&project, &format!("strings export . --lang fr --out {file}"));
        done(&project, &format!("strings import {file} ."));
        assert_eq!(findings(&project), stale);
        let project = edit(project, file, mark, "");
        done(&project, &format!("strings import {file} ."));
        assert_eq!(findings(&project), [""; 0]);
    }
}

#[test]
fn only_a_dubbed_language_lacks_voices_and_every_voice_is_measured() {
    let table = json!({ "languages": {
        "de": { "halt": "Wer?", "me": "Ich" },
        "fr": { "halt": "Qui ?", "me": { "text": "Moi", "voice": "4.wav" } },
        "it": { "halt": { "text": "Chi?", "voice": "1.wav" }, "me": "Io" },
        "it-CH": { "halt": "Chi è?" } } });
    let found =
        findings(&voiced().with("4.wav", silence(4)).with("s.strings.json", table.to_string()));
    assert_eq!(
        found[0],
        "missing-voice: the line `halt` has no voice in `fr`, though other lines have"
    );
    assert!(found.len() == 2 && found[1].starts_with("long-voice: the voice `4.wav`"), "{found:?}");
}

#[test]
fn a_subtitle_is_too_fast_unless_a_voice_or_a_hold_keeps_it_up() {
    let (long, wide) = ("word ".repeat(12), "字".repeat(26));
    let table = json!({ "languages": {
        "de": { "halt": long, "me": "Ich" },
        "fr": { "halt": { "text": long, "voice": "3.wav" }, "me": "Moi" },
        "ja": { "halt": wide, "me": "私" } } });
    let project = gate().with("3.wav", silence(3)).with("s.strings.json", table.to_string());
    let project =
        edit(project, "a.timeline.json", r#""speaker""#, r#""overrun": "hold", "speaker""#);
    let fast = "fast-subtitle: the line `halt` shows for 2.00 s, too short to read it in";
    assert_eq!(findings(&project), [format!("{fast} `de`"), format!("{fast} `ja`")]);
    let hold = r#""tracks": [{ "type": "flow", "items": [{ "t": 2, "hold": "h" }] },"#;
    assert_eq!(findings(&edit(project, "a.timeline.json", r#""tracks": ["#, hold)), [""; 0]);
}
