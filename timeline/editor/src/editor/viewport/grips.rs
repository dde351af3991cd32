//! What can be dragged of the selected item, or of the shot that shows: its points, its focus, and
//! the place of its subject in the picture.

use cueline_engine::Diagnostic;
use cueline_engine::glam::Vec3;
use cueline_timeline::document::ItemAt;
use egui::{CursorIcon, Key, Pos2, Response, Stroke, Ui};
use serde_json::json;

use super::guides::within_bars;
use super::lens::Lens;
use super::readouts::tag;
use crate::Workbench;
use crate::editor::desk::Desk;
use crate::editor::look;
use crate::workbench::rounded;

const RADIUS: f32 = 5.5;
const REACH: f32 = 10.0;

#[derive(Clone, PartialEq)]
enum Role {
    /// By its pointer.
    Point(String),
    Focus,
    Subject,
}

#[derive(Clone)]
struct Grip {
    item: ItemAt,
    role: Role,
    place: Vec3,
}

#[derive(Default)]
pub struct Grips {
    /// The one that is being dragged, where it has got to.
    held: Option<Grip>,
    /// The curve that is drawn, for one item in one state of the stage.
    way: Option<((ItemAt, u64), Vec<Vec3>)>,
}

impl Grips {
    /// True while they have the pointer. A drag is written when it ends.
    pub fn show(
        &mut self,
        ui: &Ui,
        response: &Response,
        lens: Lens,
        is_outside: bool,
        desk: &mut Desk,
    ) -> bool {
        let (painter, shot) = (ui.painter_at(lens.rect), desk.bench.shot_at_playhead());
        let bench = &mut desk.bench;
        let is_shot = |at: &ItemAt| {
            bench
                .timeline()
                .and_then(|it| it.track(at.track).ok())
                .is_some_and(|it| it.kind() == "camera")
        };
        let item = bench
            .selection
            .items
            .first()
            .copied()
            .filter(|_| bench.selection.items.len() == 1)
            .or(shot);
        // From within a shot, its own points are behind the eye or in the way.
        let item = item.filter(|it| !bench.is_playing() && (is_outside || !is_shot(it)));
        let mut grips = Vec::from_iter(item.into_iter().flat_map(|item| {
            bench.points_of(item).into_iter().map(move |(pointer, place)| Grip {
                item,
                role: Role::Point(pointer),
                place,
            })
        }));
        grips.extend(
            shot.filter(|_| !bench.is_playing()).and_then(|it| of_shot(it, is_outside, bench)),
        );
        if let Some(key) = item.map(|it| (it, bench.stage.stamp)) {
            self.way.take_if(|it| it.0 != key);
            let way = || {
                (
                    key,
                    bench
                        .way_of_path(key.0)
                        .or_else(|| bench.way_of_shot(key.0))
                        .unwrap_or_default(),
                )
            };
            lens.line(&painter, &self.way.get_or_insert_with(way).1, Stroke::new(2.0, look::GUIDE));
        }

        let under = |at: Pos2| {
            let near =
                grips.iter().filter_map(|it| Some((lens.project(it.place)?.distance(at), it)));
            near.filter(|it| it.0 < REACH).min_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
        };
        let (origin, at) =
            ui.input(|input| (input.pointer.press_origin(), input.pointer.latest_pos()));
        if response.drag_started() {
            self.held = origin.and_then(under).cloned();
        }
        if let Some((grip, at)) = self.held.as_mut().zip(at) {
            grip.follow(at, ui.input(|input| input.modifiers.shift), lens, bench);
        }
        for grip in grips.iter().chain(&self.held) {
            let (radius, color) = grip.look();
            lens.project(grip.place)
                .map(|at| painter.circle(at, radius, color.gamma_multiply(0.35), (2.0, color)));
        }
        let pointed = response.hover_pos().or(origin).and_then(|at| Some((at, under(at)?)));
        if let Some((at, grip)) = pointed.filter(|_| !response.dragged()) {
            ui.ctx().set_cursor_icon(CursorIcon::Grab);
            tag(&painter, at, grip.name());
        }
        let is_taken =
            self.held.is_some() || pointed.is_some() && !response.dragged() && !response.clicked();
        self.held.take_if(|_| ui.input(|input| input.key_pressed(Key::Escape)));
        if let Some(grip) = self.held.take_if(|_| !response.dragged()) {
            desk.attempt(|bench| grip.commit(lens, bench));
        }
        is_taken
    }
}

/// From outside a shot has its focus to drag, and from within its subject.
fn of_shot(item: ItemAt, is_outside: bool, bench: &Workbench) -> Option<Grip> {
    let (world, rig) = (bench.world(), &bench.timeline()?.item(item).ok()?["camera"]);
    let view = world.screen().shot.filter(|_| rig.is_object())?;
    if is_outside {
        let place =
            view.position + view.forward() * view.focus.filter(|_| view.f_stop.is_some())?;
        return Some(Grip { item, role: Role::Focus, place });
    }
    let subjects =
        rig["frame"].as_array().map_or(std::slice::from_ref(&rig["frame"]), Vec::as_slice).iter();
    let place = |target: &serde_json::Value| {
        let entity = bench.levels.last()?.find(world, target.as_str()?)?;
        Some(world.eyes(entity).unwrap_or(world.world_transform(entity).translation.into()))
    };
    let places = subjects.map(place).collect::<Option<Vec<_>>>()?;
    Some(Grip {
        item,
        role: Role::Subject,
        place: places.iter().sum::<Vec3>() / places.len() as f32,
    })
}

impl Grip {
    fn look(&self) -> (f32, egui::Color32) {
        match &self.role {
            Role::Point(pointer) if pointer.ends_with("lookAt") => (RADIUS, look::TEXT),
            Role::Point(_) => (RADIUS, look::GUIDE),
            Role::Focus => (RADIUS, look::WARNING),
            Role::Subject => (REACH - 2.0, look::GUIDE),
        }
    }

    fn name(&self) -> &str {
        match &self.role {
            Role::Point(pointer) => {
                pointer.rsplit('/').find(|it| it.parse::<usize>().is_err()).unwrap_or_default()
            }
            Role::Focus => "focus",
            Role::Subject => "its place in the picture",
        }
    }

    fn follow(&mut self, at: Pos2, is_shifted: bool, lens: Lens, bench: &Workbench) -> Option<()> {
        let (ahead, on) = (lens.view.forward(), |normal| lens.on_plane(at, self.place, normal));
        self.place = match self.role {
            Role::Subject => on(ahead)?,
            Role::Point(_) if is_shifted => self.place.with_y(on(ahead.with_y(0.0))?.y),
            Role::Point(_) if bench.timeline()?.track(self.item.track).ok()?.kind() == "path" => {
                bench.ground_at(lens.view.position, lens.ray(at))?
            }
            Role::Point(_) => on(Vec3::Y)?,
            Role::Focus => {
                let shot = bench.world().view()?;
                let (axis, pointed) = (shot.forward(), on(ahead.reject_from(shot.forward()))?);
                shot.position + axis * (pointed - shot.position).dot(axis).max(0.1)
            }
        };
        Some(())
    }

    fn commit(self, lens: Lens, bench: &mut Workbench) -> Result<(), Diagnostic> {
        let short = |number: f32| rounded((f64::from(number) * 100.0).round() / 100.0);
        let fields = match &self.role {
            Role::Point(pointer) => return bench.move_point(pointer, self.place),
            Role::Focus => {
                json!({ "focus": bench.world().view().map(|it| short(it.position.distance(self.place))) })
            }
            Role::Subject => {
                let inner = within_bars(lens.rect, bench.world());
                let share =
                    (lens.project(self.place).unwrap_or(inner.center()) - inner.min) / inner.size();
                json!({ "screen": [short(share.x.clamp(0.0, 1.0)), short(share.y.clamp(0.0, 1.0))] })
            }
        };
        bench.set_on_rig(self.item, fields, false)
    }
}
