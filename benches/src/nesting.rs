//! Props again, with its tracks at the bottom of a chain of sub-directors.

use cueline_engine::Diagnostic;
use serde_json::json;

use crate::checks::{agree, ensure, no_diagnostics};
use crate::inputs::in_seconds;
use crate::{Simulation, Stage, Workload, props};

/// `size` directors, each with `depth` timelines nested below its own.
pub fn stage(depth: usize, size: usize) -> Result<Stage, Diagnostic> {
    let (mut stage, mut tracks) = (props::empty_stage(), json!(props::tracks()));
    for level in 0..depth {
        let path = format!("level{level}.timeline.json");
        stage.add_file(&path, &json!({ "duration": in_seconds(props::PERIOD), "tracks": tracks }));
        let clip = json!({ "start": 0, "subdirector": true, "timeline": path });
        tracks = json!([{ "type": "control", "clips": [clip] }]);
    }
    let mut stage = stage.fill(size, &json!({ "name": "Prop" }), &tracks, props::PERIOD)?;
    let mut flat = Workload::Props.bare(size);
    stage.step();
    flat.step();
    no_diagnostics(stage.world_mut())?;
    ensure(agree(&stage, &*flat), "nested tracks do not move the props as flat ones do")?;
    Ok(stage)
}
