//! A renderer to share, and the comparison with reference pictures.

use std::path::Path;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use cueline_engine::Diagnostic;
use cueline_engine::render::Renderer;
use cueline_engine::render::image::{self, RgbaImage};
use cueline_tests::{scene, skip};
use cueline_timeline::testing::Headless;
use serde_json::{Value, json};

/// The size of a reference picture.
pub const SIZE: [u32; 2] = [160, 120];

/// The one renderer, since compiling its shaders is most of a test's time. With no GPU, this
/// prints that the test is skipped, or fails it if `CUELINE_NO_SKIP` is set.
pub fn renderer() -> Option<MutexGuard<'static, Renderer>> {
    static SHARED: LazyLock<Result<Mutex<Renderer>, Diagnostic>> =
        LazyLock::new(|| Renderer::offscreen().map(Mutex::new));
    match &*SHARED {
        Ok(renderer) => Some(renderer.lock().unwrap_or_else(PoisonError::into_inner)),
        Err(fault) => {
            assert!(fault.message().starts_with("there is no GPU"), "{fault}");
            skip(fault.message());
            None
        }
    }
}

/// What `game` shows, at [`SIZE`].
#[track_caller]
pub fn shoot(renderer: &mut Renderer, game: &Headless) -> RgbaImage {
    renderer.capture(game.world(), SIZE).unwrap()
}

/// A scene of `entities` before a black sky, with no bloom, seen from 4 m along +Z. At the origin,
/// a metre is 30 pixels.
#[track_caller]
pub fn studio(entities: Value, files: &[(&str, &str)]) -> Headless {
    let set = json!([
        { "name": "Camera", "camera": { "fov": 53.13 }, "transform": { "position": [0, 0, 4] } },
        { "name": "Dark", "environment": {
            "sky": "#000", "horizon": "#000", "ground": "#000", "bloom": 0 } },
        { "name": "Things", "children": entities },
    ]);
    scene(&set.to_string(), files)
}

/// The red, green and blue that a picture of the [`studio`] has at `(x, y, 0)`.
pub fn color_at(picture: &RgbaImage, x: f32, y: f32) -> [u8; 3] {
    let [red, green, blue, _] = picture[((80.0 + 30.0 * x) as u32, (60.0 - 30.0 * y) as u32)].0;
    [red, green, blue]
}

/// Allows for dither and rounding.
#[track_caller]
pub fn assert_near(color: [u8; 3], wanted: [u8; 3]) {
    let near = color.iter().zip(wanted).all(|(channel, wanted)| channel.abs_diff(wanted) <= 4);
    assert!(near, "{color:?} is not near {wanted:?}");
}

/// Compares `picture` with `references/NAME.png`, or writes that if `CUELINE_UPDATE_PICTURES` is
/// set. Drivers round and place samples differently, so 1% of the pixels may be far off.
#[track_caller]
pub fn assert_matches(picture: &RgbaImage, name: &str) {
    let file = format!("{name}.png");
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pictures/references").join(&file);
    if std::env::var_os("CUELINE_UPDATE_PICTURES").is_some() {
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        return picture.save(path).unwrap();
    }
    let reference = image::open(&path).unwrap_or_else(|fault| {
        panic!("{}: {fault}; set CUELINE_UPDATE_PICTURES to write it", path.display())
    });
    let share = share_that_differs(picture, &reference.into_rgba8());
    if share > 0.01 {
        let drawn = Path::new(env!("CARGO_TARGET_TMPDIR")).join(file);
        picture.save(&drawn).unwrap();
        let (drawn, path) = (drawn.display(), path.display());
        panic!("{:.1}% of the pixels of {drawn} differ from {path}", 100.0 * share);
    }
}

/// The share of pixels, from 0 to 1, in which some channel differs by more than 12 of 255.
#[track_caller]
pub fn share_that_differs(one: &RgbaImage, other: &RgbaImage) -> f64 {
    assert_eq!(one.dimensions(), other.dimensions());
    let pairs = one.pixels().zip(other.pixels());
    let differing = pairs.filter(|(a, b)| a.0.iter().zip(b.0).any(|(a, b)| a.abs_diff(b) > 12));
    differing.count() as f64 / one.pixels().len() as f64
}
