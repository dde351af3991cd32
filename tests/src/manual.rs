//! Makes the Rust examples of the manual run as doctests, each under the name of its page.

macro_rules! pages {
    ($($name:ident: $path:literal,)*) => {
        $(#[doc = include_str!($path)] mod $name {})*
    };
}

pages! {
    readme: "../../README.md",
    profiling: "../../docs/profiling.md",
    acting: "../../docs/acting.md",
    actions: "../../docs/actions.md",
    animation: "../../docs/animation.md",
    architecture: "../../docs/architecture.md",
    audio: "../../docs/audio.md",
    builder: "../../docs/builder.md",
    check: "../../docs/check.md",
    code: "../../docs/code.md",
    control: "../../docs/control.md",
    custom_tracks: "../../docs/custom-tracks.md",
    dialogue: "../../docs/dialogue.md",
    effects: "../../docs/effects.md",
    export: "../../docs/export.md",
    flow: "../../docs/flow.md",
    laws: "../../docs/laws.md",
    mcp: "../../docs/mcp.md",
    rendering: "../../docs/rendering.md",
    schemas: "../../docs/schemas.md",
    snapshots: "../../docs/snapshots.md",
    testing: "../../docs/testing.md",
    tracks: "../../docs/tracks.md",
    window: "../../docs/window.md",
}
