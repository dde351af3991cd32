//! Mixing into memory, with no device.

use std::convert::Infallible;

use kira::backend::{Backend, Renderer};
use kira::{AudioManager, AudioManagerSettings};

use super::feed::Feed;
use super::mixer::{Grid, Score};
use super::pacing::Pace;
use crate::{App, Diagnostic, Stage, Time, World};

/// The offline back end: it mixes a world's sound into 48 kHz stereo, for a test or an export.
///
/// Everything starts, changes and ends on the sample nearest its instant, and the samples are the
/// same at any step size. Only a voice that moves in space depends on the steps: its place is read
/// at the end of each.
pub struct Recorder {
    manager: AudioManager<Offline>,
    feed: Feed,
    heard_until: Time,
    samples: Vec<[f32; 2]>,
}

impl Recorder {
    /// Samples a second.
    pub const SAMPLE_RATE: u32 = 48_000;

    /// A recorder whose first sample is at the world's present instant.
    pub fn new(world: &World) -> Self {
        let (manager, feed) = Offline::start(Pace::Offline, Self::SAMPLE_RATE);
        Self { manager, feed, heard_until: world.clock().now(), samples: Vec::new() }
    }

    /// Makes a recorder a resource of the app's world, and updates it on every step.
    pub fn attach(app: &mut App) {
        let recorder = Self::new(app.world());
        app.world_mut().insert_resource(recorder);
        app.add_system(Stage::Late, |world| {
            let score = world.resource().map(|this: &Self| Score::read(world, this.heard_until));
            if let Some((this, score)) = world.resource_mut::<Self>().zip(score) {
                this.record(score);
            }
        });
    }

    /// Mixes up to the world's present instant. Call it after every step: the world forgets the
    /// sounds of earlier ones.
    pub fn update(&mut self, world: &World) {
        self.record(Score::read(world, self.heard_until));
    }

    /// The samples not yet taken, each left then right, from -1 to 1.
    pub fn samples(&self) -> &[[f32; 2]] {
        &self.samples
    }

    /// Takes the samples out, so that a long recording need not be held whole.
    pub fn take_samples(&mut self) -> Vec<[f32; 2]> {
        std::mem::take(&mut self.samples)
    }

    /// Takes the warnings about damage that came to light when a sound was decoded.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        self.feed.take_faults()
    }

    fn record(&mut self, score: Score) {
        let grid = Grid::new(Self::SAMPLE_RATE.into());
        let count = grid.frame_of(score.until) - grid.frame_of(score.from);
        self.heard_until = score.until;
        if count > 0 {
            self.feed.send(score);
            let start = self.samples.len();
            self.samples.resize(start + count as usize, [0.0; 2]);
            self.manager.backend_mut().render(&mut self.samples[start..]);
        }
    }
}

/// A kira back end that makes samples when it is asked to.
pub(super) struct Offline(Option<Renderer>);

impl Offline {
    pub fn start(pace: Pace, sample_rate: u32) -> (AudioManager<Self>, Feed) {
        let settings = AudioManagerSettings { backend_settings: sample_rate, ..Default::default() };
        let Ok(mut manager) = AudioManager::new(settings);
        let feed = Feed::start(&mut manager, pace, sample_rate);
        (manager, feed)
    }

    pub fn render(&mut self, out: &mut [[f32; 2]]) {
        self.render_interleaved(out.as_flattened_mut(), 2);
    }

    pub fn render_interleaved(&mut self, out: &mut [f32], channels: u16) {
        if let Some(renderer) = &mut self.0 {
            renderer.on_start_processing();
            renderer.process(out, channels);
        }
    }
}

impl Backend for Offline {
    /// The sample rate.
    type Settings = u32;
    type Error = Infallible;

    fn setup(sample_rate: u32, _: usize) -> Result<(Self, u32), Infallible> {
        Ok((Self(None), sample_rate))
    }

    fn start(&mut self, renderer: Renderer) -> Result<(), Infallible> {
        self.0 = Some(renderer);
        Ok(())
    }
}
