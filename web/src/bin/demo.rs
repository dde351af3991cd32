//! The demo game on a page. Compare `demo/src/window.rs`, which plays it on a desktop.

use cueline_demo::autoplay::Autoplay;
use cueline_demo::files::Files;
use cueline_demo::report::Report;
use cueline_demo::{Setup, is_choosing, is_paused};
use cueline_engine::input::Key;
use cueline_engine::seconds;
use cueline_engine::window::Window;
use wasm_bindgen::prelude::*;
use web_sys::console;

fn main() {
    console_error_panic_hook::set_once();
}

/// Plays until the page is closed. The journal goes to the console.
#[wasm_bindgen]
pub async fn play(
    chapter: Option<String>,
    language: Option<String>,
    autoplay: bool,
    has_mouse: bool,
) -> Result<(), JsError> {
    let save_file = Some("the-last-lantern".into());
    let mut app = cueline_demo::load(&Setup {
        files: Files::Carried,
        chapter,
        vow: None,
        language,
        save_file,
    })?;
    if autoplay {
        Autoplay::default().install(&mut app);
    }
    let window = Window::new("The Last Lantern").await?.with_longest_step(seconds(0.2));
    let mut report = Report::default();
    let running = window.run(app, move |world, controls| {
        report.news(world).for_each(|line| console::log_1(&line.into()));
        for warning in world.diagnostics_mut().take() {
            console::warn_1(&warning.to_string().into());
        }
        controls
            .capture_pointer(has_mouse && !autoplay && !is_paused(world) && !is_choosing(world));
        if world.input().was_pressed(Key::F) {
            controls.set_fullscreen(!controls.is_fullscreen());
        }
    });
    Ok(running.await?)
}
