//! Tags, headers and channel layouts.

use std::fs;

use super::files::play_file;
use super::*;

fn length_of(bytes: Vec<u8>) -> f64 {
    sound_of(&mut play_bytes(bytes, "")).length().as_seconds()
}

fn crc(width: u32, polynomial: u64, bytes: &[u8]) -> u64 {
    let shift = |sum: u64, _| (sum << 1 ^ ((sum >> (width - 1)) * polynomial)) & ((1 << width) - 1);
    bytes.iter().fold(0, |sum, &byte| (0..8).fold(sum ^ u64::from(byte) << (width - 8), shift))
}

/// Frames of MP3 silence, each 24 ms long.
fn mp3(frames: usize) -> Vec<u8> {
    [&[0xff, 0xfb, 0x94, 0xc4][..], &[0; 380]].concat().repeat(frames)
}

fn id3v2(body: &[u8], has_footer: bool) -> Vec<u8> {
    let size = [21, 14, 7, 0].map(|shift| (body.len() >> shift & 0x7f) as u8);
    let fields = [&[4, 0, u8::from(has_footer) << 4][..], &size].concat();
    let footer = if has_footer { [&b"3DI"[..], &fields].concat() } else { Vec::new() };
    [&b"ID3"[..], &fields, body, &footer].concat()
}

#[test]
fn tags_are_passed_over_whatever_their_size_and_content() {
    // It is made of what looks like audio.
    let cover = mp3(8000);
    let size = (cover.len() as u32 + 32).to_le_bytes();
    let ape = [&cover[..], b"APETAGEX\xd0\x07\0\0", &size, &[0; 16], b"TAG", &[0; 125]].concat();
    for (before, after) in [
        (id3v2(&vec![0; 3 << 20], false), vec![]),
        ([id3v2(&cover, true), id3v2(&cover, false)].concat(), vec![]),
        (vec![], id3v2(&cover, true)),
        (vec![], ape),
    ] {
        assert_eq!(length_of([before, mp3(50), after].concat()), 1.2);
    }
    assert_eq!(length_of([id3v2(&cover, false), flac(2, "")].concat()), 0.1);
}

/// Half a second at 0.5, followed by a chunk that is not sound.
fn rf64(marker: &[u8], data_size: u64) -> Vec<u8> {
    let plain = wav(48_000, 1, vec![0.5; 24_000]);
    let sizes = [data_size + 84, data_size, data_size / 4].map(u64::to_le_bytes).concat();
    let header = [marker, b"\xff\xff\xff\xffWAVEds64\x1c\0\0\0", &sizes, &[0; 4]].concat();
    [&header, &plain[12..40], &[0xff; 4], &plain[44..], b"axml\x04\0\0\0<a/>"].concat()
}

#[test]
fn rf64_plays_as_far_as_its_64_bit_size_says() {
    for marker in [b"RF64", b"BW64"] {
        assert_eq!(length_of(rf64(marker, 96_000)), 0.5);
        play_bytes(rf64(marker, 96_000), "").at(1.0).assert_heard(&[(0.0, 0.5)]);
    }
    let (_, warnings) = play_file(rf64(b"RF64", 192_000));
    assert!(matches!(&warnings[..], [only] if only.contains("promises 1.000 s")), "{warnings:?}");
    for length in 0..90 {
        assert_eq!(play_file(rf64(b"RF64", 96_000)[..length].into()).1.len(), 1, "{length}");
    }
}

/// The pages of `theme.ogg`, with every timestamp `delay` samples later.
fn delayed_ogg(delay: i64) -> Vec<Vec<u8>> {
    let (mut rest, mut pages) = (fs::read("../assets/sounds/theme.ogg").unwrap(), Vec::new());
    while !rest.is_empty() {
        let lengths = &rest[27..27 + usize::from(rest[26])];
        let length = 27 + lengths.iter().map(|&length| usize::from(length) + 1).sum::<usize>();
        let mut page: Vec<_> = rest.drain(..length).collect();
        let granule = i64::from_le_bytes(page[6..14].try_into().unwrap());
        if granule > 0 {
            page[6..14].copy_from_slice(&(granule + delay).to_le_bytes());
        }
        page[22..26].fill(0);
        let sum = crc(32, 0x04c1_1db7, &page) as u32;
        page[22..26].copy_from_slice(&sum.to_le_bytes());
        pages.push(page);
    }
    pages
}

#[test]
fn an_ogg_that_starts_late_plays_from_its_first_sample() {
    let heard = |delay: i64, clip_in: u32| {
        let mut game =
            play_bytes(delayed_ogg(delay).concat(), &format!(r#", "clipIn": {clip_in}"#));
        (sound_of(&mut game).length(), game.at(0.1).mix().to_vec())
    };
    for clip_in in [0, 9] {
        let expected = heard(0, clip_in);
        assert!([100, 441_000, 1 << 40].iter().all(|&delay| heard(delay, clip_in) == expected));
    }
}

#[test]
fn a_damaged_page_is_not_taken_for_a_late_start() {
    for (delay, page) in [(0, 3), (441_000, 3), (441_000, 9)] {
        let mut pages = delayed_ogg(delay);
        *pages[page].last_mut().unwrap() ^= 0xff;
        let (_, warnings) = play_file(pages.concat());
        assert!(matches!(&warnings[..], [only] if only.contains("damaged")), "{warnings:?}");
    }
}

/// A tenth of a second at 48 kHz, in which channel `n` of `count` has the level 2^-(n + 2).
fn flac(count: u8, comment: &str) -> Vec<u8> {
    let format = 48_000 << 44 | u64::from(count - 1) << 41 | 15 << 36 | 4800;
    let info = [&b"fLaC\0\0\0\x22\x12\xc0\x12\xc0"[..], &[0; 6], &format.to_be_bytes(), &[0; 16]];
    let length = comment.len() as u8;
    let comments = [0x84, 0, 0, length + 12, 0, 0, 0, 0, 1, 0, 0, 0, length, 0, 0, 0];
    let mut frame = vec![0xff, 0xf8, 0x7a, (count - 1) << 4 | 8, 0, 0x12, 0xbf];
    frame.push(crc(8, 0x07, &frame) as u8);
    for channel in 0..count {
        frame.push(0);
        frame.extend((0x2000_u16 >> channel).to_be_bytes());
    }
    frame.extend((crc(16, 0x8005, &frame) as u16).to_be_bytes());
    [&info.concat()[..], &comments, comment.as_bytes(), &frame].concat()
}

/// The same as a WAV file, with an extensible header if it has a `mask`.
fn surround_wav(count: u8, mask: Option<u32>) -> Vec<u8> {
    let frame: Vec<_> = (0..count).map(|channel| 0.25 / (1 << channel) as f32).collect();
    let mut bytes = wav(48_000, count.into(), frame.repeat(4800));
    if let Some(mask) = mask {
        let float = b"\x03\0\0\0\0\0\x10\0\x80\0\0\xaa\0\x38\x9b\x71";
        bytes.splice(36..36, [&[22, 0, 32, 0][..], &mask.to_le_bytes(), float].concat());
        bytes[16..22].copy_from_slice(&[40, 0, 0, 0, 0xfe, 0xff]);
        let size = bytes.len() as u32 - 8;
        bytes[4..8].copy_from_slice(&size.to_le_bytes());
    }
    bytes
}

/// Each letter of `places` is a channel: front `L`, `R` or `C`; the same in lower case at the side
/// or the back; or `-` for low-frequency effects.
#[track_caller]
fn assert_folded(bytes: Vec<u8>, places: &str) {
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let heard = play_bytes(bytes, "").at(0.05).mix()[100];
    for (heard, side) in heard.into_iter().zip(['L', 'R']) {
        let gain = |place: char| match place {
            'C' => half,
            'c' => 0.5,
            _ if place == side => 1.0,
            _ if place == side.to_ascii_lowercase() => half,
            _ => 0.0,
        };
        let expected = places.chars().rev().fold(0.0, |sum, place| sum / 2.0 + gain(place) / 4.0);
        assert!((heard - expected).abs() < 1e-6, "{places}: {side} is {heard}, not {expected}");
    }
}

#[test]
fn channels_with_no_mask_have_the_usual_layout_for_their_number() {
    for places in ["LR", "LRC", "LRlr", "LRClr", "LRC-lr", "LRC-clr", "LRC-lrlr"] {
        let count = places.len() as u8;
        assert_folded(flac(count, "TITLE=a"), places);
        for mask in [None, Some(0), Some(1 << 31)] {
            assert_folded(surround_wav(count, mask), places);
        }
    }
}

#[test]
fn channels_are_folded_by_their_mask() {
    for (mask, places) in [
        (0xb, "LR-"),
        (0xf, "LRC-"),
        (0x107, "LRCc"),
        (0x707, "LRCclr"),
        (0x13f, "LRC-lrc"),
        (0xff, "LRC-lrLR"),
        // With no front pair, the loudest speakers keep their level.
        (0x30, "LR"),
    ] {
        let count = places.len() as u8;
        assert_folded(surround_wav(count, Some(mask)), places);
        assert_folded(
            flac(count, &format!("WAVEFORMATEXTENSIBLE_CHANNEL_MASK={mask:#06x}")),
            places,
        );
    }
}

#[test]
fn ambisonics_are_heard_through_a_left_and_a_right_cardioid() {
    let mut bytes = surround_wav(4, Some(0));
    bytes[48..60].copy_from_slice(b"\x21\x07\xd3\x11\x86\x44\xc8\xc1\xca\0\0\0");
    let [left, right] = play_bytes(bytes, "").at(0.05).mix()[100];
    // W is 0.25, and Y is 0.0625 to the left.
    assert_eq!([left, right].map(|level| (level * 1e3).round()), [294.0, 206.0]);
}
