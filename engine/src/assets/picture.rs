//! Decoding a picture whose header may promise any size.

use std::io::Cursor;

use image::{DynamicImage, ImageDecoder, ImageReader};

use super::check_room;

/// The picture in `bytes`, if no side is over `longest` and there is memory for it, with
/// `bytes_a_pixel` more for what the caller makes of it.
pub(crate) fn decode_picture(
    bytes: &[u8],
    longest: u32,
    bytes_a_pixel: usize,
) -> Result<DynamicImage, String> {
    let damaged =
        |why: &dyn std::error::Error| format!("it is not a whole PNG, JPEG or WebP ({why})");
    let reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format();
    let decoder =
        reader.map_err(|why| damaged(&why))?.into_decoder().map_err(|why| damaged(&why))?;
    let (width, height) = decoder.dimensions();
    if width.max(height) > longest {
        return Err(format!("at {width}x{height} it is over {longest} pixels a side"));
    }
    check_room(decoder.total_bytes() as usize + width as usize * height as usize * bytes_a_pixel)?;
    DynamicImage::from_decoder(decoder).map_err(|why| damaged(&why))
}
