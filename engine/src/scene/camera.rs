use serde::{Deserialize, Serialize};

use crate::Diagnostic;
use crate::assets::{FromJson, Json};

/// A point of view, looking down its entity's −Z.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Camera {
    /// The vertical field of view, in degrees. 50 by default.
    pub fov: f32,
    /// Whether this is the game's own view.
    pub main: bool,
}

impl Default for Camera {
    fn default() -> Self {
        Self { fov: 50.0, main: false }
    }
}

impl FromJson<'_> for Camera {
    fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
        let usual = Self::default();
        let fov = |json: Json<'_>| {
            let fov: f32 = json.read()?;
            if (1.0..=179.0).contains(&fov) {
                Ok(fov)
            } else {
                Err(json.expected("an angle from 1 to 179 degrees"))
            }
        };
        json.object(|fields| {
            Ok(Self {
                fov: fields.lenient_with("fov", fov).unwrap_or(usual.fov),
                main: fields.lenient("main").unwrap_or(usual.main),
            })
        })
    }
}
