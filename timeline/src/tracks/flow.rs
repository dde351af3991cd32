//! `flow` tracks: labels, holds and jumps.

use cueline_engine::Diagnostic;
use cueline_engine::assets::{Fields, Loader};

use super::BuiltIn;
use super::{Schedule, Track};
use crate::compile::{Choice, Flow, FlowKind, Hold};

pub(super) const KIND: BuiltIn = BuiltIn::new::<FlowTrack>("flow");

/// Labels, holds and jumps.
pub(super) struct FlowTrack;

impl Track for FlowTrack {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        _: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        track.items("items", |item| {
            let time = item.need("t")?;
            let (name, kind) = match (item.get("label")?, item.get("hold")?, item.get("jump")?) {
                (Some(name), None, None) => (name, FlowKind::Label),
                (None, Some(name), None) => (name, FlowKind::Hold(read_hold(item)?)),
                (None, None, Some(label)) => (
                    label,
                    FlowKind::Jump {
                        condition: item.get("if")?,
                        deliver: item.get_or("deliver", false)?,
                    },
                ),
                _ => {
                    return Err(item
                        .whole()
                        .fault("a flow item has exactly one of `label`, `hold` and `jump`"));
                }
            };
            schedule.add_flow(Flow {
                time,
                track: 0,
                name,
                id: item.lenient("id"),
                kind,
                place: item.whole().place(),
            });
            Ok(())
        });
        Ok(Self)
    }
}

fn read_hold(item: &mut Fields<'_>) -> Result<Hold, Diagnostic> {
    let options = item.items("options", |option| {
        let (id, text): (Option<String>, String) = (option.get("id")?, option.need("text")?);
        let value = option.get("value")?.unwrap_or_else(|| id.as_deref().unwrap_or(&text).into());
        Ok((Choice { id, text, value }, option.get("if")?))
    });
    Ok(Hold {
        required: item.get_or("required", false)?,
        variable: item.get("variable")?,
        options,
        awaited: None,
    })
}
