//! What the targets share.
//!
//! An input is JSON text, then a zero byte, then raw bytes: the *head* and the *tail*.

mod mutate;
mod panics;
mod play;
mod project;

pub use mutate::mutate;
pub use play::play;
pub use project::{PROPS, Project};

/// The head and the tail of an input.
pub fn split(input: &[u8]) -> (&[u8], &[u8]) {
    match input.iter().position(|&byte| byte == 0) {
        Some(at) => (&input[..at], &input[at + 1..]),
        None => (input, &[]),
    }
}

#[doc(hidden)]
pub use panics::guard;

/// Declares a target that gives the head and the tail of each input to a function.
#[macro_export]
macro_rules! target {
    ($run:expr) => {
        libfuzzer_sys::fuzz_target!(|input: &[u8]| {
            let (head, tail) = $crate::split(input);
            $crate::guard(env!("CARGO_BIN_NAME"), input, || _ = $run(head, tail));
        });
        libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
            $crate::mutate(env!("CARGO_BIN_NAME"), &mut buffer[..], size, most, seed)
        });
    };
}
