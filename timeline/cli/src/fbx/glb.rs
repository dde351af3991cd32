//! A `.glb` being put together.

use cueline_engine::glam::Vec3;
use serde_json::{Map, Value, json};

#[derive(Default)]
pub struct Glb {
    lists: Map<String, Value>,
    binary: Vec<u8>,
}

impl Glb {
    /// Adds to one of the file's lists, and gives the index. glTF forbids null and empty lists.
    pub fn add(&mut self, list: &str, mut item: Value) -> usize {
        prune(&mut item);
        let list = self.lists.entry(list).or_insert(json!([])).as_array_mut();
        list.map_or(0, |list| {
            list.push(item);
            list.len() - 1
        })
    }

    pub fn view(&mut self, bytes: impl IntoIterator<Item = u8>) -> usize {
        let start = self.binary.len();
        self.binary.extend(bytes);
        let view =
            json!({ "buffer": 0, "byteOffset": start, "byteLength": self.binary.len() - start });
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.add("bufferViews", view)
    }

    /// An accessor of elements of `width` numbers each.
    pub fn floats(&mut self, width: usize, numbers: &[f32]) -> usize {
        let range = |pick: fn(f32, f32) -> f32| {
            Vec::from_iter(
                (0..width)
                    .map(|lane| numbers.iter().copied().skip(lane).step_by(width).reduce(pick)),
            )
        };
        let view = self.view(numbers.iter().flat_map(|number| number.to_le_bytes()));
        self.add(
            "accessors",
            json!({ "bufferView": view, "componentType": 5126, "type": shape(width),
            "count": numbers.len() / width, "min": range(f32::min), "max": range(f32::max) }),
        )
    }

    /// As [`floats`](Self::floats), for whole numbers of `size` bytes.
    pub fn integers(&mut self, width: usize, size: usize, numbers: &[u32]) -> usize {
        let view = self
            .view(numbers.iter().flat_map(|number| number.to_le_bytes().into_iter().take(size)));
        let kind = if size == 2 { 5123 } else { 5125 };
        self.add("accessors", json!({ "bufferView": view, "componentType": kind, "type": shape(width), "count": numbers.len() / width }))
    }

    /// Refuses to go on if so many more bytes would make a file too large to open.
    pub fn check_room(&self, bytes: usize) -> Result<(), String> {
        let fits = self.binary.len().saturating_add(bytes) <= 256 << 20;
        fits.then_some(())
            .ok_or_else(|| "its model would be larger than the limit of 256 MiB".to_owned())
    }

    pub fn finish(mut self) -> Result<Vec<u8>, String> {
        self.check_room(0)?;
        if !self.binary.is_empty() {
            self.add("buffers", json!({ "byteLength": self.binary.len() }));
        }
        self.lists.insert("asset".into(), json!({ "version": "2.0", "generator": "Cueline" }));
        self.lists.insert("scene".into(), json!(0));
        let mut text = Value::Object(self.lists).to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let mut chunks = Vec::new();
        for (kind, bytes) in
            [(b"JSON", text), (b"BIN\0", self.binary)].iter().filter(|it| !it.1.is_empty())
        {
            chunks.extend([&(bytes.len() as u32).to_le_bytes(), &kind[..], bytes].concat());
        }
        Ok([b"glTF", &2u32.to_le_bytes(), &(12 + chunks.len() as u32).to_le_bytes(), &chunks[..]]
            .concat())
    }
}

fn shape(width: usize) -> &'static str {
    ["SCALAR", "VEC2", "VEC3", "VEC4"].get(width - 1).unwrap_or(&"MAT4")
}

fn prune(json: &mut Value) {
    match json {
        Value::Object(fields) => {
            fields.retain(|_, it| !it.is_null() && *it != json!([]));
            fields.values_mut().for_each(prune);
        }
        Value::Array(items) => items.iter_mut().for_each(prune),
        _ => {}
    }
}

pub fn vec3(ufbx::Vec3 { x, y, z }: ufbx::Vec3) -> Vec3 {
    Vec3::new(x as f32, y as f32, z as f32)
}

pub fn quat(ufbx::Quat { x, y, z, w }: ufbx::Quat) -> [f32; 4] {
    [x, y, z, w].map(|number| number as f32)
}
