//! For each animation track, a bar that its clips share by their weights.

use cueline_engine::World;
use cueline_timeline::inspect::{Lane, Player, Weight};

use super::panel::{ACCENT, BRIGHT, DIM, Panel, ROW, tint};

const MOST_TRACKS: usize = 6;
const BAR_START: f32 = 100.0;
const COLORS: [u32; 2] = [0x2f62ab, 0x9a5d1c];

pub fn draw<'a>(
    world: &World,
    players: impl Iterator<Item = (Player<'a>, &'a [Lane])>,
    panel: &mut Panel,
) {
    let mut tracks = Vec::new();
    for (player, lanes) in players {
        let weighed = lanes.iter().enumerate().map(|(index, lane)| (lane, player.weights(index)));
        tracks.extend(weighed.filter(|(_, weights)| !weights.is_empty()).map(|it| (player, it)));
    }
    if tracks.is_empty() {
        return;
    }
    // Rows keep their order while all fit. Otherwise the crossfades are what to show.
    if tracks.len() > MOST_TRACKS {
        tracks.sort_by_key(|(_, (_, weights))| weights.len() < 2);
    }
    panel.next_row();
    panel.line("ANIMATION WEIGHTS", ACCENT);
    for (player, (lane, weights)) in tracks.iter().take(MOST_TRACKS) {
        let own = world.path(player.entity());
        let target = if lane.target.is_empty() { &own } else { &*lane.target };
        panel.next_row();
        panel.write(0.0..BAR_START - 4.0, target, DIM);
        draw_bar(weights, panel);
    }
}

fn draw_bar(weights: &[Weight], panel: &mut Panel) {
    let (mut from, width) = (BAR_START, panel.width);
    panel.fill(from..width, 1.0..ROW - 1.0, tint(0x161b28, 1.0));
    // The panel is measured from the right, which is where the incoming clip goes.
    for (index, weight) in weights.iter().enumerate().rev() {
        let to = (from + (width - BAR_START) * weight.weight.max(0.0) as f32).min(width);
        panel.fill(from..to, 1.0..ROW - 1.0, tint(COLORS[index % COLORS.len()], 1.0));
        from = to;
    }
    let shares: Vec<_> =
        weights.iter().map(|it| format!("{} {:.0}%", it.clip, it.weight * 100.0)).collect();
    panel.write(BAR_START + 4.0..width, &shares.join("  →  "), BRIGHT);
}
