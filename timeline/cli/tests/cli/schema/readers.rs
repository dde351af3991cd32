//! The schemas are written beside the readers, and this keeps the two in step. It walks each
//! schema, makes the smallest file that reaches each part, and asks the real reader about it.

use std::collections::BTreeSet;
use std::path::Path;

use cueline_engine::Diagnostic;
use cueline_engine::animation::KeyframeClip;
use cueline_engine::scene::{Prefab, Scene};
use cueline_timeline::effects::EffectFile;
use cueline_timeline::schema::FileKind;
use cueline_timeline::testing::{Headless, Script};
use cueline_timeline::{Strings, Timeline, manifest};
use serde_json::{Value, json};

type Words = BTreeSet<String>;

/// All that the reader has to say about a file.
fn faults(kind: FileKind, file: &Value) -> Vec<Diagnostic> {
    let (folder, mut game) = (tempfile::tempdir().unwrap(), Headless::new());
    let path = folder.path().join(kind.pattern().replace('*', "probe"));
    game.add_file(folder.path().join("other.timeline.json"), "{}");
    game.add_file(&path, format!("{file:#}"));
    let world = game.world_mut();
    let outcome = match kind {
        FileKind::Timeline => world.load::<Timeline>(path).map(drop),
        FileKind::Scene => world.load::<Scene>(path).map(drop),
        FileKind::Prefab => world.load::<Prefab>(path).map(drop),
        FileKind::Effect => world.load::<EffectFile>(path).map(drop),
        FileKind::Clip => world.load::<KeyframeClip>(path).map(drop),
        FileKind::Strings => world.load::<Strings>(path).map(drop),
        FileKind::Actions => manifest::read(world, folder.path()).map(drop),
        FileKind::Script => {
            return Script::parse(&file.to_string())
                .map_or_else(|fault| vec![fault], |script| script.warnings().to_vec());
        }
        other => panic!("no reader is known for {other:?}"),
    };
    world.diagnostics_mut().take().into_iter().chain(outcome.err()).collect()
}

/// Each one-word string in the libraries' source. Any key that a reader asks for is among them.
fn words_in_source() -> Words {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let files = ["engine/src", "timeline/src"].map(|it| walkdir::WalkDir::new(root.join(it)));
    let mut words = Words::new();
    for file in files.into_iter().flatten().map(Result::unwrap) {
        if file.path().extension().is_some_and(|suffix| suffix == "rs") {
            let source = std::fs::read_to_string(file.path()).unwrap();
            let is_word = |text: &&str| {
                text.starts_with(|it: char| it.is_ascii_lowercase() || it == '$')
                    && text[1..].chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
            };
            words.extend(source.split('"').filter(is_word).map(str::to_owned));
        }
    }
    words
}

fn quoted(text: &str) -> Words {
    text.split('`').skip(1).step_by(2).map(str::to_owned).collect()
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn fields_of(schema: &Value) -> Words {
    schema["properties"].as_object().into_iter().flat_map(|it| it.keys().cloned()).collect()
}

fn words_of(schema: &Value) -> Words {
    let words = list(&schema["enum"]).iter().chain([&schema["const"]]);
    words.filter_map(Value::as_str).map(str::to_owned).collect()
}

/// Makes a whole file from a value for the part that is being visited.
type Wrap<'a> = &'a dyn Fn(Value) -> Value;

struct Walk<'a> {
    kind: FileKind,
    root: &'a Value,
    candidates: &'a Words,
    /// The definitions that have been visited, in any kind of file.
    visited: &'a mut Words,
    differences: &'a mut Vec<String>,
}

impl<'a> Walk<'a> {
    fn resolve(&self, schema: &'a Value) -> &'a Value {
        schema["$ref"].as_str().map_or(schema, |it| self.root.pointer(&it[1..]).unwrap())
    }

    fn smallest(&self, schema: &'a Value) -> Value {
        match schema["x-names"].as_str() {
            Some("timeline") => return json!("other.timeline.json"),
            Some("property") => return json!("values.any"),
            _ => {}
        }
        let target = self.resolve(schema);
        let given = [&schema["const"], &schema["default"], &schema["examples"][0]];
        if let Some(value) = given.into_iter().chain([&target["enum"][0]]).find(|it| !it.is_null())
        {
            return value.clone();
        }
        if let Some(first) = target["anyOf"].get(0) {
            return self.smallest(first);
        }
        match target["type"].as_str() {
            Some("object") => {
                let keys = list(&schema["required"]).iter().chain(list(&target["required"]));
                let keys =
                    keys.chain(list(&target["then"]["required"])).map(|key| key.as_str().unwrap());
                keys.map(|key| (key, self.smallest(&target["properties"][key]))).collect()
            }
            Some("array") => (0..target["minItems"].as_u64().unwrap_or(0))
                .map(|_| self.smallest(&target["items"]))
                .collect(),
            Some("string") => json!("any"),
            Some("boolean") => json!(true),
            _ => json!(target["minimum"].as_f64().unwrap_or(1.0).max(1.0)),
        }
    }

    /// `rivals` are the schemas that could stand in the same place, this one among them.
    fn visit(&mut self, written: &'a Value, rivals: &[&'a Value], wrap: Wrap<'_>, at: &str) {
        let schema = self.resolve(written);
        self.compare_values(written, rivals, wrap, at);
        let name = written["$ref"].as_str().and_then(|it| it.strip_prefix("#/$defs/"));
        let is_open = schema["additionalProperties"] == true;
        if name.is_some_and(|name| !self.visited.insert(name.to_owned())) || is_open {
            return;
        }
        let at = name.unwrap_or(at);
        let is_vector = schema.get("maxItems").is_some_and(|most| *most == schema["minItems"]);
        if let Some(choices) = schema["anyOf"].as_array() {
            let rivals: Vec<_> = choices.iter().map(|it| self.resolve(it)).collect();
            let has_shape = |it: &&Value| it.get("type").or(it.get("$ref")).is_some();
            choices.iter().filter(has_shape).for_each(|it| self.visit(it, &rivals, wrap, at));
        } else if let Some(fields) = schema["properties"].as_object() {
            let object = self.smallest(written);
            self.compare_fields(schema, rivals, &object, wrap, at);
            for (key, field) in fields {
                let with = |value| {
                    let mut object = object.clone();
                    object[key] = value;
                    wrap(object)
                };
                let rivals: Vec<_> =
                    rivals.iter().chain([&schema]).map(|it| &it["properties"][key]).collect();
                self.visit(field, &rivals, &with, &format!("{at}.{key}"));
            }
        } else if schema["items"].is_object() && !is_vector {
            let length = schema["minItems"].as_u64().unwrap_or(1) as usize;
            self.visit(&schema["items"], &[], &|item| wrap(vec![item; length].into()), at);
        } else if schema["additionalProperties"].is_object() {
            let values = &schema["additionalProperties"];
            self.visit(values, &[], &|value| wrap(json!({ "any": value })), at);
        }
    }

    /// A `null` field counts as absent if the reader asks for it, and is reported if not.
    fn compare_fields(
        &mut self,
        schema: &Value,
        rivals: &[&Value],
        object: &Value,
        wrap: Wrap<'_>,
        at: &str,
    ) {
        let described = fields_of(schema);
        let mut asked: Words = self.candidates | &described;
        // Only so many warnings are kept of one file.
        for keys in Vec::from_iter(asked.clone()).chunks(900) {
            let mut object = object.clone();
            for key in keys {
                object.as_object_mut().unwrap().entry(key).or_insert(Value::Null);
            }
            for fault in faults(self.kind, &wrap(object)) {
                if let Some(rest) = fault.message().strip_prefix("unknown field `") {
                    asked.remove(rest.split('`').next().unwrap());
                }
            }
        }
        // To tell rivals apart, a reader asks for the fields of several.
        let allowed = rivals.iter().fold(described.clone(), |all, it| &all | &fields_of(it));
        for (keys, what) in
            [(&described - &asked, "is not read"), (&asked - &allowed, "is lacking")]
        {
            self.differences.extend(keys.iter().take(9).map(|key| format!("{at}.{key} {what}")));
        }
    }

    /// Words, defaults and limits.
    fn compare_values(&mut self, written: &'a Value, rivals: &[&Value], wrap: Wrap<'_>, at: &str) {
        let (schema, kind) = (self.resolve(written), self.kind);
        let refusal = |value: &Value| {
            let is_refusal = |fault: &Diagnostic| {
                ["expected ", "unknown track"].iter().any(|it| fault.message().starts_with(it))
                    || fault.message().contains("` is missing")
            };
            faults(kind, &wrap(value.clone())).into_iter().find(is_refusal)
        };
        if schema["additionalProperties"] == true {
            return;
        }
        let smallest = self.smallest(written);
        let limits = [&schema["minimum"], &schema["maximum"]];
        let allowed = list(&schema["enum"]).iter().chain(limits).chain([&smallest]);
        for fault in allowed.filter(|it| !it.is_null()).filter_map(refusal) {
            self.differences.push(format!("{at} allows what is refused: {}", fault.message()));
        }
        for (limit, step) in limits.into_iter().zip([-1.0, 1.0]) {
            if limit.as_f64().is_some_and(|limit| refusal(&json!(limit + step)).is_none()) {
                self.differences.push(format!("{at} is read beyond its limit of {limit}"));
            }
        }
        if !words_of(schema).is_empty() {
            let described = rivals.iter().fold(words_of(schema), |all, it| &all | &words_of(it));
            let read = refusal(&json!("?????")).map(|fault| {
                let listed = fault.help().or(fault.message().split(", found").next()).unwrap();
                quoted(listed).into_iter().filter(|it| it.parse::<bool>().is_err()).collect()
            });
            if read.as_ref() != Some(&described) {
                self.differences.push(format!("{at} has {described:?}, and the reader {read:?}"));
            }
        }
    }
}

#[test]
fn schemas_and_readers_agree_on_every_field_word_and_limit() {
    let (candidates, mut visited, mut differences) = (words_in_source(), Words::new(), Vec::new());
    let mut objects = Words::new();
    // The keys of `assets.json` are free.
    for &kind in FileKind::ALL.iter().filter(|kind| **kind != FileKind::Assets) {
        let root = &kind.schema();
        let is_read = |it: &Value| it.get("properties").is_some() && it.get("x-action").is_none();
        let defs = root["$defs"].as_object().unwrap().iter();
        objects.extend(defs.filter(|(_, it)| is_read(it)).map(|(name, _)| name.clone()));
        let (visited, differences) = (&mut visited, &mut differences);
        let mut walk = Walk { kind, root, candidates: &candidates, visited, differences };
        walk.visit(root, &[], &|file| file, kind.name());
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    assert_eq!(&objects - &visited, Words::new(), "these were never reached");
}

#[test]
fn a_schema_that_has_drifted_is_caught() {
    let mut root = FileKind::Timeline.schema();
    let cue = &mut root["$defs"]["Cue"]["properties"];
    cue.as_object_mut().unwrap().remove("fadeIn");
    cue["reverb"] = json!({ "type": "number" });
    cue["sync"]["enum"] = json!(["free"]);
    cue["volume"]["maximum"] = json!(2);
    let (mut visited, mut found) = (Words::new(), Vec::new());
    let (kind, candidates) = (FileKind::Timeline, &words_in_source());
    let mut walk =
        Walk { kind, root: &root, candidates, visited: &mut visited, differences: &mut found };
    walk.visit(&root, &[], &|file| file, "");
    let places: Words = found.iter().map(|it| it.split(' ').next().unwrap().to_owned()).collect();
    assert_eq!(Vec::from_iter(places), ["Cue.fadeIn", "Cue.reverb", "Cue.sync", "Cue.volume"]);
}

#[test]
fn the_params_of_built_in_actions_are_those_of_their_types() {
    let (schema, game) = (FileKind::Timeline.schema(), Headless::new());
    let defs = schema["$defs"].as_object().unwrap();
    for action in game.world().actions() {
        let described = defs.values().find(|it| it["x-action"] == action.name());
        let (described, traced) = (described.unwrap_or(&Value::Null), action.schema());
        assert_eq!(fields_of(described), fields_of(&traced), "{}", action.name());
        assert_eq!(described["required"], traced["required"], "{}", action.name());
    }
}
