use std::io::{self, Write};
use std::path::Path;

use cueline_engine::Diagnostic;
use cueline_engine::assets::{Place, read_file};

/// Puts `bytes` at `path` in one step, if it still holds `expected` or is gone.
pub(super) fn replace(
    path: &Path,
    expected: Option<&[u8]>,
    bytes: &[u8],
) -> Result<(), Diagnostic> {
    let refuse = |why: &str| {
        Diagnostic::error(format!("cannot save `{}`: {why}", path.display())).at(Place::file(path))
    };
    let failed = |error: io::Error| refuse(&error.to_string());
    // Renaming over a link would replace the link, and leave the file that it leads to as it was.
    let real = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let folder =
        real.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let permissions = real.metadata().ok().map(|metadata| metadata.permissions());
    if permissions.as_ref().is_some_and(|permissions| permissions.readonly()) {
        return Err(refuse("it is read-only"));
    }
    // Made as any file is, since a temporary one is by default for its owner's eyes alone.
    let create = |path: &Path| std::fs::File::create_new(path);
    let mut draft =
        tempfile::Builder::new().prefix(".saving-").make_in(folder, create).map_err(failed)?;
    draft.write_all(bytes).and_then(|()| draft.as_file().sync_all()).map_err(failed)?;
    if let Some(permissions) = permissions {
        draft.as_file().set_permissions(permissions).map_err(failed)?;
    }
    // Checked as late as can be, to leave another writer the least time.
    if real.exists() && Some(&read_file(&real)?[..]) != expected {
        return Err(refuse("it has changed on disk since it was opened")
            .with_help("open it again, and redo the edits"));
    }
    draft.persist(&real).map(drop).map_err(|failure| failed(failure.error))
}
