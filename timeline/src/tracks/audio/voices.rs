//! Keeps one of the engine's voices in step with an open span.

use std::collections::BTreeMap;

use cueline_engine::Time;
use cueline_engine::audio::{Playback, STOP_FADE, VoiceId};
use serde::{Deserialize, Serialize};

use crate::tracks::{ItemKey, Passage, TrackContext};

/// The voice of each open span; `None` while its timeline is disabled. A span that was skipped has
/// no entry, and stays silent until the playhead is put somewhere else within it.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct SpanVoices(BTreeMap<ItemKey, Option<VoiceId>>);

fn table<'a>(context: &'a mut TrackContext<'_>) -> &'a mut BTreeMap<ItemKey, Option<VoiceId>> {
    &mut context.world.resource_or_default::<SpanVoices>().0
}

pub(in crate::tracks) fn begin(playback: &Playback, context: &mut TrackContext<'_>) {
    let voice = (!context.is_disabled).then(|| context.world.play_sound(playback.clone()));
    if let Some(voice) = voice {
        context.world.drive_voice(voice, context.age);
    }
    let key = context.key;
    table(context).insert(key, voice);
}

pub(in crate::tracks) fn follow(playback: &Playback, context: &mut TrackContext<'_>) {
    let key = context.key;
    match (context.passage, table(context).get(&key).copied()) {
        (Passage::Played, None) => {}
        (Passage::Played, Some(Some(voice))) if !context.is_disabled => {
            context.world.drive_voice(voice, context.age);
        }
        (Passage::Skipped, _) => end(context),
        _ => {
            end(context);
            begin(playback, context);
        }
    }
}

pub(in crate::tracks) fn end(context: &mut TrackContext<'_>) {
    let key = context.key;
    let Some(voice) = table(context).remove(&key).flatten() else { return };
    match context.passage {
        Passage::Outlived => context.world.release_voice(voice),
        Passage::Jumped | Passage::Sought => context.world.stop_voice(voice, Time::ZERO),
        _ => context.world.stop_voice(voice, STOP_FADE),
    }
}
