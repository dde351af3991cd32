//! How numbers, times, vectors and other plain values are read from JSON.

use std::sync::Arc;

use jsonc_parser::ast::Value as Ast;

use super::{Diagnostic, Json, Severity};
use crate::time::{FrameRate, MAX_SPEED};
use crate::{Time, seconds};

/// A type that can be read from JSON as people type it: a number may be in quotes, say.
pub trait FromJson<'a>: Sized {
    /// Reads one, or says what is wrong and where.
    fn from_json(json: Json<'a>) -> Result<Self, Diagnostic>;
}

/// A length of time in seconds, which cannot be negative.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Length(pub Time);

/// A speed, within the limit of [`MAX_SPEED`] either way.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Speed(pub f64);

impl<'a> FromJson<'a> for Json<'a> {
    fn from_json(json: Json<'a>) -> Result<Self, Diagnostic> {
        Ok(json)
    }
}

impl FromJson<'_> for serde_json::Value {
    fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
        Ok(json.to_value())
    }
}

/// A number that may be infinite, so that each caller can report its own limit.
fn unbounded(json: Json<'_>) -> Result<f64, Diagnostic> {
    let text = match json.ast {
        Ast::NumberLit(number) => number.value,
        _ => json.as_str().unwrap_or_default().trim(),
    };
    let has_digit = text.bytes().any(|byte| byte.is_ascii_digit());
    text.parse().ok().filter(|_| has_digit).ok_or_else(|| {
        let fault = json.expected("a number");
        match text.replace(',', ".").parse::<f64>() {
            Ok(_) if has_digit => {
                fault.with_help("write decimals with a point, and no thousands separator")
            }
            _ => fault,
        }
    })
}

impl FromJson<'_> for f64 {
    fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
        let number = unbounded(json)?;
        if number.is_finite() { Ok(number) } else { Err(json.expected("a smaller number")) }
    }
}

impl FromJson<'_> for f32 {
    fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
        let number = unbounded(json)? as f32;
        if number.is_finite() { Ok(number) } else { Err(json.expected("a smaller number")) }
    }
}

macro_rules! whole_number {
    ($($type:ty),*) => {$(
        impl FromJson<'_> for $type {
            fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
                let number = unbounded(json)?;
                let whole = (number.fract() == 0.0).then(|| Self::try_from(number as i64).ok());
                whole.flatten().ok_or_else(|| {
                    json.expected(&format!("a whole number from {} to {}", Self::MIN, Self::MAX))
                })
            }
        }
    )*};
}
whole_number!(i32, u32);

impl FromJson<'_> for bool {
    fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
        match json.ast {
            Ast::BooleanLit(flag) => Ok(flag.value),
            _ => json.word(&[("true", true), ("false", false)]),
        }
    }
}

impl<'a> FromJson<'a> for &'a str {
    fn from_json(json: Json<'a>) -> Result<Self, Diagnostic> {
        match json.ast {
            Ast::NumberLit(number) => Ok(number.value),
            _ => json.as_str().ok_or_else(|| json.expected("text")),
        }
    }
}

impl FromJson<'_> for String {
    fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
        json.read::<&str>().map(Self::from)
    }
}

impl FromJson<'_> for Arc<str> {
    fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
        json.read::<&str>().map(Self::from)
    }
}

impl<'a, T: FromJson<'a>> FromJson<'a> for Vec<T> {
    fn from_json(json: Json<'a>) -> Result<Self, Diagnostic> {
        json.list()?.map(T::from_json).collect()
    }
}

impl FromJson<'_> for Time {
    fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
        let time = seconds(unbounded(json)?);
        if (-Time::LIMIT..=Time::LIMIT).contains(&time) {
            return Ok(time);
        }
        Err(json.expected("a time within the limit of ±10 years").with_severity(Severity::Error))
    }
}

impl FromJson<'_> for Length {
    fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
        json.read_if("a length of time that is not negative", |&time| time >= Time::ZERO).map(Self)
    }
}

impl FromJson<'_> for Speed {
    fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
        let speed = unbounded(json)?;
        if speed.abs() <= MAX_SPEED {
            return Ok(Self(speed));
        }
        Err(json.expected("a speed within the limit of ±1,000,000").with_severity(Severity::Error))
    }
}

impl FromJson<'_> for FrameRate {
    fn from_json(json: Json<'_>) -> Result<Self, Diagnostic> {
        Self::from_fps(json.read()?)
            .ok_or_else(|| json.expected("a frame rate from 0.001 to 1,000,000"))
    }
}
