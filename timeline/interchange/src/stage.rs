//! The scene that is made for a timeline which comes without one.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::Import;
use crate::names::Names;

const COLORS: [&str; 6] = ["#e0703a", "#3f8fd8", "#d8b93c", "#58b368", "#b265c8", "#d8506e"];

/// One root, `Stage`, with the director and a child for each entity that the timeline names.
pub(crate) struct Stage {
    root: Value,
    children: Vec<Value>,
    /// From the foreign name to the index among `children`.
    known: BTreeMap<String, usize>,
    names: Names,
    has_floor: bool,
}

impl Stage {
    pub fn new() -> Self {
        let root = json!({ "name": "Stage", "director": { "timeline": null } });
        let (children, known, names) = Default::default();
        Self { root, children, known, names, has_floor: false }
    }

    /// The `Stage` entity, for its `director`'s options or further components.
    pub fn root(&mut self) -> &mut Value {
        &mut self.root
    }

    /// The bare child that stands for `name`, made at its first mention.
    pub fn entity(&mut self, name: &str) -> &mut Value {
        let index = *self.known.entry(name.to_owned()).or_insert_with(|| {
            self.children.push(json!({ "name": self.names.entity(name) }));
            self.children.len() - 1
        });
        &mut self.children[index]
    }

    /// What a track calls the child that stands for `name`. It differs if that has a slash, say.
    pub fn target(&mut self, name: &str) -> String {
        self.entity(name)["name"].as_str().unwrap_or_default().to_owned()
    }

    /// As [`target`](Self::target), for something to be seen: the child is a coloured box.
    pub fn stand_in(&mut self, name: &str) -> String {
        self.entity(name);
        let index = self.known[name];
        if self.children[index].get("shape").is_none() {
            give_shape(&mut self.children[index], index);
        }
        self.target(name)
    }

    /// Lays a ruled floor under the stand-ins, against which a camera's movement shows. A scene
    /// with no camera is better without: its view would draw back to take in the floor.
    pub fn add_floor(&mut self) {
        self.has_floor = true;
    }

    /// Adds the view that shows while no shot does.
    pub fn add_camera(&mut self) {
        let transform = json!({ "position": [0, 5, 12], "rotation": [-20, 0, 0] });
        let name = self.names.entity("Game camera");
        self.children
            .push(json!({ "name": name, "camera": { "main": true }, "transform": transform }));
    }

    /// Adds `timeline` and the scene that plays it.
    pub fn finish(self, timeline: &Value, import: &mut Import) {
        let reference = import.add(&import.stem(), ".timeline.json", timeline);
        self.finish_with(&reference, import);
    }

    /// Adds the scene, for a timeline that has been added.
    pub fn finish_with(mut self, timeline: &str, import: &mut Import) {
        self.root["director"]["timeline"] = timeline.into();
        if self.has_floor {
            self.children.push(floor(&self.names.entity("Floor")));
        }
        if !self.children.is_empty() {
            self.root["children"] = self.children.into();
        }
        import.put(Import::SCENE, &json!({ "entities": [self.root] }));
    }
}

/// Makes `entity` a box a metre wide, in the colour of the `index`th stand-in.
pub(crate) fn give_shape(entity: &mut Value, index: usize) {
    entity["shape"] = json!({ "type": "box" });
    entity["material"] = json!({ "color": COLORS[index % COLORS.len()] });
}

/// Gives a stand-in's animator a clip called `name`. It is a flash, so that it moves nothing.
pub(crate) fn give_clip(entity: &mut Value, name: &str, import: &mut Import) {
    const FILE: &str = "stand-in.placeholder.anim.json";
    let keys = json!([{ "t": 0, "v": 0xffffff }, { "t": 0.5, "v": 0 }]);
    let track = json!({ "trait": "material", "field": "emissive", "type": "color", "keys": keys });
    import.put(FILE, &json!({ "duration": 0.5, "tracks": [track] }));
    if entity.get("shape").is_none() {
        give_shape(entity, 0);
    }
    list_clip(entity, name, FILE);
}

/// As [`give_clip`], for a clip that a marker starts. It is empty, since a skip passes that marker
/// over and must still end as play does.
pub(crate) fn give_empty_clip(entity: &mut Value, name: &str, import: &mut Import) {
    const FILE: &str = "empty.placeholder.anim.json";
    import.put(FILE, &json!({ "tracks": [] }));
    list_clip(entity, name, FILE);
}

fn list_clip(entity: &mut Value, name: &str, file: &str) {
    let clip = json!({ "name": name, "clip": file, "loop": false });
    match &mut entity["animator"]["clips"] {
        Value::Array(clips) if clips.contains(&clip) => {}
        Value::Array(clips) => clips.push(clip),
        none => *none = json!([clip]),
    }
}

/// A plane at the foot of a box that stands at the origin, with lines four metres apart, and
/// four cones by which to tell one direction from another.
fn floor(name: &str) -> Value {
    let line = |name: String, position: [i32; 3], size: [f64; 3]| {
        json!({ "name": name, "transform": { "position": position }, "shape": { "size": size },
                "material": { "color": "#d5d9de", "shadows": false } })
    };
    let lines = (-5..=5).map(|step| step * 4).flat_map(|at| {
        [
            line(format!("x {at}"), [at, 0, 0], [0.08, 0.02, 40.0]),
            line(format!("z {at}"), [0, 0, at], [40.0, 0.02, 0.08]),
        ]
    });
    let cones = [(4, 4), (-4, 4), (-4, -4), (4, -4)].into_iter().zip(&COLORS[1..]).map(|((x, z), color)| {
        json!({ "name": format!("Cone {x} {z}"), "transform": { "position": [x, 0.4, z] },
                "shape": { "type": "cone", "size": [0.5, 0.8, 0.5] }, "material": { "color": color } })
    });
    json!({ "name": name, "transform": { "position": [0, -0.5, 0] },
            "shape": { "type": "plane", "size": 400 }, "material": { "color": "#69727c" },
            "children": lines.chain(cones).collect::<Vec<_>>() })
}
