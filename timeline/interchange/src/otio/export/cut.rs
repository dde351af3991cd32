//! A timeline's file, read for what an edit can hold. It is an asset of its own, so that the
//! references in it are found as playback finds them.

use std::collections::BTreeSet;
use std::path::PathBuf;

use cueline_engine::assets::{Asset, Fields, Handle, Json, Length, Loader, Place, Speed};
use cueline_engine::audio::Sound;
use cueline_engine::time::FrameRate;
use cueline_engine::{Diagnostic, Time, seconds};
use cueline_timeline::Timeline;
use serde_json::{Map, Value};

use super::details;
use crate::lookup::field;
use crate::otio::PART_SIGN;

pub(super) struct Cut {
    pub name: String,
    pub duration: Time,
    pub rate: FrameRate,
    pub rows: Vec<Row>,
    pub marks: Vec<Mark>,
    pub losses: Vec<Diagnostic>,
}

/// A track's items that take time.
pub(super) struct Row {
    pub name: String,
    pub target: String,
    pub is_audio: bool,
    pub is_enabled: bool,
    pub pieces: Vec<Piece>,
}

#[derive(Clone)]
pub(super) struct Piece {
    pub content: Content,
    pub place: Place,
    pub start: Time,
    /// `None` for a nested timeline that runs its own length.
    pub end: Option<Time>,
    /// How long a sound lasts at most, however slowly the playhead runs.
    pub natural: Option<Time>,
    pub clip_in: Time,
    pub speed: f64,
    /// The lengths of its blend or fade in, and out.
    pub ease: [Time; 2],
}

#[derive(Clone)]
pub(super) enum Content {
    /// `camera` is a target, unless the shot has a rig.
    Shot {
        id: Option<String>,
        camera: Option<String>,
    },
    /// `file` is the sound's path and length, if it loaded.
    Sound {
        id: Option<String>,
        written: String,
        file: Option<(PathBuf, Time)>,
        own: Map<String, Value>,
    },
    Nest {
        timeline: Option<Handle<Cut>>,
        loops: bool,
    },
}

pub(super) struct Mark {
    pub name: String,
    pub start: Time,
    pub length: Time,
    /// For our own import.
    pub own: Map<String, Value>,
}

impl Asset for Cut {
    const NOUN: &'static str = "timeline to export";
    const SUFFIX: &'static str = ".timeline.json";

    fn load(bytes: &[u8], loader: &mut Loader<'_>) -> Result<Self, Diagnostic> {
        loader.read_json(bytes, |file, loader| {
            file.allow_any();
            match file.json("timeline").filter(|_| loader.has_suffix(".effect.json")) {
                Some(embedded) => embedded.object(|timeline| Ok(Self::read(timeline, loader))),
                None => Ok(Self::read(file, loader)),
            }
        })
    }
}

/// As [`Fields::items`]. Loading the timeline itself reports the fields that are unknown.
fn items<'a, T>(
    owner: &mut Fields<'a>,
    key: &'static str,
    mut read: impl FnMut(&mut Fields<'a>) -> Result<T, Diagnostic>,
) -> Vec<T> {
    owner.items(key, |item| {
        item.allow_any();
        read(item)
    })
}

fn length(item: &mut Fields<'_>, key: &'static str) -> Result<Option<Time>, Diagnostic> {
    Ok(item.get(key)?.map(|Length(length)| length))
}

fn copy(item: Json<'_>, keys: &[&str]) -> Map<String, Value> {
    keys.iter().filter_map(|&key| Some((key.to_owned(), field(item, key)?.to_value()))).collect()
}

impl Piece {
    fn new(content: Content, item: &Fields<'_>, start: Time, end: Option<Time>) -> Self {
        let place = item.whole().place();
        Self {
            content,
            place,
            start,
            end,
            natural: None,
            clip_in: Time::ZERO,
            speed: 1.0,
            ease: [Time::ZERO; 2],
        }
    }
}

impl Mark {
    fn label(name: String, start: Time, length: Time) -> Self {
        Self { name, start, length, own: Map::from_iter([("label".to_owned(), true.into())]) }
    }
}

impl Cut {
    fn read(file: &mut Fields<'_>, loader: &mut Loader<'_>) -> Self {
        file.allow_any();
        let file_name = loader.path().file_name().unwrap_or_default().to_string_lossy();
        let stem = file_name.split('.').next().unwrap_or_default().to_owned();
        let written = file.lenient("duration").map_or(seconds(5.0), |Length(length)| length);
        let handle = loader.handle::<Timeline>();
        let compiled = loader.world().assets().get(&handle);
        let mut cut = Self {
            name: file.lenient("name").unwrap_or(stem),
            duration: compiled.map_or(written, |it| it.duration()),
            rate: file.lenient("frameRate").unwrap_or(FrameRate::THIRTY),
            rows: Vec::new(),
            marks: Vec::new(),
            losses: Vec::new(),
        };
        let mut omitted = BTreeSet::new();
        items(file, "tracks", |track| cut.read_track(track, loader, &mut omitted));
        omitted.extend(details::of_timeline(file.whole()).map(str::to_owned));
        if !omitted.is_empty() {
            let listed = Vec::from_iter(omitted).join(", ");
            let fault = Diagnostic::warning(format!(
                "an edit has no place for these, so they are left out: {listed}"
            ));
            cut.losses.push(fault.at(Place::file(loader.path())));
        }
        cut.drop_twin_labels();
        cut
    }

    /// An imported marker is a signal and a label, which may have been numbered. It goes back as one.
    fn drop_twin_labels(&mut self) {
        let is_label = |mark: &Mark| mark.own.contains_key("label");
        let signals = self.marks.iter().filter(|mark| !is_label(mark));
        let signals: BTreeSet<_> = signals.map(|mark| (mark.start, mark.name.clone())).collect();
        self.marks.retain(|mark| {
            let numbered =
                mark.name.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok());
            let mut names = numbered.map(|(name, _)| name).into_iter().chain([mark.name.as_str()]);
            !(is_label(mark) && names.any(|name| signals.contains(&(mark.start, name.to_owned()))))
        });
        self.marks.sort_by_key(|mark| mark.start);
    }

    fn read_track(
        &mut self,
        track: &mut Fields<'_>,
        loader: &mut Loader<'_>,
        omitted: &mut BTreeSet<String>,
    ) -> Result<(), Diagnostic> {
        let kind = track.need::<&str>("type")?.trim().to_ascii_lowercase();
        let (target, is_enabled): (String, _) =
            (track.get_or("target", String::new())?, !track.get_or("muted", false)?);
        let (mut marks, duration) = (Vec::new(), self.duration);
        let mut omit = |what: &str| omitted.extend([what.to_owned()]);
        let pieces = match kind.as_str() {
            "camera" => join_parts(items(track, "shots", read_shot)),
            "audio" => items(track, "cues", |cue| read_cue(cue, loader, duration)),
            "control" => {
                let clips = items(track, "clips", |clip| read_nest(clip, loader));
                if clips.iter().any(Option::is_none) {
                    omit("prefab and particle clips");
                }
                clips.into_iter().flatten().collect()
            }
            "dialogue" => {
                let (lines, voices): (Vec<_>, Vec<_>) =
                    items(track, "lines", |line| read_line(line, loader)).into_iter().unzip();
                marks = lines;
                voices.into_iter().flatten().collect()
            }
            "signal" => {
                marks = items(track, "markers", |marker| {
                    let mut own = copy(marker.whole(), &["params"]);
                    own.extend(
                        (!target.is_empty()).then(|| ("target".to_owned(), target.clone().into())),
                    );
                    Ok(Mark {
                        name: marker.need("action")?,
                        start: marker.need("t")?,
                        length: Time::ZERO,
                        own,
                    })
                });
                Vec::new()
            }
            // The other items are put where they play.
            "time" => {
                omit("the slow motion of time tracks, but for its length");
                Vec::new()
            }
            "flow" => {
                let flow = items(track, "items", |item| Ok((item.get("label")?, item.need("t")?)));
                for (label, time) in flow {
                    match label {
                        Some(label) => marks.push(Mark::label(label, time, Time::ZERO)),
                        None => omit("holds and jumps"),
                    }
                }
                Vec::new()
            }
            other => {
                omit(&format!("{other} tracks"));
                return Ok(());
            }
        };
        details::of_track(&kind, track.whole()).into_iter().for_each(&mut omit);
        if is_enabled {
            self.marks.append(&mut marks);
        } else if !marks.is_empty() {
            omit("the markers of muted tracks");
        }
        let name = track.lenient("name").or(track.lenient("id")).unwrap_or_default();
        let is_audio = matches!(kind.as_str(), "audio" | "dialogue");
        self.rows.push(Row { name, target, is_audio, is_enabled, pieces });
        Ok(())
    }
}

fn read_span(item: &mut Fields<'_>) -> Result<[Time; 2], Diagnostic> {
    let (start, end) = (item.need("start")?, item.need("end")?);
    if end < start { Err(item.whole().fault("it ends before it starts")) } else { Ok([start, end]) }
}

fn read_shot(shot: &mut Fields<'_>) -> Result<Piece, Diagnostic> {
    let ([start, end], camera) = (read_span(shot)?, shot.need::<Json<'_>>("camera")?);
    let content =
        Content::Shot { id: shot.lenient("id"), camera: camera.as_str().map(str::to_owned) };
    let mut blend = |key| {
        let length =
            shot.json(key).map(|json| field(json, "duration").unwrap_or(json).read::<Length>());
        Ok::<_, Diagnostic>(length.transpose()?.unwrap_or_default().0)
    };
    let ease = [blend("blend")?, blend("blendOut")?];
    Ok(Piece { ease, ..Piece::new(content, shot, start, Some(end)) })
}

/// Puts together again the parts into which an import split a shot.
fn join_parts(mut shots: Vec<Piece>) -> Vec<Piece> {
    shots.dedup_by(|part, whole| {
        let (
            Content::Shot { id: Some(part_id), camera: one },
            Content::Shot { id: Some(id), camera: other },
        ) = (&part.content, &whole.content)
        else {
            return false;
        };
        let is_part = part_id.split_once(PART_SIGN).is_some_and(|(base, _)| base == id);
        let continues = is_part && one == other && whole.end == Some(part.start);
        if continues {
            (whole.end, whole.ease[1]) = (part.end, part.ease[1]);
        }
        continues
    });
    shots
}

/// The content, and the length of its file.
fn read_sound(
    id: Option<String>,
    clip: Json<'_>,
    own: Map<String, Value>,
    loader: &mut Loader<'_>,
) -> Result<(Content, Time), Diagnostic> {
    let file =
        loader.load_now::<Sound>(clip).map(|(handle, it)| (handle.path().to_owned(), it.length()));
    let length = file.as_ref().map_or(Time::ZERO, |file| file.1);
    Ok((Content::Sound { id, written: clip.read()?, file, own }, length))
}

fn read_cue(
    cue: &mut Fields<'_>,
    loader: &mut Loader<'_>,
    timeline_end: Time,
) -> Result<Piece, Diagnostic> {
    let start: Time = cue.need("t")?;
    let (clip_in, Speed(speed)) =
        (length(cue, "clipIn")?.unwrap_or_default(), cue.get_or("pitch", Speed(1.0))?);
    let ease =
        [length(cue, "fadeIn")?.unwrap_or_default(), length(cue, "fadeOut")?.unwrap_or_default()];
    let (content, whole) = read_sound(
        cue.lenient("id"),
        cue.need("clip")?,
        copy(cue.whole(), &["bus", "volume", "loop"]),
        loader,
    )?;
    let (end, natural) = match length(cue, "duration")? {
        Some(duration) => (start + duration, None),
        None if cue.get_or("loop", false)? => (timeline_end, None),
        None => (Time::LIMIT, Some((whole - clip_in).divided(speed).max(Time::ZERO))),
    };
    Ok(Piece { natural, clip_in, speed, ease, ..Piece::new(content, cue, start, Some(end)) })
}

/// A marker as long as the line, and its voice.
fn read_line(
    line: &mut Fields<'_>,
    loader: &mut Loader<'_>,
) -> Result<(Mark, Option<Piece>), Diagnostic> {
    let text = line.lenient::<&str>("text").or(line.lenient("id")).unwrap_or("line");
    let name = line
        .lenient("speaker")
        .map_or(text.to_owned(), |speaker: &str| format!("{speaker}: {text}"));
    let own = Map::from_iter([("bus".to_owned(), "voice".into())]);
    let voice = line.json("voice").map(|voice| read_sound(None, voice, own, loader)).transpose()?;
    let (start, length) = (line.need("start")?, voice.as_ref().map(|it| it.1));
    let end = match length {
        Some(length) if line.json("end").is_none() => start + length,
        _ => read_span(line)?[1],
    };
    let voice = voice.map(|(content, length)| Piece {
        natural: Some(length),
        ..Piece::new(content, line, start, Some(end))
    });
    Ok((Mark::label(name, start, end - start), voice))
}

/// `None` for a control clip of another kind.
fn read_nest(clip: &mut Fields<'_>, loader: &mut Loader<'_>) -> Result<Option<Piece>, Diagnostic> {
    let spawns = clip.json("prefab").is_some_and(|prefab| prefab.as_str() != Some(""));
    if spawns || clip.get_or("particle", false)? || !clip.get_or("subdirector", false)? {
        return Ok(None);
    }
    let start: Time = clip.need("start")?;
    let end = length(clip, "duration")?.map(|duration| start + duration);
    let (clip_in, Speed(speed)) =
        (length(clip, "clipIn")?.unwrap_or_default(), clip.get_or("speed", Speed(1.0))?);
    let timeline = clip
        .json("timeline")
        .map(|json| loader.refer(json).ok_or_else(|| json.fault("the timeline is missing")));
    let content =
        Content::Nest { timeline: timeline.transpose()?, loops: clip.get_or("loop", false)? };
    Ok(Some(Piece { clip_in, speed, ..Piece::new(content, clip, start, end) }))
}
