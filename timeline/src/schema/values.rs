//! The values that fields have: numbers, names, vectors and the like.

use std::borrow::Cow;
use std::collections::BTreeMap;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};

/// Makes types that each stand for a schema, which is written out wherever the type is used.
macro_rules! leaves {
    ($($name:ident $(<$(const $bound:ident),*>)? = $schema:tt;)*) => {$(
        pub(super) struct $name $(<$(const $bound: i64),*>)?;

        impl $(<$(const $bound: i64),*>)? JsonSchema for $name $(<$($bound),*>)? {
            fn inline_schema() -> bool {
                true
            }

            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn schema_id() -> Cow<'static, str> {
                std::any::type_name::<Self>().into()
            }

            fn json_schema(_: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    )*};
}

/// Makes enums that are written as one of their variants' names, in camel case.
macro_rules! words {
    ($($name:ident = $($word:ident)|+;)*) => {$(
        #[derive(schemars::JsonSchema)]
        #[schemars(inline, rename_all = "camelCase")]
        enum $name { $($word),+ }
    )*};
}
pub(super) use words;

leaves! {
    Within<const MIN, const MAX> = { "type": "number", "minimum": MIN, "maximum": MAX };
    Whole<const MIN, const MAX> = { "type": "integer", "minimum": MIN, "maximum": MAX };
    Positive = { "type": "number", "exclusiveMinimum": 0 };
    Time = { "type": "number", "x-unit": "seconds" };
    Length = { "type": "number", "minimum": 0, "x-unit": "seconds" };
    Version = { "type": "integer", "const": 1 };
    HexColor = {
        "type": "string", "pattern": "^#([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$",
        "examples": ["#ffffff"]
    };

    Target = { "type": "string", "x-names": "target" };
    EntityPath = { "type": "string", "x-names": "entity" };
    ClipName = { "type": "string", "x-names": "clip" };
    ActionName = { "type": "string", "minLength": 1, "x-names": "action" };
    PropertyName = { "type": "string", "x-names": "property" };
    LabelName = { "type": "string", "x-names": "label" };
    VariableName = { "type": "string", "x-names": "variable" };
    BusName = {
        "type": "string", "x-names": "bus", "examples": ["sfx", "music", "voice", "ui", "master"]
    };

    SoundRef = { "type": "string", "x-names": "sound", "x-asset": "sound" };
    PrefabRef = { "type": "string", "x-names": "prefab", "x-asset": "prefab" };
    TimelineRef = { "type": "string", "x-names": "timeline", "x-asset": "timeline" };
    ModelRef = { "type": "string", "x-names": "model", "x-asset": "model" };
    TextureRef = { "type": "string", "x-names": "texture", "x-asset": "texture" };
    EffectRef = {
        "type": "string", "x-names": "effect", "x-asset": "effect",
        "examples": (crate::effects::preset_names().collect::<Vec<_>>())
    };
    ClipRef = { "type": "string", "x-asset": "clip" };
    FontRef = { "type": "string", "x-asset": "font" };
    StringsRef = { "type": "string", "x-asset": "string table" };
}

pub(super) type Share = Within<0, 1>;
pub(super) type Amount = Within<0, 1_000_000>;
pub(super) type Speed = Within<-1_000_000, 1_000_000>;
pub(super) type Volume = Within<0, 1000>;
pub(super) type Fov = Within<1, 179>;
pub(super) type Seed = Whole<0, 4_294_967_295>;
pub(super) type Vec2 = [f32; 2];
pub(super) type Vec3 = [f32; 3];
pub(super) type Any = serde_json::Value;
pub(super) type ByName<T> = BTreeMap<String, T>;

/// `"#rgb"`, `"#rrggbb"` or `"#rrggbbaa"`, or three or four sRGB channels from 0 to 1.
#[derive(JsonSchema)]
#[schemars(untagged)]
pub(super) enum Color {
    Hex(HexColor),
    Rgb([f32; 3]),
    Rgba([f32; 4]),
}

/// XYZ angles in degrees, or a quaternion `[x, y, z, w]`.
#[derive(JsonSchema)]
#[schemars(untagged)]
pub(super) enum Rotation {
    Degrees(Vec3),
    Quaternion([f32; 4]),
}

/// One number for all axes, or one for each.
#[derive(JsonSchema)]
#[schemars(untagged)]
pub(super) enum Scale {
    Even(f32),
    Each(Vec3),
}

/// A number, a flag, a word, a colour or a vector.
#[derive(JsonSchema)]
#[schemars(untagged)]
pub(super) enum PropertyValue {
    Number(f64),
    Flag(bool),
    Word(String),
    Vec2(Vec2),
    Vec3(Vec3),
    Vec4([f32; 4]),
}

words! {
    EaseName = Linear | Step | Smoothstep | QuadIn | QuadOut | QuadInOut | CubicIn | CubicOut
        | CubicInOut | SineIn | SineOut | SineInOut | BackIn | BackOut | BackInOut;
}

/// The name of a curve, or a CSS cubic Bézier `[x1, y1, x2, y2]`.
#[derive(JsonSchema)]
#[schemars(untagged)]
pub(super) enum Ease {
    Named(EaseName),
    Bezier([f32; 4]),
}

/// Seconds, or the name of a label.
#[derive(JsonSchema)]
#[schemars(untagged)]
pub(super) enum Destination {
    Time(Time),
    Label(LabelName),
}

/// A test of the world's variables.
#[derive(JsonSchema)]
#[schemars(untagged)]
pub(super) enum Condition {
    Variable(VariableCondition),
    Not(Box<NotCondition>),
    All(AllCondition),
    Any(AnyCondition),
}

/// Tests one variable. With nothing to compare it to, it must exist and be neither false nor 0.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase", extend("not" = { "required": ["equals", "atLeast"] }))]
struct VariableCondition {
    /// The variable to test.
    variable: VariableName,
    /// The value that it must have.
    equals: Option<Any>,
    /// The least number that it may be.
    at_least: Option<f64>,
}

/// The opposite of a condition.
#[derive(JsonSchema)]
struct NotCondition {
    /// The condition that must be false.
    not: Condition,
}

/// Several conditions, all true.
#[derive(JsonSchema)]
struct AllCondition {
    /// Conditions that must all be true.
    all: Vec<Condition>,
}

/// Several conditions, one of them true.
#[derive(JsonSchema)]
struct AnyCondition {
    /// Conditions of which at least one must be true.
    any: Vec<Condition>,
}
