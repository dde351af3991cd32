//! How files write vectors, rotations, colours and the values of properties.

use glam::{Quat, Vec3};
use serde_json::{Value, json};

use super::Color;
use super::values::Values;
use crate::format::{Definitions, Schema, choice, map_of, number, plain, vector};

/// The value of any property.
#[doc(hidden)]
pub const VALUE: Schema = Schema(|all| {
    let [number, flag, word] = ["number", "boolean", "string"].map(|it| json!({ "type": it }));
    let forms = [number, flag, word, vector(2), vector(3), vector(4)];
    choice(all, "PropertyValue", "A number, a flag, a word, a colour or a vector.", forms)
});

plain! {
    Vec3 => (|_| vector(3)), (|it| it.to_array().into_iter().map(number).collect());
    Quat => (|all| {
        let description = "XYZ angles in degrees, or a quaternion `[x, y, z, w]`.";
        choice(all, "Rotation", description, [vector(3), vector(4)])
    }), (|it| (*it == Quat::IDENTITY).then(|| json!([0, 0, 0])));
    Color => color, (|it| (it.srgba().w == 1.0).then(|| it.to_string().into()));
    Values => (|all| map_of(VALUE.0(all)));
}

fn color(all: &mut Definitions) -> Value {
    let pattern = "^#([0-9a-fA-F]{3}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$";
    let hex = json!({ "type": "string", "pattern": pattern, "examples": ["#ffffff"] });
    let description =
        r##"`"#rgb"`, `"#rrggbb"` or `"#rrggbbaa"`, or three or four sRGB channels from 0 to 1."##;
    choice(all, "Color", description, [hex, vector(3), vector(4)])
}
