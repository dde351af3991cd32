//! Makes the Rust examples of the manual run as doctests, each under the name of its page.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {
        $(#[doc = include_str!($path)] mod $name {})*
    };
}

pages! {
    readme: "../../README.md",
    architecture: "../../docs/architecture.md",
    cameras: "../../docs/cameras.md",
    characters: "../../docs/characters.md",
    effects: "../../docs/effects.md",
    playback: "../../docs/playback.md",
    rules: "../../docs/rules.md",
    rust: "../../docs/rust.md",
    saves: "../../docs/saves.md",
    sound: "../../docs/sound.md",
    testing: "../../docs/testing.md",
    tracks: "../../docs/tracks.md",
}
