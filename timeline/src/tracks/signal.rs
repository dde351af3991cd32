use cueline_engine::Diagnostic;
use cueline_engine::assets::{Fields, Json, Loader};

use super::{Schedule, Track, item_event};
use crate::compile::Direction;

/// Markers, each of which goes to the journal, the code bus and its action.
pub(super) struct Signal;

const DIRECTIONS: [(&str, Direction); 3] =
    [("forward", Direction::Forward), ("reverse", Direction::Reverse), ("both", Direction::Both)];

impl Track for Signal {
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
            if let Some(Err(why)) =
                loader.world().action(action).map(|action| action.check(&params))
            {
                let params = written.unwrap_or(marker.whole());
                params.report(
                    params.fault(format!("the params do not fit the action `{name}`: {why}")),
                );
            }
            let event = item_event("@marker", marker).with("action", name).with("params", params);
            let point = schedule.point(time, 0).journal(event);
            (point.action, point.lasting, point.once, point.direction) =
                (Some(action), lasting, once, direction);
            Ok(())
        });
        Ok(Self)
    }
}
