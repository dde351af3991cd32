//! The tree of running directors, cut to a fixed number of rows.

use std::cmp::Reverse;

use cueline_engine::World;
use cueline_timeline::DirectorState;
use cueline_timeline::inspect::{self, Lane, Player};

use super::lane::{self, LANES_START};
use super::panel::{ACCENT, BRIGHT, DIM, Panel, ROW, tint};

/// For directors and tracks together. More would cover the subtitles.
const ROWS: usize = 33;
const MOST_PLAYERS: usize = 10;
/// Endless loops are scenery, and should not crowd the picture.
const MOST_LOOPS: usize = 4;
const INDENT: f32 = 10.0;
const DEEPEST_INDENT: usize = 5;

pub struct Tree<'a> {
    branches: Vec<Branch<'a>>,
    unlisted: usize,
}

struct Branch<'a> {
    player: Player<'a>,
    depth: usize,
    lanes: Vec<Lane>,
    /// How many rows its lanes may take.
    rows: usize,
}

impl<'a> Tree<'a> {
    pub fn of(world: &'a World) -> Self {
        let mut roots = inspect::players(world);
        // The story first, and a long cutscene before a passing effect.
        roots.sort_by_key(|root| (root.is_endless(), Reverse(root.timeline().duration())));
        let mut ahead: Vec<_> = roots.into_iter().rev().map(|root| (root, 0)).collect();
        let (mut tree, mut loops) = (Self { branches: Vec::new(), unlisted: 0 }, 0);
        while let Some((player, depth)) = ahead.pop() {
            ahead.extend(player.children().rev().map(|child| (child, depth + 1)));
            loops += usize::from(player.is_endless());
            if tree.branches.len() < MOST_PLAYERS && loops <= MOST_LOOPS {
                tree.branches.push(Branch { player, depth, lanes: player.lanes(), rows: 0 });
            } else {
                tree.unlisted += 1;
            }
        }
        tree.share_rows();
        tree
    }

    /// Deals the rows out one at a time: to the story, and what that leaves to the loops.
    fn share_rows(&mut self) {
        for _ in self.branches.len()..ROWS {
            let wanting = self.branches.iter_mut().filter(|it| it.rows < it.lanes.len());
            let Some(next) = wanting.min_by_key(|it| (it.player.is_endless(), it.rows)) else {
                return;
            };
            next.rows += 1;
        }
    }

    pub fn players(&self) -> impl Iterator<Item = (Player<'a>, &[Lane])> {
        self.branches.iter().map(|branch| (branch.player, &*branch.lanes))
    }

    pub fn draw(&self, world: &World, panel: &mut Panel) {
        panel.line("DIRECTORS  ·  Tab hides this", ACCENT);
        self.branches.iter().for_each(|branch| branch.draw(world, panel));
        if self.branches.is_empty() {
            panel.line("None is running", DIM);
        } else if self.unlisted > 0 {
            panel.line(&format!("and {} more", self.unlisted), DIM);
        }
    }
}

impl Branch<'_> {
    fn draw(&self, world: &World, panel: &mut Panel) {
        let (player, width) = (self.player, panel.width);
        let (time, duration) = (player.time(), player.timeline().duration());
        let indent = self.depth.min(DEEPEST_INDENT) as f32 * INDENT;
        let path = world.path(player.entity());
        // A nested one's path would only repeat its parent's.
        let (arrow, entity) = match self.depth {
            0 => ("", &*path),
            _ => ("› ", path.rsplit('/').next().unwrap_or_default()),
        };
        let title = format!("{arrow}{entity}: {}", player.timeline().name());
        let clock = format!("{:.1} / {:.1} s", time.as_seconds(), duration.as_seconds());

        panel.next_row();
        panel.fill(indent..width, 0.5..ROW - 0.5, tint(0x2a3247, 1.0));
        panel.write(indent + 3.0..width - 195.0, &title, BRIGHT);
        panel.write(width - 190.0..width - 85.0, &self.remarks(), ACCENT);
        panel.write(width - 82.0..width, &clock, BRIGHT);
        for lane in self.shown_lanes() {
            panel.next_row();
            lane::draw(lane, duration, indent + INDENT, panel);
        }
        let x = lane::place(time, duration, LANES_START..width);
        panel.fill(x - 0.75..x + 0.75, (1.0 - self.rows as f32) * ROW..ROW, tint(0xff5d5d, 1.0));
    }

    fn remarks(&self) -> String {
        let (player, hidden) = (self.player, self.lanes.len() - self.rows);
        let motion = match player.state() {
            DirectorState::Playing if player.is_reversed() => "reverse",
            DirectorState::Playing if player.is_endless() => "loop",
            DirectorState::Playing => "",
            state => state.name(),
        };
        match hidden {
            0 => motion.to_owned(),
            1 => format!("{motion} +1 track"),
            _ => format!("{motion} +{hidden} tracks"),
        }
    }

    /// In track order. Where rows are short, property tracks go first: they are many, and say least.
    fn shown_lanes(&self) -> impl Iterator<Item = &Lane> {
        let mut order: Vec<_> = (0..self.lanes.len()).collect();
        order.sort_by_key(|&index| &*self.lanes[index].kind == "property");
        order.truncate(self.rows);
        order.sort_unstable();
        order.into_iter().map(|index| &self.lanes[index])
    }
}
