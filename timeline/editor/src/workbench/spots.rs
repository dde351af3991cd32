//! The places that an item names: points to drag, and targets to pick.

use cueline_engine::animation::Skeleton;
use cueline_engine::glam::{Affine3A, Vec3};
use cueline_engine::{Diagnostic, Entity, seconds};
use cueline_timeline::document::{ItemAt, Timing, read_number, write_time};
use cueline_timeline::inspect::curve_through;
use cueline_timeline::schema::{FileKind, Shape, track_style};
use serde_json::Value;

use super::Workbench;
use super::keying::triple;

/// Three numbers under one of these names are a point in the director's space.
const POINT_FIELDS: [&str; 7] = ["position", "lookAt", "points", "at", "to", "face", "hint"];

/// What was clicked in the viewport.
pub enum Spot {
    Point(Vec3),
    /// An entity, or the joint of it that has this role.
    Target(Entity, Option<String>),
}

fn point(value: &Value) -> Option<Vec3> {
    let [x, y, z] = value.as_array()?.as_slice() else { return None };
    Some(Vec3::new(read_number(x)? as f32, read_number(y)? as f32, read_number(z)? as f32))
}

fn gather(value: &Value, pointer: String, field: &str, all: &mut Vec<(String, Vec3)>) {
    match (value, point(value)) {
        (_, Some(point)) if POINT_FIELDS.contains(&field) => all.push((pointer, point)),
        (Value::Array(list), _) => {
            (0..).zip(list).for_each(|(at, it)| gather(it, format!("{pointer}/{at}"), field, all))
        }
        (Value::Object(fields), _) => {
            fields.iter().for_each(|(key, it)| gather(it, format!("{pointer}/{key}"), key, all))
        }
        _ => {}
    }
}

impl Workbench {
    fn space(&self) -> Affine3A {
        self.levels.last().map(|it| self.world().world_transform(it.entity)).unwrap_or_default()
    }

    /// Each point of an item, by its pointer, and where it is in the world.
    pub(crate) fn points_of(&self, at: ItemAt) -> Vec<(String, Vec3)> {
        let mut all = Vec::new();
        if let Some((Ok(item), Ok(pointer))) =
            self.timeline().map(|it| (it.item(at), it.item_pointer(at)))
        {
            gather(item, pointer, "", &mut all);
        }
        all.into_iter().map(|(pointer, it)| (pointer, self.space().transform_point3(it))).collect()
    }

    /// Takes the points of a new item to be in the space of its `actor`, so that they are in reach.
    pub(super) fn put_before(&self, actor: Option<Entity>, item: &mut Value) {
        let own = actor.map_or(self.space(), |it| self.world().world_transform(it));
        let mut all = Vec::new();
        gather(item, String::new(), "", &mut all);
        for (pointer, point) in all {
            let point = triple((self.space().inverse() * own).transform_point3(point));
            item.pointer_mut(&pointer).into_iter().for_each(|it| *it = point.clone());
        }
    }

    pub(crate) fn move_point(&mut self, pointer: &str, to: Vec3) -> Result<(), Diagnostic> {
        let value = triple(self.space().inverse().transform_point3(to));
        self.edit(|timeline| timeline.set(pointer, value))
    }

    /// The curve of an item that has `points`, in the world. It sets out from the end of the one
    /// before it, or else from where the scene puts the track's target.
    pub(crate) fn way_of_path(&self, at: ItemAt) -> Option<Vec<Vec3>> {
        let (level, items) = (self.levels.last()?, self.timeline()?.track(at.track).ok()?.items());
        let place = |spot: &Value| match spot.as_str() {
            Some(target) => Some(
                self.world().world_transform(level.find(self.world(), target)?).translation.into(),
            ),
            None => Some(self.space().transform_point3(point(spot)?)),
        };
        let own = items.get(at.index)?["points"].as_array()?.iter().filter_map(place);
        let before =
            items[..at.index].iter().rev().find_map(|it| place(it["points"].as_array()?.last()?));
        let node = self.target_of_track(at.track).and_then(|it| self.outline.of_entity(it));
        let start = before.or_else(|| Some(self.written_space(&node?.pointer).translation.into()));
        Some(curve_through(&Vec::from_iter(start.into_iter().chain(own)), 64))
    }

    /// The field of an item that a click fills in, below the item's own pointer, and whether it is a list.
    pub(crate) fn spot_field(&self, at: ItemAt) -> Option<(String, bool)> {
        let (timeline, item) = (self.timeline()?, self.timeline()?.item(at).ok()?);
        if item["camera"].is_object() {
            return Some((
                format!(
                    "camera/{}",
                    if item["camera"]["frame"].is_null() { "lookAt" } else { "frame" }
                ),
                false,
            ));
        }
        let kind = FileKind::of(timeline.path()).unwrap_or(FileKind::Timeline);
        let schema = self.schema.get_or_init(|| kind.schema_for(self.world()));
        let shape =
            Shape::at(schema, timeline.value(), &timeline.item_pointer(at).ok()?).settle(item);
        let takes_target = |shape: &Shape<'_>| {
            shape.names() == "target" || shape.variants().iter().any(|it| it.names() == "target")
        };
        shape.fields().into_iter().find_map(|name| {
            let field = shape.child(name);
            let is_list = field.kind() == "array" && takes_target(&field.child("0"));
            (is_list || takes_target(&field)).then(|| (name.to_owned(), is_list))
        })
    }

    /// Aims the selected item at `spot`, or adds that to its points.
    pub(crate) fn pick(&mut self, spot: Spot) -> Result<(), Diagnostic> {
        let at = self.selection.items.first().copied();
        let found = at.and_then(|at| Some((at, self.spot_field(at)?)));
        let (at, (field, is_list)) =
            found.ok_or_else(|| Diagnostic::error("select an item that has a target or points"))?;
        let (timeline, item) = (self.document()?, self.document()?.item(at)?);
        let (pointer, kind) =
            (format!("{}/{field}", timeline.item_pointer(at)?), timeline.track(at.track)?.kind());
        let first =
            track_style(self.world(), &kind).and_then(|it| it.first_item).unwrap_or_default();
        let is_untouched = item[&field] == first[&field];
        let (aim, value) = match spot {
            Spot::Point(_) if kind == "attach" || field.ends_with("frame") => {
                return Err(Diagnostic::error("click an entity or a joint"));
            }
            Spot::Point(point) => (
                self.aim_at(self.level()?.entity)?,
                triple(self.space().inverse().transform_point3(point)),
            ),
            Spot::Target(entity, role) => {
                let aim = self.aim_at(entity)?;
                let path = Vec::from_iter(
                    [Some(&aim.target), role.as_ref()]
                        .into_iter()
                        .flatten()
                        .filter(|it| !it.is_empty())
                        .cloned(),
                );
                (aim, path.join("/").into())
            }
        };
        self.in_one_step(|bench| {
            bench.change(|files| match (aim.prepare(files)?, is_list, is_untouched) {
                (timeline, true, false) => timeline.push(&pointer, value).map(drop),
                (timeline, true, true) => timeline.put(&pointer, vec![value]),
                (timeline, false, _) => timeline.put(&pointer, value),
            })?;
            if kind == "path" { bench.pace_path(at) } else { Ok(()) }
        })
    }

    /// Gives a path the time that a stroll takes, with a second to set out and turn.
    fn pace_path(&mut self, at: ItemAt) -> Result<(), Diagnostic> {
        let (way, timing) =
            (self.way_of_path(at).unwrap_or_default(), Timing::of(self.document()?.item(at)?));
        let metres: f32 = way.windows(2).map(|it| it[0].distance(it[1])).sum();
        let Some(Timing { start, end: Some(_), .. }) = timing else { return Ok(()) };
        self.edit(|timeline| {
            let end = timeline.nearest_frame(start + seconds(f64::from(metres) + 1.0));
            timeline.set(&(timeline.item_pointer(at)? + "/end"), write_time(end))
        })
    }

    /// Where a ray first meets the scenery, or else the director's floor.
    pub(crate) fn ground_at(&self, from: Vec3, way: Vec3) -> Option<Vec3> {
        let world = self.world();
        let scenery = self
            .outline
            .nodes()
            .iter()
            .filter_map(|it| it.entity)
            .filter(|&it| world.is_enabled(it));
        let hits = scenery.flat_map(|entity| {
            match world.get::<Skeleton>(entity).map(|it| it.model().is_humanoid()) {
                Some(true) => Vec::new(),
                Some(false) => world
                    .hits(entity, from, way)
                    .iter()
                    .filter(|it| !it.is_unseen)
                    .map(|it| it.along)
                    .collect(),
                None => {
                    let back = world.world_transform(entity).inverse();
                    let (from, way) = (back.transform_point3(from), back.transform_vector3(way));
                    Vec::from_iter(
                        world.own_bounds(entity).and_then(|it| it.entry(from.into(), way.into())),
                    )
                }
            }
        });
        let floor = (self.space().translation.y - from.y) / way.y;
        let along = hits.filter(|&it| it > 0.0).min_by(f32::total_cmp).unwrap_or(floor);
        (0.0..1e4).contains(&along).then(|| from + way * along)
    }
}
