//! Readers of numbers that have limits, for the components' fields.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::{Diagnostic, Fields, FromJson, Json};

/// A reader of a number in `range`.
pub(crate) fn within<T>(range: RangeInclusive<T>) -> impl Fn(Json<'_>) -> Result<T, Diagnostic>
where
    T: for<'a> FromJson<'a> + PartialOrd + Display,
{
    move |json| {
        let wanted = || format!("a number from {} to {}", range.start(), range.end());
        Some(json.read()?).filter(|n| range.contains(n)).ok_or_else(|| json.expected(&wanted()))
    }
}

/// A whole number in `range`.
pub(crate) fn whole(json: Json<'_>, range: RangeInclusive<u32>) -> Result<u32, Diagnostic> {
    let wanted = || format!("a whole number from {} to {}", range.start(), range.end());
    json.read().ok().filter(|n| range.contains(n)).ok_or_else(|| json.expected(&wanted()))
}

/// The `columns` and `rows` of a flipbook.
pub(crate) fn grid(fields: &mut Fields<'_>) -> Result<(u32, u32), Diagnostic> {
    let mut side = |key| fields.json(key).map_or(Ok(1), |json| whole(json, 1..=256));
    Ok((side("columns")?, side("rows")?))
}

/// Sets `field` to what was read, if anything was.
pub(crate) fn put<T>(field: &mut T, value: Option<T>) {
    if let Some(value) = value {
        *field = value;
    }
}
