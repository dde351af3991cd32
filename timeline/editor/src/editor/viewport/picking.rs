//! What a click in the viewport means: an entity, a joint, or a place on the ground.

use cueline_engine::Entity;
use cueline_engine::animation::{Animator, Skeleton};
use cueline_engine::glam::Vec3;
use cueline_engine::visual::Light;
use egui::{Painter, Pos2, Response, Stroke};

use super::lens::Lens;
use super::readouts::tag;
use crate::Workbench;
use crate::editor::desk::Desk;
use crate::editor::look;
use crate::outline::Node;
use crate::workbench::Spot;

/// How near to an entity a click has to be, in points; and where it could also mean the ground.
const REACH: f32 = 28.0;
const PICKING_REACH: f32 = 8.0;

/// A click selects an entity or, if it `is_picking`, aims the selected item.
pub fn read(painter: &Painter, response: &Response, lens: Lens, is_picking: bool, desk: &mut Desk) {
    let (bench, clicked) = (&mut desk.bench, response.clicked());
    let item = bench
        .selection
        .items
        .first()
        .and_then(|&at| Some((at, bench.spot_field(at).filter(|_| is_picking)?)));
    if is_picking && item.is_none() {
        let hint = "Select a path, look, reach, attach or camera item to aim";
        tag(painter, lens.rect.left_top(), hint);
    }
    let (Some(at), Some((item, (field, is_list)))) = (response.hover_pos(), item) else {
        match response
            .interact_pointer_pos()
            .filter(|_| clicked)
            .map(|at| nearest(bench, lens, at, REACH, |_| true))
        {
            Some(Some(node)) => bench.select_node(&node.pointer.clone()),
            Some(None) => bench.deselect_entity(),
            None => {}
        }
        return;
    };
    // A path leads past joints, and never to whoever walks it.
    let own = bench.target_of_track(item.track).filter(|_| is_list);
    let joints = if is_list { Vec::new() } else { joints(bench, lens) };
    joints.iter().for_each(|it| {
        _ = painter.circle(it.0, 2.5, look::GUIDE, Stroke::new(1.0, look::BACKDROP))
    });
    let joint = joints.into_iter().filter(|it| it.0.distance(at) < PICKING_REACH);
    let joint = joint.min_by(|one, other| one.0.distance(at).total_cmp(&other.0.distance(at)));
    // Scenery is pointed at for the ground that it is.
    let is_wide =
        |it| bench.world().own_bounds(it).is_some_and(|it| it.half_size().max_element() > 4.0);
    let is_light = |it| bench.world().get::<Light>(it).is_some();
    let is_target = |node: &Node| {
        let counts = |it| Some(it) != own && !is_wide(it) && !is_light(it);
        node.entity.is_some_and(counts) && !node.has_director
    };
    let target = joint.map(|(_, entity, role)| (entity, Some(role)));
    let reach = if is_list { PICKING_REACH } else { REACH };
    let target =
        target.or_else(|| Some((nearest(bench, lens, at, reach, is_target)?.entity?, None)));
    let name = target.as_ref().map(|(entity, role)| {
        format!("{} {}", bench.world().name(*entity), role.as_deref().unwrap_or_default())
    });
    tag(painter, at, &format!("{field}: {}", name.as_deref().unwrap_or("here")));
    let ground = || bench.ground_at(lens.view.position, lens.ray(at)).map(Spot::Point);
    if let Some(spot) = clicked
        .then(|| target.map(|(entity, role)| Spot::Target(entity, role)).or_else(ground))
        .flatten()
    {
        desk.attempt(|bench| bench.pick(spot));
    }
}

/// The joints of every character that are worth aiming at, by their roles.
fn joints(bench: &Workbench, lens: Lens) -> Vec<(Pos2, Entity, String)> {
    const PARTS: [&str; 6] = ["head", "chest", "hips", "Hand", "UpperArm", "Foot"];
    let (world, mut all) = (bench.world(), Vec::new());
    for entity in
        bench.outline.nodes().iter().filter_map(|it| it.entity).filter(|&it| world.is_enabled(it))
    {
        let Some(skeleton) = world.get::<Skeleton>(entity) else { continue };
        for (role, node) in
            skeleton.model().roles().filter(|it| PARTS.iter().any(|part| it.0.ends_with(part)))
        {
            let place = (world.world_transform(entity) * skeleton.node_matrix(node)).translation;
            all.extend(lens.project(place.into()).map(|at| (at, entity, role.to_owned())));
        }
    }
    all
}

/// A character is picked anywhere from its feet to its head, and all else at its origin.
pub fn extent(bench: &Workbench, entity: Entity) -> [Vec3; 2] {
    let height = if bench.world().get::<Animator>(entity).is_some() { 1.6 } else { 0.0 };
    let space = bench.world().world_transform(entity);
    [Vec3::ZERO, Vec3::Y * height].map(|point| space.transform_point3(point))
}

pub fn outline_of(node: &Node, bench: &Workbench, lens: Lens) -> Option<[Pos2; 2]> {
    let [foot, head] = extent(bench, node.entity.filter(|&it| bench.world().is_enabled(it))?);
    Some([lens.project(foot)?, lens.project(head)?])
}

/// Of entities at one place, the last in the file is taken: a child, before its parent.
fn nearest(
    bench: &Workbench,
    lens: Lens,
    at: Pos2,
    reach: f32,
    counts: impl Fn(&Node) -> bool,
) -> Option<&Node> {
    let distance = |node: &Node| {
        let [foot, head] = outline_of(node, bench, lens)?;
        let along = (at - foot).dot(head - foot) / (head - foot).length_sq().max(1e-6);
        Some(at.distance(foot.lerp(head, along.clamp(0.0, 1.0)))).filter(|&it| it < reach)
    };
    let nodes = bench.outline.nodes().iter().rev().filter(|it| counts(it));
    Some(
        nodes
            .filter_map(|node| Some((distance(node)?, node)))
            .min_by(|a, b| a.0.total_cmp(&b.0))?
            .1,
    )
}
