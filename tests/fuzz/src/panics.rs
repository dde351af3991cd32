//! Going on after a panic, so that one run can find many.

use std::panic::{AssertUnwindSafe, catch_unwind, set_hook};
use std::path::Path;
use std::sync::{LazyLock, Mutex};

/// The place and the message of the latest panic.
static LATEST: Mutex<(String, String)> = Mutex::new((String::new(), String::new()));

/// Runs one input. With `KEEP_GOING` set, a panic does not end the run: the shortest input for each
/// line that panics is kept among the artifacts.
pub fn guard(target: &str, input: &[u8], run: impl FnOnce()) {
    static KEEPS_GOING: LazyLock<bool> = LazyLock::new(|| {
        let keeps_going = std::env::var_os("KEEP_GOING").is_some();
        if keeps_going {
            set_hook(Box::new(|panic| {
                let place = panic.location().map(|it| format!("{}-{}", it.file(), it.line()));
                *LATEST.lock().unwrap() = (place.unwrap_or_default(), panic.to_string());
            }));
        }
        keeps_going
    });
    if !*KEEPS_GOING {
        return run();
    }
    if catch_unwind(AssertUnwindSafe(run)).is_ok() {
        return;
    }
    let (place, message) = &*LATEST.lock().unwrap();
    let name = place.rsplit(['/', '\\']).take(2).collect::<Vec<_>>().join("-in-");
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("artifacts").join(target);
    let path = folder.join(format!("panic-{name}"));
    if !path.metadata().is_ok_and(|kept| kept.len() <= input.len() as u64) {
        eprintln!("{message}\nkept as {}", path.display());
        std::fs::create_dir_all(folder).and_then(|()| std::fs::write(path, input)).unwrap();
    }
}
