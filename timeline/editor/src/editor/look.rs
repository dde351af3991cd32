//! The panel's colours.

use cueline_timeline::schema::TrackStyle;
use egui::Color32;

pub const BACKDROP: Color32 = Color32::from_gray(16);
pub const LANE: Color32 = Color32::from_gray(36);
pub const CHOSEN_LANE: Color32 = Color32::from_rgb(40, 50, 66);
pub const GROUP: Color32 = Color32::from_gray(27);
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

/// The colour of a kind of track.
pub fn of_kind(style: Option<&TrackStyle>) -> Color32 {
    let Some(color) = style.and_then(|it| it.color) else { return Color32::from_gray(160) };
    let [red, green, blue, _] = (color.srgba() * 255.0).round().to_array().map(|it| it as u8);
    Color32::from_rgb(red, green, blue)
}
