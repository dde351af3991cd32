use std::io::{self, Write};
use std::path::Path;

use super::{Diagnostic, Place};

/// Puts `bytes` at `path` in one step: all of them or, on any failure, none. If a file is there
/// already, `may_replace` is given its path, and may refuse.
pub fn write_file(
    path: &Path,
    bytes: &[u8],
    may_replace: impl FnOnce(&Path) -> Result<(), Diagnostic>,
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
    // Asked as late as can be, to leave another writer the least time.
    if real.exists() {
        may_replace(&real)?;
    }
    draft.persist(&real).map(drop).map_err(|failure| failed(failure.error))
}
