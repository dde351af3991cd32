//! Putting the parts together: the sequencer, the built-in kinds of track, and effects.

use cueline_engine::assets::{Asset, Loader};
use cueline_engine::{App, Diagnostic};

use crate::compile::Timeline;
use crate::effects::{self, EffectFile};
use crate::{system, tracks};

/// Adds the sequencer to an app: its systems, its components and its built-in actions.
/// A second call does nothing.
pub fn install(app: &mut App) {
    if system::sequencer(app.world()).is_some() {
        return;
    }
    tracks::kinds(app.world_mut());
    tracks::BUILT_IN.iter().for_each(|kind| (kind.install)(app));
    effects::install(app.world_mut());
    system::install(app);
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
        loader.read_json(bytes, |fields, loader| Ok(Self::read(fields, loader, None)))
    }
}
