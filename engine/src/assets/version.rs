//! The version of the files that people write. They share one.

use super::{Diagnostic, Json};

/// Refuses a file's `version` if it is newer than this release reads.
#[doc(hidden)]
pub fn check_version(json: Json<'_>) -> Result<(), Diagnostic> {
    let version: f64 = json.read()?;
    if version > 1.0 {
        let newer =
            format!("version {version} is newer than this release reads, which is version 1");
        let fault = Diagnostic::error(newer).with_code("newer-version").at(json.place());
        return Err(fault.with_help("open it with a newer Cueline"));
    }
    if version < 1.0 {
        json.report(json.expected("version 1").with_outcome("it is read as version 1"));
    }
    Ok(())
}
