//! Reads sound files with symphonia. kira's own reader trusts a header's length, which an MP3 only
//! guesses, and refuses a whole file for one bad packet or a third channel.

use std::io::{Cursor, ErrorKind};

use kira::Frame;
use symphonia::core::audio::Channels;
use symphonia::core::codecs::CodecParameters;
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, SeekMode, SeekTo, TrackType};
use symphonia::core::io::MediaSourceStream;
use symphonia::core::packet::Packet;
use symphonia::core::units::Timestamp;

use super::container::Container;
use super::downmix::{self, Layout};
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
    layout: Layout,
}

impl Stream {
    fn open(file: &Container) -> Result<Self, Error> {
        let bytes = Cursor::new(file.bytes.clone());
        let source = MediaSourceStream::new(Box::new(bytes), Default::default());
        let (hint, format, metadata) = Default::default();
        let mut reader = symphonia::default::get_probe().probe(&hint, source, format, metadata)?;
        let mask = file.channel_mask.or_else(|| tagged_channel_mask(&mut *reader));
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
            layout: match codec.channels {
                Some(Channels::Custom(_)) => Layout::Ambisonic,
                _ => Layout::Speakers(mask.unwrap_or(0)),
            },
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

/// The channel mask of a FLAC file whose layout is not the usual one.
fn tagged_channel_mask(reader: &mut dyn FormatReader) -> Option<u32> {
    let metadata = reader.metadata();
    let mut tags = metadata.current()?.media.tags.iter().map(|tag| &tag.raw);
    let tag = tags.find(|tag| tag.key.eq_ignore_ascii_case("WAVEFORMATEXTENSIBLE_CHANNEL_MASK"))?;
    u32::from_str_radix(tag.value.to_string().to_lowercase().strip_prefix("0x")?, 16).ok()
}

/// Measures a sound by adding up its packets.
pub(super) fn outline(file: &Container) -> Result<Outline, Diagnostic> {
    let bytes = &*file.bytes;
    let signatures = [&b"RIFF"[..], b"OggS", b"fLaC", b"ID3"];
    let is_signed = signatures.iter().any(|signature| bytes.starts_with(signature))
        || matches!(bytes, [0xff, 0xe0..=0xff, ..]);
    // symphonia reads no more, and its arithmetic overflows before it checks the count.
    let stream = match file.wav_channels().any(|channels| channels > 26) {
        true => Err(Error::DecodeError("its header claims more than 26 channels")),
        false => Stream::open(file),
    };
    let mut stream = stream.map_err(|error| match is_signed {
        true => Diagnostic::error(format!("cannot read this sound: {}", explain(&error)))
            .with_help("save it again as PCM WAV, Ogg Vorbis, MP3 or FLAC"),
        false => Diagnostic::error("this is not a WAV, Ogg, MP3 or FLAC sound"),
    })?;
    let (mut frames, mut start, mut last, mut damage) = (0u64, None, None, None);
    loop {
        match stream.next_packet() {
            Ok(Some(packet)) => {
                start.get_or_insert(packet.pts.saturating_add(packet.trim_start).get());
                frames = frames.saturating_add(last.insert(packet).dur.get());
            }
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
    // An Ogg file gives the time of its end, and one that was cut from a stream starts after 0.
    let start = start.filter(|&start| start > 0 && bytes.starts_with(b"OggS"));
    let promised = stream.promised.map(|end| end.saturating_sub(start.unwrap_or(0) as u64));
    let promised = promised.filter(|&promised| promised > frames);
    let damage = damage.or(promised.map(|promised| {
        format!("its header promises {:.3} s", promised as f64 / f64::from(stream.rate))
    }));
    let damage = damage.or_else(|| file.is_cut_ogg().then(|| "the file ends too soon".into()));
    Ok(Outline { rate: stream.rate, frames: frames as usize, damage })
}

/// Exactly as many frames as `outline` says, with silence for what cannot be decoded.
pub(super) fn decode(file: &Container, outline: &Outline) -> Decoded {
    let mut reader = Reader::new(file);
    Decoded { frames: reader.read(0, outline.frames), damage: reader.damage }
}

/// Decodes any stretch of a sound, to the same samples however it gets there.
pub(super) struct Reader {
    file: Container,
    /// `None` before the first read, and after the last packet.
    stream: Option<Stream>,
    has_ended: bool,
    /// The latest packet's samples, and the index of the first.
    packet: Vec<Frame>,
    at: usize,
    /// The timestamp of sample 0. Formats differ in how they count an encoder's delay, so it is
    /// learnt from the first packets.
    origin: i64,
    interleaved: Vec<f32>,
    /// What each channel adds to the left and the right.
    gains: Vec<Frame>,
    pub damage: Option<String>,
}

impl Reader {
    /// How many samples a decoder needs after a seek before it can be trusted.
    const RUN_UP: usize = 1 << 14;

    pub fn new(file: &Container) -> Self {
        let (stream, has_ended, packet, at, origin, interleaved, gains, damage) =
            Default::default();
        let file = file.clone();
        Self { file, stream, has_ended, packet, at, origin, interleaved, gains, damage }
    }

    /// Exactly `count` samples from `start` on, with silence for what cannot be decoded.
    pub fn read(&mut self, start: usize, count: usize) -> Vec<Frame> {
        if start < self.at || self.stream.is_none() && !self.has_ended {
            self.rewind();
        }
        if start > self.end() + 2 * Self::RUN_UP && !self.has_ended && self.seek(start).is_none() {
            self.rewind();
        }
        let mut frames = Vec::with_capacity(count);
        loop {
            let ready = self.packet.get(start + frames.len() - self.at..).unwrap_or_default();
            frames.extend(ready.iter().take(count - frames.len()));
            if frames.len() == count || self.advance(true).is_none() {
                break;
            }
        }
        frames.resize(count, Frame::ZERO);
        frames
    }

    fn end(&self) -> usize {
        self.at + self.packet.len()
    }

    fn rewind(&mut self) {
        self.stream = Stream::open(&self.file).map_err(|error| self.note(&error)).ok();
        (self.at, self.has_ended) = (0, self.stream.is_none());
        self.packet.clear();
    }

    /// Goes to the packet that holds the sample `start`, or to one before it.
    fn seek(&mut self, start: usize) -> Option<()> {
        while self.end() < Self::RUN_UP {
            self.origin = self.advance(true)? - self.at as i64;
        }
        let stream = self.stream.as_mut()?;
        let ts = Timestamp::new(self.origin + (start - Self::RUN_UP) as i64);
        let to = SeekTo::Timestamp { ts, track_id: stream.track };
        stream.reader.seek(SeekMode::Accurate, to).ok()?;
        stream.decoder.reset();
        loop {
            self.at = usize::try_from(self.advance(false)? - self.origin).ok()?;
            if self.end() >= start - Self::RUN_UP / 4 {
                return (self.at <= start).then_some(());
            }
        }
    }

    /// Decodes the next packet, and gives its timestamp. One in a run-up may fail with no harm done.
    fn advance(&mut self, is_heard: bool) -> Option<i64> {
        let next = self.stream.as_mut()?.next_packet();
        let Ok(Some(packet)) = next.map_err(|error| self.note(&error)) else {
            (self.stream, self.has_ended) = (None, true);
            return None;
        };
        self.at = self.end();
        self.packet.clear();
        let stream = self.stream.as_mut()?;
        match stream.decoder.decode(&packet) {
            Ok(buffer) => {
                buffer.copy_to_vec_interleaved(&mut self.interleaved);
                let channels = buffer.num_planes().max(1);
                if self.gains.len() != channels {
                    self.gains = stream.layout.gains(channels);
                }
                let frames = self.interleaved.chunks_exact(channels);
                self.packet.extend(frames.map(|frame| downmix::fold(frame, &self.gains)));
            }
            Err(error) => {
                if is_heard {
                    self.note(&error);
                }
                self.packet.resize(packet.dur.get() as usize, Frame::ZERO);
            }
        }
        Some(packet.pts.get())
    }

    fn note(&mut self, error: &Error) {
        self.damage.get_or_insert_with(|| explain(error));
    }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_seek_lands_just_short_of_its_sample_without_decoding_the_way_there() {
        let file = Container::new(&std::fs::read("../assets/sounds/theme.ogg").unwrap());
        let whole = decode(&file, &outline(&file).unwrap()).frames;
        let (mut reader, start) = (Reader::new(&file), whole.len() * 2 / 3);
        reader.rewind();
        assert_eq!(reader.seek(start), Some(()));
        assert!((start - Reader::RUN_UP..=start).contains(&reader.at));
        assert!(reader.read(start, 5000) == whole[start..start + 5000]);
    }
}
