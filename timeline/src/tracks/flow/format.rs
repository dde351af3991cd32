//! How files and builders write `flow` tracks.

use std::sync::Arc;

use cueline_engine::Time;
use cueline_engine::format::{self, Items, Record};
use serde_json::Value;

use crate::compile::Condition;
use crate::compile::format::LABEL;
use crate::object::{If, Object};

/// Makes the timeline wait and branch.
#[derive(Record)]
#[record(builder = FlowTrack, track = super::KIND)]
#[record(schema = { "x-color": "#e686a8", "x-first": { "t": 0, "label": "label" } })]
pub(super) struct FlowTrackFormat<'a> {
    /// Its labels, holds and jumps. Those at one time count in the order written.
    #[add(hold: Hold)]
    #[add(jump: Jump)]
    pub items: Items<'a, FlowItem>,
}

/// An item that has one of `label`, `hold` and `jump`.
#[derive(Record)]
#[record(one_of = (LabelFormat, HoldFormat<'a>, JumpFormat))]
pub(super) struct FlowItem {
    /// Identifies it in the journal and to tools.
    #[field(lenient)]
    pub id: Option<String>,
    /// Its time.
    pub t: Time,
}

/// A named place, for jumps and seeks.
#[derive(Record)]
pub(super) struct LabelFormat {
    /// The name of this place.
    pub label: Arc<str>,
}

/// A stop that lasts until it is released.
#[derive(Record)]
#[record(builder = Hold)]
pub(super) struct HoldFormat<'a> {
    /// The name of this stop.
    pub hold: Arc<str>,
    /// Whether a skip stops here, as it does if there is a `variable`.
    #[field(default)]
    #[set(required = true)]
    pub required: bool,
    /// Is set to the value that the hold is released with.
    #[field(format::VARIABLE)]
    #[set(&str)]
    pub variable: Option<String>,
    /// What the player may choose from.
    #[add(option: HoldOption)]
    pub options: Items<'a, HoldOptionFormat>,
}

/// One answer at a hold.
#[derive(Record)]
#[record(builder = HoldOption)]
pub(super) struct HoldOptionFormat {
    /// What string tables know it by.
    pub id: Option<String>,
    /// What the player reads.
    pub text: String,
    /// What the hold's variable is set to. Without it, the `id`, else the `text`.
    #[set(impl serde::Serialize)]
    pub value: Option<Value>,
    /// It is offered only if this is true.
    #[set(only_if: If)]
    pub r#if: Option<Condition>,
}

/// A move to a label.
#[derive(Record)]
#[record(builder = Jump)]
pub(super) struct JumpFormat {
    /// The label to go to.
    #[field(LABEL)]
    pub jump: Arc<str>,
    /// It is taken only if this is true.
    #[set(only_if: If)]
    pub r#if: Option<Condition>,
    /// Whether a forward jump fires the lasting markers that it passes.
    #[field(default)]
    #[set(deliver = true)]
    pub deliver: bool,
}

impl FlowTrack {
    /// An empty track.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a label.
    pub fn label(self, time: f64, name: &str) -> Self {
        Self(self.0.push("items", Object::at("t", time).with("label", name)))
    }
}

impl Hold {
    /// Waits at `time`.
    pub fn new(time: f64, name: &str) -> Self {
        Self(Object::at("t", time).with("hold", name))
    }
}

impl HoldOption {
    /// An option that reads `text`.
    pub fn new(text: &str) -> Self {
        Self(Object::default().with("text", text))
    }
}

impl Jump {
    /// Goes to `label` on reaching `time`.
    pub fn new(time: f64, label: &str) -> Self {
        Self(Object::at("t", time).with("jump", label))
    }
}
