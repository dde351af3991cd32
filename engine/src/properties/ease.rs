//! The eases, by name and as control points.

use std::f64::consts::FRAC_PI_2;

use serde::{Deserialize, Serialize};

use super::bezier::{bezier, parameter_at};
use crate::Diagnostic;
use crate::assets::{FromJson, Json};
use crate::format::{choice, plain, vector};

/// The shape of a change from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the usual eases go by their usual names")]
pub enum Ease {
    #[default]
    Linear,
    /// Stays at 0 until the very end.
    Step,
    Smoothstep,
    QuadIn,
    QuadOut,
    QuadInOut,
    CubicIn,
    CubicOut,
    CubicInOut,
    SineIn,
    SineOut,
    SineInOut,
    BackIn,
    BackOut,
    BackInOut,
    /// The control points `[x1, y1, x2, y2]`, as in CSS. Each x lies in `[0, 1]`.
    Bezier([f32; 4]),
}

const NAMED: [(&str, Ease); 15] = [
    ("linear", Ease::Linear),
    ("step", Ease::Step),
    ("smoothstep", Ease::Smoothstep),
    ("quadIn", Ease::QuadIn),
    ("quadOut", Ease::QuadOut),
    ("quadInOut", Ease::QuadInOut),
    ("cubicIn", Ease::CubicIn),
    ("cubicOut", Ease::CubicOut),
    ("cubicInOut", Ease::CubicInOut),
    ("sineIn", Ease::SineIn),
    ("sineOut", Ease::SineOut),
    ("sineInOut", Ease::SineInOut),
    ("backIn", Ease::BackIn),
    ("backOut", Ease::BackOut),
    ("backInOut", Ease::BackInOut),
];

impl Ease {
    /// The ease that a file writes as `json`.
    pub fn parse(json: &serde_json::Value) -> Option<Self> {
        let named = NAMED.iter().find(|(name, _)| json == name).map(|&(_, ease)| ease);
        let points: Option<[f32; 4]> = serde::Deserialize::deserialize(json).ok();
        named.or_else(|| Self::bezier(&points?))
    }

    /// `None` unless there are four numbers, with each x in `[0, 1]`.
    fn bezier(points: &[f32]) -> Option<Self> {
        let points: [f32; 4] = points.try_into().ok()?;
        matches!(points, [0.0..=1.0, _, 0.0..=1.0, _]).then_some(Self::Bezier(points))
    }

    /// How a file writes it.
    pub fn to_json(self) -> serde_json::Value {
        match self {
            Self::Bezier(points) => points.as_slice().into(),
            _ => NAMED.iter().find(|(_, ease)| *ease == self).map(|(name, _)| *name).into(),
        }
    }

    /// The progress at `x`, which is first clamped to `[0, 1]`. Back and Bézier eases may overshoot.
    pub fn apply(self, x: f64) -> f64 {
        if x <= 0.0 || x >= 1.0 {
            return x.clamp(0.0, 1.0);
        }
        // The customary overshoot of a tenth, and its widening that keeps the tenth in both halves.
        const BACK: f64 = 1.70158;
        let quad = |x: f64| x * x;
        let cubic = |x: f64| x * x * x;
        let sine = |x: f64| 1.0 - libm::cos(x * FRAC_PI_2);
        let back = |pull: f64| move |x: f64| x * x * ((pull + 1.0) * x - pull);
        let out = |ease: &dyn Fn(f64) -> f64| 1.0 - ease(1.0 - x);
        let in_out = |ease: &dyn Fn(f64) -> f64| {
            if x < 0.5 { ease(2.0 * x) / 2.0 } else { 1.0 - ease(2.0 - 2.0 * x) / 2.0 }
        };
        match self {
            Self::Linear => x,
            Self::Step => 0.0,
            Self::Smoothstep => x * x * (3.0 - 2.0 * x),
            Self::QuadIn => quad(x),
            Self::QuadOut => out(&quad),
            Self::QuadInOut => in_out(&quad),
            Self::CubicIn => cubic(x),
            Self::CubicOut => out(&cubic),
            Self::CubicInOut => in_out(&cubic),
            Self::SineIn => sine(x),
            Self::SineOut => out(&sine),
            Self::SineInOut => in_out(&sine),
            Self::BackIn => back(BACK)(x),
            Self::BackOut => out(&back(BACK)),
            Self::BackInOut => in_out(&back(BACK * 1.525)),
            Self::Bezier(points) => {
                let [x1, y1, x2, y2] = points.map(f64::from);
                bezier([0.0, y1, y2, 1.0], parameter_at(x1, x2, x))
            }
        }
    }
}

/// [`Ease::Smoothstep`], for a weight.
#[doc(hidden)]
#[inline]
pub fn smooth(share: f32) -> f32 {
    let share = share.clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

impl FromJson<'_> for Ease {
    fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
        if json.list().is_err() {
            return json.word(&NAMED);
        }
        Self::bezier(&json.read::<Vec<f32>>()?)
            .ok_or_else(|| json.expected("a Bézier `[x1, y1, x2, y2]` with each x from 0 to 1"))
    }
}

plain! {
    Ease => (|all| {
        let description = "The name of a curve, or a CSS cubic Bézier `[x1, y1, x2, y2]`.";
        let forms = [NAMED.schema(all), vector(4)];
        choice(all, "Ease", description, forms)
    }), (|it| Some(it.to_json()));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_ease_has_its_known_value_at_a_quarter() {
        let wanted = [
            0.25, 0.0, 0.15625, 0.0625, 0.4375, 0.125, 0.015625, 0.578125, 0.0625, 0.076120,
            0.382683, 0.146447, -0.064137, 0.817410, -0.099682,
        ];
        for ((name, ease), wanted) in NAMED.into_iter().zip(wanted) {
            assert!((ease.apply(0.25) - wanted).abs() < 1e-6, "{name}: {}", ease.apply(0.25));
            assert_eq!((ease.apply(-1.0), ease.apply(1.0)), (0.0, 1.0), "{name}");
        }
    }

    #[test]
    fn a_bezier_is_solved_even_where_it_stands_upright() {
        assert!((Ease::Bezier([0.25, 0.1, 0.25, 1.0]).apply(0.25) - 0.40851).abs() < 1e-5);
        // Here x(s) = s³ and y(s) = s.
        assert!((Ease::Bezier([0.0, 1.0 / 3.0, 0.0, 2.0 / 3.0]).apply(0.001) - 0.1).abs() < 1e-6);
    }
}
