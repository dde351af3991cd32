use cueline_engine::Diagnostic;
use cueline_engine::assets::{Fields, Json, Loader, Speed};
use cueline_engine::audio::Sound;

use super::{Schedule, Track, item_event};

/// Cues, each of which is journaled.
pub(super) struct Audio;

impl Track for Audio {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        loader: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        track.items("cues", |cue| {
            let (time, clip): (_, Json<'_>) = (cue.need("t")?, cue.need("clip")?);
            let event = item_event("@cue", cue).with("clip", clip.read::<&str>()?);
            cue.get::<&str>("bus")?;
            cue.get::<f32>("volume")?;
            cue.get::<Speed>("pitch")?;
            loader.refer::<Sound>(clip);
            schedule.point(time, 0).journal(event);
            Ok(())
        });
        Ok(Self)
    }
}
