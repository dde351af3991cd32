//! Closures that hear of starts, markers and ends.

use cueline_engine::World;

use super::notice::{Notice, Topic};

type Listener = Box<dyn FnMut(&mut World, &Notice) + Send>;

/// Names a subscriber, to [`unsubscribe`](crate::Sequencing::unsubscribe) it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Subscription(u64);

struct Subscriber {
    id: Subscription,
    topic: Topic,
    /// Taken out while it runs, since it may subscribe and unsubscribe.
    listener: Option<Listener>,
}

#[derive(Default)]
pub(crate) struct Subscribers {
    /// By rising id.
    all: Vec<Subscriber>,
    ids: u64,
    /// The count of scenes replaced when these subscribed.
    scene: u64,
    /// By topic: whether anybody subscribes.
    topics: [bool; 3],
}

impl Subscribers {
    #[inline]
    pub fn topics(&self) -> [bool; 3] {
        self.topics
    }

    pub fn add(&mut self, topic: Topic, listener: Listener) -> Subscription {
        self.ids += 1;
        self.all.push(Subscriber { id: Subscription(self.ids), topic, listener: Some(listener) });
        self.topics[topic as usize] = true;
        Subscription(self.ids)
    }

    pub fn remove(&mut self, id: Subscription) {
        self.all.retain(|subscriber| subscriber.id != id);
        self.topics = [0, 1, 2].map(|topic| self.all.iter().any(|it| it.topic as usize == topic));
    }

    /// Drops the subscribers of an earlier scene.
    pub fn keep_to(&mut self, scene: u64) {
        if std::mem::replace(&mut self.scene, scene) != scene {
            (self.all, self.topics) = Default::default();
        }
    }

    /// Tells each that subscribed before this call, and still does.
    pub fn tell(world: &mut World, of: fn(&mut World) -> &mut Self, topic: Topic, notice: &Notice) {
        let (mut told, last) = (Subscription(0), Subscription(of(world).ids));
        loop {
            let all = &mut of(world).all;
            let later = all.partition_point(|it| it.id <= told);
            let Some(next) = all[later..].iter_mut().find(|it| it.topic == topic && it.id <= last)
            else {
                return;
            };
            told = next.id;
            let Some(mut listener) = next.listener.take() else { continue };
            listener(world, notice);
            let all = &mut of(world).all;
            if let Ok(at) = all.binary_search_by_key(&told, |it| it.id) {
                all[at].listener = Some(listener);
            }
        }
    }
}
