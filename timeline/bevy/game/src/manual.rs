//! Runs the Rust examples of the manual's page on Bevy as doctests.

#[cfg(doctest)]
#[doc = include_str!("../../../../docs/bevy.md")]
mod bevy {}

#[test]
fn the_readme_has_the_pages_first_example() {
    let example = |page: &'static str, fence| page.split(fence).nth(1)?.split("```").next();
    let readme = example(include_str!("../../../../README.md"), "```rust,ignore").unwrap();
    assert_eq!(example(include_str!("../../../../docs/bevy.md"), "```rust,no_run"), Some(readme));
}
