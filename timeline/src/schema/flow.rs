//! The flow track.

use schemars::JsonSchema;

use super::tracks::{EveryTrack, Instant};
use super::values::*;

/// Makes the timeline wait and branch.
#[derive(JsonSchema)]
pub(super) struct FlowTrack {
    #[schemars(extend("const" = "flow"))]
    r#type: String,
    #[schemars(flatten)]
    common: EveryTrack,
    /// Its labels, holds and jumps. Those at one time count in the order written.
    items: Option<Vec<FlowItem>>,
}

/// An item that has one of `label`, `hold` and `jump`.
#[derive(JsonSchema)]
#[schemars(untagged)]
enum FlowItem {
    Label(Label),
    Hold(Hold),
    Jump(Jump),
}

/// A named place, for jumps and seeks.
#[derive(JsonSchema)]
struct Label {
    #[schemars(flatten)]
    instant: Instant,
    /// The name of this place.
    label: String,
}

/// A stop that lasts until it is released.
#[derive(JsonSchema)]
struct Hold {
    #[schemars(flatten)]
    instant: Instant,
    /// The name of this stop.
    hold: String,
    /// Whether a skip stops here, as it does if there is a `variable`. Default: `false`.
    required: Option<bool>,
    /// Is set to the value that the hold is released with.
    variable: Option<VariableName>,
    /// What the player may choose from.
    options: Option<Vec<HoldOption>>,
}

/// One answer at a hold.
#[derive(JsonSchema)]
struct HoldOption {
    /// What string tables know it by.
    id: Option<String>,
    /// What the player reads.
    text: String,
    /// What the hold's variable is set to. Without it, the `id`, else the `text`.
    value: Option<Any>,
    /// It is offered only if this is true.
    r#if: Option<Condition>,
}

/// A move to a label.
#[derive(JsonSchema)]
struct Jump {
    #[schemars(flatten)]
    instant: Instant,
    /// The label to go to.
    jump: LabelName,
    /// It is taken only if this is true.
    r#if: Option<Condition>,
    /// Whether a forward jump fires the lasting markers that it passes. Default: `false`.
    deliver: Option<bool>,
}
