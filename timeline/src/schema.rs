//! JSON Schemas of Cueline's files, for text editors and for forms that are built at run time.
//!
//! ```
//! use cueline_timeline::schema::FileKind;
//!
//! let schema = FileKind::Timeline.schema();
//! let cue = &schema["$defs"]["Cue"]["properties"];
//! assert_eq!(cue["clip"]["x-names"], "sound");
//! assert_eq!(cue["volume"]["default"], 1);
//! ```
//!
//! Each object is a named entry in `$defs`, and a choice between objects is an `anyOf` of
//! references. A schema describes the tidy way to write a file. The readers forgive more, such as
//! a number in quotes.

// The types in these modules are never made. They are there to be described.
#![allow(dead_code, private_interfaces, clippy::large_enum_variant)]

mod actions;
mod cinema;
mod control;
mod entities;
mod files;
mod flow;
mod game;
mod looks;
mod particles;
mod script;
mod tidy;
mod tracks;
mod values;

use std::path::Path;

use cueline_engine::World;
use schemars::generate::SchemaSettings;
use serde_json::Value;

/// A kind of JSON file that Cueline reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileKind {
    /// Tracks on a time axis.
    Timeline,
    /// Variables and entities.
    Scene,
    /// One tree of entities, to spawn.
    Prefab,
    /// Layers, and a timeline that drives them.
    Effect,
    /// A keyframe clip.
    Clip,
    /// A table of translations.
    Strings,
    /// What a game adds to Cueline.
    Actions,
    /// A project's map from ids to paths.
    Assets,
    /// Commands to give a scene as it plays.
    Script,
}

impl FileKind {
    /// Every kind.
    pub const ALL: &[Self] = &[
        Self::Timeline,
        Self::Scene,
        Self::Prefab,
        Self::Effect,
        Self::Clip,
        Self::Strings,
        Self::Actions,
        Self::Assets,
        Self::Script,
    ];

    /// The kind whose [`pattern`](Self::pattern) fits the name of this file, in any case.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        let name = path.as_ref().file_name()?.to_string_lossy().to_lowercase();
        Self::ALL.iter().copied().find(|kind| match kind.pattern().strip_prefix('*') {
            Some(suffix) => name.ends_with(suffix),
            None => name == kind.pattern(),
        })
    }

    /// What `cueline schema` calls it, such as `timeline`.
    pub fn name(self) -> &'static str {
        self.words().0
    }

    /// What such files are called, such as `*.timeline.json`.
    pub fn pattern(self) -> &'static str {
        self.words().1
    }

    /// Its JSON Schema (draft 2020-12), for any game.
    ///
    /// A component, property or kind of track that is not built in is taken to be the game's,
    /// unless it looks like a slip for one that is.
    pub fn schema(self) -> Value {
        game::complete(self.described(), None)
    }

    /// Its JSON Schema for one game. It knows the actions, properties, components and kinds of
    /// track that `world` has, from code or from [`manifest::read`](crate::manifest::read), and
    /// accepts no others of the last three.
    pub fn schema_for(self, world: &World) -> Value {
        game::complete(self.described(), Some(world))
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Timeline => ("timeline", "*.timeline.json"),
            Self::Scene => ("scene", "*.scene.json"),
            Self::Prefab => ("prefab", "*.prefab.json"),
            Self::Effect => ("effect", "*.effect.json"),
            Self::Clip => ("clip", "*.anim.json"),
            Self::Strings => ("strings", "*.strings.json"),
            Self::Actions => ("actions", crate::manifest::FILE_NAME),
            Self::Assets => ("assets", "assets.json"),
            Self::Script => ("script", "*.script.json"),
        }
    }

    /// What the types say, before the names that are registered at run time are added.
    fn described(self) -> Value {
        let mut generator = SchemaSettings::draft2020_12().into_generator();
        if matches!(self, Self::Timeline | Self::Effect) {
            actions::define_params(&mut generator);
        }
        let mut schema = match self {
            Self::Timeline => generator.into_root_schema_for::<files::TimelineFile>(),
            Self::Scene => generator.into_root_schema_for::<files::SceneFile>(),
            Self::Prefab => generator.into_root_schema_for::<files::PrefabFile>(),
            Self::Effect => generator.into_root_schema_for::<files::EffectFile>(),
            Self::Clip => generator.into_root_schema_for::<files::ClipFile>(),
            Self::Strings => generator.into_root_schema_for::<files::StringsFile>(),
            Self::Actions => generator.into_root_schema_for::<actions::ActionsFile>(),
            Self::Assets => generator.into_root_schema_for::<files::AssetsFile>(),
            Self::Script => generator.into_root_schema_for::<script::ScriptFile>(),
        };
        tidy::apply(&mut schema);
        schema.insert("title".into(), format!("Cueline {}", self.name()).into());
        // A person who opens the file should first see what it is.
        let first = ["$schema", "title", "description"];
        let mut entries = Vec::from_iter(std::mem::take(schema.ensure_object()));
        entries.sort_by_key(|(key, _)| {
            (key == "$defs", first.iter().position(|it| it == key).unwrap_or(first.len()))
        });
        entries.into_iter().collect()
    }
}
