//! The versions of a format, and the steps that bring an older file up to date.

use std::path::Path;
use std::sync::Arc;

use jsonc_parser::cst::{CstInputValue, CstObject, CstRootNode};

use super::{Diagnostic, Fields, Json, Source, parse_json, parse_options};

/// Rewrites the root object of the file at this path from one version to the next. It edits the
/// text, so that comments stay and faults are still reported near their lines.
type FileStep = fn(&Path, &CstObject);

/// The files that people write share one version.
pub(super) const FILES: Versions<FileStep> = Versions(&[]);

/// A format's history: the step from version 1 to 2, then from 2 to 3, and so on.
pub(crate) struct Versions<Step: 'static>(pub &'static [Step]);

impl<Step> Versions<Step> {
    /// The version that this release writes.
    pub fn current(&self) -> usize {
        self.0.len() + 1
    }

    /// The steps that `version` has yet to take, in order. What is no version counts as 1.
    pub fn steps_from(&self, version: f64) -> Result<&[Step], String> {
        let current = self.current();
        if version > current as f64 {
            return Err(format!(
                "version {version} is newer than this release reads, which is version {current}"
            ));
        }
        Ok(if is_version(version) { &self.0[version as usize - 1..] } else { self.0 })
    }
}

fn is_version(number: f64) -> bool {
    number >= 1.0 && number.fract() == 0.0
}

impl Versions<FileStep> {
    /// Hands `read` the fields of a file, as the current version has them.
    pub(super) fn read<T>(
        &self,
        source: Arc<Source>,
        warnings: &mut Vec<Diagnostic>,
        read: impl FnOnce(&mut Fields<'_>) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        parse_json(&self.upgrade(source, warnings)?, warnings, |root| {
            root.object(|fields| {
                fields.json("version").map(|version| self.check(version)).transpose()?;
                fields.allow(&["$schema", "id", "name"]);
                read(fields)
            })
        })
    }

    fn check(&self, json: Json<'_>) -> Result<&[FileStep], Diagnostic> {
        let version = json.read()?;
        let steps = self.steps_from(version).map_err(|newer| {
            Diagnostic::error(newer)
                .with_code("newer-version")
                .at(json.place())
                .with_help("open it with a newer Cueline")
        })?;
        if !is_version(version) {
            json.report(json.expected("version 1").with_outcome("it is read as version 1"));
        }
        Ok(steps)
    }

    fn upgrade(
        &self,
        source: Arc<Source>,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Arc<Source>, Diagnostic> {
        if self.0.is_empty() {
            return Ok(source);
        }
        let steps = parse_json(&source, warnings, |root| {
            let written = root.entries()?.filter(|(key, _)| *key == "version").last();
            let written = written.map(|(_, it)| it).filter(|it| !it.is_null());
            written.map_or(Ok(self.0), |version| self.check(version))
        })?;
        if steps.is_empty() {
            return Ok(source);
        }
        let text = CstRootNode::parse(source.text(), &parse_options())
            .map_err(|broken| Diagnostic::error(broken.to_string()).at(source.place(0)))?;
        let root = text.object_value_or_set();
        steps.iter().for_each(|step| step(source.path(), &root));
        let current = CstInputValue::Number(self.current().to_string());
        match root.get("version") {
            Some(version) => version.set_value(current),
            // Last, so that no line before it moves.
            None => drop(root.append("version", current)),
        }
        Ok(Source::new(source.path(), text.to_string(), source.encoding()))
    }
}

/// Refuses a file's `version` if it is newer than this release reads. Not part of the stable API.
#[doc(hidden)]
pub fn check_version(json: Json<'_>) -> Result<(), Diagnostic> {
    FILES.check(json).map(drop)
}

/// The text of a file as the current version has it. Not part of the stable API.
#[doc(hidden)]
pub fn upgrade(source: Arc<Source>) -> Result<Arc<Source>, Diagnostic> {
    FILES.upgrade(source, &mut Vec::new())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assets::Encoding;

    /// A made-up history: `length` became `span`, and then `span` became `duration`.
    const THREE: Versions<FileStep> = Versions(&[
        |_, root| rename(root, "length", "span"),
        |_, root| rename(root, "span", "duration"),
    ]);

    fn rename(root: &CstObject, old: &str, new: &str) {
        let field = root.get(old).unwrap();
        let value = CstInputValue::Number(field.value().unwrap().to_string());
        field.replace_with(new, value);
    }

    fn source(text: &str) -> Arc<Source> {
        Source::new(Path::new("gate.timeline.json"), text.to_owned(), Encoding::Utf8)
    }

    fn duration(text: &str) -> Result<(f64, Vec<Diagnostic>), Diagnostic> {
        let mut warnings = Vec::new();
        let duration = THREE.read(source(text), &mut warnings, |fields| fields.need("duration"))?;
        Ok((duration, warnings))
    }

    #[test]
    fn a_file_takes_the_steps_after_its_own_version_in_order() {
        for text in [
            r#"{ "length": 6 }"#,
            r#"{ "version": null, "length": 6 }"#,
            r#"{ "version": 1, "length": 6 }"#,
            r#"{ "version": "2", "span": 6 }"#,
            r#"{ "version": 3, "duration": 6 }"#,
        ] {
            let (duration, warnings) = duration(text).unwrap();
            assert_eq!((duration, warnings.len()), (6.0, 0), "{text}");
        }
    }

    #[test]
    fn an_upgrade_keeps_comments_and_lines() {
        let old = "{\n  \"version\": 1, // first\n  \"length\": 6,\n  \"lop\": true\n}";
        let new = THREE.upgrade(source(old), &mut Vec::new()).unwrap();
        assert_eq!(new.text(), old.replace('1', "3").replace("length", "duration"));
        let (_, warnings) = duration(old).unwrap();
        assert!(warnings[0].to_string().contains("gate.timeline.json:4:"), "{warnings:?}");
    }

    #[test]
    fn a_newer_version_is_refused_and_a_senseless_one_is_read_as_the_first() {
        let fault = duration(r#"{ "version": 4, "duration": 6 }"#).unwrap_err();
        assert_eq!(
            fault.message(),
            "version 4 is newer than this release reads, which is version 3"
        );
        let (duration, warnings) = duration(r#"{ "version": 0, "length": 6 }"#).unwrap();
        assert_eq!((duration, warnings.len()), (6.0, 1));
    }
}
