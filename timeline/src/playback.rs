//! Playheads, with no ECS in sight.
//!
//! A [`Player`] is one timeline's place among its edges. Players nest into a tree, whose outermost
//! one has a [`Transport`] that ties it to a clock; every other time is computed from that one.
//! [`Players::next`] answers "what happens next?" from the cursors alone, so play can stop between
//! any two events and go on later, with no other state to keep.

mod agenda;
mod branches;
mod cache;
mod children;
mod hold_elapsed;
mod mode;
mod next;
mod player;
mod slots;
mod transport;
mod tree;
mod window;

pub(crate) use branches::Branch;
pub(crate) use cache::PlayheadCache;
pub(crate) use hold_elapsed::RecentHold;
pub(crate) use mode::{Mode, Policy};
pub(crate) use next::{Due, Step};
pub(crate) use player::{Life, Player, Side};
pub(crate) use slots::Slots;
pub(crate) use transport::{ClipClock, Pacing, Transport};
pub use transport::{DirectorClock, Looping};
pub(crate) use tree::{Players, Stand};
pub(crate) use window::Window;

pub(crate) use crate::compile::Id;
