//! Cueline's mixer as one of Bevy's audio sources, so that all its sounds keep in step with each other.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bevy_app::{App, PostUpdate};
use bevy_asset::{Asset, Assets};
use bevy_audio::{
    AddAudioSource, AudioPlayer, AudioPlugin, ChannelCount, Decodable, SampleRate, Source,
};
use bevy_ecs::prelude::*;
use bevy_reflect::TypePath;
use bevy_time::{Real, Time, Virtual};

use crate::engine::audio::Speaker;
use crate::{Cueline, CuelineSystems, clock, frame};

const RATE: SampleRate = SampleRate::new(48_000).expect("it is not zero");
const STEREO: ChannelCount = ChannelCount::new(2).expect("it is not zero");
/// How many samples of each side are mixed at a time.
const BLOCK: usize = 1024;

/// It has a speaker once Bevy plays it, which is never if there is no device.
#[derive(Asset, TypePath, Clone, Default)]
struct Mixer(Arc<Mutex<Option<Speaker>>>);

#[derive(Resource)]
struct Output(Mixer);

impl Mixer {
    fn speaker(&self) -> MutexGuard<'_, Option<Speaker>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(crate) fn plugin(app: &mut App) {
    if !app.is_plugin_added::<AudioPlugin>() {
        return;
    }
    let mixer = Mixer::default();
    let world = app.add_audio_source::<Mixer>().insert_resource(Output(mixer.clone())).world_mut();
    let source = world.resource_mut::<Assets<Mixer>>().add(mixer);
    world.spawn((Name::new("Cueline's sound"), AudioPlayer(source)));
    let systems = (keep_time.before(frame::step), play.after(frame::step));
    app.add_systems(PostUpdate, systems.in_set(CuelineSystems));
}

fn keep_time(
    output: Res<Output>,
    mut cueline: ResMut<Cueline>,
    real: Res<Time<Real>>,
    game: Res<Time<Virtual>>,
) {
    if let Some(speaker) = &mut *output.0.speaker() {
        speaker.keep_time(cueline.world_mut(), clock::step_length(&real, &game));
    }
}

fn play(output: Res<Output>, mut cueline: ResMut<Cueline>) {
    if let Some(speaker) = &mut *output.0.speaker() {
        let world = cueline.world_mut();
        speaker.update(world);
        speaker.take_diagnostics().into_iter().for_each(|it| world.diagnostics_mut().report(it));
    }
}

impl Decodable for Mixer {
    type Decoder = Samples;

    fn decoder(&self) -> Samples {
        let (speaker, mix) = Speaker::hosted(RATE.get());
        *self.speaker() = Some(speaker);
        Samples { mix: Box::new(mix), block: vec![[0.0; 2]; BLOCK], next: 2 * BLOCK }
    }
}

type Mix = Box<dyn FnMut(&mut [[f32; 2]]) + Send>;

struct Samples {
    mix: Mix,
    block: Vec<[f32; 2]>,
    next: usize,
}

impl Iterator for Samples {
    type Item = f32;

    fn next(&mut self) -> Option<f32> {
        if self.next == 2 * BLOCK {
            (self.mix)(&mut self.block);
            self.next = 0;
        }
        self.next += 1;
        Some(self.block.as_flattened()[self.next - 1])
    }
}

impl Source for Samples {
    fn current_span_len(&self) -> Option<usize> {
        None
    }

    fn channels(&self) -> ChannelCount {
        STEREO
    }

    fn sample_rate(&self) -> SampleRate {
        RATE
    }

    fn total_duration(&self) -> Option<Duration> {
        None
    }
}

#[cfg(test)]
mod tests {
    use bevy_asset::AssetServer;
    use bevy_time::TimeUpdateStrategy;

    use super::*;
    use crate::{CuelinePlugin, Director, testing};

    #[test]
    fn a_cue_is_heard_at_its_time() {
        let folder = tempfile::tempdir().unwrap();
        let timeline = r#"{ "duration": 2, "tracks": [{ "type": "audio", "cues": [{ "t": 0.5, "clip": "lever.ogg" }] }] }"#;
        std::fs::write(folder.path().join("a.timeline.json"), timeline).unwrap();
        std::fs::write(
            folder.path().join("lever.ogg"),
            include_bytes!("../../../assets/sounds/lever.ogg"),
        )
        .unwrap();
        let mut app = testing::app(folder.path().to_str().unwrap());
        app.add_plugins((AudioPlugin::default(), CuelinePlugin));
        // This test is the device, even where there is a real one.
        app.insert_resource(Output(Mixer::default()));
        let mut samples = app.world().resource::<Output>().0.decoder();

        let timeline = app.world().resource::<AssetServer>().load("a.timeline.json");
        let director = app.world_mut().spawn(Director::new(timeline)).id();
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        while app.world().resource::<Cueline>().status(director).is_none() {
            app.update();
        }
        // Frames run far faster here than a thread that decodes would expect.
        let world = app.world().resource::<Cueline>().world();
        world.assets().all::<crate::engine::audio::Sound>().for_each(|it| it.decode());
        drop(world);
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(20)));
        let heard = (0..50).flat_map(|_| {
            app.update();
            Vec::from_iter(samples.by_ref().take(2 * 960))
        });
        let onset =
            Vec::from_iter(heard).iter().position(|it| it.abs() > 0.01).unwrap() as f64 / 96_000.0;
        assert!((0.47..0.56).contains(&onset), "{onset}");
    }
}
