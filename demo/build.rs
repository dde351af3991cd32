//! Finds the assets that the binary carries.

use std::path::PathBuf;

fn main() {
    // A package holds only what is below it, so there the link `assets` has become a copy. A
    // checkout does without the link, which git does not make on every system.
    let package = PathBuf::from(std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let is_packaged = package.join("Cargo.toml.orig").exists();
    let assets = package.join(if is_packaged { "assets" } else { "../assets" });
    println!("cargo::rustc-env=DEMO_ASSETS={}", assets.display());
    println!("cargo::rerun-if-changed={}", assets.display());
}
