//! Asking for memory before a file makes us take a lot, since a failed allocation ends the process.

/// What must still be free afterwards, for the game to go on.
const SPARE: usize = 64 << 20;

/// Fails if the system would not grant `bytes` more. Nothing is touched or kept.
pub(crate) fn check_room(bytes: usize) -> Result<(), String> {
    let mut probe = Vec::<u8>::new();
    let outcome = probe.try_reserve_exact(bytes.saturating_add(SPARE));
    // An allocation that nothing looks at may be optimised away.
    std::hint::black_box(&probe);
    outcome.map_err(|_| format!("there is not enough memory for {} MiB", bytes.div_ceil(1 << 20)))
}
