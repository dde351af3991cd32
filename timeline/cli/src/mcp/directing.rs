//! The tools that write several files at once.

use cueline_engine::Diagnostic;
use cueline_screenplay::Staging;
use serde_json::{Value, json};

use super::params::{self, time};
use super::project::Project;
use crate::{ripple, stage};

pub fn stage(project: &mut Project, it: params::Stage) -> Result<Value, Diagnostic> {
    let mut staging = Staging::in_scene(
        project.resolve(&it.path)?,
        project.resolve(&it.scene)?,
        it.director.as_deref(),
    );
    staging.voices = it.voices.map(|it| project.resolve(&it)).transpose()?;
    (staging.seed, staging.prefer) = (it.seed, it.prefer.map(Into::into));
    let mut faults = Vec::new();
    let staged = staging.run(|fault| faults.push(fault.to_string())).map_err(|fault| {
        let help = faults.iter().cloned().chain(fault.help().map(String::from));
        fault.clone().with_help(Vec::from_iter(help).join("; "))
    })?;
    project.write(&staged.files)?;
    let written = Vec::from_iter(staged.files.iter().map(|it| &it.0));
    Ok(json!({ "summary": stage::summary(&staged), "written": written, "warnings": faults }))
}

/// `sign` is 1 to insert, and −1 to remove.
pub fn ripple(project: &mut Project, it: &params::Ripple, sign: f64) -> Result<Value, Diagnostic> {
    if it.at < 0.0 || it.length < 0.0 {
        return Err(Diagnostic::error("`at` and `length` may not be below 0"));
    }
    let (folder, timeline) = (project.resolve("")?, project.resolve(&it.path)?);
    let ripples = ripple::plan(&folder, &timeline, time(it.at)?, time(sign * it.length)?)?;
    project.write(&ripple::edited(&ripples)?)?;
    Ok(ripples.iter().map(ripple::describe).collect())
}
