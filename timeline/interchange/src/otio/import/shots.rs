//! Video clips as shots, each with a camera that looks at the clip's name.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::Excluded;

use cueline_engine::Time;
use serde_json::{Value, json};

use super::item::Item;
use crate::names::Names;
use crate::otio::{CLIP_NAME_VALUE, MEDIA_VALUE, PART_SIGN, media_in_value};
use crate::stage::{Stage, give_shape};

pub(super) struct Shot {
    pub id: String,
    pub camera: String,
    pub start: Time,
    pub end: Time,
    pub blend: Time,
    pub blend_out: Time,
}

/// One camera for each pair of a clip's name and its media.
#[derive(Default)]
pub(super) struct Cameras<'a> {
    known: BTreeMap<(&'a str, &'a str), String>,
    names: Names,
    shots: usize,
}

impl<'a> Cameras<'a> {
    /// A shot of `clip`, which starts `media_in` into its media.
    pub fn shoot(
        &mut self,
        clip: &Item<'a>,
        [start, end]: [Time; 2],
        media_in: Time,
        stage: &mut Stage,
    ) -> Shot {
        let (url, index) = (clip.url.and_then(|url| url.as_str()), self.known.len());
        let name = self.known.entry((clip.name, url.unwrap_or_default())).or_insert_with(|| {
            let name = self.names.entity(clip.name);
            set_up(stage.entity(&name), clip.name, url, index);
            name
        });
        self.shots += 1;
        let id = format!("shot{}", self.shots);
        if media_in != Time::ZERO {
            stage.entity(name)["values"][media_in_value(&id)] = media_in.as_seconds().into();
        }
        Shot {
            id,
            camera: stage.target(name),
            start,
            end,
            blend: Time::ZERO,
            blend_out: Time::ZERO,
        }
    }

    /// Adds the view for where there is no clip, which would otherwise be the first clip's.
    pub fn finish(mut self, stage: &mut Stage) {
        let gap = stage.entity(&self.names.entity("Gap"));
        gap["transform"] = json!({ "position": [-10, 0, 0] });
        gap["camera"] = json!({ "main": true });
        gap["environment"] = json!({ "sky": "#000000", "horizon": "#000000", "ground": "#000000" });
    }
}

/// The cameras stand in a row, each before a slate of its own.
fn set_up(camera: &mut Value, clip: &str, url: Option<&str>, index: usize) {
    let mut slate = json!({ "name": "Slate", "transform": { "position": [0, 0, -3] },
                            "text": { "content": clip, "anchor": "world", "size": 64 } });
    give_shape(&mut slate, index);
    slate["material"]["unlit"] = true.into();
    slate["shape"]["size"] = json!([4, 2.25, 0.1]);
    camera["transform"] = json!({ "position": [10 * index, 0, 0] });
    (camera["camera"], camera["children"]) = (json!({}), json!([slate]));
    if camera["name"] != clip {
        camera["values"][CLIP_NAME_VALUE] = clip.into();
    }
    if let Some(url) = url {
        camera["values"][MEDIA_VALUE] = url.into();
    }
}

/// The `shots` of a track that lies over shots which begin at `starts_beneath`, to which its own
/// starts are added.
///
/// In an edit the upper track shows, and here the shot that began last. So a shot begins anew, as a
/// further part, wherever one beneath it begins.
pub(super) fn write(shots: &[Shot], starts_beneath: &mut BTreeSet<Time>) -> Vec<Value> {
    let mut written = Vec::new();
    for shot in shots {
        let splits = || starts_beneath.range((Excluded(shot.start), Excluded(shot.end))).copied();
        let parts = [shot.start].into_iter().chain(splits()).zip(splits().chain([shot.end]));
        for (number, (start, end)) in parts.enumerate() {
            let id = if number == 0 {
                shot.id.clone()
            } else {
                format!("{}{PART_SIGN}{number}", shot.id)
            };
            let mut part = json!({ "id": id, "start": start.as_seconds(), "end": end.as_seconds(), "camera": shot.camera });
            for (key, length, applies) in
                [("blend", shot.blend, number == 0), ("blendOut", shot.blend_out, end == shot.end)]
            {
                if applies && length > Time::ZERO {
                    part[key] = json!({ "duration": length.as_seconds() });
                }
            }
            written.push(part);
        }
    }
    starts_beneath.extend(shots.iter().map(|shot| shot.start));
    written
}
