//! Finding each line's voice, and making scratch ones.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use cueline_engine::assets::Printable;
use cueline_engine::audio::Sound;
use cueline_engine::{Diagnostic, World};

use crate::chance::Chance;
use crate::record::{Recording, StagedBeat};
use crate::script::{Beat, key};

/// So many recordings that no line has are compared with the ids.
const MOST_STRAYS: usize = 200;
const FORMATS: [&str; 4] = ["ogg", "wav", "flac", "mp3"];

pub struct Voice {
    pub path: PathBuf,
    pub length: f64,
    /// A scratch voice has none.
    pub recording: Option<Recording>,
}

pub struct Studio<'a> {
    /// Where recordings are looked for. Scratch voices are kept below the first.
    pub folders: Vec<PathBuf>,
    /// What makes scratch voices.
    pub command: Option<&'a str>,
    /// Whether those that there are come from another command.
    pub is_recast: bool,
}

impl Studio<'_> {
    /// By the ids of lines.
    pub fn voices(
        &self,
        beats: &[Beat],
        old: &[StagedBeat],
        faults: &mut Vec<Diagnostic>,
    ) -> Result<HashMap<String, Voice>, Diagnostic> {
        let (mut recordings, mut speakers, mut voices) =
            (self.recordings(), HashMap::new(), HashMap::new());
        let known = HashMap::<_, _>::from_iter(
            old.iter().filter_map(|it| Some((&it.id, it.recording.as_ref()?))),
        );
        for (beat, line) in
            beats.iter().filter_map(|it| Some((it, it.line()?))).filter(|it| !it.0.text.is_empty())
        {
            let count = speakers.len();
            let speaker = *speakers.entry(key(&line.character)).or_insert(count);
            // Named after its words too, so that a rewritten line never keeps the old ones.
            let words = Chance(0).hash(&[&key(&line.character), &beat.text]) as u32;
            let scratch = self.folders[0].join(format!("scratch/{}.{words:08x}.wav", beat.id));
            let recorded = recordings.remove(&beat.id.to_lowercase());
            let is_wanted = recorded.is_none() && (self.is_recast || !scratch.exists());
            if let Some(command) = self.command.filter(|_| is_wanted) {
                speak(command, beat, speaker, &scratch).map_err(|why| {
                    let fault = Diagnostic::error(format!(
                        "`--voices-from` made no voice for this line: {why}"
                    ));
                    fault
                        .at(beat.place.clone())
                        .with_help("give a command such as `flite -t {text} -o {out}`")
                })?;
            }
            let recording = recorded
                .as_ref()
                .map(|it| recording(beat, it, known.get(&beat.id).copied(), faults));
            if let Some(path) = recorded.or(Some(scratch).filter(|it| it.exists())) {
                voices.insert(beat.id.clone(), Voice { length: length(&path)?, path, recording });
            }
        }
        // The folder may serve other screenplays too, so only a near miss is pointed out.
        for beat in beats.iter().filter(|it| {
            it.line().is_some() && voices.get(&it.id).is_none_or(|it| it.recording.is_none())
        }) {
            let is_near = |name: &&String| {
                name.len().abs_diff(beat.id.len()) < 2 && strsim::osa_distance(name, &beat.id) == 1
            };
            if let Some(name) = recordings.keys().take(MOST_STRAYS).filter(is_near).min() {
                let fault = Diagnostic::warning(format!(
                    "`{}` is the voice of no line",
                    recordings[name].display()
                ));
                faults.push(
                    fault
                        .at(beat.place.clone())
                        .with_help(format!("this line's id is `{}`", beat.id)),
                );
            }
        }
        Ok(voices)
    }

    /// By their names in lower case.
    fn recordings(&self) -> BTreeMap<String, PathBuf> {
        let format = |path: &Path| {
            FORMATS
                .iter()
                .position(|it| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(it)))
        };
        let mut all = BTreeMap::new();
        for folder in &self.folders {
            let files = fs::read_dir(folder).into_iter().flatten().flatten().map(|it| it.path());
            let mut files = Vec::from_iter(files.filter_map(|it| Some((format(&it)?, it))));
            files.sort();
            for (_, path) in files {
                all.entry(path.file_stem().unwrap_or_default().to_string_lossy().to_lowercase())
                    .or_insert(path);
            }
        }
        all
    }
}

/// What is known of a line's recording, with a warning if it is of other words.
fn recording(
    beat: &Beat,
    path: &Path,
    known: Option<&Recording>,
    faults: &mut Vec<Diagnostic>,
) -> Recording {
    let bytes = path.metadata().map_or(0, |it| it.len());
    let known = known.filter(|it| it.bytes == bytes).cloned();
    let recording = known.unwrap_or(Recording { text: beat.text.clone(), bytes });
    if key(&recording.text) != key(&beat.text) {
        let message = format!("this line has changed, but `{}` is still its voice", path.display());
        let help = format!("that says `{}`; record it again, or delete the file", recording.text);
        faults.push(Diagnostic::warning(message).at(beat.place.clone()).with_help(help));
    }
    recording
}

/// The file of a sound, whose suffix may be left out.
pub fn sound(path: &Path) -> Result<PathBuf, Diagnostic> {
    let mut forms =
        [path.to_owned()].into_iter().chain(FORMATS.map(|it| path.with_added_extension(it)));
    let found = forms.find(|it| it.is_file()).ok_or_else(|| {
        let name = |it: &Path| it.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let files = fs::read_dir(Path::new(".").join(path).with_file_name(""))
            .into_iter()
            .flatten()
            .flatten();
        let names = Vec::from_iter(files.map(|it| name(&it.path())));
        let fault = Diagnostic::error(format!("there is no sound `{}`", path.display()));
        fault.with_suggestion(&name(path), names.iter().map(String::as_str))
    })?;
    length(&found).map(|_| found)
}

/// The seconds that a sound lasts.
fn length(path: &Path) -> Result<f64, Diagnostic> {
    let mut world = World::new();
    let sound = world.load::<Sound>(path)?;
    Ok(world.assets().get(&sound).map_or(0.0, |it| it.length().as_seconds()))
}

/// Runs the command with no shell. Its words are split first, so that a line is only ever data.
fn speak(command: &str, beat: &Beat, speaker: usize, path: &Path) -> Result<(), String> {
    let draft = std::path::absolute(path.with_file_name(".saving-voice.wav"))
        .map_err(|why| why.to_string())?;
    let character = beat.line().map_or("", |it| &it.character);
    let fill = |word: &String| {
        let mut pieces = word.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (blank, rest) = piece.split_once('}').unwrap_or_default();
            let choices = Vec::from_iter(blank.split('|'));
            filled += &match blank {
                "text" => format!("{}{rest}", beat.text),
                "speaker" => format!("{character}{rest}"),
                "id" => format!("{}{rest}", beat.id),
                "out" => format!("{}{rest}", draft.display()),
                _ if choices.len() > 1 => format!("{}{rest}", choices[speaker % choices.len()]),
                _ => format!("{{{piece}"),
            };
        }
        // A line that begins with a dash must not be taken for an option.
        if filled.starts_with('-') && !word.starts_with('-') {
            format!(" {filled}")
        } else {
            filled
        }
    };
    let words = shlex::split(command).ok_or("its quotes are not closed")?;
    let (program, arguments) = words.split_first().ok_or("it is empty")?;
    let run = || {
        fs::create_dir_all(draft.with_file_name(""))?;
        fs::remove_file(&draft).ok();
        let mut command = Command::new(program);
        command
            .args(arguments.iter().map(fill))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        let mut child = command.spawn()?;
        // A program that takes the text as an argument may never read this.
        child.stdin.take().map(|mut it| writeln!(it, "{}", beat.text));
        let output = child.wait_with_output()?;
        if !draft.exists() {
            fs::write(&draft, &output.stdout)?;
        }
        std::io::Result::Ok(output)
    };
    let outcome =
        run().map_err(|why| format!("cannot run `{program}`: {why}")).and_then(|output| {
            let said = String::from_utf8_lossy(&output.stderr);
            match (output.status.success(), length(&draft)) {
                (false, _) => Err(format!(
                    "`{program}` failed ({}) {}",
                    output.status,
                    Printable(said.trim())
                )),
                (true, Err(_)) => {
                    Err(format!("`{program}` wrote no sound to `{{out}}`, and printed none"))
                }
                (true, Ok(_)) => fs::rename(&draft, path).map_err(|why| why.to_string()),
            }
        });
    fs::remove_file(&draft).ok();
    outcome
}
