//! Finding a kind of track by its `type`.

use cueline_engine::Diagnostic;
use cueline_engine::assets::{Fields, Json, Loader};

use super::{
    Schedule, Track, activation, animation, audio, camera, control, dialogue, flow, property,
    screen, signal,
};

type Read =
    fn(&mut Fields<'_>, &mut Schedule, &mut Loader<'_>) -> Result<Box<dyn Track>, Diagnostic>;

/// The kinds of track that a world knows, by their `type`.
pub(crate) struct TrackKinds(Vec<(Box<str>, Read)>);

impl Default for TrackKinds {
    fn default() -> Self {
        let mut kinds = Self(Vec::new());
        kinds.add::<activation::ActivationTrack>("activation");
        kinds.add::<animation::AnimationTrack>("animation");
        kinds.add::<audio::AudioTrack>("audio");
        kinds.add::<camera::CameraTrack>("camera");
        kinds.add::<control::ControlTrack>("control");
        kinds.add::<dialogue::DialogueTrack>("dialogue");
        kinds.add::<flow::FlowTrack>("flow");
        kinds.add::<property::PropertyTrack>("property");
        kinds.add::<screen::ScreenTrack>("screen");
        kinds.add::<signal::SignalTrack>("signal");
        kinds
    }
}

impl TrackKinds {
    pub fn add<T: Track>(&mut self, name: &str) {
        self.0.retain(|(other, _)| **other != *name);
        self.0.push((name.into(), |track, schedule, loader| {
            Ok(Box::new(T::read(track, schedule, loader)?))
        }));
    }

    /// Accepts tracks of a kind whose code is not here, unless it is. They do nothing.
    pub fn add_stand_in(&mut self, name: &str) {
        if !self.has(name) {
            self.add::<StandIn>(name);
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| &**name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.names().any(|other| other.eq_ignore_ascii_case(name))
    }

    pub fn find(&self, written: Json<'_>) -> Result<Read, Diagnostic> {
        let name = written.read::<&str>()?.trim();
        let found = self.0.iter().find(|(other, _)| other.eq_ignore_ascii_case(name));
        found.map(|(_, read)| *read).ok_or_else(|| {
            let known: Vec<_> = self.names().collect();
            let fault = written.fault(format!("unknown track type `{name}`"));
            fault
                .with_code("unknown-track")
                .with_help(format!("the types are `{}`", known.join("`, `")))
                .with_suggestion(name, known)
        })
    }
}

struct StandIn;

impl Track for StandIn {
    fn read(
        track: &mut Fields<'_>,
        _: &mut Schedule,
        _: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        track.allow_any();
        Ok(Self)
    }
}
