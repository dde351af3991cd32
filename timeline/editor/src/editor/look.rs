//! The panel's colours.

use egui::Color32;

pub const BACKDROP: Color32 = Color32::from_gray(16);
pub const LANE: Color32 = Color32::from_gray(36);
pub const CHOSEN_LANE: Color32 = Color32::from_rgb(40, 50, 66);
pub const GRID: Color32 = Color32::from_gray(50);
pub const TEXT: Color32 = Color32::from_gray(228);
pub const FAINT: Color32 = Color32::from_gray(145);
pub const SELECTED: Color32 = Color32::WHITE;
pub const PLAYHEAD: Color32 = Color32::from_rgb(255, 96, 84);
pub const GUIDE: Color32 = Color32::from_rgb(120, 200, 255);
pub const WARNING: Color32 = Color32::from_rgb(255, 196, 64);
/// Of x, y, z and w.
pub const AXES: [Color32; 4] = [
    Color32::from_rgb(240, 110, 100),
    Color32::from_rgb(130, 210, 110),
    Color32::from_rgb(110, 160, 250),
    Color32::from_gray(200),
];

pub fn of_kind(kind: &str) -> Color32 {
    let [red, green, blue] = match kind {
        "animation" => [86, 140, 222],
        "property" => [110, 196, 130],
        "camera" => [214, 104, 104],
        "audio" => [226, 168, 72],
        "signal" => [214, 206, 104],
        "control" => [84, 186, 186],
        "activation" => [140, 176, 84],
        "dialogue" => [196, 130, 206],
        "screen" => [146, 136, 226],
        "flow" => [230, 134, 168],
        _ => [160, 160, 160],
    };
    Color32::from_rgb(red, green, blue)
}
