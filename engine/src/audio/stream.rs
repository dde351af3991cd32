//! A long sound, decoded a little ahead of one voice and forgotten behind it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError, RwLock};
use std::time::Duration;

use kira::Frame;

use super::Sound;
use super::decode::Reader;
use super::resample::REACH;

/// The samples in a chunk: a third of a second at 48 kHz.
pub(super) const CHUNK: usize = 1 << 14;
/// How many chunks are kept from where the mixer is, and from where the world says it should be.
const AHEAD_OF_MIXER: usize = 10;
const AHEAD_OF_WORLD: usize = 3;
const REST: Duration = Duration::from_millis(10);

#[derive(Default)]
struct Chunk {
    number: Option<usize>,
    frames: Vec<Frame>,
}

pub(super) struct Stream {
    length: usize,
    looping: bool,
    /// Whoever adds a chunk holds this. The audio thread never does.
    reader: Mutex<Reader>,
    /// There is one more than can be wanted, and only one that is not wanted is locked for writing.
    /// So the audio thread can pass over a locked slot without waiting, and miss nothing.
    slots: [RwLock<Chunk>; AHEAD_OF_MIXER + AHEAD_OF_WORLD + 1],
    heard: AtomicUsize,
    due: AtomicUsize,
}

impl Stream {
    /// A stream that will start at the sample `first`, and has decoded nothing yet.
    pub fn new(sound: &Sound, looping: bool, first: usize) -> Arc<Self> {
        Arc::new(Self {
            length: sound.frame_count(),
            looping,
            reader: Mutex::new(sound.reader()),
            slots: Default::default(),
            heard: first.into(),
            due: first.into(),
        })
    }

    /// A stream that is ready at the sample `first`, with a thread that lasts as long as it does.
    pub fn start(sound: &Sound, looping: bool, first: usize) -> Arc<Self> {
        let stream = Self::new(sound, looping, first);
        stream.prepare(Some(first));
        let weak = Arc::downgrade(&stream);
        let work = move || {
            while weak.upgrade().map(|stream| stream.read_ahead()).is_some() {
                std::thread::sleep(REST);
            }
        };
        // With no thread, `prepare` still keeps it going from frame to frame.
        std::thread::Builder::new().name("sound stream".into()).spawn(work).ok();
        stream
    }

    /// Makes sure of the samples from `due` on, which the mixer may be pulled to. With none, of
    /// those that the mixer is coming to.
    pub fn prepare(&self, due: Option<usize>) {
        let due = due.unwrap_or_else(|| self.heard.load(Relaxed));
        self.due.store(due, Relaxed);
        self.run_from(due, AHEAD_OF_WORLD).for_each(|number| self.fetch(number));
    }

    /// Decodes what the mixer is coming to.
    pub fn read_ahead(&self) {
        let heard = self.heard.load(Relaxed);
        self.run_from(heard, AHEAD_OF_MIXER).for_each(|number| self.fetch(number));
    }

    /// Notes the sample that the mixer has reached.
    pub fn set_heard(&self, index: usize) {
        self.heard.store(index, Relaxed);
    }

    /// Passes `read` the samples from `index` to the end of their chunk, if that is ready. It never
    /// waits.
    pub fn try_read<T>(&self, index: usize, read: impl FnOnce(&[Frame]) -> T) -> Option<T> {
        let mut chunks = self.slots.iter().filter_map(|slot| slot.try_read().ok());
        let chunk = chunks.find(|chunk| chunk.number == Some(index / CHUNK))?;
        chunk.frames.get(index % CHUNK..).map(read)
    }

    /// Why a packet could not be decoded, if one could not. It does not wait for the thread.
    pub fn damage(&self) -> Option<String> {
        self.reader.try_lock().ok()?.damage.clone()
    }

    /// The numbers of `count` chunks, from the first that a filter at `index` can reach.
    fn run_from(&self, index: usize, count: usize) -> impl Iterator<Item = usize> {
        let (index, total) = (index.saturating_sub(REACH), self.length.div_ceil(CHUNK));
        let first =
            if self.looping { index % self.length } else { index.min(self.length - 1) } / CHUNK;
        (first..first + count)
            .filter(move |&number| self.looping || number < total)
            .map(move |number| number % total)
    }

    /// Decodes a chunk, unless it is there.
    pub fn fetch(&self, number: usize) {
        let is_there = || self.try_read(number * CHUNK, |_| ()).is_some();
        if is_there() {
            return;
        }
        let mut reader = self.reader.lock().unwrap_or_else(PoisonError::into_inner);
        if is_there() {
            return;
        }
        let frames = reader.read(number * CHUNK, CHUNK.min(self.length - number * CHUNK));
        let wanted: Vec<_> = (self.run_from(self.heard.load(Relaxed), AHEAD_OF_MIXER))
            .chain(self.run_from(self.due.load(Relaxed), AHEAD_OF_WORLD))
            .collect();
        let is_free = |slot: &&RwLock<Chunk>| {
            slot.read().is_ok_and(|chunk| chunk.number.is_none_or(|it| !wanted.contains(&it)))
        };
        if let Some(Ok(mut slot)) = self.slots.iter().find(is_free).map(RwLock::write) {
            *slot = Chunk { number: Some(number), frames };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::World;

    #[test]
    fn its_thread_keeps_a_bounded_window_ahead_of_the_mixer() {
        let mut world = World::new();
        let handle = world.load::<Sound>("../assets/sounds/theme.ogg").unwrap();
        let sound = world.assets().get(&handle).unwrap();
        let stream = Stream::start(&sound, true, 0);
        assert!(sound.frames().is_none());
        sound.decode();
        let whole = sound.frames().unwrap();
        for heard in (1..whole.len() * 2).step_by(CHUNK * 7) {
            stream.set_heard(heard);
            let ahead = (heard + CHUNK * 7) % whole.len();
            let found = (0..6000).find_map(|_| {
                std::thread::sleep(REST);
                stream.try_read(ahead, |frames| frames[0])
            });
            assert_eq!(found, Some(whole[ahead]));
        }
    }

    #[test]
    fn the_mixer_reads_on_while_a_chunk_is_decoded_and_stored() {
        let mut world = World::new();
        let handle = world.load::<Sound>("../assets/sounds/theme.ogg").unwrap();
        let sound = world.assets().get(&handle).unwrap();
        let stream = Stream::new(&sound, false, 0);
        stream.prepare(Some(0));
        let _held = (stream.reader.lock(), stream.slots[0].write());
        assert_eq!(stream.try_read(0, <[_]>::len), None);
        assert_eq!(stream.try_read(CHUNK + 4, <[_]>::len), Some(CHUNK - 4));
    }
}
