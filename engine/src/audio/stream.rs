//! A long sound, decoded a little ahead of one voice and forgotten behind it.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use kira::Frame;

use super::Sound;
use super::decode::Reader;

/// The samples in a chunk: a third of a second at 48 kHz.
const CHUNK: usize = 1 << 14;
/// How many chunks are kept from where the mixer is, and from where the world says it should be.
const AHEAD_OF_MIXER: usize = 10;
const AHEAD_OF_WORLD: usize = 3;
const REST: Duration = Duration::from_millis(10);

/// The chunks that are ready, each with its number.
#[derive(Default)]
pub(super) struct Chunks(Vec<(usize, Vec<Frame>)>);

impl Chunks {
    #[inline]
    pub fn frame(&self, index: usize) -> Option<Frame> {
        let (_, frames) = self.0.iter().find(|(number, _)| *number == index / CHUNK)?;
        frames.get(index % CHUNK).copied()
    }

    fn has(&self, number: usize) -> bool {
        self.0.iter().any(|(other, _)| *other == number)
    }
}

pub(super) struct Stream {
    length: usize,
    looping: bool,
    /// Whoever adds a chunk holds this, and holds `chunks` only to put it in.
    reader: Mutex<Reader>,
    chunks: Mutex<Chunks>,
    heard: AtomicUsize,
    due: AtomicUsize,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Stream {
    /// A stream that is ready at the sample `first`, with a thread that lasts as long as it does.
    pub fn start(sound: &Sound, looping: bool, first: usize) -> Arc<Self> {
        let stream = Arc::new(Self {
            length: sound.frame_count(),
            looping,
            reader: Mutex::new(sound.reader()),
            chunks: Mutex::default(),
            heard: first.into(),
            due: first.into(),
        });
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

    pub fn chunks(&self) -> MutexGuard<'_, Chunks> {
        lock(&self.chunks)
    }

    /// Why a packet could not be decoded, if one could not. It does not wait for the thread.
    pub fn damage(&self) -> Option<String> {
        self.reader.try_lock().ok()?.damage.clone()
    }

    /// The numbers of `count` chunks, from the one that holds the sample before `index`.
    fn run_from(&self, index: usize, count: usize) -> impl Iterator<Item = usize> {
        let (index, total) = (index.saturating_sub(1), self.length.div_ceil(CHUNK));
        let first =
            if self.looping { index % self.length } else { index.min(self.length - 1) } / CHUNK;
        (first..first + count)
            .filter(move |&number| self.looping || number < total)
            .map(move |number| number % total)
    }

    fn fetch(&self, number: usize) {
        if self.chunks().has(number) {
            return;
        }
        let mut reader = lock(&self.reader);
        if self.chunks().has(number) {
            return;
        }
        let frames = reader.read(number * CHUNK, CHUNK.min(self.length - number * CHUNK));
        let wanted: Vec<_> = (self.run_from(self.heard.load(Relaxed), AHEAD_OF_MIXER))
            .chain(self.run_from(self.due.load(Relaxed), AHEAD_OF_WORLD))
            .collect();
        let mut chunks = self.chunks();
        let stale: Vec<_> = chunks.0.extract_if(.., |(other, _)| !wanted.contains(other)).collect();
        chunks.0.push((number, frames));
        // The mixer should not have to wait while memory is freed.
        drop(chunks);
        drop(stale);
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
                stream.chunks().frame(ahead)
            });
            assert_eq!(found, Some(whole[ahead]));
            assert!(stream.chunks().0.len() <= AHEAD_OF_MIXER + AHEAD_OF_WORLD + 1);
        }
    }
}
