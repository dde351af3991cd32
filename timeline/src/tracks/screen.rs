//! `screen` tracks: transitions, bars, titles and the input lock.

mod present;

use std::sync::Arc;

use cueline_engine::animation::Ease;
use cueline_engine::assets::{Fields, FromJson, Json, Length, Loader};
use cueline_engine::properties::Color;
use cueline_engine::screen::{Letterbox, Pattern};
use cueline_engine::{Diagnostic, Stage, Time, World};

pub(crate) use self::present::title;
use super::BuiltIn;
use super::blend::Blend;
use super::{Check, Playheads, Schedule, Track, item_event, read_range};

pub(super) const KIND: BuiltIn = BuiltIn {
    install: |app| app.add_system(Stage::Late, present::draw_title),
    ..BuiltIn::new::<ScreenTrack>("screen")
};

/// How long bars take to slide, and a title to fade.
const SLIDE: Time = Time::from_flicks(Time::SECOND.flicks() / 2);
const SCOPE: f32 = 2.39;

/// Scenes: transitions, bars, title cards and the input lock.
struct ScreenTrack {
    scenes: Vec<Scene>,
}

struct Scene {
    start: Time,
    end: Time,
    entrance: Option<Change>,
    exit: Option<Change>,
    locks_input: bool,
    title: Option<Title>,
    aspect: Option<f32>,
    /// Whether the bars are there already at its start, and are still wanted after its end.
    keeps_bars: [bool; 2],
}

/// A transition as it is written.
#[derive(Clone, Copy)]
struct Change {
    /// `None` for a cut.
    pattern: Option<Pattern>,
    blend: Blend,
    color: Option<Color>,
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
        let mut scenes = track.items("scenes", |scene| {
            let (range, name) = (read_range(scene)?, scene.get::<&str>("name")?);
            let id = scene.lenient("id");
            let read = Scene {
                start: range.start,
                end: range.end,
                entrance: scene.lenient("transition"),
                exit: scene.lenient("transitionOut"),
                locks_input: scene.get_or("lockInput", false)?,
                title: scene.lenient("title").map(|text| Title { id, text }),
                aspect: scene.lenient_with("letterbox", read_aspect).flatten(),
                keeps_bars: [false; 2],
            };
            let event = item_event("@scene", scene);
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
            let is_hidden = |change: Option<Change>| change.is_some_and(|it| it.color.is_some());
            scene.keeps_bars = [
                open_before(scene.start) > 0 || is_hidden(scene.entrance),
                open_before(scene.end + Time::FLICK) > 0 || is_hidden(scene.exit),
            ];
        }
        Ok(Self { scenes })
    }

    fn present(playheads: Playheads<'_>, world: &mut World) {
        present::present(playheads, world);
    }

    fn check(&self, check: &mut Check<'_>) {
        for scene in &self.scenes {
            // A title with no id is taken for a name, which every language leaves as it is.
            if let Some(id) = scene.title.as_ref().and_then(|title| title.id.as_deref()) {
                check.text("title", Some(id), scene.start);
            }
        }
    }
}

fn read_aspect(json: Json<'_>) -> Result<Option<f32>, Diagnostic> {
    let aspect = json.read().ok().filter(|aspect| (0.1..=100.0).contains(aspect));
    let flag = json.read::<bool>().ok().map(|is_on| is_on.then_some(SCOPE));
    flag.or(aspect.map(Some))
        .ok_or_else(|| json.expected("`true`, `false` or an aspect ratio such as 2.39"))
}

impl FromJson<'_> for Change {
    fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
        let patterns = [
            ("cut", None),
            ("fade", Some(Pattern::Fade)),
            ("wipe", Some(Pattern::Wipe)),
            ("radial", Some(Pattern::Radial)),
            ("noise", Some(Pattern::Noise)),
            ("cells", Some(Pattern::Cells)),
        ];
        json.object(|fields| {
            let pattern = fields.word("type", &patterns)?;
            let duration = fields.get::<Length>("duration")?.map_or(Time::SECOND, |it| it.0);
            let blend = Blend { duration, ease: fields.get("ease")?.unwrap_or_default() };
            Ok(Self { pattern, blend, color: fields.get("color")? })
        })
    }
}
