//! Languages, branches and screenplays.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use cueline_engine::assets::{Source, write_files};
use cueline_engine::{Diagnostic, Time};
use cueline_screenplay::Staging;
use cueline_timeline::document::Document;
use cueline_timeline::{Subtitles, inspect};
use serde_json::Value;

use super::Workbench;
use crate::library::stem;

#[derive(Default)]
pub struct Story {
    language: String,
    /// What each hold's variable is taken to be.
    answers: BTreeMap<String, Value>,
    /// How long the open timeline takes to play up to each of its times, as of one edition of the stage.
    played: Option<(u64, Played)>,
}

type Played = Box<dyn Fn(Time) -> Time + Send>;

/// A hold that sets a variable, with the text and the value of each option.
pub struct Question {
    pub variable: String,
    pub options: Vec<(String, Value)>,
}

impl Workbench {
    /// Previews in a language, or with an empty name as it is written.
    pub fn set_language(&mut self, language: &str) {
        self.story.language = language.into();
        self.scrub(self.playhead);
    }

    /// Shows the branch that follows if a hold's `variable` has this value.
    pub fn choose(&mut self, variable: &str, value: Value) {
        self.story.answers.insert(variable.into(), value);
        // A director remembers the jumps that it has taken.
        self.rebuild();
        self.scrub(self.playhead);
    }

    pub(crate) fn questions(&self) -> Vec<Question> {
        let tracks =
            self.timeline().into_iter().flat_map(Document::tracks).filter(|it| it.kind() == "flow");
        let option = |it: &Value| {
            let value = ["value", "id", "text"].iter().find_map(|field| it.get(field))?;
            Some((it["text"].as_str().map_or_else(|| value.to_string(), Into::into), value.clone()))
        };
        let question = |hold: &Value| {
            let options = hold["options"].as_array()?.iter().filter_map(option).collect();
            Some(Question { variable: hold["variable"].as_str()?.into(), options })
        };
        tracks.flat_map(|it| it.items()).filter_map(question).collect()
    }

    /// The stretches of the open timeline that the branch which plays leaves out.
    pub(crate) fn passed_over(&self) -> Vec<Range<Time>> {
        // A nested timeline's jumps are ignored.
        let status = self.status().filter(|_| self.levels.len() == 1);
        status.map(|it| inspect::passed_over(&it.timeline, self.world())).unwrap_or_default()
    }

    /// How many times as long as it is written a stretch of the open timeline plays.
    pub(crate) fn stretch(&self, Range { start, end }: Range<Time>) -> f64 {
        let played = self.story.played.as_ref().filter(|_| end > start);
        played.map_or(1.0, |(_, played)| (played(end) - played(start)).fraction_of(end - start))
    }

    /// Gives the world the language and the answers that were chosen.
    pub(super) fn tell_story(&mut self) {
        if self.world().language().unwrap_or_default() != self.story.language {
            self.stage.world_mut().set_language(&self.story.language);
            self.stage.edition += 1;
        }
        for (variable, value) in &self.story.answers {
            self.stage.world_mut().set_variable(variable, value.clone());
        }
        if self.story.played.as_ref().is_none_or(|it| it.0 != self.stage.edition) {
            let has_lines =
                self.timeline().is_some_and(|it| it.tracks().any(|it| it.kind() == "dialogue"));
            let level = self.levels.last().filter(|_| has_lines);
            self.story.played = level.and_then(|level| {
                let timeline = self.stage.loaded(&level.file)?;
                let played =
                    inspect::played_time(self.stage.world_mut(), &timeline, Some(level.entity));
                Some((self.stage.edition, Box::new(played) as _))
            });
        }
    }

    /// Stages a screenplay on the outermost director, as `cueline stage` does, keeping the edits of
    /// its timeline. It saves first. An undo takes the new staging back.
    pub fn stage_screenplay(&mut self, screenplay: &Path) -> Result<(), Diagnostic> {
        self.level()?;
        self.save()?;
        let (scene, first) = (self.scene().path(), &self.levels[0]);
        let record = Document::open(first.file.with_file_name(stem(&first.file) + ".staging.json"));
        let mut staging = match record.is_ok_and(|it| it.value()["previz"] == true) {
            true => Staging::previz(screenplay, scene.with_file_name("")),
            false => Staging::in_scene(screenplay, scene, Some(&self.world().path(first.entity))),
        };
        staging.assets = Some(self.setup.project_folder(scene).into());
        let mut cause = None;
        let staged =
            staging.run(|fault| _ = fault.is_error().then(|| cause.get_or_insert(fault.clone())));
        let files = staged.map_err(|fault| cause.unwrap_or(fault))?.files.into_iter();
        let (texts, others): (Vec<_>, Vec<_>) =
            files.partition(|it| it.0.extension().is_some_and(|it| it == "json"));
        write_files(&others)?;
        self.change_any(|files| {
            texts.iter().try_for_each(|(path, bytes)| {
                let (path, text) =
                    (cueline_engine::assets::destination(path), Source::decode(path, bytes)?);
                match path.exists() {
                    true => files.open(&path)?.set_text(text.text()),
                    false => Document::from_text(path, text.text()).map(|it| files.add(it)),
                }
            })
        })?;
        self.select_items([]);
        Ok(())
    }
}
