//! Reads sound files with symphonia. kira's own reader trusts a header's length, which an MP3 only
//! guesses, and refuses a whole file for one bad packet or a third channel.

use std::f32::consts::FRAC_1_SQRT_2;
use std::io::{Cursor, ErrorKind};
use std::sync::Arc;

use kira::Frame;
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;

use crate::Diagnostic;

/// Decoded, this many take 2 GiB: 93 minutes at 48 kHz.
const MAX_FRAMES: u64 = 1 << 28;

/// What is known of a sound without decoding it.
pub(super) struct Outline {
    pub rate: u32,
    pub frames: usize,
    pub damage: Option<String>,
}

pub(super) struct Decoded {
    pub frames: Vec<Frame>,
    pub damage: Option<String>,
}

struct Stream {
    reader: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    rate: u32,
    /// The length that the header gives, unless that is a guess.
    promised: Option<u64>,
    is_mpeg: bool,
}

impl Stream {
    fn open(bytes: &Arc<[u8]>) -> Result<Self, Error> {
        let source =
            MediaSourceStream::new(Box::new(Cursor::new(bytes.clone())), Default::default());
        let reader = symphonia::default::get_probe().probe(
            &Default::default(),
            source,
            Default::default(),
            Default::default(),
        )?;
        let no_audio = || Error::Unsupported("it holds no audio");
        let track = reader.default_track(TrackType::Audio).ok_or_else(no_audio)?;
        let Some(CodecParameters::Audio(codec)) = &track.codec_params else {
            return Err(no_audio());
        };
        let rate = codec.sample_rate.filter(|&rate| rate > 0);
        let is_mpeg = reader.format_info().short_name.starts_with("mp");
        let is_guess = is_mpeg && track.delay.is_none();
        Ok(Self {
            rate: rate.ok_or(Error::DecodeError("it has no sample rate"))?,
            decoder: symphonia::default::get_codecs()
                .make_audio_decoder(codec, &Default::default())?,
            track: track.id,
            promised: track.num_frames.filter(|_| !is_guess),
            is_mpeg,
            reader,
        })
    }

    fn next_packet(&mut self) -> Result<Option<Packet>, Error> {
        loop {
            match self.reader.next_packet() {
                Ok(Some(packet)) if packet.track_id != self.track => {}
                // A file that was written to a pipe ends so. One cut short is told by its length.
                Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                    return Ok(None);
                }
                other => return other,
            }
        }
    }
}

/// Measures a sound by adding up its packets.
pub(super) fn outline(bytes: &Arc<[u8]>) -> Result<Outline, Diagnostic> {
    let signatures = [&b"RIFF"[..], b"OggS", b"fLaC", b"ID3"];
    let is_signed = signatures.iter().any(|signature| bytes.starts_with(signature))
        || matches!(**bytes, [0xff, 0xe0..=0xff, ..]);
    let mut stream = Stream::open(bytes).map_err(|error| match is_signed {
        true => Diagnostic::error(format!("cannot read this sound: {}", explain(&error)))
            .with_help("save it again as PCM WAV, Ogg Vorbis, MP3 or FLAC"),
        false => Diagnostic::error("this is not a WAV, Ogg, MP3 or FLAC sound"),
    })?;
    let (mut frames, mut last, mut damage) = (0u64, None, None);
    loop {
        match stream.next_packet() {
            Ok(Some(packet)) => frames = frames.saturating_add(last.insert(packet).dur.get()),
            Ok(None) => break,
            Err(error) => {
                damage = Some(explain(&error));
                break;
            }
        }
    }
    // An MP3's packets count the encoder's padding, and a WAV's last one what is missing from it.
    if let Some(promised) = stream.promised.filter(|_| stream.is_mpeg) {
        frames = frames.min(promised);
    } else if let Some(last) = last.filter(|_| bytes.starts_with(b"RIFF")) {
        let held = stream.decoder.decode(&last).map_or(0, |buffer| buffer.frames() as u64);
        frames -= last.dur.get().saturating_sub(held);
    }
    if frames > MAX_FRAMES {
        let message = "this sound is longer than the limit of 2^28 samples (93 minutes at 48 kHz)";
        return Err(Diagnostic::error(message).with_help("cut it into parts"));
    }
    let promised = stream.promised.filter(|&promised| promised > frames);
    let damage = damage.or(promised.map(|promised| {
        format!("its header promises {:.3} s", promised as f64 / f64::from(stream.rate))
    }));
    Ok(Outline { rate: stream.rate, frames: frames as usize, damage })
}

/// Exactly as many frames as `outline` says, with silence for what cannot be decoded.
pub(super) fn decode(bytes: &Arc<[u8]>, outline: &Outline) -> Decoded {
    let (mut frames, mut damage) = (Vec::with_capacity(outline.frames), None);
    let mut interleaved = Vec::<f32>::new();
    let outcome = Stream::open(bytes).and_then(|mut stream| {
        while frames.len() < outline.frames
            && let Some(packet) = stream.next_packet()?
        {
            match stream.decoder.decode(&packet) {
                Ok(buffer) => {
                    buffer.copy_to_vec_interleaved(&mut interleaved);
                    frames.extend(interleaved.chunks_exact(buffer.num_planes().max(1)).map(stereo));
                }
                Err(error) => {
                    damage.get_or_insert_with(|| explain(&error));
                    frames.resize(frames.len() + packet.dur.get() as usize, Frame::ZERO);
                }
            }
        }
        Ok(())
    });
    frames.resize(outline.frames, Frame::ZERO);
    Decoded { frames, damage: damage.or(outcome.err().as_ref().map(explain)) }
}

/// Folds channels in the usual order (front pair, centre, bass, further pairs) down to two.
fn stereo(channels: &[f32]) -> Frame {
    let (centre, pairs): (f32, &[f32]) = match channels {
        [_, _, centre, rear @ ..] if matches!(rear.len(), 0 | 2) => (*centre, rear),
        [_, _, centre, _bass, rear @ ..] if !rear.is_empty() => (*centre, rear),
        _ => (0.0, channels.get(2..).unwrap_or_default()),
    };
    let side = |side: usize| {
        let sample = match channels {
            [mono] => *mono,
            _ => {
                let rear: f32 = pairs.iter().skip(side).step_by(2).sum();
                channels[side] + (centre + rear) * FRAC_1_SQRT_2
            }
        };
        // A float file can hold anything, and one NaN would spoil the whole mix.
        if sample.is_finite() { sample.clamp(-1e3, 1e3) } else { 0.0 }
    };
    Frame::new(side(0), side(1))
}

fn explain(error: &Error) -> String {
    match error {
        Error::IoError(error) if error.kind() == ErrorKind::UnexpectedEof => {
            "the file ends too soon".into()
        }
        Error::ResetRequired => "another stream follows the first".into(),
        // These begin with the name of a module.
        Error::DecodeError(cause) | Error::Unsupported(cause) => {
            cause.split_once(": ").map_or(*cause, |(_, cause)| cause).into()
        }
        other => other.to_string(),
    }
}
