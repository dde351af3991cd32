//! The overlay for learners: Tab shows what the sequencer is doing, and F3 what that costs.
//!
//! On the left are the running directors with their tracks. On the right are the latest journal
//! entries and the weights of animation clips. It only reads, through [`cueline_timeline::inspect`].

mod directors;
mod journal;
mod lane;
mod panel;
mod weights;

use cueline_engine::input::Key;
use cueline_engine::profile::Profiler;
use cueline_engine::{App, Stage, World};

use self::directors::Tree;
use self::journal::Tail;
use self::panel::{BRIGHT, Panel};

/// Adds the overlay, hidden until Tab is pressed.
pub fn install(app: &mut App) {
    // This is not the game's state, so a quick load leaves it alone.
    let (mut is_shown, mut tail) = (false, Tail::default());
    app.add_system(Stage::Late, move |world| {
        is_shown ^= world.input().was_pressed(Key::Tab);
        tail.follow(world);
        if world.input().was_pressed(Key::F3) {
            world.set_profiler(world.profiler().is_none().then(Profiler::new));
        }
        if let Some(lines) = world.profiler().map(|it| it.summary(12)) {
            let mut panel = Panel::left();
            lines.iter().for_each(|line| panel.line(line, BRIGHT));
            panel.show(world.overlay_mut());
        } else if is_shown {
            draw(world, &tail);
        }
    });
}

fn draw(world: &mut World, tail: &Tail) {
    let (mut left, mut right) = (Panel::left(), Panel::right());
    let tree = Tree::of(world);
    tree.draw(world, &mut left);
    tail.draw(&mut right);
    weights::draw(world, tree.players(), &mut right);
    left.show(world.overlay_mut());
    right.show(world.overlay_mut());
}
