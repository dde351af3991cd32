//! A rig's settings over time.

use cueline_engine::Time;
use cueline_engine::animation::Ease;

/// The keys of one setting, by rising time.
pub(super) struct Keys<T> {
    /// The rig's own value, which counts as a key at the shot's start.
    pub own: Option<T>,
    start: (Time, Ease),
    pub keys: Vec<(Time, T, Ease)>,
}

impl<T> Keys<T> {
    pub fn new(
        own: Option<T>,
        start: (Time, Ease),
        keys: impl Iterator<Item = (Time, Option<T>, Ease)>,
    ) -> Self {
        let mut keys =
            Vec::from_iter(keys.filter_map(|(time, value, ease)| Some((time, value?, ease))));
        keys.sort_by_key(|key| key.0);
        Self { own, start, keys }
    }

    pub fn values(&self) -> impl Iterator<Item = &T> {
        self.own.iter().chain(self.keys.iter().map(|key| &key.1))
    }

    /// The value that it last had exactly, at `time` or before.
    pub fn latest(&self, time: Time) -> Option<&T> {
        self.keys.iter().rfind(|key| key.0 <= time).map(|key| &key.1).or(self.own.as_ref())
    }

    /// The value at `time`, of those that `read` makes. `usual` stands in if the rig has none of its own.
    pub fn mixed<V>(
        &self,
        time: Time,
        usual: Option<V>,
        mut read: impl FnMut(&T) -> Option<V>,
        mix: impl FnOnce(V, V, f32) -> V,
    ) -> Option<V> {
        let begun = self.keys.partition_point(|key| key.0 <= time);
        let (from, (since, ease)) = match begun.checked_sub(1).map(|at| &self.keys[at]) {
            Some((since, value, ease)) => (read(value), (*since, *ease)),
            None => (self.own.as_ref().and_then(&mut read).or(usual), self.start),
        };
        let Some((until, to, _)) = self.keys.get(begun) else { return from };
        match (from, read(to)) {
            (Some(from), Some(to)) => {
                Some(mix(from, to, ease.apply((time - since).fraction_of(*until - since)) as f32))
            }
            (from, to) => from.or(to),
        }
    }
}

impl Keys<f32> {
    pub fn at(&self, time: Time, usual: Option<f32>) -> Option<f32> {
        self.mixed(time, usual, |it| Some(*it), |from, to, share| from + (to - from) * share)
    }
}
