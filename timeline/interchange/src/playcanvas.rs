//! PlayCanvas sequences, laid end to end on one timeline that loops.

use cueline_engine::assets::{Json, Length};
use cueline_engine::{Diagnostic, Time};
use serde_json::json;

use crate::lookup::field;
use crate::stage::Stage;
use crate::{Format, Import};

pub(crate) const FORMAT: Format = Format::new("PlayCanvas sequences", recognises, convert);

const START_NEXT: &str = "timeline:startNextSequence";

struct Step<'a> {
    json: Json<'a>,
    time: Time,
    actions: Vec<&'a str>,
}

fn recognises(root: Json<'_>) -> bool {
    let sequences = root.list().into_iter().flatten();
    let mut steps = sequences.filter_map(|sequence| sequence.list().ok()).flatten();
    steps.any(|step| field(step, "actions").is_some())
}

fn convert(root: Json<'_>, import: &mut Import) -> Result<(), Diagnostic> {
    let (mut flow, mut markers, mut start) = (Vec::new(), Vec::new(), Time::ZERO);
    for (number, sequence) in (1..).zip(root.list()?) {
        let mut steps = read_steps(sequence)?;
        let handover = steps.iter().find(|step| step.actions.contains(&START_NEXT));
        let handover = handover.map(|step| step.time);
        let length = handover.or(steps.last().map(|step| step.time)).unwrap_or_default();
        for late in steps.drain(steps.partition_point(|step| step.time <= length)..) {
            let fault = late.json.fault("this step comes after the next sequence has started");
            late.json.report(fault.with_outcome("it is left out"));
        }
        flow.push(json!({ "t": start.as_seconds(), "label": format!("sequence {number}") }));
        for step in steps {
            let time = (start + step.time).as_seconds();
            let actions = step.actions.into_iter().filter(|&action| action != START_NEXT);
            markers.extend(actions.map(|action| json!({ "t": time, "action": action })));
        }
        start += length;
        if handover.is_none() {
            // Markers at a hold's own time would wait for its release.
            start += Time::FLICK;
            flow.push(json!({ "t": start.as_seconds(), "hold": START_NEXT }));
        }
        if start > Time::LIMIT {
            return Err(sequence.fault("the sequences last longer than the limit of 10 years"));
        }
    }
    if start == Time::ZERO {
        let fault = root.fault("every sequence starts the next at once, which would never end");
        root.report(fault.with_outcome("they play once"));
    }
    let mut stage = Stage::new();
    stage.root()["director"]["loop"] = true.into();
    let timeline = json!({ "name": import.stem(), "duration": start.as_seconds(), "tracks": [
        { "type": "flow", "name": "Sequences", "items": flow },
        { "type": "signal", "name": "Actions", "markers": markers },
    ] });
    stage.finish(&timeline, import);
    Ok(())
}

/// The steps that are well formed, in order of time.
fn read_steps(sequence: Json<'_>) -> Result<Vec<Step<'_>>, Diagnostic> {
    let mut steps = Vec::new();
    for json in sequence.list()? {
        let step = json.object(|step| {
            let (Length(time), actions): (_, Json<'_>) =
                (step.need("time")?, step.need("actions")?);
            let actions = actions.as_str().map_or_else(|| actions.read(), |one| Ok(vec![one]))?;
            Ok(Step { json, time, actions })
        });
        match step {
            Ok(step) => steps.push(step),
            Err(fault) if fault.is_error() => return Err(fault),
            Err(fault) => json.report(fault.with_outcome("this step is left out")),
        }
    }
    steps.sort_by_key(|step| step.time);
    Ok(steps)
}
