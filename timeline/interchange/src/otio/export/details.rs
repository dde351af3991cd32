//! What is lost of the tracks and items that do go into an edit.

use cueline_engine::animation::Ease;
use cueline_engine::assets::Json;

use crate::lookup::{elements, field, has, value};

/// The kind of track, its list of items, whether an item has the detail, and the detail's name.
type Detail = (&'static str, &'static str, fn(Json<'_>) -> bool, &'static str);

const OF_ITEMS: [Detail; 9] = [
    ("camera", "shots", has_rig, "camera rigs"),
    ("camera", "shots", |shot| has(shot, "shake"), "camera shake"),
    ("camera", "shots", has_eased_blend, "the eases of blends"),
    ("audio", "cues", |cue| has(cue, "sync"), "the `sync` of cues"),
    (
        "dialogue",
        "lines",
        |line| is_not(line, "overrun", "cut") && is_not(line, "overrun", "stretch"),
        "the `overrun` of lines",
    ),
    ("control", "clips", |clip| has(clip, "bindings"), "the `bindings` of clips"),
    ("signal", "markers", is_once, "the `once` of markers"),
    ("signal", "markers", |marker| has(marker, "lasting"), "the `lasting` of markers"),
    ("signal", "markers", |it| is_not(it, "direction", "forward"), "the `direction` of markers"),
];

/// The names of the details that a track of this `kind` loses.
pub(super) fn of_track(kind: &str, track: Json<'_>) -> Vec<&'static str> {
    let of_items = OF_ITEMS
        .iter()
        .filter(|&&(of, list, test, _)| of == kind && elements(track, list).any(test));
    let is_placed = kind == "audio" && is_not(track, "target", "");
    (of_items.map(|&(.., name)| name))
        .chain(is_placed.then_some("the positions of sounds"))
        .chain(has(track, "if").then_some("the conditions of tracks"))
        .collect()
}

/// The names of the details that a timeline loses, apart from its tracks.
pub(super) fn of_timeline(timeline: Json<'_>) -> impl Iterator<Item = &'static str> {
    [
        (has(timeline, "next"), "`next`"),
        (value(timeline, "skippable") == Some(false), "`skippable`"),
        (elements(timeline, "slots").next().is_some(), "slots"),
        (has(timeline, "strings"), "translations"),
    ]
    .into_iter()
    .filter_map(|(is_lost, name)| is_lost.then_some(name))
}

/// Whether there is a word under `key`, other than the `usual` one.
fn is_not(owner: Json<'_>, key: &str, usual: &str) -> bool {
    let word = field(owner, key).and_then(Json::as_str);
    word.is_some_and(|word| !word.trim().eq_ignore_ascii_case(usual))
}

fn is_once(marker: Json<'_>) -> bool {
    value(marker, "once") == Some(true)
}

fn has_rig(shot: Json<'_>) -> bool {
    field(shot, "camera").is_some_and(|camera| camera.entries().is_ok())
}

fn has_eased_blend(shot: Json<'_>) -> bool {
    let ease = |key| field(field(shot, key)?, "ease")?.read::<Ease>().ok();
    ["blend", "blendOut"].into_iter().filter_map(ease).any(|ease| ease != Ease::Linear)
}
