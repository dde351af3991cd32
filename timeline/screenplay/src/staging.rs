//! One run, from the files that there are to those that are to be written.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use cueline_engine::assets::{Place, Severity, Source, destination, read_file, write_files};
use cueline_engine::{Diagnostic, Time};
use cueline_timeline::document::Document;
use serde_json::json;

use crate::blocking::{self, Blocked};
use crate::brief::Brief;
use crate::chance::Chance;
use crate::fountain::{self, Screenplay};
use crate::merge::{self, Prefer};
use crate::record::{self, Record, StagedBeat, beside};
use crate::script::{self, Beat, key};
use crate::set::Set;
use crate::sheet::number;
use crate::voices::Studio;
use crate::{ids, previz, reference, tidily};

/// Some twenty feature films.
const MAX_BYTES: usize = 4 << 20;
/// How many characters and things one screenplay may name, and one scene of it.
const MAX_NAMES: usize = 1000;
const MAX_NAMES_IN_SCENE: usize = 64;

/// A screenplay, where to stage it, and how.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Staging {
    /// The Fountain file.
    pub screenplay: PathBuf,
    /// The scene whose director gets the timeline.
    pub scene: PathBuf,
    /// That director's path or name. A scene's only one need not be named.
    pub director: Option<String>,
    /// The folder of `actions.json` and of asset ids, if that is not the scene's.
    pub assets: Option<PathBuf>,
    /// Chooses the take. Without one, that of the last staging, or 0.
    pub seed: Option<u64>,
    /// The folder of voices. Without one, that of the last staging, or `voices` beside the scene
    /// and beside the screenplay.
    pub voices: Option<PathBuf>,
    /// The command that makes a scratch voice for each line that has no recording.
    pub voices_from: Option<String>,
    /// Who wins a conflict. With nobody, a conflict is an error.
    pub prefer: Option<Prefer>,
    /// Whether the timeline is replaced, edits and all.
    pub discards_edits: bool,
    is_previz: bool,
}

/// A staging that is yet to be saved.
#[derive(Debug)]
#[non_exhaustive]
pub struct Staged {
    /// The files that are new or changed, with all that they are to hold.
    pub files: Vec<(PathBuf, Vec<u8>)>,
    /// The timeline's file.
    pub timeline: PathBuf,
    /// Its length, with every branch.
    pub duration: Time,
    /// How many lines it has.
    pub lines: usize,
    /// How many of those have a voice.
    pub voiced: usize,
    /// How many shots it has.
    pub shots: usize,
}

impl Staging {
    /// For a director of a scene that exists. Its timeline need not.
    pub fn in_scene(
        screenplay: impl Into<PathBuf>,
        scene: impl Into<PathBuf>,
        director: Option<&str>,
    ) -> Self {
        Self {
            screenplay: screenplay.into(),
            scene: scene.into(),
            director: director.map(String::from),
            ..Self::default()
        }
    }

    /// For a project of stand-ins in `folder`, which is made, or brought up to date.
    pub fn previz(screenplay: impl Into<PathBuf>, folder: impl AsRef<Path>) -> Self {
        Self {
            is_previz: true,
            ..Self::in_scene(
                screenplay,
                folder.as_ref().join(previz::SCENE),
                Some(previz::DIRECTOR),
            )
        }
    }

    /// Stages it, and writes nothing but scratch voices. `report` gets each warning, and each of the
    /// errors or conflicts that the returned error counts.
    pub fn run(&self, mut report: impl FnMut(&Diagnostic)) -> Result<Staged, Diagnostic> {
        let mut faults = Vec::new();
        let staged = self.stage(&mut faults);
        faults.sort_by_cached_key(|it| it.place().map(|it| (it.path().to_owned(), it.offset())));
        faults.iter().for_each(&mut report);
        staged
    }

    fn stage(&self, faults: &mut Vec<Diagnostic>) -> Result<Staged, Diagnostic> {
        let screenplay = self.read()?;
        let name = screenplay.title.clone().unwrap_or_else(|| record::stem(&self.screenplay));
        let (mut set, mut beats, mut files) = match self.is_previz {
            true => self.stand_in(screenplay, faults)?,
            false => self.cast(screenplay, faults)?,
        };
        faults.extend(set.game.world_mut().diagnostics_mut().take());
        faults.extend(set.lacks(&beats));
        let (path, strings) = (set.timeline.clone(), beside(&set.timeline, "strings"));
        let (mut old, keeps_edits) = (Record::of(&path)?, path.exists() && !self.discards_edits);
        let renamed = ids::give(&mut beats, &old.beats, &record::stem(&self.screenplay));
        let mut new = self.settings(&old, &path);
        let voices = self.studio(&old, &new, &path, faults)?.voices(&beats, &old.beats, faults)?;
        // Read only now, since making voices can take minutes.
        let mut file = keeps_edits.then(|| Document::open(&path)).transpose()?;
        if let Some(file) = file.as_mut().filter(|_| !renamed.is_empty()) {
            file.set_text(&ids::rename(file.text(), &renamed))?;
            old.timeline =
                ids::rename(&old.timeline.to_string(), &renamed).parse().unwrap_or_default();
        }

        let brief = Brief {
            chance: Chance(new.seed),
            is_previz: new.previz,
            voices,
            folder: self.screenplay.parent().unwrap_or(Path::new("")),
            pins: merge::pins(&old, file.as_ref(), new.seed == old.seed),
        };
        let Blocked { duration, tracks, spans } = blocking::block(&beats, &mut set, &brief, faults);
        if new.previz {
            *faults = faults.drain(..).map(previz::forgive).collect();
        }
        refuse(faults, "fault", "in the screenplay")?;
        new.timeline = json!({
            "name": name, "duration": number(duration), "strings": reference(&strings, &path), "tracks": tracks,
        });
        new.beats = beats
            .iter()
            .map(|it| StagedBeat {
                id: it.id.clone(),
                role: ids::role(it),
                text: it.text.clone(),
                during: spans.get(&it.id).copied(),
                recording: brief.voices.get(&it.id).and_then(|it| it.recording.clone()),
            })
            .collect();

        let timeline = match file {
            Some(file) => self.merged(file, &old, &new, faults)?,
            None => Document::from_value(&path, &new.timeline)?,
        };
        let record = Document::from_value(beside(&path, "staging"), &json!(new))?;
        let table = Document::from_value(&strings, &json!({ "languages": {} }))?;
        let table = (timeline.value()["strings"] == new.timeline["strings"] && !strings.exists())
            .then_some(&table);
        files.extend(
            table
                .into_iter()
                .chain([&timeline, &record])
                .map(|it| (it.path().to_owned(), it.bytes())),
        );
        files.retain(|(path, bytes)| !read_file(path).is_ok_and(|it| it == *bytes));
        let count = |list: &str| {
            timeline.tracks().filter_map(|it| it.value()[list].as_array()).map(Vec::len).sum()
        };
        let (lines, shots, voiced) = (count("lines"), count("shots"), brief.voices.len());
        Ok(Staged { files, timeline: path, duration: timeline.duration(), lines, voiced, shots })
    }

    /// A record with nothing staged yet, whose settings are these, or else those of the last.
    fn settings(&self, old: &Record, timeline: &Path) -> Record {
        let command = self.voices_from.as_ref().map(|it| format!("{:x}", Chance(0).hash(&[it])));
        Record {
            version: 1,
            previz: self.is_previz || old.previz,
            seed: self.seed.unwrap_or(old.seed),
            voices: self.voices.as_ref().map(|it| reference(it, timeline)).or(old.voices.clone()),
            voices_from: command.or(old.voices_from.clone()),
            ..Record::default()
        }
    }

    fn studio(
        &self,
        old: &Record,
        new: &Record,
        timeline: &Path,
        faults: &[Diagnostic],
    ) -> Result<Studio<'_>, Diagnostic> {
        let folders: Vec<_> = match &new.voices {
            Some(given) => vec![destination(&timeline.with_file_name(given))],
            None => [&self.scene, &self.screenplay].map(|it| it.with_file_name("voices")).into(),
        };
        if new.voices.is_some() && !folders[0].is_dir() && self.voices_from.is_none() {
            let fault = Diagnostic::error(format!("there is no folder `{}`", folders[0].display()));
            return Err(fault.with_help("say where the voices are with `--voices`"));
        }
        let is_doomed =
            faults.iter().any(|it| it.is_error() && !(new.previz && previz::is_forgiven(it)));
        let command = self.voices_from.as_deref().filter(|_| !is_doomed);
        Ok(Studio { folders, command, is_recast: new.voices_from != old.voices_from })
    }

    fn read(&self) -> Result<Screenplay, Diagnostic> {
        let bytes = read_file(&self.screenplay)?;
        let refuse = |why: &str, help: &str| {
            Err(Diagnostic::error(why).at(Place::file(&self.screenplay)).with_help(help))
        };
        if bytes.len() > MAX_BYTES {
            return refuse("a screenplay may be at most 4 MiB", "stage it in parts");
        }
        if [&b"%PDF"[..], b"PK\x03", b"{\\rtf", b"<?xml"].iter().any(|it| bytes.starts_with(it)) {
            return refuse("this is not plain text", "export the screenplay as Fountain");
        }
        let screenplay = fountain::read(&Source::decode(&self.screenplay, &bytes)?)?;
        if screenplay.elements.is_empty() {
            return refuse(
                "there is nothing here to stage",
                "write a name in capitals, with its speech on the next row",
            );
        }
        Ok(screenplay)
    }

    /// As [`stand_in`](Self::stand_in), for a scene that has its cast.
    fn cast(
        &self,
        mut screenplay: Screenplay,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<(Set, Vec<Beat>, Files), Diagnostic> {
        let set = self.load(&Document::open(&self.scene)?, &[])?;
        if Record::of(&set.timeline)?.previz {
            previz::add_title(&mut screenplay, &Place::file(&self.screenplay));
        }
        let beats = script::beats(screenplay.elements, |name| set.part(name).is_some(), faults);
        check_size(&beats).map(|()| (set, beats, Vec::new()))
    }

    fn load(&self, scene: &Document, files: &[(PathBuf, Vec<u8>)]) -> Result<Set, Diagnostic> {
        Set::load(scene, self.director.as_deref(), self.assets.as_deref(), files)
    }

    /// The set of a previz, its beats, and the files that it needs.
    fn stand_in(
        &self,
        mut screenplay: Screenplay,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<(Set, Vec<Beat>, Files), Diagnostic> {
        let timeline = self.scene.with_file_name(previz::TIMELINE);
        let own = [&self.scene, &timeline].into_iter().find(|it| it.exists());
        if let Some(path) = own
            && !Record::of(&timeline)?.previz
        {
            let fault =
                Diagnostic::error(format!("`{}` exists, and is not a previz", path.display()));
            return Err(
                fault.with_help("choose another folder, or stage into that scene with `--scene`")
            );
        }
        previz::add_title(&mut screenplay, &Place::file(&self.screenplay));
        let beats = script::beats(screenplay.elements, |_| false, faults);
        check_size(&beats)?;
        let scene = previz::scene(&self.scene, &beats, faults)?;
        let mut files = previz::models(&self.scene.with_file_name(""));
        let set = self.load(&scene, &files)?;
        files.push((self.scene.clone(), scene.bytes()));
        Ok((set, beats, files))
    }

    fn merged(
        &self,
        mut file: Document,
        old: &Record,
        new: &Record,
        faults: &mut Vec<Diagnostic>,
    ) -> Result<Document, Diagnostic> {
        let (timeline, conflicts) =
            merge::merge(old, &file, new, self.prefer.unwrap_or(Prefer::Timeline));
        faults.extend(conflicts.into_iter().map(|it| match self.prefer {
            Some(Prefer::Timeline) => {
                it.with_severity(Severity::Warning).with_outcome("the edit is kept")
            }
            Some(Prefer::Screenplay) => {
                it.with_severity(Severity::Warning).with_outcome("the edit is dropped")
            }
            None => it,
        }));
        let help = "settle them by hand, or with `--prefer timeline` or `--prefer screenplay`";
        refuse(faults, "conflict", "with edits of the timeline")
            .map_err(|it| it.with_help(help))?;
        if old.timeline.is_null()
            && file.tracks().any(|it| {
                matches!(&*it.kind(), "camera" | "dialogue") && it.value()["id"].is_null()
            })
        {
            let fault = Diagnostic::warning(
                "this timeline has shots or lines of its own, which play beside the staged ones",
            );
            faults.push(
                fault
                    .at(Place::file(file.path()))
                    .with_help("delete them, or start afresh with `--discard-edits`"),
            );
        }
        tidily(&mut file, |file| file.set("", timeline))?;
        Ok(file)
    }
}

type Files = Vec<(PathBuf, Vec<u8>)>;

fn check_size(beats: &[Beat]) -> Result<(), Diagnostic> {
    let scenes = script::scenes(beats).into_iter().map(|it| (it, MAX_NAMES_IN_SCENE, "scene"));
    for (beats, most, what) in scenes.chain([(beats, MAX_NAMES, "screenplay")]) {
        let mut names = HashSet::new();
        for beat in beats {
            names.extend(beat.names().into_iter().map(|it| key(it.0)));
            if names.len() > most {
                let message = format!("a {what} may name at most {most} characters and things");
                return Err(Diagnostic::error(message).at(beat.place.clone()));
            }
        }
    }
    Ok(())
}

fn refuse(faults: &[Diagnostic], noun: &str, whereabouts: &str) -> Result<(), Diagnostic> {
    match faults.iter().filter(|it| it.is_error()).count() {
        0 => Ok(()),
        count => {
            let plural = if count == 1 { "" } else { "s" };
            Err(Diagnostic::error(format!("{count} {noun}{plural} {whereabouts}"))
                .with_outcome("nothing was written"))
        }
    }
}

impl Staged {
    /// Writes the files. None takes its name until all are on disk, since a timeline and its record
    /// must stay in step.
    pub fn save(&self) -> Result<(), Diagnostic> {
        write_files(&self.files)
    }
}
