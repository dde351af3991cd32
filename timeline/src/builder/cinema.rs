//! The parts of camera and screen tracks.

use std::ops::Range;

use cueline_engine::animation::Ease;
use cueline_engine::glam::Vec3;

use super::Object;

fn span(range: Range<f64>) -> Object {
    Object::default().number("start", range.start).number("end", range.end)
}

fn blend(duration: f64, ease: Ease) -> Object {
    Object::default().number("duration", duration).with("ease", ease.to_json())
}

part! {
    /// A shot on a [`CameraTrack`](super::CameraTrack). Give it a `shake` with [`field`](Self::field).
    Shot {}
}

impl Shot {
    /// A shot through the entity that `target` names.
    pub fn new(range: Range<f64>, target: &str) -> Self {
        Self(span(range).with("camera", target))
    }

    /// A shot through a rig.
    pub fn with_rig(range: Range<f64>, rig: Rig) -> Self {
        Self(span(range).nest("camera", rig.0))
    }

    /// Blends into it from what showed before.
    pub fn blend(self, duration: f64, ease: Ease) -> Self {
        Self(self.0.nest("blend", blend(duration, ease)))
    }

    /// Blends from its end back to the game's own view.
    pub fn blend_out(self, duration: f64, ease: Ease) -> Self {
        Self(self.0.nest("blendOut", blend(duration, ease)))
    }
}

part! {
    /// A camera written in place, in its director's space.
    Rig {
        /// Aims it at a point.
        looking_at: "lookAt" (Vec3),
        /// Aims it at the entity that a target names.
        watching: "lookAt" text,
        /// Sets its vertical field of view, in degrees.
        fov: "fov" number,
        /// Shapes a dolly's run.
        ease: "ease" ease,
    }
}

impl Rig {
    /// One that stands at `position`.
    pub fn at(position: Vec3) -> Self {
        Self(Object::default().with("position", position))
    }

    /// One that runs through `points` at an even speed.
    pub fn dolly(points: &[Vec3]) -> Self {
        Self(Object::default().nest("dolly", Object::default().with("points", points)))
    }

    /// One that keeps at `offset` from a target, trailing it by `damping` seconds.
    pub fn following(target: &str, offset: Vec3, damping: f64) -> Self {
        let tether = Object::default().with("target", target).with("offset", offset);
        Self(Object::default().nest("follow", tether.number("damping", damping)))
    }
}

part! {
    /// A scene on a [`ScreenTrack`](super::ScreenTrack).
    ScreenScene {
        /// Sets its name in the journal.
        name: "name" text,
        /// Shows a title card.
        title: "title" text,
        /// Crops the picture to this aspect ratio.
        letterbox: "letterbox" number,
        /// Asks the game to ignore the player's controls.
        locking_input: "lockInput" [true],
    }
}

impl ScreenScene {
    /// A scene that changes nothing yet.
    pub fn new(range: Range<f64>) -> Self {
        Self(span(range))
    }

    /// Opens it with a transition of this `type`, such as `"fade"`.
    pub fn transition(self, kind: &str, duration: f64, ease: Ease) -> Self {
        Self(self.0.nest("transition", blend(duration, ease).with("type", kind)))
    }
}
