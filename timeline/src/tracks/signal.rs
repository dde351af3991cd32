//! `signal` tracks: markers.

use std::sync::Arc;

use cueline_engine::Diagnostic;
use cueline_engine::assets::{Fields, Json, LinkedParams, Loader};

use super::BuiltIn;
use super::{Schedule, Track, item_event};
use crate::compile::Direction;

pub(super) const KIND: BuiltIn = BuiltIn::new::<SignalTrack>("signal");

/// Markers, each of which goes to the journal, the code bus and its action.
pub(super) struct SignalTrack;

const DIRECTIONS: [(&str, Direction); 3] =
    [("forward", Direction::Forward), ("reverse", Direction::Reverse), ("both", Direction::Both)];

impl Track for SignalTrack {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        loader: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        track.items("markers", |marker| {
            marker.allow(&["action", "params", "lasting", "once", "direction", "id"]);
            let time = marker.need("t")?;
            let name: &str = marker.need("action")?;
            if name.is_empty() {
                return Err(marker.whole().fault("the marker's `action` is empty"));
            }
            let (lasting, once) = (marker.get("lasting")?, marker.get_or("once", false)?);
            let direction = marker.word("direction", &DIRECTIONS)?;
            let written = marker.json("params");
            let params = written.map(Json::to_value).unwrap_or_default();
            let action = loader.world().action_id(name);
            let linked = loader.link_params(action, &params, written.unwrap_or(marker.whole()));
            for (target, place) in linked.iter().flat_map(LinkedParams::targets) {
                if let Some(fault) = undeclared_slot(target, &schedule.slots) {
                    marker.whole().report(fault.at(place.clone()));
                }
            }
            let event = item_event("@marker", marker).with("action", name).with("params", params);
            let point = schedule.point(time, 0).journal(event);
            (point.action, point.lasting, point.once, point.direction) =
                (Some(action), lasting, once, direction);
            point.linked = linked.map(Box::new);
            Ok(())
        });
        Ok(Self)
    }
}

/// A timeline that declares no slots may use any, so only one that does can misspell one.
fn undeclared_slot(target: &str, slots: &[Arc<str>]) -> Option<Diagnostic> {
    let name =
        target.trim_start_matches(['/', '\\']).strip_prefix('$')?.split(['/', '\\']).next()?;
    let declared = || slots.iter().map(|slot| &**slot);
    (!slots.is_empty() && declared().all(|slot| slot != name)).then(|| {
        Diagnostic::warning(format!("the timeline declares no slot `{name}`"))
            .with_code("lost-target")
            .with_suggestion(name, declared())
    })
}
