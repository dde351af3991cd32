//! Where things are written. A compiled timeline keeps few places, to stay small, so its text is
//! read again when there is something to report.

use std::path::PathBuf;

use cueline_engine::Time;
use cueline_engine::assets::{Encoding, Json, Place, Source, parse_json, parse_tree};
use jsonc_parser::ast::Value as Ast;
use jsonc_parser::common::Ranged;
use rustc_hash::FxHashMap;

use crate::compile::{Point, Timeline};
use crate::document::escape;

#[derive(Default)]
pub(crate) struct Places(FxHashMap<PathBuf, Outline>);

#[derive(Default)]
struct Outline {
    /// Each with the offset at which it starts.
    tracks: Vec<(Option<usize>, Items)>,
    slots: Vec<(String, Place)>,
    next: Option<Place>,
}

/// By the time at which they start, each with its `action`, or else its `id`.
type Items = FxHashMap<Time, Vec<(Option<String>, Place)>>;

impl Places {
    /// The item of a track that starts at `time`: of several, the one with that `name`.
    pub fn item(
        &mut self,
        timeline: &Timeline,
        track: u32,
        time: Time,
        name: Option<&str>,
    ) -> Place {
        let own = &timeline.tracks[track as usize].place;
        let tracks = &self.outline(timeline).tracks;
        let before = &tracks[..tracks.partition_point(|(start, _)| *start <= own.offset())];
        let items = before.last().and_then(|(_, items)| items.get(&time));
        let item =
            items.and_then(|all| all.iter().find(|(it, _)| it.as_deref() == name).or(all.first()));
        item.map_or(own, |(_, place)| place).clone()
    }

    pub fn marker(&mut self, timeline: &Timeline, point: &Point) -> Place {
        self.item(timeline, point.track, point.time, Some(super::markers::action_of(point)))
    }

    pub fn slot(&mut self, timeline: &Timeline, name: &str) -> Place {
        let mut slots = self.outline(timeline).slots.iter();
        let slot = slots.find(|(written, _)| written.trim_start_matches('$') == name);
        slot.map_or(&timeline.place, |(_, place)| place).clone()
    }

    pub fn next(&mut self, timeline: &Timeline) -> Place {
        self.outline(timeline).next.clone().unwrap_or_else(|| timeline.place.clone())
    }

    fn outline(&mut self, timeline: &Timeline) -> &Outline {
        let place = &timeline.place;
        self.0.entry(place.path().to_owned()).or_insert_with(|| {
            let source = Source::new(place.path(), place.text().to_owned(), Encoding::Utf8);
            let outline = parse_json(&source, &mut Vec::new(), |root| {
                let is_embedded = root.place().offset() != place.offset();
                Ok(Outline::read(field(root, "timeline").filter(|_| is_embedded).unwrap_or(root)))
            });
            outline.unwrap_or_default()
        })
    }
}

impl Outline {
    fn read(timeline: Json<'_>) -> Self {
        let tracks = elements(field(timeline, "tracks")).map(|track| {
            let mut items = Items::default();
            let lists = track.entries().into_iter().flatten();
            for item in lists.flat_map(|(_, list)| elements(Some(list))) {
                let time = field(item, "t").or_else(|| field(item, "start"));
                if let Some(time) = time.and_then(|time| time.read::<Time>().ok()) {
                    let name = text(item, "action").or_else(|| text(item, "id"));
                    items.entry(time).or_default().push((name, item.place()));
                }
            }
            (track.place().offset(), items)
        });
        let slots = elements(field(timeline, "slots"));
        Self {
            tracks: tracks.collect(),
            slots: slots.filter_map(|slot| Some((text(slot, "name")?, slot.place()))).collect(),
            next: field(timeline, "next").map(Json::place),
        }
    }
}

pub(super) fn field<'a>(json: Json<'a>, key: &str) -> Option<Json<'a>> {
    json.entries().ok()?.filter(|(name, _)| *name == key).last().map(|(_, value)| value)
}

pub(super) fn elements(list: Option<Json<'_>>) -> impl Iterator<Item = Json<'_>> {
    list.and_then(|list| list.list().ok()).into_iter().flatten()
}

fn text(json: Json<'_>, key: &str) -> Option<String> {
    field(json, key)?.read().ok()
}

/// The JSON pointer of each of some places in one file.
pub(super) fn pointers(places: &[Option<Place>]) -> Vec<Option<String>> {
    let text = places.iter().flatten().map(Place::text).find(|text| !text.is_empty());
    let root = text.and_then(|text| parse_tree(text).ok());
    places.iter().map(|place| Some(pointer(root.as_ref()?, place.as_ref()?.offset()?))).collect()
}

fn pointer(root: &Ast<'_>, offset: usize) -> String {
    let (mut pointer, mut at) = (String::new(), root);
    loop {
        let inner = match at {
            Ast::Array(list) => {
                let count = list.elements.partition_point(|it| it.start() <= offset);
                count.checked_sub(1).map(|index| (index.to_string(), &list.elements[index]))
            }
            Ast::Object(object) => {
                let count = object.properties.partition_point(|it| it.range.start <= offset);
                object.properties[..count].last().map(|it| (escape(it.name.as_str()), &it.value))
            }
            _ => None,
        };
        let Some((step, inner)) = inner else { return pointer };
        pointer.extend(["/", step.as_str()]);
        at = inner;
    }
}
