//! Reads generated scenes on standard input, and prints their report.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let is_whole = std::env::args().any(|it| it == "--whole");
    print!("{}", cueline_bits::report(&std::io::read_to_string(std::io::stdin())?, is_whole)?);
    Ok(())
}
