//! The parts of a sound file's structure that symphonia does not read, or does not report.

use std::ops::Range;
use std::sync::Arc;

/// A sound file in a form that symphonia can read.
#[derive(Clone)]
pub(super) struct Container {
    pub bytes: Arc<[u8]>,
    /// The speakers that a WAV header assigns the channels to.
    pub channel_mask: Option<u32>,
}

impl Container {
    pub fn new(file: &[u8]) -> Self {
        let mut shared = Arc::from(without_tags(file));
        let bytes = Arc::make_mut(&mut shared);
        rf64_to_riff(bytes);
        let channel_mask = take_channel_mask(bytes);
        Self { bytes: shared, channel_mask }
    }

    /// How many channels each header claims, if this is a WAV file. There may be several.
    pub fn wav_channels(&self) -> impl Iterator<Item = u16> {
        let headers = wav_chunks(&self.bytes, b"fmt ");
        headers.filter_map(|header| field(&self.bytes, header + 2).map(u16::from_le_bytes))
    }

    /// Whether this is an Ogg file that stops short of its closing page. It has no header to say so.
    pub fn is_cut_ogg(&self) -> bool {
        const CLOSES: u8 = 4;
        let mut end = 0;
        for page in ogg_pages(&self.bytes) {
            if self.bytes[page.start + 5] & CLOSES != 0 {
                return false;
            }
            end = page.end;
        }
        let rest = &self.bytes[end..];
        rest.starts_with(b"OggS") || end > 0 && b"OggS".starts_with(rest)
    }
}

fn field<const N: usize>(bytes: &[u8], at: usize) -> Option<[u8; N]> {
    bytes.get(at..)?.first_chunk().copied()
}

/// Strips ID3 and APE tags. symphonia searches only a megabyte for the audio, and could take a part
/// of a cover picture for an MP3 frame.
fn without_tags(mut bytes: &[u8]) -> &[u8] {
    while let Some(rest) = id3v2_length(bytes, b"ID3").and_then(|length| bytes.get(length..)) {
        bytes = rest;
    }
    // A WAV file says where its samples end, and they may look like anything.
    if field(bytes, 8) == Some(*b"WAVE") {
        return bytes;
    }
    while let Some(end) = last_tag_length(bytes).and_then(|length| bytes.len().checked_sub(length))
    {
        bytes = &bytes[..end];
    }
    bytes
}

/// The length of a whole tag, from the header or footer that begins with `marker`.
fn id3v2_length(bytes: &[u8], marker: &[u8; 3]) -> Option<usize> {
    const HAS_FOOTER: u8 = 0x10;
    let [_, _, flags, size @ ..] = field::<7>(bytes.strip_prefix(marker)?, 0)?;
    let body = size.iter().fold(0, |sum, &byte| sum << 7 | usize::from(byte & 0x7f));
    Some(body + if flags & HAS_FOOTER == 0 { 10 } else { 20 })
}

/// The length of the ID3v2, APE or ID3v1 tag that `bytes` end with.
fn last_tag_length(bytes: &[u8]) -> Option<usize> {
    let last = |count: usize| bytes.get(bytes.len().checked_sub(count)?..);
    let ape = || {
        let footer = last(32).filter(|footer| footer.starts_with(b"APETAGEX"))?;
        let header = if footer[23] & 0x80 == 0 { 0 } else { 32 };
        (u32::from_le_bytes(field(footer, 12)?) as usize).max(32).checked_add(header)
    };
    let id3v1 = || last(128)?.starts_with(b"TAG").then_some(128);
    id3v2_length(last(10)?, b"3DI").or_else(ape).or_else(id3v1)
}

/// RF64 and BW64 are WAV with 64-bit sizes in a `ds64` chunk. Any file that loads is small enough
/// for the ordinary ones.
fn rf64_to_riff(bytes: &mut [u8]) -> Option<()> {
    const UNKNOWN: [u8; 4] = [0xff; 4];
    if !matches!(&field(bytes, 0)?, b"RF64" | b"BW64") || field(bytes, 8)? != *b"WAVE" {
        return None;
    }
    bytes[..4].copy_from_slice(b"RIFF");
    bytes[4..8].copy_from_slice(&UNKNOWN);
    let (sizes, data) = (wav_chunks(bytes, b"ds64").next()?, wav_chunks(bytes, b"data").next()?);
    let size = |at| field(bytes, sizes + at).map(u64::from_le_bytes);
    let (of_file, of_data) = (size(0)?, size(8)?);
    // A file that was written to a pipe has no sizes.
    if of_file > 0 && bytes[data - 4..data] == UNKNOWN {
        let of_data = of_data.min(u64::from(u32::MAX - 1)) as u32;
        bytes[data - 4..data].copy_from_slice(&of_data.to_le_bytes());
    }
    Some(())
}

/// Reads and clears a WAV header's channel mask. symphonia refuses one with speakers that it does not
/// know, and does not say whether its layout is the file's or a guess.
fn take_channel_mask(bytes: &mut [u8]) -> Option<u32> {
    const EXTENSIBLE: [u8; 2] = [0xfe, 0xff];
    let header = wav_chunks(bytes, b"fmt ").find(|&at| field(bytes, at) == Some(EXTENSIBLE))?;
    let mask = bytes.get_mut(header + 20..)?.first_chunk_mut()?;
    Some(u32::from_le_bytes(std::mem::take(mask)))
}

/// Where the body of each chunk called `name` starts. Like symphonia, it looks past whatever comes
/// before the file's own header.
fn wav_chunks<'a>(bytes: &'a [u8], name: &'a [u8; 4]) -> impl Iterator<Item = usize> + 'a {
    const SEARCHED: usize = 1 << 20;
    let is_start =
        |start: &[u8]| matches!(start, [b'R', b'I', b'F', b'F', ..]) && start.ends_with(b"WAVE");
    let first = bytes.windows(12).take(SEARCHED).position(is_start).map(|at| at + 12);
    let chunks = std::iter::successors(first, |&chunk| {
        let length = u32::from_le_bytes(field(bytes, chunk + 4)?) as usize;
        (chunk + 8).checked_add(length.checked_next_multiple_of(2)?).filter(|&at| at < bytes.len())
    });
    chunks
        .filter(|&chunk| field::<8>(bytes, chunk).is_some_and(|header| header.starts_with(name)))
        .map(|chunk| chunk + 8)
}

/// The whole pages that an Ogg file begins with.
fn ogg_pages(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    const HEADER: usize = 27;
    let page_at = |start: usize| {
        let [.., count] = field::<HEADER>(bytes, start).filter(|it| it.starts_with(b"OggS"))?;
        let body = start + HEADER + usize::from(count);
        let length: usize = bytes.get(start + HEADER..body)?.iter().map(|&it| it as usize).sum();
        Some(start..body + length).filter(|page| page.end <= bytes.len())
    };
    std::iter::successors(page_at(0), move |page| page_at(page.end))
}
