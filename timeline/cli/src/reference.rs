//! Makes the manual's pages of commands and of fields from their definitions, so they cannot drift.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use clap::CommandFactory;
use cueline_timeline::schema::FileKind;
use serde_json::{Map, Value};

use crate::Cli;

const NOTE: &str = "<!-- Generated. Run `CUELINE_UPDATE=1 scripts/test reference` after changing a definition. -->";

#[track_caller]
fn assert_current(name: &str, page: &str) {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs").join(name);
    if std::env::var_os("CUELINE_UPDATE").is_some() {
        std::fs::write(&path, page).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == page, "{name} is out of date. {NOTE}");
}

#[test]
fn the_page_of_commands_is_current() {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    let mut page =
        format!("{NOTE}\n# Command reference\n\nThis is what `--help` prints for each command.\n");
    let mut pending = vec![cli];
    while let Some(mut command) = pending.pop() {
        let help = command.render_long_help().to_string();
        let help = Vec::from_iter(help.lines().map(str::trim_end)).join("\n");
        let name = command.get_bin_name().unwrap_or("cueline");
        write!(page, "\n## {name}\n\n```help\n{help}\n```\n").unwrap();
        pending.extend(Vec::from_iter(command.get_subcommands().cloned()).into_iter().rev());
    }
    assert_current("cli.md", &page);
}

#[test]
fn the_page_of_fields_is_current() {
    let mut page = Fields { text: format!("{NOTE}\n# Field reference\n\n"), ..Fields::default() };
    page.text += "Every field of every JSON file, from the schemas. Times are in seconds and lengths in metres.\n";
    for kind in FileKind::ALL {
        let schema = kind.schema();
        page.definitions = schema["$defs"].as_object().cloned().unwrap_or_default();
        page.section("##", schema["title"].as_str().unwrap(), &schema);
    }
    assert_current("fields.md", &page.text);
}

#[derive(Default)]
struct Fields {
    text: String,
    definitions: Map<String, Value>,
    written: BTreeSet<String>,
    /// The definitions that the present section has linked to.
    linked: Vec<String>,
}

impl Fields {
    /// Writes a section, and then one for each definition that it is the first to use.
    fn section(&mut self, level: &str, title: &str, schema: &Value) {
        write!(self.text, "\n{level} {title}\n\n{}\n", sentence(schema)).unwrap();
        let choices = schema["anyOf"].as_array().into_iter().flatten();
        let records = Vec::from_iter(choices.filter(|it| it["properties"].is_object()));
        if schema["properties"].is_object() {
            self.table(schema);
        } else if records.len() > 1 {
            for record in records {
                write!(self.text, "\n{}\n", sentence(record)).unwrap();
                self.table(record);
            }
        } else {
            let kind = self.kind(schema);
            write!(self.text, "\nType: {kind}.\n").unwrap();
        }
        let rules = schema["allOf"].as_array().into_iter().flatten();
        rules.for_each(|rule| _ = self.kind(&rule["then"]["properties"]["params"]));
        for name in std::mem::take(&mut self.linked) {
            if self.written.insert(name.clone()) {
                self.section("###", &name, &self.definitions[&name].clone());
            }
        }
    }

    fn table(&mut self, record: &Value) {
        if let Some(action) = record["x-action"].as_str() {
            write!(self.text, "\nThese are the `params` of `{action}`.\n").unwrap();
        }
        self.text += "\n| Field | Type | Meaning |\n|---|---|---|\n";
        // What all kinds of track have is listed once.
        let is_track = record["x-color"].is_string();
        let shared =
            self.definitions.get("CustomTrack").filter(|_| is_track).cloned().unwrap_or_default();
        for (name, field) in record["properties"].as_object().unwrap() {
            if shared["properties"][name] != *field {
                let is_required = record["required"]
                    .as_array()
                    .is_some_and(|it| it.contains(&name.as_str().into()));
                let (kind, need) = (self.kind(field), if is_required { ", required" } else { "" });
                writeln!(self.text, "| `{name}` | {kind}{need} | {} |", sentence(field)).unwrap();
            }
        }
        if is_track {
            self.text += "\nIt also has the fields of [every track](#customtrack).\n";
        }
    }

    fn kind(&mut self, schema: &Value) -> String {
        let list = |key: &str| schema[key].as_array().into_iter().flatten();
        if let Some(name) = schema["$ref"].as_str().and_then(|it| it.rsplit('/').next()) {
            self.linked.push(name.into());
            return format!("[{name}](#{})", name.to_lowercase());
        }
        let words = schema.get("const").into_iter().chain(list("enum")).map(|it| format!("`{it}`"));
        let mut choices = Vec::from_iter(words.chain(list("anyOf").map(|it| self.kind(it))));
        choices.dedup();
        match schema["type"].as_str().or(schema["type"][0].as_str()) {
            _ if !choices.is_empty() => choices.join(" or "),
            Some("array") => {
                match schema["maxItems"].as_u64().filter(|&it| schema["minItems"] == it) {
                    Some(count) => format!("{count} × {}", self.kind(&schema["items"])),
                    None => format!("list of {}", self.kind(&schema["items"])),
                }
            }
            Some("object") if schema["properties"].is_object() => {
                let fields = schema["properties"].as_object().into_iter().flatten();
                let fields = fields.map(|(name, it)| format!("`{name}`: {}", self.kind(it)));
                format!("{{{}}}", Vec::from_iter(fields).join(", "))
            }
            Some("object") => format!("map of {}", self.kind(&schema["additionalProperties"])),
            Some(kind) => {
                let name =
                    ["x-unit", "x-names", "x-asset"].iter().find_map(|key| schema[key].as_str());
                match (name.unwrap_or(kind), schema.get("minimum"), schema.get("maximum")) {
                    (name, Some(least), Some(most)) => format!("{name} from {least} to {most}"),
                    (name, ..) => name.into(),
                }
            }
            None => "anything".into(),
        }
    }
}

fn sentence(schema: &Value) -> String {
    schema["description"].as_str().unwrap_or_default().replace('|', "\\|").replace('\n', " ")
}
