//! The values that properties hold, and how they blend.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use super::Color;
use super::constraint::Constraint;
use super::pose::Pose;
use crate::transform::rotation::{euler_to_rotation, slerp, unit};

/// The type of a property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[expect(missing_docs, reason = "each is the kind of the `Value` of that name")]
pub enum Kind {
    Number,
    Integer,
    Flag,
    Word,
    Vec2,
    Vec3,
    Vec4,
    Color,
    Rotation,
    Pose,
    Constraints,
}

impl Kind {
    /// How a value of this kind is written, for messages.
    pub fn describe(self) -> &'static str {
        match self {
            Self::Number => "a number",
            Self::Integer => "a whole number",
            Self::Flag => "`true` or `false`",
            Self::Word => "a word",
            Self::Vec2 => "a list of 2 numbers",
            Self::Vec3 => "a list of 3 numbers",
            Self::Vec4 => "a list of 4 numbers",
            Self::Color => "a colour such as \"#ff8800\"",
            Self::Rotation => "a rotation: a quaternion, or 3 angles in degrees",
            Self::Pose => "a skeleton's pose",
            Self::Constraints => "a list of constraints",
        }
    }
}

/// What a property holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Value {
    /// Nothing: a named value that has not been given yet.
    #[default]
    Unset,
    /// A number.
    Number(f64),
    /// A whole number. It blends as a number and is then rounded.
    Integer(i64),
    /// A flag. It switches at half weight.
    Flag(bool),
    /// A word. It switches at half weight.
    Word(Arc<str>),
    /// Two numbers.
    Vec2(Vec2),
    /// Three numbers.
    Vec3(Vec3),
    /// Four numbers.
    Vec4(Vec4),
    /// A colour. It blends in sRGB.
    Color(Color),
    /// A rotation. It blends along the shorter arc.
    Rotation(Quat),
    /// A rotation still held as XYZ angles in degrees, so that setting one leaves the other two.
    Euler(Vec3),
    /// A mix of skeletal clips.
    Pose(Pose),
    /// What is done to an entity over its animation.
    Constraints(Vec<Constraint>),
}

impl Value {
    /// What [`guess`](Self::guess) accepts, for messages.
    #[doc(hidden)]
    pub const ANY: &'static str = "a number, a flag, a word, a colour or a list of 2 to 4 numbers";

    /// Its kind, unless it is unset.
    pub fn kind(&self) -> Option<Kind> {
        Some(match self {
            Self::Unset => return None,
            Self::Number(_) => Kind::Number,
            Self::Integer(_) => Kind::Integer,
            Self::Flag(_) => Kind::Flag,
            Self::Word(_) => Kind::Word,
            Self::Vec2(_) => Kind::Vec2,
            Self::Vec3(_) => Kind::Vec3,
            Self::Vec4(_) => Kind::Vec4,
            Self::Color(_) => Kind::Color,
            Self::Rotation(_) | Self::Euler(_) => Kind::Rotation,
            Self::Pose(_) => Kind::Pose,
            Self::Constraints(_) => Kind::Constraints,
        })
    }

    /// Reads JSON as a value of `kind`. Numbers and flags may be in quotes.
    pub fn parse(kind: Kind, json: &Json) -> Option<Self> {
        match kind {
            Kind::Number => number(json).map(Self::Number),
            Kind::Integer => (json.as_i64())
                .or(number(json).filter(|n| n.fract() == 0.0).map(|n| n as i64))
                .map(Self::Integer),
            Kind::Flag => {
                (json.as_bool().or_else(|| json.as_str()?.trim().to_lowercase().parse().ok()))
                    .map(Self::Flag)
            }
            Kind::Word => json.as_str().map(|word| Self::Word(word.into())),
            Kind::Vec2 => numbers(json).map(|lanes| Self::Vec2(Vec2::from_array(lanes))),
            Kind::Vec3 => numbers(json).map(|lanes| Self::Vec3(Vec3::from_array(lanes))),
            Kind::Vec4 => numbers(json).map(|lanes| Self::Vec4(Vec4::from_array(lanes))),
            Kind::Color => {
                let channels = numbers(json)
                    .or(numbers(json).map(|[red, green, blue]| [red, green, blue, 1.0]));
                let listed = channels.map(|channels| Color::from_srgba(channels.into()));
                listed.or_else(|| Color::parse(json.as_str()?)).map(Self::Color)
            }
            Kind::Rotation => {
                let quaternion = numbers(json)
                    .and_then(|lanes| Vec4::from_array(lanes).try_normalize())
                    .map(Quat::from_vec4);
                quaternion
                    .or(numbers(json).map(|angles| euler_to_rotation(Vec3::from_array(angles))))
                    .map(Self::Rotation)
            }
            Kind::Pose | Kind::Constraints => None,
        }
    }

    /// Reads JSON as the kind of value that it looks like.
    pub fn guess(json: &Json) -> Option<Self> {
        let kinds: &[Kind] = match json {
            Json::String(_) => &[Kind::Color, Kind::Word],
            _ => &[Kind::Number, Kind::Flag, Kind::Vec2, Kind::Vec3, Kind::Vec4],
        };
        kinds.iter().find_map(|&kind| Self::parse(kind, json))
    }

    /// The value as a file would hold it. A pose has no such form, and is null.
    pub fn to_json(&self) -> Json {
        // Widening would print 0.1 as 0.10000000149.
        let list = |lanes: &[f32]| {
            lanes.iter().map(|lane| Json::from(lane.to_string().parse::<f64>().ok())).collect()
        };
        match self {
            Self::Unset | Self::Pose(_) | Self::Constraints(_) => Json::Null,
            Self::Number(number) => (*number).into(),
            Self::Integer(number) => (*number).into(),
            Self::Flag(flag) => (*flag).into(),
            Self::Word(word) => (**word).into(),
            Self::Color(color) => color.to_string().into(),
            Self::Vec2(vector) => list(vector.as_ref()),
            Self::Vec3(vector) => list(vector.as_ref()),
            Self::Vec4(vector) => list(vector.as_ref()),
            Self::Rotation(rotation) => list(&rotation.to_array()),
            Self::Euler(angles) => list(&euler_to_rotation(*angles).to_array()),
        }
    }

    /// Becomes a copy of `other`, reusing its own memory where it can.
    pub fn assign(&mut self, other: &Self) {
        match (self, other) {
            (Self::Pose(pose), Self::Pose(other)) => pose.clone_from(other),
            (Self::Constraints(list), Self::Constraints(other)) => list.clone_from(other),
            (this, other) => *this = other.clone(),
        }
    }

    /// Moves toward `other` by `weight`: not at all at 0, and all the way at 1.
    pub fn blend(&mut self, other: &Self, weight: f64) {
        if weight == 0.0 {
            return;
        }
        let narrow = weight as f32;
        match (&mut *self, other) {
            _ if weight == 1.0 => self.assign(other),
            (Self::Number(from), Self::Number(to)) => *from += (to - *from) * weight,
            (Self::Integer(from), Self::Integer(to)) => {
                *from = from.saturating_add(((*to as f64 - *from as f64) * weight).round() as i64)
            }
            (Self::Vec2(from), Self::Vec2(to)) => *from += (*to - *from) * narrow,
            (Self::Vec3(from), Self::Vec3(to)) => *from += (*to - *from) * narrow,
            (Self::Vec4(from), Self::Vec4(to)) => *from += (*to - *from) * narrow,
            (Self::Color(from), Self::Color(to)) => {
                *from = Color::from_srgba(from.srgba().lerp(to.srgba(), narrow))
            }
            _ => match (self.rotation(), other.rotation()) {
                (Some(from), Some(to)) => *self = Self::Rotation(slerp(from, to, narrow)),
                _ if weight >= 0.5 || *self == Self::Unset => self.assign(other),
                _ => {}
            },
        }
    }

    /// Adds `weight` times `other`. Rotations compose, with `other` in this one's space; what cannot
    /// be added is blended.
    pub fn add(&mut self, other: &Self, weight: f64) {
        let narrow = weight as f32;
        match (&mut *self, other) {
            (Self::Number(sum), Self::Number(more)) => *sum += more * weight,
            (Self::Integer(sum), Self::Integer(more)) => {
                *sum = sum.saturating_add((*more as f64 * weight).round() as i64)
            }
            (Self::Vec2(sum), Self::Vec2(more)) => *sum += *more * narrow,
            (Self::Vec3(sum), Self::Vec3(more)) => *sum += *more * narrow,
            (Self::Vec4(sum), Self::Vec4(more)) => *sum += *more * narrow,
            (Self::Color(sum), Self::Color(more)) => {
                *sum = Color::from_srgba(sum.srgba() + more.srgba().with_w(0.0) * narrow)
            }
            _ => match (self.rotation(), other.rotation()) {
                (Some(base), Some(turn)) => {
                    *self = Self::Rotation(unit(base * slerp(Quat::IDENTITY, turn, narrow)))
                }
                _ => self.blend(other, weight),
            },
        }
    }

    /// The rotation that it holds, in either form.
    pub fn rotation(&self) -> Option<Quat> {
        match self {
            Self::Rotation(rotation) => Some(*rotation),
            Self::Euler(angles) => Some(euler_to_rotation(*angles)),
            _ => None,
        }
    }

    /// Its numbers, if it is a vector or angles.
    pub(crate) fn lanes_mut(&mut self) -> Option<&mut [f32]> {
        match self {
            Self::Vec2(vector) => Some(vector.as_mut()),
            Self::Vec3(vector) | Self::Euler(vector) => Some(vector.as_mut()),
            Self::Vec4(vector) => Some(vector.as_mut()),
            _ => None,
        }
    }

    /// Its numbers, if it is a vector.
    pub(crate) fn vector(&self) -> Option<&[f32]> {
        match self {
            Self::Vec2(vector) => Some(vector.as_ref()),
            Self::Vec3(vector) => Some(vector.as_ref()),
            Self::Vec4(vector) => Some(vector.as_ref()),
            _ => None,
        }
    }
}

/// A number that stays finite in the narrowest field that might hold it.
fn number(json: &Json) -> Option<f64> {
    json.as_f64()
        .or_else(|| json.as_str()?.trim().parse().ok())
        .filter(|number| (*number as f32).is_finite())
}

fn numbers<const N: usize>(json: &Json) -> Option<[f32; N]> {
    let list = json.as_array().filter(|list| list.len() == N)?;
    let mut lanes = [0.0; N];
    for (lane, json) in lanes.iter_mut().zip(list) {
        *lane = number(json)? as f32;
    }
    Some(lanes)
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn blended(from: Json, to: Json, weight: f64) -> Json {
        let mut value = Value::guess(&from).unwrap();
        value.blend(&Value::guess(&to).unwrap(), weight);
        value.to_json()
    }

    #[test]
    fn each_kind_blends_in_its_own_way() {
        assert_eq!(blended(json!(0), json!(8), 0.25), json!(2.0));
        assert_eq!(blended(json!([0, 4]), json!([4, 0]), 0.25), json!([1.0, 3.0]));
        assert_eq!(blended(json!("#000000"), json!("#c80000"), 0.25), json!("#320000"));
        assert_eq!(blended(json!("day"), json!("night"), 0.49), json!("day"));
        assert_eq!(blended(json!(false), json!(true), 0.5), json!(true));
    }

    #[test]
    fn what_does_not_fit_a_kind_is_refused() {
        assert_eq!(Value::parse(Kind::Integer, &json!(1.5)), None);
        assert_eq!(Value::parse(Kind::Number, &json!("NaN")), None);
        assert_eq!(Value::parse(Kind::Rotation, &json!([0, 0, 0, 0])), None);
        assert_eq!(Value::parse(Kind::Vec3, &json!([1, 2])), None);
    }
}
