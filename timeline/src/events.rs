//! What is due, and where it goes once it has happened: to subscribers, actions and waits.

mod counters;
mod notice;
mod outbox;
mod queue;
mod subscribers;
mod waits;

pub use counters::Counters;
pub use notice::Notice;
pub(crate) use notice::Topic;
pub(crate) use outbox::{Outbox, Pending};
pub(crate) use queue::EventQueue;
pub(crate) use subscribers::Subscribers;
pub use subscribers::Subscription;
pub(crate) use waits::{Outcomes, Waits};
pub use waits::{Wait, WaitOutcome};
