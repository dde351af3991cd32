//! Putting the parts together: the sequencer, the built-in kinds of track, and effects.

use cueline_engine::assets::{Asset, Loader};
use cueline_engine::format::{self, Definitions, Record};
use cueline_engine::{App, Diagnostic, World};

use crate::compile::Timeline;
use crate::compile::format::TimelineFormat;
use crate::director::{Director, DirectorFormat, OnSequence};
use crate::effects::{self, EffectFile};
use crate::strings::{LanguagePart, Strings};
use crate::{save, sequencer, sequencing, tracks};

/// Adds the sequencer to an app: its systems, its components and its built-in actions.
/// A second call does nothing.
pub fn install(app: &mut App) {
    if sequencer::sequencer(app.world()).is_some() {
        return;
    }
    tracks::kinds(app.world_mut());
    tracks::BUILT_IN.iter().for_each(|kind| (kind.install)(app));
    sequencer::install(app, &effects::EffectWrappers);
    let world = app.world_mut();
    world.add_component_reader::<Director>("director", Director::read);
    world.add_component_reader::<OnSequence>("onSequence", OnSequence::read);
    let about = "Plays a timeline on it and what is below it.";
    world.describe_component("director", about, format::schema_of::<DirectorFormat>);
    let about = "Actions to run when its director starts and ends.";
    world.describe_component("onSequence", about, format::schema_of::<OnSequence>);
    world.save_component::<OnSequence>("@onSequence");
    world.save_part("@language", LanguagePart);
    world.assets_mut().add_kind::<Timeline>();
    world.assets_mut().add_kind::<Strings>();
    sequencing::install_actions(world);
    effects::install(world);
    world.save_part("@sequencer", save::SequencerPart);
}

impl Asset for Timeline {
    const NOUN: &'static str = "timeline";
    const SUFFIX: &'static str = ".timeline.json";
    const RELOADS: bool = true;

    fn load(bytes: &[u8], loader: &mut Loader<'_>) -> Result<Self, Diagnostic> {
        tracks::kinds(loader.world());
        if loader.has_suffix(EffectFile::SUFFIX) {
            return effects::load_timeline(bytes, loader);
        }
        loader.read_json(bytes, |fields, loader| Self::read(fields, loader, None))
    }

    fn describe(_: &World, definitions: &mut Definitions) -> serde_json::Value {
        TimelineFormat::describe(definitions)
    }
}
