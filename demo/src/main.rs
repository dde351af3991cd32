//! Plays the game in the best way that the machine allows: in a window, else headless with a
//! contact sheet, else as a journal alone.

mod options;
mod unattended;
#[cfg(feature = "window")]
mod window;

use std::process::ExitCode;

use accounting_allocator::AccountingAlloc;
use clap::Parser;
use cueline_engine::Diagnostic;

use self::options::Options;

/// So that F3 can show memory.
#[global_allocator]
static HEAP: AccountingAlloc = AccountingAlloc::new();

fn main() -> ExitCode {
    cueline_engine::profile::count_heap_with(|| {
        let all = HEAP.count().all_time;
        all.alloc.wrapping_sub(all.dealloc) as i64
    });
    let options = Options::parse();
    let outcome = match &options.record {
        Some(file) => unattended::record(&options, file),
        None => play(&options),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(fault) => {
            eprintln!("{fault}");
            ExitCode::from(2)
        }
    }
}

#[cfg(feature = "window")]
fn play(options: &Options) -> Result<(), Diagnostic> {
    use cueline_engine::render::Renderer;
    use cueline_engine::window::Window;

    let no_window = match (!options.headless).then(|| Window::new("The Last Lantern")) {
        Some(Ok(window)) => return window::play(window, options),
        Some(Err(why)) => Some(why),
        None => None,
    };
    match Renderer::offscreen() {
        Ok(mut renderer) => {
            if let Some(why) = no_window {
                eprintln!("Playing headless: {}", why.message());
            }
            unattended::write_sheet(options, &mut renderer)
        }
        Err(why) => {
            eprintln!("Printing the journal only: {}", why.message());
            unattended::print_journal(options).map(drop)
        }
    }
}

#[cfg(not(feature = "window"))]
fn play(options: &Options) -> Result<(), Diagnostic> {
    eprintln!("Printing the journal only: this build lacks the `window` feature");
    unattended::print_journal(options).map(drop)
}
