//! `cueline rig`.

#[cfg(feature = "window")]
mod drawing;

use std::path::PathBuf;

use clap::Args;
use cueline_engine::World;
use cueline_engine::animation::{Model, rig_line};
use cueline_engine::assets::Printable;
use serde_json::{Map, Value, json};

use crate::report::{self, Failure, shown};

/// Prints the roles, height, clips and morph targets of a model.
#[derive(Args)]
#[command(
    after_help = "Examples:\n  cueline rig hero.glb\n  cueline rig hero.glb --out joints.png"
)]
pub struct Options {
    /// A .glb, .gltf or .vrm file
    model: PathBuf,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Also draw it with its joints labelled, as a PNG
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<(), Failure> {
    let mut world = World::new();
    let handle = world.load::<Model>(&options.model)?;
    world.diagnostics_mut().take().iter().for_each(report::print);
    let model = world.assets().get(&handle).unwrap_or_default();
    let mut lines = if options.json { vec![as_json(&model).to_string()] } else { as_text(&model) };
    if let Some(out) = &options.out {
        #[cfg(feature = "window")]
        drawing::write(world, &options.model, &model, out)?;
        #[cfg(not(feature = "window"))]
        Err(report::no_graphics("rig --out"))?;
        lines.extend((!options.json).then(|| format!("wrote {}", shown(out))));
    }
    Ok(report::say(lines)?)
}

fn height(model: &Model) -> f64 {
    let bounds = Some(model.bounds()).filter(|bounds| bounds.is_real());
    bounds.map_or(0.0, |it| (f64::from(it.max.y - it.min.y) * 1000.0).round() / 1000.0)
}

fn bones(model: &Model) -> impl Iterator<Item = usize> {
    (0..model.node_count()).filter(|&node| model.is_bone(node))
}

pub fn as_json(model: &Model) -> Value {
    let roles: Map<_, _> =
        model.roles().map(|(role, node)| (role.to_owned(), json!(model.node_name(node)))).collect();
    let clips = model
        .clips()
        .map(|(name, length)| json!({ "name": name, "duration": length.as_seconds() }));
    json!({
        "humanoid": model.is_humanoid(),
        "height": height(model),
        "roles": roles,
        "joints": Vec::from_iter(bones(model).filter_map(|node| model.node_name(node))),
        "clips": Vec::from_iter(clips),
        "morphs": model.morph_names(),
    })
}

fn as_text(model: &Model) -> Vec<String> {
    let name = |node| model.node_name(node).unwrap_or("(no name)");
    let kind = if model.is_humanoid() { "a humanoid" } else { "no humanoid" };
    let mut lines = vec![format!("{kind}, {:.2} m tall", height(model))];
    let mut list = |heading: &str, rows: Vec<String>| {
        lines.push(format!("{heading}: {}", rows.len()));
        lines.extend(rows.iter().map(|row| format!("  {}", Printable(row))));
    };
    list("roles", model.roles().map(|(role, node)| format!("{role:24} {}", name(node))).collect());
    list(
        "other joints",
        bones(model).filter(|&it| model.role(it).is_none()).map(|it| name(it).to_owned()).collect(),
    );
    list(
        "clips",
        model
            .clips()
            .map(|(name, length)| format!("{name:24} {:.2} s", length.as_seconds()))
            .collect(),
    );
    list("morph targets", model.morph_names().into_iter().map(str::to_owned).collect());
    if !model.is_humanoid() && bones(model).nth(12).is_some() {
        lines.push(format!(
            "if it is a humanoid, check and give its entity {}",
            Printable(&rig_line(&[model]))
        ));
    }
    lines
}
