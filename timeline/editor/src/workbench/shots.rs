//! Making and keying shots from the viewport.

use cueline_engine::glam::Vec3;
use cueline_engine::scene::View;
use cueline_engine::{Diagnostic, Time};
use cueline_timeline::Viewfinder;
use cueline_timeline::document::{Document, ItemAt, Timing, write_time};
use serde_json::{Value, json};

use super::keying::triple;
use super::{Workbench, rounded};

/// A cut within this many frames of the playhead is taken to be the one that is meant.
const NEAR_CUT: i64 = 2;

impl Workbench {
    /// Cuts to `view` at the playhead, looking at what is `distance` ahead of it. The shot lasts until
    /// the next one or the end, and the one before it is ended here. On a cut, it aims the shot that
    /// begins there anew, and leaves its keys.
    pub fn add_shot(&mut self, view: View, distance: f32) -> Result<(), Diagnostic> {
        let (rig, now, timeline) = (self.rig_of(view, distance)?, self.frame(), self.document()?);
        let is_camera =
            |&track: &usize| timeline.track(track).is_ok_and(|it| it.kind() == "camera");
        let track =
            self.selection.track.into_iter().chain(0..timeline.tracks().len()).find(is_camera);
        let shots = track.map(|it| self.spans_on(it)).unwrap_or_default();
        let gap = |time: &Time| (*time - now).max(now - *time);
        let edges = shots.iter().flat_map(|it| [it.1.0, it.1.1]).filter(|it| *it < self.duration());
        let time = edges
            .min_by_key(gap)
            .filter(|it| gap(it) <= self.frame_length() * NEAR_CUT)
            .unwrap_or(now);
        if let Some(&(shot, _)) = shots.iter().rfind(|it| it.1.0 == time) {
            self.scrub(time);
            return self.aim_shot(shot, rig).map(|()| self.select_items([shot]));
        }
        let later = shots.iter().map(|it| it.1.0).filter(|&start| start > time);
        let last = if timeline.has_auto_duration() {
            self.duration().max(time + Time::SECOND)
        } else {
            self.duration()
        };
        let end = later.fold(last, Time::min);
        if end <= time {
            return Err(Diagnostic::error("a shot cannot start at the end of the timeline"));
        }
        let shot = self.edit(|timeline| {
            let track =
                track.map_or_else(|| timeline.add_track(json!({ "type": "camera" })), Ok)?;
            let mut shot =
                json!({ "start": write_time(time), "end": write_time(end), "camera": rig });
            for &(before, (_, old_end)) in
                shots.iter().filter(|it| (it.1.0..it.1.1).contains(&time))
            {
                timeline.trim_item(before, None, Some(time))?;
                // The way back to the game belongs to whichever shot is last.
                let pointer = timeline.item_pointer(before)? + "/blendOut";
                if let Some(blend) = timeline.get(&pointer).filter(|_| old_end == end) {
                    shot["blendOut"] = blend;
                    timeline.remove(&pointer)?;
                }
            }
            timeline.add_item(track, shot)
        })?;
        self.select_items([shot]);
        self.scrub(time.max(self.playhead));
        Ok(())
    }

    /// Keys the shot that shows, so that at the playhead it has `view`. With no shot there, it adds one.
    pub fn key_shot(&mut self, view: View, distance: f32) -> Result<(), Diagnostic> {
        let Some(shot) = self.shot_at_playhead() else { return self.add_shot(view, distance) };
        self.aim_shot(shot, self.rig_of(view, distance)?).map(|()| self.select_items([shot]))
    }

    fn aim_shot(&mut self, shot: ItemAt, mut rig: Value) -> Result<(), Diagnostic> {
        let own = &self.document()?.item(shot)?["camera"];
        if own["position"].is_null() || !own["rotation"].is_null() {
            let fault = Diagnostic::error("this shot works its view out, and has no place to key");
            return Err(fault.with_help(
                "drag its subject or its points, or cut to a new shot after its start",
            ));
        }
        if let Some(fields) = rig.as_object_mut() {
            // It goes on following what it follows, through the lens that it has.
            fields.retain(|field, _| match field.as_str() {
                "lookAt" => own["lookAt"].is_null() || own["lookAt"].is_array(),
                "fov" => false,
                _ => true,
            });
        }
        self.set_on_rig(shot, rig, true)
    }

    /// Gives a shot's rig these fields. Past its start they are keyed, if they `are_keys` or have keys.
    pub(crate) fn set_on_rig(
        &mut self,
        shot: ItemAt,
        fields: Value,
        are_keys: bool,
    ) -> Result<(), Diagnostic> {
        let (timeline, time) = (self.document()?, self.frame());
        let (item, pointer) = (timeline.item(shot)?, timeline.item_pointer(shot)? + "/camera");
        let keys = item["camera"]["keys"].as_array().map_or(&[][..], Vec::as_slice);
        let fields = fields.as_object().cloned().unwrap_or_default();
        let is_keyed = keys.iter().any(|key| fields.keys().any(|field| key.get(field).is_some()));
        let is_past_start = Timing::of(item).is_some_and(|it| it.start < time);
        let earlier =
            keys.iter().take_while(|it| Timing::of(it).is_some_and(|it| it.start < time)).count();
        let is_on_key = keys.get(earlier).and_then(Timing::of).is_some_and(|it| it.start == time);
        let is_key = (is_on_key || is_past_start) && (are_keys || is_keyed || self.is_recording);
        let has_keys = !keys.is_empty();
        self.edit(|timeline| {
            let key = format!("{pointer}/keys/{earlier}");
            match (is_key && !is_on_key, has_keys) {
                (true, true) => timeline.insert(&key, json!({ "t": write_time(time) }))?,
                (true, false) => {
                    timeline.set(&format!("{pointer}/keys"), json!([{ "t": write_time(time) }]))?
                }
                (false, _) => {}
            }
            let place = if is_key { &key } else { &pointer };
            fields
                .into_iter()
                .try_for_each(|(field, value)| timeline.set(&format!("{place}/{field}"), value))
        })
    }

    /// The open timeline's shot that shows: of several, the one that starts last.
    pub(crate) fn shot_at_playhead(&self) -> Option<ItemAt> {
        let time = self.frame().min(self.duration() - Time::FLICK);
        let tracks = self.timeline().into_iter().flat_map(Document::tracks).enumerate();
        let tracks = tracks.filter(|(_, it)| it.kind() == "camera" && it.value()["muted"] != true);
        let shots = tracks.flat_map(|(track, it)| {
            (0..).zip(it.items()).map(move |(index, it)| (ItemAt { track, index }, Timing::of(it)))
        });
        let showing = shots.filter_map(|(at, it)| {
            it.filter(|it| it.start <= time && it.end > Some(time)).map(|it| (it.start, at))
        });
        showing.max().map(|it| it.1)
    }

    /// Where a shot's camera goes, in the world, if all else stands as it does now.
    pub(crate) fn way_of_shot(&mut self, shot: ItemAt) -> Option<Vec<Vec3>> {
        let (level, item) =
            (self.levels.last()?, self.files.get(&self.levels.last()?.file)?.item(shot).ok()?);
        let Timing { start, end, .. } = Timing::of(item)?;
        let slots = level.slots.iter().map(|(slot, &it)| (slot.as_str(), it));
        let finder = Viewfinder::with_slots(self.stage.world_mut(), level.entity, slots);
        Some(finder.way(self.stage.world_mut(), &item["camera"], start..end?, 32))
    }

    /// A rig is written in its director's space.
    pub(super) fn rig_of(&self, view: View, distance: f32) -> Result<Value, Diagnostic> {
        let space = self.world().world_transform(self.level()?.entity).inverse();
        let [position, aim] = [0.0, distance]
            .map(|ahead| triple(space.transform_point3(view.position + view.forward() * ahead)));
        Ok(json!({ "position": position, "lookAt": aim, "fov": rounded(view.fov.into()) }))
    }
}
