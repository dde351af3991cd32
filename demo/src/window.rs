//! The game in a window.

use cueline_demo::files::Files;
use cueline_demo::report::Report;
use cueline_demo::{is_choosing, is_paused, story};
use cueline_editor::{EditorWindow, Workbench};
use cueline_engine::input::Key;
use cueline_engine::window::Window;
use cueline_engine::{Diagnostic, seconds};

use crate::options::Options;

/// Plays in real time until the window is closed.
pub fn play(window: Window, options: &Options) -> Result<(), Diagnostic> {
    let setup = options.setup();
    let mut app = if options.autoplay { options.autoplayed() } else { cueline_demo::load(&setup) }?;
    // From here on a timeline that is saved shows at once, even in the middle of playing it.
    if let Files::Folder(_) = setup.files
        && let Err(why) = app.world_mut().watch_files()
    {
        eprintln!("{why}");
    }

    // A slow machine should drop frames, or the picture would fall behind the music.
    let window = window.with_longest_step(seconds(0.2)).with_takeover(editor(setup.files));
    let mut report = Report::default();
    options.size.into_iter().fold(window, Window::with_size).run(&mut app, |world, controls| {
        report.print_news(world);
        controls.capture_pointer(!options.autoplay && !is_paused(world) && !is_choosing(world));
        if world.input().was_pressed(Key::F) {
            controls.set_fullscreen(!controls.is_fullscreen());
        }
        let is_time = options.until.is_some_and(|until| world.clock().now() >= until);
        let is_over = is_time || options.autoplay && story::is_over(world);
        if is_over || world.input().was_pressed(Key::Escape) {
            controls.quit();
        }
    })
}

/// The editor, on F2. It previews with the game's own actions and tracks, and the game takes up
/// what it saves like any other change on disk.
fn editor(files: Files) -> EditorWindow {
    EditorWindow::on_key(Key::F2, move || {
        let Files::Folder(folder) = &files else {
            let fault = Diagnostic::error("the assets are built in, so they cannot be edited");
            return Err(fault.with_help("run the demo from its checkout, without `--carried`"));
        };
        let setup = cueline_editor::Setup::new().with_app(cueline_demo::empty_app);
        Workbench::open(files.scene(), setup.with_project_folder(folder))
    })
}
