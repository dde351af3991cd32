//! A small engine on [`hecs`], made to host a cutscene sequencer.
//!
//! An [`App`] holds a [`World`] and an ordered list of systems. You own the loop: each call of
//! [`App::step_simulation`] runs the systems once, on integer [`Time`]. There are no globals and no
//! wall clock, so the same steps always give the same world.
//!
//! ```
//! use cueline_engine::{App, Stage, Transform, seconds};
//!
//! let mut app = App::new();
//! let cart = app.world_mut().spawn("Cart", None, ());
//! app.add_system(Stage::Game, move |world| {
//!     let metres = 2.0 * world.clock().delta().as_seconds() as f32;
//!     if let Some(transform) = world.get_mut::<Transform>(cart) {
//!         transform.position.x += metres;
//!     }
//! });
//! app.step_simulation(seconds(0.5));
//! assert_eq!(app.world().world_transform(cart).translation.x, 1.0);
//! ```
//!
//! # What is promised
//!
//! What the manual shows keeps working from release to release. Items marked `#[doc(hidden)]` are
//! how Cueline's other crates reach into this one.
//!
//! The API has types and traits of [`glam`], [`hecs`], `serde` and [`serde_json`], and with the
//! `render` feature those of `wgpu` and `image`. All but `serde` are re-exported, so that your
//! versions agree with the engine's.

// The same bits on every machine: see `clippy.toml`.
#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

pub mod actions;
pub mod animation;
mod app;
mod aspect;
pub mod assets;
pub mod audio;
pub mod format;
mod guest;
pub mod input;
pub mod journal;
pub mod overlay;
pub mod particles;
pub mod profile;
pub mod properties;
#[cfg(feature = "render")]
#[allow(clippy::disallowed_methods, reason = "a picture is no part of the state")]
pub mod render;
pub mod scene;
pub mod screen;
pub mod snapshot;
pub mod sprite;
pub mod time;
mod transform;
pub mod visual;
#[cfg(feature = "window")]
pub mod window;
mod world;

pub use app::{App, Stage};
pub use assets::Diagnostic;
pub use glam;
pub use guest::Guest;
pub use hecs::{self, Entity};
pub use serde_json;
pub use time::{Time, seconds};
pub use transform::Transform;
pub use world::World;
