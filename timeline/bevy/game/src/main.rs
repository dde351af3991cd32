//! A small Bevy game with one cutscene. WASD walks, E talks, Space skips, F5 saves and F9 loads.
//!
//! The cutscene is `assets/bevy/meeting.timeline.json`, which reloads as it is saved. Read
//! [`story`] first.

mod hero;
mod saves;
mod set;
mod story;

use bevy::prelude::*;
use cueline_bevy::prelude::*;

fn main() -> AppExit {
    let file_path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../assets").into();
    let primary_window = Some(Window { title: "Cueline in Bevy".into(), ..default() });
    let bevy = DefaultPlugins
        .set(AssetPlugin { file_path, ..default() })
        .set(WindowPlugin { primary_window, ..default() });
    App::new()
        .add_plugins((bevy, CuelinePlugin))
        .add_plugins((set::plugin, hero::plugin, story::plugin, saves::plugin))
        .run()
}
