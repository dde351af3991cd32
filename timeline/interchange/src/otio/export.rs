//! A timeline, as an edit.

mod cut;
mod details;
mod lanes;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use cueline_engine::assets::{Diagnostics, Place};
use cueline_engine::scene::Values;
use cueline_engine::{Diagnostic, Entity, Time, World, seconds};
use cueline_timeline::inspect::played_time;
use cueline_timeline::{Director, Timeline};
use serde_json::{Map, Value, json};

use self::cut::{Content, Cut, Piece, Row};
use self::lanes::{Entry, Writer, item, object};
use super::{CLIP_NAME_VALUE, MEDIA_VALUE, START_VALUE, media_in_value, media_start_value, url};

const MAX_DEPTH: usize = 64;
/// A timeline is written out once for each use, so a few small files could make billions of items.
const MAX_ITEMS: usize = 250_000;

/// A timeline's shots, sounds, markers and nested timelines, as an OpenTimelineIO edit.
#[derive(Clone, Debug)]
pub struct OtioExport {
    text: String,
    losses: Vec<Diagnostic>,
}

impl OtioExport {
    /// Exports the timeline at `path`, which is loaded into `world`. With no scene to look in, a
    /// sub-director clip is followed only if it names its `timeline`.
    pub fn of_timeline(world: &mut World, path: impl AsRef<Path>) -> Result<Self, Diagnostic> {
        world.load::<Timeline>(&path)?;
        Self::new(world, path.as_ref(), None)
    }

    /// Exports the timeline that the director on `entity` begins with.
    pub fn of_director(world: &mut World, entity: Entity) -> Result<Self, Diagnostic> {
        let fault = || Diagnostic::error(format!("`{}` has no director", world.path(entity)));
        let path = timeline_of(world, entity).ok_or_else(fault)?;
        Self::new(world, &path, Some(entity))
    }

    /// The content of the `.otio` file.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Warnings about what an edit cannot hold.
    pub fn losses(&self) -> &[Diagnostic] {
        &self.losses
    }

    fn new(world: &mut World, path: &Path, entity: Option<Entity>) -> Result<Self, Diagnostic> {
        // The files are read a second time, and what is wrong with them has been said.
        let said = std::mem::take(world.diagnostics_mut());
        let edit = Exporter::run(world, path, entity);
        *world.diagnostics_mut() = said;
        edit
    }
}

fn timeline_of(world: &World, entity: Entity) -> Option<PathBuf> {
    Some(world.get::<Director>(entity)?.timeline().path().to_owned())
}

fn load(world: &mut World, path: &Path) -> Result<Arc<Cut>, Diagnostic> {
    // Only the compiled timeline knows a duration that is `auto`.
    world.load::<Timeline>(path).ok();
    let handle = world.load::<Cut>(path)?;
    let cut = world.assets().get(&handle);
    cut.ok_or_else(|| Diagnostic::error("the timeline cannot be read").at(Place::file(path)))
}

/// From a timeline's own time to the edit's, in which time clips and stretched lines take longer.
type Played<'a> = &'a dyn Fn(Time) -> Time;

struct Exporter<'w> {
    world: &'w mut World,
    writer: Writer,
    /// The timelines being written, the outermost first.
    open: Vec<(PathBuf, Option<Entity>)>,
    items: usize,
    /// The shots so far that have no name of their own.
    unnamed: usize,
    losses: Diagnostics,
}

impl Exporter<'_> {
    fn run(
        world: &mut World,
        path: &Path,
        entity: Option<Entity>,
    ) -> Result<OtioExport, Diagnostic> {
        let cut = load(world, path)?;
        let timeline = world.load::<Timeline>(path).ok().and_then(|it| world.assets().get(&it));
        let map = timeline.map(|timeline| played_time(world, &timeline, entity));
        let played = |time| map.as_ref().map_or(time, |map| map(time));
        let open = vec![(path.to_owned(), entity)];
        let mut exporter = Exporter {
            world,
            writer: Writer(cut.rate),
            open,
            items: 0,
            unnamed: 0,
            losses: Diagnostics::default(),
        };
        let mut edit = object("Timeline.1", &cut.name, &Map::new());
        edit["global_start_time"] = exporter.writer.time(exporter.kept_time(entity, START_VALUE));
        edit["tracks"] = exporter.stack(&cut, entity, &played)?.0;
        Ok(OtioExport { text: format!("{edit:#}\n"), losses: exporter.losses.take() })
    }

    fn lose(&mut self, piece: &Piece, message: &str) {
        self.losses.report(Diagnostic::warning(message).at(piece.place.clone()));
    }

    /// The entity at a path from `from`. Slots are filled only in play, and are not followed.
    fn find(&self, from: Option<Entity>, target: &str) -> Option<Entity> {
        let mut names = target.split(['/', '\\']).filter(|name| !name.is_empty());
        names.try_fold(from?, |above, name| self.world.child_named(Some(above), name))
    }

    /// A time that an import left among an entity's values, or else 0.
    fn kept_time(&self, entity: Option<Entity>, name: &str) -> Time {
        let values = entity.and_then(|entity| self.world.get::<Values>(entity));
        let time = values.and_then(|values| values.get(name)?.to_json().as_f64());
        time.map_or(Time::ZERO, |time| seconds(time).clamp(-Time::LIMIT, Time::LIMIT))
    }

    /// The stack, and whether there is a shot in it.
    fn stack(
        &mut self,
        cut: &Cut,
        entity: Option<Entity>,
        played: Played<'_>,
    ) -> Result<(Value, bool), Diagnostic> {
        self.items +=
            1 + cut.marks.len() + cut.rows.iter().map(|row| row.pieces.len()).sum::<usize>();
        if self.items > MAX_ITEMS {
            let fault =
                Diagnostic::error("the edit would have more than the limit of 250,000 items");
            return Err(fault.at(Place::file(&self.open[0].0)));
        }
        cut.losses.iter().for_each(|loss| self.losses.report(loss.clone()));
        let duration = played(cut.duration);
        let (mut layers, mut has_shots) = (Vec::new(), false);
        for row in &cut.rows {
            let (mut entries, mut shows) = (Vec::new(), false);
            for piece in &row.pieces {
                let Some((entry, is_seen)) =
                    self.entry(piece, row, cut.duration, entity, played)?
                else {
                    continue;
                };
                entries.push(entry);
                shows |= is_seen;
            }
            if entries.is_empty() {
                continue;
            }
            has_shots |= shows;
            // From the bottom: nested timelines with no picture, which would cover it; shots; nested
            // shots, which go over their parent's; and sound.
            let is_nest = matches!(row.pieces[0].content, Content::Nest { .. });
            let height = (row.is_audio, shows, is_nest);
            for mut track in self.writer.tracks(&row.name, row.is_audio, entries, duration) {
                track["enabled"] = row.is_enabled.into();
                layers.push((height, track));
            }
        }
        layers.sort_by_key(|&(height, _)| height);
        let mut tracks: Vec<_> = layers.into_iter().map(|(_, track)| track).collect();
        if tracks.is_empty() {
            // An edit is as long as its tracks.
            tracks = self.writer.tracks("", false, Vec::new(), duration);
        }
        let mut stack = item("Stack.1", &cut.name, &Map::new());
        let markers = cut.marks.iter().map(|mark| {
            let mut marker = object("Marker.2", &mark.name, &mark.own);
            marker["color"] = if mark.own.contains_key("label") { "GREEN" } else { "RED" }.into();
            let length = played(mark.start + mark.length) - played(mark.start);
            marker["marked_range"] =
                self.writer.range(played(mark.start.clamp(Time::ZERO, cut.duration)), length);
            marker
        });
        (stack["markers"], stack["children"]) = (markers.collect(), tracks.into());
        Ok((stack, has_shots))
    }

    /// The part of `piece` that lies within its timeline, and whether it has a picture.
    fn entry(
        &mut self,
        piece: &Piece,
        row: &Row,
        duration: Time,
        entity: Option<Entity>,
        played: Played<'_>,
    ) -> Result<Option<(Entry, bool)>, Diagnostic> {
        let (mut end, mut clip_in) = (piece.end.unwrap_or(duration), piece.clip_in);
        let (mut written, is_seen) = match &piece.content {
            Content::Shot { id, camera } => {
                let (clip, media_in) = self.shot(id.as_deref(), camera.as_deref(), entity);
                clip_in = media_in;
                (clip, true)
            }
            Content::Sound { id, written, file, own } => {
                if own.get("loop").is_some_and(|loops| loops == true) {
                    self.lose(
                        piece,
                        "a clip in an edit cannot loop; this one is longer than its sound instead",
                    );
                }
                let name = written.rsplit(['/', '\\']).next().unwrap_or(written);
                let url = file.as_ref().map_or(written.clone(), |(path, _)| url::from_path(path));
                let start = id.as_ref().map(|id| self.kept_time(entity, &media_start_value(id)));
                let start = start.unwrap_or_default();
                clip_in += start;
                (self.clip(name, Some(&url), file.as_ref().map(|file| (start, file.1)), own), false)
            }
            Content::Nest { timeline, loops } => {
                let target = self.find(entity, &row.target);
                let named = timeline.as_ref().map(|timeline| timeline.path().to_owned());
                let Some(path) = named.or_else(|| timeline_of(self.world, target?)) else {
                    self.lose(
                        piece,
                        "the director that this clip drives is not at hand; the clip is left out",
                    );
                    return Ok(None);
                };
                let Some((stack, has_shots, length)) = self.nest(piece, path, target, played)?
                else {
                    return Ok(None);
                };
                if *loops {
                    self.lose(piece, "a stack in an edit cannot loop; it holds one lap");
                } else if piece.end.is_none() && piece.speed != 0.0 {
                    let left = if piece.speed > 0.0 { length - clip_in } else { clip_in };
                    end = piece.start + left.divided(piece.speed.abs());
                }
                (stack, has_shots)
            }
        };
        let (from, longest) = (played(piece.start), piece.natural.unwrap_or(Time::LIMIT));
        let (start, end) =
            (played(piece.start.max(Time::ZERO)), played(end.min(duration)).min(from + longest));
        if start >= end {
            self.lose(piece, "this takes no time within the timeline; it is left out");
            return Ok(None);
        }
        if piece.speed != 1.0 {
            let kind = if piece.speed == 0.0 { "FreezeFrame" } else { "LinearTimeWarp" };
            let mut warp = object(&format!("{kind}.1"), "", &Map::new());
            (warp["effect_name"], warp["time_scalar"]) = (kind.into(), piece.speed.into());
            written["effects"] = json!([warp]);
        }
        let clip_in = clip_in + (start - from).scaled(piece.speed);
        let [first, last] = piece.ease;
        let ease = [played(piece.start + first) - from, last];
        Ok(Some((Entry { object: written, start, end, clip_in, ease }, is_seen)))
    }

    /// The stack, whether it has a shot, and its length.
    fn nest(
        &mut self,
        piece: &Piece,
        path: PathBuf,
        entity: Option<Entity>,
        played: Played<'_>,
    ) -> Result<Option<(Value, bool, Time)>, Diagnostic> {
        let key = (path, entity);
        if self.open.contains(&key) || self.open.len() > MAX_DEPTH {
            self.lose(
                piece,
                "this clip closes a cycle, or is nested deeper than 64 levels; it is left out",
            );
            return Ok(None);
        }
        let Ok(cut) = load(self.world, &key.0) else {
            self.lose(piece, "the timeline of this clip cannot be read; the clip is left out");
            return Ok(None);
        };
        self.open.push(key);
        let Piece { start, clip_in, speed, .. } = *piece;
        let gain = |time: Time| played(time) - time;
        let within = |time: Time| match time > clip_in && speed > 0.0 {
            true => {
                time + (gain(start + (time - clip_in).divided(speed)) - gain(start)).scaled(speed)
            }
            false => time,
        };
        let (stack, has_shots) = self.stack(&cut, entity, &within)?;
        self.open.pop();
        Ok(Some((stack, has_shots, cut.duration)))
    }

    /// The clip, and where in its media it starts. An import leaves both on the camera.
    fn shot(
        &mut self,
        id: Option<&str>,
        camera: Option<&str>,
        entity: Option<Entity>,
    ) -> (Value, Time) {
        self.unnamed += usize::from(camera.or(id).is_none());
        let fallback = format!("Shot {}", self.unnamed);
        let values = camera.and_then(|camera| self.world.get::<Values>(self.find(entity, camera)?));
        let value = |name: &str| {
            values.as_ref().and_then(|it| it.get(name)).map_or(Value::Null, |it| it.to_json())
        };
        let (name, url) = (value(CLIP_NAME_VALUE), value(MEDIA_VALUE));
        let media_in = id.and_then(|id| value(&media_in_value(id)).as_f64()).unwrap_or(0.0);
        let name = name.as_str().or(camera).or(id).unwrap_or(&fallback);
        (self.clip(name, url.as_str(), None, &Map::new()), seconds(media_in))
    }

    fn clip(
        &self,
        name: &str,
        url: Option<&str>,
        available: Option<(Time, Time)>,
        own: &Map<String, Value>,
    ) -> Value {
        let schema = if url.is_some() { "ExternalReference.1" } else { "MissingReference.1" };
        let mut media = object(schema, "", &Map::new());
        media["available_range"] =
            available.map(|(start, length)| self.writer.range(start, length)).into();
        if let Some(url) = url {
            media["target_url"] = url.into();
        }
        let mut clip = item("Clip.2", name, own);
        clip["media_references"] = json!({ "DEFAULT_MEDIA": media });
        clip["active_media_reference_key"] = "DEFAULT_MEDIA".into();
        clip
    }
}
