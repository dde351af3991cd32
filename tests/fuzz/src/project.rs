//! A project's files as one JSON object.

use std::path::Path;

use cueline_timeline::testing::Headless;
use serde_json::Value;

/// The folder in which a project's files seem to lie, among a real model and a real sound.
pub const PROPS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/corpus/props");

/// A head of the form `{ "files": { NAME: CONTENT }, … }`.
pub struct Project(pub Value);

impl Project {
    /// Reads a head, if it is JSON.
    pub fn parse(head: &[u8]) -> Option<Self> {
        serde_json::from_slice(head).ok().map(Self)
    }

    /// The name and the text of each file under `key`. No name leads out of a folder.
    pub fn files(&self, key: &str) -> impl Iterator<Item = (&str, String)> {
        let files = self.0[key].as_object().into_iter().flatten();
        files
            .filter(|(name, _)| Path::new(name).file_name() == Some(name.as_ref()))
            .map(|(name, content)| (name.as_str(), content.to_string()))
    }

    /// A game that plays `main.scene.json` among the files under `keys`, unless that is refused.
    pub fn load(&self, keys: &[&str]) -> Option<Headless> {
        let mut game = Headless::new();
        for (name, text) in keys.iter().flat_map(|key| self.files(key)) {
            game.add_file(format!("{PROPS}/{name}"), text);
        }
        let outcome = game.spawn_scene(format!("{PROPS}/main.scene.json"));
        outcome.map_err(|fault| fault.to_string()).ok().map(|()| game)
    }
}
