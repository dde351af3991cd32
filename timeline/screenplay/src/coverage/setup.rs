//! A place for the camera, in the words of a framed shot.

use serde_json::{Value, json};

use crate::direction::{SIZES, Size};
use crate::set::Set;
use crate::sheet::without_nulls;

/// Those named are parts.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Setup {
    pub frame: Vec<usize>,
    pub over: Option<usize>,
    pub toward: Option<usize>,
    pub size: Size,
    /// Whether the first subject has the left of the picture.
    pub is_left: bool,
    /// Only where the usual view is blocked, but for a shot of everyone.
    pub dodge: Dodge,
}

/// What takes the place of a rig's own choices.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Dodge {
    pub angle: Option<i16>,
    pub height: Option<i16>,
    pub lens: Option<u16>,
}

impl Setup {
    pub fn single(who: usize, toward: Option<usize>, size: Size) -> Self {
        Self { frame: vec![who], toward, size, ..Self::default() }
    }

    pub fn over(who: usize, other: usize) -> Self {
        Self { frame: vec![who], over: Some(other), ..Self::default() }
    }

    pub fn two(mut pair: [usize; 2]) -> Self {
        pair.sort_unstable();
        Self { frame: pair.into(), ..Self::default() }
    }

    /// The other end of its line.
    pub fn other(&self) -> Option<usize> {
        self.over.or(self.toward).or(self.frame.get(1).copied())
    }

    /// From 0 for an extreme close-up to 4 for a wide shot.
    pub fn scale(&self) -> f64 {
        if self.over.is_some() && self.size == Size::Medium {
            1.5
        } else {
            f64::from(self.size as u8)
        }
    }

    /// What each second of its dodge costs. A face in profile tells less, and a short lens bends it.
    pub fn oddness(&self) -> f64 {
        let Dodge { angle, height, lens } = self.dodge;
        let profile = angle.map_or(0.0, |it| 0.1 + (f64::from(it.abs()) - 35.0).max(0.0) / 28.0);
        let is_near = self.size < Size::Full;
        f64::from(is_near) * (profile + 0.35 * f64::from(lens.is_some()))
            + 0.5 * f64::from(height.is_some())
    }

    /// The ways to take it, the most usual first.
    pub fn dodges(&self) -> Vec<Dodge> {
        let round = if self.is_left { -1 } else { 1 };
        let angles: &[i16] = match self.frame.len() {
            _ if self.over.is_some() => return vec![Dodge::default()],
            1 => &[40, 55, 70, 12],
            _ => &[25, -25],
        };
        let usual = Dodge::default();
        let turned = angles.iter().map(|it| Dodge { angle: Some(it * round), ..usual });
        let others = [
            Dodge { lens: Some(28), ..usual },
            Dodge { height: Some(24), lens: Some(35), ..usual },
        ];
        [usual].into_iter().chain(turned).chain(others).collect()
    }

    /// `is_lit` gives faces a light of their own.
    pub fn rig(&self, set: &Set, is_lit: bool) -> Value {
        let target = |part: &usize| &set.parts[*part].target;
        let frame = Vec::from_iter(self.frame.iter().map(target));
        let is_near = self.frame.len() == 1 && self.size <= Size::Medium;
        // With no angle, a single would take one from a partner in some other scene.
        let alone = self.other().is_none().then_some(if self.is_left { -22 } else { 22 });
        without_nulls(json!({
            "frame": if let [only] = frame[..] { json!(only) } else { json!(frame) },
            "over": self.over.as_ref().map(target),
            "toward": self.toward.as_ref().map(target),
            "size": (self.over.is_none() || self.size != Size::Medium).then_some(SIZES[self.size as usize]),
            "side": if self.is_left { "left" } else { "right" },
            "angle": self.dodge.angle.or(alone), "height": self.dodge.height, "lens": self.dodge.lens,
            "fStop": is_near.then_some(2.8),
            "keyLight": (is_near && is_lit).then_some(0.4),
        }))
    }
}
