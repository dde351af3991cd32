//! The manual's JSON. Each block is told by its shape, and given to the command that takes it.

use cueline_engine::assets::{Source, parse_json};
use cueline_timeline::schema::FileKind;
use serde_json::{Value, json};

use super::Page;
use crate::{Project, Run, repository};

/// The name and the content of a file that is, or holds, `block`.
fn whole_file(block: Value) -> (&'static str, Value) {
    let has = |key| block.get(key).is_some();
    match () {
        _ if has("entities") => ("a.scene.json", block),
        _ if has("root") => ("a.prefab.json", block),
        _ if has("layers") => ("a.effect.json", block),
        _ if has("languages") => ("a.strings.json", block),
        _ if has("actions") => ("actions.json", block),
        _ if block["tracks"][0]["trait"].is_string() => ("a.anim.json", block),
        _ if has("tracks") || has("duration") => ("a.timeline.json", block),
        _ if block[0]["op"].is_string() => ("a.script.json", block),
        _ if block.is_array() => whole_file(json!({ "duration": 60, "tracks": block })),
        _ if has("type") => whole_file(json!([block])),
        _ if has("action") => whole_file(json!({ "type": "signal", "markers": [block] })),
        _ => whole_file(json!({ "entities": [block] })),
    }
}

fn trace_sample(project: &Project, options: &str) -> String {
    let mut command = project.command(&format!("trace {options}"));
    let output = command.arg(repository().join("assets/scenes/sample.scene.json")).output();
    let output = output.unwrap();
    String::from_utf8([output.stderr, output.stdout].concat()).unwrap()
}

fn faults_of_file(project: Project, name: &str, file: &Value) -> Vec<String> {
    let schema = jsonschema::validator_for(&FileKind::of(name).unwrap().schema()).unwrap();
    let mut faults: Vec<_> = schema.iter_errors(file).map(|it| it.to_string()).collect();
    let project = project.with(name, file.to_string());
    if name == "a.script.json" {
        let said = trace_sample(&project, "--script a.script.json");
        let is_fault = |line: &&str| line.starts_with("warning") || line.starts_with("error");
        faults.extend(said.lines().filter(is_fault).map(str::to_owned));
        return faults;
    }
    let report: Value = project.run(&format!("check {name} --json")).stdout.parse().unwrap();
    let findings = report["findings"].as_array().unwrap().iter();
    faults.extend(findings.filter(|it| it["code"] != "missing-asset").map(Value::to_string));
    faults
}

fn faults(text: &str) -> Vec<String> {
    let source = Source::decode("block.json".as_ref(), text.as_bytes()).unwrap();
    let block = match parse_json(&source, &mut Vec::new(), |root| Ok(root.to_value())) {
        Ok(block) => block,
        Err(fault) => return vec![fault.to_string()],
    };
    let (project, has) = (Project::new(), |key| block.get(key).is_some());
    // Other programs' settings, and a report whose shape the tests of `check` hold.
    if has("json.schemas") || has("mcpServers") || has("findings") {
        return Vec::new();
    }
    if has("tick") {
        let journal = trace_sample(&project, "--json");
        return Vec::from_iter((!journal.contains(text)).then_some(journal));
    }
    if block[0].is_array() {
        let Run { stderr, .. } = project.with("in.json", text).run("import in.json --out out");
        return stderr.lines().map(str::to_owned).collect();
    }
    let model = std::fs::read(repository().join("assets/models/traveller.glb")).unwrap();
    let (name, file) = whole_file(block);
    faults_of_file(project.with("traveller.glb", model), name, &file)
}

#[test]
fn every_json_block_loads_with_no_fault_but_the_files_that_it_names() {
    // The tutorial's files belong together, and its own test plays them.
    for page in Page::all().iter().filter(|page| page.name() != "tutorial.md") {
        for (_, text) in page.blocks.iter().filter(|(language, _)| language.starts_with("json")) {
            assert_eq!(faults(text), [""; 0], "in {}:\n{text}", page.name());
        }
    }
}

#[test]
fn a_slip_in_a_block_of_any_shape_is_found() {
    for text in [
        r#"{ "name": "A", "transfrom": {} }"#,
        r#"{ "type": "activation", "spans": [{ "start": 2, "end": 1 }] }"#,
        r#"{ "t": 1, "action": "audio.play", "params": {} }"#,
        r#"[{ "at": 1, "op": "pause", "entity": "Nobody" }]"#,
        r#"{"tick":151,"at":2.5}"#,
        r#"{ "duration": … }"#,
    ] {
        assert!(!faults(text).is_empty(), "{text}");
    }
}
