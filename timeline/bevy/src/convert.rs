//! Values as each world holds them. The two have different versions of glam.

use bevy_color::{Color, ColorToComponents, Srgba};
use bevy_math::{Quat, Vec2, Vec3, Vec4};
use bevy_transform::components::Transform;

use crate::engine::{self, glam};

/// A type of Bevy's that the mirror has a counterpart of.
pub(crate) trait Convert {
    type Engine;

    fn to_engine(&self) -> Self::Engine;
    fn from_engine(value: Self::Engine) -> Self;
}

macro_rules! convert {
    ($($bevy:ty: $engine:ty, |$this:ident| $to:expr, |$value:ident| $from:expr;)*) => {$(
        impl Convert for $bevy {
            type Engine = $engine;

            #[inline]
            fn to_engine(&self) -> $engine {
                let $this = self;
                $to
            }

            #[inline]
            fn from_engine($value: $engine) -> Self {
                $from
            }
        }
    )*};
}

macro_rules! same {
    ($($type:ty)*) => { convert! {$($type: $type, |this| Clone::clone(this), |value| value;)*} };
}

macro_rules! lanes {
    ($($type:ident)*) => {
        convert! {$(
            $type: glam::$type,
            |this| glam::$type::from_array(this.to_array()),
            |value| Self::from_array(value.to_array());
        )*}
    };
}

same!(f32 f64 bool String i8 i16 i32 i64 u8 u16 u32 u64 usize);
lanes!(Vec2 Vec3 Vec4 Quat);

convert! {
    Color: engine::properties::Color,
    |this| engine::properties::Color::from_srgba(this.to_srgba().to_f32_array().into()),
    |value| Srgba::from_f32_array(value.srgba().to_array()).into();

    Srgba: engine::properties::Color,
    |this| Color::from(*this).to_engine(),
    |value| Color::from_engine(value).into();

    bevy_color::LinearRgba: engine::properties::Color,
    |this| Color::from(*this).to_engine(),
    |value| Color::from_engine(value).into();

    Transform: engine::Transform,
    |this| engine::Transform {
        position: this.translation.to_engine(),
        rotation: this.rotation.to_engine(),
        scale: this.scale.to_engine(),
    },
    |value| Self {
        translation: Vec3::from_engine(value.position),
        rotation: Quat::from_engine(value.rotation),
        scale: Vec3::from_engine(value.scale),
    };
}
