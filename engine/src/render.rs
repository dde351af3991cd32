//! Draws a [`World`](crate::World) with wgpu, offscreen or on a window's surface.
//!
//! A frame is the shadow maps and any ambient occlusion, then the scene in HDR with multisampling,
//! then any depth of field, then bloom and tone mapping into the target, then any transition and
//! letterbox, then the overlay.
//! The renderer only reads the world.

mod batches;
mod bindings;
mod capture;
mod cover;
mod film;
mod focus;
mod frame;
mod gpu;
mod items;
mod lighting;
mod meshes;
mod mipmaps;
mod occlusion;
mod overlay;
mod particles;
mod pipelines;
mod renderer;
mod shaders;
mod shadows;
mod shapes;
mod sight;
mod targets;
mod text;
mod transition;
mod uploads;

pub(crate) use gpu::Gpu;
pub use image;
pub use renderer::{Renderer, Stats};
pub use wgpu;
