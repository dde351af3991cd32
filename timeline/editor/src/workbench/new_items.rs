//! New tracks and items, filled in so that they play at once.

use cueline_engine::animation::Animator;
use cueline_engine::particles::Emitter;
use cueline_engine::{Diagnostic, Entity, Time, seconds};
use cueline_timeline::Director;
use cueline_timeline::document::{ItemAt, Timing, shifted, write_time};
use cueline_timeline::effects::Effect;
use cueline_timeline::schema::FileKind;
use serde_json::{Value, json};

use super::Workbench;

const USUAL_LENGTH: f64 = 2.0;

impl Workbench {
    /// Adds and selects a track of a kind, such as `"animation"`. Where the kind needs a target, that
    /// is the selected entity; one outside the director's reach is given a slot.
    pub fn add_track(&mut self, kind: &str) -> Result<usize, Diagnostic> {
        let (level, world) = (self.level()?, self.world());
        let selected = self.selected_node().and_then(|node| node.entity);
        let is_animated = |&entity: &Entity| world.get::<Animator>(entity).is_some();
        let entity = match kind {
            "animation" => {
                let cast = world.subtree(level.entity).chain(level.slots.values().copied());
                selected.into_iter().chain(cast).find(is_animated)
            }
            "control" => selected.filter(|&it| self.control_job(it).is_some()),
            "camera" | "screen" | "dialogue" | "flow" | "audio" | "signal" => None,
            _ => selected,
        };
        let mut track = json!({ "type": kind });
        let aim = self.aim_at(entity.unwrap_or(level.entity))?;
        if !aim.target.is_empty() {
            track["target"] = aim.target.as_str().into();
        }
        if kind == "property" {
            track["property"] = "transform.position".into();
        }
        let index = self.change(|files| aim.prepare(files)?.add_track(track))?;
        self.select_track(index);
        Ok(index)
    }

    /// Adds and selects an item at `time`: a key with the value that shows there, a block of the
    /// target's next clip, and so on.
    pub fn add_item(&mut self, track: usize, time: Time) -> Result<ItemAt, Diagnostic> {
        let item = match self.document()?.track(track)?.kind().as_str() {
            "property" => self.new_key(track, time)?,
            _ => self.new_item(track, time)?,
        };
        let at = self.edit(|timeline| timeline.add_item(track, item))?;
        self.select_items([at]);
        Ok(at)
    }

    /// The built-in kinds of track, and those of the game that have a schema.
    pub(crate) fn track_kinds(&self) -> Vec<String> {
        let schema = FileKind::Timeline.schema_for(self.world());
        let kind = |track: &Value| {
            let track = schema.pointer(track["$ref"].as_str()?.strip_prefix('#')?)?;
            Some(track["properties"]["type"]["const"].as_str()?.into())
        };
        schema["$defs"]["Track"]["anyOf"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(kind)
            .collect()
    }

    pub(crate) fn target_of_track(&self, track: usize) -> Option<Entity> {
        let target = self.timeline()?.track(track).ok()?.value()["target"].as_str();
        self.levels.last()?.find(self.world(), target.unwrap_or_default())
    }

    fn new_key(&mut self, track: usize, time: Time) -> Result<Value, Diagnostic> {
        let playhead = self.playhead;
        self.scrub(time);
        let written = self.document()?.track(track)?;
        let earlier =
            written.items().iter().rfind(|key| Timing::of(key).is_some_and(|it| it.start <= time));
        let nearest = earlier.or(written.items().first()).map(|key| key["value"].clone());
        // What shows is not the key's own value where that is relative to something.
        let is_plain =
            written.value()["origin"].is_null() && written.value()["blend"] != "additive";
        let name = written.value()["property"].as_str().unwrap_or_default().to_owned();
        let target = self.target_of_track(track).filter(|_| is_plain);
        let shown = target.and_then(|entity| self.shown_value(entity, &name));
        self.scrub(playhead);
        Ok(json!({ "t": write_time(time), "value": shown.or(nearest).unwrap_or(0.into()) }))
    }

    fn new_item(&self, track: usize, time: Time) -> Result<Value, Diagnostic> {
        let (timeline, target) = (self.document()?, self.target_of_track(track));
        let written = timeline.track(track)?;
        let room = Some(timeline.duration() - time).filter(|&room| room > Time::ZERO);
        let length = seconds(USUAL_LENGTH).min(room.unwrap_or(Time::FOREVER));
        let (start, end) = (write_time(time), write_time(time + length));
        let first = |kind| self.library.references(kind, timeline.path()).into_iter().next();
        let count = written.items().len();
        Ok(match written.kind().as_str() {
            "animation" => {
                let animator = target.and_then(|it| self.world().get::<Animator>(it));
                let clips = animator.as_ref().map_or(&[][..], |it| it.clips().clips());
                let clip = clips.get(count % clips.len().max(1)).map_or("", |clip| clip.name());
                json!({ "start": start, "duration": write_time(length), "clip": clip })
            }
            "control" => {
                let prefab = || ("prefab", first("prefab").unwrap_or_default().into());
                let job = target.and_then(|it| self.control_job(it));
                let (job, value) = job.map_or_else(prefab, |job| (job, Value::Bool(true)));
                let mut clip = json!({ "start": start, job: value });
                if job != "subdirector" {
                    clip["duration"] = write_time(length);
                }
                clip
            }
            "camera" => {
                let view = self.world().view().unwrap_or_default();
                json!({ "start": start, "end": end, "camera": self.rig_of(view, 5.0)? })
            }
            "audio" => json!({ "t": start, "clip": first("sound").unwrap_or_default() }),
            "signal" => json!({ "t": start, "action": "signal" }),
            "flow" => json!({ "t": start, "label": format!("label{}", count + 1) }),
            "dialogue" => json!({ "start": start, "end": end, "text": "…" }),
            "screen" => json!({ "start": start, "end": end, "letterbox": true }),
            "activation" => json!({ "start": start, "end": end }),
            // Of a game's own kind, only its other items say what one looks like.
            _ => match written.items().last().and_then(|it| Some((it, Timing::of(it)?))) {
                Some((last, timing)) => shifted(last, time - timing.start),
                None => json!({ "start": start, "end": end }),
            },
        })
    }

    /// What a control clip would do with `entity`, other than spawn a prefab below it.
    fn control_job(&self, entity: Entity) -> Option<&'static str> {
        let ecs = self.world().ecs();
        if self.levels.last().is_some_and(|level| level.entity == entity) {
            None
        } else if ecs.satisfies::<&Director>(entity) {
            Some("subdirector")
        } else {
            (ecs.satisfies::<&Emitter>(entity) || ecs.satisfies::<&Effect>(entity))
                .then_some("particle")
        }
    }
}
