//! The report of `tests/bits`, for Node.

use wasm_bindgen::prelude::*;

fn main() {
    console_error_panic_hook::set_once();
}

#[wasm_bindgen]
pub fn report(generated: &str, is_whole: bool) -> Result<String, String> {
    cueline_bits::report(generated, is_whole).map_err(|fault| fault.to_string())
}
