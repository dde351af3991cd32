//! Colours, as files write them and as light.

use std::fmt;

use glam::Vec4;
use serde::{Deserialize, Serialize};

/// A colour in sRGB with straight alpha, each channel from 0 to 1. It prints as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Color(Vec4);

impl Color {
    /// Opaque white.
    pub const WHITE: Self = Self(Vec4::ONE);
    /// Opaque black.
    pub const BLACK: Self = Self(Vec4::W);

    /// The colour with these red, green, blue and alpha channels, in sRGB.
    pub const fn from_srgba(channels: Vec4) -> Self {
        Self(channels)
    }

    /// The inverse of [`linear`](Self::linear).
    pub fn from_linear(channels: Vec4) -> Self {
        let encode = |it: f32| {
            if it <= 0.003_130_8 { 12.92 * it } else { 1.055 * libm::powf(it, 1.0 / 2.4) - 0.055 }
        };
        Self::from_srgba(channels.truncate().map(encode).extend(channels.w))
    }

    /// The opaque colour `0xRRGGBB`.
    pub fn from_hex(rgb: u32) -> Self {
        Self::from_bytes((rgb << 8 | 0xff).to_be_bytes())
    }

    /// Reads `#rgb`, `#rrggbb` or `#rrggbbaa`.
    pub fn parse(text: &str) -> Option<Self> {
        let is_hex = |digits: &&str| digits.bytes().all(|byte| byte.is_ascii_hexdigit());
        let digits = text.trim().strip_prefix('#').filter(is_hex)?;
        let number = u32::from_str_radix(digits, 16).ok()?;
        match digits.len() {
            3 => Some(Self::from_hex(
                (number & 0xf00) * 0x1100 + (number & 0xf0) * 0x110 + (number & 0xf) * 0x11,
            )),
            6 => Some(Self::from_hex(number)),
            8 => Some(Self::from_bytes(number.to_be_bytes())),
            _ => None,
        }
    }

    /// Its red, green, blue and alpha channels, in sRGB.
    pub const fn srgba(self) -> Vec4 {
        self.0
    }

    /// Its red, green and blue as linear light, and its alpha.
    pub fn linear(self) -> Vec4 {
        let light = |channel: f32| match channel.max(0.0) {
            dark @ ..=0.04045 => dark / 12.92,
            bright => libm::powf((bright + 0.055) / 1.055, 2.4),
        };
        self.0.truncate().map(light).extend(self.0.w)
    }

    fn from_bytes(bytes: [u8; 4]) -> Self {
        Self(Vec4::from_array(bytes.map(f32::from)) / 255.0)
    }
}

impl fmt::Display for Color {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [red, green, blue, alpha] =
            self.0.to_array().map(|channel| (channel * 255.0).round() as u8);
        write!(f, "#{red:02x}{green:02x}{blue:02x}")?;
        if alpha < 255 { write!(f, "{alpha:02x}") } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::Color;

    #[test]
    fn reads_each_spelling_and_refuses_others() {
        let shown = |text| Color::parse(text).map(|color| color.to_string());
        assert_eq!(shown("#F80").as_deref(), Some("#ff8800"));
        assert_eq!(shown("#12345678").as_deref(), Some("#12345678"));
        assert_eq!((shown("#+12345"), shown("123456"), shown("#12345")), (None, None, None));
    }
}
