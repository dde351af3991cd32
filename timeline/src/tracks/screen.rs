//! `screen` tracks: transitions, bars, titles and the input lock.

pub(super) mod format;
mod old_picture;
mod present;

use std::sync::Arc;

use cueline_engine::animation::Ease;
use cueline_engine::assets::{Fields, Loader};
use cueline_engine::format::{Definitions, Record};
use cueline_engine::screen::{Letterbox, OldSet};
use cueline_engine::{Diagnostic, Entity, Stage, Time, World};

use self::format::{ScreenTrackFormat, Transition};
use self::old_picture::OldPicture;
pub(crate) use self::present::title;
use super::{BuiltIn, Check, Playheads, Schedule, Track, TrackContext, camera, item_event};

pub(super) const KIND: BuiltIn = BuiltIn {
    install: |app| {
        app.add_system(Stage::Late, present::draw_title);
        app.world_mut().insert_resource(camera::LetterboxAt(present::letterbox_at));
        app.world_mut().save_resource::<OldPicture>("@oldPicture");
        app.world_mut().save_resource::<OldSet>("@oldSet");
    },
    ..BuiltIn::new::<ScreenTrack>("screen")
};

/// How long bars take to slide, and a title to fade.
const SLIDE: Time = Time::from_flicks(Time::SECOND.flicks() / 2);

/// Scenes: transitions, bars, title cards and the input lock.
struct ScreenTrack {
    scenes: Vec<Scene>,
}

struct Scene {
    start: Time,
    end: Time,
    entrance: Option<Transition>,
    exit: Option<Transition>,
    locks_input: bool,
    title: Option<Title>,
    aspect: Option<f32>,
    /// Whether the bars are there already at its start, and are still wanted after its end.
    keeps_bars: [bool; 2],
}

struct Title {
    id: Option<Arc<str>>,
    text: Arc<str>,
}

impl Scene {
    fn letterbox(&self, time: Time) -> Option<Letterbox> {
        Some(Letterbox::new(self.aspect?, self.presence(time, self.keeps_bars)))
    }

    fn title_opacity(&self, time: Time) -> f32 {
        self.presence(time, [false; 2])
    }

    /// Rises from 0 at its start and falls to 0 at its end, but for an end that is `kept`.
    fn presence(&self, time: Time, kept: [bool; 2]) -> f32 {
        let slide = SLIDE.min((self.end - self.start).scaled(1.0 / 3.0));
        let ramps = [time - self.start, self.end - time]
            .into_iter()
            .zip(kept)
            .filter(|(_, is_kept)| !is_kept);
        let least = ramps.map(|(elapsed, _)| elapsed.fraction_of(slide)).fold(1.0, f64::min);
        Ease::Smoothstep.apply(least) as f32
    }
}

impl Track for ScreenTrack {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        _: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        let mut count = 0;
        let mut scenes = ScreenTrackFormat::from_fields(track)?.scenes.read(|scene, fields| {
            let (range, name) = (scene.during.range(), scene.name);
            let read = Scene {
                start: range.start,
                end: range.end,
                entrance: scene.transition,
                exit: scene.transition_out,
                locks_input: scene.lock_input,
                title: scene.title.map(|text| Title { id: scene.during.id, text }),
                aspect: scene.letterbox,
                keeps_bars: [false; 2],
            };
            let event = item_event("@scene", fields);
            let phase = |phase: &str| event.clone().with("phase", phase).with("name", name);
            schedule
                .span(range.start, Some(range.end), count)
                .journal_begin(phase("begin"))
                .journal_end(phase("end"));
            count += 1;
            Ok(read)
        });
        let barred = || scenes.iter().filter(|scene| scene.aspect.is_some());
        let (mut starts, mut ends): (Vec<_>, Vec<_>) =
            barred().map(|scene| (scene.start, scene.end)).unzip();
        starts.sort_unstable();
        ends.sort_unstable();
        // How many barred scenes have begun before this time, and have not ended before it.
        let open_before =
            |time| starts.partition_point(|&it| it < time) - ends.partition_point(|&it| it < time);
        for scene in &mut scenes {
            // Nobody sees bars slide behind a colour.
            let is_hidden =
                |change: Option<Transition>| change.is_some_and(|it| it.color.is_some());
            scene.keeps_bars = [
                open_before(scene.start) > 0 || is_hidden(scene.entrance),
                open_before(scene.end + Time::FLICK) > 0 || is_hidden(scene.exit),
            ];
        }
        Ok(Self { scenes })
    }

    fn describe(definitions: &mut Definitions) -> serde_json::Value {
        ScreenTrackFormat::describe(definitions)
    }

    fn begin(&self, item: usize, context: &mut TrackContext<'_>) {
        let Scene { start, entrance, .. } = self.scenes[item];
        if entrance.is_some_and(|it| it.pattern.is_some() && it.color.is_none())
            && context.playhead.time(context.world) == start
        {
            old_picture::begin(context.world, context.playhead, start);
            context.keeps_old_set = true;
        }
    }

    fn end(&self, item: usize, context: &mut TrackContext<'_>) {
        old_picture::end(context.world, context.playhead, self.scenes[item].start);
    }

    fn forget(_: Option<Entity>, world: &mut World) {
        world.resource_mut().into_iter().for_each(|it: &mut OldPicture| it.has_prefabs = false);
    }

    fn present(playheads: Playheads<'_>, world: &mut World) {
        present::present(playheads, world);
    }

    fn check(&self, check: &mut Check<'_>) {
        for scene in &self.scenes {
            if let Some(Title { id, text }) = &scene.title {
                check.words("title", id.as_deref(), scene.start..scene.end, text);
            }
        }
    }
}
