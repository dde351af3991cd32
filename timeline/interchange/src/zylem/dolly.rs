//! The paths that cameras run along.

use cueline_engine::assets::{Fields, Json};
use cueline_engine::{Diagnostic, Time};
use cueline_timeline::testing::Headless;
use serde_json::{Value, json};

use super::camera::{Camera, Mount};
use super::values::{Easing, Point};

pub(super) struct Dolly<'a> {
    pub id: &'a str,
    written: Json<'a>,
    points: Vec<Point>,
    is_closed: bool,
    tension: f64,
}

impl<'a> Dolly<'a> {
    pub fn read(dolly: &mut Fields<'a>) -> Result<Self, Diagnostic> {
        dolly.allow(&["name"]);
        let tension = dolly.lenient_with("tension", |json| {
            let tension = Some(json.read()?).filter(|it| (0.0..=1.0).contains(it));
            tension.ok_or_else(|| json.expected("a tension from 0 to 1"))
        });
        Ok(Self {
            id: dolly.need("id")?,
            written: dolly.whole(),
            points: dolly.need("points")?,
            is_closed: dolly.get_or("closed", false)?,
            tension: tension.unwrap_or(0.5),
        })
    }

    /// Whether it has points enough to lead anywhere.
    pub fn is_path(&self) -> bool {
        self.points.len() >= 2
    }

    pub fn first(&self) -> Point {
        self.points.first().copied().unwrap_or(Point(Default::default()))
    }

    pub fn last(&self) -> Point {
        self.points.last().copied().filter(|_| !self.is_closed).unwrap_or(self.first())
    }

    pub fn to_json(&self) -> Value {
        let points: Value = self.points.iter().copied().collect();
        json!({ "points": points, "closed": self.is_closed, "tension": self.tension })
    }

    /// Where a camera is at the ends of each of `steps` equal parts of a run. The sequencer's own
    /// curve is Zylem's, so it is asked by playing one, at a step a second.
    pub fn sample(&self, easing: Easing, steps: i64) -> Result<Vec<Point>, Diagnostic> {
        let mut rig = json!({ "dolly": self.to_json() });
        easing.write_on(&mut rig);
        let track =
            json!({ "type": "camera", "shots": [{ "start": 0, "end": steps, "camera": rig }] });
        let scene = json!({ "entities": [{ "director": { "timeline": "run.timeline.json" } }] });
        let mut game = Headless::new();
        game.add_file(
            "run.timeline.json",
            json!({ "duration": steps, "tracks": [track] }).to_string(),
        );
        game.add_file("run.scene.json", scene.to_string());
        game.spawn_scene("run.scene.json")?;
        game.set_step(Time::SECOND);
        let mut points = vec![self.first()];
        for _ in 1..steps {
            game.run_for(Time::SECOND);
            let view =
                game.world().view().ok_or_else(|| self.written.expected("a smaller path"))?;
            points.push(Point(view.position.as_dvec3()));
        }
        points.push(self.last());
        Ok(points)
    }
}

pub(super) fn report_unused(dollies: &[Dolly<'_>], cameras: &[Camera<'_>]) {
    for Dolly { id, written, .. } in dollies {
        let rides = |it: &Camera<'_>| matches!(it.mount, Mount::Dolly(dolly, _) if dolly.id == *id);
        if !cameras.iter().any(rides) {
            written
                .report(written.fault(format!("no camera rides the dolly `{id}`; it is left out")));
        }
    }
}
