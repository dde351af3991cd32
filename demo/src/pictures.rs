//! The two ways to see the game: a window, and a contact sheet.

use std::path::Path;

use cueline_engine::input::Key;
use cueline_engine::overlay::{Spot, Text};
use cueline_engine::render::Renderer;
use cueline_engine::window::Window;
use cueline_engine::{Diagnostic, Time, seconds};
use cueline_timeline::export::{Export, Progress};
use cueline_timeline::testing::Output;

use crate::report;

const KEYS: &str = "Space pause  ·  Enter skip  ·  R replay  ·  F full screen  ·  Esc quit";

/// Plays in real time until the window is closed, or with `once` until the cutscene ends.
pub fn play(window: Window, once: bool) -> Result<(), Diagnostic> {
    let mut app = cueline_demo::load()?;
    // A slow machine should drop frames, or the picture would fall behind the music.
    window.with_longest_step(seconds(0.5)).run(&mut app, |world, controls| {
        report::news(world);
        // The overlay is cleared on each step, so what should stay is drawn on each frame.
        let hint = Text::new(KEYS).at(Spot::BOTTOM_RIGHT.offset(-16.0, -12.0));
        world.overlay_mut().text(hint.with_size(16.0).with_opacity(0.7));

        if world.input().was_pressed(Key::F) {
            controls.set_fullscreen(!controls.is_fullscreen());
        }
        if world.input().was_pressed(Key::Escape) || once && cueline_demo::is_over(world) {
            controls.quit();
        }
    })
}

/// Plays a fresh game up to `end`, and writes twelve of its frames as one PNG.
pub fn write_sheet(renderer: &mut Renderer, end: Time, path: &Path) -> Result<(), Diagnostic> {
    Export::until(end).write_sheet(&mut cueline_demo::load()?, renderer, path, |progress| {
        if let Progress::Output(Output::Diagnostic(warning)) = progress {
            eprintln!("{warning}");
        }
    })?;
    eprintln!("Wrote a contact sheet to {}", path.display());
    Ok(())
}
