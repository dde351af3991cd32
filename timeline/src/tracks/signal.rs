//! `signal` tracks: markers.

pub(super) mod format;

use std::sync::Arc;

use cueline_engine::Diagnostic;
use cueline_engine::assets::{Fields, Json, LinkedParams, Loader};
use cueline_engine::format::{Definitions, Record};

use self::format::{MarkerFormat, SignalTrackFormat};
use super::{BuiltIn, Schedule, Track, item_event};

pub(super) const KIND: BuiltIn = BuiltIn::new::<SignalTrack>("signal");

/// Markers, each of which goes to the journal, the code bus and its action.
pub(super) struct SignalTrack;

impl Track for SignalTrack {
    fn read(
        track: &mut Fields<'_>,
        schedule: &mut Schedule,
        loader: &mut Loader<'_>,
    ) -> Result<Self, Diagnostic> {
        SignalTrackFormat::from_fields(track)?.markers.read(|format, marker| {
            let MarkerFormat { at, action: name, params: written, once, lasting, direction } =
                format;
            if name.is_empty() {
                return Err(marker.whole().fault("the marker's `action` is empty"));
            }
            let params = written.map(Json::to_value).unwrap_or_default();
            let action = loader.world().action_id(name);
            let linked = loader.link_params(action, &params, written.unwrap_or(marker.whole()));
            for (target, place) in linked.iter().flat_map(LinkedParams::targets) {
                if let Some(fault) = undeclared_slot(target, &schedule.slots) {
                    marker.whole().report(fault.at(place.clone()));
                }
            }
            let event = item_event("@marker", marker).with("action", name).with("params", params);
            let point = schedule.point(at.t, 0).journal(event);
            (point.action, point.lasting, point.once, point.direction) =
                (Some(action), lasting, once, direction);
            point.linked = linked.map(Box::new);
            Ok(())
        });
        Ok(Self)
    }

    fn describe(definitions: &mut Definitions) -> serde_json::Value {
        SignalTrackFormat::describe(definitions)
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
