//! Steps scenes with no window, and asserts on the journal and the world. One module a topic.
#![cfg(test)]

mod activation;
mod audio;
mod bad_input;
mod control;
mod corpus;
mod crossfade;
mod director;
mod document;
mod events;
mod export;
mod laws;
mod particles;
mod property;
mod text;
mod visual;
