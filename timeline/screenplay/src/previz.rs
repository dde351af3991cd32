//! A scene of stand-ins, for a screenplay that has none.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use cueline_engine::Diagnostic;
use cueline_engine::assets::{Place, Severity, closest, parse_value};
use cueline_timeline::document::Document;
use indexmap::IndexMap;
use serde_json::{Value, json};

use crate::direction::BAD_DIRECTION;
use crate::fountain::{Element, Kind, Screenplay};
use crate::repertoire::words;
use crate::script::{Beat, Role, as_prose, key};
use crate::set::Set;
use crate::sheet::number;

pub const SCENE: &str = "main.scene.json";
pub const TIMELINE: &str = "main.timeline.json";
pub const DIRECTOR: &str = "Stage";
pub const CAPTION: &str = "Previz set/Caption";
const SETS: &str = "Previz set";

const MOVES: (&str, &[u8]) = ("stand-ins/moves.glb", include_bytes!("../stand-ins/moves.glb"));
const STAND_INS: [(&str, &[u8]); 6] = [
    ("stand-ins/a.glb", include_bytes!("../stand-ins/a.glb")),
    ("stand-ins/b.glb", include_bytes!("../stand-ins/b.glb")),
    ("stand-ins/c.glb", include_bytes!("../stand-ins/c.glb")),
    ("stand-ins/d.glb", include_bytes!("../stand-ins/d.glb")),
    ("stand-ins/e.glb", include_bytes!("../stand-ins/e.glb")),
    ("stand-ins/f.glb", include_bytes!("../stand-ins/f.glb")),
];

/// The models that `folder` lacks.
pub fn models(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let all = STAND_INS.into_iter().chain([MOVES]).map(|(name, bytes)| (folder.join(name), bytes));
    all.filter(|it| !it.0.exists()).map(|(path, bytes)| (path, bytes.to_vec())).collect()
}

/// Opens the film with its title, on black.
pub fn add_title(screenplay: &mut Screenplay, place: &Place) {
    let Some(title) = &screenplay.title else { return };
    let opening = [
        (Kind::Transition, "CUT TO BLACK"),
        (Kind::Centered, title),
        (Kind::Transition, "FADE IN"),
    ];
    let opening =
        opening.map(|(kind, text)| Element { place: place.clone(), kind, text: text.into() });
    screenplay.elements.splice(..0, opening);
}

/// The scene at `path`, or a new one, with a stand-in for all that `beats` name and it lacks.
pub fn scene(
    path: &Path,
    beats: &[Beat],
    faults: &mut Vec<Diagnostic>,
) -> Result<Document, Diagnostic> {
    let mut scene = if path.exists() {
        Document::open(path)?
    } else {
        Document::from_value(path, &empty_scene())?
    };
    let entities = scene.value()["entities"].as_array().map_or(&[][..], Vec::as_slice);
    let stage = entities.iter().position(|it| it["name"] == DIRECTOR).ok_or_else(|| {
        let fault = Diagnostic::error(format!("this scene no longer has `{DIRECTOR}`"))
            .at(Place::file(path));
        fault.with_help("stage it with `--scene` and `--director`")
    })?;
    let mut children = entities[stage]["children"].as_array().cloned().unwrap_or_default();
    let mut known =
        HashSet::<_>::from_iter(children.iter().filter_map(|it| Some(key(it["name"].as_str()?))));
    let count = |field: &str| children.iter().filter(|it| !it[field].is_null()).count();
    let (mut actors, mut things) = (count("model"), count("shape"));

    let mut named = IndexMap::<_, (&str, Role, &Beat)>::new();
    let speakers = beats.iter().filter(|it| it.line().is_some());
    for beat in speakers.chain(beats.iter().filter(|it| it.line().is_none())) {
        for (name, role) in beat.names() {
            let first = named.entry(key(name)).or_insert((name, role, beat));
            first.1 = first.1.min(role);
        }
    }
    let speakers =
        Vec::from_iter(named.values().filter(|it| it.2.line().is_some()).map(|it| as_prose(it.0)));
    for (key, (name, role, beat)) in named.into_iter().filter(|it| known.insert(it.0.clone())) {
        let is_slip = |meant: &&str| {
            beat.line().is_none()
                && strsim::osa_distance(&key, &crate::script::key(meant)) < 3
                && !key.contains(char::is_numeric)
        };
        if let Some(meant) = closest(name, speakers.iter().map(String::as_str)).filter(is_slip) {
            let fault = Diagnostic::error(format!("there is no character `{name}`"))
                .with_help(format!("did you mean `{meant}`?"));
            faults.push(fault.at(beat.place.clone()));
        }
        let plain = as_prose(name).replace(['/', '\\', '$'], " ");
        let mut entity = json!({ "name": plain.trim(), "active": false });
        let own = match role {
            Role::Actor => {
                let model = STAND_INS[actors % STAND_INS.len()].0;
                json!({ "model": model, "animator": { "clipsFrom": [MOVES.0] } })
            }
            // Out of sight until someone takes it out.
            Role::Prop => {
                json!({
                    "transform": { "position": [0, -1, 0] }, "shape": { "size": [0.07, 0.05, 0.11] },
                    "material": { "color": "#e0b040", "roughness": 0.4 },
                })
            }
            Role::Place => landmark(name, things),
        };
        *(if role == Role::Actor { &mut actors } else { &mut things }) += 1;
        own.as_object().into_iter().flatten().for_each(|(field, it)| entity[field] = it.clone());
        children.push(entity);
    }
    let pointer = format!("/entities/{stage}/children");
    let had = scene.get(&pointer).and_then(|it| Some(it.as_array()?.len())).unwrap_or(0);
    crate::tidily(&mut scene, |scene| {
        children.drain(had..).try_for_each(|it| scene.push(&pointer, it).map(drop))
    })?;
    Ok(scene)
}

/// A place, behind the actors and to one side or the other.
fn landmark(name: &str, count: usize) -> Value {
    let is_door = words(name)
        .iter()
        .any(|it| ["door", "doorway", "gate", "exit", "entrance", "window"].contains(&&**it));
    let (size, color) =
        if is_door { ([1.1, 2.2, 0.14], "#7a4e2e") } else { ([0.9, 0.85, 0.9], "#9a8a70") };
    let degrees = [48.0f64, -48.0, 16.0, -16.0, 80.0, -80.0][count % 6];
    let ((sin, cos), distance) =
        (libm::sincos(degrees.to_radians()), 4.6 + 1.5 * (count / 6 % 3) as f64);
    let position = [sin * distance, size[1] / 2.0, -cos * distance].map(number);
    json!({
        "transform": { "position": position, "rotation": [0, number(-degrees), 0] },
        "shape": { "size": size }, "material": { "color": color },
    })
}

fn empty_scene() -> Value {
    parse_value(include_str!("previz.scene.template")).unwrap_or_default()
}

/// Switches on the parts of a scene, and the set that its heading asks for. Gives their targets.
pub fn dress(set: &mut Set, heading: &str, parts: impl Iterator<Item = usize>) -> Vec<String> {
    let words = words(heading);
    let is_night = words
        .iter()
        .any(|it| ["night", "midnight", "dusk", "evening", "twilight"].contains(&&**it));
    let is_inside = words.first().is_some_and(|it| it == "int" || it == "i");
    let light = match (is_inside, is_night) {
        (true, _) => "Lamps",
        (_, true) => "Night",
        _ => "Day",
    };
    let sets =
        [if is_inside { "Room" } else { "Outdoors" }, light].map(|it| format!("{SETS}/{it}"));
    let mut shown = Vec::from_iter(parts.map(|it| set.parts[it].target.clone()).chain(sets));
    shown.sort();
    shown.dedup();
    for target in std::mem::replace(&mut set.shown, shown.clone()).iter().chain(&shown) {
        let world = set.game.world_mut();
        world
            .resolve(Some(set.director), target)
            .into_iter()
            .for_each(|it| world.set_active(it, shown.contains(target)));
    }
    shown.retain(|it| set.game.world_mut().resolve(Some(set.director), it).is_ok());
    shown
}

/// A screenplay that was not written for staging has notes that only look like directions. So in a
/// previz, one that fails is an error only if it is a slip for something else.
pub fn is_forgiven(fault: &Diagnostic) -> bool {
    let is_slip = fault.help().is_some_and(|it| it.starts_with("did you mean"));
    fault.is_error() && fault.code() == Some(BAD_DIRECTION) && !is_slip
}

pub fn forgive(fault: Diagnostic) -> Diagnostic {
    match is_forgiven(&fault) {
        true => fault.with_severity(Severity::Warning).with_outcome("it stays a note"),
        false => fault,
    }
}

/// The characters whom a scene's action names, outside quotes.
pub fn mentioned(beats: &[Beat], set: &Set) -> Vec<usize> {
    let prose = beats
        .iter()
        .filter(|it| it.kind == Kind::Action)
        .flat_map(|it| it.text.split(['"', '“', '”']).step_by(2));
    let mut found = Vec::new();
    for words in prose.map(|it| Vec::from_iter(it.split_whitespace())) {
        let names = (1..4)
            .flat_map(|count| words.windows(count))
            .filter(|it| it[0].starts_with(char::is_uppercase));
        found.extend(
            names
                .filter_map(|it| set.part(&it.join(" ")))
                .filter(|&it| set.parts[it].eyes.is_some()),
        );
    }
    found
}
