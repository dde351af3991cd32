//! An edit as OpenTimelineIO saves it, measured as its own library measures it.

use cueline_engine::assets::{Fields, Json, Speed};
use cueline_engine::{Diagnostic, Time, seconds};

use crate::lookup::{elements, field};
use crate::otio::OWN_METADATA;

/// As deep as directors nest.
const MAX_DEPTH: usize = 64;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Clip,
    Gap,
    /// It takes no time of its own, and reaches so far before and after its cut.
    Transition {
        before: Time,
        after: Time,
    },
    Track,
    Stack,
}

pub(super) struct Item<'a> {
    pub json: Json<'a>,
    pub kind: Kind,
    pub name: &'a str,
    /// The part that is used, in the item's own time.
    pub used: Range,
    /// All that there is: a clip's media, or a composition's children.
    pub available: Range,
    pub speed: f64,
    pub is_enabled: bool,
    /// Only a track says.
    pub is_audio: Option<bool>,
    pub url: Option<Json<'a>>,
    pub children: Vec<Item<'a>>,
    pub markers: Vec<Marker<'a>>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Range {
    pub start: Time,
    pub length: Time,
    /// The frames a second in which its length was written.
    pub rate: Option<f64>,
}

pub(super) struct Marker<'a> {
    pub json: Json<'a>,
    pub name: &'a str,
    /// In its item's own time.
    pub range: Range,
}

/// `Clip` for an object tagged `Clip.2`.
pub(super) fn schema(json: Json<'_>) -> &str {
    let tag = field(json, "OTIO_SCHEMA").and_then(Json::as_str).unwrap_or_default();
    tag.split('.').next().unwrap_or_default()
}

/// A field that our own export left in an object's metadata.
pub(super) fn own_field<'a>(json: Json<'a>, key: &str) -> Option<Json<'a>> {
    field(field(field(json, "metadata")?, OWN_METADATA)?, key)
}

/// Objects have many fields that say nothing of time, and adapters add more.
fn open<'a, T>(
    json: Json<'a>,
    read: impl FnOnce(&mut Fields<'a>) -> Result<T, Diagnostic>,
) -> Result<T, Diagnostic> {
    json.object(|fields| {
        fields.allow_any();
        read(fields)
    })
}

impl<'a> Item<'a> {
    /// A fault in an item's times refuses the file, since all that follows it would move.
    pub fn read(json: Json<'a>, depth: usize) -> Result<Self, Diagnostic> {
        if depth > MAX_DEPTH {
            return Err(json
                .fault(format!("the edit is nested deeper than the limit of {MAX_DEPTH} levels")));
        }
        open(json, |fields| {
            let kind = read_kind(fields)?;
            let children = fields.json("children").map(Json::list).transpose()?;
            let children = children.into_iter().flatten().map(|child| Self::read(child, depth + 1));
            let children = children.collect::<Result<Vec<_>, _>>()?;
            let media = media_reference(json);
            let available = match kind {
                Kind::Clip => {
                    media.and_then(|it| field(it, "available_range")).map(read_range).transpose()?
                }
                _ => Some(Range { length: measure(kind, &children), ..Range::default() }),
            };
            let used = fields.json("source_range").map(read_range).transpose()?.or(available);
            let used = used.ok_or_else(|| {
                json.fault("the clip has no length: neither a `source_range`, nor media with an `available_range`")
            })?;
            let available = available.unwrap_or_default();
            if available.length > Time::LIMIT {
                return Err(json.fault("this lasts longer than the limit of 10 years"));
            }
            let medium = fields.lenient::<&str>("kind").filter(|_| kind == Kind::Track);
            Ok(Self {
                json,
                kind,
                name: fields.lenient("name").unwrap_or_default(),
                used,
                available,
                speed: read_speed(json)?,
                is_enabled: fields.lenient("enabled").unwrap_or(true),
                is_audio: medium.map(|medium| medium.eq_ignore_ascii_case("audio")),
                url: media.and_then(|media| field(media, "target_url")),
                children,
                markers: fields.items("markers", read_marker),
            })
        })
    }

    /// The rate of the first clip, else of anything that has one.
    pub fn rate(&self) -> Option<f64> {
        let pictures = self.children.iter().filter(|child| child.is_audio != Some(true));
        pictures.filter_map(Self::rate).next().or(self.used.rate)
    }

    /// The record timecode of a track from an EDL, whose reader keeps that as a start so early
    /// that no clip would be left.
    pub fn timecode(&self) -> Option<Time> {
        let Range { start, length, .. } = self.used;
        (self.kind == Kind::Track && length > Time::ZERO && start + length <= Time::ZERO)
            .then_some(-start)
    }

    /// How a message names it.
    pub fn title(&self) -> String {
        let noun = schema(self.json).to_lowercase();
        if self.name.is_empty() {
            format!("this {noun}")
        } else {
            format!("the {noun} `{}`", self.name)
        }
    }

    /// Notes a loss: what is so of this item, and what comes of it.
    pub fn report(&self, predicate: &str, outcome: &str) {
        let fault = self.json.fault(format!("{} {predicate}", self.title()));
        self.json.report(fault.with_outcome(outcome));
    }
}

fn read_kind(fields: &mut Fields<'_>) -> Result<Kind, Diagnostic> {
    let json = fields.whole();
    Ok(match schema(json) {
        "Clip" => Kind::Clip,
        "Gap" | "Filler" => Kind::Gap,
        "Track" | "Sequence" => Kind::Track,
        "Stack" => Kind::Stack,
        "Transition" => {
            let mut offset =
                |key| Ok::<_, Diagnostic>(read_time(fields.need(key)?)?.0.max(Time::ZERO));
            Kind::Transition { before: offset("in_offset")?, after: offset("out_offset")? }
        }
        "" => return Err(json.fault("`OTIO_SCHEMA` is missing")),
        other => {
            let fault =
                json.fault(format!("`{other}` is not a clip, gap, transition, track or stack"));
            fields.json("source_range").ok_or_else(|| fault.clone())?;
            json.report(fault.with_outcome("a gap takes its place"));
            Kind::Gap
        }
    })
}

/// A transition at either end of a track lengthens it.
fn measure(kind: Kind, children: &[Item<'_>]) -> Time {
    let lengths = children.iter().map(|child| child.used.length);
    if kind != Kind::Track {
        return lengths.max().unwrap_or_default();
    }
    let mut length = lengths.fold(Time::ZERO, |sum, length| sum + length);
    if let Some(Kind::Transition { before, .. }) = children.first().map(|child| child.kind) {
        length += before;
    }
    if let Some(Kind::Transition { after, .. }) = children.last().map(|child| child.kind) {
        length += after;
    }
    length
}

fn media_reference(clip: Json<'_>) -> Option<Json<'_>> {
    let active = field(clip, "active_media_reference_key").and_then(Json::as_str);
    let of_many = field(clip, "media_references")
        .and_then(|all| field(all, active.unwrap_or("DEFAULT_MEDIA")));
    of_many.or(field(clip, "media_reference"))
}

fn read_speed(item: Json<'_>) -> Result<f64, Diagnostic> {
    let mut speed = 1.0;
    for effect in elements(item, "effects") {
        match schema(effect) {
            "FreezeFrame" => speed = 0.0,
            "LinearTimeWarp" => {
                speed *= open(effect, |warp| warp.get_or("time_scalar", Speed(1.0)))?.0;
            }
            other => {
                let name = field(effect, "effect_name").and_then(Json::as_str).unwrap_or(other);
                let fault = effect.fault(format!("the effect `{name}` has no counterpart"));
                effect.report(fault.with_outcome("it is left out"));
            }
        }
    }
    Ok(speed)
}

fn read_marker<'a>(marker: &mut Fields<'a>) -> Result<Marker<'a>, Diagnostic> {
    marker.allow_any();
    let range = marker.json("range").map_or_else(|| marker.need("marked_range"), Ok)?;
    let name = marker.lenient("name").filter(|name: &&str| !name.is_empty());
    Ok(Marker { json: marker.whole(), name: name.unwrap_or("marker"), range: read_range(range)? })
}

fn read_range(json: Json<'_>) -> Result<Range, Diagnostic> {
    open(json, |range| {
        let (length, rate) = read_time(range.need("duration")?)?;
        if length < Time::ZERO {
            return Err(json.fault("the range's `duration` is negative"));
        }
        Ok(Range { start: read_time(range.need("start_time")?)?.0, length, rate: Some(rate) })
    })
}

/// A `RationalTime`, and its rate.
pub(super) fn read_time(json: Json<'_>) -> Result<(Time, f64), Diagnostic> {
    open(json, |time| {
        let (value, rate): (f64, f64) = (time.need("value")?, time.need("rate")?);
        if rate <= 0.0 {
            return Err(json.fault("a time's `rate` must be above 0"));
        }
        let time =
            Some(seconds(value / rate)).filter(|it| (-Time::LIMIT..=Time::LIMIT).contains(it));
        Ok((time.ok_or_else(|| json.fault("this time is beyond the limit of ±10 years"))?, rate))
    })
}
