//! Fields that can be read, written and animated by name.
//!
//! ```
//! # use cueline_engine::{World, properties::Value};
//! struct Torch { heat: f32 }
//!
//! let mut world = World::new();
//! world.add_property("torch.heat", |torch: &mut Torch| &mut torch.heat).range(0.0..=1.0);
//!
//! let torch = world.spawn("Torch", None, (Torch { heat: 0.0 },));
//! let heat = world.property("torch.heat")?;
//! heat.set(&mut world, torch, &Value::Number(7.0));
//! assert_eq!(heat.get(&mut world, torch), Some(Value::Number(1.0)));
//! # Ok::<(), cueline_engine::Diagnostic>(())
//! ```

mod animatable;
pub(crate) mod bezier;
mod color;
pub(crate) mod constraint;
pub(crate) mod curve;
pub(crate) mod ease;
mod formats;
pub(crate) mod pose;
mod property;
mod registry;
mod storage;
mod value;
pub(crate) mod values;

pub use animatable::Animatable;
pub use color::Color;
pub use formats::VALUE;
pub(crate) use property::change_within;
pub use property::{BatchTarget, ComponentMask, Property, PropertyId};
pub(crate) use registry::Properties;
pub use registry::PropertyOptions;
pub use storage::Storage;
pub(crate) use storage::with_view;
pub use value::{Kind, Value};
