//! Imported shots against Zylem's rules, worked out here from the foreign file alone.

use cueline_engine::glam::DVec3;
use cueline_engine::{Transform, seconds};
use cueline_interchange::Import;
use cueline_timeline::testing::Headless;
use serde_json::{Value, json};

use crate::Project;
use crate::foreign::corpus;

/// Where every target stands.
const TARGET: DVec3 = DVec3::new(3.0, 0.0, -2.0);

/// Position, the point looked at, and the field of view three times over.
type Pose = [DVec3; 3];

fn number(json: &Value) -> f64 {
    json.as_f64().unwrap()
}

fn vector(json: &Value) -> DVec3 {
    json.as_f64()
        .map_or_else(|| ["x", "y", "z"].map(|axis| number(&json[axis])).into(), DVec3::splat)
}

fn list(json: &Value) -> &[Value] {
    json.as_array().map_or(&[], Vec::as_slice)
}

fn ease(name: &Value, x: f64) -> f64 {
    let x = x.clamp(0.0, 1.0);
    match name.as_str() {
        Some("easeIn") => x * x,
        Some("easeOut") => 1.0 - (1.0 - x).powi(2),
        Some("easeInOut") if x < 0.5 => 2.0 * x * x,
        Some("easeInOut") => 1.0 - 2.0 * (1.0 - x).powi(2),
        _ => x,
    }
}

fn on_curve(dolly: &Value, parameter: f64) -> DVec3 {
    let mut points: Vec<_> = list(&dolly["points"]).iter().map(vector).collect();
    let last = points.len() - 1;
    if dolly["closed"] == true {
        points = [&[points[last]], &points[..], &points[..2]].concat();
    } else {
        let mirrored = [2.0 * points[0] - points[1], 2.0 * points[last] - points[last - 1]];
        points = [&mirrored[..1], &points[..], &mirrored[1..]].concat();
    }
    let along = parameter * (points.len() - 3) as f64;
    let index = (along as usize).min(points.len() - 4);
    let ([a, b, c, d], w) = ([0, 1, 2, 3].map(|step| points[index + step]), along - index as f64);
    let (leaving, arriving) = if dolly["tension"] == 0.5 {
        let gap =
            |one: DVec3, other: DVec3| Some(one.distance(other).sqrt()).filter(|&it| it >= 1e-4);
        let bc = gap(b, c).unwrap_or(1.0);
        let (ab, cd) = (gap(a, b).unwrap_or(bc), gap(c, d).unwrap_or(bc));
        (
            bc * ((b - a) / ab - (c - a) / (ab + bc) + (c - b) / bc),
            bc * ((c - b) / bc - (d - b) / (bc + cd) + (d - c) / cd),
        )
    } else {
        (number(&dolly["tension"]) * (c - a), number(&dolly["tension"]) * (d - b))
    };
    b.lerp(c, w * w * (3.0 - 2.0 * w)) + leaving * w * (1.0 - w).powi(2)
        - arriving * w * w * (1.0 - w)
}

fn on_dolly(dolly: &Value, share: f64) -> DVec3 {
    let at = |chord: f64| on_curve(dolly, chord / 200.0);
    let chords: Vec<_> = (0..200).map(f64::from).map(|it| at(it).distance(at(it + 1.0))).collect();
    let mut left = chords.iter().sum::<f64>() * share;
    for (index, chord) in chords.into_iter().enumerate() {
        if left < chord {
            return at(index as f64 + left / chord);
        }
        left -= chord;
    }
    at(200.0)
}

fn unblended(file: &Value, shot: &Value, time: f64) -> Option<Pose> {
    let camera = list(&file["cameras"]).iter().find(|it| it["id"] == shot["cameraId"])?;
    let (start, end) = (number(&shot["start"]), number(&shot["end"]));
    let mut pose =
        [&camera["pose"]["position"], &camera["pose"]["lookAt"], &camera["fov"]].map(vector);
    if camera["kind"] != "static" && camera["target"].is_string() {
        pose[1] = TARGET;
        if camera["kind"] == "follow" {
            pose[0] = TARGET + camera.get("offset").map_or(DVec3::new(0.0, 3.0, 8.0), vector);
        }
    }
    let dolly = list(&file["dollies"]).iter().find(|it| it["id"] == camera["dollyId"]);
    if let Some(dolly) = dolly.filter(|_| camera["kind"] == "dolly") {
        pose[0] = on_dolly(dolly, ease(&camera["dollyEasing"], (time - start) / (end - start)));
    }
    for (value, channel) in pose.iter_mut().zip(["position", "lookAt", "fov"]) {
        let mut keys: Vec<_> =
            list(&camera["keyframes"]).iter().filter(|it| it.get(channel).is_some()).collect();
        keys.sort_by(|one, other| number(&one["time"]).total_cmp(&number(&other["time"])));
        let (passed, ahead) = keys.split_at(keys.partition_point(|it| number(&it["time"]) <= time));
        let (since, from) =
            passed.last().map_or((start, *value), |it| (number(&it["time"]), vector(&it[channel])));
        *value = ahead.first().map_or(from, |to| {
            from.lerp(
                vector(&to[channel]),
                ease(&to["easing"], (time - since) / (number(&to["time"]) - since)),
            )
        });
    }
    Some(pose)
}

fn zylems_pose(file: &Value, time: f64) -> Option<Pose> {
    let tracks = || {
        list(&file["tracks"])
            .iter()
            .filter(|it| it["kind"] == "camera")
            .map(|it| list(&it["items"]))
    };
    let end = |shot: &Value| number(&shot["end"]);
    let shot = tracks()
        .find_map(|it| it.iter().rfind(|it| (number(&it["start"])..end(it)).contains(&time)))?;
    let (pose, start) = (unblended(file, shot, time)?, number(&shot["start"]));
    let ended = tracks().flatten().filter(|it| it["id"] != shot["id"] && end(it) <= start + 1e-6);
    let previous = ended.min_by(|one, other| end(other).total_cmp(&end(one)));
    let share = (time - start) / number(&shot["blend"]["duration"]);
    Some(match previous.and_then(|it| unblended(file, it, end(it))) {
        Some(from) if share < 1.0 => {
            [0, 1, 2].map(|at| from[at].lerp(pose[at], ease(&shot["blend"]["easing"], share)))
        }
        _ => pose,
    })
}

fn compare(path: &std::path::Path) {
    let file: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    let mut game = Headless::new();
    let scene = Import::read(path).unwrap().mount(game.world_mut().assets_mut(), "imported");
    game.spawn_scene(scene).unwrap();
    for target in list(&file["cameras"]).iter().filter_map(|camera| camera["target"].as_str()) {
        if let Ok(entity) = game.world().find(&format!("Stage/{target}")) {
            game.world_mut().get_mut::<Transform>(entity).unwrap().position = TARGET.as_vec3();
        }
    }
    for time in (1..=300).map(|step| f64::from(step) / 20.0) {
        game.run_until(seconds(time));
        let (view, wanted) = (game.world().screen().shot, zylems_pose(&file, time));
        let place = format!("{} at {time}: {view:?}, not {wanted:?}", path.display());
        assert_eq!(view.is_some(), wanted.is_some(), "{place}");
        let Some((view, [position, point, fov])) = view.zip(wanted) else { continue };
        assert!(view.position.as_dvec3().distance(position) < 2e-3, "{place}");
        assert!(
            view.forward().as_dvec3().distance((point - position).normalize_or(DVec3::NEG_Z))
                < 2e-3,
            "{place}"
        );
        assert!((f64::from(view.fov) - fov.x).abs() < 2e-3, "{place}");
    }
}

#[test]
fn the_samples_show_what_zylem_shows() {
    let samples = corpus("zylem", ".json");
    samples
        .iter()
        .filter(|it| it.to_string_lossy().ends_with(".cutscene.json"))
        .for_each(|it| compare(it));
}

#[test]
fn overlaps_gaps_and_mixed_eases_show_what_zylem_shows() {
    let point = |x: i32, y: i32, z: i32| json!({ "x": x, "y": y, "z": z });
    let camera = |id: &str, kind: &str, keyframes: Value| {
        json!({ "id": id, "kind": kind, "fov": 50, "target": "hero", "dollyId": "rail", "dollyEasing": "easeInOut",
                "pose": { "position": point(1, 4, 9), "lookAt": point(0, 1, 0) }, "keyframes": keyframes })
    };
    let shot = |camera: &str, start: f64, end: f64, blend: f64| {
        json!({ "id": format!("{camera} {start}"), "cameraId": camera, "start": start, "end": end,
                "blend": { "duration": blend, "easing": "easeOut" } })
    };
    let points = [point(-9, 2, 0), point(0, 5, 8), point(9, 2, 4)];
    let file = json!({ "duration": 14, "scenes": [],
        "dollies": [{ "id": "rail", "points": points, "closed": false, "tension": 0.5 }],
        "cameras": [
            camera("run", "dolly", json!([])),
            camera("chase", "follow", json!([])),
            camera("keyed", "static", json!([
                { "time": 2, "fov": 30, "easing": "easeIn" },
                { "time": 7, "position": point(5, 5, 5), "fov": 70, "easing": "easeOut" }])),
            camera("mixed", "dolly", json!([
                { "time": 12, "position": point(0, 9, 9), "easing": "easeIn" },
                { "time": 13, "lookAt": point(0, 0, -9), "easing": "easeOut" }])),
        ],
        "tracks": [
            { "kind": "camera", "items": [shot("keyed", 1.0, 2.0, 1.0), shot("absent", 3.0, 3.5, 0.0)] },
            { "kind": "camera", "items": [
                shot("run", 0.0, 4.0, 0.0), shot("keyed", 4.5, 6.0, 3.0), shot("chase", 6.0, 8.0, 1.0),
                shot("run", 8.0, 10.0, 1.0), shot("mixed", 10.0, 14.0, 0.5)] },
        ] });
    let project = Project::new().with("a.json", file.to_string());
    compare(&project.path("a.json"));
}
