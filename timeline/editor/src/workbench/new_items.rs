//! New tracks and items, filled in so that they play at once.

use cueline_engine::animation::Animator;
use cueline_engine::particles::Emitter;
use cueline_engine::{Diagnostic, Entity, Time};
use cueline_timeline::Director;
use cueline_timeline::document::{ItemAt, Timing, shifted, write_time};
use cueline_timeline::effects::Effect;
use cueline_timeline::schema::track_style;
use serde_json::{Value, json};

use super::{Workbench, rounded};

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
            "camera" | "screen" | "dialogue" | "flow" | "audio" | "signal" | "time" => None,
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
        if let Some(list) = track_style(self.world(), kind).and_then(|style| style.list) {
            track[list] = json!([]);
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
        let at = self.in_one_step(|bench| {
            let at = bench.edit(|timeline| timeline.add_item(track, item))?;
            bench.complete_item(at, &Value::Null).map(|()| at)
        })?;
        self.select_items([at]);
        Ok(at)
    }

    /// Makes the rest of an item suit what it now plays. It `was` something else, or else is new.
    pub(crate) fn complete_item(&mut self, at: ItemAt, was: &Value) -> Result<(), Diagnostic> {
        let (kind, item) = (self.document()?.track(at.track)?.kind(), self.document()?.item(at)?);
        let is_new = |field: &str| item[field] != was[field];
        if item["subdirector"] == true && (is_new("subdirector") || is_new("timeline")) {
            return self.complete_clip(at);
        }
        // A length that someone chose stays.
        let is_untouched = was.is_null() || self.suited(at.track, was).as_ref() == Some(was);
        let suited = self
            .suited(at.track, item)
            .filter(|_| kind == "animation" && is_new("clip") && is_untouched);
        suited.map_or(Ok(()), |it| {
            self.edit(|timeline| timeline.set(&timeline.item_pointer(at)?, it))
        })
    }

    /// An animation clip as long as its source; or, for a cycle, looped for two seconds or so.
    fn suited(&self, track: usize, clip: &Value) -> Option<Value> {
        const CYCLES: [&str; 5] = ["idle", "walk", "run", "loop", "cycle"];
        let mut clip = clip.clone();
        clip.as_object_mut()?.shift_remove("loop");
        let (source, name) = (self.source(track, &clip)?, clip["clip"].as_str()?.to_lowercase());
        let loops = source.lap.is_some() || CYCLES.iter().any(|it| name.contains(it));
        let lap = Some(source.length.as_seconds()).filter(|it| *it > 0.0).unwrap_or(2.0);
        let length = lap * if loops { (2.0 / lap).ceil() } else { 1.0 };
        let room = (self.duration() - Timing::of(&clip)?.start).as_seconds();
        let is_bound = room > 0.0 && !self.timeline()?.has_auto_duration();
        clip["duration"] = rounded(if is_bound { length.min(room) } else { length });
        if loops {
            clip["loop"] = true.into();
        }
        Some(clip)
    }

    pub(crate) fn target_of_track(&self, track: usize) -> Option<Entity> {
        let target = self.timeline()?.track(track).ok()?.value()["target"].as_str();
        self.levels.last()?.find(self.world(), target.unwrap_or_default())
    }

    fn new_key(&mut self, track: usize, time: Time) -> Result<Value, Diagnostic> {
        let playhead = self.playhead;
        self.settle();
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
        let Some(first) = track_style(self.world(), &written.kind()).and_then(|it| it.first_item)
        else {
            // Then only the track's other items say what one looks like.
            let last = written.items().last().and_then(|it| Some((it, Timing::of(it)?)));
            return Ok(match last {
                Some((last, timing)) => shifted(last, time - timing.start),
                None => shifted(&json!({ "start": 0, "end": 2 }), time),
            });
        };
        let mut item = shifted(&first, time);
        let last = if timeline.has_auto_duration() { Time::LIMIT } else { timeline.duration() };
        let (last, end) = (last, Timing::of(&item).and_then(|it| it.end));
        if time < last && end > Some(last) {
            let (field, value) =
                if item["end"].is_null() { ("duration", last - time) } else { ("end", last) };
            item[field] = write_time(value);
        }
        // What the scene can fill in.
        let file = |kind| self.library.references(kind, timeline.path()).into_iter().next();
        let count = written.items().len();
        match written.kind().as_str() {
            "animation" => {
                let animator = target.and_then(|it| self.world().get::<Animator>(it));
                let clips = animator.as_ref().map_or(&[][..], |it| it.clips().clips());
                item["clip"] =
                    clips.get(count % clips.len().max(1)).map_or("", |it| it.name()).into();
            }
            "control" => match target.and_then(|it| self.control_job(it)) {
                Some("subdirector") => {
                    item = json!({ "start": item["start"], "subdirector": true })
                }
                Some(job) => item[job] = true.into(),
                None => item["prefab"] = file("prefab").unwrap_or_default().into(),
            },
            "path" => {
                let animator = target.and_then(|it| self.world().get::<Animator>(it));
                let mut names =
                    animator.iter().flat_map(|it| it.clips().clips()).map(|it| it.name());
                if let Some(gait) = names.find(|it| it.to_lowercase().contains("walk")) {
                    item["gait"] = gait.into();
                }
            }
            "look" | "reach" => self.put_before(target, &mut item),
            "camera" => {
                item["camera"] = self.rig_of(self.world().view().unwrap_or_default(), 5.0)?
            }
            "audio" => item["clip"] = file("sound").unwrap_or_default().into(),
            "flow" => item["label"] = format!("label{}", count + 1).into(),
            _ => {}
        }
        Ok(item)
    }

    /// What a control clip would do with `entity`, other than spawn a prefab below it.
    pub(super) fn control_job(&self, entity: Entity) -> Option<&'static str> {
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
