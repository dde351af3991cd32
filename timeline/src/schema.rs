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

mod game;
mod shape;
mod tracks;

use std::path::Path;

use cueline_engine::animation::KeyframeClip;
use cueline_engine::assets::Asset;
use cueline_engine::format::derive::merge;
use cueline_engine::format::{Definitions, Header, Record};
use cueline_engine::scene::{Prefab, Scene};
use cueline_engine::{App, World};
use serde_json::{Value, json};

pub use self::shape::Shape;
pub(crate) use self::tracks::built_in_styles;
pub use self::tracks::{TrackStyle, track_style, track_styles};
use crate::effects::EffectFile;
use crate::manifest::{self, Manifest};
use crate::unattended::Script;
use crate::{Strings, Timeline};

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
        self.describe(None)
    }

    /// Its JSON Schema for one game. It knows the actions, properties, components and kinds of
    /// track that `world` has, from code or from [`manifest::read`], and
    /// accepts no others of the last three.
    pub fn schema_for(self, world: &World) -> Value {
        self.describe(Some(world))
    }

    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Timeline => ("timeline", "*.timeline.json"),
            Self::Scene => ("scene", "*.scene.json"),
            Self::Prefab => ("prefab", "*.prefab.json"),
            Self::Effect => ("effect", "*.effect.json"),
            Self::Clip => ("clip", "*.anim.json"),
            Self::Strings => ("strings", "*.strings.json"),
            Self::Actions => ("actions", manifest::FILE_NAME),
            Self::Assets => ("assets", "assets.json"),
            Self::Script => ("script", "*.script.json"),
        }
    }

    fn describe(self, game: Option<&World>) -> Value {
        let mut app = App::new();
        crate::install(&mut app);
        let (world, mut all) = (app.world_mut(), Definitions::new());
        for (name, kind) in game.into_iter().flat_map(World::property_kinds) {
            world.add_stand_in_property(name, kind);
        }
        let header = Header::describe(&mut all);
        let own = match self {
            Self::Timeline => merge(header, Timeline::describe(world, &mut all)),
            Self::Scene => merge(header, Scene::describe(world, &mut all)),
            Self::Prefab => merge(header, Prefab::describe(world, &mut all)),
            Self::Effect => merge(header, EffectFile::describe(world, &mut all)),
            Self::Clip => merge(header, KeyframeClip::describe(world, &mut all)),
            Self::Strings => merge(header, Strings::describe(world, &mut all)),
            Self::Actions => <Manifest as Asset>::describe(world, &mut all),
            Self::Script => Script::describe(&mut all),
            Self::Assets => json!({
                "description": "Paths from the project folder, by the ids that other files use for them.",
                "type": "object",
                "properties": { "$schema": header["properties"]["$schema"], "version": header["properties"]["version"] },
                "additionalProperties": { "type": "string" },
            }),
        };
        game::complete(&mut all, world, game.map(manifest::to_json).as_ref());
        // A person who opens the file should first see what it is.
        let mut schema = json!({
            "$schema": "https://json-schema.org/draft/2020-12/schema",
            "title": format!("Cueline {}", self.name()),
            "description": null,
        });
        own.as_object().into_iter().flatten().for_each(|(key, it)| schema[key] = it.clone());
        if !all.is_empty() {
            schema["$defs"] = all.into();
        }
        schema
    }
}
