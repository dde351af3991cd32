//! Keeping a channel's value while its drivers say that it does not change.

use cueline_engine::properties::Value;
use cueline_engine::{Time, World};

use super::channel::{Channel, SampleSlot};
use crate::playback::{Id, Players};

/// The last value of a channel.
#[derive(Default)]
pub(super) struct Steady {
    value: Value,
    /// It holds while this player's time is strictly between these.
    pub between: Option<(Id, [Time; 2])>,
}

impl Channel {
    /// As [`write_moving`](Self::write_moving), but asks the drivers only when they may have changed.
    /// It writes all the same, since the game may have written too.
    pub fn write_steady(
        &mut self,
        world: &mut World,
        players: &Players,
        time_of: &impl Fn(Id) -> Time,
    ) {
        if self.slot == SampleSlot::None || self.is_dirty {
            return;
        }
        let mut steady = self.steady.take().unwrap_or_default();
        let holds = |(clock, [after, before]): (Id, [Time; 2])| {
            let time = time_of(clock);
            after < time && time < before
        };
        if !steady.between.is_some_and(holds) {
            self.evaluate(world, players, time_of, &mut steady.value);
            steady.between = self.steady_between(time_of);
        }
        self.write(world, &steady.value);
        self.steady = Some(steady);
    }

    fn steady_between(&self, time_of: &impl Fn(Id) -> Time) -> Option<(Id, [Time; 2])> {
        let clock = self.live().first()?.clock();
        let (time, mut all) = (time_of(clock), [-Time::FOREVER, Time::FOREVER]);
        for writer in self.live() {
            let own =
                writer.claim.driver.steady_between(time).filter(|_| writer.clock() == clock)?;
            all = [all[0].max(own[0]), all[1].min(own[1])];
        }
        Some((clock, all))
    }
}
