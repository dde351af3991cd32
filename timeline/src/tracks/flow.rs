//! `flow` tracks: labels, holds and jumps.

pub(super) mod format;

use cueline_engine::Diagnostic;
use cueline_engine::assets::{Fields, Loader};
use cueline_engine::format::{Definitions, Record};

use self::format::{
    FlowItem, FlowTrackFormat, HoldFormat, HoldOptionFormat, JumpFormat, LabelFormat,
};
use super::{BuiltIn, Schedule, Track};
use crate::compile::{Choice, Condition, Flow, FlowKind, Hold};

pub(super) const KIND: BuiltIn = BuiltIn::new::<FlowTrack>("flow");

/// Labels, holds and jumps.
pub(super) struct FlowTrack;

impl Track for FlowTrack {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        _: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        FlowTrackFormat::from_fields(track)?.items.read(|FlowItem { id, t }, item| {
            let (name, kind) = match ["label", "hold", "jump"].map(|key| item.json(key).is_some()) {
                [true, false, false] => (LabelFormat::from_fields(item)?.label, FlowKind::Label),
                [false, true, false] => {
                    let HoldFormat { hold, required, variable, options } =
                        Record::from_fields(item)?;
                    let options = options.read(|option, _| Ok(choice(option)));
                    (hold, FlowKind::Hold(Hold { required, variable, options, awaited: None }))
                }
                [false, false, true] => {
                    let JumpFormat { jump, r#if, deliver } = Record::from_fields(item)?;
                    (jump, FlowKind::Jump { condition: r#if, deliver })
                }
                _ => {
                    let message = "a flow item has exactly one of `label`, `hold` and `jump`";
                    return Err(item.whole().fault(message));
                }
            };
            schedule.add_flow(Flow {
                time: t,
                track: 0,
                name,
                id,
                kind,
                place: item.whole().place(),
            });
            Ok(())
        });
        Ok(Self)
    }

    fn describe(definitions: &mut Definitions) -> serde_json::Value {
        FlowTrackFormat::describe(definitions)
    }
}

fn choice(
    HoldOptionFormat { id, text, value, r#if }: HoldOptionFormat,
) -> (Choice, Option<Condition>) {
    let value = value.unwrap_or_else(|| id.as_deref().unwrap_or(&text).into());
    (Choice { id, text, value }, r#if)
}
