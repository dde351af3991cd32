//! From a `*.particle.json` to an emitter that is like it.

use cueline_engine::assets::Json;
use serde_json::{Value, json};

use super::omissions::{Omissions, Record};
use crate::lookup::{elements, field, value};

/// The most keys that an emitter's over-life list may have.
const MAX_KEYS: usize = 32;

pub(super) fn stand_in() -> Value {
    json!({ "rate": 60, "velocity": [0, 1.2, 0], "spread": 35, "size": 0.15, "color": "#ffb060", "glow": 3 })
}

pub(super) fn read(root: Json<'_>, omissions: &mut Omissions) -> Value {
    let mut effect = Record::new(root);
    effect.pass(&["id", "version", "name", "maxParticles"]);
    effect.pass_if("space", "3d");
    let mut range = |key, usual: f64| {
        let range = effect.take::<Json<'_>>(key);
        let most = range.and_then(|it| value(it, "max").or(it.read().ok())).unwrap_or(usual);
        let least = range.and_then(|it| value(it, "min")).unwrap_or(most);
        (most, if most > 0.0 { (1.0 - least / most).clamp(0.0, 1.0) } else { 0.0 })
    };
    let (life, speed, size) =
        (range("startLifetime", 1.0), range("startSpeed", 0.0), range("startSize", 0.2));
    let mut emitter = json!({
        "lifetime": life.0, "outward": speed.0, "velocity": [0, 0, 0], "size": size.0,
        "vary": { "lifetime": life.1, "speed": speed.1, "size": size.1 },
        "space": if effect.take("worldSpace") == Some(true) { "world" } else { "local" },
        "opacity": effect.take("startOpacity").unwrap_or(1.0),
    });
    emission(&mut effect, &mut emitter);
    if let Some(color) = effect.take("startColor") {
        emitter["color"] = hex(channels(color), 1.0).into();
    }
    if let Some(gravity) = effect.take::<Vec<f64>>("gravity") {
        emitter["gravity"] = gravity.into();
    }
    let points = effect.take("sizeOverLife").into_iter().flat_map(|it| elements(it, "points"));
    let key = |it| Some(json!({ "t": value::<f64>(it, "t")?, "value": value::<f64>(it, "v")? }));
    let sizes: Vec<_> = points.filter_map(key).take(MAX_KEYS).collect();
    let colors = effect.take("colorOverLife").map(color_keys).unwrap_or_default();
    for (name, keys) in [("sizeOverLife", sizes), ("colorOverLife", colors)] {
        if !keys.is_empty() {
            emitter[name] = keys.into();
        }
    }
    if let Some(mut shape) = effect.take("shape").map(Record::new) {
        shape.pass_if("type", "point");
        shape.finish("a particle effect's `shape`", omissions);
    }
    if let Some(mut render) = effect.take("render").map(Record::new) {
        let is_additive = render.text("blend") == Some("additive");
        emitter["blend"] = if is_additive { "additive" } else { "alpha" }.into();
        render.finish("a particle effect's `render`", omissions);
    }
    effect.finish("a particle effect", omissions);
    emitter
}

/// Our bursts do not repeat, so those of a looping effect are spread into its rate.
fn emission(effect: &mut Record<'_>, emitter: &mut Value) {
    let emission = effect.take::<Json<'_>>("emission");
    let duration = effect.take("duration").filter(|&it: &f64| it > 0.0).unwrap_or(1.0);
    let rate: f64 = emission.and_then(|it| value(it, "rateOverTime")).unwrap_or(0.0);
    let bursts = emission.into_iter().flat_map(|it| elements(it, "bursts"));
    let bursts =
        bursts.map(|it| (value(it, "time").unwrap_or(0.0), value(it, "count").unwrap_or(1_u32)));
    if effect.take("looping").unwrap_or(true) {
        let count: f64 = bursts.map(|(_, count)| f64::from(count)).sum();
        emitter["rate"] = (rate + count / duration).into();
    } else {
        (emitter["rate"], emitter["duration"]) = (rate.into(), duration.into());
        emitter["bursts"] = bursts.map(|(t, count)| json!({ "t": t, "count": count })).collect();
    }
}

/// Modoki keys colour and alpha apart, and we together.
fn color_keys(gradient: Json<'_>) -> Vec<Value> {
    let stops = |list, read: fn(Json<'_>) -> Option<[f64; 3]>| {
        let mut stops: Vec<(f64, _)> =
            elements(gradient, list).filter_map(|it| Some((value(it, "t")?, read(it)?))).collect();
        stops.sort_by(|one, other| one.0.total_cmp(&other.0));
        stops
    };
    let colors = stops("colorStops", |stop| field(stop, "color").map(channels));
    let alphas = stops("alphaStops", |stop| value(stop, "alpha").map(|alpha| [alpha; 3]));
    let mut times: Vec<_> = colors.iter().chain(&alphas).map(|(time, _)| *time).collect();
    times.sort_by(f64::total_cmp);
    times.dedup();
    let key = |t| json!({ "t": t, "value": hex(sample(&colors, t), sample(&alphas, t)[0]) });
    times.into_iter().take(MAX_KEYS).map(key).collect()
}

fn sample(stops: &[(f64, [f64; 3])], time: f64) -> [f64; 3] {
    match stops.split_at(stops.partition_point(|stop| stop.0 <= time)) {
        ([.., (start, from)], [(end, to), ..]) => {
            [0, 1, 2].map(|at| from[at] + (to[at] - from[at]) * (time - start) / (end - start))
        }
        ([.., (_, only)], []) | ([], [(_, only), ..]) => *only,
        ([], []) => [1.0; 3],
    }
}

fn channels(color: Json<'_>) -> [f64; 3] {
    ["r", "g", "b"].map(|key| value(color, key).unwrap_or(1.0))
}

fn hex([red, green, blue]: [f64; 3], alpha: f64) -> String {
    let bytes = [red, green, blue, alpha].map(|share| (share * 255.0).round() as u8);
    format!("#{:08x}", u32::from_be_bytes(bytes))
}
