//! A model from the front, with a line from each joint to its label.

use std::io::Cursor;
use std::path::Path;

use cueline_engine::animation::{Model, Skeleton};
use cueline_engine::assets::write_file;
use cueline_engine::glam::{Vec2, Vec3};
use cueline_engine::overlay::{HEIGHT, Spot, Text};
use cueline_engine::properties::Color;
use cueline_engine::render::Renderer;
use cueline_engine::render::image::ImageFormat;
use cueline_engine::{Diagnostic, World};
use serde_json::json;

use crate::paths::has_suffix;

const SIZE: [u32; 2] = [1920, 1080];
/// So long a lens that depth hardly moves a joint in the picture.
const FOV: f32 = 4.0;
/// How many labels fit down one side.
const ROWS: usize = 36;

pub fn write(mut world: World, path: &Path, model: &Model, out: &Path) -> Result<(), Diagnostic> {
    if !has_suffix(out, ".png") {
        return Err(Diagnostic::error(format!("`{}` is not a PNG", out.display()))
            .with_help("give `--out` a name that ends in `.png`"));
    }
    let (middle, half) = (Vec3::from(model.bounds().centre()), model.bounds().half_size());
    let scale = 1.0 / half.y.max(half.x).max(1e-6);
    let distance = 1.08 / (FOV / 2.0).to_radians().tan();
    let entities = json!([
        { "name": "Model", "model": path.file_name().unwrap_or_default().to_string_lossy(),
          "transform": { "position": -middle * scale, "scale": scale }, "material": { "color": "#999" } },
        { "camera": { "fov": FOV }, "transform": { "position": [0, 0, distance] } },
        { "environment": { "sky": "#3a4150", "horizon": "#3a4150", "ground": "#3a4150", "ambient": 3 },
          "light": { "type": "sun", "direction": [0.3, -0.5, -1], "shadows": false } },
    ]);
    let scene = path.with_file_name("(rig).scene.json");
    world.assets_mut().add_file(&scene, json!({ "entities": entities }).to_string().into_bytes());
    world.spawn_scene(&scene)?;
    let places = world.get::<Skeleton>(world.find("Model")?).map(|skeleton| {
        let place = |node| (Vec3::from(skeleton.node_matrix(node).translation) - middle) * scale;
        Vec::from_iter((0..model.node_count()).map(place))
    });
    label(&mut world, model, &places.unwrap_or_default());

    let mut png = Cursor::new(Vec::new());
    let picture = Renderer::offscreen()?.capture(&world, SIZE)?;
    picture
        .write_to(&mut png, ImageFormat::Png)
        .map_err(|why| Diagnostic::error(why.to_string()))?;
    write_file(out, png.get_ref(), |_| world.assets().check_output(out))
}

fn label(world: &mut World, model: &Model, places: &[Vec3]) {
    let (overlay, white, gold) = (world.overlay_mut(), Color::WHITE, Color::from_hex(0xffc83c));
    let mut labels = Vec::new();
    for node in super::bones(model) {
        let (here, name) = (Spot::world(places[node]), model.node_name(node).unwrap_or_default());
        let counts = |&it: &usize| {
            if model.is_humanoid() { model.role(it).is_some() } else { model.is_bone(it) }
        };
        let mut above = std::iter::successors(model.parent(node), |&it| model.parent(it));
        if let Some(parent) = above.find(counts).filter(|_| counts(&node)) {
            overlay.line(Spot::world(places[parent]), here, 1.5, white);
        }
        match model.role(node) {
            // A finger is known by its first bone.
            Some(role)
                if ["Intermediate", "Distal", "ThumbProximal"]
                    .iter()
                    .any(|it| role.ends_with(it)) => {}
            Some(role) => labels.push((places[node], format!("{role}  ({name})"))),
            None if model.is_humanoid() => {}
            None => labels.push((places[node], name.to_owned())),
        }
    }
    labels.truncate(2 * ROWS);
    labels.sort_by(|one, other| one.0.x.total_cmp(&other.0.x));
    let half = labels.len().div_ceil(2).max(1);
    for (column, side) in labels.chunks_mut(half).zip([-1.0, 1.0]) {
        // In order of their angles from the column's middle, few lines cross.
        let angle = |place: Vec3| Vec2::new(1.2 - side * place.x, -place.y).to_angle();
        column.sort_by(|one, other| angle(one.0).total_cmp(&angle(other.0)));
        for (row, (place, words)) in column.iter().enumerate() {
            let down = ((row as f32 + 0.5) / column.len() as f32 - 0.5) * (HEIGHT - 20.0);
            let (joint, end) = (Spot::world(*place), Spot::CENTER.offset(side * 350.0, down));
            overlay.line(joint, end, 0.6, gold);
            overlay.line(joint, joint.offset(0.01, 0.0), 6.0, gold);
            let edge = if side < 0.0 {
                Spot::RIGHT.offset(-996.0, down)
            } else {
                Spot::LEFT.offset(996.0, down)
            };
            overlay.text(Text::new(&**words).at(edge).with_size(12.0));
        }
    }
}
