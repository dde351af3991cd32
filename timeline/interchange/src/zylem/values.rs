//! Eases, blends and vectors, as Zylem writes them.

use cueline_engine::animation::Ease;
use cueline_engine::assets::{Fields, FromJson, Json, Length};
use cueline_engine::glam::DVec3;
use cueline_engine::{Diagnostic, Time};
use serde_json::{Value, json};

/// One of Zylem's four, which are quadratic.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Easing {
    #[default]
    Linear,
    In,
    Out,
    InOut,
}

impl Easing {
    /// Its name in a timeline, and the ease of that name.
    pub fn counterpart(self) -> (&'static str, Ease) {
        match self {
            Self::Linear => ("linear", Ease::Linear),
            Self::In => ("quadIn", Ease::QuadIn),
            Self::Out => ("quadOut", Ease::QuadOut),
            Self::InOut => ("quadInOut", Ease::QuadInOut),
        }
    }

    pub fn write_on(self, object: &mut Value) {
        if self != Self::Linear {
            object["ease"] = self.counterpart().0.into();
        }
    }
}

impl FromJson<'_> for Easing {
    fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
        json.word(&[
            ("linear", Self::Linear),
            ("easeIn", Self::In),
            ("easeOut", Self::Out),
            ("easeInOut", Self::InOut),
        ])
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Blend {
    pub duration: Time,
    pub easing: Easing,
}

impl Blend {
    pub fn read(fields: &mut Fields<'_>) -> Result<Self, Diagnostic> {
        let duration = fields.get::<Length>("duration")?.unwrap_or_default().0;
        Ok(Self { duration, easing: fields.lenient("easing").unwrap_or_default() })
    }

    pub fn to_json(self) -> Value {
        let mut blend = json!({ "duration": self.duration.as_seconds() });
        self.easing.write_on(&mut blend);
        blend
    }
}

/// A vector, which Zylem writes as an object.
#[derive(Clone, Copy)]
pub(super) struct Point(pub DVec3);

impl FromJson<'_> for Point {
    fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
        json.object(|it| Ok(Self(DVec3::new(it.need("x")?, it.need("y")?, it.need("z")?))))
    }
}

impl From<Point> for Value {
    fn from(point: Point) -> Self {
        point.0.to_array().into()
    }
}
