//! What a built-in kind of track says of itself, and the list of them.
//!
//! A kind's module has a `KIND`, and a `format` module with its records and their builders.

use cueline_engine::App;

use crate::compile::{Track, TrackKinds};

/// A kind of track that every world has.
pub(crate) struct BuiltIn {
    pub name: &'static str,
    pub register: fn(&mut TrackKinds, &str),
    /// Adds its systems, and opts its state in to snapshots.
    pub install: fn(&mut App),
}

impl BuiltIn {
    pub const fn new<T: Track>(name: &'static str) -> Self {
        Self { name, register: TrackKinds::add::<T>, install: |_| {} }
    }
}

macro_rules! built_in {
    ($($kind:ident),*) => {
        pub(crate) const BUILT_IN: &[BuiltIn] = &[$($kind::KIND),*];

        pub(crate) mod builders {
            $(pub use super::$kind::format::*;)*
        }
    };
}
pub(super) use built_in;

/// Gives the builder of a kind of track the methods that every track has.
macro_rules! track_builder {
    ($name:ident, $kind:expr) => {
        impl Default for $name {
            fn default() -> Self {
                Self(crate::compile::CustomTrack::new($kind.name).0)
            }
        }

        impl From<$name> for crate::compile::CustomTrack {
            fn from(track: $name) -> Self {
                Self(track.0)
            }
        }

        crate::tracks::track_builder!(
            $name: target(target: &str), name(name: &str), muted(), restoring(),
            only_if(condition: crate::object::If)
        );
    };
    ($name:ident: $($method:ident($($argument:ident: $type:ty)?)),*) => {
        impl $name {$(
            #[doc = concat!("As [`CustomTrack::", stringify!($method), "`](crate::builder::CustomTrack::", stringify!($method), ").")]
            pub fn $method(self $(, $argument: $type)?) -> Self {
                Self(crate::compile::CustomTrack(self.0).$method($($argument)?).0)
            }
        )*}
    };
}
pub(super) use track_builder;
